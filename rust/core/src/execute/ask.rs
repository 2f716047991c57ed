//! The questions that effects and costs ask.

use super::flow_call::{FlowCall, Input};
use super::secrecy::Insight;
use super::{Change, Choice, ChoiceKind, Executor, Observer, Reader, Refusal, Run, Scene};
use crate::definitions::{Controller, PaymentOrder, cards_shown};
use crate::error::fail;
use crate::random::Purpose;
use crate::rules::*;
use crate::state::{ActorId, Card};
use crate::table::Id;

/// Each number is listed, so the greatest is at most this far above the least.
const MAX_NUMBER_RANGE: u32 = 1000;

impl<'r, 's> Reader<'r, 's> {
    fn payable_cards(
        &self,
        actor: ActorId,
        payment: &'r ZonePayment,
        resolving: u32,
    ) -> impl Iterator<Item = &'s Card> + use<'r, 's> {
        let (rules, state) = (self.rules, self.state);
        let pile = rules.zones.own_pile(payment.from, actor);
        let is_secret = pile.is_some_and(|pile| !payment.filter.is_empty() && !state.shows_contents(rules, pile));
        if is_secret {
            self.memory.secrecy.note_read();
        }
        let is_unknown = is_secret && self.memory.secrecy.insight == Insight::Player;
        pile.into_iter().flat_map(|pile| state.cards(pile)).filter(move |card| {
            (payment.allows_resolving_card || card.id != resolving)
                && (is_unknown || payment.filter.passes(&rules.card(card).action.tags))
        })
    }

    #[inline(always)]
    pub(crate) fn check_zone_payments(
        &self,
        actor: ActorId,
        option: &'r CostOption,
        resolving: u32,
    ) -> Result<(), Refusal<'r>> {
        let unpayable =
            option.zone_payments.iter().find(|own| self.payable_cards(actor, own, resolving).count() < own.count);
        unpayable.map_or(Ok(()), |payment| Err(Refusal::TooFewCards(payment)))
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// The first of two actors that the player controls; otherwise the first, which then picks at random.
    pub(super) fn chooser(&self, first: ActorId, second: ActorId) -> ActorId {
        [first, second].into_iter().find(|actor| self.state[*actor].controller == Controller::Player).unwrap_or(first)
    }

    pub(super) fn pay_with_cards(&mut self, actor: ActorId, payment: &'a ZonePayment, resolving: u32) -> Run {
        if self.work.denial.is_some() {
            return Ok(());
        }
        let in_pile_order: Vec<u32> =
            self.reader().payable_cards(actor, payment, resolving).map(|card| card.id).collect();
        if in_pile_order.len() < payment.count {
            return Err(self.refuse(Refusal::TooFewCards(payment)));
        }
        let mut candidates = in_pile_order.clone();
        let pile = self.rules.zones.pile(payment.from, actor);
        self.work.dice.has_revealed |= !self.state.shows_contents(self.rules, pile);
        if self.state.hides_order(self.rules, pile) {
            candidates.sort_unstable();
        }
        let (kind, prompt) = (ChoiceKind::Cards { in_pile_order: false }, Some(payment.id.clone()));
        let mut paid = self.choose(Choice::new(kind, actor, prompt, candidates, payment.count..=payment.count))?;
        if payment.order == PaymentOrder::SourceOrder {
            paid.sort_by_key(|id| in_pile_order.iter().position(|own| own == id));
        }
        self.start_flow(
            payment.flow,
            &FlowCall { instances: Some(&paid), count: paid.len() as u32, ..FlowCall::new(actor, actor, None) },
        )?;
        let has_arrived = |zone| {
            paid.iter().all(|id| self.state.find_card(self.rules, *id).is_some_and(|spot| spot.pile.zone == zone))
        };
        if let Some(zone) = payment.to.filter(|zone| !has_arrived(*zone)) {
            fail!(
                FlowFailed,
                "the flow of payment `{}` did not put its cards in zone `{}`",
                payment.id,
                self.rules.names.zones[zone]
            );
        }
        Ok(())
    }

    /// The change holds no choice if there was nothing to pick, or the player declined.
    pub(super) fn ask(&mut self, rule: &'a ChoiceRule, scene: &Scene, card_count: Option<i32>) -> Run<Change> {
        let (rules, reader) = (self.rules, self.reader());
        let mut offered: Vec<(u32, crate::Name)> = Vec::new();
        let kind = match &rule.subject {
            ChoiceSubject::Option(options) => {
                for (index, (label, condition)) in (0..).zip(options) {
                    offered.extend(reader.holds(condition, scene)?.then(|| (index, label.clone())));
                }
                ChoiceKind::Options
            }
            ChoiceSubject::Target(choice) => {
                let targets =
                    self.state.living().filter(|target| reader.check_target(scene.owner, choice, *target).is_ok());
                offered.extend(targets.map(|target| (target.index() as u32, self.name(target))));
                ChoiceKind::Targets
            }
            ChoiceSubject::Number { minimum, maximum } => {
                let minimum = reader.whole(minimum, scene)?;
                let maximum = reader.whole(maximum, scene)?.min(minimum.saturating_add(MAX_NUMBER_RANGE));
                offered.extend((minimum.min(maximum)..=maximum).map(|number| (number, number.to_string().into())));
                ChoiceKind::Number
            }
            ChoiceSubject::Card { pool, .. } => {
                let drawn =
                    self.draw_rewards(*pool, card_count.unwrap_or(cards_shown(rule.is_random)) as usize, true)?;
                offered.extend(
                    (0..).zip(drawn).map(|(index, entry)| (index, rules.reward_label(entry.reward).id.clone())),
                );
                ChoiceKind::Definitions
            }
        };
        let (candidates, labels): (Vec<_>, Vec<_>) = offered.into_iter().unzip();
        let (chooser, most) = (self.chooser(scene.target.unwrap_or(scene.owner), scene.owner), candidates.len().min(1));
        let size = if rule.is_optional { 0..=most } else { most..=most };
        let picked = match rule.is_random && most > 0 {
            true => {
                vec![candidates[self.work.dice.below(&mut self.state.head.streams, Purpose::Chance, candidates.len())]]
            }
            false => self.choose(Choice {
                labels: labels.clone(),
                ..Choice::new(kind, chooser, rule.prompt.clone(), candidates, size)
            })?,
        };
        let choice = picked.first().copied();
        if let (ChoiceSubject::Card { flow, pool }, Some(index)) = (&rule.subject, choice) {
            let last_card = self.state.head.last_card;
            let input = rules.names.cards.id(&labels[index as usize]).map_or(Input::None, Input::Copies);
            self.start_flow(
                *flow,
                &FlowCall { input, is_output: true, ..FlowCall::new(scene.pile_owner(), scene.source, scene.target) },
            )?;
            let is_unseen = rule.is_random || self.state[chooser].controller == Controller::Ai;
            self.note_discovery(is_unseen.then_some(*pool), last_card);
        }
        Ok(Change { choice, ..Change::default() })
    }
}
