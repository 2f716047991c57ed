//! Bots playing many fights or whole runs, through the same executor as play.

mod bot;
mod details;
mod file;
mod interval;
#[cfg(feature = "jobs")]
mod job;
mod loadout;
mod objective;
mod play;
mod report;
mod shard;
mod steps;
mod subject;
mod suggest;
mod summary;
mod sums;
mod tally;
mod worth;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use bot::Bot;
pub use details::{EncounterSummary, FloorSummary, ItemSummary, Rate};
pub use file::FileError;
pub use interval::Interval;
#[cfg(feature = "jobs")]
pub use job::Job;
pub use loadout::read_loadout;
pub use report::Report;
pub use shard::Shard;
pub use steps::Steps;
pub use summary::{Bin, Difference, Estimate, Summary};
pub use tally::{FaultyFight, Tally};
pub use worth::{CardWorth, Change};

use self::play::Table;
use self::steps::{finish, pause};
use self::subject::Subject;
use self::worth::Addition;
use crate::engine::Engine;
use crate::query::Setup;
use crate::random::SplitMix;
use crate::rules::{CardRuleId, EncounterId};
use crate::state::State;
use crate::{Content, Error, ErrorCode, StartOptions};

/// The greatest [`Settings::effort`].
pub const MAX_EFFORT: u32 = 1000;

/// What a simulation plays, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The fight to play, each time in a fresh run. Without one, whole runs are played along the course.
    pub encounter: Option<String>,
    /// Who plays.
    pub bot: Bot,
    /// How long the search bot thinks, from 1 to [`MAX_EFFORT`]. Its time grows about in proportion.
    pub effort: u32,
    /// Each fight's or run's seed follows from this and its number.
    pub seed: u64,
    /// The loadout, modifiers and exclusions.
    pub start: StartOptions,
    /// A fight that is still going after this many rounds is given up, and counted as unfinished.
    pub max_rounds: u32,
    /// Whether to count each card and relic too. It is slower.
    pub counts_cards: bool,
    /// Cards to measure the [worth](Tally::worth) of. Each seed is played once more for each, with a copy added.
    pub worth: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (bot, start, worth) = Default::default();
        Self { encounter: None, bot, effort: 10, seed: 0, start, max_rounds: 200, counts_cards: false, worth }
    }
}

fn check_effort(effort: u32) -> Result<u32, Error> {
    let refusal =
        || Error::new(ErrorCode::InvalidCommand, format!("the effort is from 1 to {MAX_EFFORT}, not {effort}"));
    Some(effort).filter(|effort| (1..=MAX_EFFORT).contains(effort)).ok_or_else(refusal)
}

/// One encounter or one whole run, ready to be played again and again.
#[derive(Clone, Debug)]
pub struct Simulation {
    engine: Engine,
    unstarted: State,
    setup: Arc<Setup>,
    encounter: Option<EncounterId>,
    /// The cards of [`Settings::worth`], in order and each once.
    additions: Vec<CardRuleId>,
    settings: Settings,
    subject: Subject,
    rival: Option<Box<Simulation>>,
}

impl Simulation {
    /// Each fight begins a fresh `run` and plays `encounter` to its end, with the other settings as they usually are.
    pub fn new(content: &Content, run: &str, encounter: &str, bot: Bot, seed: u64) -> Result<Self, Error> {
        Self::with(content, run, &Settings { encounter: Some(encounter.to_owned()), bot, seed, ..Settings::default() })
    }

    /// Fails if an id is unknown, or the run cannot start as the settings say.
    pub fn with(content: &Content, run_id: &str, settings: &Settings) -> Result<Self, Error> {
        check_effort(settings.effort)?;
        let (ref rules, run) = content.run(run_id)?;
        let encounter =
            settings.encounter.as_ref().map(|id| rules.names.encounters.require("encounter", id)).transpose()?;
        if encounter.is_none() && rules.runs[run].course.is_empty() {
            let message = format!("the run `{run_id}` has no `course` to follow; give it one, or name an encounter");
            return Err(Error::new(ErrorCode::OffCourse, message));
        }
        let setup = settings.start.resolve(rules, run)?;
        let additions = settings.worth.iter().map(|id| rules.names.cards.require("card", id));
        let additions = additions.collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect();
        Ok(Self {
            engine: Engine::start(rules.clone(), run, settings.seed, &setup)?,
            unstarted: State::unstarted(rules, run, settings.seed),
            setup,
            encounter,
            additions,
            settings: settings.clone(),
            subject: Subject::new(rules.revision_text(), run_id, settings),
            rival: None,
        })
    }

    /// Also plays `rival` on each of this one's seeds, and tallies how the two differ.
    #[must_use]
    pub fn versus(self, rival: Self) -> Self {
        let subject = Subject { rival: Some(rival.subject.side.clone()), ..self.subject };
        Self { subject, rival: Some(Box::new(Self { rival: None, ..rival })), ..self }
    }

    /// The seed of the session in which fight or run number `index` is played.
    pub fn seed_of(&self, index: u64) -> u64 {
        SplitMix::nth(self.settings.seed, index)
    }

    /// Plays the fights, or the whole runs, with these numbers. However a range is cut up, the merged tallies are the
    /// same.
    pub fn fights(&self, numbers: Range<u64>) -> Tally {
        finish(self.fights_until(numbers, &AtomicBool::new(false)))
    }

    /// As [`fights`](Self::fights), but it returns soon after `stop` is set, with those that were finished.
    async fn fights_until(&self, numbers: Range<u64>, stop: &AtomicBool) -> Tally {
        let (mut table, mut rival) =
            (Table::new(self, stop), self.rival.as_deref().map(|rival| Table::new(rival, stop)));
        let mut tally = table.empty_tally().against(rival.as_ref().map(Table::empty_tally));
        if !numbers.is_empty() {
            let empty = |card: &CardRuleId| Addition::new(self.engine.rules(), *card, &tally);
            tally.additions = self.additions.iter().map(empty).collect();
        }
        'numbers: for index in numbers {
            let (seed, mut with_each) = (self.seed_of(index), Vec::new());
            // These come first, since the table keeps only the notes of what it played last.
            for card in &self.additions {
                let Some(with) = table.play(Some(*card), index, seed).await else { break 'numbers };
                with_each.push(with);
                pause().await;
            }
            let Some(Ok(played)) = table.play(None, index, seed).await else { break };
            if let Some(rival) = &mut rival {
                let Some(Ok(other)) = rival.play(None, index, seed).await else { break };
                tally.rivalry.iter_mut().for_each(|rivalry| rivalry.add(&played, &other, &rival.notes));
            }
            tally.additions.iter_mut().zip(with_each).for_each(|(addition, with)| addition.add(index, &played, with));
            tally.add(&played, &table.notes);
            pause().await;
        }
        tally
    }

    /// Labels the tally of the numbers from `first` on, so that it can be reported, or stored and merged.
    pub fn shard(&self, first: u64, tally: Tally) -> Shard {
        Shard::new(self.subject.clone(), first, tally)
    }
}
