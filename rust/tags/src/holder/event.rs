//! What a holder reports.

use crate::{TagChange, TagDisplacement, TagRuleId, TagTrackId};

/// One playing of a track on one holder. It is never reused, and survives a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub struct TagHandle(pub u64);

/// Something that happened to a holder. Within one tick, tracks are reported before the counts that they change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagEvent {
    /// A count changed.
    Changed(TagChange),
    /// A phase began.
    Phase {
        /// The playing.
        handle: TagHandle,
        /// Its track.
        track: TagTrackId,
        /// The first tick of the [phase](crate::TagTrack::phase_at).
        tick: u32,
    },
    /// A track ended and released its tags.
    Ended {
        /// The playing.
        handle: TagHandle,
        /// Its track.
        track: TagTrackId,
        /// Why it ended.
        ending: TagEnding,
    },
}

/// Why a track ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagEnding {
    /// It ran its length.
    Finished,
    /// The game stopped it.
    Stopped,
    /// This rule interrupted the action.
    Interrupted(TagRuleId),
    /// Another effect removed the effect.
    Displaced(TagDisplacement),
}

impl TagEnding {
    /// The ending as stable text.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Stopped => "stopped",
            Self::Interrupted(_) => "interrupted",
            Self::Displaced(TagDisplacement::Cleansed(_)) => "cleansed",
            Self::Displaced(TagDisplacement::Replaced(_)) => "replaced",
        }
    }
}
