//! Lists what the active actor can do.

use super::{Order, Play, Reader, Terms};
use crate::rules::*;
use crate::state::ActorId;

impl<'r> Reader<'r, '_> {
    /// Calls `found` with each way to pay for and aim the action. `card` is the instance being played, or 0.
    #[inline(always)]
    fn each_terms(&self, actor: ActorId, action: &'r Action, card: u32, mut found: impl FnMut(Terms)) {
        for (option, index) in action.cost_options.iter().zip(0..) {
            if self.check_option(actor, action, option, card).is_ok() {
                self.target_sets(actor, action, |targets| found(Terms::new(index, targets)));
            }
        }
    }

    /// Appends each way in which the actor can use an ability.
    #[inline]
    pub(crate) fn legal_uses(&self, actor: ActorId, orders: &mut Vec<Order>) {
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

    /// Appends each way in which the actor can play a card.
    #[inline]
    pub(crate) fn legal_plays(&self, actor: ActorId, orders: &mut Vec<Order>) {
        let zones = &self.rules.zones;
        for pile in zones.playable.iter().filter_map(|zone| zones.own_pile(*zone, actor)) {
            let first = orders.len();
            for card in self.state.cards(pile) {
                let rule = self.rules.card(card);
                if self.check_card(actor, rule).is_ok() {
                    let list = |terms| orders.push(Order::Play(Play { card: card.id, terms }));
                    self.each_terms(actor, &rule.action, card.id, list);
                }
            }
            if self.state.hides_order(self.rules, pile) {
                orders[first..].sort_by_key(|order| if let Order::Play(play) = order { play.card } else { 0 });
            }
        }
    }
}
