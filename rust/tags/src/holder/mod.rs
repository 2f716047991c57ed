//! The tags of one unit in a real-time game.

mod actions;
mod effects;
mod event;
mod grants;
mod origin;
mod playback;
mod save;
mod tally;
mod time;
mod values;

use std::collections::BTreeMap;

pub use event::{TagEnding, TagEvent, TagHandle};
pub use origin::TagOrigin;
pub use playback::{TagCall, TagPlayback, TagPlayed};
pub use save::TagSave;

use self::grants::Grant;
use self::tally::Tally;
use self::values::BaseValues;
use crate::{TagCounts, TagId, TagLibrary, TagTimers, TagTrigger, TagView};

/// Additions, grants, values, running tracks, cooldowns and combos, and what follows from them under the rules.
///
/// Every call takes the same [`TagLibrary`]. A call that changes the holder leaves its [`events`](Self::events). One
/// made by `default` meets its library's default values and thresholds only in its first change.
#[derive(Clone, Debug, Default)]
pub struct TagHolder {
    added: BTreeMap<TagId, u32>,
    grants: Vec<Grant>,
    bases: BaseValues,
    playing: Vec<TagPlayback>,
    timers: TagTimers,
    last_handle: u64,
    clock: u64,
    /// `added` and `grants`, counted.
    direct: TagCounts,
    tally: Tally,
    /// Whether it has been settled, so that the tally and the two fields below are true.
    is_started: bool,
    /// Ticks until a track or a grant next changes what it gives, and until a track next pulses.
    next_edge: u32,
    next_pulse: u32,
    events: Vec<TagEvent>,
}

impl TagHolder {
    /// The highest count that additions and grants can make. The rest of `u32` is kept for tracks and thresholds, so
    /// that they cannot overflow.
    pub const MAX_COUNT: u32 = i32::MAX as u32;

    /// A holder of nothing but the default values, and the thresholds that those meet.
    pub fn new(library: &TagLibrary) -> Self {
        let mut holder = Self::default();
        holder.settle(library);
        holder.events.clear();
        holder
    }

    /// Every tag and value that is held, from every origin.
    #[inline]
    pub fn view(&self) -> &TagView {
        &self.tally.view
    }

    /// The tags of the [`view`](Self::view).
    #[inline]
    pub fn counts(&self) -> &TagCounts {
        &self.view().counts
    }

    /// The running cooldowns and combos.
    pub fn timers(&self) -> &TagTimers {
        &self.timers
    }

    /// What the latest call through `&mut self` did, in order.
    #[inline]
    pub fn events(&self) -> &[TagEvent] {
        &self.events
    }

    /// Removes every addition and grant, stops every track, ends every cooldown and combo, and resets every value.
    pub fn clear(&mut self, library: &TagLibrary) {
        self.events.clear();
        self.end_tracks(library, |_, _| Some(TagEnding::Stopped));
        self.added.clear();
        self.grants.clear();
        self.direct.clear();
        self.bases = BaseValues::default();
        self.timers.clear();
        self.is_started = false;
        self.settle(library);
    }

    /// For a call that reads the tally before it changes anything.
    fn begin_call(&mut self, library: &TagLibrary) {
        self.events.clear();
        if !self.is_started {
            self.settle(library);
        }
    }

    /// Recounts the tags after a change, applies the rules that react to them, and reports only the net change.
    fn settle(&mut self, library: &TagLibrary) {
        if !std::mem::replace(&mut self.is_started, true) {
            self.tally.doubt(0..library.rules().thresholds().len());
        }
        self.recount(library);
        self.follow_rules(library);
        (self.next_edge, self.next_pulse) = (self.find_next_edge(library), self.find_next_pulse(library));
    }

    /// As `settle`, but quicker, for when only base values have changed.
    fn settle_values(&mut self, library: &TagLibrary) {
        // If this ends a track, its next edge costs one needless recount and nothing more.
        self.sum_values(library);
        self.follow_rules(library);
    }

    fn follow_rules(&mut self, library: &TagLibrary) {
        self.update_suspensions(library);
        while self.end_interrupted(library) {
            self.update_suspensions(library);
        }
        self.report_suspensions();
        self.tally.report(&mut self.events);
    }

    /// Ends the actions that the holder's tags and values interrupt, and says whether there were any.
    fn end_interrupted(&mut self, library: &TagLibrary) -> bool {
        let has_ended = self.end_tracks(library, |actor, each| each.interruption(library, actor, TagTrigger::Tags)) > 0;
        if has_ended {
            self.recount(library);
        }
        has_ended
    }

    fn recount(&mut self, library: &TagLibrary) {
        self.tally.set_given(library, |counts| {
            counts.clone_from(&self.direct);
            let mut granted = self.playing.iter().flat_map(|each| each.gifts(library)).flat_map(|gifts| &gifts.grants);
            let counted = granted.try_for_each(|tag| counts.add(library.registry(), *tag));
            debug_assert!(counted.is_ok(), "MAX_COUNT leaves room for tracks");
        });
        self.sum_values(library);
    }

    fn sum_values(&mut self, library: &TagLibrary) {
        self.tally.set_values(library, |values| {
            self.bases.write_into(library, values);
            let adders = self.playing.iter().filter(|each| library.track(each.track).adds_to_values());
            let amounts = adders
                .flat_map(|each| each.gifts(library).flat_map(|gifts| &gifts.adds).map(move |amount| (each, amount)));
            for (playback, amount) in amounts.clone() {
                let sum = values.get(amount.tag) + amount.of(&playback.carrier(library));
                values.set(amount.tag, sum.max(crate::Magnitude::MIN).min(crate::Magnitude::MAX));
            }
            // Bounds apply to the whole sum, so that the order of tracks does not matter.
            amounts.for_each(|(_, amount)| {
                values.set(amount.tag, library.value_rule(amount.tag).clamp(values.get(amount.tag)))
            });
        });
        self.tally.review(library, &mut self.timers);
    }
}
