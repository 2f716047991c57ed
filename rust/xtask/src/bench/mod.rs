//! `cargo xtask bench`. A measure is a function here and a line in [`Measure`]; it reports a ratio within its own run.

mod disguise;
mod duel;
mod editor;
mod fights;
mod scripts;

use anyhow::{Context, Result};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Measure {
    /// The reference duel's time per fight over the yardstick's
    Duel,
    /// The duel with every id renamed and every amount doubled, over the duel
    Disguise,
    /// A command against three enemies, with multi-hit and reactions, over one of the duel
    Three,
    /// How the duel scales to two threads, over how two yardsticks do
    Threads,
    /// One decision of the greedy and of the search bot, over submitting a command
    Bots,
    /// Time and memory at ten times the usual size, over the usual
    Scale,
    /// A card play from GDScript over `Dictionary.has`
    PlayGodot,
    /// Loading and compiling 2,000 cards over `serde_json`'s parsing of them
    Load,
    /// Tag checks from Rust over a bit test
    Tags,
    /// Tag checks from GDScript over `Dictionary.has`, with and without `threads`
    TagsGodot,
    /// The longest frame while the editor's panels work on 2,000 cards
    Editor,
}

/// A missed target is printed, not failed: timings are too noisy to gate on.
pub(crate) fn run(chosen: &[Measure]) -> Result<()> {
    for measure in if chosen.is_empty() { Measure::value_variants() } else { chosen } {
        let name = measure.to_possible_value().context("a measure has no name")?;
        println!("== {}", name.get_name());
        match measure {
            Measure::Duel => duel::against_the_yardstick(),
            Measure::Disguise => duel::in_disguise(),
            Measure::Three => duel::against_three_enemies(),
            Measure::Threads => duel::on_two_threads(),
            Measure::Bots => scripts::in_rust("cardwright-core", "bots"),
            Measure::Scale => scripts::in_rust("cardwright-core", "scale"),
            Measure::PlayGodot => scripts::in_godot("res://bench/combat.gd", false),
            Measure::Load => scripts::in_rust("cardwright-core", "load"),
            Measure::Tags => scripts::in_rust("cardwright-tags", "checks"),
            Measure::TagsGodot => scripts::tags_in_godot(),
            Measure::Editor => editor::run(),
        }
        .with_context(|| format!("cannot measure `{}`", name.get_name()))?;
    }
    Ok(())
}
