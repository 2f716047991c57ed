//! A calculated number with receipts for the stages that it has passed, so that none is applied twice.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Pipeline, PipelineId, StageId, StageScope, StageSet, UnitId};
use crate::Magnitude;
use crate::error::{Fault, fail};

/// Whom and what a calculation is for. The numbers are opaque here.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parties {
    pub revision: u64,
    pub actor: Option<u32>,
    pub target: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Receipt {
    pub pipeline: PipelineId,
    pub pipeline_fingerprint: u64,
    pub stage: StageId,
    pub scope: StageScope,
    /// None for a shared stage.
    pub context: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Quantity {
    pub value: Magnitude,
    pub unit: UnitId,
    pub revision: u64,
    pub receipts: SmallVec<[Receipt; 3]>,
}

impl Parties {
    fn of(&self, scope: StageScope) -> Option<u32> {
        match scope {
            StageScope::Shared => None,
            StageScope::Actor => self.actor,
            StageScope::Target => self.target,
        }
    }
}

impl Quantity {
    /// Adds this, `times` over, to a sum, which keeps the receipts of both.
    pub(crate) fn added_to(self, sum: Option<Self>, times: Magnitude) -> Result<Self, Fault> {
        let mut sum = sum.unwrap_or_else(|| Self { value: Magnitude::ZERO, ..self.clone() });
        sum.value += self.value * times;
        if sum.unit != self.unit || !sum.value.is_finite() {
            fail!(IncompatibleQuantity, "the quantities have different units, or their sum overflows");
        }
        for receipt in self.receipts {
            if !sum.receipts.iter().any(|kept| (kept.stage, kept.context) == (receipt.stage, receipt.context)) {
                sum.receipts.push(receipt);
            }
        }
        Ok(sum)
    }

    pub(super) fn check_receipts(&self) -> Result<(), Fault> {
        if self.receipts.is_empty() {
            fail!(IncompatibleQuantity, "the quantity has passed no stage, so it cannot be carried onward");
        }
        for (index, receipt) in self.receipts.iter().enumerate() {
            if receipt.context.is_none() != (receipt.scope == StageScope::Shared) {
                fail!(IncompatibleQuantity, "a receipt's context does not fit its scope");
            }
            if self.receipts[..index]
                .iter()
                .any(|other| (other.stage, other.context) == (receipt.stage, receipt.context))
            {
                fail!(IncompatibleQuantity, "the quantity has two receipts for one stage and context");
            }
        }
        Ok(())
    }
}

impl<F> Pipeline<F> {
    /// Whether `input` may go through the selected stages.
    pub(crate) fn admit(&self, input: &Quantity, stages: StageSet, parties: Parties) -> Result<(), Fault> {
        let pipeline = &self.name;
        if self.stages.is_empty() {
            fail!(IncompatibleQuantity, "pipeline `{pipeline}` has no stages, so it cannot take a quantity");
        }
        if input.unit != self.unit {
            fail!(IncompatibleQuantity, "the quantity has another unit than pipeline `{pipeline}`");
        }
        if input.revision != parties.revision {
            fail!(IncompatibleQuantity, "the quantity comes from another content revision");
        }
        input.check_receipts()?;
        for receipt in &input.receipts {
            if receipt.pipeline == self.id && receipt.pipeline_fingerprint != self.fingerprint {
                fail!(IncompatibleQuantity, "pipeline `{pipeline}` has changed since it made the quantity");
            }
            let Some(position) = self.stages.iter().position(|stage| stage.id == receipt.stage) else { continue };
            let stage = &self.stages[position];
            if stage.scope != receipt.scope {
                fail!(IncompatibleQuantity, "stage `{}` has another scope in pipeline `{pipeline}`", stage.name);
            }
            if stages.contains(position) && receipt.context == parties.of(stage.scope) {
                fail!(IncompatibleQuantity, "stage `{}` has already been applied in this context", stage.name);
            }
        }
        Ok(())
    }

    /// The result of running the selected stages, on `input` if there was one.
    pub(crate) fn quantity(
        &self,
        value: Magnitude,
        input: Option<&Quantity>,
        stages: StageSet,
        parties: Parties,
    ) -> Quantity {
        let mut receipts = input.map(|input| input.receipts.clone()).unwrap_or_default();
        receipts.extend(self.selected(stages).map(|stage| Receipt {
            pipeline: self.id,
            pipeline_fingerprint: self.fingerprint,
            stage: stage.id,
            scope: stage.scope,
            context: parties.of(stage.scope),
        }));
        Quantity { value, unit: self.unit, revision: parties.revision, receipts }
    }
}
