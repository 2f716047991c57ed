//! Actions that the player orders: abilities in a fight, and run actions between fights.

use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::query::{Attempt, Checked, Lender, Reader, Refusal, Terms};
use crate::rules::*;
use crate::state::{ActorId, Price};

impl<'r> Reader<'r, '_> {
    /// Gives who uses it, and leaves what it costs in `price`.
    pub(crate) fn check_use(&self, id: ActionId, terms: &Terms, price: &mut Price) -> Checked<'r, (ActorId, Lender)> {
        let actor = self.active_actor().or_else(|_| self.check_between_encounters().map(|()| self.state.leader()))?;
        let actor = match terms.user {
            Some(unit) if unit != actor && !self.is_commanded(unit) => {
                return Err(Refusal::Unavailable(&self.rules.actions[id], crate::message::OUT_OF_TURN));
            }
            user => user.unwrap_or(actor),
        };
        if self.state.has_finished_fight() {
            return Reader { state: &self.state.onward(self.rules), ..*self }.check_use(id, terms, price);
        }
        let lender = self.check_ability(actor, id)?;
        let action = &self.rules.actions[id];
        if action.select.is_some() || !terms.cards.is_empty() {
            return self.check_selecting(Attempt { actor, action, card: None }, terms, price).map(|()| (actor, lender));
        }
        *price = self.check_terms(actor, self.with_checks(actor, action), terms, &mut Price::new())?.into();
        let is_paid = || price.iter().any(|(_, amount)| *amount > 0.0) || lender.is_some_and(|(_, stacks)| stacks > 0);
        if self.state.fight().is_none() && is_paid() && self.is_futile(Reward::Action(id), price) {
            return Err(Refusal::NoEffect(&action.label));
        }
        Ok((actor, lender))
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn use_action(&mut self, id: ActionId, terms: &Terms) -> ExecResult {
        self.writer.leave_field();
        let mut price = Price::new();
        let (actor, lender) = self.reader().check_use(id, terms, &mut price).map_err(|refusal| self.refuse(refusal))?;
        self.writer.set_origin(Origin::new(&self.rules.actions[id].label, actor));
        if let Some((index, stacks)) =
            lender.and_then(|(instance, stacks)| Some((self.state().attachment_index(instance)?, stacks)))
        {
            self.writer.lessen(index, stacks, 0, actor);
        }
        self.take_action(actor, id, &price, (&terms.targets, &terms.cards))?;
        self.finish_order()
    }
}
