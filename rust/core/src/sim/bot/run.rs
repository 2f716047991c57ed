//! The search bot between fights. It judges a reward, a rest or a way by its health afterwards, less what the fights
//! ahead would then cost.

use super::race::race;
use super::scout::{MAX_ROUNDS, Scout};
use super::world::health;
use super::{Recent, deck};
use crate::engine::Engine;
use crate::query::Order;
use crate::random::SplitMix;

/// The trial fights behind one decision.
const FIGHTS_PER_EFFORT: usize = 10;
/// The share by which full health is worth less than its points: the last ones matter most.
const SURPLUS: f64 = 0.25;
/// The worth of a point of any other lasting resource. It is only enough that nothing is paid for nothing.
const THRIFT: f64 = 0.01;
/// A trial follows a stop for this many legs, since a story may go round in a circle.
const MAX_LEGS: usize = 32;
/// The answers to one question that are judged.
const MAX_CANDIDATES: usize = 16;

impl Scout<'_> {
    /// Claims come first, then the deck, then the way on.
    pub(super) async fn plan(mut self, real: &Engine, legal: &[Order], recent: Recent) -> Vec<Order> {
        if self.world.is_asked() {
            return self.best(self.world.distinct_among(legal).into_iter().map(|answer| vec![answer]).collect()).await;
        }
        let (ways, claims): (Vec<_>, Vec<_>) =
            legal.iter().cloned().partition(|order| matches!(order, Order::Advance(_)));
        if !claims.is_empty() {
            let plans = self.with_answers(&claims).into_iter().chain([Vec::new()]).collect();
            if let plan @ [_, ..] = &self.best(plans).await[..] {
                return plan.to_vec();
            }
        }
        let may_edit = !recent.has_edited_deck && !self.ahead.is_empty() && deck::is_time_to_edit(real);
        if may_edit && let Some(edit) = deck::improve(&mut self, real).await {
            return vec![edit];
        } else if ways.is_empty() {
            return deck::dismissal(real).into_iter().collect();
        } else if ways.len() == 1 {
            return ways;
        }
        if deck::faces_fight(real) && !self.ahead.is_empty() {
            self.ahead.remove(0);
        }
        let plans = self.with_answers(&ways);
        self.best(plans).await
    }

    /// An order that asks a question stands for each of its answers.
    fn with_answers(&mut self, orders: &[Order]) -> Vec<Vec<Order>> {
        let mut plans = Vec::new();
        for order in orders {
            self.world.enter(self.seed, &[]);
            let is_done = self.world.submit(order);
            if self.world.engine.pending().is_some() && !self.world.engine.has_revealed() {
                let answers = self.world.distinct_orders().into_iter().take(MAX_CANDIDATES);
                plans.extend(answers.map(|answer| vec![order.clone(), answer]));
            } else if is_done {
                plans.push(vec![order.clone()]);
            }
        }
        plans
    }

    async fn best(&mut self, mut plans: Vec<Vec<Order>>) -> Vec<Order> {
        let budget = FIGHTS_PER_EFFORT * self.effort;
        let best = race(plans.len(), budget, |index, world| self.prospects(&plans[index], world)).await;
        if plans.is_empty() { Vec::new() } else { plans.swap_remove(best) }
    }

    fn prospects(&mut self, plan: &[Order], world: u64) -> f64 {
        let seed = SplitMix::nth(self.seed, world);
        if !self.world.enter(seed, plan).is_some_and(|rest| self.world.follow(rest)) {
            return f64::MIN;
        } else if matches!(plan, [Order::Advance(_), ..]) {
            self.finish_stop();
        }
        let (standing, fights) = (self.world.standing(), self.ahead.len() as f64);
        if standing.is_lost || self.world.state().fight().is_some() {
            return -standing.full * (1.0 + 0.75 * fights);
        }
        let (rules, state) = (self.world.rules(), self.world.state());
        let others = rules.runs[state.head.run].heroes[0]
            .lasting
            .iter()
            .filter(|(id, lasts)| **lasts && Some(*id) != rules.mode.target_resource);
        let wealth: f64 =
            others.filter_map(|(id, _)| state.pool(state.leader(), id)).map(|pool| pool.current.get()).sum();
        let current = health(rules, state, state.leader()).0;
        let safety = match standing.has_objective {
            true => standing.worth,
            false => current * (1.0 - SURPLUS * (current / standing.full).min(1.0)),
        };
        let last_card = self.last_card;
        self.world.alter(|rules, state| deck::admit_after(rules, state, last_card));
        safety + THRIFT * wealth - fights * self.cost_of_fight(world)
    }

    /// Plays the rest of the way that has been taken, with any one reward of each offer.
    fn finish_stop(&mut self) {
        let world = &mut *self.world;
        for _ in 0..MAX_LEGS {
            if world.state().fight().is_some() {
                world.play_rounds(2 * MAX_ROUNDS);
            }
            if world.state().fight().is_some() || world.standing().is_lost {
                return;
            }
            let claims: Vec<_> =
                world.distinct_orders().into_iter().filter(|order| matches!(order, Order::Run(_))).collect();
            let claim = claims.get(SplitMix(world.luck).below(claims.len()));
            world.follow(claim.map_or(&[], std::slice::from_ref));
            let is_under_way = !world.state().progress.journey.agenda.is_empty();
            let next = world.distinct_orders().pop().filter(|order| is_under_way && matches!(order, Order::Advance(_)));
            if !next.is_some_and(|next| world.submit(&next) && world.settle()) {
                return;
            }
        }
    }
}
