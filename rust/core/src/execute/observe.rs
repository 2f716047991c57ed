//! Observers. Each is a type, so that what nobody watches is not compiled into the path at all.

use super::{Executor, Forecast};
use crate::Name;
use crate::record::{Cause, Event, EventKind, Step, Trace};
use crate::state::ActorId;

pub(crate) trait Observer {
    const EVENTS: bool;
    const TRACE: bool;
}

/// For simulation.
pub(crate) struct Silent;
/// For play.
pub(crate) struct Events;
/// For inspection.
pub(crate) struct Tracing;

impl Observer for Silent {
    const EVENTS: bool = false;
    const TRACE: bool = false;
}

impl Observer for Events {
    const EVENTS: bool = true;
    const TRACE: bool = false;
}

impl Observer for Tracing {
    const EVENTS: bool = true;
    const TRACE: bool = true;
}

/// What one execution recorded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub events: Vec<Event>,
    pub trace: Trace,
    /// Steps that have begun and not ended, outermost first.
    pub(super) open_steps: Vec<Step>,
    /// For a description: the target that it is about, and the numbers found so far.
    pub(super) forecasts: Option<(ActorId, Vec<Forecast>)>,
}

/// How much a log held at some time when no step was open.
#[derive(Clone, Copy, Default)]
pub(super) struct LogLength {
    events: usize,
    steps: usize,
    calculations: usize,
    continuations: usize,
}

impl Log {
    pub(super) fn length(&self) -> LogLength {
        LogLength {
            events: self.events.len(),
            steps: self.trace.steps.len(),
            calculations: self.trace.calculations.len(),
            continuations: self.trace.continuations.len(),
        }
    }

    pub(super) fn truncate(&mut self, length: LogLength) {
        self.events.truncate(length.events);
        self.trace.steps.truncate(length.steps);
        self.trace.calculations.truncate(length.calculations);
        self.trace.continuations.truncate(length.continuations);
        self.open_steps.clear();
    }

    pub(super) fn clear(&mut self) {
        *self = Self { forecasts: self.forecasts.take(), ..Self::default() };
    }
}

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(super) fn emit(&mut self, event: impl FnOnce(&Self) -> EventKind) {
        if O::EVENTS {
            let event = Event { kind: event(self), cause: self.cause() };
            self.work.log.events.push(event);
        }
    }

    pub(super) fn cause(&self) -> Cause {
        let (kind, id) = self.origin.label.map(|label| (label.kind, label.id.clone())).unwrap_or_default();
        Cause { kind, id, actor: self.origin.actor.map(|actor| self.name(actor)) }
    }

    pub(super) fn name(&self, actor: ActorId) -> Name {
        self.state.name_of(self.rules, actor).clone()
    }

    pub(super) fn names(&self, actors: &[ActorId]) -> Vec<Name> {
        actors.iter().map(|actor| self.name(*actor)).collect()
    }
}
