//! An event, as triggers and their formulas see it.

use cardwright_tags::TagMask;

use super::Change;
use crate::Magnitude;
use crate::definitions::On;
use crate::rules::*;
use crate::state::{ActorId, Card};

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
            _ => Hooks::raised_by(event, self.resource.map(Topic::Resource).or(self.status.map(Topic::Status))),
        }
    }
}

impl Trigger {
    /// Whether the event passes its filters. Its subject and its condition are tested apart.
    #[inline]
    pub(crate) fn accepts(&self, event: On, occurrence: &Occurrence, tags: &TagMask) -> bool {
        fn matches<T: PartialEq>(wanted: Option<T>, actual: Option<T>) -> bool {
            wanted.is_none() || wanted == actual
        }
        self.moment == Moment::Event(event)
            && matches(self.resource, occurrence.resource)
            && matches(self.status, occurrence.status)
            && matches(self.from_zone, occurrence.from_zone)
            && matches(self.to_zone, occurrence.to_zone)
            && matches(self.by_effect, Some(occurrence.by_effect))
            && self.filter.passes(tags)
    }
}
