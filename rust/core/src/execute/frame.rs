//! What an execution keeps track of beside the state.

use super::{Executor, Observer};
use crate::rules::*;

/// A rollback restores it whole, so a field that is added here needs no further care.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The active actor's turn has begun and not yet ended.
    pub is_in_turn: bool,
    /// The active actor can still be given commands in this turn.
    pub is_turn_open: bool,
    /// An effect has ended the present turn.
    pub is_turn_over: bool,
    /// Someone has fallen or left since the outcome was last considered.
    pub has_field_changed: bool,
    /// In this command, someone has given itself a status that has yet to work.
    pub has_fresh_own_status: bool,
    /// The interceptors of a move are running, or the flow that they chose.
    pub is_intercepting_move: bool,
    /// The members of a `simultaneous` group are landing, so falls and reactions wait.
    pub is_holding: bool,
    /// The effect that is running asks its questions of several seats at once.
    pub asks_at_once: bool,
    /// An effect has ended the encounter.
    pub ending: Option<Ending>,
    /// The work done by the present action, reactions included.
    pub steps: u32,
    /// The steps of the present flow, and of those that it has called.
    pub flow_steps: u32,
    /// The impacts so far that changed something.
    pub changes_made: u32,
    /// How many effects are running, one within another.
    pub nesting: u32,
    /// How many cards and actions are running within another's effect.
    pub nested_actions: u32,
    /// How many cards and actions are running their effects.
    pub performances: u32,
    /// How many of the workspace's snapshots are in use.
    pub snapshots: u32,
    /// Numbers sequences, procs, rolls and budgets.
    last_serial: u32,
}

impl Default for Frame {
    /// A constant, since copying one that has just been built field by field would stall the processor.
    #[inline(always)]
    fn default() -> Self {
        const {
            Self {
                is_in_turn: false,
                is_turn_open: false,
                is_turn_over: false,
                has_field_changed: false,
                has_fresh_own_status: false,
                is_intercepting_move: false,
                is_holding: false,
                asks_at_once: false,
                ending: None,
                steps: 0,
                flow_steps: 0,
                changes_made: 0,
                nesting: 0,
                nested_actions: 0,
                performances: 0,
                snapshots: 0,
                last_serial: 0,
            }
        }
    }
}

impl Frame {
    #[inline(always)]
    pub(crate) fn next_serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }
}

impl<O: Observer> Executor<'_, O> {
    /// Keeps a copy of the state until [`Self::drop_snapshot`], and gives its index.
    #[inline(never)]
    pub(crate) fn take_snapshot(&mut self) -> usize {
        let index = self.frame.snapshots as usize;
        self.frame.snapshots += 1;
        match self.work.snapshots.get_mut(index) {
            Some(spare) => spare.clone_from(self.writer.state()),
            None => self.work.snapshots.push(self.writer.state().clone()),
        }
        index
    }

    #[inline(always)]
    pub(crate) fn drop_snapshot(&mut self, index: Option<usize>) {
        if let Some(index) = index {
            self.frame.snapshots = index as u32;
        }
    }
}
