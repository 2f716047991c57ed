//! Sequence budgets: captured once, when the first impact needs one, and divided among the repeats.

use super::calculate::Worked;
use super::scene::Share;
use super::sequence::Proc;
use super::{Executor, Observer, Reader, Run, Scene};
use crate::calculation::{Quantity, Split};
use crate::definitions::DistributionScope;
use crate::record::Account;
use crate::rules::{Budget, Number};

#[derive(Clone, Debug)]
pub(super) struct Captured {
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
    pub(super) fn captured(&self, proc: &Proc) -> Option<(&Captured, u32)> {
        let effect = proc.sequence.effect;
        let sharing = proc.sharing(effect.distributed()?.1);
        let captured =
            self.work.budgets.iter().rfind(|own| (own.sequence, own.node) == (sharing.sequence.id, effect.node))?;
        Some((captured, sharing.index))
    }

    #[inline]
    pub(super) fn share(&mut self, proc: &Proc<'a, '_>, scene: &Scene) -> Run<Option<Share>> {
        let Some((number, budget)) = proc.sequence.effect.distributed() else { return Ok(None) };
        if self.captured(proc).is_none() {
            self.capture_budget(proc, number, budget, scene)?;
        }
        Ok(self.captured(proc).map(|(captured, slot)| {
            let value = captured.split.share(slot);
            let account = captured.account.clone().map(|account| account.divided(captured.split.count, value));
            Share { quantity: Quantity { value, ..captured.quantity.clone() }, account }
        }))
    }

    fn capture_budget(&mut self, proc: &Proc<'a, '_>, number: &'a Number, budget: &'a Budget, scene: &Scene) -> Run {
        let sequence = proc.sharing(budget).sequence;
        self.spend(1 + sequence.count)?;
        let scene = &Scene { target: None, is_capture: true, ..*scene };
        let input = number.input.map(|input| self.input(input, scene)).transpose()?;
        // A skipped impact changes nothing, so at an effect's own first capture the state is still that of its entry.
        let reader = sequence
            .entry
            .map_or(self.world(scene), |entry| Reader { state: &self.work.snapshots[entry], ..self.reader() });
        let base = input
            .as_ref()
            .map_or_else(|| reader.amount(&number.base, scene), |input| reader.admit(&budget.capture, input, scene))?;
        let mut worked = Worked { base, ..Worked::default() };

        proc.sequence.effect.check_base(&budget.capture, worked.base)?;
        reader.calculate(&budget.capture, scene, O::EVENTS, &mut worked)?;
        let quantity = reader.quantity(
            &budget.capture,
            budget.capture.convert(worked.unconverted)?,
            input.as_ref().map(|input| &input.quantity),
            scene,
        );
        let split = budget.allocation.split(&quantity, sequence.count)?;
        let account = O::EVENTS.then(|| Account::starting_at(worked.base).through(&budget.capture, &worked));
        let id = self.serial();
        self.trace_calculation(&number.parameter, &budget.capture, &worked, input.as_ref(), scene);
        self.trace_budget(id, budget, quantity.value, split);
        self.work.budgets.push(Captured {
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
