//! How long the editor's panels hold up the main thread with 2,000 cards.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Flavour, Project};

const TIMEOUT: Duration = Duration::from_secs(300);

/// The script is written as an editor test, whose assertions prove that each gesture did its work.
pub(super) fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project =
        Project::with_addon(folder.path(), godot::FOR_TESTS, Flavour { release: true, ..Flavour::default() })?;
    let run = project.run_headless(["--editor", "--", "res://tests/editor/bench_stalls.gd", "user://"], TIMEOUT)?;
    run.output.lines().filter(|line| line.contains(" ms ")).for_each(|line| println!("{line}"));
    let has_passed = run.output.contains(r#""problems":[]"#) && godot::problems(&run).is_empty();
    ensure!(has_passed, "{}", run.output);
    Ok(())
}
