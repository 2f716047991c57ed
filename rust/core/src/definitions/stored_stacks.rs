//! Payloads, which stacks carry; condensation, which spends them; and overflow.

use super::{EffectDefinition, ModifierOwner, ParameterDefinition, Selector, definition, keywords, one};
use crate::Magnitude;

keywords! {
    /// When a payload is calculated.
    #[derive(Default)]
    pub(crate) enum Evaluation {
        /// It is calculated once, as the stacks are applied.
        #[default]
        Snapshot,
        /// It is calculated anew each time that it is used.
        Dynamic,
    }

    /// What a dynamic payload does once the actor who applied it is defeated or gone.
    #[derive(Default)]
    pub(crate) enum MissingSource {
        /// The action fails.
        Fail,
        /// Those stacks count for nothing. If no stacks are left to count, the action fails.
        SkipContribution,
        /// The bearer stands in for the applier.
        #[default]
        UseOwner,
    }

    /// Which stacks get the new payload when it is applied again.
    #[derive(Default)]
    pub(crate) enum PayloadReapply {
        /// Only the new stacks get it, unless `stacking` is `Replace`.
        #[default]
        PreserveLots,
        /// All the stacks get it.
        ReplaceAll,
    }

    /// Whose stacks a recipe takes.
    #[derive(Default)]
    pub(crate) enum RecipeOwner {
        /// Those of the effect's target.
        #[default]
        TargetEntity,
        /// Those of the effect's source.
        SourceEntity,
        /// Those that the run holds.
        Run,
        /// Those of `selection.owner`.
        Explicit,
        /// Anyone's.
        Any,
    }

    /// A sort of thing that has stacks.
    pub(crate) enum RecipeStore {
        Status,
        Modifier,
    }

    /// When a recipe looks for its stacks.
    pub(crate) enum SelectionTiming {
        /// It takes the instances that were there as the action's effects began.
        ActionStart,
        /// It takes the instances that are there now.
        Current,
    }

    /// Whether the recipe's numbers still see the stacks that it removes.
    #[derive(Default)]
    pub(crate) enum EvaluationTiming {
        /// Dynamic payloads, budgets and undivided amounts read the state from before the removal. The shares of a
        /// budget still meet the target as it is now.
        BeforeConsumption,
        /// All numbers read the state after the removal.
        #[default]
        AfterConsumption,
    }

    pub(crate) enum SkipOrFail {
        Skip,
        Fail,
    }

    #[derive(Default)]
    pub(crate) enum ZeroApplication {
        /// The stacks are spent all the same.
        #[default]
        Consume,
        /// The action fails.
        Fail,
    }

    /// What an aggregate adds up.
    #[derive(Default)]
    pub(crate) enum AggregateKind {
        /// The number of stacks, in the unit `stacks`.
        #[default]
        StackCount,
        /// One payload of all the stacks.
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
    /// A number that each stack remembers. A trigger takes the sum over all stacks as the input
    /// `payload.<parameterId>`.
    pub(crate) struct PayloadDefinition {
        pub parameter_id: String,
        #[serde(default)]
        pub evaluation: Evaluation,
        #[serde(default)]
        pub missing_source: MissingSource,
        /// How it is calculated: an `Amount` parameter that names a pipeline with stages.
        pub numeric: ParameterDefinition,
    }

    /// Gives a payload another base number, for one application.
    pub(crate) struct PayloadBinding {
        pub parameter_id: String,
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        /// Takes the base and the tags of the card's root effect with this `componentId` or `effectId`, in place of a
        /// number.
        pub card_effect_component_id: Option<String>,
    }

    /// Which recipes can spend the stacks.
    #[derive(Default)]
    pub(crate) struct Consumption {
        /// The condensation recipes that may take them.
        #[serde(default)]
        pub allowed_recipe_ids: Vec<String>,
    }

    /// A way to spend stacks. It removes whole instances of statuses or modifiers, and then runs its effects once with
    /// what they add up to.
    pub(crate) struct RecipeDefinition {
        #[serde(default)]
        pub owner_binding: RecipeOwner,
        #[serde(default)]
        pub selection: RecipeSelection,
        /// When it looks for its stacks. The default is `Current`, or `ActionStart` if it has a `conflict`.
        pub selection_timing: Option<SelectionTiming>,
        #[serde(default)]
        pub evaluation_timing: EvaluationTiming,
        /// What happens when it finds no stacks. The default is `Skip`.
        pub empty_selection: Option<SkipOrFail>,
        /// Under `ActionStart`: what happens when a selected instance has changed since then. The default is `Fail`.
        pub conflict: Option<SkipOrFail>,
        /// What happens when its effects change nothing.
        #[serde(default)]
        pub zero_application: ZeroApplication,
        /// Up to 16 sums over the stacks, which its effects take as the input `condensation.<parameterId>`.
        #[serde(default)]
        pub aggregates: Vec<AggregateDefinition>,
        pub effects: Vec<EffectDefinition>,
        /// Has one value, and can be left out: a recipe is attempted once in an action.
        #[serde(rename = "scope")]
        pub _scope: Option<RecipeScope>,
        /// Has one value, and can be left out: a recipe takes all the stacks that it selects.
        #[serde(rename = "consumption")]
        pub _consumption: Option<RecipeConsumption>,
        /// Has one value, and can be left out: a failed chance spends no stacks.
        #[serde(rename = "chanceFailure")]
        pub _chance_failure: Option<ChanceFailure>,
        /// Has one value, and can be left out: a spent instance is removed.
        #[serde(rename = "exhaustion")]
        pub _exhaustion: Option<Exhaustion>,
        /// Has one value, and can be left out: no trigger reacts to the removal.
        #[serde(rename = "removalHooks")]
        pub _removal_hooks: Option<RemovalHooks>,
    }

    /// Which instances a recipe takes, among those that allow it.
    #[derive(Default)]
    pub(crate) struct RecipeSelection {
        /// Whether it takes statuses or modifiers. If it is empty, it takes both.
        #[serde(default)]
        pub stores: Vec<RecipeStore>,
        pub owner: Option<ModifierOwner>,
        /// Takes only what this actor applied.
        pub source_entity_id: Option<String>,
        /// Takes only these statuses or modifiers. If it is empty, it takes any.
        #[serde(default)]
        pub definition_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// The action fails if more instances than this match. The default is 1,024.
        #[schemars(range(min = 1))]
        pub maximum_instances: Option<u32>,
    }

    /// A sum over the stacks that a recipe takes.
    pub(crate) struct AggregateDefinition {
        pub parameter_id: String,
        #[serde(default)]
        pub kind: AggregateKind,
        /// For the kind `Payload`: the payload to add up. Every selected instance must have it.
        pub payload_parameter_id: Option<String>,
    }

    /// Overflow. When an impact defeats its target, what is left of it jumps to another enemy.
    pub(crate) struct ContinuationDefinition {
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 32))]
        pub maximum_hops: u32,
        /// Finds the next target among the living enemies that have not been hit: `RANDOM_ENEMY`, which is the default,
        /// or a ranked selector.
        pub selector: Option<Selector>,
        pub selection_resource_id: Option<String>,
        /// The pipeline that works out what is left, from the variables `continuation.*`.
        pub overflow_pipeline_id: Option<String>,
        pub overflow_channel: String,
        /// The stages that work out what is left. They have the scope `Target`, and are not in the amount's pipeline.
        pub overflow_stage_ids: Vec<String>,
        /// The `Target` stages of the amount's pipeline that run again on each new target.
        pub impact_stage_ids: Vec<String>,
        /// Whether the effect's children run for each hop too.
        #[serde(default)]
        pub carry_children: bool,
        #[serde(default)]
        pub retest_chance: bool,
        #[serde(default)]
        pub retest_condition: bool,
        /// Whether random inputs with the scope `Impact` are rolled again for each hop.
        #[serde(default)]
        pub roll_impact_inputs: bool,
    }
}
