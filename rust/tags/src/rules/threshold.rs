//! Tags that follow from counts and values.

use super::removal::RemovalKind;
use super::timers::Slot;
use super::{TagRuleId, TagRules, TagTimers, TimerState};
use crate::{
    Magnitude, TagCounts, TagError, TagErrorCode, TagId, TagMask, TagQuery, TagRegistry, TagSource, TagSubject,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Threshold {
    pub(crate) rule: TagRuleId,
    pub(super) when: TagQuery,
    pub(super) until: Option<TagQuery>,
    pub(crate) grants: Vec<TagId>,
    pub(super) tags: Vec<TagId>,
    /// The tags whose presence or count `when` reads.
    pub(super) counted: Vec<TagId>,
    /// The `defender` of each immunity that covers it.
    pub(super) immune_when: Vec<TagQuery>,
}

/// What thresholds have to remember after a count, for [`TagTimers::remember`].
#[derive(Debug, Default)]
pub struct TagMemories(Vec<(TagRuleId, Option<TimerState>)>);

impl TagTimers {
    /// Takes in what [`TagRules::apply_thresholds`] found.
    #[inline]
    pub fn remember(&mut self, memories: TagMemories) {
        memories.0.into_iter().for_each(|(rule, memory)| self.set_memory(rule, memory));
    }

    /// Lifts the threshold of `rule`, until it has lapsed or a count that it reads goes up.
    pub fn cleanse_threshold(&mut self, rule: TagRuleId) {
        // The next review puts in the true count.
        self.set(rule, TimerState::Cleansed { count: u32::MAX });
    }

    pub(crate) fn set_memory(&mut self, rule: TagRuleId, memory: Option<TimerState>) {
        match memory {
            Some(state) => self.set(rule, state),
            None => self.end(rule, Slot::Threshold),
        }
    }
}

impl Threshold {
    /// Whether it grants its tags to `unit`, which must be without them, and its new memory if that has changed.
    #[inline]
    pub(crate) fn review(&self, unit: &impl TagSource, timers: &TagTimers) -> (bool, Option<Option<TimerState>>) {
        let (memory, is_met) = (timers.get(self.rule, Slot::Threshold), self.when.matches(unit));
        let is_held_over = || memory.is_some() && self.until.as_ref().is_some_and(|until| !until.matches(unit));
        let count = || self.counted.iter().fold(0_u32, |sum, tag| sum.saturating_add(unit.count(*tag)));
        let (grants, next) = match memory {
            _ if !is_met && !is_held_over() => (false, None),
            Some(TimerState::Cleansed { count: earlier }) if !is_met || count() <= earlier => {
                (false, Some(TimerState::Cleansed { count: count() }))
            }
            _ => {
                let is_immune = self.immune_when.iter().any(|defender| defender.matches(unit));
                (!is_immune, self.until.is_some().then_some(TimerState::Latched))
            }
        };
        (grants, (next != memory).then_some(next))
    }

    /// Whether a rule about `effects` means it. Unless it has `tags`, only a rule that names what it grants does, so that
    /// immunity to everything does not hide that a unit is wounded.
    fn is_among(&self, effects: &TagQuery, carried: &TagMask) -> bool {
        effects.matches(carried) && !(self.tags.is_empty() && effects.matches(&TagMask::new()))
    }

    fn carried(&self, registry: &TagRegistry) -> TagMask {
        registry.carrier_mask(self.grants.iter().chain(&self.tags).copied())
    }

    fn conditions(&self) -> impl Iterator<Item = &TagQuery> {
        std::iter::once(&self.when).chain(&self.until)
    }
}

impl TagRules {
    /// Adds the tags that follow from `counts` and `values`, and tells `granted` of each. Give it a fresh copy of the
    /// counts that were granted directly: its own earlier output would keep thresholds alive.
    #[inline]
    pub fn apply_thresholds(
        &self,
        registry: &TagRegistry,
        counts: &mut TagCounts,
        values: impl Fn(TagId) -> Magnitude,
        timers: &TagTimers,
        mut granted: impl FnMut(TagRuleId, TagId),
    ) -> TagMemories {
        let mut memories = TagMemories::default();
        for threshold in &self.thresholds {
            let (grants, memory) = threshold.review(&TagSubject { counts, values: &values }, timers);
            memories.0.extend(memory.map(|memory| (threshold.rule, memory)));
            for &tag in threshold.grants.iter().filter(|_| grants) {
                // A count that would overflow stays where it is.
                if counts.add(registry, tag).is_ok() {
                    granted(threshold.rule, tag);
                }
            }
        }
        memories
    }

    /// The rules whose thresholds `effect` cleanses as it lands, if they are in force.
    #[inline]
    pub fn thresholds_cleansed_by(&self, effect: &TagMask) -> impl Iterator<Item = TagRuleId> {
        let covered = self.removals.iter().flat_map(|removal| match &removal.kind {
            RemovalKind::Cleanse { thresholds, .. } if !thresholds.is_empty() && removal.incoming.matches(effect) => {
                &thresholds[..]
            }
            _ => &[],
        });
        covered.map(|position| self.thresholds[*position].rule)
    }

    pub(crate) fn thresholds(&self) -> &[Threshold] {
        &self.thresholds
    }

    /// The positions of the thresholds that read the count or the value of `tag`.
    pub(crate) fn readers(&self, tag: TagId) -> &[usize] {
        self.readers.get(tag.index()).map_or(&[], Vec::as_slice)
    }

    /// Sorts thresholds so that one pass settles them, whatever the rules are called, and notes what bears on each.
    pub(super) fn order_thresholds(mut self, registry: &TagRegistry) -> Result<Self, Vec<TagError>> {
        let mut written = std::mem::take(&mut self.thresholds);
        for threshold in &mut written {
            let (carried, nobody) = (threshold.carried(registry), TagMask::new());
            let covering = self.immunities.iter().filter(|immunity| {
                threshold.is_among(&immunity.effects, &carried) && immunity.covers(&carried, &nobody)
            });
            threshold.immune_when = covering.map(|immunity| immunity.defender.clone()).collect();
            threshold.counted = threshold.when.inputs().tags.iter().collect();
        }
        // Where immunities close a ring, they are left out of the order, and the rules are not refused for them.
        let order = order(&feeders(&written, registry, true)).or_else(|_| order(&feeders(&written, registry, false)));
        let order = order.map_err(|ring| {
            let ring = Vec::from_iter(ring.iter().map(|&index| self.name(written[index].rule)));
            let message = format!("the thresholds of `{}` read one another's grants", ring.join("`, `"));
            let error = TagError::new(TagErrorCode::Cycle, message).in_field("when").in_field("threshold");
            vec![error.in_definition(ring[0])]
        })?;
        self.thresholds = order.into_iter().map(|index| std::mem::take(&mut written[index])).collect();
        (0..self.thresholds.len()).for_each(|position| self.index_threshold(position, registry));
        Ok(self)
    }

    fn index_threshold(&mut self, position: usize, registry: &TagRegistry) {
        let (threshold, mut read) = (&self.thresholds[position], TagMask::new());
        for inputs in threshold.conditions().chain(&threshold.immune_when).map(TagQuery::inputs) {
            read.union_with(&inputs.tags);
            read.union_with(&inputs.values);
        }
        for tag in read.iter() {
            self.readers.resize_with(self.readers.len().max(tag.index() + 1), Vec::new);
            self.readers[tag.index()].push(position);
        }
        let carried = threshold.carried(registry);
        for removal in &mut self.removals {
            if let RemovalKind::Cleanse { thresholds, .. } = &mut removal.kind {
                thresholds.extend(threshold.is_among(&removal.held, &carried).then_some(position));
            }
        }
    }
}

/// For each threshold, the others whose grants it reads.
fn feeders(thresholds: &[Threshold], registry: &TagRegistry, with_immunities: bool) -> Vec<Vec<usize>> {
    let granted = Vec::from_iter(thresholds.iter().map(|each| registry.carrier_mask(each.grants.iter().copied())));
    let feeders_of = |(reader, threshold): (usize, &Threshold)| {
        let mut read = TagMask::new();
        let immunities = threshold.immune_when.iter().filter(|_| with_immunities);
        threshold.conditions().chain(immunities).for_each(|query| read.union_with(&query.inputs().tags));
        (0..granted.len()).filter(|&other| other != reader && granted[other].intersects(&read)).collect()
    };
    thresholds.iter().enumerate().map(feeders_of).collect()
}

/// A topological order, in which each position comes after those that feed it; or else a cycle among them.
fn order(feeders: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut order, mut placed) = (Vec::new(), vec![false; feeders.len()]);
    while let Some(waiting) = placed.iter().position(|placed| !placed) {
        let mut trail = vec![waiting];
        let mut current = waiting;
        while let Some(&feeder) = feeders[current].iter().find(|&&feeder| !placed[feeder]) {
            if let Some(start) = trail.iter().position(|&earlier| earlier == feeder) {
                return Err(trail.split_off(start));
            }
            trail.push(feeder);
            current = feeder;
        }
        placed[current] = true;
        order.push(current);
    }
    Ok(order)
}
