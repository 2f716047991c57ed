//! A holder by name, so that it outlives changes to the numbering of tags, rules and tracks.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::playback::Role;
use super::{TagCall, TagEvent, TagHandle, TagHolder, TagPlayback};
use crate::format::FormatVersion;
use crate::rules::{Timer, TimerState};
use crate::values::in_range;
use crate::{Magnitude, TagError, TagErrorCode, TagLibrary, TagNumbers, TagPace, TagTrack, TagView};

/// The largest whole number that every JSON reader keeps.
const MAX_HANDLE: u64 = 1 << 53;

/// Everything that a [`TagHolder`] holds, ready for a serde format that names its fields.
///
/// Format 2 adds values, and the numbers, pace, extension and suspension of tracks. Each may be left out, so format 1
/// reads as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TagSave {
    format_version: FormatVersion<2>,
    added: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    values: BTreeMap<String, SavedValue>,
    grants: Vec<SavedGrant>,
    tracks: Vec<SavedTrack>,
    timers: Vec<SavedTimer>,
    last_handle: u64,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedGrant {
    tag: String,
    source: String,
    remaining: Option<NonZeroU32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedTrack {
    handle: TagHandle,
    track: String,
    role: Role,
    source: String,
    elapsed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    values: TagNumbers,
    #[serde(default, skip_serializing_if = "is_default")]
    pace: TagPace,
    #[serde(default, skip_serializing_if = "is_default")]
    extension: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    suspended: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedValue {
    base: Magnitude,
    /// The ticks that are still to pass before it decays.
    #[serde(default, skip_serializing_if = "is_default")]
    delay: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedTimer {
    rule: String,
    state: TimerState,
}

impl TagSave {
    /// The save of a holder that has `view` through plain additions and base values. What the library's thresholds grant
    /// is left out, since it follows again.
    pub fn of_view(library: &TagLibrary, view: &TagView) -> Self {
        let (name, mut counts) = (|tag| library.registry().name(tag).to_owned(), view.counts.clone());
        for threshold in library.rules().thresholds().iter().rev() {
            let mut without = TagView { counts: counts.clone(), values: view.values.clone() };
            let is_held = threshold.grants.iter().all(|tag| without.counts.remove(library.registry(), *tag).is_ok());
            if is_held && threshold.review(&without, &Default::default()).0 {
                counts = without.counts;
            }
        }
        let added = counts.iter().filter(|(_, [exact, _])| *exact > 0).map(|(tag, [exact, _])| (name(tag), exact));
        let tags = view
            .values
            .iter()
            .map(|(tag, _)| tag)
            .chain(library.described_values().iter().map(|described| described.0));
        let values = tags.map(|tag| (name(tag), SavedValue { base: view.values.get(tag), delay: 0 }));
        Self { added: added.collect(), values: values.collect(), ..Self::default() }
    }

    /// The tags that it names. A game that does not declare its tags registers these before it restores.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        let granted = self.grants.iter().map(|grant| &grant.tag);
        self.added.keys().chain(self.values.keys()).chain(granted).map(String::as_str)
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
            values: playback.numbers.clone(),
            pace: playback.pace,
            extension: playback.extension,
            suspended: playback.is_suspended,
        });
        let values = self.bases.iter().map(|base| (name(base.tag), SavedValue { base: base.value, delay: base.delay }));
        let timer = |Timer { rule, state }| SavedTimer { rule: library.rules().name(rule).to_owned(), state };
        TagSave {
            format_version: FormatVersion,
            added: self.added.iter().map(|(tag, amount)| (name(*tag), *amount)).collect(),
            values: values.collect(),
            grants: grants.collect(),
            tracks: tracks.collect(),
            timers: self.timers.iter().map(timer).collect(),
            last_handle: self.last_handle,
        }
    }

    /// Replaces what is held with `save`, and reports the counts and values that this changes. A name that `library` no longer
    /// has is an error, so nothing is lost unnoticed. A track that has since been shortened ends on the next tick.
    pub fn restore(&mut self, library: &TagLibrary, save: &TagSave) -> Result<(), TagError> {
        self.events.clear();
        if save.last_handle > MAX_HANDLE {
            return Err(invalid_save(format!("handles end at {MAX_HANDLE}")).in_field("lastHandle"));
        }
        let mut restored = Self { last_handle: save.last_handle, clock: self.clock, ..Self::default() };
        for (name, amount) in &save.added {
            let added =
                library.registry().require(name).and_then(|tag| restored.record_addition(library, tag, *amount));
            added.map_err(|error| error.in_field(name).in_field("added"))?;
        }
        for (name, saved) in &save.values {
            let found = library.registry().require(name).and_then(|tag| Ok((tag, in_range(saved.base)?)));
            let (tag, value) = found.map_err(|error| error.in_field(name).in_field("values"))?;
            restored.bases.set(library, tag, value, Some(saved.delay));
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
        restored.settle(library);
        let mut events = std::mem::take(&mut restored.events);
        events.retain(|event| !matches!(event, TagEvent::Changed(_) | TagEvent::Value(_)));
        events.extend(TagEvent::between(self.view(), restored.view()));
        *self = Self { events, ..restored };
        Ok(())
    }

    fn restore_track(&mut self, library: &TagLibrary, saved: &SavedTrack) -> Result<(), TagError> {
        let &SavedTrack { handle, role, elapsed, extension, .. } = saved;
        let previous = self.playing.last().map_or(0, |playback| playback.handle.0);
        if handle.0 <= previous || handle.0 > self.last_handle {
            return Err(invalid_save("handles must rise from 1 to at most `lastHandle`").in_field("handle"));
        }
        let track = library.track_id(&saved.track)?;
        TagTrack::check_numbers(&saved.values).map_err(|error| error.in_field("values"))?;
        let pace = saved.pace.checked().map_err(|error| error.in_field("pace"))?;
        let call = TagCall { source: saved.source.clone(), numbers: saved.values.clone(), pace };
        let mut playback = TagPlayback { extension, ..TagPlayback::new(handle, track, role, call) };
        playback.is_suspended = saved.suspended && role == Role::Effect;
        playback.was_suspended = playback.is_suspended;
        if let Some(last_tick) = playback.duration(library).map_or(Some(u32::MAX), |end| end.checked_sub(1)) {
            self.playing.push(TagPlayback { elapsed: elapsed.min(last_tick), ..playback });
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
