//! Scenario files: rule tests that a designer writes in JSON.

mod cards;
mod content;
mod expect;
mod file;
mod lineup;
mod play;
mod stage;
#[cfg(test)]
mod tests;
mod write;

use serde::Serialize;

use self::file::{Case, FORMAT_VERSION, ScenarioFile};
pub use self::write::Recording;
use crate::json::{self, Origin, Step};
use crate::package::{Files, FolderCount, join};
use crate::{Error, Problem, Session};

/// How one scenario went.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The file.
    pub file: String,
    /// The scenario's name, or else the file's.
    pub name: String,
    /// Whether every step and expectation held.
    pub passed: bool,
    /// What went wrong, each at its place. Warnings tell of rule faults that the mode skipped.
    pub problems: Vec<Problem>,
    /// The state after the last step that ran.
    pub state_hash: Option<String>,
}

/// Runs the scenario in a file, or each of its `cases`. An unreadable file gives one failed report.
pub fn run(files: &dyn Files, path: &str) -> Vec<Report> {
    run_then(files, path, drop)
}

/// As [`run`], and hands over each scenario's session as its last step left it, to play on from there.
pub fn run_then(files: &dyn Files, path: &str, mut go_on: impl FnMut(Session)) -> Vec<Report> {
    let mut report = |name: Option<&str>, (session, problems): (Option<Session>, Vec<Problem>)| Report {
        file: path.to_owned(),
        name: name.unwrap_or(path).to_owned(),
        passed: !problems.iter().any(Problem::is_error),
        problems,
        state_hash: session.map(|session| (session.state_hash(), go_on(session)).0),
    };
    let (file, origin) = match read(files, path) {
        Ok(read) => read,
        Err(problems) => return vec![report(None, (None, problems))],
    };
    let shared = Part { case: &file.shared, origin: origin.clone() };
    let scenario = |case| Scenario { files, path, file: &file, shared: &shared, case };
    if file.cases.is_empty() {
        return vec![report(file.shared.name.as_deref(), scenario(None).play())];
    }
    let cases = file.cases.iter().enumerate().map(|(index, case)| {
        let part = Part { case, origin: origin.child(Step::Field("cases")).child(Step::Index(index)) };
        let scenario = Scenario { case: Some(&part), ..scenario(None) };
        report(case.name.as_deref().or(file.shared.name.as_deref()), scenario.play())
    });
    cases.collect()
}

/// Runs a file, or every `.json` file below a folder. Packages found there are content, not scenarios, apart from
/// their `tests` and `scenarios` folders. Finding nothing to run is a failure.
pub fn run_all(files: &dyn Files, path: &str) -> Vec<Report> {
    let failure = |problem| {
        vec![Report { file: path.to_owned(), name: path.to_owned(), problems: vec![problem], ..Report::default() }]
    };
    let mut found = Vec::new();
    match files.list(path) {
        Ok(_) => {
            if let Err(problem) = find(files, path, 0, &mut FolderCount::default(), &mut found) {
                return failure(*problem);
            }
        }
        Err(_) => found.push(path.to_owned()),
    }
    if found.is_empty() {
        return failure(Problem::in_file(path, "no_scenarios", "the folder holds no scenario file".to_owned()));
    }
    found.iter().flat_map(|file| run(files, file)).collect()
}

/// The scenario files below a folder, as far as it can be searched.
pub(crate) fn files_in(files: &dyn Files, dir: &str) -> Vec<String> {
    let mut found = Vec::new();
    _ = find(files, dir, 0, &mut FolderCount::default(), &mut found);
    found
}

fn find(
    files: &dyn Files,
    dir: &str,
    depth: usize,
    count: &mut FolderCount,
    found: &mut Vec<String>,
) -> Result<(), Box<Problem>> {
    count.enter(dir, depth)?;
    let mut entries = files.list(dir).map_err(|reason| Problem::in_file(dir, "unreadable_file", reason))?;
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let is_package = entries.iter().any(|entry| entry.name.eq_ignore_ascii_case("package.json"));
    for entry in entries.iter().filter(|entry| !entry.name.starts_with(['.', '_'])) {
        let name = entry.name.to_lowercase();
        if entry.is_dir && (!is_package || name == "tests" || name == "scenarios") {
            find(files, &join(dir, &entry.name), depth + 1, count, found)?;
        } else if !entry.is_dir && !is_package && name.ends_with(".json") {
            found.push(join(dir, &entry.name));
        }
    }
    Ok(())
}

/// The JSON Schema of a scenario file.
pub fn schema() -> serde_json::Value {
    crate::glossary::describe_fields(schemars::schema_for!(ScenarioFile).to_value())
}

fn read(files: &dyn Files, path: &str) -> Result<(ScenarioFile, Origin), Vec<Problem>> {
    let bytes = files.read(path).map_err(|reason| vec![Problem::in_file(path, "unreadable_file", reason)])?;
    match json::read::<ScenarioFile>(path, &bytes) {
        json::Read { value: Some(file), origin: Some(origin), .. } if file.format_version > Some(FORMAT_VERSION) => {
            let message = format!("this release reads scenario files up to version {FORMAT_VERSION}");
            Err(vec![origin.problem(&[Step::Field("formatVersion")], "newer_format", message)])
        }
        json::Read { value: Some(file), origin: Some(origin), problems } if problems.is_empty() => Ok((file, origin)),
        json::Read { problems, .. } => Err(problems),
    }
}

fn problem(origin: &Origin, error: Error) -> Problem {
    origin.problem(&[], error.code.as_str(), error.to_string())
}

fn invalid(origin: &Origin, message: &str) -> Problem {
    origin.problem(&[], "invalid_scenario", message.to_owned())
}

/// The top of a file, or one of its cases.
struct Part<'a> {
    case: &'a Case,
    origin: Origin,
}

struct Scenario<'a> {
    files: &'a dyn Files,
    path: &'a str,
    file: &'a ScenarioFile,
    shared: &'a Part<'a>,
    case: Option<&'a Part<'a>>,
}

impl<'a> Scenario<'a> {
    /// The top of the file, then the case.
    fn parts(&self) -> impl DoubleEndedIterator<Item = &'a Part<'a>> + use<'a> {
        [self.shared].into_iter().chain(self.case)
    }

    /// A field of the case, or else of the top of the file, with its place.
    fn setting<T>(&self, field: &str, get: impl Fn(&'a Case) -> &'a Option<T>) -> Option<(&'a T, Origin)> {
        self.parts().rev().find_map(|part| Some((get(part.case).as_ref()?, part.origin.child(Step::Field(field)))))
    }

    fn origin(&self) -> &'a Origin {
        &self.case.unwrap_or(self.shared).origin
    }
}
