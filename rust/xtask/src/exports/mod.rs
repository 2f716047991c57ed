//! The demo as a game exported for other platforms, which are run here: in a browser, under Wine and under QEMU.

mod browser;
mod game;
mod trial;
mod wine;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub(crate) use self::game::Game;
pub(crate) use self::trial::{Options, run as try_demo};
use crate::platform::Platform;
use crate::process::{self, Run};
use crate::{godot, tools};

/// What a game prints when it has nothing more to do, since a page cannot quit.
const DONE: &str = "@@done";
/// For the next line of output, which under emulation may be long in coming.
const PATIENCE: Duration = Duration::from_secs(300);

/// `cargo xtask serve`: exports the demo for the web, and serves it until it is interrupted.
pub(crate) fn serve(has_threads: bool, port: u16) -> Result<()> {
    let platform = if has_threads { Platform::WebThreads } else { Platform::Web };
    let page = Game::assemble(&[platform], None, None)?.export(platform, None)?;
    let server = browser::Server::start(&page, platform, port)?;
    println!("The demo is at {}. Press Ctrl+C to stop.", server.address());
    server.wait();
    Ok(())
}

/// Runs an exported game until it quits or is done. It keeps its files in `home`.
pub(crate) fn play(platform: Platform, game: &Path, home: &Path) -> Result<Run> {
    if platform.is_web() {
        return browser::play(platform, game, home);
    }
    let mut command = desktop_command(platform, game, home)?;
    command.args(["--audio-driver", "Dummy"]).args((platform != Platform::Windows).then_some("--headless"));
    process::capture(command, PATIENCE, |_| Some(PATIENCE))
}

fn desktop_command(platform: Platform, program: &Path, home: &Path) -> Result<Command> {
    let mut command = match platform {
        Platform::Linux => Command::new(program),
        Platform::Windows => wine::command(program, home)?,
        Platform::LinuxArm => {
            let (system, mut qemu) = (godot::arm_system()?, Command::new(tools::QEMU.program("qemu-execve-aarch64")?));
            let libraries = system.join("usr/lib/aarch64-linux-gnu");
            qemu.arg("-L").arg(&system).arg("-E");
            qemu.arg(format!("LD_LIBRARY_PATH={0}:{0}/pulseaudio", libraries.display())).arg(program);
            qemu
        }
        _ => bail!("{} cannot be run here", platform.name()),
    };
    command.env("XDG_DATA_HOME", home).current_dir(program.parent().context("a program has no folder")?);
    Ok(command)
}
