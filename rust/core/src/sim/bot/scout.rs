//! What the fights ahead would cost the player, going by trial fights.

use super::world::World;
use crate::Magnitude;
use crate::engine::Engine;
use crate::query::Order;
use crate::random::{SplitMix, Streams};
use crate::rules::{EncounterId, Leg};

/// The rounds after which a trial fight is judged by how far it got.
pub(super) const MAX_ROUNDS: u32 = 15;
/// The share of its health that the player enters such a fight with, so that healing counts.
const TRIAL_HEALTH: f64 = 0.8;

pub(super) struct Scout<'w> {
    pub world: &'w mut World,
    pub effort: usize,
    pub seed: u64,
    /// For each stop ahead that has a fight, those that it may have.
    pub ahead: Vec<Vec<EncounterId>>,
    /// Cards after this one are gained by what is being judged.
    pub last_card: u32,
}

impl<'w> Scout<'w> {
    pub(super) fn new(world: &'w mut World, real: &Engine, effort: usize, seed: u64) -> Self {
        world.shunned.clear();
        let state = real.committed();
        let journey = &state.progress.journey;
        let fights = (journey.taken.len()..state.course(real.rules()).len()).map(|stop| {
            let mut fights = Vec::new();
            state
                .ways(real.rules(), stop)
                .for_each(|(way, _)| real.rules().courses.add_fights(way.legs[0], &mut fights));
            fights
        });
        let mut ahead: Vec<_> = fights.filter(|fights| !fights.is_empty()).collect();
        if let Some(Leg::Fight(next)) = journey.agenda.last() {
            ahead.insert(0, vec![*next]);
        } else if state.course(real.rules()).is_empty() {
            ahead = real.rules().encounters.iter().map(|(id, _)| vec![id]).collect();
        }
        Self { world, effort, seed, ahead, last_card: state.head.last_card }
    }

    /// The health, or the objective, that one of the fights ahead takes from the player as it stands in the world.
    pub(super) fn cost_of_fight(&mut self, world: u64) -> f64 {
        let Some(stop) = self.ahead.get((world % self.ahead.len().max(1) as u64) as usize) else { return 0.0 };
        let mut random = SplitMix(SplitMix::nth(!self.seed, world));
        let (encounter, world) = (stop[random.below(stop.len())], &mut *self.world);
        world.alter(|rules, state| {
            state.head.streams = Streams::new(random.next());
            let pool = rules.mode.target_resource.and_then(|id| state.pool_slot(state.leader(), id).as_mut());
            pool.into_iter().for_each(|pool| pool.current = (Magnitude::new(TRIAL_HEALTH) * pool.maximum).ceil());
        });
        let full = world.standing().full;
        if !(world.submit(&Order::StartEncounter(encounter)) && world.settle()) {
            return full;
        }
        let before = world.standing();
        world.play_rounds(MAX_ROUNDS);
        let after = world.standing();
        if after.has_objective {
            return before.worth - after.score(0.0);
        }
        let progress =
            if after.enemy > 0.0 { (1.0 - after.enemy / before.enemy.max(after.enemy)).max(0.1) } else { 1.0 };
        let cost =
            (before.worth - after.worth).max(if after.is_lost { TRIAL_HEALTH * full } else { -0.5 * full }) / progress;
        // Playouts lose more than the bot will, and most so in the hardest fights.
        cost / (1.0 + cost.abs() / full)
    }
}
