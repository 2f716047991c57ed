//! A tally in figures.

use serde::Serialize;

use super::sums::{Moments, STEPS};
use super::tally::Rivalry;
use super::{CardWorth, EncounterSummary, FaultyFight, FloorSummary, Interval, ItemSummary, Tally};

/// A [`Tally`] in figures. Where whole runs were played, each rate, mean and count but `fights` is of runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// How many whole runs were played, if that is what was played.
    pub runs: Option<u64>,
    /// How many fights were played.
    pub fights: u64,
    /// How many were won.
    pub wins: u64,
    /// The share that were won.
    pub win_rate: f64,
    /// Its interval.
    pub win_rate_interval: Interval,
    /// Turns that the player began.
    pub mean_turns: f64,
    /// Their standard deviation.
    pub turns_deviation: f64,
    /// The interval of their mean; none below two samples.
    pub turns_interval: Option<Interval>,
    /// What the player had left of the mode's target resource; 0 if it lost or did not finish.
    pub mean_health: f64,
    /// Its standard deviation.
    pub health_deviation: f64,
    /// The interval of its mean; none below two samples.
    pub health_interval: Option<Interval>,
    /// How often each amount was left. The first bin is that of 0.
    pub health_histogram: Vec<Bin>,
    /// The mean of the content's objective at the end, won or lost; none if it has no objective.
    pub objective: Option<Estimate>,
    /// The player's commands.
    pub mean_commands: f64,
    /// Those that hit a cap or stopped at a failed command. They count as lost.
    pub unfinished_fights: u64,
    /// Those in which a rule failed.
    pub faulty_fights: u64,
    /// The first of those.
    pub faults: Vec<FaultyFight>,
    /// In whole runs, each encounter that was met, the earliest first.
    pub encounters: Vec<EncounterSummary>,
    /// In whole runs, each stop of the course.
    pub floors: Vec<FloorSummary>,
    /// If they were counted, each card and then each relic, by id.
    pub cards: Vec<ItemSummary>,
    /// The rival's figures, in a comparison.
    pub versus: Option<Box<Summary>>,
    /// The rival's less ours, seed by seed.
    pub difference: Option<Difference>,
    /// What each measured card is worth, the best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worth: Vec<CardWorth>,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Bin {
    /// It holds what is above this...
    pub above: u64,
    /// ...and no more than this. The last also holds all that is more.
    pub up_to: u64,
    /// How many it holds.
    pub count: u64,
}

/// A figure with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// As it was measured.
    pub value: f64,
    /// Where the truth lies, 19 times in 20; none below two samples.
    #[serde(flatten)]
    pub interval: Option<Interval>,
}

/// How a rival differs on the same seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// In the share that were won.
    pub win_rate: Estimate,
    /// In the health that was left.
    pub health: Estimate,
    /// In the turns begun.
    pub turns: Estimate,
    /// In the objective, if both have one.
    pub objective: Option<Estimate>,
}

impl Moments {
    fn mean(self, count: u64, unit: f64) -> Estimate {
        let (value, _, interval) = self.describe(count, unit);
        Estimate { value, interval }
    }
}

impl Rivalry {
    pub(super) fn difference(&self) -> Difference {
        let pairs = self.tally.count;
        let value = (self.gained as f64 - self.lost as f64) / pairs.max(1) as f64;
        let interval = (pairs > 1).then(|| Interval::of_paired_shares(self.gained, self.lost, pairs));
        Difference {
            win_rate: Estimate { value, interval },
            health: self.health.mean(pairs, STEPS),
            turns: self.turns.mean(pairs, 1.0),
            objective: self.objective.map(|sums| sums.mean(pairs, STEPS)),
        }
    }
}

impl Tally {
    /// Rates, means and intervals. With nothing played, the rates and means are 0.
    pub fn summary(&self) -> Summary {
        let (mean_turns, turns_deviation, turns_interval) = self.turns.describe(self.count, 1.0);
        let (mean_health, health_deviation, health_interval) = self.health.describe(self.count, STEPS);
        let edge = |bins: u64| bins.saturating_mul(self.bin_width);
        let bin =
            |(count, index): (&u64, u64)| Bin { above: edge(index.max(1) - 1), up_to: edge(index), count: *count };
        Summary {
            runs: self.is_of_runs.then_some(self.count),
            fights: self.fights,
            wins: self.wins,
            win_rate: self.wins as f64 / self.count.max(1) as f64,
            win_rate_interval: Interval::of_share(self.wins, self.count),
            mean_turns,
            turns_deviation,
            turns_interval,
            mean_health,
            health_deviation,
            health_interval,
            health_histogram: self.bins.iter().zip(0..).map(bin).collect(),
            objective: self.objective.map(|sums| sums.mean(self.count, STEPS)),
            mean_commands: self.commands.describe(self.count, 1.0).0,
            unfinished_fights: self.unfinished,
            faulty_fights: self.faulty,
            faults: self.faults.clone(),
            encounters: self.details.encounters(),
            floors: self.details.floors(self.count),
            cards: self.details.items(self.wins, self.count),
            versus: self.rivalry.as_ref().map(|rivalry| Box::new(rivalry.tally.summary())),
            difference: self.rivalry.as_deref().map(Rivalry::difference),
            worth: self.worth(),
        }
    }
}
