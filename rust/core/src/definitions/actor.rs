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
    /// When a resource regenerates.
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum RegenerationTiming {
        /// As its owner's turn starts.
        #[default]
        StartTurn,
        /// As its owner's turn ends.
        EndTurn,
        /// As a fight ends.
        OutOfCombat,
    }

    /// One end of a resource's range.
    pub(crate) enum Bound {
        Minimum,
        Maximum,
    }

    /// How the resource's value is compared with the threshold.
    pub(crate) enum Comparison {
        LessThan,
        LessThanOrEqual,
        Equal,
        NotEqual,
        GreaterThanOrEqual,
        GreaterThan,
    }

    /// What the resource's value is compared with.
    #[derive(Default)]
    pub(crate) enum ThresholdSource {
        /// The resource's minimum.
        #[default]
        Minimum,
        /// The resource's maximum.
        Maximum,
        /// The number in `thresholdValue`.
        Constant,
    }

    /// What happens when the threshold is met.
    #[derive(Default)]
    pub(crate) enum Consequence {
        /// Nothing happens.
        #[default]
        None,
        /// The actor is defeated.
        DefeatOwner,
    }

    /// Whether the value is added to the number, multiplies it or replaces it.
    #[derive(Default)]
    pub(crate) enum AttributeOperation {
        #[default]
        Add,
        Multiply,
        Set,
    }

    /// How long the change to a stat lasts.
    pub(crate) enum AttributeLifetime {
        /// It lasts for the rest of the run, and can be made only between fights.
        RunBase,
        /// It lasts until the fight is over.
        Encounter,
    }

    /// How an AI picks among the moves that it can make.
    #[derive(Default)]
    pub(crate) enum Strategy {
        /// It takes them in turn.
        #[default]
        Cycle,
        /// It takes the one with the highest `priority`, and of equals the first that is written.
        Priority,
        /// It draws by `weight` among those with the highest `priority`.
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

/// An actor's amount of a resource. A number is both its maximum and its current value, and a formula gives that number
/// as the actor arrives.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum PoolDefinition {
    Full(Magnitude),
    Fields(PoolFields),
    Formula(String),
}

/// A move of an AI: the id of an action, or an object that says more.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum MoveDefinition {
    Action(String),
    Fields(MoveFields),
}

