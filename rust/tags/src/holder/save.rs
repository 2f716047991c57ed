//! A holder by name, so that it outlives changes to the numbering of tags, rules and tracks.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::playback::Role;
use super::{TagHandle, TagHolder, TagPlayback};
use crate::format::FormatVersion;
use crate::rules::{Timer, TimerState};
use crate::{TagError, TagErrorCode, TagLibrary};

/// The largest whole number that every JSON reader keeps.
const MAX_HANDLE: u64 = 1 << 53;

/// Everything that a [`TagHolder`] holds, ready for any serde format.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TagSave {
    format_version: FormatVersion,
    added: BTreeMap<String, u32>,
    grants: Vec<SavedGrant>,
    tracks: Vec<SavedTrack>,
    timers: Vec<SavedTimer>,
    last_handle: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedGrant {
    tag: String,
    source: String,
    remaining: Option<NonZeroU32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedTrack {
    handle: TagHandle,
    track: String,
    role: Role,
    source: String,
    elapsed: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedTimer {
    rule: String,
    state: TimerState,
}

impl TagSave {
    /// The tags that it names. A game that does not declare its tags registers these before it restores.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.added.keys().chain(self.grants.iter().map(|grant| &grant.tag)).map(String::as_str)
    }
}

impl TagHolder {
    /// Writes down what is held. What follows from types and thresholds is worked out again on restoring.
    pub fn save(&self, library: &TagLibrary) -> TagSave {
        let name = |tag| library.registry().name(tag).to_owned();
        let grants = self.grants.iter().map(|grant| SavedGrant {
            tag: name(grant.tag),
            source: grant.source.clone(),
            remaining: grant.remaining.and_then(NonZeroU32::new),
        });
        let tracks = self.playing.iter().map(|playback| SavedTrack {
            handle: playback.handle,
            track: library.track(playback.track).name().to_owned(),
            role: playback.role,
            source: playback.source.clone(),
            elapsed: playback.elapsed,
        });
        let timer = |Timer { rule, state }| SavedTimer { rule: library.rules().name(rule).to_owned(), state };
        TagSave {
            format_version: FormatVersion,
            added: self.added.iter().map(|(tag, amount)| (name(*tag), *amount)).collect(),
            grants: grants.collect(),
            tracks: tracks.collect(),
            timers: self.timers.iter().map(timer).collect(),
            last_handle: self.last_handle,
        }
    }

    /// Replaces what is held with `save`, and reports the counts that this changes. A name that `library` no longer
    /// has is an error, so nothing is lost unnoticed. A track that has since been shortened ends on the next tick.
    pub fn restore(&mut self, library: &TagLibrary, save: &TagSave) -> Result<(), TagError> {
        self.events.clear();
        if save.last_handle > MAX_HANDLE {
            return Err(invalid_save(format!("handles end at {MAX_HANDLE}")).in_field("lastHandle"));
        }
        let mut restored = Self { last_handle: save.last_handle, ..Self::default() };
        for (name, amount) in &save.added {
            let added =
                library.registry().require(name).and_then(|tag| restored.record_addition(library, tag, *amount));
            added.map_err(|error| error.in_field(name).in_field("added"))?;
        }
        each("grants", &save.grants, |saved| {
            restored.record_grant(library, library.registry().require(&saved.tag)?, &saved.source, saved.remaining)
        })?;
        each("tracks", &save.tracks, |saved| restored.restore_track(library, saved))?;
        each("timers", &save.timers, |saved| {
            let rule = library.rule_id(&saved.rule).map_err(|error| invalid_save(error.message))?;
            restored.timers.set(rule, saved.state);
            Ok(())
        })?;
        restored.counts = std::mem::take(&mut self.counts);
        *self = restored;
        self.settle(library);
        Ok(())
    }

    fn restore_track(&mut self, library: &TagLibrary, saved: &SavedTrack) -> Result<(), TagError> {
        let &SavedTrack { handle, role, elapsed, .. } = saved;
        let previous = self.playing.last().map_or(0, |playback| playback.handle.0);
        if handle.0 <= previous || handle.0 > self.last_handle {
            return Err(invalid_save("handles must rise from 1 to at most `lastHandle`").in_field("handle"));
        }
        let track = library.track_id(&saved.track)?;
        let last_tick = library.track(track).duration().map_or(Some(u32::MAX), |end| end.checked_sub(1));
        if let Some(last_tick) = last_tick {
            let (source, elapsed) = (saved.source.clone(), elapsed.min(last_tick));
            self.playing.push(TagPlayback { handle, track, source, elapsed, role });
        }
        Ok(())
    }
}

fn each<T>(field: &str, items: &[T], mut restore: impl FnMut(&T) -> Result<(), TagError>) -> Result<(), TagError> {
    items.iter().enumerate().try_for_each(|(position, item)| restore(item).map_err(|e| e.in_item(field, position)))
}

fn invalid_save(message: impl Into<String>) -> TagError {
    TagError::new(TagErrorCode::InvalidSave, message)
}
