//! What rules remember of a unit: its cooldowns, its combos, and the thresholds that depend on their past.

use serde::{Deserialize, Serialize};

use super::{TagRefusal, TagRefusalReason, TagRuleId, TagRules, refuse, written_and_matches};
use crate::{TagMask, TagQuery};

#[derive(Clone, Debug)]
pub(super) struct Combo {
    pub(super) rule: TagRuleId,
    pub(super) steps: Vec<TagQuery>,
    pub(super) window: u32,
    pub(super) broken_by: Option<TagQuery>,
}

#[derive(Clone, Debug)]
pub(super) struct Cooldown {
    pub(super) rule: TagRuleId,
    pub(super) actions: Option<TagQuery>,
    pub(super) effects: Option<TagQuery>,
    pub(super) ticks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum TimerState {
    /// The rule's cooldown runs.
    Cooling { remaining: u32 },
    /// A step of the rule's combo has started.
    Performing { step: u32 },
    /// The step before this one has finished.
    Awaiting { step: u32, remaining: u32 },
    /// The rule's threshold was met, and its `until` has not matched since.
    Latched,
    /// The rule's threshold is met, but was cleansed. `count` is the sum of the counts that it reads.
    Cleansed { count: u32 },
}
use TimerState::{Awaiting, Cleansed, Cooling, Latched, Performing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Timer {
    pub(crate) rule: TagRuleId,
    pub(crate) state: TimerState,
}

/// Which of a rule's timers is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Combo,
    Cooldown,
    Threshold,
}

impl Timer {
    fn key(&self) -> (TagRuleId, Slot) {
        let slot = match self.state {
            Performing { .. } | Awaiting { .. } => Slot::Combo,
            Cooling { .. } => Slot::Cooldown,
            Latched | Cleansed { .. } => Slot::Threshold,
        };
        (self.rule, slot)
    }
}

/// One actor's cooldowns and combos, and what its thresholds remember. It refers to rules by number, so it belongs
/// with one [`TagRules`].
#[derive(Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct TagTimers {
    /// Sorted by key.
    timers: Vec<Timer>,
}

impl TagTimers {
    /// Lets `ticks` pass.
    #[inline]
    pub fn advance(&mut self, ticks: u32) {
        self.timers.retain_mut(|timer| match &mut timer.state {
            Cooling { remaining } | Awaiting { remaining, .. } => {
                *remaining = remaining.saturating_sub(ticks);
                *remaining > 0
            }
            Performing { .. } | Latched | Cleansed { .. } => true,
        });
    }

    /// Ticks until the cooldown of `rule` is over.
    pub fn cooldown(&self, rule: TagRuleId) -> u32 {
        match self.get(rule, Slot::Cooldown) {
            Some(Cooling { remaining }) => remaining,
            _ => 0,
        }
    }

