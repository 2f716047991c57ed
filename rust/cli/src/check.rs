//! `cardwright check`.

use std::collections::BTreeMap;
use std::fmt;

use cardwright_core::package::DiskFiles;
use cardwright_core::{Content, Problem};
use serde::Serialize;

use crate::output::Findings;
use crate::words::{counted, write_problems};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
}

#[derive(Serialize)]
pub(crate) struct Checked {
    errors: u64,
    warnings: u64,
    /// The content's revision; none if it has errors.
    revision: Option<String>,
    /// How many there are of each kind, with those of dependencies.
    definitions: BTreeMap<&'static str, u64>,
    problems: Vec<Problem>,
}

pub(crate) fn run(arguments: &Arguments) -> Checked {
    let content = Content::open(&DiskFiles, &arguments.dir);
    let problems = content.problems().to_vec();
    let errors = problems.iter().filter(|problem| problem.is_error()).count() as u64;
    Checked {
        errors,
        warnings: problems.len() as u64 - errors,
        revision: content.is_valid().then(|| content.revision()),
        definitions: Content::kinds().map(|kind| (kind, content.ids(kind).len() as u64)).collect(),
        problems,
    }
}

impl Findings for Checked {
    fn is_ok(&self) -> bool {
        self.errors == 0
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_problems(out, &self.problems)?;
        if let Some(revision) = &self.revision {
            writeln!(out, "{}, revision {revision}", counted(self.definitions.values().sum(), "definition"))?;
        }
        writeln!(out, "{}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))
    }
}
