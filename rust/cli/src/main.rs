//! The `cardwright` command.

mod check;
mod failure;
mod input;
mod matchups;
mod merge;
mod output;
mod replay;
mod reports;
mod schema;
mod sheet;
mod sim;
mod test;
mod text;
mod words;

use std::env;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Failure;
use crate::output::Format;

/// Checks, tests and simulates Cardwright content.
#[derive(Parser)]
#[command(name = "cardwright", version)]
#[command(after_help = "Exit status: 0 for success, 1 for problems in the input or failed tests, 2 for a wrong call.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a package and list every problem in it
    Check(check::Arguments),
    /// Print the text of every card, action, status, modifier and relic
    Text(text::Arguments),
    /// Run scenario files
    Test(test::Arguments),
    /// Let a bot play an encounter or a whole run many times
    Sim(Box<sim::Arguments>),
    /// Play each deck against each, and print how often it wins
    Matchups(matchups::Arguments),
    /// Add up the shards of one simulation
    Merge(merge::Arguments),
    /// Play a save's journal again and name the first command that diverges
    Replay(replay::Arguments),
    /// Write JSON Schemas, with which editors complete and check files
    Schema(schema::Arguments),
    /// Write a package's definitions of one kind to a spreadsheet
    Export(sheet::Arguments),
    /// Write a spreadsheet's cells into a package's definitions
    Import(sheet::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && env::args_os().any(|argument| argument == "--json") => {
            let text = error.to_string();
            return Format::Json.fail(&Failure::wrong_call(text.trim_start_matches("error: ").trim_end()));
        }
        Err(error) => error.exit(),
    };
    let format = if json { Format::Json } else { Format::Text };
    match command {
        Command::Check(arguments) => format.show(Ok(check::run(&arguments))),
        Command::Text(arguments) => format.show(text::run(&arguments)),
        Command::Test(arguments) => format.show(Ok(test::run(&arguments))),
        Command::Sim(arguments) => format.show(sim::run(&arguments)),
        Command::Matchups(arguments) => format.show(matchups::run(&arguments)),
        Command::Merge(arguments) => format.show(merge::run(&arguments)),
        Command::Replay(arguments) => format.show(replay::run(&arguments)),
        Command::Schema(arguments) => format.show(schema::run(&arguments)),
        Command::Export(arguments) => format.show(sheet::export(&arguments)),
        Command::Import(arguments) => format.show(sheet::import(&arguments)),
    }
}
