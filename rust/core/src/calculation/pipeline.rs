//! Runs a number through ordered buckets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Conversion, PipelineId, StageId, UnitId};
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::table::Name;

/// What a bucket does with each influence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Operation {
    /// Adds it.
    #[default]
    Add,
    /// Adds that fraction of the bucket's input: 0.25 is +25%.
    AddPercent,
    /// Multiplies by it.
    Multiply,
    /// One influence replaces the value.
    Set,
    /// Caps the value at it.
    Minimum,
    /// Raises the value to it.
    Maximum,
    /// It absorbs as much of the value as it can, as block does.
    ConsumeCapacity,
    /// The bucket's `formula` replaces the value.
    Formula,
}

impl Operation {
    /// Whether an influence of zero leaves the value exactly as it is.
    #[inline(always)]
    pub(crate) fn ignores_zero(self) -> bool {
        matches!(self, Self::Add | Self::AddPercent | Self::ConsumeCapacity)
    }

    /// The running value after one influence, and what of that influence was used. `input` is what entered the bucket.
    /// None for a negative capacity, and for the operations that do not take influences one by one.
    #[inline(always)]
    pub(crate) fn apply(
        self,
        value: Magnitude,
        input: Magnitude,
        offered: Magnitude,
    ) -> Option<(Magnitude, Magnitude)> {
        let mut effective = offered;
        let value = match self {
            _ if offered == 0.0 && self.ignores_zero() => value,
            Self::Add => value + offered,
            Self::AddPercent => value + input * offered,
            Self::Multiply => value * offered,
            Self::Minimum => value.min(offered),
            Self::Maximum => value.max(offered),
            Self::ConsumeCapacity if offered >= 0.0 => {
                effective = value.max(Magnitude::ZERO).min(offered);
                value - effective
            }
            Self::ConsumeCapacity | Self::Set | Self::Formula => return None,
        };
        Some((value, effective))
    }
}

/// Which influence wins a `Set` bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub(crate) enum SetConflict {
    #[default]
    HighestPriorityWins,
    LowestPriorityWins,
    ErrorOnMultiple,
}

/// Whom a stage is about. A quantity passes each stage at most once for each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum StageScope {
    /// Nobody in particular.
    #[default]
    Shared,
    /// The effect's source.
    Actor,
    /// The effect's target.
    Target,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub id: StageId,
    pub name: Name,
    pub scope: StageScope,
}

/// A choice among one pipeline's stages, by position. A pipeline without stages has the single position 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StageSet(u64);

impl StageSet {
    pub(crate) const CAPACITY: usize = 64;
    pub(crate) const ALL: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn contains(self, position: usize) -> bool {
        self.0 >> position & 1 == 1
    }
}

impl FromIterator<usize> for StageSet {
    fn from_iter<T: IntoIterator<Item = usize>>(positions: T) -> Self {
        Self(positions.into_iter().fold(0, |bits, position| bits | 1 << position))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bucket<F> {
    pub name: Name,
    /// The position of its stage.
    pub stage: usize,
    pub operation: Operation,
    pub formula: Option<F>,
    pub set_conflict: SetConflict,
    /// Only its bounds and rounding apply.
    pub finish: Conversion,
}

/// `F` is the type of the formulas in `Formula` buckets.
#[derive(Clone, Debug)]
pub(crate) struct Pipeline<F> {
    pub id: PipelineId,
    pub name: Name,
    pub fingerprint: u64,
    pub unit: UnitId,
    pub stages: Vec<Stage>,
    /// In running order.
    pub buckets: Vec<Bucket<F>>,
    /// No bucket takes a number past zero.
    pub keeps_sign: bool,
}

/// How one use of a pipeline goes through it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass<'p> {
    pub stages: StageSet,
    /// Whether the buckets' rounding applies.
    pub rounds: bool,
    /// Whether a negative base is a loss. If not, it is a hit or a heal that has shrunk below nothing.
    pub is_signed: bool,
    /// The buckets that [work alone](Bucket::works_alone). Given those, it skips the buckets that would change nothing.
    pub busy_buckets: Option<&'p [usize]>,
}

/// One influence's part in one calculation. `T` says where it came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contribution<T> {
    pub bucket: usize,
    pub priority: i32,
    pub value: Magnitude,
    /// What a capacity absorbed; otherwise the value.
    pub effective: Magnitude,
    /// The running value once it has been applied.
    pub after: Magnitude,
    pub origin: T,
}

impl<T> Contribution<T> {
    pub(crate) fn new(bucket: usize, priority: i32, value: Magnitude, origin: T) -> Self {
        Self { bucket, priority, value, effective: value, after: Magnitude::ZERO, origin }
    }
}

/// The values that one bucket went through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BucketRun {
    pub bucket: usize,
    pub input: Magnitude,
    pub operated: Magnitude,
    pub bounded: Magnitude,
    pub output: Magnitude,
}

/// The influences of a bucket, for its formula; all zero when there are none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub count: Magnitude,
    pub sum: Magnitude,
    pub minimum: Magnitude,
    pub maximum: Magnitude,
}

/// What a bucket's formula can read of the calculation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BucketInputs {
    pub base: Magnitude,
    pub input: Magnitude,
    pub contributions: Summary,
}

