//! Whether an action may be taken. Playing and listing legal commands both ask here, so they cannot disagree.
//!
//! The checks that run for every card in hand are always inlined, so that a refusal nobody reads is never built.

use super::{Play, Reader, Refusal, Scene, Terms};
use crate::Magnitude;
use crate::definitions::{Controller, CostOperation, TargetSide};
use crate::error::Fault;
use crate::rules::*;
use crate::state::{ActorId, Attachment, CounterKey, Life, Price, Spot};
use crate::table::Id;

pub(super) type Checked<'r, T = ()> = Result<T, Refusal<'r>>;

impl<'r> Reader<'r, '_> {
    #[inline]
    pub(crate) fn active_actor(&self) -> Checked<'r, ActorId> {
        self.state.fight().map(|fight| fight.active).ok_or(Refusal::NotInEncounter)
    }

    #[inline]
    pub(crate) fn playable_spot(&self, actor: ActorId, card: u32) -> Checked<'r, Spot> {
        let zones = &self.rules.zones;
        let mut piles = zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor));
        piles.find_map(|pile| self.state.find_in(pile, card)).ok_or(Refusal::NotPlayable(card))
    }

    #[inline]
    pub(super) fn check_play(&self, play: &Play, price: &mut Price) -> Checked<'r, (ActorId, Spot)> {
        let actor = self.active_actor()?;
        let spot = self.playable_spot(actor, play.card)?;
        let rule = self.rules.card(self.state.card(spot));
        self.check_card(actor, rule)?;
        self.check_terms(actor, &rule.action, &play.terms, price)?;
        self.check_zone_payments(actor, &rule.action.cost_options[play.terms.option as usize], play.card)?;
        Ok((actor, spot))
    }

    #[inline]
    pub(super) fn check_terms(
        &self,
        actor: ActorId,
        action: &'r Action,
        terms: &Terms,
        price: &mut Price,
    ) -> Checked<'r> {
        let option =
            action.cost_options.get(terms.option as usize).ok_or(Refusal::Unavailable(action, "has no such cost"))?;
        self.check_price(actor, action, option, price)?;
        self.check_targets(actor, action, &terms.targets)
    }

    #[inline]
    pub(crate) fn check_between_encounters(&self) -> Checked<'r> {
        match self.state.fight() {
            Some(_) => Err(Refusal::InEncounter),
            None if !self.state.is_alive(ActorId::RUN_OWNER) => Err(Refusal::RunOver),
            None => Ok(()),
        }
    }

    /// The price of the first way to pay that the actor can afford, or else why it cannot afford the usual one.
    /// `card` is the instance being played, or 0.
    pub(crate) fn first_affordable(
        &self,
        actor: ActorId,
        action: &'r Action,
        card: u32,
        price: &mut Price,
    ) -> Checked<'r> {
        let mut check = |option| {
            self.check_price(actor, action, option, price).and_then(|()| self.check_zone_payments(actor, option, card))
        };
        check(&action.cost_options[0])
            .or_else(|refusal| action.cost_options[1..].iter().find_map(|own| check(own).ok()).ok_or(refusal))
    }

    /// The checks that do not depend on the way of paying or on the targets.
    #[inline(always)]
    pub(crate) fn check_card(&self, actor: ActorId, card: &'r CardRule) -> Checked<'r> {
        if !card.allowed_entities.is_empty()
            && !self.state[actor].entity.is_some_and(|own| card.allowed_entities.contains(&own))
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
        let has_none = self.state.timers.is_empty() && !self.state.head.moments.contains(Moment::Check);
        if has_none { Ok(()) } else { self.check_each_constraint(actor, action) }
    }

    #[inline(never)]
    fn check_each_constraint(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        if let Some(timers) = self.state.timers.get(actor.index()) {
            self.check_tag_rules(actor, action, timers)?;
        }
        self.check_borne_constraints(actor, action)
    }

    pub(super) fn check_borne_constraints(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        for attachment in self.state.borne_by(actor) {
            for constraint in &self.rules.attachments[attachment.rule].constraints {
                if constraint.filter.passes(&action.tags) && self.applies(constraint, attachment, actor)? {
                    return Err(Refusal::Blocked(actor, attachment.rule, constraint));
                }
            }
        }
        Ok(())
    }

    fn applies(&self, constraint: &Constraint, attachment: &Attachment, bearer: ActorId) -> Result<bool, Fault> {
        let scene = Scene::of(attachment.source.unwrap_or(bearer)).within(attachment, bearer);
        let holds = self.holds_as_known(constraint.condition.as_ref(), &scene);
        Ok(holds.map_err(|fault| fault.at(&constraint.place))? == Some(true))
    }

    #[inline(always)]
    fn cost(&self, actor: ActorId, action: &Action, cost: &Cost) -> Result<Magnitude, Fault> {
        let mut amount = cost.amount.flat;
        if cost.is_all {
            // All that can be spent, which no multiplier may put out of reach.
            let spare =
                self.state.pool(actor, cost.resource).map_or(Magnitude::ZERO, |pool| pool.current - pool.minimum);
            return Ok(spare.max(Magnitude::ZERO));
        } else if cost.amount.formula.is_some() || self.state.head.moments.contains(Moment::Price) {
            // A cost is shown before it is paid, so it cannot rest on secret cards.
            amount = match self.state[actor].controller {
                Controller::Player => self.blindly(|reader| reader.changed_cost(actor, action, cost)).0?,
                Controller::Ai => self.changed_cost(actor, action, cost)?,
            };
        }
        Ok((amount * self.rules.resources[cost.resource].cost_multiplier).max(Magnitude::ZERO))
    }

    /// The bearer's cost changes apply oldest first, to the first of a card's costs in their resource.
    #[inline(never)]
    fn changed_cost(&self, actor: ActorId, action: &Action, cost: &Cost) -> Result<Magnitude, Fault> {
        let mut amount = self.amount(&cost.amount, &Scene::of(actor))?;
        let is_first = |option: &CostOption| {
            option.costs.iter().find(|own| own.resource == cost.resource).is_some_and(|own| std::ptr::eq(own, cost))
        };
        let carries_change = action.cost_options.iter().any(is_first);
        for attachment in self.state.borne_by(actor).filter(|_| action.label.kind == SourceKind::Card) {
            let scene = &Scene::of(actor).within(attachment, actor);
            for CostChange { filter, condition, change } in &self.rules.attachments[attachment.rule].cost_changes {
                if change.resource == cost.resource && filter.passes(&action.tags) && self.holds(condition, scene)? {
                    let value = if carries_change { self.amount(&change.value, scene)? } else { Magnitude::ZERO };
                    amount = if change.operation == CostOperation::Add { amount + value } else { value };
                }
            }
        }
        Ok(amount)
    }

    /// What each of the option's costs comes to.
    #[inline(always)]
    pub(crate) fn price(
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
        action.cost_options[0]
            .costs
            .iter()
            .try_fold(Magnitude::ZERO, |sum, cost| Ok(sum + self.cost(actor, action, cost)?))
    }

    #[inline(always)]
    pub(crate) fn check_price(
        &self,
        actor: ActorId,
        action: &Action,
        option: &CostOption,
        price: &mut Price,
    ) -> Checked<'r> {
        self.price(actor, action, option, price)?;
        self.check_amounts(actor, &option.costs, price)
    }

    /// `price` has what each of `costs` comes to.
    #[inline(always)]
    pub(super) fn check_amounts(
        &self,
        actor: ActorId,
        costs: &[Cost],
        price: &[(ResourceId, Magnitude)],
    ) -> Checked<'r> {
        for (index, cost) in costs.iter().enumerate() {
            let resource = cost.resource;
            let needed = price[..=index]
                .iter()
                .filter(|(own, _)| *own == resource)
                .map(|(_, amount)| *amount)
                .sum::<Magnitude>();
            let available = self.state.pool(actor, resource).map(|pool| pool.current - pool.minimum);
            if needed > 0.0 && available.is_none_or(|available| available < needed && !cost.allows_overdraft) {
                return Err(Refusal::Unaffordable {
                    resource,
                    needed,
                    available: available.unwrap_or(Magnitude::ZERO),
                });
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn check_target(&self, actor: ActorId, choice: &TargetChoice, target: ActorId) -> Checked<'r> {
        let fault = match choice.side {
            _ if self.can_target(actor, choice, target) => return Ok(()),
            _ if self.state[target].life == Life::Gone => "has left",
            _ if !self.state.is_alive(target) => "is already defeated",
            _ if target == actor => "cannot aim this at itself",
            TargetSide::Allies => "is not an ally",
            TargetSide::Enemies | TargetSide::Any => "is not an enemy",
        };
        Err(Refusal::BadTarget(target, fault))
    }

    #[inline(always)]
    pub(super) fn can_target(&self, actor: ActorId, choice: &TargetChoice, target: ActorId) -> bool {
        let is_on_side = || match choice.side {
            TargetSide::Enemies => self.state.are_enemies(actor, target),
            TargetSide::Allies => !self.state.are_enemies(actor, target),
            TargetSide::Any => true,
        };
        (if target == actor { choice.allows_self } else { is_on_side() }) && self.state.is_alive(target)
    }

    #[inline]
    pub(crate) fn check_targets(&self, actor: ActorId, action: &'r Action, targets: &[ActorId]) -> Checked<'r> {
        match &action.targeting {
            Targeting::Chosen(choice)
                if (choice.minimum as usize..=choice.maximum as usize).contains(&targets.len()) =>
            {
                for (index, target) in targets.iter().enumerate() {
                    self.check_target(actor, choice, *target)?;
                    if targets[..index].contains(target) {
                        return Err(Refusal::BadTarget(*target, "is chosen twice"));
                    }
                }
            }
            // Dropping a card on oneself is a natural way to play one that takes no target.
            Targeting::None | Targeting::Automatic(_) if targets.is_empty() || targets == [actor] => {}
            _ => return Err(Refusal::TargetCount(action, targets.len())),
        }
        self.check_conditions(actor, action, targets)
    }

    /// Tag rules and conditions must hold for each chosen target.
    #[inline(always)]
    pub(super) fn check_conditions(&self, actor: ActorId, action: &'r Action, targets: &[ActorId]) -> Checked<'r> {
        let has_none = action.conditions.is_empty() && action.query.is_none() && self.state.timers.is_empty();
        if has_none { Ok(()) } else { self.check_each_condition(actor, action, targets) }
    }

    #[inline(never)]
    fn check_each_condition(&self, actor: ActorId, action: &'r Action, targets: &[ActorId]) -> Checked<'r> {
        for &target in targets.iter().filter(|_| !self.state.timers.is_empty()) {
            let [acting, aimed_at] = [actor, target].map(|own| self.state.as_tag_subject(self.rules, own));
            let checked = self.rules.tag_rules.check_target(&action.tags, &acting, &aimed_at);
            checked.map_err(|refusal| Refusal::TagRule(refusal, [actor, target]))?;
        }
        for &target in targets.iter().filter(|_| matches!(action.targeting, Targeting::Chosen(_))) {
            let scene = &Scene { candidate: Some(target), ..Scene::of(actor) };
            if self.holds_as_known(action.query.as_ref().and_then(|own| own.condition.as_ref()), scene)? == Some(false)
            {
                return Err(Refusal::BadTarget(target, "is not one that the card can be aimed at"));
            }
        }
        for condition in &action.conditions {
            for target in targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None)) {
                if self.holds_as_known(Some(&condition.formula), &Scene::of(actor).aimed(target))? == Some(false) {
                    return Err(Refusal::Condition(condition));
                }
            }
        }
        Ok(())
    }
}
