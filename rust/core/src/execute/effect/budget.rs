//! Sequence budgets: captured once, when the first impact needs one, and divided among the repeats.

use super::Proc;
use crate::calculation::{Quantity, Split};
use crate::definitions::DistributionScope;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Reader, Share, Working};
use crate::record::Account;
use crate::rules::*;

#[derive(Clone, Debug)]
pub(crate) struct CapturedBudget {
    pub id: u32,
    /// The sequence whose repeats share it.
    pub sequence: u32,
    node: u32,
    quantity: Quantity,
    pub split: Split,
    /// Only when events are observed.
    account: Option<Account>,
}

impl<'a, 's> Proc<'a, 's> {
    /// The repeat whose index picks this impact's share.
    fn sharing(&'s self, budget: &Budget) -> &'s Proc<'a, 's> {
        match (budget.scope, self.sequence.parent) {
            (DistributionScope::ParentSequence, Some(parent)) => parent,
            _ => self,
        }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// The effect's budget, if it has one and it has been captured, and this impact's slot in it.
    pub(crate) fn captured(&self, proc: &Proc) -> Option<(&CapturedBudget, u32)> {
        let effect = proc.sequence.effect;
        let sharing = proc.sharing(effect.distributed()?.1);
        let captured = self
            .work
            .budgets
            .iter()
            .rfind(|budget| (budget.sequence, budget.node) == (sharing.sequence.id, effect.node))?;
        Some((captured, sharing.index))
    }

    #[inline(never)]
    pub(crate) fn share(&mut self, proc: &Proc<'a, '_>, context: &Context) -> ExecResult<Option<Share>> {
        let Some((number, budget)) = proc.sequence.effect.distributed() else { return Ok(None) };
        if self.captured(proc).is_none() {
            self.capture_budget(proc, number, budget, context)?;
        }
        Ok(self.captured(proc).map(|(captured, slot)| {
            let value = captured.split.share(slot);
            let account = captured.account.clone().map(|account| account.divided(captured.split.count, value));
            Share { quantity: Quantity { value, ..captured.quantity.clone() }, account }
        }))
    }

    fn capture_budget(
        &mut self,
        proc: &Proc<'a, '_>,
        number: &'a Number,
        budget: &'a Budget,
        context: &Context,
    ) -> ExecResult {
        let sequence = proc.sharing(budget).sequence;
        self.spend(1 + sequence.count)?;
        let context = &Context { target: None, is_capture: true, ..*context };
        let input = number.input.map(|input| self.input(input, context)).transpose()?;
        // A skipped impact changes nothing, so at an effect's own first capture the state is still that of its entry.
        let reader = sequence
            .entry
            .map_or(self.world(context), |entry| Reader { state: &self.work.snapshots[entry], ..self.reader() });
        let base = input.as_ref().map_or_else(
            || reader.amount(&number.base, context),
            |input| reader.admit(&budget.capture, input, context),
        )?;
        let mut working = Working::new(base);

        proc.sequence.effect.check_base(&budget.capture, working.base)?;
        reader.calculate(&budget.capture, context, O::DETAIL, &mut working)?;
        let quantity = reader.quantity(
            &budget.capture,
            budget.capture.convert(working.unconverted)?,
            input.as_ref().map(|input| &input.quantity),
            context,
        );
        let split = budget.allocation.split(&quantity, sequence.count)?;
        let account = O::EVENTS.then(|| Account::starting_at(working.base).through(&budget.capture, &working));
        let id = self.frame.next_serial();
        self.trace_calculation(&number.parameter, &budget.capture, &working, input.as_ref(), context);
        self.trace_budget(id, budget, quantity.value, split);
        self.work.budgets.push(CapturedBudget {
            id,
            sequence: sequence.id,
            node: proc.sequence.effect.node,
            quantity,
            split,
            account,
        });
        Ok(())
    }
}
