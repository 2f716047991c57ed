//! The stored form of payload lots.

use serde::{Deserialize, Serialize};

use super::{ensure, stored};
use crate::Magnitude;
use crate::calculation::{Quantity, Receipt, StageScope};
use crate::rules::{AttachmentRule, Rules};
use crate::state::{ActorId, Lot, LotValue, State};
use crate::{Error, Name};

stored! {
    struct StoredReceipt {
        pipeline: Name,
        stage: Name,
        scope: StageScope,
        /// The actor's position among the stored ones.
        context: Option<u32>,
    }

    enum StoredValue {
        Fixed { value: Magnitude, unit: Name, receipts: Vec<StoredReceipt> },
        Live(Option<Name>),
    }

    pub(super) struct StoredLot {
        pub attachment: u32,
        pub payload: Name,
        stacks: i32,
        source: Option<Name>,
        value: StoredValue,
    }
}

impl StoredLot {
    pub(super) fn of(rules: &Rules, state: &State, lot: &Lot) -> Self {
        let names = &rules.names;
        let receipt = |receipt: &Receipt| StoredReceipt {
            pipeline: names.pipelines[receipt.pipeline].clone(),
            stage: names.stages[receipt.stage].clone(),
            scope: receipt.scope,
            context: receipt.context,
        };
        Self {
            attachment: lot.attachment,
            payload: names.payloads[lot.payload].clone(),
            stacks: lot.stacks,
            source: lot.source.map(|source| state.name_of(rules, source).clone()),
            value: match &lot.value {
                LotValue::Fixed(fixed) => StoredValue::Fixed {
                    value: fixed.value,
                    unit: names.units[fixed.unit].clone(),
                    receipts: fixed.receipts.iter().map(receipt).collect(),
                },
                LotValue::Live(bound) => StoredValue::Live(bound.as_ref().map(|bound| bound.key.clone())),
            },
        }
    }

    /// Whether the lot means the same to `holder`, as another revision defines it. A fixed value does if the payload
    /// still has its unit, and still passes the stages that the value has passed.
    pub(super) fn carry(&mut self, rules: &Rules, holder: &AttachmentRule, hero: &dyn Fn(&Name) -> Name) -> bool {
        let names = &rules.names;
        let Some(payload) = holder.payloads.iter().find(|payload| names.payloads[payload.name] == self.payload) else {
            return false;
        };
        self.source = self.source.as_ref().map(hero);
        if let StoredValue::Fixed { unit, receipts, .. } = &mut self.value {
            let (pipeline, selected) = (&payload.calculation.pipeline.math, payload.calculation.stages);
            let is_passed = |receipt: &StoredReceipt| {
                let mut stages = pipeline.stages.iter().enumerate().filter(|(index, _)| selected.contains(*index));
                stages.any(|(_, stage)| names.stages[stage.id] == receipt.stage && stage.scope == receipt.scope)
            };
            if names.units[pipeline.unit] != *unit || !receipts.iter().all(is_passed) {
                return false;
            }
            receipts.iter_mut().for_each(|receipt| receipt.pipeline = names.pipelines[pipeline.id].clone());
        }
        self.restore(rules, |_| Ok(ActorId::FIRST_HERO)).is_ok()
    }

    pub(super) fn restore(&self, rules: &Rules, find: impl Fn(&Name) -> Result<ActorId, Error>) -> Result<Lot, Error> {
        ensure(self.stacks > 0, "a lot has no stacks")?;
        let names = &rules.names;
        let receipt = |stored: &StoredReceipt| {
            let (pipeline, stage) =
                (names.pipelines.require("pipeline", &stored.pipeline)?, names.stages.require("stage", &stored.stage)?);
            Ok(Receipt {
                pipeline,
                pipeline_fingerprint: rules.pipeline_fingerprints[pipeline],
                stage,
                scope: stored.scope,
                context: stored.context,
            })
        };
        let bound = |key: &Name| {
            rules.variants.compiler().bound_base(key).ok_or_else(|| Error::unknown("payload binding", key, None))
        };
        let value = match &self.value {
            StoredValue::Live(key) => LotValue::Live(key.as_ref().map(bound).transpose()?),
            StoredValue::Fixed { value, unit, receipts } => LotValue::Fixed(Quantity {
                value: *value,
                unit: names.units.require("unit", unit)?,
                revision: rules.short_revision(),
                receipts: receipts.iter().map(receipt).collect::<Result<_, Error>>()?,
            }),
        };
        let (payload, source) =
            (names.payloads.require("payload", &self.payload)?, self.source.as_ref().map(find).transpose()?);
        Ok(Lot { attachment: self.attachment, payload, stacks: self.stacks, source, value })
    }
}
