//! A track that is running: how it begins, goes on and ends.

use serde::{Deserialize, Serialize};

use super::values::BaseValues;
use super::{TagEnding, TagEvent, TagHandle, TagHolder};
use crate::track::{Gifts, Timeline};
use crate::{TagCarrier, TagLibrary, TagNumbers, TagPace, TagTrack, TagTrackId, TagTrigger, TagView};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Role {
    Action,
    Effect,
}

/// What a call says beside the name of the track. A `&str` makes one that has only a source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagCall {
    /// On whose behalf the track plays.
    pub source: String,
    /// Numbers that it carries, over the track's own. They must pass [`TagTrack::check_numbers`].
    pub numbers: TagNumbers,
    /// Its length and speed.
    pub pace: TagPace,
}

impl From<&str> for TagCall {
    fn from(source: &str) -> Self {
        Self { source: source.to_owned(), ..Self::default() }
    }
}

/// An action that started, or an effect that landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagPlayed {
    /// The playing; 0 where an effect only renewed a grant.
    pub handle: TagHandle,
    /// Its track.
    pub track: TagTrackId,
}

/// A track that is running on a holder.
#[derive(Clone, Debug, PartialEq)]
pub struct TagPlayback {
    /// Which playing this is.
    pub handle: TagHandle,
    /// What is playing.
    pub track: TagTrackId,
    /// On whose behalf.
    pub source: String,
    /// The numbers that its call gave.
    pub numbers: TagNumbers,
    /// The holder's ticks since it began.
    pub elapsed: u32,
    /// Whether a `suspend` rule keeps it from doing anything.
    pub is_suspended: bool,
    pub(super) role: Role,
    pub(super) pace: TagPace,
    /// As in [`TagTrack::timeline`].
    pub(super) extension: u32,
    /// As it was last reported.
    pub(super) was_suspended: bool,
    /// Within the change that is under way.
    pub(super) resumptions: u8,
}

impl TagPlayback {
    pub(super) fn new(handle: TagHandle, track: TagTrackId, role: Role, call: TagCall) -> Self {
        let TagCall { source, numbers, pace } = call;
        let (elapsed, extension, resumptions, is_suspended, was_suspended) = Default::default();
        Self {
            handle,
            track,
            source,
            numbers,
            elapsed,
            is_suspended,
            role,
            pace,
            extension,
            was_suspended,
            resumptions,
        }
    }

    /// Whether the holder started it, as against received it.
    pub fn is_action(&self) -> bool {
        self.role == Role::Action
    }

    /// Its whole length in the holder's ticks; nothing if it lasts until stopped.
    pub fn duration(&self, library: &TagLibrary) -> Option<u32> {
        self.timeline(library).end
    }

    /// The name of the phase that it is in.
    pub fn phase<'a>(&self, library: &'a TagLibrary) -> Option<&'a str> {
        self.timeline(library).phase_at(self.elapsed)
    }

    #[inline]
    pub(super) fn timeline<'a>(&self, library: &'a TagLibrary) -> Timeline<'a> {
        library.track(self.track).timeline(self.pace, self.extension)
    }

    pub(super) fn remaining(&self, library: &TagLibrary) -> Option<u32> {
        self.duration(library).map(|end| end.saturating_sub(self.elapsed))
    }

    /// Moves its end so that `remaining` ticks are left, or takes the end away.
    pub(super) fn lengthen(&mut self, library: &TagLibrary, remaining: Option<u32>) {
        let gained = remaining.zip(self.remaining(library)).map(|(after, before)| after.saturating_sub(before));
        self.extension = gained.map_or(u32::MAX, |gained| self.extension.saturating_add(gained));
    }

    pub(super) fn carrier<'a>(&'a self, library: &'a TagLibrary) -> TagCarrier<'a> {
        library.track(self.track).carrier(&self.numbers)
    }

    /// What it gives its holder now.
    pub(super) fn gifts<'a>(&self, library: &'a TagLibrary) -> impl Iterator<Item = &'a Gifts> + Clone + use<'a> {
        (!self.is_suspended).then(|| self.timeline(library).gifts_at(self.elapsed)).into_iter().flatten()
    }

    pub(super) fn interruption(&self, library: &TagLibrary, actor: &TagView, by: TagTrigger) -> Option<TagEnding> {
        let carried = self.is_action().then(|| library.track(self.track).carried())?;
        library.rules().interruption(carried, actor, by).map(TagEnding::Interrupted)
    }
}

impl BaseValues {
    /// Makes the `changes` of `track` once.
    pub(super) fn change(&mut self, library: &TagLibrary, track: &TagTrack, numbers: &TagNumbers) {
        for amount in track.changes() {
            self.set(library, amount.tag, self.get(library, amount.tag) + amount.of(&track.carrier(numbers)), None);
        }
    }
}

impl TagHolder {
    /// The running tracks, oldest first.
    pub fn playing(&self) -> &[TagPlayback] {
        &self.playing
    }

    /// Ends a running track early, and says whether it was running.
    pub fn stop(&mut self, library: &TagLibrary, handle: TagHandle) -> bool {
        self.events.clear();
        let ended = self.end_tracks(library, |_, playback| (playback.handle == handle).then_some(TagEnding::Stopped));
        self.settle(library);
        ended > 0
    }

    /// The holder is still to be settled.
    pub(super) fn play(&mut self, library: &TagLibrary, track: TagTrackId, role: Role, call: TagCall) -> TagPlayed {
        self.last_handle += 1;
        let (handle, written) = (TagHandle(self.last_handle), library.track(track));
        if written.period().is_none() {
            self.bases.change(library, written, &call.numbers);
        }
        let is_suspended = role == Role::Effect && library.rules().suspends(written.carried(), self.view());
        self.playing.push(TagPlayback { is_suspended, ..TagPlayback::new(handle, track, role, call) });
        self.reach_track_edges(library, self.playing.len() - 1);
        TagPlayed { handle, track }
    }

    /// Carries out the pulses and phases that come now in the tracks from `first` on, and ends the tracks that are over.
    pub(super) fn reach_track_edges(&mut self, library: &TagLibrary, first: usize) {
        for playback in &self.playing[first..] {
            let (&TagPlayback { handle, track, elapsed, is_suspended, .. }, timeline) =
                (playback, playback.timeline(library));
            for _ in 0..if is_suspended { 0 } else { timeline.pulses_at(elapsed) } {
                self.bases.change(library, library.track(track), &playback.numbers);
                self.events.push(TagEvent::Pulse { handle, track });
            }
            self.events.extend(timeline.phases_from(elapsed).map(|tick| TagEvent::Phase { handle, track, tick }));
        }
        self.end_tracks(library, |_, each| each.timeline(library).is_over(each.elapsed).then_some(TagEnding::Finished));
    }

    /// The one way out for a track. `ending` is asked once of each, in order, and sees the holder as last counted.
    pub(super) fn end_tracks(
        &mut self,
        library: &TagLibrary,
        ending: impl Fn(&TagView, &TagPlayback) -> Option<TagEnding>,
    ) -> usize {
        let before = self.playing.len();
        self.playing.retain(|playback| {
            let Some(ending) = ending(&self.tally.view, playback) else { return true };
            let carried = library.track(playback.track).carried();
            match (playback.role, ending) {
                (Role::Action, TagEnding::Finished) => library.rules().action_finished(carried, &mut self.timers),
                (Role::Action, _) => library.rules().action_interrupted(carried, &mut self.timers),
                (Role::Effect, _) => {}
            }
            self.events.push(TagEvent::Ended { handle: playback.handle, track: playback.track, ending });
            false
        });
        before - self.playing.len()
    }
}
