//! Playing a card, and taking an action: pay, then run the effects.

use super::flow::FlowCall;
use super::reaction::Occurrence;
use super::resources::Edit;
use super::{Executor, Observer, Origin, Play, Refusal, Run, Scene, Stop};
use crate::definitions::{On, ResourceOperation};
use crate::record::{CardRef, ChangeReason, EventKind};
use crate::rules::*;
use crate::state::Price;
use crate::state::{ActorId, Actors, Card, CounterKey};

impl Rules {
    pub(crate) fn card_ref(&self, card: &Card) -> CardRef {
        let label = &self.cards[card.rule].action.label;
        CardRef { instance: card.id, id: label.id.clone(), name: label.name.clone() }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    #[cold]
    pub(super) fn refuse(&self, refusal: Refusal) -> Stop {
        Stop::Failed(Box::new(refusal.explain(self.rules, self.state)))
    }

    #[inline]
    pub(super) fn play_card(&mut self, play: &Play) -> Run {
        let mut price = Price::new();
        let (actor, spot) = self.reader().check_play(play, &mut price).map_err(|refusal| self.refuse(refusal))?;
        let card = *self.state.card(spot);
        let rule = &self.rules.cards[card.rule];
        self.origin = Origin { label: Some(&rule.action.label), actor: Some(actor) };
        self.resolving = Some(card.id);
        let targets = self.targets_of(&rule.action, actor, &play.terms.targets)?;
        self.emit(|executor| EventKind::CardPlayed {
            actor: executor.name(actor),
            card: executor.rules.card_ref(&card),
            targets: executor.names(&targets),
        });
        // Found now and run last, so that a status which this card applies does not answer it.
        if self.is_awaited(On::CardPlayed) {
            let amount = price.iter().fold(0.0, |sum, (_, amount)| sum + amount);
            let occurrence =
                Occurrence { amount, ..Occurrence::between(actor, targets.first().copied().unwrap_or(actor)) };
            self.raise(On::CardPlayed, actor, &occurrence, &rule.action.tags);
        }
        for payment in &rule.action.cost_options[play.terms.option as usize].zone_payments {
            self.pay_with_cards(actor, payment, card.id)?;
        }
        self.begin(Deed::Card(card.rule), actor, &price, &targets)?;
        self.resolving = None;
        if self.state.find_in(spot.pile, card.id).is_some() {
            let call =
                FlowCall { instances: Some(&[card.id]), ..FlowCall::new(actor, actor, targets.first().copied()) };
            self.flow_steps = 0;
            self.run_flow(rule.disposition, &call)?;
        }
        self.finish_order()
    }

    /// Winds up something that the player ordered.
    #[inline]
    pub(super) fn finish_order(&mut self) -> Run {
        self.react(0)?;
        self.origin = Origin::default();
        self.decide_outcome();
        self.end_turn_if_fallen()
    }

    pub(super) fn take_action(&mut self, actor: ActorId, id: ActionId, price: &Price, chosen: &[ActorId]) -> Run {
        let action = &self.rules.actions[id];
        let targets = self.targets_of(action, actor, chosen)?;
        self.emit(|executor| EventKind::ActionTaken {
            actor: executor.name(actor),
            action: action.label.id.clone(),
            targets: executor.names(&targets),
        });
        if action.cooldown > 0 && self.state.fight().is_some() {
            // The turn in which it is used ends too, and does not count.
            self.state.set_counter(CounterKey::Cooldown { actor, action: id }, action.cooldown.saturating_add(1));
        }
        if action.charges.is_some() && self.state.fight().is_some() {
            let used = CounterKey::Used { actor, action: id };
            self.state.set_counter(used, self.state.counter(used) + 1);
        }
        self.begin(Deed::Action(id), actor, price, &targets)
    }

    /// Whom the effects' `TARGET` means.
    #[inline]
    pub(super) fn targets_of(&mut self, action: &Action, actor: ActorId, chosen: &[ActorId]) -> Run<Actors> {
        match action.targeting {
            Targeting::None => Ok(Actors::new()),
            Targeting::Chosen(_) => Ok(Actors::from_slice(chosen)),
            Targeting::Automatic(aim) => self.select(aim, &Scene::of(actor), &[]),
        }
    }

    #[inline]
    pub(super) fn pay(&mut self, actor: ActorId, price: &Price) -> Run {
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
    pub(super) fn perform(&mut self, action: &'a Action, actor: ActorId, price: &Price, targets: &[ActorId]) -> Run {
        self.pay(actor, price)?;
        self.run_effects(&action.effects, &Scene { is_performed: true, paid: price, ..Scene::of(actor) }, targets)
    }
}
