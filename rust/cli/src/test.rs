//! `cardwright test`.

use std::fmt;

use cardwright_core::package::{DiskFiles, join};
use cardwright_core::scenario::{self, Report};
use serde::Serialize;

use crate::output::Findings;
use crate::words::write_problems;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "FILE_OR_DIR")]
    paths: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Tested {
    passed: usize,
    failed: usize,
    scenarios: Vec<Report>,
}

pub(crate) fn run(arguments: &Arguments) -> Tested {
    // Joining turns backslashes into the slashes that the core expects.
    let scenarios: Vec<_> =
        arguments.paths.iter().flat_map(|path| scenario::run_all(&DiskFiles, &join("", path))).collect();
    let passed = scenarios.iter().filter(|report| report.passed).count();
    Tested { passed, failed: scenarios.len() - passed, scenarios }
}

impl Findings for Tested {
    fn is_ok(&self) -> bool {
        self.failed == 0
    }
}

impl fmt::Display for Tested {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for report in &self.scenarios {
            write_title(out, report)?;
        }
        writeln!(out)?;
        // Last, so that a long list of passes does not push them off the screen.
        for report in self.scenarios.iter().filter(|report| !report.problems.is_empty()) {
            write_title(out, report)?;
            write_problems(out, &report.problems)?;
        }
        writeln!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}

fn write_title(out: &mut fmt::Formatter<'_>, Report { file, name, passed, .. }: &Report) -> fmt::Result {
    let verdict = if *passed { "ok  " } else { "FAIL" };
    if name == file { writeln!(out, "{verdict} {file}") } else { writeln!(out, "{verdict} {file}: {name}") }
}
