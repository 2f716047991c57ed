//! How each number of an effect is calculated.

use std::sync::Arc;

use cardwright_tags::TagMask;
use serde::Serialize;

use super::{BucketName, CaptureName, ChannelId, Formula, ResourceId, RollName, Slot, StatId, TagFilter};
use crate::Magnitude;
use crate::calculation::{Allocation, Conversion, Pipeline, StageSet};
use crate::definitions::{DistributionScope, InfluenceScope, Missing, Parameter, ResourceField, RollScope, Settlement};
use crate::table::Name;

/// The kind of definition that something came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SourceKind {
    /// The mode, or the turn order itself.
    #[default]
    Mode,
    /// A card.
    Card,
    /// An action taken without a card.
    Action,
    /// A status.
    Status,
    /// A modifier.
    Modifier,
    /// A relic.
    Relic,
    /// A resource: its regeneration, or a binding to it.
    Resource,
    /// A binding to a stat.
    Stat,
    /// A zone flow run by a boundary.
    Flow,
    /// An entity.
    Entity,
    /// A tag rule.
    TagRule,
    /// A card upgrade.
    Upgrade,
}

/// A definition, as explanations and events name it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub kind: SourceKind,
    pub id: Name,
    /// The display name, or else the id.
    pub name: Name,
}

#[derive(Debug)]
pub(crate) struct PipelineRule {
    pub math: Pipeline<Formula>,
    pub channel: ChannelId,
    /// Its bucket of each name, as far as the last name that it has.
    pub buckets_by_name: Vec<Option<u32>>,
    pub bindings: Vec<Arc<Influence>>,
    pub rounds_only: TagMask,
}

impl PipelineRule {
    pub(crate) fn rounds(&self, tags: &TagMask) -> bool {
        self.rounds_only.is_empty() || self.rounds_only.intersects(tags)
    }

    #[inline]
    pub(crate) fn bucket(&self, name: BucketName) -> Option<usize> {
        self.buckets_by_name.get(crate::table::Id::index(name)).copied().flatten().map(|index| index as usize)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Influence {
    pub id: Name,
    /// Sorts before the id. Only bindings and card components have one.
    pub has_order_key: bool,

    pub source: Label,
    pub channel: ChannelId,
    pub bucket: BucketName,
    pub priority: i32,
    pub filter: TagFilter,
    pub scope: InfluenceScope,
    pub value: InfluenceValue,
}

#[derive(Clone, Debug)]
pub(crate) enum InfluenceValue {
    Literal { value: Magnitude, per_stack: bool },
    Formula(Formula),
    Bound { to: BoundValue, scale: Magnitude, offset: Magnitude, missing: Missing, settlement: Option<Settlement> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BoundValue {
    Resource(ResourceId, ResourceField),
    Stat(StatId),
}

impl Influence {
    /// The order within a bucket: priority descending, then order key, then id.
    pub(crate) fn order(&self) -> impl Ord {
        (std::cmp::Reverse(self.priority), self.has_order_key, &*self.id)
    }

    pub(crate) fn settlement(&self) -> Option<(ResourceId, &Settlement)> {
        match &self.value {
            InfluenceValue::Bound { to: BoundValue::Resource(resource, _), settlement: Some(settlement), .. } => {
                Some((*resource, settlement))
            }
            _ => None,
        }
    }
}

/// One use of a pipeline, with everything about it that is known before play.
#[derive(Clone, Debug)]
pub(crate) struct Calculation {
    pub pipeline: Arc<PipelineRule>,
    pub stages: StageSet,
    /// See [`Pass`](crate::calculation::Pass).
    pub rounds: bool,
    pub is_signed: bool,
    pub tags: TagMask,
    /// The bindings and the influences of the mode and the card that pass the filters, each with its bucket.
    pub fixed: Arc<[(usize, Arc<Influence>)]>,
    /// Shared by the calculations that differ only in what follows.
    pub plan: Arc<std::sync::OnceLock<super::Plan>>,
    pub conversion: Option<Conversion>,
    pub capture_only: bool,
}

impl Calculation {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let buckets = self.pipeline.math.buckets.iter().filter(|bucket| self.stages.contains(bucket.stage));
        let influences = self.fixed.iter().filter_map(|(_, influence)| match &influence.value {
            InfluenceValue::Formula(formula) => Some(formula),
            _ => None,
        });
        buckets.filter_map(|bucket| bucket.formula.as_ref()).chain(influences)
    }
}

/// A literal plus a formula.
#[derive(Clone, Debug, Default)]
pub(crate) struct Amount {
    pub flat: Magnitude,
    pub formula: Option<Formula>,
}

#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub parameter: Parameter,
    pub base: Amount,
    /// It replaces the base.
    pub input: Option<super::Input>,
    /// With a budget, the stages that each share goes through.
    pub calculation: Calculation,
    pub budget: Option<Box<Budget>>,
    pub skips_at_zero: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub scope: DistributionScope,
    pub capture: Calculation,
    pub allocation: Allocation,
}

#[derive(Clone, Debug)]
pub(crate) struct RollRule {
    pub name: RollName,
    pub scope: RollScope,
    pub slot: Slot,
    pub odds: Odds,
}

#[derive(Clone, Debug)]
pub(crate) enum Odds {
    Fixed(Magnitude),
    Calculated { probability: Box<Number>, captures: Vec<(CaptureName, Number)>, sees_target: bool },
}

impl RollRule {
    /// What formulas can read of its probability's calculation.
    pub(crate) fn details(&self) -> impl Iterator<Item = super::RollDetail> {
        let calculated = match &self.odds {
            Odds::Fixed(_) => None,
            Odds::Calculated { probability, captures, .. } => Some((&probability.calculation, captures)),
        };
        calculated.into_iter().flat_map(|(calculation, captures)| {
            let stages = calculation.pipeline.math.selected(calculation.stages);
            let captures = captures.iter().map(|(name, _)| super::RollDetail::Capture(*name));
            captures.chain(stages.map(|stage| super::RollDetail::Checkpoint(stage.id)))
        })
    }
}
