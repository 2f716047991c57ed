//! Payloads, which stacks carry; condensation, which spends them; and overflow.

use super::{EffectDefinition, ModifierOwner, ParameterDefinition, Selector, definition, keywords, one};
use crate::Magnitude;

keywords! {
    /// When a payload is calculated.
    #[derive(Default)]
    pub(crate) enum Evaluation {
        /// As the stacks are applied.
        #[default]
        Snapshot,
        /// Each time that it is used.
        Dynamic,
    }

    /// What a dynamic payload does once its applier is defeated or gone.
    #[derive(Default)]
    pub(crate) enum MissingSource {
        Fail,
        /// That lot counts for nothing. Skipping every lot fails.
        SkipContribution,
        /// The bearer stands in for the applier.
        #[default]
        UseOwner,
    }

    #[derive(Default)]
    pub(crate) enum PayloadReapply {
        /// Only the stacks gained get the new value.
        #[default]
        PreserveLots,
        /// Every stack does.
        ReplaceAll,
    }

    /// Whose stacks a recipe takes.
    #[derive(Default)]
    pub(crate) enum RecipeOwner {
        #[default]
        TargetEntity,
        SourceEntity,
        Run,
        /// `selection.owner`.
        Explicit,
        Any,
    }

    pub(crate) enum RecipeStore {
        Status,
        Modifier,
    }

    pub(crate) enum SelectionTiming {
        /// The instances that were there as the action began.
        ActionStart,
        Current,
    }

    /// Which world the recipe's calculations read.
    #[derive(Default)]
    pub(crate) enum EvaluationTiming {
        BeforeConsumption,
        #[default]
        AfterConsumption,
    }

    pub(crate) enum SkipOrFail {
        Skip,
        Fail,
    }

    #[derive(Default)]
    pub(crate) enum ZeroApplication {
        #[default]
        Consume,
        Fail,
    }

    #[derive(Default)]
    pub(crate) enum AggregateKind {
        /// In the unit `stacks`.
        #[default]
        StackCount,
        Payload,
    }

    pub(crate) enum RecipeScope {
        OncePerAction,
    }

    pub(crate) enum RecipeConsumption {
        AllSelectedStacks,
    }

    pub(crate) enum ChanceFailure {
        SkipWithoutConsumption,
    }

    pub(crate) enum Exhaustion {
        RemoveInstance,
    }

    pub(crate) enum RemovalHooks {
        None,
    }
}

definition! {
    /// A number that each stack carries. The triggers use their sum, as the input `payload.<parameterId>`.
    pub(crate) struct PayloadDefinition {
        pub parameter_id: String,
        #[serde(default)]
        pub evaluation: Evaluation,
        #[serde(default)]
        pub missing_source: MissingSource,
        /// An `Amount` parameter that names a pipeline with stages.
        pub numeric: ParameterDefinition,
    }

    /// Replaces a payload's base for one application.
    pub(crate) struct PayloadBinding {
        pub parameter_id: String,
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        /// Instead of those: the base and tags of the card's effect with this `componentId` or `effectId`.
        pub card_effect_component_id: Option<String>,
    }

    #[derive(Default)]
    pub(crate) struct Consumption {
        /// The condensation recipes that may take it.
        #[serde(default)]
        pub allowed_recipe_ids: Vec<String>,
    }

    /// Removes whole instances of statuses or modifiers, then runs its effects once with what they add up to.
    pub(crate) struct RecipeDefinition {
        #[serde(default)]
        pub owner_binding: RecipeOwner,
        #[serde(default)]
        pub selection: RecipeSelection,
        /// `Current` unless given, or unless there is a `conflict` policy.
        pub selection_timing: Option<SelectionTiming>,
        #[serde(default)]
        pub evaluation_timing: EvaluationTiming,
        /// When nothing is selected: `Skip` unless given.
        pub empty_selection: Option<SkipOrFail>,
        /// When a selected instance has changed since the action began: `Fail` unless given.
        pub conflict: Option<SkipOrFail>,
        /// When the effects change nothing.
        #[serde(default)]
        pub zero_application: ZeroApplication,
        /// Up to 16 sums, which the effects take as the input `condensation.<parameterId>`.
        #[serde(default)]
        pub aggregates: Vec<AggregateDefinition>,
        pub effects: Vec<EffectDefinition>,
        /// This and the next four have one value each, which is how every recipe works.
        #[serde(rename = "scope")]
        pub _scope: Option<RecipeScope>,
        #[serde(rename = "consumption")]
        pub _consumption: Option<RecipeConsumption>,
        #[serde(rename = "chanceFailure")]
        pub _chance_failure: Option<ChanceFailure>,
        #[serde(rename = "exhaustion")]
        pub _exhaustion: Option<Exhaustion>,
        #[serde(rename = "removalHooks")]
        pub _removal_hooks: Option<RemovalHooks>,
    }

    #[derive(Default)]
    pub(crate) struct RecipeSelection {
        /// Both if empty.
        #[serde(default)]
        pub stores: Vec<RecipeStore>,
        pub owner: Option<ModifierOwner>,
        /// Only what this actor applied.
        pub source_entity_id: Option<String>,
        /// Any that allow the recipe, if empty.
        #[serde(default)]
        pub definition_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// More fail the action: 1,024 unless given.
        #[schemars(range(min = 1))]
        pub maximum_instances: Option<u32>,
    }

    pub(crate) struct AggregateDefinition {
        pub parameter_id: String,
        #[serde(default)]
        pub kind: AggregateKind,
        /// For the kind `Payload`. Every selected instance must have it.
        pub payload_parameter_id: Option<String>,
    }

    /// When the impact defeats its target, what is left over jumps to another enemy.
    pub(crate) struct ContinuationDefinition {
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 32))]
        pub maximum_hops: u32,
        /// `RANDOM_ENEMY` unless a ranked selector is given.
        pub selector: Option<Selector>,
        pub selection_resource_id: Option<String>,
        /// Works out the overflow from `continuation.*`.
        pub overflow_pipeline_id: Option<String>,
        pub overflow_channel: String,
        pub overflow_stage_ids: Vec<String>,
        /// The stages of the amount's pipeline that each hop runs on its new target.
        pub impact_stage_ids: Vec<String>,
        /// The effect's children run for each hop too.
        #[serde(default)]
        pub carry_children: bool,
        #[serde(default)]
        pub retest_chance: bool,
        #[serde(default)]
        pub retest_condition: bool,
        /// Random inputs of scope `Impact` are rolled again for each hop.
        #[serde(default)]
        pub roll_impact_inputs: bool,
    }
}
