//! The search bot between fights. It judges a reward, a rest or a way by its health afterwards, less what the fights
//! ahead would then cost.

use super::race::race;
use super::world::{World, health};
use super::{Recent, deck};
use crate::execute::{Engine, Order};
use crate::random::{SplitMix, Streams};
use crate::rules::{EncounterId, Leg};
use crate::state::ActorId;

/// The imagined fights behind one decision.
const FIGHTS_PER_EFFORT: usize = 10;
/// The share by which full health is worth less than its points: the last ones matter most.
const SURPLUS: f32 = 0.25;
/// The rounds after which an imagined fight is judged by how far it got.
const MAX_ROUNDS: u32 = 15;
/// The share of its health that the player enters such a fight with, so that healing counts.
const TRIAL_HEALTH: f32 = 0.8;
/// The worth of a point of any other lasting resource. It is only enough that nothing is paid for nothing.
const THRIFT: f32 = 0.01;
const MAX_ANSWERS: usize = 16;

pub(super) struct Scout<'w> {
    pub world: &'w mut World,
    pub effort: usize,
    pub seed: u64,
    /// For each stop ahead that has a fight, those that it may have.
    ahead: Vec<Vec<EncounterId>>,
    /// Cards after this one are gained by what is being judged.
    last_card: u32,
}

impl<'w> Scout<'w> {
    pub(super) fn new(world: &'w mut World, real: &Engine, effort: usize, seed: u64) -> Self {
        world.shunned.clear();
        let state = real.committed();
        let journey = &state.progress.journey;
        let stops = state.course(real.rules()).iter().skip(journey.taken.len());
        let fights = stops.map(|stop| {
            let legs = stop.ways.iter().flat_map(|way| &way.legs);
            legs.flat_map(|leg| if let Leg::Fight(all) = leg { all.clone() } else { Vec::new() }).collect::<Vec<_>>()
        });
        let mut ahead: Vec<_> = fights.filter(|own| !own.is_empty()).collect();
        if let Some((_, Leg::Fight(all))) = journey.next_leg(state.course(real.rules())) {
            ahead.insert(0, vec![all[journey.rolled as usize]]);
        } else if state.course(real.rules()).is_empty() {
            ahead = real.rules().encounters.iter().map(|(id, _)| vec![id]).collect();
        }
        Self { world, effort, seed, ahead, last_card: state.head.last_card }
    }

