//! Effects: what cards, actions and triggers do.

use super::{
    ChoiceDefinition, EffectType, FreeForm, OfferDefinition, ParameterDefinition, RandomInput, definition, keywords,
    one,
};
use crate::Magnitude;

keywords! {
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum Selector {
        /// The owner: who plays the card, or bears the status.
        #[serde(rename = "SELF")]
        Owner,
        /// The chosen targets; in a child, its parent's target; in a trigger, the bearer.
        #[default]
        Target,
        AllEnemies,
        /// The owner's side, the owner included.
        AllAllies,
        RandomEnemy,
        /// The enemy with the least of `selectionResourceId`.
        LowestResourceEnemy,
        /// The enemy with the most of `selectionResourceId`.
        HighestResourceEnemy,
        /// In a reaction: who caused the event.
        EventSource,
        /// In a reaction: whom the event happened to.
        EventTarget,
    }

    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default, Eq, Hash)]
    pub(crate) enum ResourceOperation {
        #[default]
        Add,
        Subtract,
        Set,
    }

    #[derive(Default, Eq, Hash)]
    pub(crate) enum ResourceField {
        #[default]
        Current,
        Minimum,
        Maximum,
    }

    /// How often `chance` is rolled.
    #[derive(Default)]
    #[allow(clippy::enum_variant_names, reason = "these are the words that content uses")]
    pub(crate) enum ChanceScope {
        /// Once for each repeat, shared by its targets.
        #[default]
        PerEffect,
        /// Once for each target of each repeat.
        PerTarget,
        /// Once for all repeats.
        PerSequence,
        /// Once in the action, however often a parent invokes the effect.
        PerAction,
        /// Once for each repeat of the parent; for a root effect, of itself.
        PerProc,
    }

    /// How often the effect may be attempted. A failed chance uses up the attempt.
    #[derive(Default)]
    pub(crate) enum ExecutionScope {
        #[default]
        EveryInvocation,
        OncePerAction,
        OncePerParentProc,
    }

    #[derive(Default)]
    pub(crate) enum ChildTiming {
        /// Only if the parent applied.
        #[default]
        AfterParentImpact,
        /// Once the parent is known to be eligible, before its numbers are calculated.
        BeforeParentImpact,
    }

    #[derive(Default)]
    pub(crate) enum LossPolicy {
        /// The whole action fails.
        Fail,
        /// This impact is skipped.
        Skip,
        /// The remaining repeats against that target are dropped.
        #[default]
        StopRepeat,
        /// The impact goes to the target that `retarget` finds.
        Retarget,
    }

    #[derive(Default)]
    pub(crate) enum DispelOrder {
        #[default]
        InstanceId,
        OldestFirst,
        NewestFirst,
        HighestPriorityFirst,
    }

    #[derive(Default)]
    pub(crate) enum OwnerKind {
        /// One actor: the target, unless `id` names another.
        #[default]
        Entity,
        /// Everyone on a side: the target's, unless `id` names another.
        Side,
        /// The run's player.
        Run,
        /// Everyone.
        Global,
    }
}

