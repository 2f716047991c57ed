//! `cargo install` gives a tool that needs nothing of the checkout, although its built-in package comes from there.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::page::{self, Step};
use super::tutorial::FIRST_FIGHT;
use crate::platform::Platform;
use crate::{files, process};

pub(super) fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let clone = scratch.path().join("clone");
    let url = format!("file:///{}", clone.to_string_lossy().replace('\\', "/").trim_start_matches('/'));
    let ways = [("path", vec!["--path", "clone/rust/cli"]), ("git", vec!["--git", &url, "cardwright"])];

    process::run(Command::new("git").args(["clone", "--quiet"]).arg(files::repository()).arg(&clone))?;
    for (way, source) in &ways {
        // In a shared target folder, Cargo would take one way's build for the other's.
        let mut cargo = process::cargo();
        cargo.args(["install", "--debug", "--locked", "--root", way]).args(source).current_dir(&scratch);
        process::run(cargo.arg("--target-dir").arg(format!("{way}-target")))?;
    }
    // The tools must work without what they were built from.
    files::remove_folder(&clone)?;
    for (way, _) in ways {
        let root = scratch.path().join(way);
        use_tool(&root.join("bin").join(Platform::host()?.tool()), &root.join("game"))?;
        println!("ok     cargo install --{way}");
    }
    Ok(())
}

/// Takes the steps of the tutorial that need no Godot.
fn use_tool(tool: &Path, folder: &Path) -> Result<()> {
    let mut commands = 0;
    for step in page::steps(&files::read(&files::repository().join(FIRST_FIGHT))?)? {
        match step {
            Step::Write { file, text } => files::write(&folder.join(file), &text)?,
            Step::Run { words, prints } if words[0] == "cardwright" => {
                page::expect(&prints, &process::read(Command::new(tool).args(&words[1..]).current_dir(folder))?)?;
                commands += 1;
            }
            Step::Run { .. } => {}
        }
    }
    ensure!(commands > 0, "{FIRST_FIGHT} never runs the tool");
    Ok(())
}
