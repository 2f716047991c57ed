//! The fights of `benchmarks` and the demo's run through `cardwright sim`, each over a baseline timed just before it.

use anyhow::{Context, Result, ensure};

use super::fights::{Fights, Played, Simulator};
use super::verdict::{Target, verdict};

const ROUNDS: usize = 7;

// The counts make each of them take a few tenths of a second.
const DUEL: Fights = Fights::of("content/duel", "duel", "duel", 40_000);
const DECK: Fights = Fights::of("benchmarks/fights", "warden", "deck", 15_000);
const THREE: Fights = Fights::of("benchmarks/fights", "warden", "three", 10_000);
const FIVE: Fights = Fights::of("benchmarks/fights", "warden", "five", 8_000);
const DEMO: Fights = Fights { encounter: None, ..Fights::of("content/demo", "crossing", "", 2_000) };

const LARGE: &str = "benchmarks/large";

/// What a row's time for a command is divided by.
#[derive(Clone, Copy)]
enum Baseline {
    /// The same fights, played by the other build.
    OtherBuild,
    /// The same fights in this package, which lacks the unused rules.
    Without(&'static str),
    Duel,
}

struct Row {
    title: &'static str,
    fights: Fights<'static>,
    baseline: Baseline,
    target: Target,
}

const ROWS: [Row; 21] = [
    Row { title: "The duel", fights: DUEL, baseline: Baseline::OtherBuild, target: Target::AtMost(1.0) },
    with_unused_rules("The duel, unused rules", DUEL, "benchmarks/duel-unused"),
    with_unused_rules("20 cards, unused rules", DECK, "benchmarks/fights-unused"),
    with_unused_rules("Three enemies, unused rules", THREE, "benchmarks/fights-unused"),
    with_unused_rules("Five enemies, unused rules", FIVE, "benchmarks/fights-unused"),
    over_the_duel("20 cards", DECK, Target::AtMost(1.3)),
    over_the_duel("Three enemies", THREE, Target::AtMost(1.8)),
    over_the_duel("Five enemies", FIVE, Target::None),
    in_the_large_package("Large: the duel", DUEL),
    in_the_large_package("Large: 20 cards", DECK),
    in_the_large_package("Large: three enemies", THREE),
    in_the_large_package("Large: five enemies", FIVE),
    with_a_varied_deck("Large: the knight's deck", "knight"),
    with_a_varied_deck("Large: the rogue's deck", "rogue"),
    with_a_varied_deck("Large: the mage's deck", "mage"),
    with_a_varied_deck("Large: the alchemist's deck", "alchemist"),
    with_a_varied_deck("Large: the berserker's deck", "berserker"),
    over_the_duel(
        "Values, collections and events",
        Fights::of("benchmarks/language", "adept", "crabs", 5_000),
        Target::None,
    ),
    over_the_duel("The score round", Fights::of("content/score", "score", "round", 1_500), Target::None),
    over_the_duel("The demo's run", DEMO, Target::None),
    // The random bot falls early in the run, so only this row reaches the later fights.
    over_the_duel("The demo's run, greedy bot", Fights { bot: "greedy", count: 50, ..DEMO }, Target::None),
];

const fn over_the_duel(title: &'static str, fights: Fights<'static>, target: Target) -> Row {
    Row { title, fights, baseline: Baseline::Duel, target }
}

const fn with_unused_rules(title: &'static str, fights: Fights<'static>, package: &'static str) -> Row {
    let baseline = Baseline::Without(fights.package);
    Row { title, fights: Fights { package, ..fights }, baseline, target: Target::AtMost(1.1) }
}

const fn in_the_large_package(title: &'static str, fights: Fights<'static>) -> Row {
    over_the_duel(title, Fights { package: LARGE, count: fights.count / 2, ..fights }, Target::AtMost(2.5))
}

const fn with_a_varied_deck(title: &'static str, run: &'static str) -> Row {
    over_the_duel(title, Fights::of(LARGE, run, "coven", 3_000), Target::None)
}

/// One round of a row.
struct Timing {
    ratio: f64,
    microseconds_per_fight: f64,
    microseconds_per_command: f64,
}

impl Row {
    fn time(&self, tool: &Simulator, other_build: &Simulator) -> Result<Timing> {
        let baseline = match self.baseline {
            Baseline::OtherBuild => other_build.play(&self.fights)?,
            Baseline::Without(package) => tool.play(&Fights { package, ..self.fights })?,
            Baseline::Duel => tool.play(&DUEL)?,
        };
        let played = tool.play(&self.fights)?;
        self.check(&baseline, &played)?;
        let microseconds_per_command = played.microseconds_per_command()?;
        Ok(Timing {
            ratio: microseconds_per_command / baseline.microseconds_per_command()?,
            microseconds_per_fight: played.microseconds_per_fight()?,
            microseconds_per_command,
        })
    }

    /// A time means nothing if the fights were other fights.
    fn check(&self, baseline: &Played, played: &Played) -> Result<()> {
        ensure!(played.figure("faultyFights")? == 0.0, "a rule failed");
        match self.baseline {
            // Reports gain keys from one release to the next.
            Baseline::OtherBuild => {
                for key in ["wins", "meanTurns", "meanCommands"] {
                    let (theirs, ours) = (baseline.figure(key)?, played.figure(key)?);
                    ensure!(theirs == ours, "`{key}` is {ours}, but {theirs} in the other build");
                }
            }
            Baseline::Without(_) => ensure!(baseline.answers() == played.answers(), "the results differ"),
            Baseline::Duel => {}
        }
        Ok(())
    }

    fn report(&self, mut timings: Vec<Timing>) {
        let baseline = match self.baseline {
            Baseline::OtherBuild => "the other build",
            Baseline::Without(_) => "without them",
            Baseline::Duel => "the duel",
        };
        timings.sort_by(|a, b| a.microseconds_per_fight.total_cmp(&b.microseconds_per_fight));
        let Timing { microseconds_per_fight: fight, microseconds_per_command: command, .. } = timings[ROUNDS / 2];
        let verdict = verdict(timings.iter().map(|timing| timing.ratio).collect(), self.target);
        println!("{:<29}{fight:>9.1}{command:>11.3}  {baseline:<17}{verdict}", self.title);
    }
}

pub(super) fn run(tool: Option<&str>, other_build: &str) -> Result<()> {
    let (tool, other_build) = (tool.map_or_else(Simulator::build, Simulator::named)?, Simulator::named(other_build)?);
    let mut timings = ROWS.map(|_| Vec::new());
    // Each round takes every row, so that a busy moment spoils one round of a row and not all of them.
    for round in 1..=ROUNDS {
        eprintln!("round {round} of {ROUNDS}");
        for (row, timings) in ROWS.iter().zip(&mut timings) {
            timings.push(row.time(&tool, &other_build).context(row.title)?);
        }
    }
    println!("{:<29}{:>9}{:>11}  A command, over", "", "µs/fight", "µs/command");
    ROWS.iter().zip(timings).for_each(|(row, timings)| row.report(timings));
    Ok(())
}
