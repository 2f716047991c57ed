//! Running orders on the committed state itself, for simulations and replays.

use super::Engine;
use crate::error::Fault;
use crate::execute::{Executor, Order, Silent, Workspace};
use crate::rules::Rules;
use crate::state::State;

/// How many orders a rollback may have to play again.
const MAX_ORDERS_IN_PLACE: usize = 32;

impl Engine {
    /// As a silent [`submit`](Self::submit), for a caller whose orders seldom fail or ask. It copies the state only
    /// now and then, and rolls an order back by playing those before it again.
    #[inline]
    pub(crate) fn submit_in_place(&mut self, order: &Order) -> Result<(), Fault> {
        if self.pending.is_some() || order.answers().is_some() || self.needs_own_check(order) {
            return self.submit::<Silent>(order);
        }
        if self.in_place.is_empty() || self.in_place.len() == MAX_ORDERS_IN_PLACE {
            self.in_place.clear();
            self.candidate.clone_from(&self.committed);
            self.work.answers.clear();
            self.work.skipped.clear();
            (self.work.known_answers, self.work.hypothesis, self.work.leniency) = (None, None, Default::default());
            self.work.begin_leniently();
        }
        if run_in_place(&self.rules, &mut self.committed, &mut self.work, order) {
            self.in_place.push(order.copied());
            return Ok(());
        }
        self.roll_back();
        self.submit::<Silent>(order)
    }

    #[cold]
    fn roll_back(&mut self) {
        (*self.committed).clone_from(&self.candidate);
        for order in self.in_place.drain(..) {
            run_in_place(&self.rules, &mut self.committed, &mut self.work, &order);
        }
    }
}

/// Returns whether the order went through. If not, the state is spoilt.
fn run_in_place(rules: &Rules, state: &mut State, work: &mut Workspace, order: &Order) -> bool {
    Executor::<Silent>::new(rules, state, work).run_order(order).is_ok()
}
