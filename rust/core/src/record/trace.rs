//! Every step and calculation of a command. It shows rolls and hidden cards' effects, so it is for tools.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Account, Cause, EventKind};
use crate::Magnitude;
use crate::calculation::{Allocation, Conversion, Operation, StageScope};
use crate::{Name, SourceKind};

/// Why a step applied nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkipReason {
    /// The tag gate.
    Tags,
    /// The chance roll failed.
    Chance,
    /// The condition did not hold.
    Condition,
    /// The target is gone.
    TargetDefeated,
    /// The target or the performer is gone, so the remaining repeats are dropped.
    RepeatStopped,
    /// There were no stacks or repeats to apply.
    ZeroContribution,
    /// The execution scope's one attempt was used.
    ScopeAlreadyAttempted,
    /// The recipe has been attempted in this action.
    AlreadyAttempted,
    /// The recipe found nothing to take.
    EmptySelection,
    /// What the recipe would take has changed since the action began.
    SelectionChanged,
    /// An interceptor cancelled it.
    Cancelled,
    /// A tag rule makes the target immune.
    Immune,
}

/// The record of one command.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trace {
    /// Each impact, applied or skipped, in the order in which they were decided.
    pub steps: Vec<Step>,
    /// Each run of a pipeline. A budget's capture is here once.
    pub calculations: Vec<Calculation>,
    /// Each hop of overflow, and each decision to stop.
    pub continuations: Vec<ContinuationRecord>,
    /// The state before the command: the start of the steps' chain.
    pub state_hash_before: String,
    /// The state after it.
    pub state_hash_after: String,
    /// Covers all of the above.
    pub fingerprint: String,
}

/// One impact, applied or skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// The card, action or trigger.
    pub cause: Cause,
    /// Where the effect is written, such as `cards.smash.effects[0]`.
    pub place: Name,
    /// The effect's type.
    pub effect: &'static str,
    /// Its `effectId`.
    pub effect_id: Option<Name>,
    /// How many effects and reactions it lies within.
    pub depth: u32,
    /// The repeat that it belongs to; unique within the command.
    pub proc_id: u32,
    /// The parent's repeat.
    pub parent_proc_id: Option<u32>,
    /// From 0.
    pub repeat_index: u32,
    /// From 0.
    pub target_index: u32,
    /// The acting actor.
    pub source: Name,
    /// None if there was nobody to hit.
    pub target: Option<Name>,
    /// None if it applied.
    pub skip_reason: Option<SkipReason>,
    /// The roll for `chance`, where that is below 1.
    pub chance: Option<RollRecord>,
    /// The effect's random inputs.
    pub random_inputs: Vec<RollRecord>,
    /// The budget that this step captured, if it was the first to need it.
    pub sequence_budgets: Vec<SequenceBudget>,
    /// This step's share of a budget.
    pub impact_shares: Vec<ImpactShare>,
    /// Indexes into the trace's calculations.
    pub calculations: Vec<u32>,
    /// The changes that it made: settlements first.
    pub records: Vec<EventKind>,
    /// The state after it.
    pub state_hash: String,
    /// The fingerprint of the step before, or the command's first state hash.
    pub previous_fingerprint: String,
    /// Covers all of the above.
    pub fingerprint: String,
}

/// Why overflow went no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ContinuationStop {
    /// The impact itself did not defeat its target.
    NoCausalDefeat,
    /// It has made all its hops.
    HopLimit,
    /// Nothing was left.
    NoOverflow,
    /// No living enemy is unvisited.
    NoNextTarget,
}

/// What became of one impact's overflow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContinuationRecord {
    /// The impact's target.
    pub from: Name,
    /// The next one, if it hopped.
    pub to: Option<Name>,
    /// What was left, if it came to working that out.
    pub overflow: Option<Magnitude>,
    /// None if it hopped.
    pub stop_reason: Option<ContinuationStop>,
}

