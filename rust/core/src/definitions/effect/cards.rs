//! The effects that move, change or play cards.

use crate::definitions::{CardQueryUse, NumberOrFormula, definition, keywords, partial_definition, yes};

keywords! {
    /// How long a change lasts.
    pub(crate) enum ChangeLifetime {
        /// It lasts as long as the card or the instance does.
        Run,
        /// It lasts until the fight ends.
        Encounter,
        /// It lasts until its owner's turn ends.
        Turn,
        /// It lasts until the card has next been played.
        UntilPlayed,
    }

    /// Whether the value is added to the cost, or replaces it.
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
        /// How many cards to move or create. The flow reads it as `requestedCount`, and the default is 1.
        #[schemars(range(min = 1, max = 4096))]
        pub card_count: Option<i32>,
        /// A formula for the count, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
        /// The card to create, in a flow that creates `$input`.
        pub card_definition_id: Option<String>,
        /// The instances that an `Explicit` selection of the flow takes.
        pub card_instance_ids: Option<Vec<u32>>,
        /// The cards that an `Explicit` selection of the flow takes. A flow that creates `$input` makes copies of them.
        pub cards: Option<Box<CardQueryUse>>,
    }

    pub(crate) struct DrawFromPoolEffect {
        pub pool_id: Option<String>,
        /// With a flow, only cards are drawn, and the flow creates each as `$input`. Without one, the player gains
        /// whatever is drawn.
        pub card_zone_flow_id: Option<String>,
        /// How many different entries are drawn. The default is 1.
        #[schemars(range(min = 1, max = 256))]
        pub card_count: Option<i32>,
        /// A formula for the count, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
    }

    pub(crate) struct UpgradeCardEffect {
        /// The cards to upgrade. Those that cannot take the upgrade are passed over.
        pub cards: Option<Box<CardQueryUse>>,
        /// The upgrade to give. The default is the first `Base` upgrade that lists the card and fits it.
        pub upgrade_id: Option<String>,
        /// Whether the oldest upgrade in a full slot is removed to make room.
        #[serde(default)]
        pub replaces_in_slot: bool,
        /// How long the change lasts. The default is `Encounter` during a fight, and `Run` between fights.
        pub lifetime: Option<ChangeLifetime>,
    }

    pub(crate) struct ModifyCardEffect {
        /// The cards to change.
        pub cards: Option<Box<CardQueryUse>>,
        pub card_change: Option<Box<CardChangeDefinition>>,
        /// How long the change lasts. The default is `Encounter` during a fight, and `Run` between fights.
        pub lifetime: Option<ChangeLifetime>,
    }

    pub(crate) struct PlayCardEffect {
        /// The cards to play.
        pub cards: Option<Box<CardQueryUse>>,
        pub play: Option<PlayDefinition>,
    }
}

definition! {
    /// A change to the tags or the cost of a card.
    pub(crate) struct CardChangeDefinition {
        #[serde(default)]
        pub add_tags: Vec<String>,
        #[serde(default)]
        pub remove_tags: Vec<String>,
        pub cost: Option<RecostDefinition>,
    }

    /// A change to a card's cost. A cost of `X` stays as it is, and no cost falls below zero.
    pub(crate) struct RecostDefinition {
        #[serde(default)]
        pub operation: CostOperation,
        /// The number to add or to set. A formula reads each card as `card`.
        pub value: NumberOrFormula,
        /// The resource that the cost is paid in. The default is the mode's cost resource.
        pub resource_id: Option<String>,
    }

    /// A change to what all the bearer's cards cost. A cost of `X` stays as it is, and no cost falls below zero.
    pub(crate) struct CostChangeDefinition {
        #[serde(default)]
        pub operation: CostOperation,
        /// The number to add or to set.
        pub value: NumberOrFormula,
        /// The resource that the cost is paid in. The default is the mode's cost resource.
        pub resource_id: Option<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// A formula that must be above zero for the change to apply.
        pub condition: Option<String>,
    }

    /// How an effect plays cards.
    pub(crate) struct PlayDefinition {
        /// Whether only the card's effects run, while the card itself stays where it is.
        #[serde(default)]
        pub as_copy: bool,
        /// Whether the card is played without paying. If not, a card that cannot be paid for is passed over.
        #[serde(default = "yes")]
        pub free: bool,
        /// The flow that takes the card afterwards, in place of its usual one.
        pub card_zone_resolution_flow_id: Option<String>,
    }
}
