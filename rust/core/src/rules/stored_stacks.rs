//! Compiled payloads, recipes and continuations.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{ActorName, Aim, Amount, AttachmentId, Calculation, Effect, HolderRule, PayloadName, Rules};
use crate::definitions::{Evaluation, EvaluationTiming, MissingSource, SelectionTiming, SkipOrFail, ZeroApplication};
use crate::table::Name;

/// The lots of one payload of one instance.
pub(crate) const MAX_LOTS: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct PayloadRule {
    pub name: PayloadName,
    pub evaluation: Evaluation,
    pub missing_source: MissingSource,
    pub base: Amount,
    pub calculation: Calculation,
}

/// What an application brings to a payload's calculation.
#[derive(Debug)]
pub(crate) struct BoundBase {
    /// Says all that the other fields do, so it names the binding in hashes and saves.
    pub key: Name,
    /// It replaces the payload's own base.
    pub amount: Option<Amount>,
    pub tags: cardwright_tags::TagMask,
    /// Those of the card.
    pub influences: Vec<Arc<super::Influence>>,
    /// The calculation of the one payload that it is bound to, from its first use on.
    pub calculation: std::sync::OnceLock<Calculation>,
}

impl Serialize for BoundBase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

pub(crate) type PayloadBindings = Vec<(PayloadName, Arc<BoundBase>)>;

/// A quantity that a parameter takes instead of a base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Payload(PayloadName),
    /// By position in the recipe.
    Aggregate(usize),
    Overflow,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RecipeHolder {
    Source,
    Any,
    Fixed(HolderRule),
}

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub id: Name,
    pub holder: RecipeHolder,
    /// The definitions that allow it and pass its filters. Sorted.
    pub eligible: Vec<AttachmentId>,
    pub source: Option<ActorName>,
    pub maximum_instances: usize,
    pub selection_timing: SelectionTiming,
    pub evaluation_timing: EvaluationTiming,
    pub on_empty: SkipOrFail,
    pub on_conflict: SkipOrFail,
    pub on_no_change: ZeroApplication,
    /// Each sums a payload, or else counts stacks.
    pub aggregates: Vec<Option<PayloadName>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Continuation {
    pub maximum_hops: usize,
    pub aim: Aim,
    pub overflow: Calculation,
    /// The effect as it lands on each further target.
    pub hop: Effect,
}

impl Calculation {
    /// The same calculation with an application's tags, which other bindings may then reach, and its influences.
    fn bound(&self, rules: &Rules, bound: &BoundBase) -> Self {
        let (pipeline, mut tags) = (&*self.pipeline, self.tags.clone());
        tags.union_with(&bound.tags);
        let fixed =
            pipeline.bindings.iter().chain(&rules.mode.influences).chain(&bound.influences).filter_map(|influence| {
                let bucket = pipeline
                    .bucket(influence.bucket)
                    .filter(|bucket| self.stages.contains(pipeline.math.buckets[*bucket].stage))?;
                (influence.channel == pipeline.channel && influence.filter.passes(&tags))
                    .then(|| (bucket, influence.clone()))
            });
        Self {
            fixed: fixed.collect(),
            plan: Arc::default(),
            rounds: self.rounds || pipeline.rounds(&tags),
            tags,
            ..self.clone()
        }
    }
}

impl BoundBase {
    pub(crate) fn calculation(&self, rules: &Rules, of_payload: &Calculation) -> &Calculation {
        self.calculation.get_or_init(|| of_payload.bound(rules, self))
    }
}

impl PartialEq for BoundBase {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}
