//! A private, pinned installation of gdformat and gdlint.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, files, process};

const VERSION: &str = "4.5.0";

/// The command for `gdformat` or `gdlint`, run from the repository, where their configuration is.
pub(crate) fn command(tool: &str) -> Result<Command> {
    let venv = cache::folder(&format!("gdtoolkit-{VERSION}"))?;
    let works = || process::read(program(&venv, tool).arg("--version")).is_ok();
    cache::ensure(&venv, works, || install(&venv)).context(
        "cannot install gdtoolkit, which needs Python 3 with its venv module, and access to Python's packages \
         (on Debian or Ubuntu: apt-get install python3-venv)",
    )?;
    let mut command = program(&venv, tool);
    command.current_dir(files::repository());
    Ok(command)
}

fn install(venv: &Path) -> Result<()> {
    eprintln!("Installing gdtoolkit {VERSION} into {}", venv.display());
    process::read(Command::new(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(venv))?;
    let pip_install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    process::run(program(venv, "python").args(pip_install).arg(format!("gdtoolkit=={VERSION}")))
}

fn program(venv: &Path, name: &str) -> Command {
    Command::new(venv.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(name))
}
