//! A holder's counts and values, kept up to date by looking only at the thresholds that a change can reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::TagEvent;
use crate::values::paired;
use crate::{TagChange, TagCounts, TagId, TagLibrary, TagMask, TagTimers, TagValues, TagView};

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub(super) view: TagView,
    /// The counts without what thresholds grant.
    given: TagCounts,
    /// The positions of the thresholds whose grants are counted, sorted.
    in_force: Vec<usize>,
    /// The positions of the thresholds to review.
    doubtful: BinaryHeap<Reverse<usize>>,
    /// The tags whose counts have moved since the last report, with the counts then.
    moved: Vec<(TagId, u32)>,
    is_moved: TagMask,
    reported_values: TagValues,
    /// Where the next `given` and the next values are built.
    spare: TagView,
}

impl Tally {
    pub(super) fn in_force(&self) -> &[usize] {
        &self.in_force
    }

    pub(super) fn doubt(&mut self, thresholds: impl IntoIterator<Item = usize>) {
        self.doubtful.extend(thresholds.into_iter().map(Reverse));
    }

    /// Takes the counts that come from everything but thresholds. `count` must overwrite what it is given.
    pub(super) fn set_given(&mut self, library: &TagLibrary, count: impl FnOnce(&mut TagCounts)) {
        let (mut next, earlier) = (std::mem::take(&mut self.spare.counts), std::mem::take(&mut self.given));
        count(&mut next);
        for (tag, before, after) in paired(earlier.iter(), next.iter()) {
            self.shift(tag, [0, 1].map(|kind| i64::from(after[kind]) - i64::from(before[kind])));
            self.doubt(library.rules().readers(tag).iter().copied());
        }
        (self.given, self.spare.counts) = (next, earlier);
    }

    /// Takes the values, which `sum` writes into an empty list.
    pub(super) fn set_values(&mut self, library: &TagLibrary, sum: impl FnOnce(&mut TagValues)) {
        let next = &mut self.spare.values;
        next.clear();
        sum(next);
        for change in next.changes_since(&self.view.values) {
            self.doubtful.extend(library.rules().readers(change.tag).iter().copied().map(Reverse));
        }
        std::mem::swap(next, &mut self.view.values);
    }

    /// Reviews the doubtful thresholds in their order, and those that their grants then put in doubt.
    pub(super) fn review(&mut self, library: &TagLibrary, timers: &mut TagTimers) {
        let mut reviewed = None;
        while let Some(Reverse(position)) = self.doubtful.pop() {
            if reviewed >= Some(position) {
                continue;
            }
            reviewed = Some(position);
            let (threshold, place) = (&library.rules().thresholds()[position], self.in_force.binary_search(&position));
            if place.is_ok() {
                // A threshold does not see its own grants.
                self.count(library, &threshold.grants, -1);
            }
            let (grants, memory) = threshold.review(&self.view, timers);
            memory.into_iter().for_each(|memory| timers.set_memory(threshold.rule, memory));
            if grants {
                self.count(library, &threshold.grants, 1);
            }
            match (place, grants) {
                (Ok(place), false) => _ = self.in_force.remove(place),
                (Err(place), true) => self.in_force.insert(place, position),
                _ => continue,
            }
            for implied in threshold.grants.iter().flat_map(|tag| library.registry().closure(*tag).iter()) {
                self.doubt(library.rules().readers(implied).iter().copied());
            }
        }
    }

    /// Tells of the net changes since the last report.
    pub(super) fn report(&mut self, events: &mut Vec<TagEvent>) {
        events.extend(self.view.values.changes_since(&self.reported_values).map(TagEvent::Value));
        self.reported_values.clone_from(&self.view.values);
        self.moved.sort_unstable();
        let changes =
            self.moved.drain(..).map(|(tag, before)| TagChange { tag, before, after: self.view.counts.count(tag) });
        events.extend(changes.filter(|change| change.before != change.after).map(TagEvent::Changed));
        self.is_moved.clear();
    }

    fn count(&mut self, library: &TagLibrary, tags: &[TagId], times: i64) {
        for &tag in tags {
            for implied in library.registry().closure(tag).iter() {
                self.shift(implied, [if implied == tag { times } else { 0 }, times]);
            }
        }
    }

    fn shift(&mut self, tag: TagId, by: [i64; 2]) {
        if !self.is_moved.contains(tag) {
            self.is_moved.insert(tag);
            self.moved.push((tag, self.view.counts.count(tag)));
        }
        self.view.counts.shift(tag, by);
    }
}