    /// Claims come first, then the deck, then the way on.
    pub(super) fn plan(mut self, real: &Engine, legal: &[Order], recent: Recent) -> Vec<Order> {
        if self.world.is_asked() {
            return self.best(self.world.distinct_among(legal).into_iter().map(|answer| vec![answer]).collect());
        }
        let (ways, claims): (Vec<_>, Vec<_>) = legal.iter().cloned().partition(|own| matches!(own, Order::Advance(_)));
        if !claims.is_empty() {
            let plans = self.with_answers(&claims).into_iter().chain([Vec::new()]).collect();
            if let plan @ [_, ..] = &self.best(plans)[..] {
                return plan.to_vec();
            }
        }
        let may_edit = !recent.has_edited_deck && !self.ahead.is_empty() && deck::is_time_to_edit(real);
        if let Some(edit) = may_edit.then(|| deck::improve(&mut self, real)).flatten() {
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
        self.best(plans)
    }

    /// An order that asks a question stands for each of its answers.
    fn with_answers(&mut self, orders: &[Order]) -> Vec<Vec<Order>> {
        let mut plans = Vec::new();
        for order in orders {
            self.world.enter(self.seed, &[]);
            let is_done = self.world.submit(order);
            if self.world.engine.pending().is_some() && !self.world.engine.has_revealed() {
                let answers = self.world.distinct_orders().into_iter().take(MAX_ANSWERS);
                plans.extend(answers.map(|answer| vec![order.clone(), answer]));
            } else if is_done {
                plans.push(vec![order.clone()]);
            }
        }
        plans
    }

    fn best(&mut self, mut plans: Vec<Vec<Order>>) -> Vec<Order> {
        let budget = FIGHTS_PER_EFFORT * self.effort;
        let best = race(plans.len(), budget, |index, world| self.prospects(&plans[index], world));
        if plans.is_empty() { Vec::new() } else { plans.swap_remove(best) }
    }

    fn prospects(&mut self, plan: &[Order], world: u64) -> f32 {
        let seed = SplitMix::nth(self.seed, world);
        if !self.world.enter(seed, plan).is_some_and(|rest| self.world.follow(rest)) {
            return f32::MIN;
        } else if matches!(plan, [Order::Advance(_), ..]) {
            self.finish_stop();
        }
        let (standing, fights) = (self.world.standing(), self.ahead.len() as f32);
        if standing.is_lost || self.world.state().fight().is_some() {
            return -standing.full * (1.0 + 0.75 * fights);
        }
        let (rules, state) = (self.world.rules(), self.world.state());
        let others =
            rules.resources.iter().filter(|(id, own)| own.is_persistent && Some(*id) != rules.mode.target_resource);
        let wealth: f32 = others.filter_map(|(id, _)| state.pool(ActorId::PLAYER, id)).map(|pool| pool.current).sum();
        let current = health(rules, state, ActorId::PLAYER).0;
        let safety = current * (1.0 - SURPLUS * (current / standing.full).min(1.0));
        let last_card = self.last_card;
        self.world.alter(|rules, state| deck::admit_after(rules, state, last_card));
        safety + THRIFT * wealth - fights * self.cost_of_fight(world)
    }

    /// Plays the rest of the way that has been taken, with any one reward of each offer.
    fn finish_stop(&mut self) {
        let world = &mut *self.world;
        loop {
            if world.state().fight().is_some() {
                world.play_rounds(2 * MAX_ROUNDS);
            }
            if world.state().fight().is_some() || world.standing().is_lost {
                return;
            }
            let claims: Vec<_> =
                world.distinct_orders().into_iter().filter(|own| matches!(own, Order::Run(_))).collect();
            let claim = claims.get(SplitMix(world.luck).below(claims.len()));
            world.follow(claim.map_or(&[], std::slice::from_ref));
            let is_under_way = world.state().progress.journey.leg.is_some();
            let next = world.distinct_orders().pop().filter(|own| is_under_way && matches!(own, Order::Advance(_)));
            if !next.is_some_and(|next| world.submit(&next) && world.settle()) {
                return;
            }
        }
    }

    /// Which of the fights ahead is fought in a world.
    pub(super) fn stop_in(&self, world: u64) -> usize {
        (world % self.ahead.len().max(1) as u64) as usize
    }

    /// The health that one of the fights ahead takes from the player as it stands in the world.
    pub(super) fn cost_of_fight(&mut self, world: u64) -> f32 {
        let Some(stop) = self.ahead.get(self.stop_in(world)) else { return 0.0 };
        let mut random = SplitMix(SplitMix::nth(!self.seed, world));
        let (encounter, own) = (stop[random.below(stop.len())], &mut *self.world);
        own.alter(|rules, state| {
            state.head.streams = Streams::new(random.next());
            let pool = rules.mode.target_resource.and_then(|own| state.pool_slot(ActorId::PLAYER, own).as_mut());
            pool.into_iter().for_each(|pool| pool.current = (TRIAL_HEALTH * pool.maximum).ceil());
        });
        let full = own.standing().full;
        if !(own.submit(&Order::StartEncounter(encounter)) && own.settle()) {
            return full;
        }
        let before = own.standing();
        own.play_rounds(MAX_ROUNDS);
        let after = own.standing();
        let progress =
            if after.enemy > 0.0 { (1.0 - after.enemy / before.enemy.max(after.enemy)).max(0.1) } else { 1.0 };
        let cost =
            (before.own - after.own).max(if after.is_lost { TRIAL_HEALTH * full } else { -0.5 * full }) / progress;
        // Playouts lose more than the bot will, and most so in the hardest fights.
        cost / (1.0 + cost.abs() / full)
    }
}
