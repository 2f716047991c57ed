//! `cargo xtask test`: every check, in stages.

mod api;
mod editor;
mod gdscript;
mod planted;
mod runner;
mod rust;
mod tally;
mod tutorial;

use std::cell::LazyCell;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

pub(crate) use self::rust::build_tool;
use self::tally::Tally;
use crate::godot::{self, Flavour, Project};
use crate::reference;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Stage {
    /// Rust formatting
    #[value(alias = "fmt")]
    Rustfmt,
    /// GDScript formatting
    Gdformat,
    /// GDScript lints
    Gdlint,
    /// Rust lints, with and without the `threads` feature
    Clippy,
    /// The Rust tests
    Rust,
    /// The manual's tables of fields agree with the schemas
    Reference,
    /// What the extension and the addon call is in the oldest Godot that we claim, and in the newest
    Api,
    /// Planted faults, each of which the GDScript checks must catch
    Faults,
    /// Godot compiles every script outside the tests, with untyped declarations as errors
    Typed,
    /// The GDScript tests, in headless Godot
    Godot,
    /// The editor plugin's tests, in the headless editor
    Editor,
    /// The tutorials, followed with the packed addon as far as an exported game
    Tutorial,
}

impl Stage {
    fn has_named_tests(self) -> bool {
        matches!(self, Self::Rust | Self::Faults | Self::Godot | Self::Editor | Self::Tutorial)
    }
}

/// Makes the changes that the two formatting stages ask for.
pub(crate) fn format() -> Result<()> {
    rust::format(&[])?;
    gdscript::style("gdformat", &[])
}

/// Runs the `chosen` stages, or all of them, carrying on after a failure.
pub(crate) fn run(chosen: &[Stage], filter: Option<&str>) -> ExitCode {
    let is_wanted = |stage: &&Stage| match chosen {
        [] => filter.is_none() || stage.has_named_tests(),
        _ => chosen.contains(stage),
    };
    let filter = filter.unwrap_or_default();
    let prepared = LazyCell::new(|| Project::prepare(godot::FOR_TESTS, Flavour::default()));
    let project = || prepared.as_ref().map_err(|error| anyhow!("{error:#}"));
    let mut tally = Tally::default();
    for stage in Stage::value_variants().iter().filter(is_wanted) {
        let name = format!("{stage:?}").to_lowercase();
        println!("== {name}");
        let start = Instant::now();
        let outcome = match stage {
            Stage::Rustfmt => rust::format(&["--check"]),
            Stage::Gdformat => gdscript::style("gdformat", &["--diff"]),
            Stage::Gdlint => gdscript::style("gdlint", &[]),
            Stage::Clippy => rust::clippy(),
            Stage::Rust => rust::test(filter, &mut tally),
            Stage::Reference => reference::check(),
            Stage::Api => api::check(),
            Stage::Faults => planted::test(filter, &mut tally),
            Stage::Typed => project().and_then(gdscript::typed),
            Stage::Godot => project().and_then(|project| gdscript::test(project, filter, &mut tally)),
            Stage::Editor => editor::test(filter, &mut tally),
            Stage::Tutorial => tutorial::test(filter, &mut tally),
        };
        if outcome.is_err() || !stage.has_named_tests() {
            tally.record(&name, outcome.err().map(|error| format!("{error:#}")).as_slice());
        }
        println!("   {name} took {:.0} s\n", start.elapsed().as_secs_f32());
    }
    tally.conclude()
}
