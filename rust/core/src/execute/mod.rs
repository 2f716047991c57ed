//! The one executor. It runs an order on a state; the [engine](crate::engine) decides what becomes of the result.
//!
//! Rules are recursive: an effect wakes a trigger, which has effects. So one type runs them all, and each folder adds
//! the methods for one job. It reads through a [`Reader`], and changes the state only through its [`Writer`].

mod choice;
mod commands;
mod effect;
mod frame;
mod guard;
mod halt;
mod leniency;
mod limits;
mod merge;
mod observe;
mod triggers;
mod turn;
mod workspace;
mod writer;
mod zones;

pub(crate) use choice::{Choice, ChoiceKind};
pub(crate) use halt::Halt;
pub(crate) use leniency::Leniency;
pub(crate) use observe::{Events, Forecast, Log, Observer, Silent, Tracing};
pub(crate) use workspace::{Spare, Workspace};
pub(crate) use writer::{MAX_VALUE_CHANGES, shuffle_by_rank};

use self::frame::Frame;
use self::guard::Checkpoint;
use self::workspace::Work;
use self::writer::Writer;
use crate::query::{Order, Reader};
use crate::rules::*;
use crate::state::State;

struct Executor<'a, O> {
    rules: &'a Rules,
    writer: Writer<'a, O>,
    work: &'a mut Work,
    frame: Frame,
    /// Kept only once an action of this command has failed, since each costs a copy of the state.
    checkpoint: Option<Box<Checkpoint>>,
    /// A rollback does not give these back.
    answers_used: usize,
    /// The workspace's count of steps at which this execution has had its share.
    last_step: u64,
}

/// Carries out an order. If that halts, the state is left half changed.
#[inline]
pub(crate) fn run_order<O: Observer>(
    rules: &Rules,
    state: &mut State,
    workspace: &mut Workspace,
    order: &Order,
    keeps_checkpoints: bool,
) -> Result<(), Halt> {
    debug_assert!(state.is_summarised(rules), "the summary of what is in play is out of date");
    let mut executor = Executor::<O>::new(rules, state, workspace);
    executor.checkpoint = keeps_checkpoints.then(Box::default);
    executor.run_order(order)
}

/// Sets up an encounter in the player's first turn, with nothing drawn or triggered, and lets `arrange` alter it.
/// Beside the encounter are the units that actors have.
pub(crate) fn stage(
    rules: &Rules,
    state: &mut State,
    encounter: (EncounterId, &[(crate::rules::ActorName, crate::rules::EntityId)]),
    arrange: impl FnOnce(&Rules, &mut State),
) -> Result<(), Halt> {
    Executor::<Silent>::new(rules, state, &mut Workspace::default()).stage(encounter, arrange)
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(always)]
    fn new(rules: &'a Rules, state: &'a mut State, workspace: &'a mut Workspace) -> Self {
        let Workspace { writing, work } = workspace;
        work.clear_stacks();
        Self {
            rules,
            writer: Writer::new(rules, state, writing),
            last_step: work.steps_taken + limits::MAX_COMMAND_STEPS,
            work,
            frame: Frame::default(),
            checkpoint: None,
            answers_used: 0,
        }
    }

    #[inline(always)]
    fn state(&self) -> &State {
        self.writer.state()
    }

    #[inline(always)]
    fn reader(&self) -> Reader<'a, '_> {
        let (state, memory, knowledge) = (self.state(), &self.work.memory, &self.writer.space.knowledge);
        Reader {
            rules: self.rules,
            state,
            memory,
            knowledge,
            reads_bare_intents: false,
            reads_bare_rules: false,
            checked_card: 0,
        }
    }
}
