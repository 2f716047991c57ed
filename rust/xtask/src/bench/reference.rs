//! The reference games through `cardwright sim`, each against its yardstick.

use anyhow::{Result, ensure};

use super::fights::{Fights, Played, Simulator, Yardstick, compare_times};
use super::verdict::{Target, report_rounds};

const ANSWERS: [&str; 4] = ["winRate", "meanTurns", "meanHealth", "meanCommands"];

pub(super) struct Game {
    yardstick: &'static str,
    fights: Fights<'static>,
    target: Target,
    /// A bound on the standard deviation of each of the answers.
    deviations: [f64; 4],
}

pub(super) const DUEL: Game = Game {
    yardstick: "yardstick",
    fights: Fights::of("content/duel", "duel", "duel", 200_000),
    // What sts_lightspeed, a hard-coded simulator in C++, takes.
    target: Target::AtMost(13.0),
    deviations: [0.42, 1.5, 25.0, 5.0],
};

pub(super) const MATCH: Game = Game {
    yardstick: "match_yardstick",
    fights: Fights::of("content/match", "match", "match", 30_000),
    target: Target::AtMost(12.0),
    deviations: [0.5, 4.1, 12.0, 26.0],
};

impl Game {
    pub(super) fn against_its_yardstick(self) -> Result<()> {
        let (yardstick, simulator) = (Yardstick::build(self.yardstick)?, Simulator::build()?);
        report_rounds(self.target, || {
            let (baseline, ours) = (yardstick.play(10 * self.fights.count)?, simulator.play(&self.fights)?);
            self.require_same_game(&baseline, &ours)?;
            compare_times(&baseline, &ours)
        })
    }

    /// A time means nothing if the fights were other fights.
    fn require_same_game(&self, baseline: &Played, ours: &Played) -> Result<()> {
        for (key, deviation) in ANSWERS.into_iter().zip(self.deviations) {
            let (expected, actual) = (baseline.figure(key)?, ours.figure(key)?);
            let margin = 5.0 * deviation / f64::from(self.fights.count).sqrt();
            ensure!((actual - expected).abs() <= margin, "`{key}` is {actual}, but the yardstick's is {expected}");
        }
        Ok(())
    }
}