/// A chance or a random input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RollRecord {
    /// None for the effect's own chance.
    pub input_id: Option<Name>,
    /// The scope, as content spells it.
    pub scope: String,
    /// Records with the same value here share one roll.
    pub scope_id: u32,
    /// From 0 to 1.
    pub probability: Magnitude,
    /// None where the outcome was certain. The roll succeeds below the probability.
    pub draw: Option<f64>,
    /// The outcome.
    pub success: bool,
    /// The probability's captures.
    pub values: BTreeMap<Name, Magnitude>,
    /// The value after each of the probability's stages.
    pub checkpoints: BTreeMap<Name, Magnitude>,
}

/// A captured and divided budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SequenceBudget {
    /// Unique within the command.
    pub budget_id: u32,
    /// The index of its capture among the calculations.
    pub calculation: u32,
    /// What was divided.
    pub total: Magnitude,
    /// How.
    pub allocation: Allocation,
    /// Every slot's share, applied or not.
    pub shares: Vec<Magnitude>,
}

/// The slot of a budget that a step stands for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ImpactShare {
    /// The budget.
    pub budget_id: u32,
    /// From 0.
    pub slot: u32,
    /// The share, before the target's stages.
    pub value: Magnitude,
}

/// One run of a pipeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Calculation {
    /// The parameter that it is for, or `Probability`, `Capture`, `Payload` or `Overflow`.
    pub parameter: String,
    /// The pipeline.
    pub pipeline_id: Name,
    /// Its channel.
    pub channel: Name,
    /// The tags that influences were filtered by, with their ancestors.
    pub tags: Vec<Name>,
    /// Whether it settles nothing.
    pub capture_only: bool,
    /// What went in.
    pub base: Magnitude,
    /// The buckets that ran.
    pub buckets: Vec<BucketRecord>,
    /// The value after each stage that ran.
    pub checkpoints: BTreeMap<Name, Magnitude>,
    /// What came out of the last bucket.
    pub unconverted_value: Magnitude,
    /// The parameter's conversion.
    pub value_policy: Conversion,
    /// The result.
    pub value: Magnitude,
    /// `unconverted_value - value`. Nothing hands it on.
    pub remainder: Magnitude,
    /// The result with its receipts.
    pub quantity: QuantityRecord,
    /// The same, for people.
    pub account: Account,
}

/// One bucket's run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BucketRecord {
    /// The bucket.
    pub bucket_id: Name,
    /// Its stage.
    pub stage_id: Option<Name>,
    /// Its operation.
    pub operation: Operation,
    /// What went in.
    pub input: Magnitude,
    /// In the order applied.
    pub contributions: Vec<ContributionRecord>,
    /// After bounds and rounding.
    pub output: Magnitude,
}

/// One influence's part in a bucket.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContributionRecord {
    /// The influence, binding or component.
    pub influence_id: Name,
    /// The kind of definition that it belongs to.
    pub source_kind: SourceKind,
    /// That definition.
    pub source_id: Name,
    /// Its priority.
    pub priority: i32,
    /// What it offered.
    pub value: Magnitude,
    /// What of that was used.
    pub effective_value: Magnitude,
}

/// A result that can be carried to further stages.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct QuantityRecord {
    /// The number.
    pub value: Magnitude,
    /// Its unit.
    pub unit_id: Name,
    /// The content that made it.
    pub content_revision: String,
    /// Covers the whole calculation.
    pub calculation_fingerprint: String,
    /// The stages that it has passed, in this calculation and in those that fed it.
    pub incorporated_stages: Vec<ReceiptRecord>,
}

/// Proof that a stage was applied in one context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReceiptRecord {
    /// The pipeline that ran it.
    pub pipeline_id: Name,
    /// That pipeline's definition.
    pub pipeline_fingerprint: String,
    /// The stage.
    pub stage_id: Name,
    /// Its scope.
    pub scope: StageScope,
    /// The actor that it was about; empty for a shared stage.
    pub context_id: Name,
}

/// BLAKE3 of a record's JSON, taken while the record's own fingerprint is still empty.
pub(crate) fn fingerprint(record: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(record).unwrap_or_default()).to_string()
}
