//! The tags of one unit in a real-time game.

mod event;
mod grants;
mod origin;
mod playback;
mod save;

use std::collections::BTreeMap;

pub use event::{TagEnding, TagEvent, TagHandle};
pub use origin::TagOrigin;
pub use playback::TagPlayback;
pub use save::TagSave;

use self::grants::Grant;
use crate::{TagCounts, TagId, TagLibrary, TagRuleId, TagTimers, TagTrigger};

/// Additions, grants, running tracks, cooldowns and combos, and the counts that follow from them under the rules.
///
/// Every call takes the same [`TagLibrary`]. A call that changes the holder leaves its [`events`](Self::events).
#[derive(Clone, Debug, Default)]
pub struct TagHolder {
    added: BTreeMap<TagId, u32>,
    grants: Vec<Grant>,
    playing: Vec<TagPlayback>,
    timers: TagTimers,
    last_handle: u64,
    /// `added` and `grants`, counted.
    direct: TagCounts,
    /// `direct`, with what tracks and thresholds grant.
    counts: TagCounts,
    /// Where the next `counts` is built.
    spare: TagCounts,
    events: Vec<TagEvent>,
}

impl TagHolder {
    /// The highest count that additions and grants can make. The rest of `u32` is kept for tracks and thresholds, so
    /// that the passing of time cannot fail.
    pub const MAX_COUNT: u32 = i32::MAX as u32;

    /// Everything that is held, from every origin.
    #[inline]
    pub fn counts(&self) -> &TagCounts {
        &self.counts
    }

    /// The running cooldowns and combos.
    pub fn timers(&self) -> &TagTimers {
        &self.timers
    }

    /// What the latest call through `&mut self` did, in order.
    pub fn events(&self) -> &[TagEvent] {
        &self.events
    }

    /// Lets `ticks` pass. One large step gives the same events and the same state as many small ones.
    pub fn advance(&mut self, library: &TagLibrary, mut ticks: u32) {
        self.events.clear();
        while ticks > 0 {
            let tracks = self.playing.iter().filter_map(|each| library.track(each.track).next_change(each.elapsed));
            let next_change = tracks.chain(self.grants.iter().filter_map(|grant| grant.remaining)).min();
            let step = next_change.map_or(ticks, |next| next.min(ticks));
            ticks -= step;
            self.timers.advance(step);
            self.playing.iter_mut().for_each(|playback| playback.elapsed = playback.elapsed.saturating_add(step));
            self.grants.iter_mut().flat_map(|grant| &mut grant.remaining).for_each(|remaining| *remaining -= step);
            if next_change == Some(step) {
                self.drop_grants(library, |grant| grant.remaining == Some(0));
                self.reach_track_edges(library, 0);
                self.settle(library);
            }
        }
    }

    /// Removes every addition and grant, stops every track, and ends every cooldown and combo.
    pub fn clear(&mut self, library: &TagLibrary) {
        self.events.clear();
        self.end_tracks(library, |_, _| Some(TagEnding::Stopped));
        self.added.clear();
        self.grants.clear();
        self.direct.clear();
        self.timers.clear();
        self.settle(library);
    }

    fn count_into(&self, library: &TagLibrary, counts: &mut TagCounts, follows: impl FnMut(TagRuleId, TagId)) {
        counts.clone_from(&self.direct);
        let mut tracked = self.playing.iter().flat_map(|each| library.track(each.track).grants_at(each.elapsed));
        let counted = tracked
            .try_for_each(|tag| counts.add(library.registry(), tag))
            .and_then(|()| library.rules().apply_thresholds(library.registry(), counts, follows));
        debug_assert!(counted.is_ok(), "MAX_COUNT leaves room for tracks and thresholds");
    }

    /// Recounts, ends the actions that the new tags interrupt, and reports only the net change.
    fn settle(&mut self, library: &TagLibrary) {
        let mut next = std::mem::take(&mut self.spare);
        loop {
            self.count_into(library, &mut next, |_, _| {});
            if self.end_tracks(library, |_, each| each.interruption(library, &next, TagTrigger::Tags)) == 0 {
                break;
            }
        }
        self.events.extend(next.changes_since(&self.counts).map(TagEvent::Changed));
        self.spare = std::mem::replace(&mut self.counts, next);
    }
}
