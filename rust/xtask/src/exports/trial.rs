//! `cargo xtask verify demo`: a whole run of the exported demo on each platform, compared with that on x86-64 Linux.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::game::{self, Game};
use super::{DONE, desktop_command, play};
use crate::platform::Platform;
use crate::{cross, files, godot, process};

const PILOT: &str = "tests/platforms/pilot.gd";
const USUAL: [Platform; 4] = [Platform::Web, Platform::WebThreads, Platform::Windows, Platform::LinuxArm];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// [default: web, web-threads, windows-x86_64 and linux-aarch64]
    platforms: Vec<Platform>,
    /// Try this zip, instead of building one
    #[arg(long, value_name = "PATH")]
    zip: Option<PathBuf>,
    /// The release template for the one platform named, instead of one built from Debian's source
    #[arg(long, value_name = "PATH")]
    template: Option<PathBuf>,
}

pub(crate) fn run(Options { platforms, zip, template }: &Options) -> Result<()> {
    let platforms = if platforms.is_empty() { &USUAL[..] } else { platforms };
    ensure!(template.is_none() || platforms.len() == 1, "a template is for one platform, so name that");
    ensure!(platforms.iter().all(|platform| USUAL.contains(platform)), "only these can be run here: {USUAL:?}");
    let game = Game::assemble(platforms, zip.as_deref(), Some(PILOT))?;
    let expected = try_on(&game, Platform::Linux, None)?;
    for &platform in platforms {
        let actual = try_on(&game, platform, template.as_deref())?;
        cross::compare(&expected, &actual).with_context(|| format!("{} differs from Linux", platform.name()))?;
        println!("ok     {}: {} lines as on Linux", platform.name(), actual.lines().count());
    }
    println!("The logs and the screenshots are in {}", game::folder().join("trials").display());
    Ok(())
}

/// Returns the lines that must be the same everywhere.
fn try_on(game: &Game, platform: Platform, template: Option<&Path>) -> Result<String> {
    let (exported, home, name) = (game.export(platform, template)?, tempfile::tempdir()?, platform.name());
    let (results, mut log, mut problems) = (game::folder().join("trials").join(&name), String::new(), Vec::new());
    files::remove_folder(&results)?;
    files::create_folder(&results)?;
    // A page reloads itself.
    for _sitting in 0..if platform.is_web() { 1 } else { 2 } {
        let run = play(platform, &exported, home.path())?;
        problems.extend(godot::problems(&run).into_iter().filter(|problem| !problem.contains(godot::TEMPLATE_FAULT)));
        for line in run.output.lines() {
            match line.strip_prefix("@@picture ").and_then(|picture| picture.split_once(' ')) {
                Some((title, hex)) => fs::write(results.join(format!("{title}.png")), hex::decode(hex)?)?,
                None => log.extend([line, "\n"]),
            }
        }
    }
    files::write(&results.join("log.txt"), &log)?;
    problems.extend(judge(&log).err().map(|error| error.to_string()));
    ensure!(problems.is_empty(), "on {name}, with the log in {}:\n{}", results.display(), problems.join("\n"));
    if platform.is_desktop() {
        let mut tool = desktop_command(platform, &game.tool(platform), home.path())?;
        process::read(tool.args(["test", "tests/scenarios"]).current_dir(files::repository()))
            .with_context(|| format!("the command-line tool for {name} fails the scenarios"))?;
    }
    Ok(log.lines().filter(|line| line.starts_with("@@same ")).flat_map(|line| [line, "\n"]).collect())
}

/// What must hold on each platform by itself, so that they cannot all agree on having done nothing.
fn judge(log: &str) -> Result<()> {
    let after = |start: &str| log.lines().find_map(|line| line.strip_prefix("@@same ")?.strip_prefix(start));
    ensure!(log.lines().any(|line| line == DONE), "the game did not come to its end");
    ensure!(after("left ").is_some() && after("left ") == after("resumed "), "the run did not go on where it was left");
    ensure!(!log.contains(" false "), "a command was refused");
    ensure!(after("refusals ") == Some("[]"), "bad arguments were not refused properly");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_fail_is_caught() {
        let log = "@@same left a1\n@@same resumed a1\n@@same end_turn true b2\n\
                   @@same refusals []\n@@done\n";
        judge(log).unwrap();
        for (good, bad) in [("resumed a1", "resumed a2"), ("true", "false"), ("[]", "[1]"), (DONE, "")] {
            assert!(judge(&log.replace(good, bad)).is_err(), "{bad}");
        }
    }
}
