//! Failed commands that go through all the same.

use super::Engine;
use crate::error::Fault;
use crate::execute::{Leniency, Observer};
use crate::query::{Order, RunOrder};
use crate::record::EventKind;

impl Engine {
    /// Whether `order`, which has just failed, cannot be refused: that would tell of a secret card for free, or leave
    /// the player with nothing to do.
    #[cold]
    pub(crate) fn must_go_through(&self, order: &Order) -> bool {
        let is_last_resort = || match order {
            Order::Start(_) => true,
            Order::Advance(option) => self.is_pass(*option),
            Order::Run(order) => matches!(**order, RunOrder::Concede(_)),
            // A bot gives up on a command of a playout by itself, without the search.
            Order::Answer(_) | Order::Answers(_) => {
                !self.is_determinized() && !self.can_cancel() && self.is_at_dead_end()
            }
            _ => false,
        };
        self.has_read_secret() || is_last_resort()
    }

    /// Runs the order again, giving up as little of it as will do.
    #[cold]
    pub(super) fn force<O: Observer>(&mut self, order: &Order, fault: Fault) -> Result<bool, Fault> {
        self.check(order)?;
        let (had_revealed, is_answer) = (self.has_revealed(), self.pending.is_some());
        let is_denied = self.pending().is_some_and(|pending| matches!(pending.leniency, Leniency::Denying(_)));
        let mut result = Err(fault.clone());
        if !is_denied {
            result = self.execute::<O>(order, None, Some(Leniency::Skipping));
        }
        if result.is_err() && !is_denied && self.pending().map_or(order, |pending| &pending.order).can_be_denied() {
            result = self.execute::<O>(order, None, Some(Leniency::Denying(fault.clone())));
            if O::EVENTS && is_answer {
                self.space.writing.recorder.insert(Some(0), EventKind::StateReset);
            }
        }
        if result.is_err() && is_answer && !self.is_starting() {
            // Nothing of the command can stand.
            result = self.execute::<O>(&Order::Cancel, None, Some(Leniency::Usual));
            if O::EVENTS {
                self.space.writing.recorder.insert(None, EventKind::RuleFault { error: (*fault).clone() });
            }
            self.space.work.skipped.push(fault.clone());
        }
        self.space.writing.knowledge.reveal_if(had_revealed);
        result.map_err(|_| fault)
    }
}
