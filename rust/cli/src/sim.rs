//! `cardwright sim`.

use std::ops::Range;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use cardwright_core::Content;
use cardwright_core::sim::{Bot, Job, MAX_EFFORT, Settings, Shard, Simulation, read_loadout};
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Failure;
use crate::input::{self, Mods, NotedFiles};
use crate::reports::{Files, Simulated, Speed};
use crate::words::counted;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("count").required(true).args(["fights", "runs"])))]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    /// The encounter to fight, each time in a fresh run
    #[arg(long, value_name = "ID", conflicts_with = "runs")]
    encounter: Option<String>,
    /// How many such fights to play
    #[arg(long, value_name = "N", requires = "encounter", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    fights: Option<u64>,
    /// How many whole runs to play instead, along the run's course
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The run that gives the player and the deck [default: the one with the encounter's id, or the only one that extends none]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// The same seed gives the same results
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: u64,
    /// The number of the first fight or run, for a shard
    #[arg(long, value_name = "K", allow_negative_numbers = true, default_value_t = 0)]
    first: u64,
    /// Changes only the speed [default: one for each core]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..=1024))]
    threads: Option<u64>,
    /// How the player decides: random, greedy or search
    #[arg(long, default_value_t = Bot::Random)]
    bot: Bot,
    /// How long the search bot thinks
    #[arg(long, value_name = "E", allow_negative_numbers = true, default_value_t = Settings::default().effort)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_EFFORT)))]
    effort: u32,
    /// A fight that lasts longer is given up
    #[arg(long, value_name = "R", allow_negative_numbers = true, default_value_t = Settings::default().max_rounds)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_rounds: u32,
    /// The deck to start with: a DeckLoadout's .tres, JSON, or a file with a deck code
    #[arg(long, value_name = "FILE")]
    loadout: Option<PathBuf>,
    /// In a run with several heroes: one hero's deck, as a file or a deck code; may be repeated
    #[arg(long = "deck", value_name = "HERO=DECK", value_parser = hero_and_deck)]
    decks: Vec<(String, String)>,
    /// How many of the run's difficulties apply
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true, default_value_t = 0)]
    difficulty: u32,
    /// Another modifier that the run holds; may be repeated
    #[arg(long = "modifier", value_name = "ID[=STACKS]", value_parser = stacks)]
    modifiers: Vec<(String, u32)>,
    /// Count each card and relic too; --csv and --html imply it
    #[arg(long)]
    cards: bool,
    /// Measure what one more copy of each of these cards is worth [default: every card]
    #[arg(long, value_name = "ID,...", num_args = 0..=1, value_delimiter = ',')]
    worth: Option<Vec<String>>,
    /// Compare with another revision, without mods, on the same seeds
    #[arg(long, value_name = "DIR")]
    versus: Option<String>,
    /// Compare with another loadout
    #[arg(long, value_name = "FILE")]
    versus_loadout: Option<PathBuf>,
    /// Compare with another bot
    #[arg(long, value_name = "BOT")]
    versus_bot: Option<Bot>,
    #[command(flatten)]
    mods: Mods,
    #[command(flatten)]
    files: Files,
}

fn stacks(text: &str) -> Result<(String, u32), std::num::ParseIntError> {
    text.rsplit_once('=').map_or(Ok((text.to_owned(), 1)), |(id, stacks)| Ok((id.to_owned(), stacks.parse()?)))
}

fn hero_and_deck(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(hero, deck)| (hero.to_owned(), deck.to_owned()))
        .ok_or("write the hero's id, `=` and the deck")
}

