//! The sums over some fights or runs.

use serde::{Deserialize, Deserializer, Serialize};

use super::details::{Details, Notes};
use super::sums::{Moments, add_up, in_steps};
use super::worth::Addition;
use crate::{Error, ErrorCode};

/// How many faulty fights are listed; the rest are only counted.
const LISTED_FAULTS: usize = 20;
/// The most bins that the player's full health is divided into.
const MAX_BINS: u64 = 20;

/// How one fight or run went.
#[derive(Debug, Default)]
pub(super) struct Played {
    pub is_won: bool,
    /// It was neither won, lost nor drawn.
    pub is_unfinished: bool,
    pub fights: u32,
    pub turns: u32,
    pub commands: u32,
    pub health: f64,
    pub objective: f64,
    pub fault: Option<Box<FaultyFight>>,
}

/// A fight or run in which a rule failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaultyFight {
    /// Its number.
    pub index: u64,
    /// Its session's seed.
    pub seed: String,
    /// The first failure in it.
    #[serde(deserialize_with = "read_error")]
    pub error: Error,
}

impl FaultyFight {
    pub(super) fn new(index: u64, seed: u64, error: Error) -> Self {
        Self { index, seed: seed.to_string(), error: Error { blocker: None, wording: None, ..error } }
    }
}

fn read_error<'de, D: Deserializer<'de>>(input: D) -> Result<Error, D::Error> {
    #[derive(Deserialize)]
    struct Written {
        code: String,
        message: String,
        place: Option<String>,
    }
    let Written { code, message, place } = Written::deserialize(input)?;
    let code = ErrorCode::parse(&code).ok_or_else(|| serde::de::Error::custom(format!("unknown code `{code}`")))?;
    Ok(Error { place, ..Error::new(code, message) })
}

/// The results of some fights or runs. Serialised, it can be merged elsewhere with no loss.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Tally {
    pub(super) is_of_runs: bool,
    pub(super) count: u64,
    pub(super) fights: u64,
    pub(super) wins: u64,
    pub(super) unfinished: u64,
    pub(super) faulty: u64,
    pub(super) turns: Moments,
    pub(super) health: Moments,
    pub(super) commands: Moments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) objective: Option<Moments>,
    pub(super) bin_width: u64,
    /// The histogram of final health. The first bin counts those that ended with none.
    pub(super) bins: Vec<u64>,
    pub(super) faults: Vec<FaultyFight>,
    pub(super) details: Details,
    pub(super) rivalry: Option<Box<Rivalry>>,
    /// One for each card whose worth is measured, once anything has been played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) additions: Vec<Addition>,
}

/// The rival's results, and how each differed from ours on the same seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Rivalry {
    pub tally: Tally,
    /// The seeds on which only the rival won, and on which only we did.
    pub gained: u64,
    pub lost: u64,
    pub health: Moments,
    pub turns: Moments,
    /// Kept if both sides have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Moments>,
}

impl Rivalry {
    pub(super) fn new(ours: &Tally, theirs: Tally) -> Self {
        Self { objective: theirs.objective.and(ours.objective), tally: theirs, ..Self::default() }
    }

    pub(super) fn add(&mut self, ours: &Played, theirs: &Played, notes: &Notes) {
        self.tally.add(theirs, notes);
        self.gained += u64::from(theirs.is_won && !ours.is_won);
        self.lost += u64::from(ours.is_won && !theirs.is_won);
        self.health.add(in_steps(theirs.health) - in_steps(ours.health));
        self.turns.add(i64::from(theirs.turns) - i64::from(ours.turns));
        self.objective.iter_mut().for_each(|sums| sums.add(in_steps(theirs.objective) - in_steps(ours.objective)));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.tally = std::mem::take(&mut self.tally).merged(other.tally);
        add_up(&mut self.gained, other.gained);
        add_up(&mut self.lost, other.lost);
        self.health.merge(other.health);
        self.turns.merge(other.turns);
        self.objective.iter_mut().zip(other.objective).for_each(|(sums, more)| sums.merge(more));
    }

    /// Whether these can be the sums of an added card, which need not have been played on each of our seeds.
    fn fits_within(&self, ours: &Tally) -> bool {
        let Self { tally, gained, lost, .. } = self;
        let is_plain = tally.rivalry.is_none() && tally.additions.is_empty() && tally.flaw().is_none();
        is_plain && tally.count <= ours.count && *gained <= tally.wins && *lost <= tally.count - tally.wins
    }
}

