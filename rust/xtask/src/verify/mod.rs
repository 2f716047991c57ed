//! `cargo xtask verify`: installs Cardwright outside the checkout as a user would, and uses it.

mod install;
mod page;
mod phones;
pub(crate) mod tutorial;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{exports, files, process, tools};

#[derive(clap::Subcommand)]
pub(crate) enum Subject {
    /// Follow the tutorials with a zip that `package` wrote
    Zip { path: PathBuf },
    /// Install the command-line tool with Cargo, from its path and from the last commit, and run it
    Install,
    /// Export the demo, play a whole run in a browser, under Wine and under QEMU, and compare the hashes
    Demo(exports::Options),
    /// Compile the library for Android and iOS, without linking it
    Phones,
    /// Check the release workflow with actionlint
    Workflow,
}

pub(crate) fn run(subject: &Subject) -> Result<()> {
    match subject {
        Subject::Install => install::run(),
        Subject::Demo(options) => exports::try_demo(options),
        Subject::Phones => phones::run(),
        Subject::Workflow => {
            let mut actionlint = Command::new(tools::ACTIONLINT.program("actionlint")?);
            tools::ACTIONLINT.put_on_path(&mut actionlint)?;
            process::run(actionlint.current_dir(files::repository()))
        }
        Subject::Zip { path } => tutorial::ALL.iter().try_for_each(|(page, follow)| {
            follow(page, path).with_context(|| format!("{page} fails"))?;
            println!("ok     {page}");
            Ok(())
        }),
    }
}
