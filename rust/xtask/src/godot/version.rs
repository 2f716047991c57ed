//! Which Godot each task needs, and whether a program is one.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process;

const VERSION_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(crate) struct Requirement {
    pub(super) minor: u32,
    needed_by: &'static str,
}

pub(crate) const FOR_EXTENSION: Requirement = Requirement { minor: 4, needed_by: "the extension" };
/// Its dialogs keep the focus with `focus_behavior_recursive`.
pub(crate) const FOR_DEMO: Requirement = Requirement { minor: 5, needed_by: "the demo game" };
/// The runner sees errors through `Logger`, which came with 4.5.
pub(crate) const FOR_TESTS: Requirement = Requirement { minor: 5, needed_by: "the test runner" };

pub(super) fn check(godot: &Path, Requirement { minor: needed, needed_by }: Requirement) -> Result<()> {
    let mut command = Command::new(godot);
    command.arg("--version");
    let output = process::capture(command, VERSION_TIMEOUT, |_| None)?.output;
    let godot = godot.display();
    let (major, minor) = output
        .lines()
        .find_map(parse_version)
        .with_context(|| format!("{godot} --version printed {:?}, not a Godot version", output.trim()))?;
    ensure!(
        major == 4 && minor >= needed,
        "{godot} is Godot {major}.{minor}, but {needed_by} needs 4.{needed} or a later 4.x"
    );
    Ok(())
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