impl Tally {
    pub(super) fn new(is_of_runs: bool, full_health: f64, details: Details) -> Self {
        let full = (full_health.ceil() as u64).max(1);
        let bin_width = full.div_ceil(MAX_BINS);
        Self { is_of_runs, bin_width, bins: vec![0; 1 + full.div_ceil(bin_width) as usize], details, ..Self::default() }
    }

    pub(super) fn against(self, rival: Option<Self>) -> Self {
        Self { rivalry: rival.map(|theirs| Box::new(Rivalry::new(&self, theirs))), ..self }
    }

    /// How many fights or whole runs it holds.
    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub(super) fn add(&mut self, played: &Played, notes: &Notes) {
        self.count += 1;
        self.fights += u64::from(played.fights);
        self.wins += u64::from(played.is_won);
        self.unfinished += u64::from(played.is_unfinished);
        self.turns.add(played.turns.into());
        self.health.add(in_steps(played.health));
        self.commands.add(played.commands.into());
        self.objective.iter_mut().for_each(|sums| sums.add(in_steps(played.objective)));
        let bin = (played.health.ceil() as u64).div_ceil(self.bin_width).min(self.bins.len() as u64 - 1);
        self.bins[bin as usize] += 1;
        self.details.add(notes, played.is_won, self.is_of_runs);
        if let Some(fault) = &played.fault {
            self.faulty += 1;
            self.faults.extend((self.faults.len() < LISTED_FAULTS).then(|| (**fault).clone()));
        }
    }

    /// Why these sums cannot have come from play, if they cannot. It checks those that are read from a file.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let binned = self.bins.iter().try_fold(0u64, |sum, count| sum.checked_add(*count));
        let is_scaled = self.bin_width > 0 && (2..=1 + MAX_BINS).contains(&(self.bins.len() as u64));
        if self.wins.checked_add(self.unfinished).is_none_or(|sum| sum > self.count) || self.faulty > self.count {
            return Some("it has more results than it has played");
        } else if !self.is_of_runs && self.fights != self.count {
            return Some("its fights do not match its count");
        } else if !is_scaled || binned != Some(self.count) {
            return Some("its histogram does not match its count");
        } else if self.faults.len() as u64 != self.faulty.min(LISTED_FAULTS as u64) {
            return Some("its list of faults does not match their count");
        } else if !self.details.is_sound() {
            return Some("a card, relic or encounter has more wins than tries");
        } else if !self.additions.iter().all(|addition| addition.sums.fits_within(self)) {
            return Some("the sums of a card's worth contradict each other");
        }
        let Rivalry { tally, gained, lost, .. } = self.rivalry.as_deref()?;
        let is_paired = tally.rivalry.is_none() && (tally.is_of_runs, tally.count) == (self.is_of_runs, self.count);
        let shared_wins = tally.wins.checked_sub(*gained).filter(|wins| Some(*wins) == self.wins.checked_sub(*lost));
        let is_possible = shared_wins.is_some() && *gained <= self.count - self.wins;
        if is_paired && is_possible { tally.flaw() } else { Some("its two sides do not match") }
    }

    /// Whether both count the same things, as they must to be merged.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.bin_width, self.bins.len()) == (other.bin_width, other.bins.len())
            && self.objective.is_some() == other.objective.is_some()
            && self.details.is_like(&other.details)
            && self.additions.iter().map(|ours| &ours.id).eq(other.additions.iter().map(|theirs| &theirs.id))
            && self.rivalry.iter().zip(&other.rivalry).all(|(rivalry, other)| rivalry.tally.is_like(&other.tally))
    }

    /// Adds other fights of the same simulation to these.
    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        if self.bins.is_empty() {
            return other;
        }
        add_up(&mut self.count, other.count);
        add_up(&mut self.fights, other.fights);
        add_up(&mut self.wins, other.wins);
        add_up(&mut self.unfinished, other.unfinished);
        add_up(&mut self.faulty, other.faulty);
        self.turns.merge(other.turns);
        self.health.merge(other.health);
        self.commands.merge(other.commands);
        self.objective.iter_mut().zip(other.objective).for_each(|(sums, more)| sums.merge(more));
        self.bins.iter_mut().zip(other.bins).for_each(|(bin, more)| add_up(bin, more));
        self.details.merge(&other.details);
        self.faults.extend(other.faults);
        self.faults.sort_by_key(|fault| fault.index);
        self.faults.truncate(LISTED_FAULTS);
        if let Some((rivalry, other)) = self.rivalry.as_mut().zip(other.rivalry) {
            rivalry.merge(*other);
        }
        if self.additions.is_empty() {
            self.additions = other.additions;
        } else {
            self.additions.iter_mut().zip(other.additions).for_each(|(addition, more)| addition.merge(more));
        }
        self
    }
}
