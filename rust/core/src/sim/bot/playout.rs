//! Quick, thoughtless play within a world, and how well it went.

use super::selections::cards_of;
use super::world::{MAX_ANSWERS, World, any_answer, health, subject};
use crate::Outcome;
use crate::query::Order;
use crate::random::SplitMix;
use crate::rules::{ActionId, Hooks, Rules};
use crate::sim::objective::{measure, objective_in};
use crate::state::State;
use crate::table::Id;

/// The plays of one trial turn.
const MAX_PLAYS: usize = 24;
/// What an ally's health is worth, beside the player's.
const ALLY_WEIGHT: f64 = 0.5;
/// What an enemy is worth for standing at all, and what a defeat costs, in full healths of the player.
const PRESENCE: f64 = 0.02;
const DEFEAT: f64 = 0.5;
/// Likewise: what an escape costs in rewards, and what a potion that is kept for later is worth.
const ESCAPE: f64 = 0.2;
const POTION: f64 = 0.12;

/// Where a fight stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    /// The content's objective, or else the health of the player's side.
    pub worth: f64,
    pub has_objective: bool,
    pub enemy: f64,
    /// What a defeat is measured in: the player's full health, or the size of the objective.
    pub full: f64,
    enemies: f64,
    pub is_lost: bool,
}

impl Standing {
    /// In points of worth, where a point of an enemy's health takes away `rate`.
    pub(super) fn score(self, rate: f64) -> f64 {
        let defeat = if self.is_lost { DEFEAT } else { 0.0 };
        self.worth - rate * self.enemy - self.full * (PRESENCE * self.enemies + defeat)
    }
}

/// Thoughtless play would use it up at once, so only a plan does.
fn is_potion(rules: &Rules, state: &State, action: ActionId) -> bool {
    let mut held = state.attachments.iter().map(|held| &rules.attachments[held.rule]);
    held.any(|rule| rule.slot.is_some() && rule.abilities.iter().any(|(lent, _)| *lent == action))
}

impl World {
    pub(super) fn standing(&self) -> Standing {
        let (rules, state) = (self.rules(), self.state());
        let outcome = state
            .head
            .encounter
            .and_then(|encounter| encounter.outcome)
            .map(|outcome| state.outcome_for(self.seat, outcome));
        let hero = state.heroes_of(self.seat).next().unwrap_or_default();
        let is_standing = |other| state.is_alive(other) && !state.are_enemies(hero, other);
        let is_lost = outcome.map_or(!state.heroes().any(is_standing), |outcome| !outcome.goes_on());
        let full = health(rules, state, hero).1.max(1.0);
        let mut standing = Standing { worth: 0.0, has_objective: false, enemy: 0.0, full, enemies: 0.0, is_lost };
        // Once the fight is decided, only the winner's units count.
        for actor in state
            .living()
            .filter(|actor| !state.is_unit(*actor) || (outcome.is_none() || state.are_enemies(hero, *actor) == is_lost))
        {
            let current = health(rules, state, actor).0;
            if state.are_enemies(hero, actor) {
                // Those whom the player has escaped still count, since the reward is lost with them.
                (standing.enemy, standing.enemies) = (standing.enemy + current, standing.enemies + 1.0);
            } else {
                standing.worth += current * if state.is_hero(actor) { 1.0 } else { ALLY_WEIGHT };
            }
        }
        if state.is_hooked(Hooks::ABILITIES) {
            let potions = state.attachments.iter().filter(|held| rules.attachments[held.rule].slot.is_some());
            standing.worth += full * POTION * potions.map(|held| f64::from(held.stacks)).sum::<f64>();
        }
        if outcome == Some(Outcome::Escape) {
            standing.worth -= full * ESCAPE;
        }
        if let Some(objective) = objective_in(rules, state, state.head.encounter.map(|encounter| encounter.rule)) {
            let worth = measure(rules, state, objective).unwrap_or_default();
            // It is what the leader's side pursues.
            let worth = if state.are_enemies(hero, state.leader()) { -worth } else { worth };
            standing = Standing { worth, has_objective: true, full: worth.abs().max(1.0), ..standing };
        }
        standing
    }

    pub(super) fn round(&self) -> u32 {
        self.state().head.encounter.map_or(0, |encounter| encounter.round)
    }

    /// Gives each order that this world allows. False if a question is left that it could not answer.
    pub(super) fn follow(&mut self, plan: &[Order]) -> bool {
        for order in plan {
            if !matches!(order, Order::Answer(_)) && !self.settle() {
                return false;
            }
            self.submit(order);
        }
        self.settle()
    }

    /// Answers whatever is being asked.
    pub(super) fn settle(&mut self) -> bool {
        for attempt in 0..MAX_ANSWERS as u64 {
            let Some(pending) = self.engine.pending() else { return true };
            let answer = any_answer(&pending.choice, self.luck.wrapping_add(attempt));
            answer.map(|answer| self.submit(&Order::Answer(answer)));
        }
        false
    }

    /// Plays all that it can, in an order that stays the same for this world and round, on the weakest targets.
    pub(super) fn play_hand(&mut self) {
        for _ in 0..MAX_PLAYS {
            if self.state().fight().is_none() {
                return;
            }
            self.engine.legal_orders(&mut self.orders);
            let (rules, state, key) = (self.rules(), self.state(), SplitMix::nth(self.luck, self.round().into()));
            let ranked = self.orders.iter().enumerate().filter_map(|(index, order)| {
                let is_shunned = || subject(&self.engine, order).is_some_and(|subject| self.shunned.contains(&subject));
                let (number, terms) = match order {
                    _ if !self.shunned.is_empty() && is_shunned() => return None,
                    Order::Play(play) => (play.card.into(), &play.terms),
                    Order::Use(action, _) if is_potion(rules, state, *action) => return None,
                    Order::Use(action, terms) => {
                        (!(action.index() as u64) ^ terms.user.map_or(0, |user| (user.index() as u64) << 32), terms)
                    }
                    _ => return None,
                };

                let weakness = terms.targets.first().map_or(0.0, |target| health(rules, state, *target).0);
                Some((SplitMix::nth(key, number), usize::MAX - terms.targets.len(), weakness as i64, index))
            });
            let Some((.., index)) = ranked.min() else { return };
            let order = match cards_of(&self.orders[index]) {
                [] => Some(self.orders.swap_remove(index)),
                _ => self.best_selection(),
            };
            if !order.is_some_and(|order| self.submit(&order) && self.settle()) {
                return;
            }
        }
    }

    /// Ends this turn, and goes on until round `last` is over. Later turns are played, or else passed.
    pub(super) fn play_on(&mut self, last: u32, is_playing: bool) {
        // Each actor has a turn a round, or a few; this also bounds content that never lets a round end.
        let turns = (last.saturating_sub(self.round()) as usize + 1) * (self.state().actors.len() + 4);
        for _ in 0..turns {
            let goes_on = self.state().fight().is_some() && self.submit(&Order::EndTurn) && self.settle();
            if !goes_on || self.round() > last {
                return;
            } else if is_playing {
                self.play_hand();
            }
        }
    }

    /// Plays from the start of a turn for so many rounds.
    pub(super) fn play_rounds(&mut self, rounds: u32) {
        self.play_hand();
        self.play_on(self.round().saturating_add(rounds - 1), true);
    }
}