definition! {
    // Large parts are boxed: reading nested effects keeps several copies of this on the stack for each level.
    pub(crate) struct EffectDefinition {
        #[serde(rename = "type", default)]
        pub kind: EffectType,
        /// Names the effect in descriptions, as `{effectId}`, and in traces.
        pub effect_id: Option<String>,
        /// Lets later formulas of the action read `results.<outputId>`.
        pub output_id: Option<String>,
        /// `TARGET` unless given; `SELF` for the effects on cards and turns that concern their owner.
        pub target: Option<Selector>,
        /// Finds the targets instead. With `"target": "TARGET"` beside it, its formulas can read that target.
        pub targets: Option<Box<super::ActorQueryUse>>,
        /// The resource that ranked selectors compare: the mode's target resource unless given.
        pub selection_resource_id: Option<String>,
        /// What happens when the target is defeated in mid-action.
        pub target_loss: Option<TargetLoss>,
        /// A formula, tested for each impact. It holds above zero.
        pub condition: Option<String>,
        /// The action and the effect together must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The action and the effect must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        #[serde(default)]
        pub tags: Vec<String>,
        #[serde(default = "one::<Magnitude>")]
        #[schemars(range(min = 0, max = 1))]
        pub chance: Magnitude,
        #[serde(default)]
        pub chance_scope: ChanceScope,
        /// Effects in one group share a `PerAction` or `PerProc` roll.
        pub chance_group_id: Option<String>,
        /// How many times the effect runs, or how many shares a distributed parameter is divided into.
        #[schemars(range(min = 1, max = 256))]
        pub repeat: Option<u32>,
        /// A computed `repeat`, evaluated once as the effect starts. Zero skips the effect.
        pub repeat_formula: Option<String>,
        #[serde(default)]
        pub execution_scope: ExecutionScope,
        /// Effects in one group share their one attempt.
        pub execution_group_id: Option<String>,
        /// When this child runs.
        #[serde(default)]
        pub child_timing: ChildTiming,
        /// Rolls that formulas read as `rolls.<inputId>`, such as a critical hit.
        #[serde(default)]
        pub random_inputs: Vec<RandomInput>,
        /// Numbers that go through a pipeline of their own.
        #[serde(default)]
        pub parameters: Vec<ParameterDefinition>,
        /// Children, run for each impact.
        #[serde(default, deserialize_with = "super::compact")]
        pub chained_effects: Vec<EffectDefinition>,
        /// Reaches the game in the effect's `impact` events.
        pub metadata: FreeForm,

        /// The base amount is this plus `formulaValue`.
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        /// `effect_amount` unless given.
        pub calculation_channel: Option<String>,
        /// Needed when several enabled pipelines have the channel.
        pub calculation_pipeline_id: Option<String>,
        /// The mode's target resource unless given.
        pub target_resource: Option<String>,
        pub resource_field: Option<ResourceField>,
        /// For `MODIFY_RESOURCE`: `ADD` unless given.
        pub operation: Option<ResourceOperation>,

        /// Computed stacks, or a computed card count, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,

        pub status_id: Option<String>,
        /// The status's `defaultStacks` unless given. `REMOVE_STATUS` takes only this many if given.
        #[schemars(range(min = 1))]
        pub status_stacks: Option<i32>,
        /// Above zero, or -1 for permanent.
        pub status_duration: Option<i32>,
        pub dispel: Option<Box<Dispel>>,

        pub modifier_id: Option<String>,
        /// The modifier's `defaultStacks` unless given. `REMOVE_MODIFIER` takes all unless given.
        #[schemars(range(min = 1))]
        pub modifier_stacks: Option<i32>,
        /// Above zero, or -1 for permanent.
        pub modifier_duration: Option<i32>,
        pub modifier_owner: Option<ModifierOwner>,
        pub relic_id: Option<String>,

        pub card_zone_flow_id: Option<String>,
        /// The flow reads it as `requestedCount`: 1 unless given. For a choice of cards, how many are shown: 3.
        #[schemars(range(min = 1, max = 4096))]
        pub card_count: Option<i32>,
        /// The card that a flow's `$input` creates.
        pub card_definition_id: Option<String>,
        /// The cards that a flow's `Explicit` selection takes.
        pub card_instance_ids: Option<Vec<u32>>,
        /// The cards that the effect is about. A flow takes them as its `Explicit` cards, or creates copies as `$input`.
        pub cards: Option<Box<super::CardQueryUse>>,
        /// For `UPGRADE_CARD`: unless given, the first `Base` upgrade that lists the card and fits it.
        pub upgrade_id: Option<String>,
        /// For `UPGRADE_CARD`: where the slot is full, its oldest upgrade makes room.
        #[serde(default)]
        pub replaces_in_slot: bool,
        pub card_change: Option<Box<super::CardChangeDefinition>>,
        /// For `UPGRADE_CARD` and `MODIFY_CARD`: unless given, `Encounter` within one, and otherwise `Run`.
        pub lifetime: Option<super::ChangeLifetime>,
        pub play: Option<Box<super::PlayDefinition>>,

        /// For `ACT_NOW` and `SET_INTENT`.
        pub action_id: Option<String>,
        pub summon: Option<Box<super::SummonDefinition>>,
        /// For `SUMMON` and `MOVE_ACTOR`: a place among the living of the side, from 0. A summon goes last unless given.
        pub position: Option<Box<super::NumberOrFormula>>,
        pub ending: Option<Box<super::EndingDefinition>>,

        /// For applying a status or modifier that has payloads.
        #[serde(default)]
        pub payload_bindings: Vec<super::PayloadBinding>,
        /// For `MODIFY_ATTRIBUTE`, with an `Amount` parameter.
        pub attribute_mutation: Option<Box<super::AttributeMutation>>,
        pub condensation_recipe_id: Option<String>,
        /// For a resource effect with an `Amount` parameter and one target.
        pub continuation: Option<Box<super::ContinuationDefinition>>,
        pub offer: Option<Box<OfferDefinition>>,
        pub choice: Option<Box<ChoiceDefinition>>,
        #[serde(skip)]
        pub graft: Option<Box<super::Graft>>,
    }

    pub(crate) struct TargetLoss {
        pub policy: Option<LossPolicy>,
        /// An automatic selector, for the `Retarget` policy.
        pub retarget: Option<Selector>,
    }

    #[derive(Default)]
    pub(crate) struct Dispel {
        /// Any status if empty.
        #[serde(default)]
        pub status_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// Only statuses that this actor applied.
        pub source_entity_id: Option<String>,
        #[schemars(range(min = 1))]
        pub maximum_instances: Option<u32>,
        #[serde(default)]
        pub order: DispelOrder,
    }

    pub(crate) struct ModifierOwner {
        #[serde(default)]
        pub kind: OwnerKind,
        pub id: Option<String>,
    }
}
