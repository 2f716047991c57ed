//! Builds the trace. Apart from counting steps, none of this exists under the other observers.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::calculate::Worked;
use super::memory::{Rolled, Thrown};
use super::scene::Share;
use super::sequence::Proc;
use super::{Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::Name;
use crate::calculation::{Quantity, Split};
use crate::record::{self, *};
use crate::rules::{self, Budget, Effect, RollDetail};
use crate::state::ActorId;
use crate::table::Id;

impl<O: Observer> Executor<'_, O> {
    #[inline]
    fn edit_step(&mut self, edit: impl FnOnce(&Self, &mut Step)) {
        if O::TRACE
            && let Some(mut step) = self.work.log.open_steps.pop()
        {
            edit(self, &mut step);
            self.work.log.open_steps.push(step);
        }
    }

    #[inline]
    pub(super) fn open_step(&mut self, proc: &Proc, scene: &Scene) -> Run {
        if O::TRACE {
            let effect = proc.sequence.effect;
            let step = Step {
                cause: self.cause(),
                place: effect.place.clone(),
                effect: effect.kind.as_str(),
                effect_id: effect.id.clone(),
                depth: self.nesting.saturating_sub(1),
                proc_id: proc.shared_id(),
                parent_proc_id: proc.sequence.parent.map(Proc::shared_id),
                repeat_index: proc.index,
                target_index: scene.target_index,
                source: self.name(scene.source),
                target: scene.target.map(|target| self.name(target)),
                ..Step::default()
            };
            self.work.log.open_steps.push(step);
        }
        self.spend(1)
    }

    #[inline]
    pub(super) fn close_step(&mut self, proc: &Proc, skip_reason: Option<SkipReason>) {
        if O::TRACE
            && let Some(mut step) = self.work.log.open_steps.pop()
        {
            let share = self.captured(proc).map(|(budget, slot)| ImpactShare {
                budget_id: budget.id,
                slot,
                value: budget.split.share(slot),
            });
            let trace = &mut self.work.log.trace;
            step.impact_shares.extend(share);
            step.skip_reason = skip_reason;
            step.state_hash = self.state.hash(self.rules, &()).to_string();
            step.previous_fingerprint =
                trace.steps.last().map_or(&trace.state_hash_before, |last| &last.fingerprint).clone();
            step.fingerprint = fingerprint(&step);
            trace.steps.push(step);
        }
    }

    pub(super) fn skip_step(&mut self, proc: &Proc, scene: &Scene, reason: SkipReason) -> Run {
        self.open_step(proc, scene).map(|()| self.close_step(proc, Some(reason)))
    }

    /// Gives the open step the events from position `first` on.
    #[inline]
    pub(super) fn trace_records(&mut self, first: usize) {
        self.edit_step(|executor, step| {
            step.records = executor.work.log.events.iter().skip(first).map(|event| event.kind.clone()).collect()
        });
    }

    fn roll_record(&self, input_id: Option<Name>, scope: impl Debug, thrown: Thrown) -> RollRecord {
        let crate::random::Roll { probability, success, draw } = thrown.roll;
        let (names, scope) = (&self.rules.names, format!("{scope:?}"));
        let (mut values, mut checkpoints) = (BTreeMap::new(), BTreeMap::new());
        for &(detail, value) in thrown.details(&self.work.memory) {
            match detail {
                RollDetail::Capture(name) => values.insert(names.captures[name].clone(), value),
                RollDetail::Checkpoint(stage) => checkpoints.insert(names.stages[stage].clone(), value),
            };
        }
        RollRecord { input_id, scope, scope_id: thrown.serial, probability, draw, success, values, checkpoints }
    }

    #[inline]
    pub(super) fn trace_chance(&mut self, effect: &Effect, thrown: Thrown) {
        self.edit_step(|executor, step| step.chance = Some(executor.roll_record(None, effect.chance_scope, thrown)));
    }

    #[inline]
    pub(super) fn trace_random_input(&mut self, Rolled { name, scope, thrown }: Rolled) {
        self.edit_step(|executor, step| {
            step.random_inputs.push(executor.roll_record(Some(executor.rules.names.rolls[name].clone()), scope, thrown))
        });
    }

    /// Its capture is the latest calculation.
    #[inline]
    pub(super) fn trace_budget(&mut self, budget_id: u32, budget: &Budget, total: Magnitude, split: Split) {
        self.edit_step(|executor, step| {
            let calculation = executor.work.log.trace.calculations.len() as u32 - 1;
            let shares = (0..split.count).map(|slot| split.share(slot)).collect();
            step.sequence_budgets.push(SequenceBudget {
                budget_id,
                calculation,
                total,
                allocation: budget.allocation,
                shares,
            });
        });
    }

    #[inline]
    pub(super) fn trace_calculation(
        &mut self,
        purpose: &dyn Debug,
        calculation: &rules::Calculation,
        worked: &Worked,
        share: Option<&Share>,
        scene: &Scene,
    ) {
        if O::TRACE {
            let mut record = self.calculation_record(format!("{purpose:?}"), calculation, worked, share, scene);
            record.quantity.calculation_fingerprint = fingerprint(&record);
            let index = self.work.log.trace.calculations.len() as u32;
            self.work.log.trace.calculations.push(record);
            self.edit_step(|_, step| step.calculations.push(index));
        }
    }

    fn calculation_record(
        &self,
        parameter: String,
        calculation: &rules::Calculation,
        worked: &Worked,
        share: Option<&Share>,
        scene: &Scene,
    ) -> record::Calculation {
        let (names, pipeline) = (&self.rules.names, &calculation.pipeline.math);
        let value_policy = calculation.conversion.unwrap_or_default();
        let value = value_policy.shape(worked.unconverted);
        let buckets = worked.runs.iter().map(|run| {
            let bucket = &pipeline.buckets[run.bucket];
            let contributions =
                worked.contributions.iter().filter(|own| own.bucket == run.bucket).map(|own| ContributionRecord {
                    influence_id: own.origin.influence.id.clone(),
                    source_kind: own.origin.influence.source.kind,
                    source_id: own.origin.influence.source.id.clone(),
                    priority: own.priority,
                    value: own.value,
                    effective_value: own.effective,
                });
            BucketRecord {
                bucket_id: bucket.name.clone(),
                stage_id: pipeline.stages.get(bucket.stage).map(|stage| stage.name.clone()),
                operation: bucket.operation,
                input: run.input,
                contributions: contributions.collect(),
                output: run.output,
            }
        });
        let mut tags: Vec<Name> = calculation.tags.iter().map(|tag| names.tags.name(tag).into()).collect();
        tags.sort();
        let so_far = share.and_then(|share| share.account.clone()).unwrap_or_else(|| Account::starting_at(worked.base));
        record::Calculation {
            parameter,
            pipeline_id: pipeline.name.clone(),
            channel: names.channels[calculation.pipeline.channel].clone(),
            tags,
            capture_only: calculation.capture_only,
            base: worked.base,
            buckets: buckets.collect(),
            checkpoints: pipeline.checkpoints(&worked.runs).map(|(stage, value)| (stage.name.clone(), value)).collect(),
            unconverted_value: worked.unconverted,
            value_policy,
            value,
            remainder: worked.unconverted - value,
            quantity: self.quantity_record(&self.reader().quantity(
                calculation,
                value,
                share.map(|share| &share.quantity),
                scene,
            )),
            account: so_far.through(calculation, worked),
        }
    }

    fn quantity_record(&self, quantity: &Quantity) -> QuantityRecord {
        let names = &self.rules.names;
        let receipts = quantity.receipts.iter().map(|receipt| ReceiptRecord {
            pipeline_id: names.pipelines[receipt.pipeline].clone(),
            pipeline_fingerprint: format!("{:016x}", receipt.pipeline_fingerprint),
            stage_id: names.stages[receipt.stage].clone(),
            scope: receipt.scope,
            context_id: receipt
                .context
                .filter(|actor| (*actor as usize) < self.state.actors.len())
                .map(|actor| self.name(ActorId::from_index(actor as usize)))
                .unwrap_or_default(),
        });
        QuantityRecord {
            value: quantity.value,
            unit_id: names.units[quantity.unit].clone(),
            content_revision: self.rules.revision_text(),
            calculation_fingerprint: String::new(),
            incorporated_stages: receipts.collect(),
        }
    }
}
