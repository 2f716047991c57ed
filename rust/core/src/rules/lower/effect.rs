//! The steps that an effect needs.

use super::{Hooks, Lowering, are_passes_on};
use crate::definitions::{ExecutionScope, On, Parameter};
use crate::rules::{Aim, Effect, Mutation, Number, Repeat};

bitflags::bitflags! {
    /// The optional steps of an effect, in the order in which the executor takes them. A strike needs none: it
    /// calculates, settles, applies and reacts.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Steps: u16 {
        /// Take its one attempt in the action, or in its parent's proc.
        const RESERVE = 1 << 0;
        /// Count its repeats.
        const REPEAT = 1 << 1;
        /// Find its targets, and deal with those that are lost.
        const TARGET = 1 << 2;
        /// Test its chance, its tags and its condition.
        const QUALIFY = 1 << 3;
        /// Ask tag rules about immunity, and about what it displaces. The state decides whether it needs this.
        const TAG_RULES = 1 << 4;
        /// Roll its random inputs, and the `random` of its numbers.
        const ROLL = 1 << 5;
        /// Take its share of a budget.
        const SHARE = 1 << 6;
        /// Run the children that come before it, or a group's members.
        const BEFORE = 1 << 7;
        /// Consume the stacks of a recipe.
        const CONDENSE = 1 << 8;
        /// Work out a count, the change to a value, or a number that starts from a stored quantity.
        const COUNT = 1 << 9;
        /// Let interceptors have their say. The state decides this too.
        const INTERCEPT = 1 << 10;
        /// Keep its result for later effects.
        const OUTPUT = 1 << 11;
        /// Run the children that come after it.
        const AFTER = 1 << 12;
        /// Carry what is left over to another target.
        const CONTINUE = 1 << 13;

        /// Those that are taken once for all of its impacts.
        const OF_SEQUENCE = Self::RESERVE.bits() | Self::REPEAT.bits() | Self::TARGET.bits();
    }
}

impl Steps {
    /// Whether any of these is needed.
    #[inline(always)]
    pub(crate) fn needs(self, steps: Self) -> bool {
        self.intersects(steps) || !are_passes_on()
    }
}

/// What lowering has found of an effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoweredEffect {
    pub steps: Steps,
    /// Those of the triggers that could intercept it.
    pub interceptors: Hooks,
    /// Those of the triggers that could answer its impact, on its source and on its target.
    pub listeners: [Hooks; 2],
    pub tag_reach: cardwright_tags::TagReach,
    /// Its tags, with those of the status that it applies. Triggers and tag rules see these.
    pub event_tags: cardwright_tags::TagMask,
}

impl Lowering {
    pub(super) fn effect(&self, effect: &mut Effect) {
        let is_count = |number: &Number| number.parameter != Parameter::Amount || number.input.is_some();
        let needs = [
            (Steps::RESERVE, effect.execution_scope != ExecutionScope::EveryInvocation),
            (Steps::REPEAT, !matches!(effect.repeat, Repeat::Fixed(1)) || effect.for_each.is_some()),
            (
                Steps::TARGET,
                !matches!(effect.aim, Aim::Owner | Aim::Selected)
                    || effect.query.is_some()
                    || effect.is_from_target
                    || effect.retarget.is_some_and(Aim::is_group),
            ),
            (Steps::QUALIFY, effect.chance < 1.0 || !effect.passes_tag_gate || effect.condition.is_some()),
            (Steps::ROLL, !effect.rolls.is_empty() || effect.impact_formulas().any(|formula| formula.has_draws)),
            (Steps::SHARE, effect.distributed().is_some()),
            (Steps::BEFORE, !effect.before.is_empty() || matches!(effect.mutation, Mutation::Group { .. })),
            (Steps::BEFORE, effect.local().is_some()),
            (Steps::COUNT, matches!(effect.mutation, Mutation::Value(_))),
            (Steps::CONDENSE, matches!(effect.mutation, Mutation::Condense(_))),
            (Steps::COUNT, effect.count_formula.is_some() || effect.numbers.iter().any(is_count)),
            (Steps::OUTPUT, effect.output.is_some()),
            (Steps::AFTER, !effect.after.is_empty()),
            (Steps::CONTINUE, effect.continuation.is_some()),
        ];
        let mut event_tags = effect.tags.clone();
        if let Mutation::Attach { attachment, .. } = effect.mutation {
            event_tags.union_with(
                &self.attachment_tags[attachment][usize::from(effect.stack_sign == crate::rules::StackSign::Negative)],
            );
        }
        let hooks = |event| Hooks::raised_by(event, effect.mutation.topic());
        effect.lowered = LoweredEffect {
            steps: needs.into_iter().filter(|(_, is_needed)| *is_needed).map(|(step, _)| step).collect(),
            interceptors: hooks(On::BeforeApplication),
            listeners: [On::ImpactDealt, On::ImpactReceived].map(hooks),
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
