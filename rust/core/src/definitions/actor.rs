//! Entities, their resources and their AI.

use std::collections::BTreeMap;

use super::{FreeForm, Selector, definition, keywords, one, yes};
use crate::Magnitude;

const STATS_COMPONENT: &str = "stats";

/// The name by which formulas know a stat.
pub(crate) fn stat_name(component: &Option<String>, value: &str) -> String {
    match component.as_deref() {
        None | Some(STATS_COMPONENT) => value.to_owned(),
        Some(component) => format!("{component}.{value}"),
    }
}

keywords! {
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum RegenerationTiming {
        #[default]
        StartTurn,
        EndTurn,
        /// When an encounter ends.
        OutOfCombat,
    }

    pub(crate) enum Bound {
        Minimum,
        Maximum,
    }

    pub(crate) enum Comparison {
        LessThan,
        LessThanOrEqual,
        Equal,
        NotEqual,
        GreaterThanOrEqual,
        GreaterThan,
    }

    #[derive(Default)]
    pub(crate) enum ThresholdSource {
        #[default]
        Minimum,
        Maximum,
        /// `thresholdValue`.
        Constant,
    }

    #[derive(Default)]
    pub(crate) enum Consequence {
        #[default]
        None,
        DefeatOwner,
    }

    #[derive(Default)]
    pub(crate) enum AttributeOperation {
        #[default]
        Add,
        Multiply,
        Set,
    }

    pub(crate) enum AttributeLifetime {
        /// For the rest of the run. Only between encounters.
        RunBase,
        /// Until this encounter is over.
        Encounter,
    }

    /// How an AI picks among its eligible moves.
    #[derive(Default)]
    pub(crate) enum Strategy {
        /// Each in turn.
        #[default]
        Cycle,
        /// The highest `priority`; ties go to the first written.
        Priority,
        /// At random by `weight`, among those of the highest `priority`.
        Weighted,
    }
}

impl AttributeOperation {
    pub(crate) fn apply(self, base: Magnitude, value: Magnitude) -> Magnitude {
        match self {
            Self::Add => base + value,
            Self::Multiply => base * value,
            Self::Set => value,
        }
    }
}

/// A pool; a bare number is both its maximum and its current value. A formula gives that number as the actor arrives.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum PoolDefinition {
    Full(Magnitude),
    Fields(PoolFields),
    Formula(String),
}

/// A move; a bare string is its `actionId`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum MoveDefinition {
    Action(String),
    Fields(MoveFields),
}

#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum EntityComponent {
    Resources(ResourcesComponent),
    Stats(StatsComponent),
    Ai(AiDefinition),
    Abilities(AbilitiesComponent),
    #[serde(rename = "deck_compartments")]
    DeckCompartments(super::CompartmentsComponent),
}

