//! Tags that follow from counts.

use super::{TagRuleId, TagRules};
use crate::{TagCounts, TagError, TagErrorCode, TagId, TagMask, TagQuery, TagRegistry};

#[derive(Clone, Debug)]
pub(super) struct Threshold {
    pub(super) rule: TagRuleId,
    pub(super) when: TagQuery,
    pub(super) grants: Vec<TagId>,
}

impl TagRules {
    /// Adds the tags that follow from `counts`, and tells `granted` of each. Give it a fresh copy of the counts that
    /// were granted directly: its own earlier output would keep thresholds alive. If a count overflows, it stops there.
    #[inline]
    pub fn apply_thresholds(
        &self,
        registry: &TagRegistry,
        counts: &mut TagCounts,
        mut granted: impl FnMut(TagRuleId, TagId),
    ) -> Result<(), TagError> {
        for threshold in &self.thresholds {
            if threshold.when.matches(counts) {
                for &tag in &threshold.grants {
                    counts.add(registry, tag)?;
                    granted(threshold.rule, tag);
                }
            }
        }
        Ok(())
    }

    /// Sorts thresholds so that one pass settles them, whatever the rules are called.
    pub(super) fn order_thresholds(mut self, registry: &TagRegistry) -> Result<Self, Vec<TagError>> {
        let written = std::mem::take(&mut self.thresholds);
        let feeders = feeders(&written, registry);
        let mut placed = vec![false; written.len()];
        while let Some(waiting) = placed.iter().position(|placed| !placed) {
            let mut trail = vec![waiting];
            let mut current = waiting;
            while let Some(&feeder) = feeders[current].iter().find(|&&feeder| !placed[feeder]) {
                if let Some(start) = trail.iter().position(|&earlier| earlier == feeder) {
                    let ring = Vec::from_iter(trail[start..].iter().map(|&index| self.name(written[index].rule)));
                    let message = format!("the thresholds of `{}` read one another's grants", ring.join("`, `"));
                    let error = TagError::new(TagErrorCode::Cycle, message).in_field("when").in_field("threshold");
                    return Err(vec![error.in_definition(ring[0])]);
                }
                trail.push(feeder);
                current = feeder;
            }
            placed[current] = true;
            self.thresholds.push(written[current].clone());
        }
        Ok(self)
    }
}

/// For each threshold, the others whose grants it reads.
fn feeders(thresholds: &[Threshold], registry: &TagRegistry) -> Vec<Vec<usize>> {
    let granted = Vec::from_iter(thresholds.iter().map(|each| registry.carrier_mask(each.grants.iter().copied())));
    let feeders_of = |(reader, threshold): (usize, &Threshold)| {
        let mut read = TagMask::new();
        threshold.when.collect_tags(&mut read);
        (0..granted.len()).filter(|&other| other != reader && granted[other].intersects(&read)).collect()
    };
    thresholds.iter().enumerate().map(feeders_of).collect()
}
