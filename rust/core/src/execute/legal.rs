//! Lists what the active actor can do.

use smallvec::SmallVec;

use super::{Order, Play, Reader, Terms};
use crate::rules::*;
use crate::state::{ActorId, Actors, Price};

/// How many sets of targets are listed in order, for one way of playing one card. Others can still be submitted.
const MAX_TARGET_SETS: usize = 256;

impl Terms {
    /// Spelt out for the usual sizes, which spares a call to copy them.
    #[inline(always)]
    pub(super) fn new(option: u32, targets: &[ActorId]) -> Self {
        let targets = match *targets {
            [] => SmallVec::new(),
            [only] => SmallVec::from_buf_and_len([only; 4], 1),
            _ => targets.into(),
        };
        Self { option, targets }
    }
}

impl<'r> Reader<'r, '_> {
    /// Calls `found` with each legal set of targets, smaller sets first. Where they are too many, it ends with enough
    /// of the largest that every possible target is in one.
    #[inline]
    pub(crate) fn target_sets(&self, actor: ActorId, action: &'r Action, mut found: impl FnMut(&[ActorId])) {
        let is_allowed = |targets: &[ActorId]| self.check_conditions(actor, action, targets).is_ok();
        let (minimum, maximum, choice) = match &action.targeting {
            Targeting::Chosen(choice) => (choice.minimum as usize, choice.maximum as usize, Some(choice)),
            Targeting::None | Targeting::Automatic(_) => (0, 0, None),
        };
        if minimum == 0 && is_allowed(&[]) {
            found(&[]);
        }
        let Some(choice) = choice else { return };
        // Conditions hold for a set if they hold for each of its targets.
        let is_candidate = |target: &ActorId| self.can_target(actor, choice, *target) && is_allowed(&[*target]);
        let candidates = self.state.lineup.iter().copied().filter(is_candidate);
        if maximum == 1 {
            return candidates.for_each(|target| found(&[target]));
        }
        let (candidates, mut left): (Actors, _) = (candidates.collect(), MAX_TARGET_SETS);
        let (largest, mut covered) = (candidates.len().min(maximum), Actors::new());
        for size in minimum.max(1)..=largest {
            subsets(&candidates, size, &mut Actors::new(), &mut left, &mut |set| {
                for target in set.iter().filter(|_| size == largest) {
                    covered.extend((!covered.contains(target)).then_some(*target));
                }
                found(set);
            });
        }
        for index in (0..candidates.len()).filter(|_| left == 0) {
            if !covered.contains(&candidates[index]) {
                let set = &candidates[index.min(candidates.len() - largest)..][..largest];
                covered.extend_from_slice(set);
                found(set);
            }
        }
    }

    /// Calls `found` with each way to pay for and aim the action.
    #[inline]
    fn each_terms(&self, actor: ActorId, action: &'r Action, card: u32, mut found: impl FnMut(Terms)) {
        for (option, costs) in action.cost_options.iter().enumerate() {
            if self.check_price(actor, action, costs, &mut Price::new()).is_ok()
                && self.check_zone_payments(actor, costs, card).is_ok()
            {
                self.target_sets(actor, action, |targets| found(Terms::new(option as u32, targets)));
            }
        }
    }

    /// Appends each way in which the actor can use an ability.
    #[inline]
    pub(super) fn legal_uses(&self, actor: ActorId, orders: &mut Vec<Order>) {
        if self.may_have_abilities(actor) {
            self.list_uses(actor, orders);
        }
    }

    #[inline(never)]
    fn list_uses(&self, actor: ActorId, orders: &mut Vec<Order>) {
        for action in self.abilities(actor) {
            if self.check_ability(actor, action).is_ok() {
                self.each_terms(actor, &self.rules.actions[action], 0, |terms| orders.push(Order::Use(action, terms)));
            }
        }
    }

    #[inline(never)]
    fn list_any_terms(&self, actor: ActorId, rule: &'r CardRule, card: u32, list: &mut dyn FnMut(Terms)) {
        if self.check_card(actor, rule).is_ok() {
            self.each_terms(actor, &rule.action, card, list);
        }
    }

    /// Whether the long way lists just these orders for the card.
    fn are_all_plays(&self, actor: ActorId, rule: &'r CardRule, card: u32, orders: &[Order]) -> bool {
        let (mut orders, mut agrees) = (orders.iter(), true);
        let mut compare = |terms| agrees &= orders.next() == Some(&Order::Play(Play { card, terms }));
        self.list_any_terms(actor, rule, card, &mut compare);
        agrees && orders.next().is_none()
    }

    /// Appends each way in which the actor can play a card.
    #[inline]
    pub(super) fn legal_plays(&self, actor: ActorId, orders: &mut Vec<Order>) {
        let zones = &self.rules.zones;
        for pile in zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor)) {
            let first = orders.len();
            for card in self.state.cards(pile) {
                let earlier = orders.len();
                let mut list = |terms| orders.push(Order::Play(Play { card: card.id, terms }));
                let rule = self.rules.card(card);
                match self.plain_terms(actor, &rule.action) {
                    None => self.list_any_terms(actor, rule, card.id, &mut list),
                    Some(terms) if self.plain_price(actor, terms).is_none() => {}
                    Some(PlainTerms { target: None, .. }) => list(Terms::new(0, &[])),
                    Some(PlainTerms { target: Some(choice), .. }) => {
                        for &target in &self.state.lineup {
                            if self.can_target(actor, choice, target) {
                                list(Terms::new(0, &[target]));
                            }
                        }
                    }
                }
                debug_assert!(self.are_all_plays(actor, rule, card.id, &orders[earlier..]));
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
