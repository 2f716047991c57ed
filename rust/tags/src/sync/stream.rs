//! The sending end for packets of version 2.

use super::packet::{DELTA, FULL};
use super::picture::{Body, Key, Picture, digest, encode, envelope};
use crate::rules::TimerState;
use crate::values::paired;
use crate::{TagHolder, TagLibrary, TagRules, TagView};

/// What observers learn beyond what they need to check an action: the tags that are present, the running actions, the
/// cooldowns and combos, and the counts and values that rules about actions compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TagDetail {
    /// Without it, each other present tag counts once.
    pub counts: bool,
    /// Without it, each other value is 0.
    pub values: bool,
}

/// What one group of observers has been told of one unit. Its packets are for a [`TagReplica`](super::TagReplica).
#[derive(Clone, Debug, Default)]
pub struct TagStream {
    detail: TagDetail,
    sent: Picture,
    clock: u64,
    /// Where the next picture is built.
    spare: Picture,
}

impl TagStream {
    /// A stream that has told nothing yet.
    pub fn new(detail: TagDetail) -> Self {
        Self { detail, ..Self::default() }
    }

    /// What has changed since the last update, if anything has. `holder` is the one whose `view` it is, if there is one.
    pub fn update(&mut self, library: &TagLibrary, view: &TagView, holder: Option<&TagHolder>) -> Option<Vec<u8>> {
        self.clock = holder.map_or(0, TagHolder::clock);
        self.draw(library.rules(), view, holder);
        if self.spare == self.sent {
            return None;
        }
        let changes = paired(self.sent.iter().copied(), self.spare.iter().copied());
        let facts = changes.map(|(key, _, after)| (key, after)).collect();
        std::mem::swap(&mut self.sent, &mut self.spare);
        Some(self.seal(library, DELTA, facts))
    }

    /// Everything as of the last update, for an observer who enters view or has lost track. The next update follows it.
    pub fn snapshot(&self, library: &TagLibrary) -> Vec<u8> {
        self.seal(library, FULL, self.sent.clone())
    }

    fn seal(&self, library: &TagLibrary, kind: u8, facts: Picture) -> Vec<u8> {
        envelope(library).seal(kind, &encode(&Body { clock: self.clock, digest: digest(&self.sent), facts }))
    }

    fn draw(&mut self, rules: &TagRules, view: &TagView, holder: Option<&TagHolder>) {
        let picture = &mut self.spare;
        picture.clear();
        for (tag, [exact, total]) in view.counts.iter() {
            let most = if self.detail.counts || rules.counts_for_actions.contains(tag) { u32::MAX } else { 1 };
            picture.push((Key::Count(tag.0), total.min(most).into()));
            picture.extend((exact > 0).then_some((Key::ExactCount(tag.0), exact.min(most).into())));
        }
        let values =
            view.values.iter().filter(|(tag, _)| self.detail.values || rules.values_for_actions.contains(*tag));
        picture.extend(values.map(|(tag, value)| (Key::Value(tag.0), value.get().to_bits().swap_bytes())));
        for timer in holder.iter().flat_map(|holder| holder.timers().iter()) {
            picture.push(match timer.state {
                TimerState::Cooling { remaining: remaining @ 1.. } => {
                    (Key::CooldownEnd(timer.rule.0), self.clock.saturating_add(remaining.into()))
                }
                TimerState::Performing { step } => (Key::ComboPerforming(timer.rule.0), u64::from(step) + 1),
                TimerState::Awaiting { step: step @ 1.., .. } => (Key::ComboAwaiting(timer.rule.0), step.into()),
                _ => continue,
            });
        }
        picture.extend(holder.into_iter().flat_map(TagHolder::running_actions).map(|track| (Key::Running(track.0), 1)));
        picture.sort_unstable();
        picture.dedup();
    }
}
