//! The plan of a calculation: which influences can reach it, in what order, and which buckets work without any.

use std::sync::Arc;

use crate::calculation::Pass;
use crate::definitions::{InfluenceScope, ResourceField};
use crate::rules::*;
use crate::table::Id;

/// An influence that passes a calculation's filters.
#[derive(Debug)]
pub(crate) struct Planned {
    pub influence: Arc<Influence>,
    /// None if the pipeline lacks its bucket, which is a fault only once the influence is in play.
    pub bucket: Option<usize>,
    /// Its place in the order of application. Influences that differ only in their instance have the same.
    pub rank: u32,
    /// It is bound to this pool, and neither changes nor settles anything while that is zero, as with no block.
    pub idle_while_zero: Option<(ResourceId, ResourceField)>,
    pub is_of_target: bool,
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The bindings, and the influences of the mode and the card.
    pub fixed: Box<[Planned]>,
    /// For each status, modifier and relic, as far as the last that has an influence here.
    by_attachment: Box<[Box<[Planned]>]>,
    /// The buckets that have a formula or a bound.
    busy_buckets: Box<[usize]>,
}

impl Plan {
    fn new(calculation: &Calculation, rules: &Rules) -> Self {
        let (pipeline, buckets) = (&*calculation.pipeline, &calculation.pipeline.math.buckets);
        let planned = |influence: &Arc<Influence>, bucket: Option<usize>| Planned {
            influence: influence.clone(),
            bucket,
            rank: 0,
            idle_while_zero: idle_while_zero(influence)
                .filter(|_| bucket.is_some_and(|bucket| buckets[bucket].operation.ignores_zero())),
            is_of_target: influence.scope == InfluenceScope::Target,
        };
        let if_reaching = |influence: &Arc<Influence>| {
            let bucket = pipeline.bucket(influence.bucket);
            let reaches = influence.channel == pipeline.channel
                && influence.filter.passes(&calculation.tags)
                && bucket.is_none_or(|bucket| calculation.stages.contains(buckets[bucket].stage));
            reaches.then(|| planned(influence, bucket))
        };
        let mut fixed: Box<[_]> =
            calculation.fixed.iter().map(|(bucket, influence)| planned(influence, Some(*bucket))).collect();
        let mut by_attachment: Vec<Box<[_]>> = rules
            .attachments
            .iter()
            .map(|(_, rule)| rule.influences.iter().filter_map(if_reaching).collect())
            .collect();
        by_attachment.truncate(by_attachment.iter().rposition(|list| !list.is_empty()).map_or(0, |last| last + 1));
        rank(fixed.iter_mut().chain(by_attachment.iter_mut().flatten()).collect());
        let busy_buckets = (0..buckets.len()).filter(|index| buckets[*index].works_alone()).collect();
        Self { fixed, by_attachment: by_attachment.into(), busy_buckets }
    }

    #[inline(always)]
    pub(crate) fn influences_of(&self, attachment: AttachmentId) -> &[Planned] {
        self.by_attachment.get(attachment.index()).map_or(&[], |list| list)
    }
}

fn idle_while_zero(influence: &Influence) -> Option<(ResourceId, ResourceField)> {
    let InfluenceValue::Bound { to: BoundValue::Resource(resource, field), offset, settlement, .. } = influence.value
    else {
        return None;
    };
    (offset == 0.0 && settlement.is_none_or(|settlement| settlement.offset == 0.0)).then_some((resource, field))
}

fn rank(mut all: Vec<&mut Planned>) {
    fn order(planned: &Planned) -> impl Ord {
        (planned.bucket, planned.influence.order(), &*planned.influence.source.id)
    }
    all.sort_by(|a, b| order(a).cmp(&order(b)));
    for (alike, rank) in all.chunk_by_mut(|a, b| order(a) == order(b)).zip(0..) {
        alike.iter_mut().for_each(|planned| planned.rank = rank);
    }
}

impl Calculation {
    /// It rests on every attachment, so it is made at the first use: most calculations of a large package never run.
    #[inline(always)]
    pub(crate) fn plan(&self, rules: &Rules) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self, rules))
    }

    /// How it goes through its pipeline. Unless it `visits_all`, it skips the buckets that would change nothing.
    #[inline(always)]
    pub(crate) fn pass<'p>(&self, plan: &'p Plan, visits_all: bool) -> Pass<'p> {
        let busy_buckets = (!visits_all && are_passes_on()).then_some(&*plan.busy_buckets);
        Pass { stages: self.stages, rounds: self.rounds, is_signed: self.is_signed, busy_buckets }
    }
}
