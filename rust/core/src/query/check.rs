//! Whether an action may be taken. Playing and listing legal commands both ask here, so they cannot disagree.
//!
//! The checks that run for every card in hand are always inlined, so that a refusal nobody reads is never built.

use super::{Checked, Context, Play, Reader, Refusal, Terms};
use crate::error::Fault;
use crate::rules::*;
use crate::state::{ActorId, Attachment, CounterKey, Price, Spot};

impl<'r> Reader<'r, '_> {
    #[inline]
    pub(crate) fn active_actor(&self) -> Checked<'r, ActorId> {
        self.state.fight().map(|fight| fight.active).ok_or(Refusal::NotInEncounter)
    }

    #[inline]
    pub(crate) fn check_between_encounters(&self) -> Checked<'r> {
        match self.state.fight() {
            Some(_) => Err(Refusal::InEncounter),
            None if !self.state.is_alive(ActorId::RUN_OWNER) => Err(Refusal::RunOver),
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn playable_spot(&self, actor: ActorId, card: u32) -> Checked<'r, Spot> {
        let zones = &self.rules.zones;
        let mut piles = zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor));
        piles.find_map(|pile| self.state.find_in(pile, card)).ok_or(Refusal::NotPlayable(card))
    }

    /// Gives who plays the card, where it lies, and what it costs.
    #[inline(always)]
    pub(crate) fn check_play<'p>(&self, play: &Play, buffer: &'p mut Price) -> Checked<'r, (ActorId, Spot, &'p Amounts)>
    where
        'r: 'p,
    {
        let actor = self.active_actor()?;
        let spot = self.playable_spot(actor, play.card)?;
        let rule = self.rules.card(self.state.card(spot));
        self.check_card(actor, rule)?;
        let price = self.check_terms(actor, &rule.action, &play.terms, buffer)?;
        self.check_zone_payments(actor, &rule.action.cost_options[play.terms.option as usize], play.card)?;
        Ok((actor, spot, price))
    }

    /// Gives the price.
    #[inline(always)]
    pub(crate) fn check_terms<'p>(
        &self,
        actor: ActorId,
        action: &'r Action,
        terms: &Terms,
        buffer: &'p mut Price,
    ) -> Checked<'r, &'p Amounts>
    where
        'r: 'p,
    {
        let Some(option) = action.cost_options.get(terms.option as usize) else {
            return Err(Refusal::Unavailable(action, "has no such cost"));
        };
        let price = self.check_price(actor, action, option, buffer)?;
        self.check_targets(actor, action, &terms.targets)?;
        Ok(price)
    }

    /// The checks that do not depend on the way of paying or on the targets.
    #[inline(always)]
    pub(crate) fn check_card(&self, actor: ActorId, card: &'r CardRule) -> Checked<'r> {
        if !card.allowed_entities.is_empty()
            && !self.state[actor].entity.is_some_and(|entity| card.allowed_entities.contains(&entity))
        {
            return Err(Refusal::WrongEntity(&card.action));
        }
        self.check_constraints(actor, &card.action)
    }

    /// Whether its cooldown is over and it has a charge left.
    #[inline]
    pub(crate) fn check_readiness(&self, actor: ActorId, action: ActionId) -> Checked<'r> {
        let rule = &self.rules.actions[action];
        if rule.cooldown > 0 && self.state.counter(CounterKey::Cooldown { actor, action }) > 0 {
            Err(Refusal::Unavailable(rule, "is cooling down"))
        } else if rule.charges.is_some_and(|charges| self.state.counter(CounterKey::Used { actor, action }) >= charges)
        {
            Err(Refusal::Unavailable(rule, "has no charge left"))
        } else {
            Ok(())
        }
    }

    /// Whether tag rules and the actor's statuses allow the action, whatever its target.
    #[inline(always)]
    pub(crate) fn check_constraints(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        if self.state.is_in_reach(action.tag_reach) {
            self.check_tag_rules(actor, action)?;
        }
        if self.state.is_hooked_for(Hooks::CHECK, actor) {
            self.check_borne_constraints(actor, action)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn check_borne_constraints(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        for attachment in self.state.hooked_on(Hooks::CHECK, actor) {
            for constraint in &self.rules.attachments[attachment.rule].constraints {
                if constraint.filter.passes(&action.tags) && self.applies(constraint, attachment, actor)? {
                    return Err(Refusal::Blocked(actor, attachment.rule, constraint));
                }
            }
        }
        Ok(())
    }

    fn applies(&self, constraint: &Constraint, attachment: &Attachment, bearer: ActorId) -> Result<bool, Fault> {
        let context = Context::of(attachment.source.unwrap_or(bearer)).within(attachment, bearer);
        let holds = self.holds_as_known(constraint.condition.as_ref(), &context);
        Ok(holds.map_err(|fault| fault.at(&constraint.place))? == Some(true))
    }
}
