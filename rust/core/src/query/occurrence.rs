//! An event, as triggers and their formulas see it.

use cardwright_tags::TagMask;

use super::Change;
use crate::Magnitude;
use crate::definitions::{On, Subject};
use crate::rules::*;
use crate::state::{ActorId, Card, State};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Occurrence {
    pub source: ActorId,
    pub target: ActorId,
    pub amount: Magnitude,
    pub change: Change,
    pub resource: Option<ResourceId>,
    pub status: Option<AttachmentId>,
    pub from_zone: Option<ZoneId>,
    pub to_zone: Option<ZoneId>,
    pub by_effect: bool,
    /// The card is being put away after its play.
    pub by_play: bool,
    /// Only the card's effects were played.
    pub is_copy: bool,
    /// Which of content's own events it is, and where the memory lists its values.
    pub event: Option<EventId>,
    pub first_value: u32,
    /// As it was at the time.
    pub card: Option<Card>,
}

impl Occurrence {
    pub(crate) fn between(source: ActorId, target: ActorId) -> Self {
        Self { source, target, ..Self::default() }
    }

    /// The hooks of the triggers that could answer it.
    #[inline]
    pub(crate) fn hooks(&self, event: On) -> Hooks {
        match event {
            On::CardMoved => Hooks::raised_by_move(self.from_zone, self.to_zone),
            On::Own => Hooks::raised_by(event, self.event.map(Topic::Event)),
            On::BeforeAmount => Hooks::AMOUNT,
            On::BeforePlay => Hooks::BEFORE_PLAY,
            _ => Hooks::raised_by(event, self.resource.map(Topic::Resource).or(self.status.map(Topic::Status))),
        }
    }
}

impl Subject {
    /// Whether an event about `subject` concerns the bearer.
    #[inline]
    pub(crate) fn includes(self, state: &State, bearer: ActorId, subject: ActorId) -> bool {
        match self {
            Self::Bearer => bearer == subject,
            Self::Allies => bearer != subject && !state.are_enemies(bearer, subject),
            Self::Enemies => state.are_enemies(bearer, subject),
            Self::Anyone => true,
        }
    }
}

impl Trigger {
    pub(crate) fn hears_moves(&self) -> bool {
        matches!(self.moment, Moment::Event(On::CardMoved | On::BeforeMove))
    }

    /// Whether the event passes its filters. Its subject and its condition are tested apart.
    #[inline]
    pub(crate) fn accepts(&self, event: On, occurrence: &Occurrence, tags: &TagMask) -> bool {
        self.accepts_but_for_tags(event, occurrence) && self.filter.passes(tags)
    }

    #[inline(always)]
    pub(crate) fn accepts_but_for_tags(&self, event: On, occurrence: &Occurrence) -> bool {
        fn matches<T: PartialEq>(wanted: Option<T>, actual: Option<T>) -> bool {
            wanted.is_none() || wanted == actual
        }
        self.moment == Moment::Event(event)
            && matches(self.resource, occurrence.resource)
            && matches(self.status, occurrence.status)
            && matches(self.from_zone, occurrence.from_zone)
            && matches(self.to_zone, occurrence.to_zone)
            && matches(self.by_effect, Some(occurrence.by_effect))
            && matches(self.by_play, Some(occurrence.by_play))
            && matches(self.event, occurrence.event)
    }
}
