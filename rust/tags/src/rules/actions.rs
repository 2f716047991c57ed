//! Whether an action may start, and what ends it.

use super::{TagRefusal, TagRefusalReason, TagRuleId, TagRules, TagTimers, refuse, written_and_matches};
use crate::source::facing;
use crate::{TagMask, TagQuery, TagSource};

/// What might interrupt a running action.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum TagTrigger<'a> {
    /// The actor's own tags and values, as they now are.
    Tags,
    /// The actor starts this action.
    Action(&'a dyn TagSource),
    /// This effect lands on the actor.
    Effect(&'a dyn TagSource),
}

// In these, a query that was left out is empty and matches everything, unless it is an `Option`.

#[derive(Clone, Debug)]
pub(super) struct Gate {
    pub(super) rule: TagRuleId,
    pub(super) actions: TagQuery,
    pub(super) actor: TagQuery,
    pub(super) target: Option<TagQuery>,
}

#[derive(Clone, Debug)]
pub(super) struct Interrupt {
    pub(super) rule: TagRuleId,
    pub(super) actions: TagQuery,
    pub(super) actor: TagQuery,
    pub(super) by_action: Option<TagQuery>,
    pub(super) by_effect: Option<TagQuery>,
}

impl Interrupt {
    /// Whether the actor's own tags and values are enough for it to end `action`.
    #[inline]
    fn watches(&self, action: &TagMask) -> bool {
        self.by_action.is_none() && self.by_effect.is_none() && self.actions.matches(action)
    }
}

impl TagRules {
    pub(super) fn note_action_inputs(&mut self) {
        let gates =
            self.blocks.iter().chain(&self.requirements).flat_map(|gate| gate.target.iter().chain([&gate.actor]));
        let interrupts =
            self.interrupts.iter().filter(|interrupt| interrupt.by_effect.is_none() || interrupt.by_action.is_some());
        for inputs in gates.chain(interrupts.map(|interrupt| &interrupt.actor)).map(TagQuery::inputs) {
            self.counts_for_actions.union_with(&inputs.counts);
            self.values_for_actions.union_with(&inputs.values);
        }
    }

    /// May `actor` start `action`, whatever its target? Blocks come first, then requirements, cooldowns and combos.
    #[inline]
    pub fn check_action(
        &self,
        action: &(impl TagSource + ?Sized),
        actor: &(impl TagSource + ?Sized),
        timers: &TagTimers,
    ) -> Result<(), TagRefusal> {
        let actor = &facing(actor, action);
        for gate in &self.blocks {
            if gate.target.is_none() && gate.actor.matches(actor) && gate.actions.matches(action) {
                refuse(gate.rule, gate.actor.witness(actor).map(TagRefusalReason::Actor))?;
            }
        }
        for gate in &self.requirements {
            if gate.actions.matches(action) {
                refuse(gate.rule, gate.actor.explain(actor).map(TagRefusalReason::Actor))?;
            }
        }
        self.check_timers(action.mask(), timers)
    }

    /// Like [`check_action`](Self::check_action), for an actor who has `running` actions. Each comes with whether it is
    /// the same action as this one.
    #[inline]
    pub fn check_action_beside<'a>(
        &self,
        action: &impl TagSource,
        actor: &(impl TagSource + ?Sized),
        timers: &TagTimers,
        running: impl Iterator<Item = (&'a TagMask, bool)>,
    ) -> Result<(), TagRefusal> {
        let (mut linked, mut runs_already) = (None, false);
        for (other, is_same) in running {
            if self.interruption(other, actor, TagTrigger::Action(action)).is_some() {
                self.action_cancelled(other, action.mask(), linked.get_or_insert_with(|| timers.clone()));
            } else {
                runs_already |= is_same;
            }
        }
        self.check_action(action, actor, linked.as_ref().unwrap_or(timers))?;
        match self.exclusions.iter().find(|(_, actions)| runs_already && actions.matches(action)) {
            Some((rule, _)) => refuse(*rule, Some(TagRefusalReason::Running)),
            None => Ok(()),
        }
    }

    /// May `actor` aim `action` at `target`? This adds to [`check_action`](Self::check_action).
    #[inline]
    pub fn check_target(
        &self,
        action: &(impl TagSource + ?Sized),
        actor: &(impl TagSource + ?Sized),
        target: &(impl TagSource + ?Sized),
    ) -> Result<(), TagRefusal> {
        let (actor, target) = (&facing(actor, action), &facing(target, action));
        for gate in &self.blocks {
            let Some(query) = &gate.target else { continue };
            if query.matches(target) && gate.actions.matches(action) && gate.actor.matches(actor) {
                refuse(gate.rule, query.witness(target).map(TagRefusalReason::Target))?;
            }
        }
        for gate in &self.requirements {
            let Some(query) = &gate.target else { continue };
            if gate.actions.matches(action) {
                refuse(gate.rule, query.explain(target).map(TagRefusalReason::Target))?;
            }
        }
        Ok(())
    }

    /// Whether [`check_lasting`](Self::check_lasting) could refuse `action`, for some actor.
    #[inline]
    pub fn may_not_last(&self, action: &TagMask) -> bool {
        self.interrupts.iter().any(|interrupt| interrupt.watches(action))
    }

    /// Would `action`, which takes time, outlast its start? Give the `actor` as it would be once the action has started.
    pub fn check_lasting(&self, action: &TagMask, actor: &(impl TagSource + ?Sized)) -> Result<(), TagRefusal> {
        match self.interrupts.iter().find(|interrupt| interrupt.watches(action) && interrupt.actor.matches(actor)) {
            Some(interrupt) => refuse(interrupt.rule, interrupt.actor.witness(actor).map(TagRefusalReason::Actor)),
            None => Ok(()),
        }
    }

    /// The rule by which `trigger` ends the `running` action of `actor`.
    #[inline]
    pub fn interruption(
        &self,
        running: &TagMask,
        actor: &(impl TagSource + ?Sized),
        trigger: TagTrigger,
    ) -> Option<TagRuleId> {
        let applies = |interrupt: &&Interrupt| {
            let (by, cause) = match trigger {
                TagTrigger::Tags => return interrupt.watches(running) && interrupt.actor.matches(actor),
                TagTrigger::Action(action) => (&interrupt.by_action, action),
                TagTrigger::Effect(effect) => (&interrupt.by_effect, effect),
            };
            written_and_matches(by, cause)
                && interrupt.actions.matches(running)
                && interrupt.actor.matches(&facing(actor, cause))
        };
        self.interrupts.iter().find(applies).map(|interrupt| interrupt.rule)
    }
}
