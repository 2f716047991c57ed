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
    /// Whom an effect is aimed at.
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum Selector {
        /// The owner, who plays the card or bears the status.
        #[serde(rename = "SELF")]
        Owner,
        /// The owner too, but in the effect's formulas `target` stays whom it would mean for the effects beside it.
        #[serde(rename = "OWNER")]
        OwnerAside,
        /// The owner's hero, if the owner is a unit. Otherwise the owner itself.
        Hero,
        /// The unit that the card has become.
        Unit,
        /// The chosen targets. In a child it is the parent's target, and in a trigger it is the bearer.
        #[default]
        Target,
        /// Every living enemy of the owner.
        AllEnemies,
        /// Every living actor on the owner's side, the owner included.
        AllAllies,
        /// One enemy, who is drawn anew for each repeat.
        RandomEnemy,
        /// The enemy with the least of `selectionResourceId`.
        LowestResourceEnemy,
        /// The enemy with the most of `selectionResourceId`.
        HighestResourceEnemy,
        /// In a reaction, the actor who caused the event.
        EventSource,
        /// In a reaction, the actor to whom the event happened.
        EventTarget,
    }

    /// How often `chance` is rolled.
    #[derive(Default)]
    #[allow(clippy::enum_variant_names, reason = "these are the words that content uses")]
    pub(crate) enum ChanceScope {
        /// It is rolled once for each repeat, and that roll holds for all the targets.
        #[default]
        PerEffect,
        /// It is rolled for each target of each repeat.
        PerTarget,
        /// It is rolled once for all the repeats.
        PerSequence,
        /// It is rolled once in the action, however often a parent runs the effect.
        PerAction,
        /// It is rolled once for each repeat of the parent or, if there is no parent, of the effect itself.
        PerProc,
    }

    /// How often the effect may be attempted. A failed chance uses up the attempt.
    #[derive(Default)]
    pub(crate) enum ExecutionScope {
        /// There is no limit.
        #[default]
        EveryInvocation,
        /// It is attempted once in the whole action.
        OncePerAction,
        /// A child is attempted once for each repeat of its parent, however many targets that has.
        OncePerParentProc,
    }

    /// When a child effect runs.
    #[derive(Default)]
    pub(crate) enum ChildTiming {
        /// It runs after its parent has landed, and only if it has.
        #[default]
        AfterParentImpact,
        /// It runs once its parent is known to land, before the parent's numbers are calculated.
        BeforeParentImpact,
        /// In a group: only if the group's condition or chance fails.
        Otherwise,
    }

    /// What an effect does when its target is lost.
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
    /// One thing that a card, an action or a trigger does. Its `type` decides which further fields it has.
    #[schemars(deny_unknown_fields)]
    pub(crate) struct EffectDefinition {
        #[serde(flatten)]
        pub kind: EffectKind,
        /// Names the effect in descriptions, as `{effectId}`, and in upgrades and traces. It is unique in the action.
        pub effect_id: Option<String>,
        /// Lets later formulas of the action read what it did, as `results.<outputId>`. It is unique in the action.
        pub output_id: Option<String>,
        /// Whom it is aimed at. By default, harm goes to the chosen target and help to the owner.
        pub target: Option<Selector>,
        /// A query or a collection that finds the targets instead. With `"target": "TARGET"` beside it, its formulas
        /// can read the chosen target.
        pub targets: Option<Box<super::ActorQueryUse>>,
        /// Whether it comes from the chosen target, and not from the owner, as a blow in return does.
        #[serde(default)]
        pub from_target: bool,
        /// In a group: all its effects land before anyone falls or reacts. On an effect that asks: the seats that are
        /// asked one after another all answer at once, and none learns another's answer first.
        #[serde(default)]
        pub simultaneous: bool,
        /// The resource by which a ranked selector compares actors. The default is the mode's target resource.
        pub selection_resource_id: Option<String>,
        /// What happens when its target falls in the middle of the action.
        pub target_loss: Option<TargetLoss>,
        /// A formula that is tested for each impact. The impact is skipped unless it is above zero.
        pub condition: Option<String>,
        /// It runs only if the action and the effect together carry all of these tags.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It does not run if the action or the effect carries any of these tags.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Tags that it carries, beside those of its card or action.
        #[serde(default)]
        pub tags: Vec<String>,
        #[serde(default = "one::<Magnitude>")]
        #[schemars(range(min = 0, max = 1))]
        pub chance: Magnitude,
        #[serde(default)]
        pub chance_scope: ChanceScope,
        /// Effects with the same group share one `PerAction` or `PerProc` roll, and must have the same chance.
        pub chance_group_id: Option<String>,
        /// A collection, such as `hand` or `enemies`, or a card query. The effect runs once for each member, which
        /// formulas read as `card` or `candidate`.
        pub for_each: Option<super::CardQueryUse>,
        /// How many times it runs. The default is 1. A distributed parameter is divided among the repeats.
        #[schemars(range(min = 1, max = 256))]
        pub repeat: Option<u32>,
        /// A formula for `repeat`, which is evaluated once as the effect starts. Zero skips the effect.
        pub repeat_formula: Option<String>,
        #[serde(default)]
        pub execution_scope: ExecutionScope,
        /// Effects with the same group share the one attempt that `executionScope` allows.
        pub execution_group_id: Option<String>,
        /// For a child effect: whether it runs before or after its parent's impact.
        #[serde(default)]
        pub child_timing: ChildTiming,
        /// Up to 16 rolls, such as a critical hit, that its numbers read as `rolls.<inputId>`.
        #[serde(default)]
        pub random_inputs: Vec<RandomInput>,
        /// Numbers of the effect that are calculated by a pipeline, in place of their literal fields.
        #[serde(default)]
        pub parameters: Vec<ParameterDefinition>,
        /// Child effects, which run for each of its impacts.
        #[serde(default, deserialize_with = "super::compact")]
        pub chained_effects: Vec<EffectDefinition>,
        /// Free-form data that reaches the game in the effect's `impact` events.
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
    /// What happens when an effect's target falls in the middle of the action.
    pub(crate) struct TargetLoss {
        /// What the effect does then. The default is `StopRepeat`.
        pub policy: Option<LossPolicy>,
        /// For the policy `Retarget`: the automatic selector that finds another target.
        pub retarget: Option<Selector>,
    }
}
