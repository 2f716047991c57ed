//! Builds one platform's stripped library and, for a desktop, its command-line tool.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::toolchain::Toolchain;
use super::{notices, web};
use crate::platform::Platform;
use crate::{files, godot, process, tools};

/// The extension and the command-line tool.
pub(super) const PACKAGES: [&str; 2] = [godot::PACKAGE, "cardwright"];

/// Finds what is missing now, and not after another platform's long build.
pub(super) fn check(platform: Platform) -> Result<()> {
    platform.targets().iter().try_for_each(|target| Toolchain::new(platform, target).map(drop))
}

pub(super) fn build(platform: Platform, into: &Path) -> Result<()> {
    let built = platform.targets().iter().map(|target| compile(platform, target)).collect::<Result<Vec<_>>>();
    let built = built.with_context(|| format!("cannot build for {}", platform.name()))?;
    files::create_folder(into)?;
    for file in platform.files() {
        match &built[..] {
            [only] if platform.is_web() => web::shrink(&only.join(file), &into.join(file))?,
            [only] => files::copy(&only.join(file), &into.join(file))?,
            _ => join(built.iter().map(|folder| folder.join(file)), &into.join(file))?,
        }
    }
    if platform.targets().iter().any(|target| target.ends_with("-windows-gnu")) {
        files::write(&into.join("MINGW-NOTICES.txt"), &notices::of_mingw()?)?;
    }
    Ok(())
}

/// Returns the folder with the results.
fn compile(platform: Platform, target: &'static str) -> Result<PathBuf> {
    let profile = if platform.is_web() { "web" } else { "dist" };
    let (mut cargo, folder) = Toolchain::new(platform, target)?.command("build", profile);
    let packages = if platform.is_desktop() { &PACKAGES[..] } else { &[godot::PACKAGE] };
    cargo.args(packages.iter().map(|package| format!("--package={package}")));
    if platform == Platform::Web {
        cargo.args(["--no-default-features", "--features=godot/experimental-wasm-nothreads"]);
    }
    process::run(&mut cargo)?;
    Ok(folder)
}

/// Makes one file for both of macOS's processors, signed ad hoc.
fn join(parts: impl Iterator<Item = PathBuf>, whole: &Path) -> Result<()> {
    let is_mac = Platform::host()? == Platform::Macos;
    let lipo = if is_mac { "lipo".into() } else { tools::EMSCRIPTEN.program("llvm-lipo")? };
    process::run(Command::new(lipo).args(["-create", "-output"]).arg(whole).args(parts))?;
    // LLVM's linker has signed each part already.
    if is_mac { process::run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(whole)) } else { Ok(()) }
}
