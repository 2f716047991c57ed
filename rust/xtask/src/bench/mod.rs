//! `cargo xtask bench`. A measure is a file here and a line in [`Measure`]; it reports a ratio within its own run.

mod duel;
mod editor;
mod fights;
mod load;
mod tags;

use anyhow::{Context, Result};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Measure {
    /// The reference duel's time per fight over the yardstick's
    Duel,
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
            Measure::Duel => duel::run(),
            Measure::Load => load::run(),
            Measure::Tags => tags::in_rust(),
            Measure::TagsGodot => tags::in_godot(),
            Measure::Editor => editor::run(),
        }
        .with_context(|| format!("cannot measure `{}`", name.get_name()))?;
    }
    Ok(())
}
