//! The steps that an effect needs.

use super::{Hooks, Lowering, are_passes_on};
use crate::definitions::{ExecutionScope, On};
use crate::rules::{Effect, Mutation};

bitflags::bitflags! {
    /// The optional steps of an effect, in the order in which the executor takes them. A strike has `CALCULATE` alone.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Steps: u16 {
        /// Take its one attempt in the action, or in its parent's proc.
        const RESERVE = 1 << 0;
        /// Test its chance, its tags and its condition.
        const QUALIFY = 1 << 1;
        /// Roll its random inputs.
        const ROLL = 1 << 2;
        /// Take its share of a budget.
        const SHARE = 1 << 3;
        /// Run the children that come before it.
        const BEFORE = 1 << 4;
        /// Work out its numbers.
        const CALCULATE = 1 << 5;
        /// Keep its result for later effects.
        const OUTPUT = 1 << 6;
        /// Run the children that come after it.
        const AFTER = 1 << 7;
        /// Carry what is left over to another target.
        const CONTINUE = 1 << 8;
    }
}

impl Effect {
    /// Whether it needs any of these steps.
    #[inline(always)]
    pub(crate) fn needs(&self, steps: Steps) -> bool {
        self.lowered.steps.intersects(steps) || !are_passes_on()
    }
}

/// What lowering has found of an effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoweredEffect {
    steps: Steps,
    /// Those of the triggers that could intercept it.
    pub interceptors: Hooks,
    /// Those of the triggers that could answer its impact.
    pub listeners: Hooks,
    pub tag_reach: cardwright_tags::TagReach,
    /// Its tags, with those of the status that it applies. Triggers and tag rules see these.
    pub event_tags: cardwright_tags::TagMask,
}

impl Lowering {
    pub(super) fn effect(&self, effect: &mut Effect) {
        let needs = [
            (Steps::RESERVE, effect.execution_scope != ExecutionScope::EveryInvocation),
            (Steps::QUALIFY, effect.chance < 1.0 || !effect.passes_tag_gate || effect.condition.is_some()),
            (Steps::ROLL, !effect.rolls.is_empty()),
            (Steps::SHARE, effect.distributed().is_some()),
            (Steps::BEFORE, !effect.before.is_empty()),
            (Steps::CALCULATE, effect.count_formula.is_some() || !effect.numbers.is_empty()),
            (Steps::OUTPUT, effect.output.is_some()),
            (Steps::AFTER, !effect.after.is_empty()),
            (Steps::CONTINUE, effect.continuation.is_some()),
        ];
        let mut event_tags = effect.tags.clone();
        if let Mutation::Attach { attachment, .. } = effect.mutation {
            event_tags.union_with(&self.attachment_tags[attachment]);
        }
        let hooks = |event| Hooks::raised_by(event, effect.mutation.topic());
        effect.lowered = LoweredEffect {
            steps: needs.into_iter().filter(|(_, is_needed)| *is_needed).map(|(step, _)| step).collect(),
            interceptors: hooks(On::BeforeApplication),
            listeners: hooks(On::ImpactDealt) | hooks(On::ImpactReceived),
            tag_reach: self.tag_rules.reach_over_effect(&event_tags),
            event_tags,
        };
        effect.before.iter_mut().chain(&mut effect.after).for_each(|child| self.effect(child));
        if let Some(continuation) = &mut effect.continuation {
            self.effect(&mut continuation.hop);
            continuation.hop.lowered.steps |= Steps::CONTINUE;
        }
    }
}