    /// Each running cooldown, with its ticks left.
    pub fn cooldowns(&self) -> impl Iterator<Item = (TagRuleId, u32)> + '_ {
        self.iter().filter_map(|timer| {
            if let Cooling { remaining } = timer.state { Some((timer.rule, remaining)) } else { None }
        })
    }

    /// Makes the cooldown of `rule` end in `remaining` ticks; with 0, at once.
    pub fn set_cooldown(&mut self, rule: TagRuleId, remaining: u32) {
        if remaining == 0 { self.end(rule, Slot::Cooldown) } else { self.set(rule, Cooling { remaining }) }
    }

    /// The step of the combo of `rule` that may come next, counted from 0.
    pub fn combo_step(&self, rule: TagRuleId) -> u32 {
        match self.get(rule, Slot::Combo) {
            Some(Awaiting { step, .. }) => step,
            _ => 0,
        }
    }

    /// Whether nothing runs.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.timers.is_empty()
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.timers.clear();
    }

    /// Ends every cooldown and combo, and leaves what thresholds remember.
    pub fn end_groups(&mut self) {
        self.timers.retain(|timer| timer.key().1 == Slot::Threshold);
    }

    /// Shortens each cooldown, but ends none.
    pub(crate) fn count_down(&mut self, ticks: u32) {
        for timer in &mut self.timers {
            if let Cooling { remaining } = &mut timer.state {
                *remaining = remaining.saturating_sub(ticks).max(1);
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Timer> + '_ {
        self.timers.iter().copied()
    }

    pub(crate) fn set(&mut self, rule: TagRuleId, state: TimerState) {
        let timer = Timer { rule, state };
        match self.timers.binary_search_by_key(&timer.key(), Timer::key) {
            Ok(position) => self.timers[position] = timer,
            Err(position) => self.timers.insert(position, timer),
        }
    }

    pub(super) fn get(&self, rule: TagRuleId, slot: Slot) -> Option<TimerState> {
        self.timers.binary_search_by_key(&(rule, slot), Timer::key).ok().map(|position| self.timers[position].state)
    }

    pub(super) fn end(&mut self, rule: TagRuleId, slot: Slot) {
        self.timers.retain(|timer| timer.key() != (rule, slot));
    }
}

impl Combo {
    fn is_step(&self, step: u32, action: &TagMask) -> bool {
        self.steps.get(step as usize).is_some_and(|query| query.matches(action))
    }

    /// The step that `action` would be now: the awaited one, or else the first anew.
    fn open_step(&self, action: &TagMask, timers: &TagTimers) -> Option<u32> {
        [timers.combo_step(self.rule), 0].into_iter().find(|step| self.is_step(*step, action))
    }

    fn performed_step(&self, action: &TagMask, timers: &TagTimers) -> Option<u32> {
        match timers.get(self.rule, Slot::Combo)? {
            Performing { step } if self.is_step(step, action) => Some(step),
            _ => None,
        }
    }
}

impl TagRules {
    /// The step of the combo of `rule` that comes next, counted from 0. While a step runs, that is the one after it.
    pub fn next_combo_step(&self, timers: &TagTimers, rule: TagRuleId) -> u32 {
        match (timers.get(rule, Slot::Combo), self.combos.iter().find(|combo| combo.rule == rule)) {
            (Some(Performing { step }), Some(combo)) => step.saturating_add(1) % combo.steps.len() as u32,
            _ => timers.combo_step(rule),
        }
    }

    /// Records that `action` started: its cooldowns begin, and its combo step is spent.
    #[inline]
    pub fn action_started(&self, action: &TagMask, timers: &mut TagTimers) {
        for cooldown in self.cooldowns.iter().filter(|cooldown| written_and_matches(&cooldown.actions, action)) {
            timers.set(cooldown.rule, Cooling { remaining: cooldown.ticks });
        }
        for combo in &self.combos {
            if let Some(step) = combo.open_step(action, timers) {
                timers.set(combo.rule, Performing { step });
            } else if written_and_matches(&combo.broken_by, action) {
                timers.end(combo.rule, Slot::Combo);
            }
        }
    }

    /// Records that `action` ran to its end, which opens the next step of its combos. An instant action needs this too.
    #[inline]
    pub fn action_finished(&self, action: &TagMask, timers: &mut TagTimers) {
        for combo in &self.combos {
            match combo.performed_step(action, timers).map(|step| step + 1) {
                Some(step) if step as usize == combo.steps.len() => timers.end(combo.rule, Slot::Combo),
                Some(step) => timers.set(combo.rule, Awaiting { step, remaining: combo.window }),
                None => {}
            }
        }
    }

    /// Records that `action` is about to interrupt `running`. Where it is the next step of a combo, that one has finished.
    pub fn action_cancelled(&self, running: &TagMask, action: &TagMask, timers: &mut TagTimers) {
        for combo in &self.combos {
            let next = combo.performed_step(running, timers).map(|step| step + 1);
            if let Some(step) = next.filter(|step| combo.is_step(*step, action)) {
                timers.set(combo.rule, Awaiting { step, remaining: combo.window });
            }
        }
    }

    /// Records that `effect` landed: its cooldowns begin.
    #[inline]
    pub fn effect_landed(&self, effect: &TagMask, timers: &mut TagTimers) {
        for cooldown in self.cooldowns.iter().filter(|cooldown| written_and_matches(&cooldown.effects, effect)) {
            timers.set(cooldown.rule, Cooling { remaining: cooldown.ticks });
        }
    }

    /// Do the defender's cooldowns let `effect` land? This adds to [`check_effect`](Self::check_effect).
    #[inline]
    pub fn check_effect_cooldowns(&self, effect: &TagMask, timers: &TagTimers) -> Result<(), TagRefusal> {
        self.check_cooldowns(timers, |cooldown| written_and_matches(&cooldown.effects, effect))
    }

    /// Whether `rule` has a `cooldown`.
    pub fn has_cooldown(&self, rule: TagRuleId) -> bool {
        self.cooldowns.iter().any(|cooldown| cooldown.rule == rule)
    }

    /// Records that `action` was cut short, which ends its combos. Its cooldowns run on.
    #[inline]
    pub fn action_interrupted(&self, action: &TagMask, timers: &mut TagTimers) {
        for combo in &self.combos {
            if combo.performed_step(action, timers).is_some() {
                timers.end(combo.rule, Slot::Combo);
            }
        }
    }

    #[inline]
    fn check_cooldowns(&self, timers: &TagTimers, applies: impl Fn(&Cooldown) -> bool) -> Result<(), TagRefusal> {
        for cooldown in &self.cooldowns {
            let remaining = timers.cooldown(cooldown.rule);
            if remaining > 0 && applies(cooldown) {
                return Err(TagRefusal { rule: cooldown.rule, reason: TagRefusalReason::Cooldown { remaining } });
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_timers(&self, action: &TagMask, timers: &TagTimers) -> Result<(), TagRefusal> {
        self.check_cooldowns(timers, |cooldown| written_and_matches(&cooldown.actions, action))?;
        for combo in self.combos.iter().filter(|combo| combo.open_step(action, timers).is_none()) {
            let step = combo.steps.iter().position(|step| step.matches(action));
            refuse(combo.rule, step.map(|step| TagRefusalReason::Combo { step: step as u32 }))?;
        }
        Ok(())
    }
}

impl Clone for TagTimers {
    #[inline]
    fn clone(&self) -> Self {
        Self { timers: self.timers.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.timers.clone_from(&source.timers);
        }
    }
}
