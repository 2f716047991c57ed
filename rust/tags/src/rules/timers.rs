//! Combo and cooldown groups: the only rules with a memory.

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
    pub(super) actions: TagQuery,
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
}
use TimerState::{Awaiting, Cooling, Performing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Timer {
    pub(crate) rule: TagRuleId,
    pub(crate) state: TimerState,
}

/// Which of a rule's two timers is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Combo,
    Cooldown,
}

impl Timer {
    fn key(&self) -> (TagRuleId, Slot) {
        (self.rule, if matches!(self.state, Cooling { .. }) { Slot::Cooldown } else { Slot::Combo })
    }
}

/// One actor's running cooldowns and combos. It refers to rules by number, so it belongs with one [`TagRules`].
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
            Performing { .. } => true,
        });
    }

    /// Ticks until the cooldown of `rule` is over.
    pub fn cooldown(&self, rule: TagRuleId) -> u32 {
        match self.get(rule, Slot::Cooldown) {
            Some(Cooling { remaining }) => remaining,
            _ => 0,
        }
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

    /// Ends every cooldown and combo.
    pub fn clear(&mut self) {
        self.timers.clear();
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

    fn get(&self, rule: TagRuleId, slot: Slot) -> Option<TimerState> {
        self.timers.iter().find(|timer| timer.key() == (rule, slot)).map(|timer| timer.state)
    }

    fn end_combo(&mut self, rule: TagRuleId) {
        self.timers.retain(|timer| timer.key() != (rule, Slot::Combo));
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
    /// Records that `action` started: its cooldowns begin, and its combo step is spent.
    #[inline]
    pub fn action_started(&self, action: &TagMask, timers: &mut TagTimers) {
        for cooldown in self.cooldowns.iter().filter(|cooldown| cooldown.actions.matches(action)) {
            timers.set(cooldown.rule, Cooling { remaining: cooldown.ticks });
        }
        for combo in &self.combos {
            if let Some(step) = combo.open_step(action, timers) {
                timers.set(combo.rule, Performing { step });
            } else if written_and_matches(&combo.broken_by, action) {
                timers.end_combo(combo.rule);
            }
        }
    }

    /// Records that `action` ran to its end, which opens the next step of its combos. An instant action needs this too.
    #[inline]
    pub fn action_finished(&self, action: &TagMask, timers: &mut TagTimers) {
        for combo in &self.combos {
            match combo.performed_step(action, timers).map(|step| step + 1) {
                Some(step) if step as usize == combo.steps.len() => timers.end_combo(combo.rule),
                Some(step) => timers.set(combo.rule, Awaiting { step, remaining: combo.window }),
                None => {}
            }
        }
    }

    /// Records that `action` was cut short, which ends its combos. Its cooldowns run on.
    #[inline]
    pub fn action_interrupted(&self, action: &TagMask, timers: &mut TagTimers) {
        for combo in &self.combos {
            if combo.performed_step(action, timers).is_some() {
                timers.end_combo(combo.rule);
            }
        }
    }

    #[inline]
    pub(super) fn check_timers(&self, action: &TagMask, timers: &TagTimers) -> Result<(), TagRefusal> {
        for cooldown in &self.cooldowns {
            let remaining = timers.cooldown(cooldown.rule);
            if remaining > 0 && cooldown.actions.matches(action) {
                return Err(TagRefusal { rule: cooldown.rule, reason: TagRefusalReason::Cooldown { remaining } });
            }
        }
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
