//! Buffers that outlive a command, so that a warm engine does not allocate. Nothing here is state.

use super::effect::{CapturedBudget, FoundCard, Landed};
use super::triggers::Chain;
use super::turn::Fall;
use super::writer::WriterSpace;
use super::{Choice, Leniency};
use crate::error::Fault;
use crate::query::{Answer, Memory};
use crate::state::{Card, Span, State};

#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    pub writing: WriterSpace,
    pub work: Work,
}

/// The executor's part of the workspace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    /// The answers that the command has been given.
    pub answers: Vec<Answer>,
    /// How many of those were given before this execution; none if the command is new.
    pub known_answers: Option<usize>,
    /// The last question. If the execution has paused, it is the one that is waiting.
    pub choice: Choice,
    pub leniency: Leniency,
    /// Why each action that the command dropped had failed.
    pub skipped: Vec<Fault>,
    /// The steps of all executions so far, by which a command and a preview bound their work.
    pub steps_taken: u64,
    /// What that count was at the last question that the player has been shown.
    pub steps_at_present: u64,
    /// Why the player's action has no effect, until that action is reached.
    pub(super) denial: Option<Fault>,
    /// What the `amount` of the last trigger that had one came to.
    pub(super) last_amount: crate::Magnitude,

    // Stacks, to which each running action adds its own.
    pub memory: Memory,
    pub(super) budgets: Vec<CapturedBudget>,
    pub(super) chain: Chain,
    /// The impacts of effects on several targets that wait for the rest to land, and the defeats that they caused.
    pub(super) landed: Vec<Landed>,
    pub(super) falls: Vec<Fall>,

    /// The cards being played, outermost first. Selections pass them over.
    pub(super) resolving: Vec<u32>,

    pub(super) snapshots: Spare<Vec<State>>,
    pub(super) spans: Buffers<Span>,
    pub(super) found_cards: Buffers<FoundCard>,
    pub(super) cards: Buffers<Card>,
    pub(super) moving_cards: Buffers<(u32, crate::state::Pile)>,
    pub(super) numbers: Buffers<u32>,
    pub(super) weights: Buffers<f64>,
}

impl Work {
    /// Forgets the actions that were running.
    #[inline(always)]
    pub(super) fn clear_stacks(&mut self) {
        self.memory.clear();
        self.budgets.clear();
        self.chain.clear();
        self.landed.clear();
        self.falls.clear();

        self.resolving.clear();
    }
}

/// Memory that is kept only for reuse. A copy starts without it.
#[derive(Debug, Default)]
pub(crate) struct Spare<T>(T);

impl<T: Default> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> std::ops::Deref for Spare<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Spare<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Lists to borrow. One that a failure keeps from coming back costs only an allocation.
pub(crate) type Buffers<T> = Spare<Vec<Vec<T>>>;

impl<T> Buffers<T> {
    /// An empty list.
    pub(super) fn borrow(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    pub(super) fn give_back(&mut self, mut list: Vec<T>) {
        list.clear();
        self.0.push(list);
    }
}
