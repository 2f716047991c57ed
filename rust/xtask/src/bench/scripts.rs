//! The benchmarks that print their own ratios: cargo's, and GDScript's.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Flavour, Project};
use crate::process;

const TIMEOUT: Duration = Duration::from_secs(300);

pub(super) fn in_rust(package: &str, bench: &str) -> Result<()> {
    process::run(process::cargo().args(["bench", "--package", package, "--bench", bench]))
}

pub(super) fn tags_in_godot() -> Result<()> {
    in_godot("res://bench/tags.gd", false)?;
    in_godot("res://bench/tags.gd", true)
}

pub(super) fn in_godot(script: &str, no_threads: bool) -> Result<()> {
    let flavour = Flavour { release: true, no_threads, ..Flavour::default() };
    let args = ["-s", script, "--"].into_iter().chain(no_threads.then_some("--no-threads"));
    let run = Project::prepare(godot::FOR_EXTENSION, flavour)?.run_headless(args, TIMEOUT)?;
    print!("{}\n{}", if no_threads { "Without `threads`" } else { "The default build" }, run.output);
    let problems = godot::problems(&run);
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}
