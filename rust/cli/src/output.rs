//! Prints a command's result for people or for programs, and turns it into the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use crate::failure::Failure;

/// What a command found. It serialises as an object.
pub(crate) trait Findings: Serialize + Display {
    fn is_ok(&self) -> bool;
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    ok: bool,
    #[serde(flatten)]
    findings: &'a T,
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Text,
    Json,
}

impl Format {
    pub(crate) fn show(self, result: Result<impl Findings, Failure>) -> ExitCode {
        let findings = match result {
            Ok(findings) => findings,
            Err(failure) => return self.fail(&failure),
        };
        let ok = findings.is_ok();
        let written = match self {
            Self::Text => write_text(io::stdout(), &findings),
            Self::Json => write_json(&Envelope { ok, findings: &findings }),
        };
        finish(written, if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    pub(crate) fn fail(self, failure: &Failure) -> ExitCode {
        let written = match self {
            Self::Text => write_text(io::stderr(), failure),
            Self::Json => write_json(&json!({ "ok": false, "error": failure })),
        };
        finish(written, failure.status())
    }
}

/// Prints text without its control characters, so that names and messages from content cannot steer the terminal.
fn write_text(mut stream: impl Write, text: &impl Display) -> io::Result<()> {
    let text = text.to_string().replace(|c: char| c.is_control() && c != '\n', " ");
    stream.write_all(text.as_bytes())
}

fn write_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(value)?)
}

/// A reader that stops early, as `head` does, changes nothing about the result.
fn finish(written: io::Result<()>, status: ExitCode) -> ExitCode {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            _ = writeln!(io::stderr(), "error: the output cannot be written: {error}");
            ExitCode::FAILURE
        }
        _ => status,
    }
}
