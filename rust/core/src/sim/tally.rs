//! Sums over fights. They are whole numbers, so that adding them in any order gives the same result.

use serde::Serialize;

use crate::{Error, Outcome};

/// How many faulty fights are listed; the rest are only counted.
const LISTED_FAULTS: usize = 20;
/// Health is summed in these fractions of a point.
const HEALTH_STEPS: f64 = 1024.0;

/// A fight in which a rule failed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FaultyFight {
    /// Its number.
    pub index: u64,
    /// Its session's seed.
    pub seed: String,
    /// The first failure in it.
    pub error: Error,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Moments {
    sum: i128,
    squares: i128,
}

impl Moments {
    fn add(&mut self, value: i64) {
        self.merge(Self { sum: value.into(), squares: i128::from(value).pow(2) });
    }

    fn merge(&mut self, other: Self) {
        (self.sum, self.squares) = (self.sum.saturating_add(other.sum), self.squares.saturating_add(other.squares));
    }

    fn mean_and_deviation(self, count: f64) -> (f64, f64) {
        let mean = self.sum as f64 / count;
        (mean, (self.squares as f64 / count - mean * mean).max(0.0).sqrt())
    }
}

/// The results of some fights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    fights: u64,
    wins: u64,
    unfinished: u64,
    faulty: u64,
    turns: Moments,
    health: Moments,
    commands: Moments,
    faults: Vec<FaultyFight>,
}

/// A [`Tally`] in figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// How many were played.
    pub fights: u64,
    /// The share that were won.
    pub win_rate: f64,
    /// Turns that the player began.
    pub mean_turns: f64,
    /// Their standard deviation.
    pub turns_deviation: f64,
    /// What the player had left of the mode's target resource; 0 on a loss.
    pub mean_health: f64,
    /// Its standard deviation.
    pub health_deviation: f64,
    /// The player's commands.
    pub mean_commands: f64,
    /// Fights that hit the cap on commands or stopped at a failed one.
    pub unfinished_fights: u64,
    /// Fights in which a rule failed.
    pub faulty_fights: u64,
    /// The first of those.
    pub faults: Vec<FaultyFight>,
}

impl Tally {
    pub(super) fn add_fight(&mut self, outcome: Option<Outcome>, turns: u32, health: f32, commands: u32) {
        self.fights += 1;
        self.wins += u64::from(outcome == Some(Outcome::Victory));
        self.unfinished += u64::from(outcome.is_none());
        self.turns.add(turns.into());
        self.health.add((f64::from(health) * HEALTH_STEPS) as i64);
        self.commands.add(commands.into());
    }

    pub(super) fn add_fault(&mut self, fault: FaultyFight) {
        self.faulty += 1;
        if self.faults.len() < LISTED_FAULTS {
            self.faults.push(fault);
        }
    }

    /// Adds other fights to these.
    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        self.fights += other.fights;
        self.wins += other.wins;
        self.unfinished += other.unfinished;
        self.faulty += other.faulty;
        self.turns.merge(other.turns);
        self.health.merge(other.health);
        self.commands.merge(other.commands);
        self.faults.extend(other.faults);
        self.faults.sort_by_key(|fault| fault.index);
        self.faults.truncate(LISTED_FAULTS);
        self
    }

    /// Rates, means and deviations. With no fights, they are all 0.
    pub fn summary(&self) -> Summary {
        let count = self.fights.max(1) as f64;
        let (mean_turns, turns_deviation) = self.turns.mean_and_deviation(count);
        let (health, health_deviation) = self.health.mean_and_deviation(count);
        Summary {
            fights: self.fights,
            win_rate: self.wins as f64 / count,
            mean_turns,
            turns_deviation,
            mean_health: health / HEALTH_STEPS,
            health_deviation: health_deviation / HEALTH_STEPS,
            mean_commands: self.commands.mean_and_deviation(count).0,
            unfinished_fights: self.unfinished,
            faulty_fights: self.faulty,
            faults: self.faults.clone(),
        }
    }
}