definition! {
    /// A number that actors have, such as health or energy.
    pub(crate) struct ResourceDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        pub short_name: Option<String>,
        /// For the game's own use.
        pub category: Option<String>,
        #[serde(default)]
        pub default_min: Magnitude,
        /// 100 unless given, or `defaultCurrent` if that is more.
        pub default_max: Option<Magnitude>,
        /// The pool's maximum unless given.
        pub default_current: Option<Magnitude>,
        /// It may fall below its minimum.
        #[serde(default)]
        pub can_be_negative: bool,
        #[serde(default)]
        pub can_exceed_max: bool,
        /// The player keeps it from one encounter to the next.
        #[serde(default)]
        pub persistent: bool,
        /// Scales every cost paid in it.
        #[serde(default = "one::<Magnitude>")]
        #[schemars(range(min = 0))]
        pub cost_multiplier: Magnitude,
        /// Carried by the events of its changes.
        #[serde(default)]
        pub tags: Vec<String>,
        pub regeneration: Option<Regeneration>,
        /// After each change, the matching policy of the highest priority decides.
        #[serde(default)]
        pub threshold_policies: Vec<ThresholdDefinition>,
        pub metadata: FreeForm,
    }

    pub(crate) struct Regeneration {
        #[serde(default = "yes")]
        pub enabled: bool,
        #[serde(default)]
        pub timing: RegenerationTiming,
        /// Sets the value to this bound first, except as an encounter's very first turn starts.
        pub reset_to: Option<Bound>,
        /// Adds this plus `formula`.
        #[serde(default)]
        pub amount_per_turn: Magnitude,
        pub formula: Option<String>,
        /// An actor that has one of these tags does not regenerate.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    pub(crate) struct ThresholdDefinition {
        pub policy_id: String,
        pub comparison: Comparison,
        #[serde(default)]
        pub threshold_source: ThresholdSource,
        pub threshold_value: Option<Magnitude>,
        /// Values this close to the threshold count as equal to it.
        #[serde(default)]
        #[schemars(range(min = 0))]
        pub tolerance: Magnitude,
        #[serde(default)]
        pub consequence: Consequence,
        #[serde(default)]
        pub priority: i32,
    }

    /// A hero or an enemy. `resources`, `stats`, `abilities` and `ai` are short for `components`.
    pub(crate) struct EntityDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// It always has these tags.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Beside the mode's `actorResources`.
        #[serde(default)]
        pub resources: BTreeMap<String, PoolDefinition>,
        #[serde(default)]
        pub stats: BTreeMap<String, Magnitude>,
        /// More stats. Formulas read either kind as `<actor>.values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// The stacks of each status that it starts every encounter with.
        #[serde(default)]
        pub statuses: BTreeMap<String, i32>,
        /// Actions that the player can have it use.
        #[serde(default)]
        pub abilities: Vec<String>,
        /// An entity without one passes its turns, unless the player controls it.
        pub ai: Option<AiDefinition>,
        #[serde(default)]
        pub components: Vec<EntityComponent>,
        pub metadata: FreeForm,
    }

    /// What is left out comes from the resource's defaults.
    #[derive(Copy, Default)]
    pub(crate) struct PoolFields {
        pub current: Option<Magnitude>,
        pub min: Option<Magnitude>,
        pub max: Option<Magnitude>,
    }

    pub(crate) struct ResourcesComponent {
        pub component_id: Option<String>,
        #[serde(default)]
        pub pools: BTreeMap<String, PoolDefinition>,
    }

    pub(crate) struct StatsComponent {
        /// `stats` unless given.
        pub component_id: Option<String>,
        #[serde(default)]
        pub values: BTreeMap<String, Magnitude>,
        /// The stats that effects may change, with their bounds.
        #[serde(default)]
        pub value_rules: BTreeMap<String, ValueRule>,
    }

    /// A change that would leave these bounds fails.
    #[derive(Copy)]
    pub(crate) struct ValueRule {
        pub minimum: Option<Magnitude>,
        pub maximum: Option<Magnitude>,
    }

    pub(crate) struct AttributeMutation {
        /// `stats` unless given.
        pub component_id: Option<String>,
        pub value_id: String,
        #[serde(default)]
        pub operation: AttributeOperation,
        pub lifetime: AttributeLifetime,
    }

    pub(crate) struct AbilitiesComponent {
        pub component_id: Option<String>,
        #[serde(default)]
        pub ability_ids: Vec<String>,
    }

    /// Picks the next action ahead of time and shows it as an intent.
    pub(crate) struct AiDefinition {
        pub component_id: Option<String>,
        #[serde(default)]
        pub strategy: Strategy,
        /// Played once each, in order, before the strategy begins.
        #[serde(default)]
        pub opening: Vec<MoveDefinition>,
        #[serde(default)]
        pub moves: Vec<MoveDefinition>,
    }

    #[derive(Default)]
    pub(crate) struct MoveFields {
        pub action_id: String,
        /// The move is eligible only while this formula is above zero.
        pub condition: Option<String>,
        pub priority: Option<i32>,
        /// 1 unless given. The move is not eligible while a formula gives zero or less.
        pub weight: Option<super::WeightDefinition>,
        /// The most times in a row that its action is picked.
        #[schemars(range(min = 1))]
        pub max_consecutive: Option<u32>,
        /// Whom the action's `TARGET` means: the first living enemy unless given, or itself if it only heals.
        pub target: Option<Selector>,
        pub selection_resource_id: Option<String>,
    }
}
