//! `cardwright replay`.

use std::fmt;
use std::path::PathBuf;

use cardwright_core::{Divergence, Session};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::Findings;
use crate::words::counted;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The save file. It carries its own content, and is only read
    save: PathBuf,
}

#[derive(Serialize)]
pub(crate) struct Replayed {
    /// How many were played again, if none diverged.
    commands: Option<u64>,
    divergence: Option<Box<Divergence>>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Replayed, Failure> {
    let replayed = Session::replay(&Session::read_save(&arguments.save)?)?;
    Ok(Replayed { commands: replayed.as_ref().ok().copied(), divergence: replayed.err() })
}

impl Findings for Replayed {
    fn is_ok(&self) -> bool {
        self.divergence.is_none()
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Divergence { index, command, expected, actual, error, .. }) = self.divergence.as_deref() else {
            return writeln!(
                out,
                "{} replayed, with the recorded hashes",
                counted(self.commands.unwrap_or(0), "command")
            );
        };
        match command.as_ref().and_then(|command| serde_json::to_string(command).ok()) {
            Some(command) => writeln!(out, "command {index} diverges: {command}")?,
            None => writeln!(out, "the saved state is not the one that its journal leads to")?,
        }
        writeln!(out, "  recorded: {expected}")?;
        actual.iter().try_for_each(|hash| writeln!(out, "  replayed: {hash}"))?;
        error.iter().try_for_each(|error| writeln!(out, "  refused:  {error}"))
    }
}
