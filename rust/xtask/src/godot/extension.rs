//! Builds the extension and puts it where `cardwright.gdextension` looks for it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process};

pub(crate) const PACKAGE: &str = "cardwright-godot";
pub(super) const MANIFEST: &str = "addons/cardwright/cardwright.gdextension";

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
    let library = build(flavour).context("cannot build the extension")?;
    files::copy(&library, &project.join("addons/cardwright").join(installed_path()))
}

fn build(flavour: Flavour) -> Result<PathBuf> {
    let mut cargo = process::cargo();
    cargo.args(["build", "--package", PACKAGE, "--message-format=json-render-diagnostics"]);
    cargo.args(flavour.release.then_some("--release"));
    cargo.args(flavour.no_threads.then_some("--no-default-features"));
    cargo.args(flavour.planted_panic.then_some("--features=planted-panic"));
    process::read(cargo.stderr(Stdio::inherit()))?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok()?["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(library_name()))
        .context("cargo reported no library")
}

fn library_name() -> String {
    format!("{DLL_PREFIX}cardwright_godot{DLL_SUFFIX}")
}

fn installed_path() -> String {
    format!("bin/{OS}-{ARCH}/{}", library_name())
}
