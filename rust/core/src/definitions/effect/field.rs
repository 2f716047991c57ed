//! The effects on turns, on who is on the field, and on how the encounter ends.

use crate::definitions::{Controller, NumberOrFormula, definition, keywords, partial_definition};

keywords! {
    /// The result of a fight.
    pub(crate) enum EndingOutcome {
        /// The player wins.
        Victory,
        /// The player falls.
        Defeat,
        /// Nobody wins, and the run can go on.
        Draw,
        /// The player gets away, and goes on along the course without the rest of this stop, such as its rewards.
        Escape,
    }
}

partial_definition! {
    pub(crate) struct ActionEffect {
        /// The action that the target takes, or intends to take.
        pub action_id: Option<String>,
    }

    pub(crate) struct SummonEffect {
        pub summon: Option<Box<SummonDefinition>>,
        /// Its place among the living actors of its side, from 0. By default it stands last.
        pub position: Option<NumberOrFormula>,
    }

    pub(crate) struct MoveActorEffect {
        /// The target's new place among the living of its side, from 0. For a unit, it is the place in its row.
        pub position: Option<NumberOrFormula>,
        /// For a unit: the row that it moves to, if there is room. By default it keeps its `position`.
        pub row_id: Option<String>,
    }

    pub(crate) struct RemoveActorEffect {
        /// For a unit: the flow that takes its card, such as one to the hand. The default is the board's `fallenFlowId`.
        pub card_zone_flow_id: Option<String>,
    }

    pub(crate) struct TransformUnitEffect {
        /// The card whose unit the target becomes. Without one, a face-down unit is turned face up.
        pub card_definition_id: Option<String>,
    }

    pub(crate) struct EndEncounterEffect {
        pub ending: Option<EndingDefinition>,
    }
}

definition! {
    /// A new actor. It joins the side of the effect's target, and is the `TARGET` of the effect's children.
    pub(crate) struct SummonDefinition {
        pub entity_id: String,
        #[serde(default)]
        pub controller: Controller,
        /// Whether it takes a turn in this round. If not, its first turn is in the next.
        #[serde(default)]
        pub acts_this_round: bool,
    }

    /// How an effect ends the fight.
    pub(crate) struct EndingDefinition {
        pub outcome: EndingOutcome,
        /// A name for this way of ending, such as `escaped`, which events and views carry.
        pub ending_id: Option<String>,
    }

    /// A way for a fight to end, beside the defeat of a side.
    pub(crate) struct EncounterEnding {
        /// A formula, which may name actors by id. It is tested between actions and as a round starts.
        pub condition: String,
        pub outcome: EndingOutcome,
        /// A name for this way of ending, which events and views carry.
        pub ending_id: Option<String>,
    }
}
