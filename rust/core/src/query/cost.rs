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
        (action, checks): (&Action, Checks),
        option: &'p CostOption,
        buffer: &'p mut Price,
    ) -> Result<&'p Amounts, Fault> {
        match checks.needs(Checks::INTRICATE_PRICE.union(Checks::COST_CHANGES)) {
            true => self.work_out_price(actor, action, option, buffer).map(|()| &buffer[..]),
            false => Ok(&option.listed_price),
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
        Ok(self
            .price(actor, self.with_checks(actor, action), &action.cost_options[0], &mut buffer)?
            .iter()
            .map(|(_, amount)| *amount)
            .sum())
    }

    /// Gives the price, if the actor can pay it.
    #[inline(always)]
    pub(crate) fn check_price<'p>(
        &self,
        actor: ActorId,
        (action, checks): (&Action, Checks),
        option: &'p CostOption,
        buffer: &'p mut Price,
    ) -> Checked<'r, &'p Amounts> {
        let price = self.price(actor, (action, checks), option, buffer)?;
        let is_intricate = checks.needs(Checks::INTRICATE_PRICE);
        for index in 0..price.len() {
            // Amounts of one resource add up.
            let earlier = if is_intricate { &price[..index] } else { &[] };
            self.check_amount(actor, price[index], earlier, is_intricate && option.costs[index].allows_overdraft)?;
        }
        Ok(price)
    }

    /// Whether the actor has enough of a resource, beside what `earlier` amounts take of it.
    #[inline(always)]
    pub(crate) fn check_amount(
        &self,
        actor: ActorId,
        (resource, amount): (ResourceId, Magnitude),
        earlier: &Amounts,
        allows_overdraft: bool,
    ) -> Checked<'r> {
        let needed = earlier.iter().filter(|(other, _)| *other == resource).fold(amount, |sum, (_, more)| sum + *more);
        match self.spare(actor, resource) {
            Some(spare) if spare >= needed || allows_overdraft => Ok(()),
            _ if needed <= 0.0 => Ok(()),
            spare => Err(Refusal::Unaffordable { resource, needed, available: spare.unwrap_or_default() }),
        }
    }

    #[inline(always)]
    fn spare(&self, actor: ActorId, resource: ResourceId) -> Option<Magnitude> {
        self.state
            .pool(actor, resource)
            .map(|pool| if pool.minimum == 0.0 { pool.current } else { pool.current - pool.minimum })
    }

    /// Whether the actor can pay in this way, with resources and with cards. `card` is the instance being played, or 0.
    #[inline(always)]
    pub(super) fn check_option(
        &self,
        actor: ActorId,
        (action, checks): (&Action, Checks),
        option: &'r CostOption,
        card: u32,
    ) -> Checked<'r> {
        self.check_price(actor, (action, checks), option, &mut Price::new())?;
        if checks.needs(Checks::CARD_PAYMENTS) { self.check_zone_payments(actor, option, card) } else { Ok(()) }
    }

    /// The first way to pay that the actor can afford, or else why it cannot afford the usual one.
    #[inline(always)]
    pub(crate) fn first_affordable(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        card: u32,
    ) -> Checked<'r, &'r CostOption> {
        let mut first_refusal = None;
        for option in &action.cost_options {
            match self.check_option(actor, (action, checks), option, card) {
                Ok(()) => return Ok(option),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
        Err(first_refusal.unwrap_or(Refusal::Unavailable(action, "has no cost to pay")))
    }

    /// The cards that could pay, in their pile's order.
    pub(crate) fn payable_cards(
        &self,
        actor: ActorId,
        payment: &'r ZonePayment,
        resolving: u32,
    ) -> impl Iterator<Item = &'s Card> + use<'r, 's> {
        let (rules, state) = (self.rules, self.state);
        let pile = self.state.own_pile(&rules.zones, payment.from, actor);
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
