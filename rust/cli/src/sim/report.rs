//! What was simulated and what came of it, and the files that it goes to.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use cardwright_core::deck::Loadout;
use cardwright_core::sim::{Bot, Summary};
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use super::{csv, html};
use crate::failure::Failure;
use crate::output::{Findings, counted};

/// All that decides the results, but for the numbers played.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Subject {
    /// Bots may play otherwise in another.
    pub release: String,
    pub run: String,
    pub encounter: Option<String>,
    pub seed: String,
    pub max_rounds: u32,
    pub modifiers: BTreeMap<String, u32>,
    pub counts_cards: bool,
    #[serde(flatten)]
    pub side: Side,
    pub rival: Option<Side>,
}

/// What a comparison may vary.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Side {
    pub revision: String,
    pub bot: Bot,
    pub effort: Option<u32>,
    pub loadout: Option<Loadout>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Speed {
    pub threads: u64,
    pub fights_per_second: f64,
}

#[derive(Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub(super) subject: Subject,
    /// Each first number, and the one after the last.
    pub(super) ranges: Vec<[u64; 2]>,
    #[serde(flatten)]
    pub(super) summary: Summary,
    #[serde(flatten)]
    pub(super) speed: Option<Speed>,
}

impl Findings for Report {
    fn is_ok(&self) -> bool {
        self.sides().all(|(_, _, summary)| summary.faulty_fights == 0)
    }
}

impl Report {
    /// Ours, then the rival's.
    pub(super) fn sides(&self) -> impl Iterator<Item = (&'static str, &Side, &Summary)> {
        let rival = self.subject.rival.as_ref().zip(self.summary.versus.as_deref());
        [("A", &self.subject.side, &self.summary)].into_iter().chain(rival.map(|(side, own)| ("B", side, own)))
    }

    /// What is counted: `run` or `fight`.
    pub(super) fn noun(&self) -> &'static str {
        if self.summary.runs.is_some() { "run" } else { "fight" }
    }

    pub(super) fn title(&self) -> String {
        let Subject { run, encounter, seed, modifiers, .. } = &self.subject;
        let count = counted(self.summary.runs.unwrap_or(self.summary.fights), self.noun());
        let place = encounter.as_ref().map(|id| format!("`{id}` in the run ")).unwrap_or_default();
        let mut title = format!("{count} of {place}`{run}`, seed {seed}");
        title.extend(modifiers.iter().map(|(id, stacks)| format!(", with {stacks} `{id}`")));
        if !matches!(self.ranges[..], [[0, _]]) {
            let ranges: Vec<_> = self.ranges.iter().map(|[first, end]| format!("{first} to {}", end - 1)).collect();
            title += &format!(", numbers {}", ranges.join(" and "));
        }
        title
    }
}

impl Side {
    pub(super) fn describe(&self) -> String {
        let effort = self.effort.map(|effort| format!(" at effort {effort}")).unwrap_or_default();
        let mut text = format!("{} bot{effort}, revision {:.8}", self.bot, self.revision);
        for group in self.loadout.iter().flat_map(|loadout| loadout.groups.values()) {
            let mut copies = BTreeMap::<&str, u32>::new();
            group.cards.iter().for_each(|card| *copies.entry(&card.id).or_default() += 1);
            let cards: Vec<_> = copies.iter().map(|(id, count)| format!("{count} {id}")).collect();
            let module = group.module.as_ref().map(|module| format!("{module}: ")).unwrap_or_default();
            text += &format!("; {module}{}", cards.join(", "));
        }
        text
    }
}

#[derive(clap::Args)]
pub(super) struct Files {
    /// Write the results as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report with charts, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the exact sums, for `cardwright merge`
    #[arg(long, value_name = "FILE")]
    shard: Option<PathBuf>,
}

impl Files {
    pub(super) fn has_table(&self) -> bool {
        self.csv.is_some() || self.html.is_some()
    }

    /// Finds a wrong path before the work is done, and leaves what a file holds as it is.
    pub(super) fn check(&self) -> Result<(), Failure> {
        let paths: Vec<_> = [&self.csv, &self.html, &self.shard].into_iter().flatten().collect();
        if (1..paths.len()).any(|index| paths[..index].contains(&paths[index])) {
            return Err(Failure::wrong_call("--csv, --html and --shard each need a file of their own"));
        }
        let probe = |path| OpenOptions::new().append(true).create(true).open(path).map(drop);
        paths.into_iter().try_for_each(|path| probe(path).map_err(|error| unwritable(path, &error)))
    }

    pub(super) fn write(&self, shard: Shard, speed: Option<Speed>) -> Result<Report, Failure> {
        write(&self.shard, || shard.text())?;
        let report = Report { summary: shard.tally.summary(), subject: shard.subject, ranges: shard.ranges, speed };
        write(&self.csv, || csv::table(&report))?;
        write(&self.html, || html::page(&report))?;
        Ok(report)
    }
}

fn write(path: &Option<PathBuf>, text: impl FnOnce() -> String) -> Result<(), Failure> {
    path.as_ref().map_or(Ok(()), |path| fs::write(path, text()).map_err(|error| unwritable(path, &error)))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::new("unwritable_file", format!("{} cannot be written: {error}", path.display()))
}

pub(super) fn read_text(path: &Path) -> Result<String, Failure> {
    let unreadable = |error| Failure::new("file_error", format!("{} cannot be read: {error}", path.display()));
    fs::read_to_string(path).map(|text| text.trim_start_matches('\u{feff}').to_owned()).map_err(unreadable)
}
