//! Effects: what cards, actions and triggers do. The fields that all have are here, and `kinds` lists the types.

mod attachment;
mod cards;
mod field;
mod kinds;
mod named;
mod number;
mod question;
mod value;

pub(crate) use attachment::*;
pub(crate) use cards::*;
pub(crate) use field::*;
pub(crate) use kinds::*;
pub(crate) use named::*;
pub(crate) use number::*;
pub(crate) use question::*;
pub(crate) use value::*;

use super::{FreeForm, ParameterDefinition, RandomInput, definition, keywords, one, partial_definition};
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
}

partial_definition! {
    // Large parts are boxed: reading nested effects keeps several copies of this on the stack for each level.
    #[schemars(deny_unknown_fields)]
    pub(crate) struct EffectDefinition {
        #[serde(flatten)]
        pub kind: EffectKind,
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
        /// A collection, such as `hand` or `enemies`. The effect runs once for each `card` or `candidate` of it, in order.
        pub for_each: Option<String>,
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
        /// The named effect that it was written as.
        #[serde(rename = "$call")]
        #[schemars(skip)]
        pub call: Option<std::sync::Arc<Call>>,
        /// A named effect wrote it, so whoever uses that one does not know of it.
        #[serde(rename = "$inner", default)]
        #[schemars(skip)]
        pub is_inner: bool,
        #[serde(skip)]
        pub provenance: Option<Box<super::Provenance>>,
    }
}

definition! {
    pub(crate) struct TargetLoss {
        pub policy: Option<LossPolicy>,
        /// An automatic selector, for the `Retarget` policy.
        pub retarget: Option<Selector>,
    }
}
