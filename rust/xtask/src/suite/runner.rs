//! Drives `tests/support/runner.gd`. Each test file gets a Godot of its own, so that a crash, hang or leak is pinned on
//! that file and spoils no other.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::files;
use crate::godot::{self, Project};
use crate::process::{self, Run};

pub(super) const TEST_TIMEOUT: Duration = Duration::from_secs(120);
/// The tests in here run inside the editor.
pub(super) const EDITOR_TESTS: &str = "tests/editor/";
const MARKER: &str = "@@test ";

/// The result of one test, or of what a file did outside its tests.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) title: String,
    pub(super) problems: Vec<String>,
    pub(super) output: String,
}

pub(super) fn discover(project: &Project) -> Result<Vec<String>> {
    let is_test =
        |file: &&String| file.ends_with(".gd") && file.rsplit('/').next().is_some_and(|n| n.starts_with("test_"));
    let tests: Vec<_> =
        files::list(&project.folder().join("tests"))?.iter().filter(is_test).map(|f| format!("tests/{f}")).collect();
    ensure!(!tests.is_empty(), "found no tests/**/test_*.gd in {}", project.folder().display());
    Ok(tests)
}

/// Runs the file's tests that match `filter`, giving each of them `timeout`.
pub(super) fn run_file(project: &Project, file: &str, filter: &str, timeout: Duration) -> Result<Vec<Outcome>> {
    let scratch = tempfile::tempdir()?;
    let mut command = project.headless_command();
    match file.starts_with(EDITOR_TESTS) {
        true => command.arg("--editor"),
        false => command.args(["--script", "res://tests/support/runner.gd"]),
    };
    command.args(["--", &format!("res://{file}")]);
    command.arg(scratch.path()).arg(filter);
    let restart_clock = |line: &str| Some(if record(line)?["event"] == "start" { timeout } else { TEST_TIMEOUT });
    Ok(interpret(file, &process::capture(command, TEST_TIMEOUT, restart_clock)?))
}

fn record(line: &str) -> Option<Value> {
    serde_json::from_str(line.split_once(MARKER)?.1).ok()
}

/// Within a test the runner judges errors, since it knows which are expected. Outside, any error is a problem.
fn interpret(file: &str, run: &Run) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let mut outside = Outcome { title: file.to_owned(), ..Outcome::default() };
    let mut running: Option<Outcome> = None;
    let mut is_done = false;
    for line in run.output.lines() {
        let record = record(line).unwrap_or_default();
        match record["event"].as_str() {
            Some("start") => running = Some(Outcome { title: text(&record["title"]), ..Outcome::default() }),
            Some("end") => outcomes.extend(running.take().map(|test| finish(test, &record["problems"]))),
            Some("done") => is_done = true,
            _ => running.as_mut().unwrap_or(&mut outside).output.extend([line, "\n"]),
        }
    }

    let ending = godot::ending_problem(run).or((!is_done).then(|| "Godot quit before the tests ended".to_owned()));
    running.as_mut().unwrap_or(&mut outside).problems.extend(ending);
    for mut rest in running.into_iter().chain([outside]) {
        rest.problems.extend(godot::errors(&rest.output));
        if !rest.problems.is_empty() {
            outcomes.push(rest);
        }
    }
    outcomes
}

fn finish(mut test: Outcome, problems: &Value) -> Outcome {
    test.problems.extend(problems.as_array().into_iter().flatten().map(text));
    // The runner cannot see a panic on one of Rust's own threads, and must not excuse any as expected.
    test.problems.extend(test.output.lines().filter(|line| godot::is_panic(line)).map(|l| format!("Rust panic: {l}")));
    // A script error in the runner itself cuts its judging short.
    if test.problems.is_empty() {
        test.problems.extend(godot::errors(&test.output).into_iter().filter(|error| error.contains("SCRIPT ERROR:")));
    }
    test
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
