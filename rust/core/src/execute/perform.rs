//! Playing a card, and taking an action: pay, then run the effects.

use super::flow_call::FlowCall;
use super::occurrence::Occurrence;
use super::resources::Edit;
use super::{Executor, Observer, Origin, Play, Refusal, Run, Scene, Stop};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, On, ResourceOperation};
use crate::random::Purpose;
use crate::record::{CardRef, ChangeReason, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Actors, Card, CounterKey, Pile, Price, Spot};

impl Rules {
    pub(crate) fn card_ref(&self, card: &Card) -> CardRef {
        let CardRule { action: Action { label, .. }, name_suffix, .. } = self.card(card);
        let name =
            name_suffix.as_ref().map_or_else(|| label.name.clone(), |suffix| format!("{}{suffix}", label.name).into());
        CardRef { instance: card.id, id: label.id.clone(), name, name_suffix: name_suffix.clone() }
    }
}

/// One playing of a card, or taking of an action.
#[derive(Clone, Copy)]
pub(super) struct Performance<'p> {
    pub actor: ActorId,
    pub card: Option<&'p Card>,
    pub price: &'p [(ResourceId, Magnitude)],
    /// Formulas still read the price as paid.
    pub is_free: bool,
    pub targets: &'p [ActorId],
}

impl<'p> Performance<'p> {
    #[inline]
    pub(super) fn new(actor: ActorId, price: &'p [(ResourceId, Magnitude)], targets: &'p [ActorId]) -> Self {
        Self { actor, card: None, price, is_free: false, targets }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    #[cold]
    pub(super) fn refuse(&self, refusal: Refusal) -> Stop {
        Stop::Failed(self.reader().refused(refusal))
    }

    #[inline]
    pub(super) fn play_card(&mut self, play: &Play) -> Run {
        let (plain, mut full_price) = (self.reader().check_plain_play(play), None);
        let (actor, spot, price) = match &plain {
            Some((actor, spot, price)) => (*actor, *spot, price.as_slice()),
            None => {
                let price = full_price.insert(Price::new());
                let (actor, spot) = self.check_any_play(play, price)?;
                (actor, spot, &price[..])
            }
        };
        let card = *self.state.card(spot);
        let rule = self.rules.card(&card);
        let payments = &rule.action.cost_options[play.terms.option as usize].zone_payments;
        let performance = Performance::new(actor, price, &play.terms.targets);
        self.resolve_card(&card, performance, payments, Some((spot.pile, rule.disposition)))?;
        self.finish_order()
    }

    #[inline(never)]
    fn check_any_play(&self, play: &Play, price: &mut Price) -> Run<(ActorId, Spot)> {
        self.reader().check_play(play, price).map_err(|refusal| self.refuse(refusal))
    }

    /// A card that cannot be played is passed over, giving false. One that takes targets gets the scene's, if it can,
    /// or else any.
    pub(super) fn play_for_effect(&mut self, known: Card, how: PlayRule, scene: &Scene) -> Run<bool> {
        let (actor, lies) = (scene.owner, self.state.find_card(self.rules, known.id));
        let spot = lies.filter(|_| !how.is_copy);
        let is_in_play = !how.is_copy && (spot.is_none() || self.work.resolving.contains(&known.id));
        if is_in_play || self.state.fight().is_none() || !self.state.is_alive(actor) {
            return Ok(false);
        }
        // A copy of the event's card pays what that card did, but is what the card has since become.
        let original = scene.event.filter(|event| how.is_copy && event.card.is_some_and(|own| own.id == known.id));
        let card = lies.map_or(known, |spot| *self.state.card(spot));
        let (rule, reader, mut price) = (self.rules.card(&card), self.reader(), Price::new());
        let option = &rule.action.cost_options[0];
        let checked = reader.check_card(actor, rule).and_then(|()| match how.is_free {
            true => Ok(reader.price(actor, &rule.action, option, &mut price)?),
            false => reader
                .check_price(actor, &rule.action, option, &mut price)
                .and_then(|()| reader.check_zone_payments(actor, option, card.id)),
        });
        match checked {
            Err(Refusal::Failed(fault)) => return Err(fault.into()),
            Err(_) => return Ok(false),
            Ok(()) => {}
        }
        if let Some(event) = original.filter(|event| how.is_free && event.to_zone.or(event.from_zone).is_none()) {
            let spent_on_rest: Magnitude =
                option.costs.iter().zip(&price).filter(|(cost, _)| !cost.is_all).map(|(_, own)| own.1).sum();
            let all = option.costs.iter().zip(&mut price).filter(|(cost, _)| cost.is_all);
            all.for_each(|(_, own)| own.1 = (event.amount - spent_on_rest).max(Magnitude::ZERO));
        }
        let Some(targets) = self.any_targets(actor, &rule.action, scene.target) else { return Ok(false) };
        let performance = Performance { is_free: how.is_free, ..Performance::new(actor, &price, &targets) };
        let payments = if how.is_free { &[][..] } else { &option.zone_payments };
        let disposition = spot.map(|spot| (spot.pile, how.disposition.unwrap_or(rule.disposition)));
        self.resolve_card(&card, performance, payments, disposition).map(|()| true)
    }

    /// The largest legal set that holds `wanted`, or else one of the largest at random.
    fn any_targets(&mut self, actor: ActorId, action: &'a Action, wanted: Option<ActorId>) -> Option<Actors> {
        let (mut best, mut best_rank) = (smallvec::SmallVec::<[Actors; 4]>::new(), (false, 0));
        self.reader().target_sets(actor, action, |set| {
            let rank = (wanted.is_some_and(|wanted| set.contains(&wanted)), set.len());
            if rank > best_rank {
                (best, best_rank) = (Default::default(), rank);
            }
            best.extend((rank == best_rank).then(|| set.into()));
        });
        let (dice, streams) = (&mut self.work.dice, &mut self.state.head.streams);
        let index = if best.len() > 1 { dice.below(streams, Purpose::Targeting, best.len()) } else { 0 };
        best.into_iter().nth(index)
    }

    /// `disposition` is the flow that takes the card, if it is then still in that pile.
    #[inline(always)]
    fn resolve_card(
        &mut self,
        card: &Card,
        performance: Performance,
        payments: &'a [ZonePayment],
        disposition: Option<(Pile, FlowId)>,
    ) -> Run {
        let (action, actor, last_edit) = (&self.rules.card(card).action, performance.actor, self.state.head.last_edit);
        self.set_origin(Origin { label: Some(&action.label), actor: Some(actor) });
        self.work.resolving.push(card.id);
        self.work.memory.in_play.extend(disposition.map(|(pile, _)| (card.id, pile.index)));
        let mut selected = None;
        let targets = self.targets_of(action, &performance.actor, performance.targets, &mut selected)?;
        self.emit(|executor| EventKind::CardPlayed {
            actor: executor.name(actor),
            card: executor.rules.card_ref(card),
            targets: executor.names(targets),
        });
        // Found now and run last, so that a status which this card applies does not answer it.
        if self.is_awaited(On::CardPlayed) {
            let amount = performance.price.iter().map(|(_, amount)| *amount).sum();
            let between = Occurrence::between(actor, targets.first().copied().unwrap_or(actor));
            self.raise(On::CardPlayed, actor, &Occurrence { amount, card: Some(*card), ..between }, &action.tags);
        }
        for payment in payments {
            self.pay_with_cards(actor, payment, card.id)?;
        }
        self.begin(
            (ActionRef::Card(card.rule, card.variant), action),
            &Performance { card: Some(card), targets, ..performance },
        )?;
        self.work.resolving.pop();
        let Some((pile, flow)) = disposition else { return Ok(()) };
        if self.work.memory.end_play(card.id) && self.state.find_in(pile, card.id).is_some() {
            let call =
                FlowCall { instances: Some(&[card.id]), ..FlowCall::new(actor, actor, targets.first().copied()) };
            self.start_flow(flow, &call)?;
            // One that returns to a hand which has filled up meanwhile goes where other cards do.
            let is_overfull = self.state.cards(pile).len() > self.rules.zones.zones[pile.zone].capacity;
            if let Some(usual) = self
                .rules
                .mode
                .disposition
                .filter(|usual| is_overfull && *usual != flow && self.state.find_in(pile, card.id).is_some())
            {
                self.start_flow(usual, &call)?;
            }
        }
        self.unmark("expired", |_, mark| {
            mark.card == card.id && mark.lifetime == ChangeLifetime::UntilPlayed && mark.id <= last_edit
        });
        Ok(())
    }

    /// Winds up something that the player ordered.
    #[inline(always)]
    pub(super) fn finish_order(&mut self) -> Run {
        self.react(0)?;
        self.set_origin(Origin::default());
        self.decide_outcome()?;
        self.end_turn_if_over()
    }

    pub(super) fn take_action(
        &mut self,
        actor: ActorId,
        id: ActionId,
        price: &[(ResourceId, Magnitude)],
        chosen: &[ActorId],
    ) -> Run {
        let action = &self.rules.actions[id];
        let mut selected = None;
        let targets = self.targets_of(action, &actor, chosen, &mut selected)?;
        self.emit(|executor| EventKind::ActionTaken {
            actor: executor.name(actor),
            action: action.label.id.clone(),
            targets: executor.names(targets),
        });
        if action.cooldown > 0 && self.state.fight().is_some() {
            // The turn in which it is used ends too, and does not count.
            self.state.set_counter(CounterKey::Cooldown { actor, action: id }, action.cooldown.saturating_add(1));
        }
        if action.charges.is_some() && self.state.fight().is_some() {
            let used = CounterKey::Used { actor, action: id };
            self.state.set_counter(used, self.state.counter(used) + 1);
        }
        self.begin((ActionRef::Action(id), action), &Performance::new(actor, price, targets))
    }

    /// Whom the effects' `TARGET` means. `selected` holds those that had to be found.
    #[inline(always)]
    fn targets_of<'t>(
        &mut self,
        action: &Action,
        actor: &'t ActorId,
        chosen: &'t [ActorId],
        selected: &'t mut Option<Actors>,
    ) -> Run<&'t [ActorId]> {
        Ok(match (action.targeting, &action.query) {
            (Targeting::None, _) => &[],
            (Targeting::Chosen(_), _) => chosen,
            (Targeting::Automatic(Aim::Owner), _) => std::slice::from_ref(actor),
            (Targeting::Automatic(aim), None) => selected.insert(self.select(aim, &Scene::of(*actor), &[])?),
            (Targeting::Automatic(_), Some(query)) => selected.insert(self.query_actors(query, &Scene::of(*actor))?),
        })
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, actor: ActorId, price: &[(ResourceId, Magnitude)]) -> Run {
        let raised_from = self.work.reactions.len();
        for &(resource, amount) in price.iter().filter(|(_, amount)| *amount > 0.0) {
            self.change_resource(
                actor,
                Edit::current(resource, ResourceOperation::Subtract, amount),
                ChangeReason::Cost,
                actor,
            )?;
        }
        self.react(raised_from)
    }

    #[inline]
    pub(super) fn perform(&mut self, action: &'a Action, performance: &Performance) -> Run {
        let Performance { actor, card, price, is_free, targets } = *performance;
        self.pay(actor, if is_free { &[] } else { price })?;
        let has_found_nobody =
            targets.is_empty() && matches!(action.targeting, Targeting::Automatic(Aim::Query { .. }));
        let scene = Scene { is_performed: true, has_found_nobody, paid: price, ..Scene::of(actor) };
        self.run_effects(&action.effects, &scene.on(card), targets)
    }
}
