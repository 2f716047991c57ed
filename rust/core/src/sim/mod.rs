//! Bots playing many fights, through the same executor as play.

mod bot;
mod tally;

use std::ops::Range;

pub use bot::Bot;
pub use tally::{FaultyFight, Summary, Tally};

use self::bot::{Player, SplitMix};
use crate::execute::{Engine, Order, Setup, Silent};
use crate::random::Streams;
use crate::rules::EncounterId;
use crate::state::{ActorId, State};
use crate::{Content, Error, Outcome};

/// A fight that is still going after this many commands is given up, and counted as unfinished.
pub const MAX_COMMANDS: u32 = 10_000;

/// One encounter of one run, ready to be fought again and again.
#[derive(Clone, Debug)]
pub struct Simulation {
    engine: Engine,
    /// The state before the run starts.
    empty: State,
    encounter: EncounterId,
    bot: Bot,
    seed: u64,
}

impl Simulation {
    /// Each fight begins a fresh `run` and plays `encounter` to its end.
    pub fn new(content: &Content, run: &str, encounter: &str, bot: Bot, seed: u64) -> Result<Self, Error> {
        let (rules, run) = content.run(run)?;
        let encounter = rules.names.encounters.require("encounter", encounter)?;
        Ok(Self {
            engine: Engine::start(rules.clone(), run, seed, &Setup::default())?,
            empty: State::empty(rules, run, seed),
            encounter,
            bot,
            seed,
        })
    }

    /// The seed of the session in which fight number `index` is played.
    pub fn seed_of(&self, index: u64) -> u64 {
        SplitMix::nth(self.seed, index)
    }

    /// Plays the fights with these numbers. However a range is cut up, the merged tallies are the same.
    pub fn fights(&self, numbers: Range<u64>) -> Tally {
        let (mut engine, mut orders, mut tally) = (self.engine.clone(), Vec::new(), Tally::default());
        for index in numbers {
            let seed = self.seed_of(index);
            let (commands, fault) = self.fight(&mut engine, &mut orders, seed);
            let state = engine.committed();
            let (outcome, turns) = state.head.encounter.map_or((None, 0), |own| (own.outcome, own.player_turns));
            let health = engine
                .rules()
                .mode
                .target_resource
                .filter(|_| outcome != Some(Outcome::Defeat) && !state.actors.is_empty());
            let health =
                health.and_then(|resource| state.pool(ActorId::PLAYER, resource)).map_or(0.0, |pool| pool.current);
            tally.add_fight(outcome, turns, health, commands);
            if let Some(error) = fault {
                tally.add_fault(FaultyFight { index, seed: seed.to_string(), error });
            }
        }
        tally
    }

    /// Returns the commands given, and the first fault. A fight ends at a command that fails.
    fn fight(&self, engine: &mut Engine, orders: &mut Vec<Order>, seed: u64) -> (u32, Option<Error>) {
        // A start that draws nothing is the same for every seed.
        let started = self.engine.committed();
        if started.head.streams == Streams::new(self.seed) {
            engine.reset_with_seed(started, seed);
        } else if let Err(fault) = engine.restart(&self.empty, seed, &Setup::default()) {
            return (0, Some(*fault));
        }
        let (mut player, mut skipped) = (Player::new(self.bot, seed), None);
        let (mut order, mut commands) = (&Order::StartEncounter(self.encounter), 0);
        loop {
            if let Err(fault) = engine.submit::<Silent>(order) {
                return (commands, skipped.or(Some(*fault)));
            }
            if let (None, Some(fault)) = (&skipped, engine.rule_faults().next()) {
                skipped = Some(fault.clone());
            }
            engine.legal_orders(orders);
            if (engine.pending().is_none() && engine.committed().fight().is_none()) || commands == MAX_COMMANDS {
                return (commands, skipped);
            }
            (order, commands) = (&orders[player.pick(orders)], commands + 1);
        }
    }
}
