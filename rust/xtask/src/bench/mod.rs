//! `cargo xtask bench`. A measure is a function here and a line in [`Measure`]; it reports a ratio within its own run.

mod disguise;
mod duel;
mod editor;
mod fights;
mod reference;
mod scripts;
mod suite;
mod verdict;
mod web;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub(crate) struct Options {
    measures: Vec<Measure>,
    /// For `suite`: the `cardwright` to time, as a file or a git revision [default: a build of the working tree]
    #[arg(long, value_name = "TOOL")]
    tool: Option<String>,
    /// For `suite`: the `cardwright` whose duel is the one to beat, as a file or a git revision
    #[arg(long, value_name = "TOOL", default_value = "e4eeba7")]
    against: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// Fights of many shapes, each over the duel or over itself without unused rules
    Suite,
    /// The reference duel's time per fight over the yardstick's
    Duel,
    /// The reference match's time over its yardstick's
    Match,
    /// A headless host's time for a command and memory for a match, with 100 and 1,000 open
    Host,
    /// The duel with every id renamed and every amount doubled, over the duel
    Disguise,
    /// How the duel scales to two threads, over how two yardsticks do
    Threads,
    /// One decision of the greedy and of the search bot, over submitting a command
    Bots,
    /// Time and memory at ten times the usual size, over the usual
    Scale,
    /// Whole runs for each bot, and opening many mods
    Runs,
    /// A card play from GDScript over `Dictionary.has`
    PlayGodot,
    /// The slowest previews from GDScript over `Dictionary.has`
    PreviewGodot,
    /// Loading and compiling 2,000 cards over `serde_json`'s parsing of them
    Load,
    /// Tag checks from Rust over a bit test
    Tags,
    /// Tag checks from GDScript over `Dictionary.has`, with and without `threads`
    TagsGodot,
    /// The longest frame while the editor's panels work on 2,000 cards
    Editor,
    /// A card play in the browser over one on Linux. The first time, it builds Godot for the web
    Web,
}

/// A missed target is printed, not failed: timings are too noisy to gate on.
pub(crate) fn run(Options { measures, tool, against }: &Options) -> Result<()> {
    for measure in if measures.is_empty() { Measure::value_variants() } else { measures } {
        let name = measure.to_possible_value().context("a measure has no name")?;
        println!("== {}", name.get_name());
        match measure {
            Measure::Suite => suite::run(tool.as_deref(), against),
            Measure::Duel => reference::DUEL.against_its_yardstick(),
            Measure::Match => reference::MATCH.against_its_yardstick(),
            Measure::Host => scripts::in_godot("res://bench/matches.gd", false),
            Measure::Disguise => duel::in_disguise(),
            Measure::Threads => duel::on_two_threads(),
            Measure::Bots => scripts::in_rust("cardwright-core", "bots"),
            Measure::Scale => scripts::in_rust("cardwright-core", "scale"),
            Measure::Runs => scripts::in_rust("cardwright-core", "runs"),
            Measure::PlayGodot => scripts::in_godot("res://bench/plays.gd", false),
            Measure::PreviewGodot => scripts::in_godot("res://bench/previews.gd", false),
            Measure::Load => scripts::in_rust("cardwright-core", "load"),
            Measure::Tags => scripts::in_rust("cardwright-tags", "checks"),
            Measure::TagsGodot => scripts::tags_in_godot(),
            Measure::Editor => editor::run(),
            Measure::Web => web::run(),
        }
        .with_context(|| format!("cannot measure `{}`", name.get_name()))?;
    }
    Ok(())
}