/// One part of an entity in the long form. Its `type` decides which other fields it has.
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
    /// A number that actors have, such as health, energy or gold.
    pub(crate) struct ResourceDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        pub short_name: Option<String>,
        /// A name by which the game can group resources. The rules ignore it.
        pub category: Option<String>,
        #[serde(default)]
        pub default_min: Magnitude,
        /// The maximum, unless an entity gives its own. If nothing states a maximum, the resource has no cap, and bars
        /// and `percent` take 100 for their scale, or `defaultCurrent` if that is more.
        pub default_max: Option<Magnitude>,
        /// The amount that an actor starts with, unless its entity says otherwise. The default is the maximum, or else
        /// 100.
        pub default_current: Option<Magnitude>,
        /// Whether it may fall below its minimum.
        #[serde(default)]
        pub can_be_negative: bool,
        /// Whether it may rise above its maximum.
        #[serde(default)]
        pub can_exceed_max: bool,
        /// Whether the player keeps it from one fight to the next.
        #[serde(default)]
        pub persistent: bool,
        /// A factor on every cost that is paid in it. Shop prices are not affected.
        #[serde(default = "one::<Magnitude>")]
        #[schemars(range(min = 0))]
        pub cost_multiplier: Magnitude,
        /// Tags that its changes carry, for `ResourceChanged` triggers. In `standard`, `whole` rounds its changes, and
        /// `buff` sends its gains to their owner.
        #[serde(default)]
        pub tags: Vec<String>,
        pub regeneration: Option<Regeneration>,
        /// What happens at certain values, such as defeat at zero health. After each change, the matching policy with
        /// the highest priority decides.
        #[serde(default)]
        pub threshold_policies: Vec<ThresholdDefinition>,
        pub metadata: FreeForm,
    }

    /// How a resource resets or refills by itself.
    pub(crate) struct Regeneration {
        /// Set it to false to turn the regeneration off.
        #[serde(default = "yes")]
        pub enabled: bool,
        #[serde(default)]
        pub timing: RegenerationTiming,
        /// Sets the resource to this bound before anything is added. In an actor's first turn of a fight, it keeps what
        /// it has gained or lost since it arrived.
        pub reset_to: Option<Bound>,
        /// A fixed amount to add each time.
        #[serde(default)]
        pub amount_per_turn: Magnitude,
        /// A formula whose value is added as well.
        pub formula: Option<String>,
        /// An actor that has one of these tags does not regenerate.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    /// A test of a resource's value, with what follows from it.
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
        /// Of the policies that match, the one with the highest priority decides. Ties go by `policyId`.
        #[serde(default)]
        pub priority: i32,
    }

    /// A hero or an enemy. `resources`, `stats`, `abilities` and `ai` are short for `components`.
    #[derive(Default)]
    pub(crate) struct EntityDefinition {
        /// An entity to start from. Its lists are added to, and its resources, stats, values and statuses are laid over.
        pub extends: Option<String>,
        /// Set if it is the unit of the card with its id.
        #[serde(skip)]
        pub unit: Option<super::UnitOfCard>,
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// Tags that it always has.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Its health and other resources, by id, beside the mode's `actorResources`. A number is a full pool, and a
        /// formula such as `random(40, 44)` gives that number as the actor arrives.
        #[serde(default)]
        pub resources: BTreeMap<String, PoolDefinition>,
        /// Numbers by id, such as speed, which formulas and pipelines read.
        #[serde(default)]
        pub stats: BTreeMap<String, Magnitude>,
        /// More stats, which may be formulas. Formulas read both sorts as `<actor>.values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// The statuses that it starts every fight with, as stacks by id.
        #[serde(default)]
        pub statuses: BTreeMap<String, i32>,
        /// Actions that the player can have it use.
        #[serde(default)]
        pub abilities: Vec<String>,
        /// How it picks its moves. An entity without an AI passes its turns, unless the player controls it.
        pub ai: Option<AiDefinition>,
        #[serde(default)]
        pub components: Vec<EntityComponent>,
        pub metadata: FreeForm,
    }

    /// An actor's amount of a resource, with its bounds. What is left out comes from the resource's defaults.
    #[derive(Copy, Default)]
    pub(crate) struct PoolFields {
        pub current: Option<Magnitude>,
        pub min: Option<Magnitude>,
        pub max: Option<Magnitude>,
    }

    /// An entity's resources.
    pub(crate) struct ResourcesComponent {
        pub component_id: Option<String>,
        #[serde(default)]
        pub pools: BTreeMap<String, PoolDefinition>,
    }

    /// An entity's stats.
    pub(crate) struct StatsComponent {
        /// The name of the entity's stats component. The default is `stats`.
        pub component_id: Option<String>,
        #[serde(default)]
        pub values: BTreeMap<String, Magnitude>,
        /// Bounds for the stats, by id. `MODIFY_ATTRIBUTE` can change only the stats that are listed here.
        #[serde(default)]
        pub value_rules: BTreeMap<String, ValueRule>,
    }

    /// The bounds of a stat. A change that would pass them fails.
    #[derive(Copy)]
    pub(crate) struct ValueRule {
        pub minimum: Option<Magnitude>,
        pub maximum: Option<Magnitude>,
    }

    /// The stat that an effect changes, and how its `Amount` parameter changes it.
    pub(crate) struct AttributeMutation {
        /// The name of the entity's stats component. The default is `stats`.
        pub component_id: Option<String>,
        pub value_id: String,
        #[serde(default)]
        pub operation: AttributeOperation,
        pub lifetime: AttributeLifetime,
    }

    /// An entity's abilities.
    pub(crate) struct AbilitiesComponent {
        pub component_id: Option<String>,
        #[serde(default)]
        pub ability_ids: Vec<String>,
    }

    /// How an actor plays by itself. It picks its next action a turn ahead, and shows it as an intent.
    pub(crate) struct AiDefinition {
        pub component_id: Option<String>,
        #[serde(default)]
        pub strategy: Strategy,
        /// Moves that it makes once each, in order, before the strategy takes over.
        #[serde(default)]
        pub opening: Vec<MoveDefinition>,
        #[serde(default)]
        pub moves: Vec<MoveDefinition>,
    }

    /// A move of an AI, with the conditions for picking it.
    #[derive(Default)]
    pub(crate) struct MoveFields {
        /// The action that it takes.
        pub action_id: String,
        /// A formula that must be above zero when the move is picked. In it, `target` is the first living enemy.
        pub condition: Option<String>,
        /// Its rank under the strategies `Priority` and `Weighted`. The highest wins.
        pub priority: Option<i32>,
        /// Its odds under the strategy `Weighted`: a number or a formula, and 1 by default. At zero or below, the move
        /// is not picked.
        pub weight: Option<super::WeightDefinition>,
        /// The most times in a row that its action is picked.
        #[schemars(range(min = 1))]
        pub max_consecutive: Option<u32>,
        /// Whom the action is aimed at: a selector of one actor, which selects again if that actor falls. The default
        /// is the first living enemy, or the AI itself if the action only heals.
        pub target: Option<Selector>,
        pub selection_resource_id: Option<String>,
    }
}
