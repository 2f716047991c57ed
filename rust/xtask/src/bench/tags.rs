//! The tag benchmarks, which print their own ratios.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Flavour, Project};
use crate::process;

const TIMEOUT: Duration = Duration::from_secs(300);

pub(super) fn in_rust() -> Result<()> {
    process::run(process::cargo().args(["bench", "--package", "cardwright-tags", "--bench", "checks"]))
}

pub(super) fn in_godot() -> Result<()> {
    for (title, no_threads) in [("The default build", false), ("Without `threads`", true)] {
        let flavour = Flavour { release: true, no_threads, ..Flavour::default() };
        let args = ["-s", "res://bench/tags.gd", "--"].into_iter().chain(no_threads.then_some("--no-threads"));
        let run = Project::prepare(godot::FOR_EXTENSION, flavour)?.run_headless(args, TIMEOUT)?;
        print!("{title}\n{}", run.output);
        let problems = godot::problems(&run);
        ensure!(problems.is_empty(), "{}", problems.join("\n"));
    }
    Ok(())
}
