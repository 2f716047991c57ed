//! What may be ordered now.

use std::borrow::Cow;

use super::Engine;
use crate::error::{Fault, refuse};
use crate::message;
use crate::query::{Listing, Order, Reader, RunOrder};
use crate::state::Price;

impl Engine {
    /// Plays, abilities, then ending the turn; the answers to a pending choice; or, between fights, a repair of
    /// the deck, claims and the course's openings.
    pub(crate) fn legal_orders(&self, orders: &mut Vec<Order>) {
        orders.clear();
        self.list_legal(orders);
    }

    /// Appends the [legal orders](Self::legal_orders) to any kind of list.
    #[inline]
    pub(crate) fn list_legal(&self, orders: &mut impl Listing) {
        let reader = Reader::new(&self.rules, &self.committed);
        if let Some(pending) = &self.pending {
            pending.choice.answers().for_each(|answer| orders.add(Order::Answer(answer)));
        } else if let Some(fight) = self.committed.fight() {
            reader.legal_plays(fight.active, orders);
            reader.legal_uses(fight.active, orders);
            if !self.committed.progress.offers.is_empty() {
                reader.legal_claims(orders);
            }
            if reader.check_end_of_turn().is_ok() {
                orders.add_end_of_turn();
            }
        } else {
            self.list_between_fights(orders);
        }
    }

    #[inline(never)]
    fn list_between_fights(&self, orders: &mut impl Listing) {
        let onward = self.onward();
        let reader = Reader::new(&self.rules, &onward);
        self.deck_repair(&reader).into_iter().for_each(|repair| orders.add(repair));
        reader.legal_claims(orders);
        match self.blocked_openings() {
            Some(blocked) => orders.add(Order::Advance(blocked.len() as u32)),
            None => reader.legal_advances(orders),
        }
    }

    /// Whether it takes more than the state to tell if `order` is allowed, so that the executor cannot.
    #[inline]
    pub(super) fn needs_own_check(&self, order: &Order) -> bool {
        match order {
            Order::Cancel => true,
            Order::Advance(option) => self.is_pass(*option),
            _ => false,
        }
    }

    /// Why `order` would be refused, without running it.
    pub(crate) fn check(&self, order: &Order) -> Result<(), Fault> {
        let is_retry = matches!(order, Order::Run(order) if **order == RunOrder::Retry);
        let state = if is_retry { Cow::Borrowed(&*self.committed) } else { self.onward() };
        let reader = Reader::new(&self.rules, &state);
        let checked = match (order, self.answered(order)?) {
            (Order::Cancel, _) if self.is_starting() => {
                refuse!(ChoicePending, message::START_UNANSWERED)
            }
            (Order::Cancel, _) if !self.can_cancel() => {
                refuse!(AlreadyRevealed, message::MUST_FINISH)
            }
            (_, Some((pending, answers))) => return pending.choice.clone().check_all(answers),
            (Order::StartEncounter(_), _) => return reader.check_start(),
            (Order::Start(_), _) => return Ok(()),
            (&Order::Advance(option), _) => {
                return reader
                    .check_advance(option, self.is_pass(option) && self.blocked_openings().is_some())
                    .map(drop);
            }
            (Order::Run(order), _) => return reader.check_run_order(order),
            (Order::Play(play), _) => reader.check_play(play, &mut Price::new()).map(drop),
            (Order::Use(action, terms), _) => reader.check_use(*action, terms, &mut Price::new()).map(drop),
            (_, None) => reader.check_end_of_turn().map(drop),
        };
        checked.map_err(|refusal| reader.refused(refusal))
    }

    /// Whether a command is pending that may be taken back, since it has revealed nothing.
    pub(crate) fn can_cancel(&self) -> bool {
        self.pending().is_some_and(|pending| !pending.has_revealed) && !self.is_starting()
    }
}
