//! What an action costs, and whether its actor can pay.

use super::{Checked, Context, Insight, Reader, Refusal};
use crate::Magnitude;
use crate::definitions::CostOperation;
use crate::error::Fault;
use crate::rules::*;
use crate::state::{ActorId, Card, Price};

impl<'r, 's> Reader<'r, 's> {
    fn cost(&self, actor: ActorId, action: &Action, cost: &Cost) -> Result<Magnitude, Fault> {
        if cost.is_all {
            // All that can be spent, which no multiplier may put out of reach.
            return Ok(self.spare(actor, cost.resource).unwrap_or_default().max(Magnitude::ZERO));
        }
        // A cost is shown before it is paid, so it cannot rest on secret cards.
        let amount = match self.state.seat_of(actor) {
            Some(_) => self.blindly(|reader| reader.changed_cost(actor, action, cost)).0?,
            None => self.changed_cost(actor, action, cost)?,
        };
        Ok(Cost::scaled(amount, self.rules.resources[cost.resource].cost_multiplier))
    }

    /// The bearer's cost changes apply oldest first, to the first of a card's costs in their resource.
    fn changed_cost(&self, actor: ActorId, action: &Action, cost: &Cost) -> Result<Magnitude, Fault> {
        let mut amount = self.amount(&cost.amount, &Context::of(actor))?;
        let is_first = |option: &CostOption| {
            let first = option.costs.iter().find(|other| other.resource == cost.resource);
            first.is_some_and(|first| std::ptr::eq(first, cost))
        };
        for attachment in self.state.hooked_on(Hooks::PRICE, actor).filter(|_| action.label.kind == SourceKind::Card) {
            let context = &Context::of(actor).within(attachment, actor);
            for CostChange { filter, condition, change } in &self.rules.attachments[attachment.rule].cost_changes {
                if change.resource == cost.resource && filter.passes(&action.tags) && self.holds(condition, context)? {
                    let carries_change = action.cost_options.iter().any(is_first);
                    let value = if carries_change { self.amount(&change.value, context)? } else { Magnitude::ZERO };
                    amount = if change.operation == CostOperation::Add { amount + value } else { value };
                }
            }
        }
        Ok(amount)
    }

    /// What each of the option's costs comes to. `buffer` holds that, unless it is the listed price.
    #[inline(always)]
    pub(crate) fn price<'p>(
        &self,
        actor: ActorId,
        action: &Action,
        option: &'p CostOption,
        buffer: &'p mut Price,
    ) -> Result<&'p Amounts, Fault> {
        match &option.listed_price {
            Some(listed) if !self.state.is_hooked_for(Hooks::PRICE, actor) => Ok(listed),
            _ => self.work_out_price(actor, action, option, buffer).map(|()| &buffer[..]),
        }
    }

    #[inline(never)]
    fn work_out_price(
        &self,
        actor: ActorId,
        action: &Action,
        option: &CostOption,
        price: &mut Price,
    ) -> Result<(), Fault> {
        price.clear();
        for cost in &option.costs {
            price.push((cost.resource, self.cost(actor, action, cost)?));
        }
        Ok(())
    }

    /// The sum of the usual costs, whatever they are paid in.
    pub(super) fn total_cost(&self, actor: ActorId, action: &Action) -> Result<Magnitude, Fault> {
        let mut buffer = Price::new();
        Ok(self.price(actor, action, &action.cost_options[0], &mut buffer)?.iter().map(|(_, amount)| *amount).sum())
    }

    /// Gives the price, if the actor can pay it.
    #[inline(always)]
    pub(crate) fn check_price<'p>(
        &self,
        actor: ActorId,
        action: &Action,
        option: &'p CostOption,
        buffer: &'p mut Price,
    ) -> Checked<'r, &'p Amounts> {
        let price = self.price(actor, action, option, buffer)?;
        self.check_amounts(actor, price, |index| option.costs[index].allows_overdraft).map(|()| price)
    }

    /// Whether the actor has enough of each resource. Amounts of one resource add up.
    #[inline(always)]
    pub(crate) fn check_amounts(
        &self,
        actor: ActorId,
        price: &Amounts,
        allows_overdraft: impl Fn(usize) -> bool,
    ) -> Checked<'r> {
        for (index, &(resource, amount)) in price.iter().enumerate() {
            let earlier = price[..index].iter().filter(|(other, _)| *other == resource);
            let (needed, spare) = (earlier.fold(amount, |sum, (_, more)| sum + *more), self.spare(actor, resource));
            if spare.is_none_or(|spare| spare < needed && !allows_overdraft(index)) && needed > 0.0 {
                return Err(Refusal::Unaffordable { resource, needed, available: spare.unwrap_or_default() });
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn spare(&self, actor: ActorId, resource: ResourceId) -> Option<Magnitude> {
        self.state.pool(actor, resource).map(|pool| pool.current - pool.minimum)
    }

    /// Whether the actor can pay in this way, with resources and with cards. `card` is the instance being played, or 0.
    #[inline(always)]
    pub(super) fn check_option(
        &self,
        actor: ActorId,
        action: &Action,
        option: &'r CostOption,
        card: u32,
    ) -> Checked<'r> {
        self.check_price(actor, action, option, &mut Price::new())?;
        self.check_zone_payments(actor, option, card)
    }

    /// The first way to pay that the actor can afford, or else why it cannot afford the usual one.
    #[inline]
    pub(crate) fn first_affordable(
        &self,
        actor: ActorId,
        action: &'r Action,
        card: u32,
    ) -> Checked<'r, &'r CostOption> {
        let (usual, others) = (&action.cost_options[0], &action.cost_options[1..]);
        let Err(refusal) = self.check_option(actor, action, usual, card) else { return Ok(usual) };
        others.iter().find(|option| self.check_option(actor, action, option, card).is_ok()).ok_or(refusal)
    }

    /// The cards that could pay, in their pile's order.
    pub(crate) fn payable_cards(
        &self,
        actor: ActorId,
        payment: &'r ZonePayment,
        resolving: u32,
    ) -> impl Iterator<Item = &'s Card> + use<'r, 's> {
        let (rules, state) = (self.rules, self.state);
        let pile = rules.zones.own_pile(payment.from, actor);
        let is_secret = pile.is_some_and(|pile| !payment.filter.is_empty() && !state.shows_contents(rules, pile));
        if is_secret {
            self.knowledge.note_secret_read();
        }
        let is_unknown = is_secret && self.knowledge.insight == Insight::Player;
        pile.inspect(|pile| self.note_tags_read(*pile, &payment.filter));
        pile.into_iter().flat_map(|pile| state.cards(pile)).filter(move |card| {
            (payment.allows_resolving_card || card.id != resolving)
                && (is_unknown || payment.filter.passes(&rules.card(card).action.tags))
        })
    }

    #[inline(always)]
    pub(crate) fn check_zone_payments(&self, actor: ActorId, option: &'r CostOption, resolving: u32) -> Checked<'r> {
        match option.zone_payments.iter().find(|payment| !self.has_cards_for(actor, payment, resolving)) {
            Some(payment) => Err(Refusal::TooFewCards(payment)),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn has_cards_for(&self, actor: ActorId, payment: &'r ZonePayment, resolving: u32) -> bool {
        self.payable_cards(actor, payment, resolving).count() >= payment.count
    }
}
