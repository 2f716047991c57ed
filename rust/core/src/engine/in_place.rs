//! Running orders on the committed state itself, for simulations and replays.

use super::Engine;
use crate::error::Fault;
use crate::execute::{Halt, Silent, run_order};
use crate::query::Order;

/// How many orders a rollback may have to play again.
const MAX_ORDERS_IN_PLACE: usize = 32;

/// The orders that have asked a question before, by a hash of their card or kind. They are likely to ask again, and
/// a copy of the state is cheaper than a rollback.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Askers(u128);

impl Askers {
    #[inline]
    fn bit(order: &Order) -> u128 {
        1 << match order {
            Order::Play(play) => 3 + play.card % 125,
            Order::EndTurn => 2,
            Order::Use(..) => 1,
            _ => 0,
        }
    }

    #[inline]
    fn include(self, order: &Order) -> bool {
        self.0 != 0 && self.0 & Self::bit(order) != 0
    }
}

impl Engine {
    /// As a silent [`submit`](Self::submit), for a caller whose orders seldom fail. It copies the state only now and
    /// then, and rolls an order back by playing those before it again.
    #[inline]
    pub(crate) fn submit_in_place(&mut self, order: &Order) -> Result<(), Fault> {
        if self.pending.is_some()
            || order.answers().is_some()
            || self.needs_own_check(order)
            || self.askers.include(order)
        {
            return self.submit::<Silent>(order);
        }
        if self.in_place.len().is_multiple_of(MAX_ORDERS_IN_PLACE) {
            self.in_place.clear();
            self.candidate.clone_from(&self.committed);
            let work = &mut self.space.work;
            work.answers.clear();
            work.skipped.clear();
            (work.known_answers, work.leniency, self.space.writing.what_if.hypothesis) = Default::default();
            self.space.begin_leniently();
        }
        match self.run_in_place(order) {
            Ok(()) => {
                self.in_place.add_copy(order);
                Ok(())
            }
            Err(halt) => self.roll_back_and_submit(order, &halt),
        }
    }

    /// If the order halts, the committed state is spoilt.
    #[inline(always)]
    fn run_in_place(&mut self, order: &Order) -> Result<(), Halt> {
        run_order::<Silent>(&self.rules, &mut self.committed, &mut self.space, order, false)
    }

    #[cold]
    fn roll_back_and_submit(&mut self, order: &Order, halt: &Halt) -> Result<(), Fault> {
        if matches!(halt, Halt::Paused) {
            self.askers.0 |= Askers::bit(order);
        }
        (*self.committed).clone_from(&self.candidate);
        // Each of them has gone through from this very state.
        (0..self.in_place.len()).for_each(|index| _ = self.run_in_place(&self.in_place.get(index)));
        self.in_place.clear();
        self.submit::<Silent>(order)
    }
}
