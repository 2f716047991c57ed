//! What an effect that lands does to those that are held: it cleanses, replaces or renews them.

use super::definition::{TagKeep, TagRenewal};
use super::{TagRefusal, TagRefusalReason, TagRuleId, TagRules};
use crate::query::Operand;
use crate::{Magnitude, TagCarrier, TagMask, TagQuery, TagSource};

/// How an effect that lands removes one that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagDisplacement {
    /// By this rule's `cleanse`.
    Cleansed(TagRuleId),
    /// By this rule's `replace`.
    Replaced(TagRuleId),
}

#[derive(Clone, Debug)]
pub(super) struct Removal {
    pub(super) rule: TagRuleId,
    pub(super) held: TagQuery,
    pub(super) incoming: TagQuery,
    pub(super) kind: RemovalKind,
}

#[derive(Clone, Debug)]
pub(super) enum RemovalKind {
    /// `thresholds` are the positions of those that it covers.
    Cleanse {
        limit: usize,
        thresholds: Vec<usize>,
    },
    Replace(Group),
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) limit: usize,
    pub(super) keep: TagKeep,
    pub(super) strength: Operand,
    pub(super) renew: Option<TagRenewal>,
    pub(super) max_ticks: Option<u32>,
    pub(super) is_per_source: bool,
}

/// A track or a grant, as far as it competes with others.
pub(crate) struct HeldEffect<'a> {
    pub(crate) carrier: TagCarrier<'a>,
    pub(crate) source: &'a str,
    /// Nothing if it has no end.
    pub(crate) remaining: Option<u32>,
}

/// What landing an effect comes to. Held effects go by their positions.
#[derive(Default)]
pub(crate) struct Landing {
    /// Sorted.
    pub(crate) removed: Vec<(usize, TagDisplacement)>,
    /// With the ticks that each then has left.
    pub(crate) renewed: Vec<(usize, Option<u32>)>,
    pub(crate) cleansed_thresholds: Vec<usize>,
    /// The held effect that goes on in place of the new one.
    pub(crate) absorbed_by: Option<usize>,
}

impl Landing {
    pub(crate) fn removal_of(&self, position: usize) -> Option<TagDisplacement> {
        self.removed.binary_search_by_key(&position, |removed| removed.0).ok().map(|found| self.removed[found].1)
    }
}

impl Removal {
    fn outcome(&self) -> TagDisplacement {
        match self.kind {
            RemovalKind::Cleanse { .. } => TagDisplacement::Cleansed(self.rule),
            RemovalKind::Replace(_) => TagDisplacement::Replaced(self.rule),
        }
    }
}

impl Group {
    /// The higher stays. `position` rises with each effect that lands.
    fn rank(&self, position: usize, effect: &HeldEffect) -> (Magnitude, usize) {
        let merit = match self.keep {
            TagKeep::Newer => Magnitude::ZERO,
            TagKeep::Older => -Magnitude::from(position),
            TagKeep::Longer => effect.remaining.map_or(Magnitude::MAX, Magnitude::from),
            TagKeep::Stronger => self.strength.read(&effect.carrier),
        };
        (merit, position)
    }

    /// The ticks that a held effect has left once an effect of `length` has renewed it. They never become fewer.
    fn renewed(&self, remaining: Option<u32>, length: Option<u32>) -> Option<u32> {
        let remaining = remaining?;
        let wanted = match self.renew {
            Some(TagRenewal::Extend) => length.map(|length| remaining.saturating_add(length)),
            Some(TagRenewal::Refresh) => length,
            None => Some(remaining),
        };
        wanted.into_iter().chain(self.max_ticks).min().map(|ticks| ticks.max(remaining))
    }
}

impl TagRules {
    /// Whether, and by which rule, an `incoming` effect that has landed removes a `held` one. It is the whole answer
    /// for the rules of [`compile_for_engine`](Self::compile_for_engine), which have no limits.
    #[inline]
    pub fn displacement(&self, incoming: &TagMask, held: &TagMask) -> Option<TagDisplacement> {
        let applies = |removal: &&Removal| removal.incoming.matches(incoming) && removal.held.matches(held);
        self.removals.iter().find(applies).map(Removal::outcome)
    }

    /// Whether `incoming` can do anything to held effects.
    pub(crate) fn displaces(&self, incoming: &impl TagSource) -> bool {
        self.removals.iter().any(|removal| removal.incoming.matches(incoming))
    }

    /// What `incoming` does to the `held` effects, which come oldest first, and to the thresholds that are in force.
    pub(crate) fn landing(
        &self,
        incoming: &HeldEffect,
        held: &[HeldEffect],
        is_in_force: impl Fn(usize) -> bool,
    ) -> Result<Landing, TagRefusal> {
        let mut landing = Landing::default();
        for removal in self.removals.iter().filter(|removal| removal.incoming.matches(&incoming.carrier)) {
            let is_meant =
                |index: &usize| landing.removal_of(*index).is_none() && removal.held.matches(&held[*index].carrier);
            let mut meant = Vec::from_iter((0..held.len()).rev().filter(is_meant));
            match &removal.kind {
                RemovalKind::Cleanse { limit, thresholds } => {
                    meant.truncate(*limit);
                    let in_force = thresholds.iter().filter(|threshold| is_in_force(**threshold));
                    landing.cleansed_thresholds.extend(in_force.take(limit - meant.len()));
                }
                RemovalKind::Replace(group) => {
                    meant.retain(|index| !group.is_per_source || held[*index].source == incoming.source);
                    meant.push(held.len());
                    let rank = |index: &usize| group.rank(*index, held.get(*index).unwrap_or(incoming));
                    meant.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
                    let staying = Vec::from_iter(meant.drain(..group.limit.min(meant.len())));
                    if let Some(lost) = meant.iter().position(|index| *index == held.len()) {
                        if group.renew.is_none() {
                            return Err(TagRefusal { rule: removal.rule, reason: TagRefusalReason::Outranked });
                        }
                        meant.remove(lost);
                        landing.absorbed_by = staying.iter().copied().max();
                    }
                    let renewed = staying.into_iter().filter(|index| group.renew.is_some() && *index < held.len());
                    landing
                        .renewed
                        .extend(renewed.map(|index| (index, group.renewed(held[index].remaining, incoming.remaining))));
                }
            }
            landing.removed.extend(meant.into_iter().map(|index| (index, removal.outcome())));
            landing.removed.sort_unstable_by_key(|removed| removed.0);
        }
        // Another rule may have removed the effect that was to go on, and then the new one has room after all.
        landing.absorbed_by = landing.absorbed_by.filter(|index| landing.removal_of(*index).is_none());
        Ok(landing)
    }
}
