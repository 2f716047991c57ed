//! Failed commands that go through all the same.

use super::{Engine, Reached};
use crate::error::Fault;
use crate::execute::leniency::Leniency;
use crate::execute::{Observer, Order, RunOrder};
use crate::record::{Event, EventKind};

impl Engine {
    /// Whether `order`, which has just failed, cannot be refused: that would tell of a secret card for free, or leave
    /// the player with nothing to do.
    #[cold]
    pub(crate) fn must_go_through(&self, order: &Order) -> bool {
        let is_last_resort = || match order {
            Order::Start(_) => true,
            Order::Advance(option) => self.is_pass(*option),
            Order::Run(order) => **order == RunOrder::Concede,
            // A bot gives up on an imagined command by itself, without the search.
            Order::Answer(_) | Order::Answers(_) => {
                !self.work.is_imagined && !self.can_cancel() && self.is_at_dead_end()
            }
            _ => false,
        };
        self.has_read_secret() || is_last_resort()
    }

    /// Runs the order again, giving up as little of it as will do.
    #[cold]
    pub(super) fn force<O: Observer>(&mut self, order: &Order, fault: Fault) -> Result<Reached, Fault> {
        self.check(order)?;
        let (had_revealed, is_answer) = (self.has_revealed(), self.pending.is_some());
        let is_denied = self.pending().is_some_and(|own| matches!(own.leniency, Leniency::Denying(_)));
        let mut reached = Err(fault.clone());
        if !is_denied {
            reached = self.execute::<O>(order, None, Some(Leniency::Skipping));
        }
        if reached.is_err() && !is_denied && self.pending().map_or(order, |own| &own.order).can_be_denied() {
            reached = self.execute::<O>(order, None, Some(Leniency::Denying(fault.clone())));
            if O::EVENTS && is_answer {
                self.work.log.events.insert(0, Event { kind: EventKind::StateReset, cause: Default::default() });
            }
        }
        if reached.is_err() && is_answer && !self.is_starting() {
            // Nothing of the command can stand.
            reached = self.execute::<O>(&Order::Cancel, None, Some(Leniency::Usual));
            if O::EVENTS {
                let kind = EventKind::RuleFault { error: (*fault).clone() };
                self.work.log.events.push(Event { kind, cause: Default::default() });
            }
            self.work.skipped.push(fault.clone());
        }
        self.work.dice.has_revealed |= had_revealed;
        reached.map_err(|_| fault)
    }
}
