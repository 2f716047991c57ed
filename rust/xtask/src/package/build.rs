//! Builds one platform's stripped library and command-line tool.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::platform::Platform;
use crate::{cross, files, godot, process};

/// The extension and the command-line tool.
pub(super) const PACKAGES: [&str; 2] = [godot::PACKAGE, "cardwright"];
const PROFILE: &str = "dist";
const MINGW_LINKER: &str = "x86_64-w64-mingw32-gcc";
/// Where Debian and Ubuntu keep the notices of MinGW's runtime, parts of which end up in what it links.
const MINGW_NOTICES: &str = "/usr/share/doc/mingw-w64-common/copyright";

/// Finds what is missing now, and not after another platform's long build.
pub(super) fn check(platform: Platform) -> Result<()> {
    if uses_mingw(platform) {
        ensure!(
            process::read(Command::new(MINGW_LINKER).arg("--version")).is_ok() && Path::new(MINGW_NOTICES).exists(),
            "building for Windows here takes Debian's or Ubuntu's MinGW (apt-get install gcc-mingw-w64-x86-64). \
             To leave Windows out, run `cargo xtask package {}`",
            Platform::host()?.name()
        );
    }
    for target in platform.targets().iter().filter(|target| !has_standard_library(target)) {
        let advice = format!("{} needs `rustup target add {target}`", platform.name());
        ensure!(uses_mingw(platform), advice);
        cross::toolchain().context(advice + ", or else conda-forge's tools")?;
    }
    Ok(())
}

pub(super) fn build(platform: Platform, into: &Path) -> Result<()> {
    let built = platform.targets().iter().map(|target| compile(target)).collect::<Result<Vec<_>>>();
    let built = built.with_context(|| format!("cannot build for {}", platform.name()))?;
    files::create_folder(into)?;
    for file in [platform.library(), platform.tool()] {
        if let [only] = &built[..] {
            files::copy(&only.join(file), &into.join(file))?;
        } else {
            let parts = built.iter().map(|folder| folder.join(file));
            process::run(Command::new("lipo").args(["-create", "-output"]).arg(into.join(file)).args(parts))?;
            process::run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(into.join(file)))?;
        }
    }
    if uses_mingw(platform) {
        files::copy(Path::new(MINGW_NOTICES), &into.join("MINGW-NOTICES.txt"))?;
    }
    Ok(())
}

/// Returns the folder with the results.
fn compile(target: &str) -> Result<PathBuf> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    // Panic messages would otherwise name the builder's own folders.
    let hide = |folder: PathBuf, name| format!("--remap-path-prefix={}={name}", folder.display());
    let crates = cargo_home.unwrap_or_default().join("registry").join("src");
    let mut flags = vec![hide(files::repository(), "."), hide(crates, "crates")];
    if target.ends_with("-msvc") {
        // Players then need no Visual C++ runtime.
        flags.push("-Ctarget-feature=+crt-static".to_owned());
    }

    let (mut cargo, mut folder) = (process::cargo(), files::repository().join("target"));
    if !has_standard_library(target) {
        // conda-forge has no standard library for MinGW either, but it has the source of one.
        let tools = cross::toolchain()?;
        flags.push(hide(tools.join("lib/rustlib/src"), "toolchain"));
        cargo = cross::cross_cargo(&tools);
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_unwind");
        folder.push("cross");
    }
    cargo.args(["build", "--locked", "--profile", PROFILE, "--target", target, "--target-dir"]).arg(&folder);
    cargo.args(PACKAGES.map(|package| format!("--package={package}")));
    process::run(cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    Ok(folder.join(target).join(PROFILE))
}

fn uses_mingw(platform: Platform) -> bool {
    platform.targets().iter().any(|target| target.ends_with("-windows-gnu"))
}

fn has_standard_library(target: &str) -> bool {
    let folder = process::read(Command::new("rustc").args(["--print", "target-libdir", "--target", target]));
    folder.is_ok_and(|folder| Path::new(folder.trim()).is_dir())
}
