//! `cargo xtask verify`: installs Cardwright outside the checkout as a user would, and uses it.

mod install;
mod page;
pub(crate) mod tutorial;

use std::path::PathBuf;

use anyhow::{Context, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Subject {
    /// Follow the tutorials with a zip that `package` wrote
    Zip { path: PathBuf },
    /// Install the command-line tool with Cargo, from its path and from the last commit, and run it
    Install,
}

pub(crate) fn run(subject: &Subject) -> Result<()> {
    match subject {
        Subject::Install => install::run(),
        Subject::Zip { path } => tutorial::ALL.iter().try_for_each(|(page, follow)| {
            follow(page, path).with_context(|| format!("{page} fails"))?;
            println!("ok     {page}");
            Ok(())
        }),
    }
}
