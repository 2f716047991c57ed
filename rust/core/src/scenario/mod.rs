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

use std::ops::ControlFlow;

use serde::Serialize;

use self::file::{Case, FORMAT_VERSION, ScenarioFile};
pub use self::write::{Recording, Stage};
use crate::definitions::kind;
use crate::json::{self, Origin, Step};
use crate::package::{Files, FolderCount, MemoryFiles, join};
use crate::{Content, Error, Problem, Session};

/// How one scenario went.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The file.
    pub file: String,
    /// Where in it the scenario begins; 0 if the file could not be read.
    pub line: u32,
    /// The scenario's name, or else the file's.
    pub name: String,
    /// Whether every step and expectation held.
    pub passed: bool,
    /// What went wrong, each at its place. Warnings tell of rule faults that the mode skipped.
    pub problems: Vec<Problem>,
    /// The state after the last step that ran.
    pub state_hash: Option<String>,
}

impl Report {
    /// Of a file or folder that could not be run at all.
    pub fn of_failure(path: &str, problem: Problem) -> Self {
        Self { file: path.to_owned(), name: path.to_owned(), problems: vec![problem], ..Self::default() }
    }
}

/// Runs the scenario in a file, or each of its `cases`. An unreadable file gives one failed report.
pub fn run(files: &dyn Files, path: &str) -> Vec<Report> {
    run_then(files, path, drop)
}

/// As [`run`], and hands over each scenario's session as its last step left it, to play on from there.
pub fn run_then(files: &dyn Files, path: &str, mut go_on: impl FnMut(Session)) -> Vec<Report> {
    let mut reports = Vec::new();
    _ = run_each(files, path, |report, session| {
        reports.push(report);
        session.into_iter().for_each(&mut go_on);
        ControlFlow::Continue(())
    });
    reports
}

/// As [`run`], but hands over each report and session as soon as it has them, until `take` says to stop.
pub fn run_each(
    files: &dyn Files,
    path: &str,
    mut take: impl FnMut(Report, Option<Session>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut report = |name: Option<&str>, line, (session, problems): (Option<Session>, Vec<Problem>)| {
        let (file, name) = (path.to_owned(), name.unwrap_or(path).to_owned());
        let (passed, state_hash) = (!problems.iter().any(Problem::is_error), session.as_ref().map(Session::state_hash));
        take(Report { file, line, name, passed, problems, state_hash }, session)
    };
    let (file, origin) = match read(files, path) {
        Ok(read) => read,
        Err(problems) => return report(None, 0, (None, problems)),
    };
    let shared = Part { case: &file.shared, origin: origin.clone() };
    let scenario = Scenario { files, path, file: &file, shared: &shared, case: None };
    if file.cases.is_empty() {
        return report(file.shared.name.as_deref(), scenario.line(), scenario.play());
    }
    file.cases.iter().enumerate().try_for_each(|(index, case)| {
        let part = Part { case, origin: origin.child(Step::Field("cases")).child(Step::Index(index)) };
        let scenario = Scenario { case: Some(&part), ..scenario };
        report(case.name.as_deref().or(file.shared.name.as_deref()), scenario.line(), scenario.play())
    })
}

/// Runs every file that [`list`] gives. Finding nothing to run is a failure.
pub fn run_all(files: &dyn Files, path: &str) -> Vec<Report> {
    match list(files, path) {
        Ok(found) => found.iter().flat_map(|file| run(files, file)).collect(),
        Err(problem) => vec![Report::of_failure(path, *problem)],
    }
}

/// The file at `path`, or every `.json` file below that folder. Packages found there are content, not scenarios, apart
/// from their `tests` and `scenarios` folders.
pub fn list(files: &dyn Files, path: &str) -> Result<Vec<String>, Box<Problem>> {
    let mut found = Vec::new();
    match files.list(path) {
        Ok(_) => find(files, path, 0, &mut FolderCount::default(), &mut found)?,
        Err(_) => found.push(path.to_owned()),
    }
    if found.is_empty() {
        return Err(Problem::in_file(path, "no_scenarios", "the folder holds no scenario file".to_owned()).into());
    }
    Ok(found)
}

/// The opening of the staged scenario in `text`, over `content` instead of packages.
fn stage(content: &Content, text: &str) -> Result<Session, Vec<Problem>> {
    let path = "stage";
    let files = &MemoryFiles::new([(path, text)]);
    let (file, origin) = read(files, path)?;
    let scenario = Scenario { files, path, file: &file, shared: &Part { case: &file.shared, origin }, case: None };
    // The content of a session that was staged has its actors already, and compiling is slow.
    if content.definition(kind::RUNS, content::STAGED).is_some() {
        return scenario.open(content);
    }
    let content = scenario.compile(Content::loader().add_canonical(&content.canonical_text()).finish());
    if content.is_valid() { scenario.open(&content) } else { Err(content.problems().to_vec()) }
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

    fn line(&self) -> u32 {
        invalid(self.origin(), "").line
    }

    fn origin(&self) -> &'a Origin {
        &self.case.unwrap_or(self.shared).origin
    }
}
