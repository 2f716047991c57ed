//! `cardwright sim`.

use std::time::Instant;
use std::{fmt, thread};

use cardwright_core::Content;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Simulation, Summary, Tally};
use clap::{ValueEnum, value_parser};
use rayon::prelude::*;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{Findings, counted};

/// Enough batches that no thread waits long for the last one...
const BATCHES_PER_THREAD: u64 = 16;
/// ...and none larger than it takes to hide the cost of warming up an engine.
const LARGEST_BATCH: u64 = 4096;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    /// The encounter to fight
    #[arg(long, value_name = "ID")]
    encounter: String,
    /// The run that gives the player and the deck [default: the only run, or the one with the encounter's id]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// How many fights to play
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..))]
    fights: u64,
    /// The same seed gives the same fights
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: u64,
    /// Changes only the speed [default: one for each core]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..=1024))]
    threads: Option<u64>,
    /// How the player decides
    #[arg(long, value_enum, ignore_case = true, default_value_t = BotName::Random)]
    bot: BotName,
}

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum BotName {
    /// Uniformly among the legal commands
    Random,
}

impl From<BotName> for Bot {
    fn from(name: BotName) -> Self {
        match name {
            BotName::Random => Self::Random,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Simulated {
    revision: String,
    run: String,
    encounter: String,
    bot: BotName,
    seed: String,
    #[serde(flatten)]
    summary: Summary,
    threads: u64,
    fights_per_second: f64,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Simulated, Failure> {
    let &Arguments { ref dir, ref encounter, fights, seed, bot, .. } = arguments;
    let content = Content::open(&DiskFiles, dir);
    if !content.is_valid() {
        return Err(Failure::invalid_content(dir, content.problems()));
    }
    let run = arguments.run.as_deref().map_or_else(|| implied_run(&content, encounter), Ok)?;
    let cores = || thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let threads = arguments.threads.unwrap_or_else(cores).min(fights);

    let start = Instant::now();
    let tally = play(&Simulation::new(&content, run, encounter, bot.into(), seed)?, fights, threads)?;
    let fights_per_second = fights as f64 / start.elapsed().as_secs_f64().max(1e-9);
    Ok(Simulated {
        revision: content.revision(),
        run: run.to_owned(),
        encounter: encounter.clone(),
        bot,
        seed: seed.to_string(),
        summary: tally.summary(),
        threads,
        fights_per_second,
    })
}

fn implied_run<'a>(content: &'a Content, encounter: &'a str) -> Result<&'a str, Failure> {
    match &content.ids("runs")[..] {
        [] => Err(Failure::new("unknown_id", "the content has no run to give the player and the deck")),
        [only] => Ok(only),
        runs if runs.contains(&encounter) => Ok(encounter),
        runs => Err(Failure::wrong_call(format!("choose a run with --run: {}", runs.join(", ")))),
    }
}

fn play(simulation: &Simulation, fights: u64, threads: u64) -> Result<Tally, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build().map_err(|error| {
        Failure::new("no_threads", format!("{} cannot be started: {error}", counted(threads, "thread")))
    })?;
    let size = (fights / (threads * BATCHES_PER_THREAD)).clamp(1, LARGEST_BATCH);
    let batch = |index: u64| simulation.fights(index * size..(index + 1).saturating_mul(size).min(fights));
    Ok(pool.install(|| (0..fights.div_ceil(size)).into_par_iter().map(batch).reduce(Tally::default, Tally::merged)))
}

impl Findings for Simulated {
    fn is_ok(&self) -> bool {
        self.summary.faulty_fights == 0
    }
}

impl fmt::Display for Simulated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run, encounter, seed, summary, .. } = self;
        writeln!(out, "{} of `{encounter}` in the run `{run}`, seed {seed}", counted(summary.fights, "fight"))?;
        writeln!(out, "Win rate      {:.1}%", summary.win_rate * 100.0)?;
        writeln!(out, "Turns         {:.2} (sd {:.2})", summary.mean_turns, summary.turns_deviation)?;
        writeln!(out, "Final health  {:.2} (sd {:.2})", summary.mean_health, summary.health_deviation)?;
        writeln!(out, "Commands      {:.2}", summary.mean_commands)?;
        let threads = counted(self.threads, "thread");
        writeln!(out, "Speed         {:.0} fights a second on {threads}", self.fights_per_second)?;
        if summary.unfinished_fights > 0 {
            writeln!(out, "Unfinished    {}, counted as not won", counted(summary.unfinished_fights, "fight"))?;
        }
        if summary.faulty_fights > 0 {
            writeln!(out, "\nerror: a rule failed in {}", counted(summary.faulty_fights, "fight"))?;
        }
        for fault in &summary.faults {
            writeln!(out, "  seed {}: {}: {}", fault.seed, fault.error.code, fault.error)?;
        }
        match summary.faulty_fights - summary.faults.len() as u64 {
            0 => Ok(()),
            unlisted => writeln!(out, "  and {unlisted} more"),
        }
    }
}
