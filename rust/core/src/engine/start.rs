//! Making an engine, and what runs before its first command.

use std::sync::Arc;

use super::Engine;
use crate::Error;
use crate::error::{Fault, fail};
use crate::execute::{Halt, Silent, Spare, Workspace, stage};
use crate::query::{Order, Setup};
use crate::random::Streams;
use crate::rules::*;
use crate::state::State;

impl Engine {
    pub(crate) fn resume(rules: Arc<Rules>, state: State) -> Self {
        Self {
            rules,
            committed: Box::new(state),
            candidate: Box::default(),
            pending: None,
            in_place: Default::default(),
            askers: Default::default(),
            space: Workspace::default(),
            spare_pending: Spare::default(),
        }
    }

    /// For states that a bot makes up. Its shuffles are as fair as those of play, but are not the same.
    pub(crate) fn for_playouts(rules: Arc<Rules>) -> Self {
        let mut engine = Self::resume(rules, State::default());
        engine.space.writing.what_if.is_determinized = true;
        engine
    }

    /// The run may be waiting for an answer, as when a starting relic asks for a card to remove.
    pub(crate) fn start(rules: Arc<Rules>, run: RunId, seed: u64, setup: &Arc<Setup>) -> Result<Self, Error> {
        let unstarted = State::unstarted(&rules, run, seed);
        let mut engine = Self::resume(rules, unstarted);
        engine.submit::<Silent>(&Order::Start(setup.clone()))?;
        Ok(engine)
    }

    /// Whether the pending question is one that the run's start asks.
    pub(crate) fn is_starting(&self) -> bool {
        self.pending().is_some_and(|pending| matches!(pending.order, Order::Start(_)))
    }

    /// An encounter in the player's first turn, with nothing drawn or triggered, after `arrange` has had its way.
    pub(crate) fn staged(
        rules: Arc<Rules>,
        run: RunId,
        encounter: (EncounterId, &[(crate::rules::ActorName, crate::rules::EntityId)]),
        seed: u64,
        arrange: impl FnOnce(&Rules, &mut State),
    ) -> Result<Self, Error> {
        let empty = State::empty(&rules, Some(run), seed);
        let mut engine = Self::resume(rules, empty);
        match stage(&engine.rules, &mut engine.committed, encounter, arrange) {
            Ok(()) => Ok(engine),
            Err(Halt::Failed(fault) | Halt::Refused(fault) | Halt::Restart(fault)) => Err(*fault),
            Err(Halt::Paused) => fail!(FlowFailed, "the player cannot be asked to choose as an encounter is staged"),
        }
    }

    /// Goes back to `state`, keeping the warm buffers.
    pub(crate) fn reset(&mut self, state: &State) {
        (*self.committed).clone_from(state);
        self.in_place.clear();
        self.drop_pending();
    }

    pub(crate) fn reset_with_seed(&mut self, state: &State, seed: u64) {
        self.reset(state);
        self.committed.head.streams = Streams::new(seed);
    }

    /// Stops counting these series. No choice is pending.
    pub(crate) fn set_dormant(&mut self, series: SeriesSet) {
        self.committed.set_dormant(&self.rules, series);
        self.in_place.clear();
    }

    /// Starts the run afresh with another seed, keeping the warm buffers.
    pub(crate) fn restart(&mut self, unstarted: &State, seed: u64, setup: &Arc<Setup>) -> Result<(), Fault> {
        self.reset_with_seed(unstarted, seed);
        self.submit::<Silent>(&Order::Start(setup.clone()))
    }
}
