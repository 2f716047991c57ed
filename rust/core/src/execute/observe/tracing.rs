//! Builds the trace. Apart from counting steps, none of this exists under the other observers.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::calculation::{Quantity, Split};
use crate::execute::effect::Proc;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Rolled, Share, Thrown, Working};
use crate::record::{self, *};
use crate::rules::{self, Budget, Effect, RollDetail};
use crate::state::ActorId;
use crate::table::Id;
use crate::{Magnitude, Name};

impl<O: Observer> Executor<'_, O> {
    #[inline(always)]
    fn edit_step(&mut self, edit: impl FnOnce(&Self, &mut Step)) {
        if O::TRACE {
            self.edit_step_record(edit);
        }
    }

    #[inline(never)]
    fn edit_step_record(&mut self, edit: impl FnOnce(&Self, &mut Step)) {
        if let Some(mut step) = self.writer.space.recorder.open_steps.pop() {
            edit(self, &mut step);
            self.writer.space.recorder.open_steps.push(step);
        }
    }

    #[inline(always)]
    pub(crate) fn open_step(&mut self, proc: &Proc, context: &Context) -> ExecResult {
        if O::TRACE {
            self.begin_step_record(proc, context);
        }
        self.spend(1)
    }

    #[inline(always)]
    pub(crate) fn close_step(&mut self, proc: &Proc, skip_reason: Option<SkipReason>) {
        if O::TRACE {
            self.end_step_record(proc, skip_reason);
        }
    }

    // A record is large, so these two are kept out of the frames of the executor's recursion.
    #[inline(never)]
    fn begin_step_record(&mut self, proc: &Proc, context: &Context) {
        let effect = proc.sequence.effect;
        let step = Step {
            cause: self.writer.cause(),
            place: effect.place.clone(),
            effect: effect.kind.as_str(),
            effect_id: effect.id.clone(),
            depth: self.frame.nesting.saturating_sub(1),
            proc_id: proc.shared_id(),
            parent_proc_id: proc.sequence.parent.map(Proc::shared_id),
            repeat_index: proc.index,
            target_index: context.target_index,
            source: self.writer.name(context.source),
            target: context.target.map(|target| self.writer.name(target)),
            ..Step::default()
        };
        self.writer.space.recorder.open_steps.push(step);
    }

    #[inline(never)]
    fn end_step_record(&mut self, proc: &Proc, skip_reason: Option<SkipReason>) {
        if let Some(mut step) = self.writer.space.recorder.open_steps.pop() {
            let share = self.captured(proc).map(|(budget, slot)| ImpactShare {
                budget_id: budget.id,
                slot,
                value: budget.split.share(slot),
            });

            step.impact_shares.extend(share);
            step.skip_reason = skip_reason;
            step.state_hash = self.state().hash(self.rules, &()).to_string();
            let trace = &mut self.writer.space.recorder.trace;
            step.previous_fingerprint =
                trace.steps.last().map_or(&trace.state_hash_before, |last| &last.fingerprint).clone();
            step.fingerprint = fingerprint(&step);
            trace.steps.push(step);
        }
    }

    pub(crate) fn skip_step(&mut self, proc: &Proc, context: &Context, reason: SkipReason) -> ExecResult {
        self.open_step(proc, context).map(|()| self.close_step(proc, Some(reason)))
    }

    /// Gives the open step the events from position `first` on.
    #[inline]
    pub(crate) fn trace_records(&mut self, first: usize) {
        self.edit_step(|executor, step| {
            step.records = executor.writer.space.recorder.told_since(first, executor.state().head.viewer)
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
    pub(crate) fn trace_chance(&mut self, effect: &Effect, thrown: Thrown) {
        self.edit_step(|executor, step| step.chance = Some(executor.roll_record(None, effect.chance_scope, thrown)));
    }

    #[inline]
    pub(crate) fn trace_random_input(&mut self, Rolled { name, scope, thrown }: Rolled) {
        self.edit_step(|executor, step| {
            step.random_inputs.push(executor.roll_record(Some(executor.rules.names.rolls[name].clone()), scope, thrown))
        });
    }

    /// Its capture is the latest calculation.
    #[inline]
    pub(crate) fn trace_budget(&mut self, budget_id: u32, budget: &Budget, total: Magnitude, split: Split) {
        self.edit_step(|executor, step| {
            let calculation = executor.writer.space.recorder.trace.calculations.len() as u32 - 1;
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
    pub(crate) fn trace_calculation(
        &mut self,
        purpose: &dyn Debug,
        calculation: &rules::Calculation,
        working: &Working,
        share: Option<&Share>,
        context: &Context,
    ) {
        if O::TRACE {
            let mut record = self.calculation_record(format!("{purpose:?}"), calculation, working, share, context);
            record.quantity.calculation_fingerprint = fingerprint(&record);
            let index = self.writer.space.recorder.trace.calculations.len() as u32;
            self.writer.space.recorder.trace.calculations.push(record);
            self.edit_step(|_, step| step.calculations.push(index));
        }
    }

    fn calculation_record(
        &self,
        parameter: String,
        calculation: &rules::Calculation,
        working: &Working,
        share: Option<&Share>,
        context: &Context,
    ) -> record::Calculation {
        let (names, pipeline) = (&self.rules.names, &calculation.pipeline.math);
        let value_policy = calculation.conversion.unwrap_or_default();
        let value = value_policy.shape(working.unconverted);
        let buckets = working.runs.iter().map(|run| {
            let bucket = &pipeline.buckets[run.bucket];
            let contributions =
                working.contributions.iter().filter(|contribution| contribution.bucket == run.bucket).map(
                    |contribution| ContributionRecord {
                        influence_id: contribution.origin.influence.id.clone(),
                        source_kind: contribution.origin.influence.source.kind,
                        source_id: contribution.origin.influence.source.id.clone(),
                        priority: contribution.priority,
                        value: contribution.value,
                        effective_value: contribution.effective,
                    },
                );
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
        let so_far =
            share.and_then(|share| share.account.clone()).unwrap_or_else(|| Account::starting_at(working.base));
        record::Calculation {
            parameter,
            pipeline_id: pipeline.name.clone(),
            channel: names.channels[calculation.pipeline.channel].clone(),
            tags,
            capture_only: calculation.capture_only,
            base: working.base,
            buckets: buckets.collect(),
            checkpoints: pipeline
                .checkpoints(&working.runs)
                .map(|(stage, value)| (stage.name.clone(), value))
                .collect(),
            unconverted_value: working.unconverted,
            value_policy,
            value,
            remainder: working.unconverted - value,
            quantity: self.quantity_record(&self.reader().quantity(
                calculation,
                value,
                share.map(|share| &share.quantity),
                context,
            )),
            account: so_far.through(calculation, working),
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
                .filter(|actor| (*actor as usize) < self.state().actors.len())
                .map(|actor| self.writer.name(ActorId::from_index(actor as usize)))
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
