//! Whether an action may be taken. Playing and listing legal commands both ask here, so they cannot disagree.

use smallvec::SmallVec;

use super::{Order, Play, Reader, Scene};
use crate::definitions::TargetSide;
use crate::error::Fault;
use crate::record::number_text;
use crate::rules::*;
use crate::state::{ActorId, Actors, Attachment, CounterKey, Spot, State};
use crate::{Error, ErrorCode};

/// How many sets of targets are listed for one way of playing one card. Others can still be submitted.
const MAX_TARGET_SETS: usize = 256;

pub(crate) type Price = SmallVec<[(ResourceId, f32); 4]>;

/// A reason to say no. It is put into words only if someone asks, so listing commands does not allocate.
#[derive(Debug)]
pub(crate) enum Refusal<'r> {
    NotInEncounter,
    InEncounter,
    RunOver,
    NotPlayable(u32),
    WrongEntity(&'r Action),
    Blocked(AttachmentId, &'r Constraint),
    CoolingDown(&'r Action),
    Unaffordable { resource: ResourceId, needed: f32, available: f32 },
    TargetCount(&'r Action, usize),
    BadTarget(ActorId, &'static str),
    Condition(&'r Condition),
    Failed(Fault),
}

impl From<Fault> for Refusal<'_> {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Refusal<'_> {
    #[cold]
    pub(crate) fn explain(self, rules: &Rules, state: &State) -> Error {
        use ErrorCode::*;
        let given = |reason: &Option<crate::Name>| reason.as_deref().map(str::to_owned);
        match self {
            Self::Failed(fault) => *fault,
            Self::NotInEncounter => Error::new(NotInEncounter, "no encounter is in progress"),
            Self::InEncounter => Error::new(InEncounter, "an encounter is in progress"),
            Self::RunOver => Error::new(RunOver, "the player is defeated, so the run is over"),
            Self::NotPlayable(card) => {
                Error::new(CardNotPlayable, format!("card {card} is not in a zone that it can be played from"))
            }
            Self::WrongEntity(action) => {
                Error::new(CardNotPlayable, format!("{} belongs to another character", action.label.name))
            }
            Self::CoolingDown(action) => Error::new(ActionBlocked, format!("{} is cooling down", action.label.name)),
            Self::Blocked(by, constraint) => {
                let usual = || format!("{} forbids this", rules.attachments[by].label.name);
                Error::new(ActionBlocked, given(&constraint.reason).unwrap_or_else(usual)).at(&constraint.place)
            }
            Self::Unaffordable { resource, needed, available } => {
                let (name, [needed, available]) =
                    (&rules.resources[resource].label.name, [needed, available].map(number_text));
                Error::new(CannotAfford, format!("it costs {needed} {name}, with {available} to spend"))
            }
            Self::TargetCount(action, count) => {
                let wanted = match action.targeting {
                    Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, .. }) => "one target".to_owned(),
                    Targeting::Chosen(choice) => format!("{} to {} targets", choice.minimum, choice.maximum),
                    Targeting::None | Targeting::Automatic(_) => "no target".to_owned(),
                };
                Error::new(InvalidTarget, format!("{} takes {wanted}, not {count}", action.label.name))
            }
            Self::BadTarget(actor, reason) => {
                Error::new(InvalidTarget, format!("`{}` {reason}", state.name_of(rules, actor)))
            }
            Self::Condition(condition) => {
                let usual = || format!("the condition `{}` does not hold", condition.formula.text);
                Error::new(ConditionFailed, given(&condition.reason).unwrap_or_else(usual))
            }
        }
    }
}

type Checked<'r, T = ()> = Result<T, Refusal<'r>>;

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
        let rule = &self.rules.cards[self.state.card(spot).rule];
        self.check_card(actor, rule)?;
        let option = rule.action.cost_options.get(play.option as usize).ok_or(Refusal::NotPlayable(play.card))?;
        self.check_price(actor, option, price)?;
        self.check_targets(actor, &rule.action, &play.targets)?;
        Ok((actor, spot))
    }

    #[inline]
    pub(super) fn check_between_encounters(&self) -> Checked<'r> {
        match self.state.fight() {
            Some(_) => Err(Refusal::InEncounter),
            None if !self.state.is_alive(ActorId::PLAYER) => Err(Refusal::RunOver),
            None => Ok(()),
        }
    }

    /// The price of the first way to pay that the actor can afford, or else why it cannot afford the usual one.
    pub(crate) fn first_affordable(&self, actor: ActorId, action: &Action, price: &mut Price) -> Checked<'r> {
        self.check_price(actor, &action.cost_options[0], price).or_else(|refusal| {
            action.cost_options[1..].iter().find_map(|own| self.check_price(actor, own, price).ok()).ok_or(refusal)
        })
    }

    /// The checks that do not depend on the way of paying or on the targets.
    #[inline]
    pub(crate) fn check_card(&self, actor: ActorId, card: &'r CardRule) -> Checked<'r> {
        if !card.allowed_entities.is_empty()
            && !self.state[actor].entity.is_some_and(|own| card.allowed_entities.contains(&own))
        {
            return Err(Refusal::WrongEntity(&card.action));
        }
        self.check_constraints(actor, &card.action)
    }

    pub(crate) fn check_cooldown(&self, actor: ActorId, action: ActionId) -> Checked<'r> {
        let rule = &self.rules.actions[action];
        let is_ready = rule.cooldown == 0 || self.state.counter(CounterKey::Cooldown { actor, action }) == 0;
        if is_ready { Ok(()) } else { Err(Refusal::CoolingDown(rule)) }
    }

    #[inline]
    pub(crate) fn check_constraints(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        if !self.state.head.moments.contains(Moment::Check) {
            return Ok(());
        }
        for attachment in self.state.borne_by(actor) {
            for constraint in &self.rules.attachments[attachment.rule].constraints {
                if constraint.filter.passes(&action.tags) && self.applies(constraint, attachment, actor)? {
                    return Err(Refusal::Blocked(attachment.rule, constraint));
                }
            }
        }
        Ok(())
    }

    fn applies(&self, constraint: &Constraint, attachment: &Attachment, bearer: ActorId) -> Result<bool, Fault> {
        let scene = Scene::of(attachment.source.unwrap_or(bearer)).within(attachment, bearer);
        self.holds(&constraint.condition, &scene).map_err(|fault| Box::new(fault.at(&constraint.place)))
    }

    #[inline]
    fn cost(&self, actor: ActorId, cost: &Cost) -> Result<f32, Fault> {
        let amount = match cost.amount.formula {
            None => cost.amount.flat,
            Some(_) => self.amount(&cost.amount, &Scene::of(actor))?,
        };
        Ok(crate::formula::greater(amount * self.rules.resources[cost.resource].cost_multiplier, 0.0))
    }

    /// What each of the option's costs comes to.
    #[inline]
    pub(crate) fn price(&self, actor: ActorId, option: &CostOption, price: &mut Price) -> Result<(), Fault> {
        price.clear();
        option
            .costs
            .iter()
            .try_for_each(|cost| self.cost(actor, cost).map(|amount| price.push((cost.resource, amount))))
    }

    /// The sum of the usual costs, whatever they are paid in.
    pub(super) fn total_cost(&self, actor: ActorId, action: &Action) -> Result<f32, Fault> {
        action.cost_options[0].costs.iter().try_fold(0.0, |sum, cost| Ok(sum + self.cost(actor, cost)?))
    }

    #[inline]
    pub(crate) fn check_price(&self, actor: ActorId, option: &CostOption, price: &mut Price) -> Checked<'r> {
        self.price(actor, option, price)?;
        for (index, cost) in option.costs.iter().enumerate() {
            let resource = cost.resource;
            let needed =
                price[..=index].iter().filter(|(own, _)| *own == resource).fold(0.0, |sum, (_, amount)| sum + amount);
            let available = self.state.pool(actor, resource).map(|pool| pool.current - pool.minimum);
            if needed > 0.0 && available.is_none_or(|available| available < needed && !cost.allows_overdraft) {
                return Err(Refusal::Unaffordable { resource, needed, available: available.unwrap_or(0.0) });
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_target(&self, actor: ActorId, choice: &TargetChoice, target: ActorId) -> Checked<'r> {
        let fault = match (choice.side, self.state.are_enemies(actor, target)) {
            _ if !self.state.is_alive(target) => "is already defeated",
            _ if target == actor && choice.allows_self => return Ok(()),
            _ if target == actor => "cannot aim this at itself",
            (TargetSide::Enemies, false) => "is not an enemy",
            (TargetSide::Allies, true) => "is not an ally",
            _ => return Ok(()),
        };
        Err(Refusal::BadTarget(target, fault))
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

    /// A condition must hold for each chosen target.
    #[inline]
    fn check_conditions(&self, actor: ActorId, action: &'r Action, targets: &[ActorId]) -> Checked<'r> {
        for condition in &action.conditions {
            for target in targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None)) {
                if self.evaluate(&condition.formula, &Scene::of(actor).aimed(target))? <= 0.0 {
                    return Err(Refusal::Condition(condition));
                }
            }
        }
        Ok(())
    }

    /// Calls `found` with each legal set of targets, smaller sets first.
    #[inline]
    pub(crate) fn target_sets(&self, actor: ActorId, action: &'r Action, mut found: impl FnMut(&[ActorId])) {
        let mut offer = |targets: &[ActorId]| {
            if self.check_conditions(actor, action, targets).is_ok() {
                found(targets);
            }
        };
        let Targeting::Chosen(choice) = &action.targeting else { return offer(&[]) };
        let candidates =
            self.state.seats.iter().copied().filter(|target| self.check_target(actor, choice, *target).is_ok());
        if (choice.minimum, choice.maximum) == (1, 1) {
            return candidates.for_each(|target| offer(&[target]));
        }
        let (candidates, mut left): (Actors, _) = (candidates.collect(), MAX_TARGET_SETS);
        for size in choice.minimum as usize..=candidates.len().min(choice.maximum as usize) {
            subsets(&candidates, size, &mut Actors::new(), &mut left, &mut offer);
        }
    }

    /// Appends each way in which the active actor can play a card.
    #[inline]
    pub(super) fn legal_plays(&self, actor: ActorId, orders: &mut Vec<Order>) {
        let (zones, mut price) = (&self.rules.zones, Price::new());
        for pile in zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor)) {
            let first = orders.len();
            for card in self.state.cards(pile) {
                let rule = &self.rules.cards[card.rule];
                if self.check_card(actor, rule).is_err() {
                    continue;
                }
                for (option, costs) in rule.action.cost_options.iter().enumerate() {
                    if self.check_price(actor, costs, &mut price).is_ok() {
                        self.target_sets(actor, &rule.action, |targets| {
                            orders.push(Order::Play(Play {
                                card: card.id,
                                option: option as u32,
                                targets: targets.into(),
                            }));
                        });
                    }
                }
            }
            if self.state.hides_order(self.rules, pile) {
                orders[first..].sort_by_key(|order| if let Order::Play(play) = order { play.card } else { 0 });
            }
        }
    }
}

fn subsets(
    candidates: &[ActorId],
    size: usize,
    chosen: &mut Actors,
    left: &mut usize,
    found: &mut impl FnMut(&[ActorId]),
) {
    if size == 0 && *left > 0 {
        *left -= 1;
        return found(chosen);
    }
    for first in 0..(candidates.len() + 1).saturating_sub(size) {
        if *left == 0 {
            return;
        }
        chosen.push(candidates[first]);
        subsets(&candidates[first + 1..], size - 1, chosen, left, found);
        chosen.pop();
    }
}
