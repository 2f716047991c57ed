//! What a holder reports.

use crate::{TagChange, TagDisplacement, TagRuleId, TagTrackId, TagValueChange, TagView};

/// One playing of a track on one holder. It is never reused, and survives a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub struct TagHandle(pub u64);

/// Something that happened to a holder. Within one tick, tracks are reported first, then values, then counts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TagEvent {
    /// A count changed.
    Changed(TagChange),
    /// A value changed.
    Value(TagValueChange),
    /// A period of a track has passed.
    Pulse {
        /// The playing.
        handle: TagHandle,
        /// Its track.
        track: TagTrackId,
    },
    /// An effect was suspended, or resumed.
    Suspension {
        /// The playing.
        handle: TagHandle,
        /// Its track.
        track: TagTrackId,
        /// False when it resumed.
        is_suspended: bool,
    },
    /// A phase began.
    Phase {
        /// The playing.
        handle: TagHandle,
        /// Its track.
        track: TagTrackId,
        /// The first tick of the [phase](crate::TagTrack::phase_at), in the track as it is written.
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

impl TagEvent {
    /// The changes of values and counts that lead from `earlier` to `later`.
    pub fn between<'a>(earlier: &'a TagView, later: &'a TagView) -> impl Iterator<Item = Self> + 'a {
        let values = later.values.changes_since(&earlier.values).map(Self::Value);
        values.chain(later.counts.changes_since(&earlier.counts).map(Self::Changed))
    }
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
