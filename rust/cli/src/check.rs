//! `cardwright check`.

use std::collections::BTreeMap;
use std::fmt;

use cardwright_core::package::DiskFiles;
use cardwright_core::{Content, Problem};
use serde::Serialize;

use crate::input::Mods;
use crate::output::Findings;
use crate::words::{counted, write_problems};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    #[command(flatten)]
    mods: Mods,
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
    let content = arguments.mods.open(&DiskFiles, &arguments.dir);
    // A game starts without a broken mod, but whoever checks one needs its errors as errors.
    let of_mods: Vec<_> = content.mods().iter().flat_map(|own| own.errors.clone()).collect();
    let is_listed = |problem: &&Problem| {
        !of_mods
            .iter()
            .any(|error| (&error.file, error.line, &error.message) == (&problem.file, problem.line, &problem.message))
    };
    let mut problems: Vec<_> = content.problems().iter().filter(is_listed).cloned().collect();
    problems.extend(of_mods.into_iter().chain(content.check_mod_pictures(&DiskFiles)));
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
