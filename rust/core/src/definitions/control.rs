//! The settings of effects that change cards, play them, or change who is on the field.

use super::{Controller, NumberOrFormula, definition, keywords, yes};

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

    pub(crate) enum EndingOutcome {
        Victory,
        /// The player falls.
        Defeat,
        /// Nobody wins, and the run can go on.
        Draw,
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

    /// It joins the side of the effect's target, and is the `TARGET` of the effect's children.
    pub(crate) struct SummonDefinition {
        pub entity_id: String,
        #[serde(default)]
        pub controller: Controller,
        /// Without it, its first turn is in the next round.
        #[serde(default)]
        pub acts_this_round: bool,
    }

    pub(crate) struct EndingDefinition {
        pub outcome: EndingOutcome,
        /// A name for this way of ending, such as `escaped`, which events and views carry.
        pub ending_id: Option<String>,
    }

    /// A way for an encounter to end, beside the defeat of a side.
    pub(crate) struct EncounterEnding {
        /// A formula, which may name actors by id. It is tested between actions, and as a round starts.
        pub condition: String,
        pub outcome: EndingOutcome,
        /// A name for this way of ending, which events and views carry.
        pub ending_id: Option<String>,
    }
}
