//! What an execution records. Each event is kept once, with its audience, and is redacted as it is delivered.

use crate::execute::Forecast;
use crate::record::{Cause, Event, EventKind, Step, Trace};
use crate::state::{ActorId, Audience, Seat};

/// Who may know the parts of an event that tell of cards. Everyone may know the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventAudience {
    /// Which card it is about.
    pub card: Audience,
    /// Where in their pile its cards lie.
    pub order: Audience,
}

impl EventAudience {
    pub(crate) const EVERYONE: Self = Self { card: Audience::EVERYONE, order: Audience::EVERYONE };

    /// Takes out what the seat may not know. Returns false if that leaves nothing to tell.
    fn redact(self, event: &mut EventKind, seat: Seat) -> bool {
        let (hides_card, hides_order) = (!self.card.includes(seat), !self.order.includes(seat));
        match event {
            EventKind::CardCreated(moved) | EventKind::CardMoved(moved) | EventKind::CardDestroyed(moved) => {
                moved.card.take_if(|_| hides_card);
                moved.index.take_if(|_| hides_order);
            }
            EventKind::EventRaised { card, .. } => drop(card.take_if(|_| hides_card)),
            EventKind::ZoneReordered { cards, .. } => drop(cards.take_if(|_| hides_order)),
            _ => return !hides_card,
        }
        true
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    events: Vec<Event>,
    /// One for each event.
    audiences: Vec<EventAudience>,
    pub trace: Trace,
    /// Steps that have begun and not ended, outermost first.
    pub(super) open_steps: Vec<Step>,
    /// For a description: the target that it is about, and the numbers found so far.
    pub(super) forecasts: Option<(ActorId, Vec<Forecast>)>,
    /// The description supposes that each `random` makes its formula as high as it can be, instead of as low.
    pub forecasts_highest: bool,
    pub has_forecast_draws: bool,
}

/// What one seat is told of an execution.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub events: Vec<Event>,
    pub trace: Trace,
}

/// How much a recorder held at some time when no step was open.
#[derive(Clone, Copy, Default)]
pub(crate) struct RecorderLength {
    pub events: usize,
    steps: usize,
    calculations: usize,
    continuations: usize,
}

impl Recorder {
    pub(crate) fn push(&mut self, event: Event, audience: EventAudience) {
        self.events.push(event);
        self.audiences.push(audience);
    }

    /// Adds an event of the engine's own, which no rule has caused, at a position or else at the end.
    pub(crate) fn insert(&mut self, position: Option<usize>, kind: EventKind) {
        let position = position.unwrap_or(self.events.len());
        self.events.insert(position, Event { kind, cause: Cause::default() });
        self.audiences.insert(position, EventAudience::EVERYONE);
    }

    /// Hands over all that has been recorded.
    pub(crate) fn deliver(&mut self, seat: Seat) -> Log {
        let (mut events, mut audiences) = (std::mem::take(&mut self.events), self.audiences.drain(..));
        events.retain_mut(|event| audiences.next().is_some_and(|audience| audience.redact(&mut event.kind, seat)));
        Log { events, trace: std::mem::take(&mut self.trace) }
    }

    /// The events from position `first` on, as the seat would be told them.
    pub(super) fn told_since(&self, first: usize, seat: Seat) -> Vec<EventKind> {
        let told = self.events.iter().zip(&self.audiences).skip(first).filter_map(|(event, audience)| {
            let mut kind = event.kind.clone();
            audience.redact(&mut kind, seat).then_some(kind)
        });
        told.collect()
    }

    #[inline]
    pub(crate) fn length(&self) -> RecorderLength {
        RecorderLength {
            events: self.events.len(),
            steps: self.trace.steps.len(),
            calculations: self.trace.calculations.len(),
            continuations: self.trace.continuations.len(),
        }
    }

    pub(crate) fn truncate(&mut self, length: RecorderLength) {
        self.events.truncate(length.events);
        self.audiences.truncate(length.events);
        self.trace.steps.truncate(length.steps);
        self.trace.calculations.truncate(length.calculations);
        self.trace.continuations.truncate(length.continuations);
        self.open_steps.clear();
    }

    pub(crate) fn drop_events(&mut self) {
        self.events.clear();
        self.audiences.clear();
    }

    /// Starts afresh, apart from the hash of the state that the trace begins at.
    pub(crate) fn clear(&mut self) {
        self.truncate(RecorderLength::default());
    }
}
