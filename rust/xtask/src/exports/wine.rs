//! Runs a program for Windows under Wine, on a display of its own.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process, tools};

/// Rust's standard library takes its random numbers from this library, which Wine 8 lacks.
const RANDOM: &str = "bcryptprimitives.dll";
const RANDOM_SOURCE: &str = "
    unsigned char SystemFunction036(void *buffer, unsigned long length);
    __declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
        return SystemFunction036(buffer, length);
    }";

/// Wine keeps its Windows in `home`.
pub(super) fn command(program: &Path, home: &Path) -> Result<Command> {
    let prefix = home.join("wine");
    let wine = || {
        let mut command = Command::new("xvfb-run");
        command.args(["--auto-servernum", "--server-args=-screen 0 1600x900x24", "wine"]).env("WINEPREFIX", &prefix);
        // It would offer to download .NET and a browser.
        command.env("WINEDLLOVERRIDES", "mscoree=;mshtml=").env("WINEDEBUG", "-all");
        command
    };
    let random = prefix.join("drive_c/windows/system32").join(RANDOM);
    if !prefix.exists() {
        process::read(wine().args(["wineboot", "--init"])).context(
            "this takes Wine and a virtual display (apt-get install wine wine64 xvfb xauth libgl1-mesa-dri)",
        )?;
    }
    if !random.exists() {
        let (source, mut gcc) = (home.join("random.c"), Command::new(tools::MINGW.program("x86_64-w64-mingw32-gcc")?));
        files::write(&source, RANDOM_SOURCE)?;
        process::read(gcc.arg("-shared").arg(source).args(["-ladvapi32", "-o"]).arg(random))?;
    }
    let mut command = wine();
    command.arg(program);
    Ok(command)
}