impl<F> Pipeline<F> {
    /// `contributions` are sorted by bucket, then in the order in which they apply, and lie in selected stages.
    #[inline(always)]
    pub(crate) fn run<T>(
        &self,
        base: Magnitude,
        Pass { stages, rounds, is_signed, busy_buckets }: Pass,
        mut contributions: &mut [Contribution<T>],
        evaluate: impl Fn(&F, &BucketInputs) -> Result<Magnitude, Fault>,
        mut record: impl FnMut(BucketRun),
    ) -> Result<Magnitude, Fault> {
        let keep_sign = |value: Magnitude| match (self.keeps_sign, is_signed && base < 0.0) {
            (false, _) => value,
            (true, false) => value.max(Magnitude::ZERO),
            (true, true) => value.min(Magnitude::ZERO),
        };
        let (mut value, mut next) = (base, 0);
        loop {
            // Without an influence, any other bucket could only round the value or keep its sign.
            if let Some(busy) = busy_buckets
                && keep_sign(value) == value
                && (!rounds || value.is_whole())
            {
                let next_busy = busy.iter().copied().find(|bucket| *bucket >= next).unwrap_or(usize::MAX);
                next = contributions.first().map_or(next_busy, |first| first.bucket.min(next_busy));
            }
            let (index, Some(bucket)) = (next, self.buckets.get(next)) else { return Ok(value) };
            next += 1;
            if !stages.contains(bucket.stage) {
                continue;
            }
            let count = contributions.iter().take_while(|contribution| contribution.bucket == index).count();
            let offered;
            (offered, contributions) = contributions.split_at_mut(count);
            let operated = match &bucket.formula {
                Some(formula) => {
                    evaluate(formula, &BucketInputs { base, input: value, contributions: summarise(offered) })?
                }
                None if offered.is_empty() => value,
                None => bucket.operate(value, offered)?,
            };
            if !operated.is_finite() {
                fail!(
                    CalculationFailed,
                    "bucket `{}` of pipeline `{}` overflowed: its result is {PAST_THE_LIMIT}",
                    bucket.name,
                    self.name
                );
            }
            let bounded = bucket.finish.bound(keep_sign(operated));
            let output = match (rounds, self.keeps_sign && bounded < 0.0) {
                (false, _) => bounded,
                (true, false) => bucket.finish.round(bounded),
                // A loss rounds as the same amount would if it were subtracted.
                (true, true) => -bucket.finish.round(-bounded),
            };
            record(BucketRun { bucket: index, input: value, operated, bounded, output });
            value = output;
        }
    }

    pub(crate) fn has_floor(&self) -> bool {
        self.keeps_sign || self.buckets.iter().any(|bucket| bucket.finish.minimum.is_some_and(|least| least >= 0.0))
    }

    pub(crate) fn selected(&self, stages: StageSet) -> impl Iterator<Item = &Stage> {
        self.stages.iter().enumerate().filter(move |(position, _)| stages.contains(*position)).map(|(_, stage)| stage)
    }

    /// The value at the end of each stage that ran.
    pub(crate) fn checkpoints<'a>(&'a self, runs: &'a [BucketRun]) -> impl Iterator<Item = (&'a Stage, Magnitude)> {
        let stage_of = |run: &BucketRun| self.buckets[run.bucket].stage;
        runs.chunk_by(move |a, b| stage_of(a) == stage_of(b))
            .filter_map(<[_]>::last)
            .filter_map(move |last| Some((self.stages.get(stage_of(last))?, last.output)))
    }
}

fn summarise<T>(contributions: &[Contribution<T>]) -> Summary {
    let values = || contributions.iter().map(|contribution| contribution.value);
    Summary {
        count: Magnitude::from(contributions.len()),
        sum: values().fold(Magnitude::ZERO, |sum, value| sum + value),
        minimum: values().reduce(Magnitude::min).unwrap_or(Magnitude::ZERO),
        maximum: values().reduce(Magnitude::max).unwrap_or(Magnitude::ZERO),
    }
}

impl<F> Bucket<F> {
    /// Whether it can change a whole number that no influence touches.
    pub(crate) fn works_alone(&self) -> bool {
        self.formula.is_some() || self.finish.minimum.is_some() || self.finish.maximum.is_some()
    }

    #[inline(always)]
    fn operate<T>(&self, input: Magnitude, contributions: &mut [Contribution<T>]) -> Result<Magnitude, Fault> {
        let winner = if self.operation == Operation::Set { self.set_winner(contributions)? } else { 0 };
        let mut value = input;
        for (position, contribution) in contributions.iter_mut().enumerate() {
            let offered = contribution.value;
            match (self.operation, self.operation.apply(value, input, offered)) {
                (_, Some(applied)) => (value, contribution.effective) = applied,
                (Operation::ConsumeCapacity, None) => {
                    fail!(CalculationFailed, "bucket `{}` was offered a negative capacity, {offered}", self.name)
                }
                (Operation::Set, None) if position == winner => value = offered,
                _ => {}
            }
            contribution.after = value;
        }
        Ok(value)
    }

    /// Among equal priorities, the influence that sorts first wins.
    fn set_winner<T>(&self, contributions: &[Contribution<T>]) -> Result<usize, Fault> {
        Ok(match (self.set_conflict, contributions) {
            (SetConflict::ErrorOnMultiple, [_, _, ..]) => {
                fail!(
                    CalculationFailed,
                    "{} influences set bucket `{}`, which allows one",
                    contributions.len(),
                    self.name
                )
            }
            (SetConflict::LowestPriorityWins, [.., last]) => {
                contributions.partition_point(|contribution| contribution.priority > last.priority)
            }
            _ => 0,
        })
    }
}
