//! `cardwright export` and `cardwright import`.

use std::fmt;

use cardwright_core::edit::{Direction, Edit, PackageEditor};
use cardwright_core::package::DiskFiles;
use cardwright_core::{Content, Problem};
use clap::builder::PossibleValuesParser;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::Findings;
use crate::words::write_problems;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    /// The kind of content, such as cards
    #[arg(value_parser = PossibleValuesParser::new(Content::kinds()), hide_possible_values = true)]
    kind: String,
    /// The sheet, whose name ends in .csv or .tsv
    file: String,
}

#[derive(Serialize)]
pub(crate) struct Written {
    /// The files that were changed or made.
    files: Vec<String>,
    /// After an import, those of the package as it now is.
    problems: Vec<Problem>,
}

pub(crate) fn export(Arguments { dir, kind, file }: &Arguments) -> Result<Written, Failure> {
    let edit = open(dir)?.export_sheet(&DiskFiles, kind, file).map_err(|why| Failure::new("invalid_sheet", why))?;
    Ok(Written { files: write(&edit)?, problems: Vec::new() })
}

pub(crate) fn import(Arguments { dir, kind, file }: &Arguments) -> Result<Written, Failure> {
    let refused = |problems| Failure::new("invalid_sheet", format!("nothing was imported from {file}")).with(problems);
    let files = write(&open(dir)?.import_sheet(&DiskFiles, kind, file).map_err(refused)?)?;
    Ok(Written { files, problems: Content::open(&DiskFiles, dir).problems().to_vec() })
}

fn open(dir: &str) -> Result<PackageEditor, Failure> {
    PackageEditor::open(&DiskFiles, dir).map_err(|why| Failure::new("missing_package", why))
}

fn write(edit: &Edit) -> Result<Vec<String>, Failure> {
    edit.write(Direction::Forward, str::to_owned).map_err(|why| Failure::new("unwritable_file", why))?;
    Ok(edit.files().map(str::to_owned).collect())
}

impl Findings for Written {
    fn is_ok(&self) -> bool {
        !self.problems.iter().any(Problem::is_error)
    }
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_problems(out, &self.problems)?;
        if self.files.is_empty() {
            return writeln!(out, "nothing changed");
        }
        self.files.iter().try_for_each(|file| writeln!(out, "wrote {file}"))
    }
}
