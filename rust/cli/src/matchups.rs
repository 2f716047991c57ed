//! `cardwright matchups`.

use std::fmt;
use std::path::Path;

use cardwright_core::Session;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Interval, MAX_EFFORT, Settings, Simulation};
use clap::value_parser;
use serde::Serialize;

use crate::failure::Failure;
use crate::input::{self, Mods};
use crate::output::Findings;
use crate::sim;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    /// Up to 64 decks, each a file or a deck code
    #[arg(required = true, num_args = 1..=64, value_name = "[NAME=]DECK")]
    decks: Vec<String>,
    /// The encounter to play
    #[arg(long, value_name = "ID")]
    encounter: String,
    /// How many matches each deck begins against each deck
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..))]
    fights: u64,
    /// The run that gives the two heroes [default: as for sim]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// The same seed gives the same results
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: u64,
    /// Changes only the speed [default: one for each core]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = value_parser!(u64).range(1..=1024))]
    threads: Option<u64>,
    /// How both seats decide: random, greedy or search
    #[arg(long, default_value_t = Bot::Random)]
    bot: Bot,
    /// How long the search bot thinks
    #[arg(long, value_name = "E", allow_negative_numbers = true, default_value_t = Settings::default().effort)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_EFFORT)))]
    effort: u32,
    #[command(flatten)]
    mods: Mods,
}

#[derive(Serialize)]
pub(crate) struct Matchups {
    heroes: [String; 2],
    decks: Vec<String>,
    fights: u64,
    /// By the first hero's deck, and then by the second's.
    matchups: Vec<Vec<Matchup>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Matchup {
    win_rate: f64,
    win_rate_interval: Interval,
    mean_turns: f64,
    unfinished_fights: u64,
    faulty_fights: u64,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Matchups, Failure> {
    let content = arguments.mods.open_whole(&DiskFiles, &arguments.dir)?;
    let run = arguments.run.as_deref().map_or_else(|| sim::implied_run(&content, Some(&arguments.encounter)), Ok)?;
    let heroes = match &Session::start(&content, run, 0)?.run_view().heroes[..] {
        [first, second] => [first, second].map(|hero| hero.to_string()),
        heroes => {
            let message = format!("a matchup needs a run with two `heroes`, and `{run}` has {}", heroes.len());
            return Err(Failure::wrong_call(message));
        }
    };
    let mut settings = Settings::default();
    (settings.encounter, settings.bot) = (Some(arguments.encounter.clone()), arguments.bot);
    (settings.effort, settings.seed) = (arguments.effort, arguments.seed);
    let simulation = |decks: [&_; 2]| {
        let mut settings = settings.clone();
        settings.start.decks = heroes.iter().cloned().zip(decks.into_iter().cloned()).collect();
        Ok::<_, Failure>(Simulation::with(&content, run, &settings)?)
    };
    let (mut names, mut decks) = (Vec::new(), Vec::new());
    for (given, number) in arguments.decks.iter().zip(1..) {
        let (name, source) = given
            .split_once('=')
            .map_or((name_of(given, number), &**given), |(name, source)| (name.to_owned(), source));
        // Every deck is checked before any is played.
        let deck = input::deck(source).and_then(|deck| simulation([&deck; 2]).map(|_| deck));
        decks.push(deck.map_err(|failure| failure.within(&name))?);
        names.push(name);
    }
    let play = |pair| {
        let threads = sim::threads(arguments.threads, arguments.fights);
        let report = sim::play(simulation(pair)?, 0..arguments.fights, threads)?.report();
        let summary = report.summary();
        Ok::<_, Failure>(Matchup {
            win_rate: summary.win_rate,
            win_rate_interval: summary.win_rate_interval,
            mean_turns: summary.mean_turns,
            unfinished_fights: summary.unfinished_fights,
            faulty_fights: summary.faulty_fights,
        })
    };
    let rows = decks.iter().map(|first| decks.iter().map(|second| play([first, second])).collect());
    Ok(Matchups { matchups: rows.collect::<Result<_, _>>()?, heroes, decks: names, fights: arguments.fights })
}

fn name_of(source: &str, number: u32) -> String {
    let stem = Path::new(source).file_stem().filter(|_| !input::is_deck_code(source));
    stem.map_or_else(|| format!("deck {number}"), |stem| stem.to_string_lossy().into_owned())
}

impl Matchups {
    fn total(&self, count: impl Fn(&Matchup) -> u64) -> u64 {
        self.matchups.iter().flatten().map(count).sum()
    }
}

impl fmt::Display for Matchups {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ([first, second], fights) = (&self.heroes, self.fights);
        let width = self.decks.iter().map(|name| name.chars().count()).max().unwrap_or(0).max("100.0%".len());
        writeln!(out, "How often `{first}` wins with the row's deck against `{second}` with the column's.\n")?;
        write!(out, "{:width$}", "")?;
        self.decks.iter().map(String::as_str).chain(["mean"]).try_for_each(|name| write!(out, "  {name:>width$}"))?;
        for (name, row) in self.decks.iter().zip(&self.matchups) {
            write!(out, "\n{name:width$}")?;
            let rates = || row.iter().map(|matchup| 100.0 * matchup.win_rate);
            let mean = rates().sum::<f64>() / row.len() as f64;
            rates().chain([mean]).try_for_each(|rate| write!(out, "  {:>width$}", format!("{rate:.1}%")))?;
        }
        // At 95%, for a rate of one half, whose interval is the widest.
        let margin = 98.0 / (fights as f64).sqrt();
        write!(out, "\n\nEach cell is of {fights} matches, and is within {margin:.1} points at 95%.")?;
        match [self.total(|own| own.unfinished_fights), self.total(|own| own.faulty_fights)] {
            [0, 0] => Ok(()),
            [unfinished, faulty] => {
                write!(out, "\n{unfinished} were given up, and {faulty} met a rule that failed; `sim --deck` names it.")
            }
        }
    }
}

impl Findings for Matchups {
    fn is_ok(&self) -> bool {
        self.total(|matchup| matchup.faulty_fights) == 0
    }
}
