//! Whether an action may be taken. Playing and listing legal commands both ask here, so they cannot disagree.
//!
//! The checks that run for every card in hand are always inlined, so that a refusal nobody reads is never built.

use super::{Attempt, Checked, Context, Play, Reader, Refusal, Terms};
use crate::error::Fault;
use crate::message;
use crate::rules::*;
use crate::state::{ActorId, Attachment, CounterKey, Price, Spot};

impl<'r> Reader<'r, '_> {
    #[inline]
    pub(crate) fn active_actor(&self) -> Checked<'r, ActorId> {
        self.state.fight().map(|fight| fight.active).ok_or(Refusal::NotInEncounter)
    }

    /// Gives whose turn the command `end_turn` would end.
    #[inline]
    pub(crate) fn check_end_of_turn(&self) -> Checked<'r, ActorId> {
        let fight = self.state.fight().ok_or(Refusal::NotInEncounter)?;
        if self.rules.encounters[fight.rule].can_end_turn { Ok(fight.active) } else { Err(Refusal::NoTurnToEnd) }
    }

    #[inline]
    pub(crate) fn check_between_encounters(&self) -> Checked<'r> {
        match self.state.fight() {
            Some(_) => Err(Refusal::InEncounter),
            None if !self.state.is_alive(self.state.leader()) => Err(Refusal::RunOver),
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub(crate) fn playable_spot(&self, actor: ActorId, card: u32) -> Checked<'r, Spot> {
        let zones = &self.rules.zones;
        for &zone in &zones.playable {
            if let Some(spot) = self.state.own_pile(zones, zone, actor).and_then(|pile| self.state.find_in(pile, card))
            {
                return Ok(spot);
            }
        }
        Err(Refusal::NotPlayable(card))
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
        let due = self.with_checks(actor, &rule.action);
        self.check_player(actor, rule, due.1)?;
        let price = if due.1.contains(Checks::SELECTION) || !play.terms.cards.is_empty() {
            let attempt = Attempt { actor, action: &rule.action, card: Some(self.state.card(spot)) };
            self.about_card(play.card).check_selecting(attempt, &play.terms, buffer)?;
            &buffer[..]
        } else {
            self.about_card(play.card).check_terms(actor, due, &play.terms, buffer)?
        };
        if due.1.needs(Checks::CARD_PAYMENTS) {
            self.check_zone_payments(actor, &rule.action.cost_options[play.terms.option as usize], play.card)?;
        }
        Ok((actor, spot, price))
    }

    /// The action, with the checks that it needs for this actor now.
    #[inline(always)]
    pub(crate) fn with_checks<'x>(&self, actor: ActorId, action: &'x Action) -> (&'x Action, Checks) {
        (action, action.checks & self.state.checks_in_force(actor))
    }

    /// Gives the price.
    #[inline(always)]
    pub(crate) fn check_terms<'p>(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        terms: &Terms,
        buffer: &'p mut Price,
    ) -> Checked<'r, &'p Amounts>
    where
        'r: 'p,
    {
        let Some(option) = action.cost_options.get(terms.option as usize) else {
            return Err(Refusal::Unavailable(action, message::NO_SUCH_COST));
        };
        let price = self.check_price(actor, (action, checks), option, buffer)?;
        self.check_targets(actor, (action, checks), &terms.targets)?;
        Ok(price)
    }

    /// The checks that do not depend on the way of paying or on the targets.
    pub(crate) fn check_card(&self, actor: ActorId, card: &'r CardRule) -> Checked<'r> {
        self.check_player(actor, card, self.with_checks(actor, &card.action).1)
    }

    #[inline(always)]
    pub(super) fn check_player(&self, actor: ActorId, card: &'r CardRule, checks: Checks) -> Checked<'r> {
        let is_allowed = |entity| card.allowed_entities.contains(&entity);
        if checks.contains(Checks::ENTITY) && !self.state[actor].entity.is_some_and(is_allowed) {
            return Err(Refusal::WrongEntity(&card.action));
        }
        if checks.needs(Checks::BOARD) {
            self.check_board(actor, &card.action)?;
        }
        self.check_constraints(actor, (&card.action, checks))
    }

    /// Whether its cooldown is over and it has a charge left.
    #[inline]
    pub(crate) fn check_readiness(&self, actor: ActorId, action: ActionId) -> Checked<'r> {
        let rule = &self.rules.actions[action];
        if rule.cooldown > 0 && self.state.counter(CounterKey::Cooldown { actor, action }) > 0 {
            Err(Refusal::Unavailable(rule, message::COOLING_DOWN))
        } else if rule.charges.is_some_and(|charges| self.state.counter(CounterKey::Used { actor, action }) >= charges)
        {
            Err(Refusal::Unavailable(rule, message::NO_CHARGE))
        } else {
            Ok(())
        }
    }

    /// Whether tag rules and the actor's statuses allow the action, whatever its target.
    #[inline(always)]
    pub(crate) fn check_constraints(&self, actor: ActorId, (action, checks): (&Action, Checks)) -> Checked<'r> {
        if checks.needs(Checks::ANY_TAG_RULES) {
            self.check_tag_rules(actor, action)?;
        }
        if checks.needs(Checks::CONSTRAINTS) {
            self.check_borne_constraints(actor, action)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn check_borne_constraints(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        for attachment in self.state.hooked_on(Hooks::CHECK, actor) {
            for constraint in &self.rules.attachments[attachment.rule].constraints {
                if constraint.filter.passes(&action.tags)
                    && self.applies(constraint, attachment, actor)?
                    && !self.is_lifted(constraint.id, actor, action)?
                {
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
