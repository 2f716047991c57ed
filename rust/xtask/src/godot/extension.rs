//! Builds the extension and puts it where `cardwright.gdextension` looks for it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::platform::{ADDON, Platform};
use crate::{files, process};

pub(crate) const PACKAGE: &str = "cardwright-godot";
pub(crate) const MANIFEST: &str = "addons/cardwright/cardwright.gdextension";

/// One way to build the extension.
#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Flavour {
    /// Build with optimisation
    #[arg(long)]
    pub(crate) release: bool,
    /// Build without the `threads` feature
    #[arg(long)]
    pub(crate) no_threads: bool,
    #[arg(skip)]
    pub(crate) planted_panic: bool,
}

/// Every flavour goes to the same file, since the editor's binary would never load a release entry.
pub(super) fn install(flavour: Flavour, project: &Path) -> Result<()> {
    let host = Platform::host()?;
    files::copy(&build(flavour)?, &project.join(ADDON).join(host.path_of(host.library())))
}

pub(crate) fn build(flavour: Flavour) -> Result<PathBuf> {
    let mut cargo = process::cargo();
    cargo.args(["build", "--package", PACKAGE]);
    cargo.args(flavour.release.then_some("--release"));
    cargo.args(flavour.no_threads.then_some("--no-default-features"));
    cargo.args(flavour.planted_panic.then_some("--features=planted-panic"));
    process::artifact(&mut cargo, Platform::host()?.library()).context("cannot build the extension")
}
