//! The stages that check GDScript.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::runner;
use super::tally::Tally;
use crate::godot::{self, Project};
use crate::{files, gdtoolkit, process};

const COMPILE_TIMEOUT: Duration = Duration::from_secs(120);

/// Runs `gdformat` or `gdlint` on every script.
pub(super) fn style(tool: &str, options: &[&str]) -> Result<()> {
    let folder = Project::source_folder();
    let scripts = files::list(&folder)?.into_iter().filter(|file| file.ends_with(".gd")).map(|file| folder.join(file));
    process::run(gdtoolkit::command(tool)?.args(options).args(scripts))
}

/// Has Godot compile every script outside `tests/`, those built into scenes and resources included.
pub(super) fn typed(project: &Project) -> Result<()> {
    let has_script = |file: &String| match file.rsplit('.').next() {
        Some("gd") => true,
        Some("tscn" | "tres") => {
            fs::read_to_string(project.folder().join(file)).is_ok_and(|text| text.contains("type=\"GDScript\""))
        }
        _ => false,
    };
    let sources = files::list(project.folder())?.into_iter().filter(|f| !f.starts_with("tests/") && has_script(f));
    let options = ["--script", "res://tests/support/compile_typed.gd", "--"].map(str::to_owned);
    let args = options.into_iter().chain(sources.map(|file| format!("res://{file}")));
    let mut problems = godot::problems(&project.run_headless(args, COMPILE_TIMEOUT)?);
    // Godot fails to free scripts that name each other if they are loaded in some orders, which no scene uses.
    // The tests that play the scenes check for leaks.
    problems.retain(|problem| !problem.contains(" at exit"));
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

pub(super) fn test(project: &Project, filter: &str, tally: &mut Tally) -> Result<()> {
    let files = runner::discover(project)?;
    let mut files = files.iter().filter(|file| !file.starts_with(runner::EDITOR_TESTS));
    files.try_for_each(|file| test_file(project, file, filter, tally))
}

pub(super) fn test_file(project: &Project, file: &str, filter: &str, tally: &mut Tally) -> Result<()> {
    for outcome in runner::run_file(project, file, filter, runner::TEST_TIMEOUT)? {
        if !outcome.problems.is_empty() || !filter.is_empty() {
            print!("{}", outcome.output);
        }
        tally.record(&outcome.title, &outcome.problems);
    }
    Ok(())
}
