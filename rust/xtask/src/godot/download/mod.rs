//! Downloads the official Godot into the cache, and checks it against the release's published checksums.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};

use super::version::{self, FOR_TESTS};
use crate::platform::Platform;
use crate::{archive, cache, files, process};

const VERSION: &str = "4.6.3-stable";
/// `publish-release.sh` in godotengine/godot-build-scripts puts each stable release here, with [`CHECKSUMS`].
/// godotengine/godot-builds lists the files' names under `releases`.
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
/// Names another address with the same layout.
const MIRROR_VARIABLE: &str = "GODOT4_MIRROR";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

/// The copy that an earlier download left.
pub(super) fn installed() -> Option<PathBuf> {
    let folder = folder().ok().filter(|folder| cache::is_installed(folder))?;
    Some(folder.join(names(Platform::host().ok()?).1)).filter(|godot| godot.is_file())
}

/// Asks once in a run, and only where someone can answer.
pub(super) fn offer() -> Result<PathBuf> {
    static IS_WANTED: OnceLock<bool> = OnceLock::new();
    let ask = || {
        eprint!("Godot was not found. Download {VERSION} from {}? [y/N] ", releases());
        io::stdin().lines().next().is_some_and(|line| line.is_ok_and(|line| line.trim().starts_with(['y', 'Y'])))
    };
    let is_wanted = IS_WANTED.get_or_init(|| io::stdin().is_terminal() && io::stderr().is_terminal() && ask());
    ensure!(*is_wanted, "`cargo xtask get-godot` downloads the official Godot {VERSION}");
    fetch()
}

pub(crate) fn fetch() -> Result<PathBuf> {
    install(&releases(), Platform::host()?, &folder()?)
}

fn releases() -> String {
    env::var(MIRROR_VARIABLE).ok().filter(|mirror| !mirror.is_empty()).unwrap_or(RELEASES.to_owned())
}

fn folder() -> Result<PathBuf> {
    cache::folder(&format!("godot-{VERSION}"))
}

/// The name of the zip, and of the program in it.
fn names(platform: Platform) -> (String, String) {
    let named = |ending: &str| format!("Godot_v{VERSION}_{ending}");
    // On Windows, only the console program prints to a pipe and waits.
    match platform {
        Platform::Linux => (named("linux.x86_64.zip"), named("linux.x86_64")),
        Platform::LinuxArm => (named("linux.arm64.zip"), named("linux.arm64")),
        Platform::Windows => (named("win64.exe.zip"), named("win64_console.exe")),
        Platform::WindowsArm => (named("windows_arm64.exe.zip"), named("windows_arm64_console.exe")),
        Platform::Macos => (named("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned()),
        _ => unreachable!("only a desktop is a host"),
    }
}

fn install(releases: &str, platform: Platform, folder: &Path) -> Result<PathBuf> {
    let (name, program) = names(platform);
    let (release, godot) = (format!("{}/{VERSION}", releases.trim_end_matches('/')), folder.join(program));
    let download = || {
        eprintln!("Downloading {release}/{name} into {}", folder.display());
        let scratch = tempfile::tempdir_in(folder)?;
        let checksums = files::read(&get(&release, CHECKSUMS, scratch.path())?)?;
        let expected = checksum_of(&name, &checksums).with_context(|| format!("{CHECKSUMS} does not list {name}"))?;
        let zip = get(&release, &name, scratch.path())?;
        let actual: String = Sha512::digest(fs::read(&zip)?).iter().map(|byte| format!("{byte:02x}")).collect();
        ensure!(actual.eq_ignore_ascii_case(expected), "{name} has the checksum {actual}, but should have {expected}");
        archive::unpack(&zip, folder)?;
        version::check(&godot, FOR_TESTS)
    };
    cache::ensure(folder, || version::check(&godot, FOR_TESTS).is_ok(), download).context("cannot download Godot")?;
    Ok(godot)
}

fn checksum_of<'a>(name: &str, checksums: &'a str) -> Option<&'a str> {
    let mut entries = checksums.lines().filter_map(|line| line.split_once(' '));
    entries.find(|(_, file)| file.trim().trim_start_matches('*') == name).map(|(checksum, _)| checksum)
}

/// curl comes with Windows, macOS and most of Linux, and knows the machine's proxies and certificates.
fn get(release: &str, name: &str, into: &Path) -> Result<PathBuf> {
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--silent", "--show-error", "--location", "--proto-redir", "=https"]);
    curl.args(["--connect-timeout", "30", "--speed-time", "60", "--output"]).arg(into.join(name));
    if release.starts_with("http://127.0.0.1:") {
        curl.args(["--noproxy", "127.0.0.1"]);
    }
    process::read(curl.args(["--url", &format!("{release}/{name}")])).with_context(|| format!("cannot get {name}"))?;
    Ok(into.join(name))
}

#[cfg(all(test, unix))]
mod tests;
