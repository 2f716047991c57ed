//! The board, the cards that become units on it, and auras.

use super::definition;
use std::collections::BTreeMap;

use super::{ActorQueryUse, AiDefinition, TriggerDefinition, one};

/// The entity that a unit starts from, unless it names another.
pub(crate) const USUAL_UNIT: &str = "unit";

/// What the entity of a unit keeps of its card.
#[derive(Clone, Debug)]
pub(crate) struct UnitOfCard {
    pub row_id: Option<String>,
    pub values: super::ValuesDefinition,
}

definition! {
    /// Where units stand. Each side has all of the rows.
    pub(crate) struct BoardDefinition {
        /// A unit goes to the first, unless its card names another.
        #[schemars(length(min = 1, max = 8))]
        pub rows: Vec<RowDefinition>,
        /// The flow that takes a card while it is a unit. It must allow `CardResolution`, as the other two must.
        pub unit_flow_id: String,
        /// The flow that takes the card of a unit that falls, or is transformed.
        pub fallen_flow_id: String,
        /// The flow that takes a card which is played `faceDown`. It should lead to a zone that only its owner sees.
        pub face_down_flow_id: Option<String>,
        /// The card whose unit stands in for one that is played `faceDown`.
        pub face_down_card_id: Option<String>,
    }

    /// One line of units.
    pub(crate) struct RowDefinition {
        /// Its id, which a unit's `rowId` and the ids of its slots use.
        pub row_id: String,
        /// How many units it holds.
        #[schemars(range(min = 1, max = 16))]
        pub size: u8,
        /// Whether it has slots, which stay empty when a unit leaves and can be targeted. Otherwise its units close
        /// ranks.
        #[serde(default)]
        pub has_slots: bool,
    }

    /// The actor that a card becomes. It is an entity with the card's id, name, art and tags. Each of the card's
    /// `values` that is named like a resource or a stat, such as `health` or `attack`, sets that.
    pub(crate) struct UnitDefinition {
        /// The entity that it starts from. The default is `unit`.
        pub extends: Option<String>,
        /// The row that it stands in. The default is the first.
        pub row_id: Option<String>,
        /// The statuses that it arrives with, such as keywords, as stacks by id.
        #[serde(default)]
        pub statuses: BTreeMap<String, i32>,
        /// Actions that its seat can have it use, beside those of the entity that it extends.
        #[serde(default)]
        pub abilities: Vec<String>,
        /// These and its `auras` make up the status `<cardId>.rules`, which a dispel can remove.
        #[serde(default)]
        pub triggers: Vec<TriggerDefinition>,
        /// Statuses that it lends to others while it stands.
        #[serde(default)]
        pub auras: Vec<AuraDefinition>,
        /// With an AI it takes turns of its own. Otherwise it acts in its hero's turn.
        pub ai: Option<AiDefinition>,
    }

    /// A status that some actors have for as long as the bearer has this and stands.
    pub(crate) struct AuraDefinition {
        pub status_id: String,
        /// How many stacks it lends, for each stack of its own.
        #[serde(default = "one::<i32>")]
        #[schemars(range(min = 1))]
        pub stacks: i32,
        /// Who has the status, as seen from the bearer.
        pub targets: ActorQueryUse,
    }

    /// Units that fall to pay for a card. The player chooses them.
    pub(crate) struct SacrificeDefinition {
        /// How many fall.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 16))]
        pub count: u32,
        /// Only the player's units that this finds can be chosen. By default, any can.
        pub targets: Option<ActorQueryUse>,
    }
}
