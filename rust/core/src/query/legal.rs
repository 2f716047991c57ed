//! Lists what the active actor can do.

use smallvec::SmallVec;

use super::{Attempt, CardIds, Order, Play, Reader, Terms};
use crate::rules::*;
use crate::state::{ActorId, Card};

/// Where legal orders are listed.
pub(crate) trait Listing {
    fn add(&mut self, order: Order);

    #[inline(always)]
    fn add_play(&mut self, card: u32, option: u32, targets: &[ActorId]) {
        self.add(Order::Play(Play { card, terms: Terms::new(option, targets) }));
    }

    #[inline(always)]
    fn add_end_of_turn(&mut self) {
        self.add(Order::EndTurn);
    }
}

impl Listing for Vec<Order> {
    #[inline(always)]
    fn add(&mut self, order: Order) {
        self.push(order);
    }
}

/// A list that keeps the usual orders in a few bytes, for a caller that will spell out only one of them.
#[derive(Debug, Default)]
pub(crate) struct PackedOrders {
    entries: Vec<Packed>,
    others: Vec<Order>,
}

#[derive(Clone, Copy, Debug)]
enum Packed {
    Play {
        card: u32,
        option: u16,
        target_count: u8,
        target: ActorId,
    },
    EndTurn,
    /// An index into the others.
    Other(u32),
}

impl PackedOrders {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.others.clear();
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Order {
        match self.entries[index] {
            Packed::Play { card, option, target_count, target } => {
                let targets = SmallVec::from_buf_and_len([target; 4], target_count.into());
                Order::Play(Play { card, terms: Terms { option: option.into(), targets, cards: CardIds::new() } })
            }
            Packed::EndTurn => Order::EndTurn,
            Packed::Other(index) => self.others[index as usize].clone(),
        }
    }
}

impl Listing for PackedOrders {
    fn add(&mut self, order: Order) {
        self.entries.push(Packed::Other(self.others.len() as u32));
        self.others.push(order);
    }

    #[inline(always)]
    fn add_play(&mut self, card: u32, option: u32, targets: &[ActorId]) {
        match (u16::try_from(option), targets) {
            (Ok(option), [] | [_]) => {
                let (target_count, target) = (targets.len() as u8, targets.first().copied().unwrap_or_default());
                self.entries.push(Packed::Play { card, option, target_count, target });
            }
            _ => self.add(Order::Play(Play { card, terms: Terms::new(option, targets) })),
        }
    }

    #[inline(always)]
    fn add_end_of_turn(&mut self) {
        self.entries.push(Packed::EndTurn);
    }
}

impl<'r> Reader<'r, '_> {
    /// Calls `found` with each way to pay for and aim the action. `card` is the instance being played, or 0.
    #[inline(always)]
    fn each_terms(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        card: u32,
        mut found: impl FnMut(u32, &[ActorId]),
    ) {
        let options =
            if checks.needs(Checks::OTHER_OPTIONS) { &action.cost_options[..] } else { &action.cost_options[..1] };
        for (index, option) in options.iter().enumerate() {
            if self.check_option(actor, (action, checks), option, card).is_ok() {
                self.each_target_set(
                    actor,
                    (action, checks),
                    #[inline(always)]
                    |targets| found(index as u32, targets),
                );
            }
        }
    }

    /// Lists each way in which the actor can use an ability.
    #[inline]
    pub(crate) fn legal_uses(&self, actor: ActorId, orders: &mut impl Listing) {
        if self.may_have_abilities(actor) {
            self.list_uses(actor, orders);
        }
    }

    #[inline(never)]
    fn list_uses(&self, actor: ActorId, orders: &mut impl Listing) {
        for id in self.abilities(actor) {
            let action = &self.rules.actions[id];
            if self.check_ability(actor, id).is_err() {
                continue;
            } else if action.select.is_some() {
                let list = &mut |terms| orders.add(Order::Use(id, terms));
                self.each_selecting_terms(Attempt { actor, action, card: None }, list);
            } else {
                let list = |option, targets: &[_]| orders.add(Order::Use(id, Terms::new(option, targets)));
                self.each_terms(actor, self.with_checks(actor, action), 0, list);
            }
        }
    }

    /// Lists each way in which the actor can play a card.
    #[inline(never)]
    pub(crate) fn legal_plays(&self, actor: ActorId, orders: &mut impl Listing) {
        let (zones, in_force) = (&self.rules.zones, self.state.checks_in_force(actor));
        for pile in zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor)) {
            let (mut cards, mut by_age) = (self.state.cards(pile), None);
            if self.state.hides_order(self.rules, pile) {
                let sorted = by_age.insert(SmallVec::<[Card; 16]>::from_slice(cards));
                sorted.sort_unstable_by_key(|card| card.id);
                cards = sorted;
            }
            for card in cards {
                let rule = self.rules.card(card);
                // The same steps, compiled once more for the usual card, so that those it does not need vanish.
                match rule.action.checks & in_force {
                    checks if !checks.needs(Checks::all()) => {
                        self.list_card(actor, (card.id, rule), Checks::empty(), orders)
                    }
                    checks if checks.contains(Checks::SELECTION) => self.list_selecting_card(actor, card, orders),
                    checks => self.list_any_card(actor, (card.id, rule), checks, orders),
                }
            }
        }
    }

    #[inline(never)]
    fn list_selecting_card(&self, actor: ActorId, card: &Card, orders: &mut impl Listing) {
        let rule = self.rules.card(card);
        if self.check_card(actor, rule).is_ok() {
            let list = &mut |terms| orders.add(Order::Play(Play { card: card.id, terms }));
            self.about_card(card.id)
                .each_selecting_terms(Attempt { actor, action: &rule.action, card: Some(card) }, list);
        }
    }

    #[inline(never)]
    fn list_any_card(&self, actor: ActorId, card: (u32, &'r CardRule), checks: Checks, orders: &mut impl Listing) {
        self.about_card(card.0).list_card(actor, card, checks, orders);
    }

    #[inline(always)]
    fn list_card(&self, actor: ActorId, (card, rule): (u32, &'r CardRule), checks: Checks, orders: &mut impl Listing) {
        if self.check_player(actor, rule, checks).is_ok() {
            self.each_terms(
                actor,
                (&rule.action, checks),
                card,
                #[inline(always)]
                |option, targets| orders.add_play(card, option, targets),
            );
        }
    }
}
