//! What `sim` and `merge` print, and the files that they write.

use std::fmt;
use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

use cardwright_core::sim::{Report, Shard};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::Findings;
use crate::words::counted;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Speed {
    pub threads: u64,
    pub fights_per_second: f64,
}

#[derive(Serialize)]
pub(crate) struct Simulated {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    speed: Option<Speed>,
}

impl Findings for Simulated {
    fn is_ok(&self) -> bool {
        !self.report.has_faults()
    }
}

impl fmt::Display for Simulated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.report)?;
        self.speed.iter().try_for_each(|speed| {
            writeln!(out, "\n{:.0} fights a second on {}", speed.fights_per_second, counted(speed.threads, "thread"))
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct Files {
    /// Write the results as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report with charts, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the exact sums, for `cardwright merge`
    #[arg(long, value_name = "FILE")]
    shard: Option<PathBuf>,
}

impl Files {
    pub(crate) fn has_table(&self) -> bool {
        self.csv.is_some() || self.html.is_some()
    }

    /// Finds a wrong path before the work is done, and leaves every file as it is. `inputs` are those that were read.
    pub(crate) fn check(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        let outputs: Vec<_> = [&self.csv, &self.html, &self.shard].into_iter().flatten().collect();
        let new: Vec<_> = outputs.iter().filter(|path| fs::symlink_metadata(path).is_err()).collect();
        let verdict = outputs.iter().enumerate().try_for_each(|(index, path)| {
            // Create the file for now: only files that exist can be compared, however their paths are spelt or linked.
            OpenOptions::new()
                .append(true)
                .create(true)
                .open(path)
                .map_err(|error| Failure::unwritable(path, &error))?;
            if let Some(input) = inputs.iter().find(|input| are_one_file(path, input)) {
                let (path, input) = (path.display(), input.display());
                Err(Failure::wrong_call(format!("writing {path} would replace {input}, which this call reads")))
            } else if outputs[..index].iter().any(|other| are_one_file(path, other)) {
                Err(Failure::wrong_call("--csv, --html and --shard each need a file of their own"))
            } else {
                Ok(())
            }
        });
        new.into_iter().for_each(|path| _ = fs::remove_file(path));
        verdict
    }

    pub(crate) fn write(&self, shard: &Shard, speed: Option<Speed>) -> Result<Simulated, Failure> {
        let report = shard.report();
        write(&self.shard, || shard.text())?;
        write(&self.csv, || report.csv())?;
        write(&self.html, || report.html())?;
        Ok(Simulated { report, speed })
    }
}

fn write(path: &Option<PathBuf>, text: impl FnOnce() -> String) -> Result<(), Failure> {
    path.as_ref().map_or(Ok(()), |path| fs::write(path, text()).map_err(|error| Failure::unwritable(path, &error)))
}

/// Whether two paths lead to one ordinary file. Devices and pipes are left out, since opening one may wait for ever.
fn are_one_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(a == b)
}
