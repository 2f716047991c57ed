//! The effects that move, change or play cards.

use crate::definitions::{CardQueryUse, NumberOrFormula, definition, keywords, partial_definition, yes};

keywords! {
    /// How long a change to a card lasts. Only `Run` outlasts an encounter.
    pub(crate) enum ChangeLifetime {
        Run,
        Encounter,
        /// Until the turn of the card's owner ends.
        Turn,
        UntilPlayed,
    }

    #[derive(Default, Eq, Hash)]
    pub(crate) enum CostOperation {
        #[default]
        Add,
        Set,
    }
}

partial_definition! {
    pub(crate) struct CardZoneFlowEffect {
        pub card_zone_flow_id: Option<String>,
        /// The flow reads it as `requestedCount`: 1 unless given.
        #[schemars(range(min = 1, max = 4096))]
        pub card_count: Option<i32>,
        /// A computed card count, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
        /// The card that the flow's `$input` creates.
        pub card_definition_id: Option<String>,
        /// The cards that the flow's `Explicit` selection takes.
        pub card_instance_ids: Option<Vec<u32>>,
        /// The flow takes these as its `Explicit` cards, or creates copies of them as `$input`.
        pub cards: Option<Box<CardQueryUse>>,
    }

    pub(crate) struct DrawFromPoolEffect {
        pub pool_id: Option<String>,
        /// Only cards are drawn, and this flow creates each as `$input`. Without it, they are gained as if claimed.
        pub card_zone_flow_id: Option<String>,
        /// How many different entries are drawn: 1 unless given.
        #[schemars(range(min = 1, max = 256))]
        pub card_count: Option<i32>,
        /// A computed count, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
    }

    pub(crate) struct UpgradeCardEffect {
        /// The cards that the effect is about.
        pub cards: Option<Box<CardQueryUse>>,
        /// Unless given, the first `Base` upgrade that lists the card and fits it.
        pub upgrade_id: Option<String>,
        /// Where the slot is full, its oldest upgrade makes room.
        #[serde(default)]
        pub replaces_in_slot: bool,
        /// Unless given, `Encounter` within one, and otherwise `Run`.
        pub lifetime: Option<ChangeLifetime>,
    }

    pub(crate) struct ModifyCardEffect {
        /// The cards that the effect is about.
        pub cards: Option<Box<CardQueryUse>>,
        pub card_change: Option<Box<CardChangeDefinition>>,
        /// Unless given, `Encounter` within one, and otherwise `Run`.
        pub lifetime: Option<ChangeLifetime>,
    }

    pub(crate) struct PlayCardEffect {
        /// The cards that the effect is about.
        pub cards: Option<Box<CardQueryUse>>,
        pub play: Option<PlayDefinition>,
    }
}

definition! {
    pub(crate) struct CardChangeDefinition {
        #[serde(default)]
        pub add_tags: Vec<String>,
        #[serde(default)]
        pub remove_tags: Vec<String>,
        pub cost: Option<RecostDefinition>,
    }

    /// A cost of `X` stays as it is, and none falls below zero.
    pub(crate) struct RecostDefinition {
        #[serde(default)]
        pub operation: CostOperation,
        /// A formula reads each card as `card.*`.
        pub value: NumberOrFormula,
        /// The mode's cost resource unless given.
        pub resource_id: Option<String>,
    }

    /// Changes what the bearer's cards cost. A cost of `X` stays as it is, and none falls below zero.
    pub(crate) struct CostChangeDefinition {
        #[serde(default)]
        pub operation: CostOperation,
        pub value: NumberOrFormula,
        /// The mode's cost resource unless given.
        pub resource_id: Option<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// A formula. It holds above zero.
        pub condition: Option<String>,
    }

    pub(crate) struct PlayDefinition {
        /// Only the card's effects run again: the card itself stays where it is.
        #[serde(default)]
        pub as_copy: bool,
        /// Without it, the card is paid for, and skipped if it cannot be.
        #[serde(default = "yes")]
        pub free: bool,
        /// Where the card goes, instead of where it usually does.
        pub card_zone_resolution_flow_id: Option<String>,
    }
}