pub(crate) fn run(arguments: &Arguments) -> Result<Simulated, Failure> {
    let Arguments { dir, encounter, loadout, versus, versus_loadout, versus_bot, files, .. } = arguments;
    let count = arguments.fights.or(arguments.runs).unwrap_or(1);
    let end = arguments.first.checked_add(count);
    let numbers = arguments.first..end.ok_or_else(|| Failure::wrong_call("--first and the count go past 2^64 - 1"))?;
    let disk = NotedFiles::default();
    let content = arguments.mods.open_whole(&disk, dir)?;
    let run = arguments.run.as_deref().map_or_else(|| implied_run(&content, encounter.as_deref()), Ok)?;
    let mut settings = arguments.settings(arguments.bot, loadout.as_ref())?;
    settings.worth = match &arguments.worth {
        Some(ids) if ids.is_empty() => content.ids("cards").into_iter().map(str::to_owned).collect(),
        ids => ids.clone().unwrap_or_default(),
    };
    let mut simulation = Simulation::with(&content, run, &settings)?;
    if versus.is_some() || versus_loadout.is_some() || versus_bot.is_some() {
        let content =
            versus.as_deref().map_or_else(|| Ok(content.clone()), |dir| Mods::default().open_whole(&disk, dir))?;
        let (bot, loadout) = (versus_bot.unwrap_or(arguments.bot), versus_loadout.as_ref().or(loadout.as_ref()));
        let rival = arguments.settings(bot, loadout).and_then(|own| Ok(Simulation::with(&content, run, &own)?));
        simulation = simulation.versus(rival.map_err(|failure| failure.within("the rival"))?);
    }
    let mut inputs = disk.into_paths();
    inputs.extend(loadout.iter().chain(versus_loadout).cloned());
    inputs.extend(arguments.decks.iter().map(|(_, deck)| deck.into()));
    files.check(&inputs)?;

    let (threads, start) = (threads(arguments.threads, count), Instant::now());
    let shard = play(simulation, numbers, threads)?;
    let report = shard.report();
    let fights = report.summary().fights + report.summary().worth.iter().map(|card| card.fights).sum::<u64>();
    let fights_per_second = fights as f64 / start.elapsed().as_secs_f64().max(1e-9);
    files.write(&shard, Some(Speed { threads, fights_per_second }))
}

impl Arguments {
    fn settings(&self, bot: Bot, loadout: Option<&PathBuf>) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        (settings.encounter, settings.bot, settings.effort) = (self.encounter.clone(), bot, self.effort);
        (settings.seed, settings.max_rounds) = (self.seed, self.max_rounds);
        settings.counts_cards = self.cards || self.files.has_table();
        settings.start.loadout = loadout.map(|path| input::read(path, read_loadout)).transpose()?;
        for (hero, deck) in &self.decks {
            settings.start.decks.insert(hero.clone(), input::deck(deck)?);
        }
        settings.start.difficulty = self.difficulty;
        settings.start.modifiers = self.modifiers.iter().cloned().collect();
        Ok(settings)
    }
}

pub(crate) fn implied_run<'a>(content: &'a Content, encounter: Option<&'a str>) -> Result<&'a str, Failure> {
    let mut bases = content.ids("runs");
    bases.retain(|run| content.definition("runs", run).is_some_and(|run| run.get("extends").is_none()));
    match (&content.ids("runs")[..], encounter) {
        ([], _) => Err(Failure::new("unknown_id", "the content has no run to give the player and the deck")),
        ([only], _) => Ok(only),
        (runs, Some(encounter)) if runs.contains(&encounter) => Ok(encounter),
        _ if bases.len() == 1 => Ok(bases[0]),
        (runs, _) => {
            let (first, more) = runs.split_at(runs.len().min(6));
            let others = if more.is_empty() { "" } else { " and others" };
            Err(Failure::wrong_call(format!("choose a run with --run: {}{others}", first.join(", "))))
        }
    }
}

pub(crate) fn threads(given: Option<u64>, fights: u64) -> u64 {
    given.unwrap_or_else(|| thread::available_parallelism().map_or(1, |cores| cores.get() as u64)).min(fights)
}

pub(crate) fn play(simulation: Simulation, numbers: Range<u64>, threads: u64) -> Result<Shard, Failure> {
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}, {eta} left");
    let bar = ProgressBar::new(numbers.end - numbers.start).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let job = Job::start(simulation, numbers, threads, move |played| bar.inc(played)).map_err(|error| {
        Failure::new("no_threads", format!("{} cannot be started: {error}", counted(threads, "thread")))
    })?;
    job.wait();
    Ok(job.shard().expect("nothing cancels the job"))
}
