//! Project tasks: `cargo xtask --help`.

mod bench;
mod cache;
mod cross;
mod files;
mod fuzz;
mod gdtoolkit;
mod godot;
mod launch;
mod process;
mod suite;

use std::process::ExitCode;

use clap::Parser;

use crate::godot::Flavour;

/// Builds, tests and opens Cardwright.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check, or only the named stages
    Test {
        stages: Vec<suite::Stage>,
        /// Run only the tests whose name contains this text
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
    },
    /// Measure speed: everything, or only the named measures
    Bench { measures: Vec<bench::Measure> },
    /// Fuzz every parser, or only the named ones
    Fuzz {
        targets: Vec<fuzz::Target>,
        /// Processor time for each target
        #[arg(long, default_value_t = 10.0)]
        minutes: f64,
    },
    /// Check that whole runs give the same hashes here, on aarch64 and on wasm32
    Cross(cross::Options),
    /// Format the Rust and GDScript sources
    Format,
    /// Build the extension and play the demo; with no display, a bot plays and prints the run
    Demo {
        /// User arguments for the game
        #[arg(last = true)]
        args: Vec<String>,
    },
    /// Build the extension and open the project in the editor
    Editor,
    /// Build the extension and run Godot on the project
    Godot {
        #[command(flatten)]
        flavour: Flavour,
        /// Arguments for Godot
        #[arg(last = true)]
        args: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test { stages, filter } => Ok(suite::run(&stages, filter.as_deref())),
        Task::Bench { measures } => bench::run(&measures).map(|()| ExitCode::SUCCESS),
        Task::Fuzz { targets, minutes } => fuzz::run(&targets, minutes).map(|()| ExitCode::SUCCESS),
        Task::Cross(options) => cross::run(&options).map(|()| ExitCode::SUCCESS),
        Task::Format => suite::format().map(|()| ExitCode::SUCCESS),
        Task::Demo { args } => launch::demo(&args),
        Task::Editor => launch::editor(),
        Task::Godot { flavour, args } => launch::godot(flavour, &args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
