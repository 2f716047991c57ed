//! The tasks that open the project in Godot.

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Flavour, Project};

const DEMO_SCENE: &str = "res://demo/game.tscn";
const BOT_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) fn demo(args: &[String]) -> Result<ExitCode> {
    let project = Project::prepare(godot::FOR_DEMO, Flavour::default())?;
    if has_display() {
        return attend(&project, &[&[DEMO_SCENE, "--"].map(str::to_owned), args].concat());
    }
    eprintln!("There is no display, so a bot plays.");
    let run = project.run_headless([&[DEMO_SCENE, "--", "--bot"].map(str::to_owned), args].concat(), BOT_TIMEOUT)?;
    print!("{}", run.output);
    let problems = godot::problems(&run);
    ensure!(problems.is_empty(), "the demo failed:\n{}", problems.join("\n"));
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn editor() -> Result<ExitCode> {
    ensure!(has_display(), "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set");
    // No import: the editor does its own, and must open on a broken project too.
    let project = Project::assemble(godot::FOR_EXTENSION, Flavour::default())?;
    attend(&project, &["--editor".to_owned()])
}

pub(crate) fn godot(flavour: Flavour, args: &[String]) -> Result<ExitCode> {
    attend(&Project::prepare(godot::FOR_EXTENSION, flavour)?, args)
}

/// Runs Godot on the user's terminal, and passes its exit status on.
fn attend(project: &Project, args: &[String]) -> Result<ExitCode> {
    let status = project.command().args(args).status().context("cannot start Godot")?;
    let code = status.code().with_context(|| format!("Godot ended with {status}"))?;
    Ok(u8::try_from(code).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}
