//! Lists what the active actor can do.

use smallvec::SmallVec;

use super::targets::TargetMemo;
use super::{Attempt, Listing, Means, Reader};
use crate::rules::*;
use crate::state::{ActorId, Card};

/// The checks of a card that have no bearing on its price.
const ON_BOARD: Checks = Checks::BOARD.union(Checks::QUERY);

impl<'r> Reader<'r, '_> {
    /// Calls `found` with each way to pay for and aim the action. `card` is the instance being played, or 0.
    #[inline(always)]
    fn each_terms(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        (card, memo): (u32, &mut TargetMemo<'r>),
        mut found: impl FnMut(u32, &[ActorId]),
    ) {
        let options =
            if checks.needs(Checks::OTHER_OPTIONS) { &action.cost_options[..] } else { &action.cost_options[..1] };
        for (index, option) in options.iter().enumerate() {
            if self.check_option(actor, (action, checks), option, card).is_ok() {
                self.each_target_set(
                    actor,
                    (action, checks),
                    memo,
                    #[inline(always)]
                    |targets| found(index as u32, targets),
                );
            }
        }
    }

    /// Lists each way in which the actor, or one of its units, can use an ability.
    #[inline]
    pub(crate) fn legal_uses(&self, actor: ActorId, orders: &mut impl Listing) {
        if self.may_have_abilities(actor) || self.rules.mode.board.is_some() {
            self.list_all_uses(actor, orders);
        }
    }

    #[inline(never)]
    fn list_all_uses(&self, hero: ActorId, orders: &mut impl Listing) {
        let memo = &mut TargetMemo::default();
        let units = self.state.lineup.iter().filter(|unit| self.state.follows(**unit, hero));
        for &actor in [hero].iter().chain(units) {
            let all = self.state.is_hooked_for(Hooks::ABILITIES, actor).then(|| self.abilities(actor));
            for &id in all.as_deref().unwrap_or(self.innate_abilities(actor)) {
                let (action, means) = (&self.rules.actions[id], Means::Ability(id, (actor != hero).then_some(actor)));
                let due = self.with_checks(actor, action);
                if self.check_ability(actor, id).is_err() {
                    continue;
                } else if action.select.is_some() {
                    let list =
                        &mut |option, targets: &[_], cards: &[_]| orders.add_terms(means, option, targets, cards);
                    self.each_selecting_terms(Attempt { actor, action, card: None }, list);
                } else {
                    self.each_terms(
                        actor,
                        due,
                        (0, memo),
                        #[inline(always)]
                        |option, targets| orders.add_terms(means, option, targets, &[]),
                    );
                }
            }
        }
    }

    /// Lists each way in which the actor can play a card.
    #[inline(never)]
    pub(crate) fn legal_plays(&self, actor: ActorId, orders: &mut impl Listing) {
        let (zones, in_force) = (&self.rules.zones, self.state.checks_in_force(actor));
        for pile in zones.playable.iter().filter_map(|zone| self.state.own_pile(zones, *zone, actor)) {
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
                    checks if !checks.needs(!ON_BOARD) && !self.can_afford_listed(actor, &rule.action) => {}
                    checks if checks.contains(Checks::SELECTION) => self.list_selecting_card(actor, card, orders),
                    checks => self.list_any_card(actor, (card.id, rule), checks, orders),
                }
            }
        }
    }

    #[inline(always)]
    fn can_afford_listed(&self, actor: ActorId, action: &'r Action) -> bool {
        self.check_option(actor, (action, Checks::empty()), &action.cost_options[0], 0).is_ok()
    }

    #[inline(never)]
    fn list_selecting_card(&self, actor: ActorId, card: &Card, orders: &mut impl Listing) {
        let rule = self.rules.card(card);
        if self.check_card(actor, rule).is_ok() {
            let list = &mut |option, targets: &[_], cards: &[_]| {
                orders.add_terms(Means::Card(card.id), option, targets, cards)
            };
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
                (card, &mut TargetMemo::default()),
                #[inline(always)]
                |option, targets| orders.add_terms(Means::Card(card), option, targets, &[]),
            );
        }
    }
}
