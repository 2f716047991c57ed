//! An event, as reactions see it.

use super::Change;
use crate::Magnitude;
use crate::rules::*;
use crate::state::{ActorId, Card};

/// An event, as triggers and their formulas see it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrence {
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
    pub(super) fn between(source: ActorId, target: ActorId) -> Self {
        Self { source, target, ..Self::default() }
    }
}
