//! Project tasks: `cargo xtask --help`.

mod archive;
mod bench;
mod cache;
mod cross;
mod exports;
mod files;
mod fuzz;
mod gdtoolkit;
mod godot;
mod launch;
mod package;
mod platform;
mod process;
mod reference;
mod suite;
mod tools;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::godot::Flavour;
use crate::platform::Platform;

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
    Bench(bench::Options),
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
    /// Write the manual's tables of fields, in docs/reference, from the schemas
    Reference,
    /// Build the extension and play the demo; with no display, a bot plays and prints the run
    Demo {
        /// User arguments for the game
        #[arg(last = true)]
        args: Vec<String>,
    },
    /// Export the demo for the web, and serve it on this machine
    Serve {
        /// The build with threads
        #[arg(long)]
        threads: bool,
        #[arg(long, default_value_t = 8060)]
        port: u16,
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
    /// Download the official Godot for the other tasks, and print its path
    GetGodot,
    /// Build the addon's zip: by default, on x86-64 Linux for every desktop and the web, and elsewhere for this machine
    Package {
        platforms: Vec<Platform>,
        /// Build nothing, and pack the platforms' folders in here
        #[arg(long, value_name = "FOLDER", conflicts_with = "platforms")]
        prebuilt: Option<PathBuf>,
    },
    /// Try what is shipped as a user would, here and on other platforms
    Verify {
        #[command(subcommand)]
        subject: verify::Subject,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test { stages, filter } => Ok(suite::run(&stages, filter.as_deref())),
        Task::Bench(options) => bench::run(&options).map(|()| ExitCode::SUCCESS),
        Task::Fuzz { targets, minutes } => fuzz::run(&targets, minutes).map(|()| ExitCode::SUCCESS),
        Task::Cross(options) => cross::run(&options).map(|()| ExitCode::SUCCESS),
        Task::Format => suite::format().map(|()| ExitCode::SUCCESS),
        Task::Reference => reference::write().map(|()| ExitCode::SUCCESS),
        Task::Demo { args } => launch::demo(&args),
        Task::Serve { threads, port } => exports::serve(threads, port).map(|()| ExitCode::SUCCESS),
        Task::Editor => launch::editor(),
        Task::Godot { flavour, args } => launch::godot(flavour, &args),
        Task::GetGodot => godot::fetch().map(|godot| println!("{}", godot.display())).map(|()| ExitCode::SUCCESS),
        Task::Package { platforms, prebuilt } => {
            package::run(&platforms, prebuilt.as_deref()).map(|()| ExitCode::SUCCESS)
        }
        Task::Verify { subject } => verify::run(&subject).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
