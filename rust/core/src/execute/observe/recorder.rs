//! What an execution records. Each event is kept once, with its audience, and is redacted as it is delivered.

use crate::execute::Forecast;
use crate::record::{Cause, Event, EventKind, Step, Trace};
use crate::state::{ActorId, Audience, SeatId};

/// Who may know the parts of an event that tell of cards. Everyone may know the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventAudience {
    /// Which card it is about.
    pub card: Audience,
    /// Where in their pile its cards lie.
    pub order: Audience,
    /// Where its card has gone, so that the card can be told again later.
    pub kept: Audience,
    /// Which card has caused it.
    pub cause: Audience,
}

impl EventAudience {
    pub(crate) const EVERYONE: Self = Self {
        card: Audience::EVERYONE,
        order: Audience::EVERYONE,
        kept: Audience::EVERYONE,
        cause: Audience::EVERYONE,
    };

    /// Takes out what the seat may not know. Returns false if that leaves nothing to tell.
    fn redact(self, Event { kind: event, cause }: &mut Event, seat: SeatId) -> bool {
        if !self.cause.includes(seat) {
            cause.id = Default::default();
            match event {
                EventKind::CardPlayed { card, .. } => *card = None,
                // They change nothing, and would tell what the card does.
                EventKind::TriggerFired { .. } | EventKind::ImpactMissed { .. } => return false,
                EventKind::Impact { amount: None, .. } => return false,
                EventKind::Impact { effect_id, account, rolls, metadata, .. } => {
                    (*effect_id, *account, *rolls, *metadata) = Default::default();
                }
                _ => {}
            }
        }
        let (hides_card, hides_order) = (!self.card.includes(seat), !self.order.includes(seat));
        match event {
            EventKind::CardCreated(moved) | EventKind::CardMoved(moved) | EventKind::CardDestroyed(moved) => {
                moved.card.take_if(|_| hides_card);
                moved.index.take_if(|_| hides_order);
            }
            EventKind::EventRaised { card, .. } => drop(card.take_if(|_| hides_card)),
            EventKind::ZoneReordered { cards, .. } => drop(cards.take_if(|_| hides_order)),
            EventKind::CardPlayed { selection, .. } | EventKind::ActionTaken { selection, .. } => {
                selection.retain(|_| !hides_card);
            }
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

/// What an execution has recorded, whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    events: Vec<Event>,
    audiences: Vec<EventAudience>,
    pub trace: Trace,
}

impl Log {
    pub(crate) fn of(kind: EventKind) -> Self {
        Self {
            events: vec![Event { kind, cause: Cause::default() }],
            audiences: vec![EventAudience::EVERYONE],
            trace: Trace::default(),
        }
    }

    /// Adds the events of the next command. If this one ended in a question, that has been answered.
    pub(crate) fn append(&mut self, mut next: Self) {
        if self.events.pop_if(|event| event.kind == EventKind::ChoiceRequested).is_some() {
            self.audiences.pop();
        }
        self.events.append(&mut next.events);
        self.audiences.append(&mut next.audiences);
    }

    /// The events as the seat is told them.
    pub(crate) fn into_events(self, seat: SeatId) -> Vec<Event> {
        let (mut events, mut audiences) = (self.events, self.audiences.into_iter());
        events.retain_mut(|event| audiences.next().is_some_and(|audience| audience.redact(event, seat)));
        events
    }

    /// The same, each with whether the seat still sees the event's card afterwards.
    pub(crate) fn told(&self, seat: SeatId) -> impl Iterator<Item = (Event, bool)> {
        tell(&self.events, &self.audiences, seat)
    }
}

fn tell(events: &[Event], audiences: &[EventAudience], seat: SeatId) -> impl Iterator<Item = (Event, bool)> {
    events.iter().zip(audiences).filter_map(move |(event, audience)| {
        let mut event = event.clone();
        audience.redact(&mut event, seat).then(|| (event, audience.kept.includes(seat)))
    })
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
    pub(crate) fn deliver(&mut self) -> Log {
        let (events, audiences) = (std::mem::take(&mut self.events), std::mem::take(&mut self.audiences));
        Log { events, audiences, trace: std::mem::take(&mut self.trace) }
    }

    /// The events from position `first` on, as the seat would be told them.
    pub(crate) fn told_since(&self, first: usize, seat: SeatId) -> Vec<EventKind> {
        tell(self.events.get(first..).unwrap_or_default(), self.audiences.get(first..).unwrap_or_default(), seat)
            .map(|(event, _)| event.kind)
            .collect()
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
