//! Making an engine, and what runs before its first command.

use std::sync::Arc;

use super::Engine;
use crate::Error;
use crate::error::{Fault, fail};
use crate::execute::{Executor, Run, Setup, Silent, Stop, Workspace};
use crate::random::Streams;
use crate::rules::{EncounterId, Rules, RunId};
use crate::state::State;

impl Engine {
    pub(crate) fn resume(rules: Arc<Rules>, state: State) -> Self {
        Self {
            rules,
            committed: Box::new(state),
            candidate: Box::default(),
            pending: None,
            in_place: Vec::new(),
            work: Workspace::default(),
        }
    }

    /// For states that a bot makes up. Its shuffles are as fair as those of play, but are not the same.
    pub(crate) fn imagined(rules: Arc<Rules>) -> Self {
        Self { work: Workspace { is_imagined: true, ..Workspace::default() }, ..Self::resume(rules, State::default()) }
    }

    pub(crate) fn start(rules: Arc<Rules>, run: RunId, seed: u64, setup: &Setup) -> Result<Self, Error> {
        let empty = State::empty(&rules, run, seed);
        let mut engine = Self::resume(rules, empty);
        engine.set_up(|executor| executor.start_run(setup))?;
        Ok(engine)
    }

    /// An encounter in the player's first turn, with nothing drawn or triggered, after `arrange` has had its way.
    pub(crate) fn staged(
        rules: Arc<Rules>,
        run: RunId,
        encounter: EncounterId,
        seed: u64,
        arrange: impl FnOnce(&Rules, &mut State),
    ) -> Result<Self, Error> {
        let empty = State::empty(&rules, run, seed);
        let mut engine = Self::resume(rules, empty);
        engine.set_up(|executor| executor.stage(encounter, arrange))?;
        Ok(engine)
    }

    /// Runs what comes before the first command. Nothing is skipped here: a run that cannot start says so.
    fn set_up(&mut self, body: impl FnOnce(&mut Executor<Silent>) -> Run) -> Result<(), Fault> {
        match body(&mut Executor::new(&self.rules, &mut self.committed, &mut self.work)) {
            Ok(()) => Ok(()),
            Err(Stop::Failed(fault) | Stop::Refused(fault) | Stop::Restart(fault)) => Err(fault),
            Err(Stop::Paused) => fail!(FlowFailed, "a flow or trigger cannot ask the player to choose as a run starts"),
        }
    }

    /// Goes back to `state`, keeping the warm buffers.
    pub(crate) fn reset(&mut self, state: &State) {
        (*self.committed).clone_from(state);
        self.in_place.clear();
        self.pending = None;
    }

    pub(crate) fn reset_with_seed(&mut self, state: &State, seed: u64) {
        self.reset(state);
        self.committed.head.streams = Streams::new(seed);
    }

    /// Starts the run afresh with another seed, keeping the warm buffers.
    pub(crate) fn restart(&mut self, empty: &State, seed: u64, setup: &Setup) -> Result<(), Fault> {
        self.reset_with_seed(empty, seed);
        self.work.skipped.clear();
        self.work.answers.clear();
        self.set_up(|executor| executor.start_run(setup))
    }
}
