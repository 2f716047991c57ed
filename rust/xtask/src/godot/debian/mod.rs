//! Unpacks Godot 4 and its release template, with the newer libc they need, from Debian's packages into the cache.
//! Nothing is installed system-wide, and no privilege is needed.

mod apt;
mod templates;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use apt::Apt;
pub(super) use apt::codename;
pub(crate) use templates::Template;

use super::version::{self, FOR_TESTS};
use crate::{cache, files, process};

/// The first Debian release with Godot 4.5 or later.
const SUITE: &str = "forky";
const TEMPLATE: &str = "godot-template-release";
/// Each is the name of a package and of its executable.
const PROGRAMS: [&str; 2] = ["godot", TEMPLATE];

pub(super) fn private_godot() -> Result<PathBuf> {
    let folder = cache::folder(&format!("godot-{SUITE}"))?;
    let root = folder.join("root");
    let godot = root.join("usr/bin/godot");
    let install = || {
        eprintln!("Unpacking Godot from Debian {SUITE} into {}", folder.display());
        Apt::new(&[("deb", SUITE)], None)?.unpack(&[&["patchelf"], &PROGRAMS[..]].concat(), &root)?;
        relink(&root)?;
        version::check(&godot, FOR_TESTS)
    };
    cache::ensure(&folder, || version::check(&godot, FOR_TESTS).is_ok(), install)
        .context("cannot unpack a private copy from Debian's packages")?;
    Ok(godot)
}

/// The root of an arm64 system that has the release template, for an emulator.
pub(crate) fn arm_system() -> Result<PathBuf> {
    let folder = cache::folder(&format!("godot-{SUITE}-arm64"))?;
    let root = folder.join("root");
    let install = || {
        eprintln!("Unpacking Godot for arm64 from Debian {SUITE} into {}", folder.display());
        Apt::new(&[("deb", SUITE)], Some("arm64"))?.unpack(&[TEMPLATE], &root)?;
        Ok(files::symlink(Path::new("usr/lib"), &root.join("lib"))?)
    };
    cache::ensure(&folder, || true, install).context("cannot unpack Godot for arm64 from Debian's packages")?;
    Ok(root)
}

/// Points the programs at the private libraries. A wrapper script would not do, since Godot starts copies of itself.
fn relink(root: &Path) -> Result<()> {
    let all = root.join("usr/lib");
    let listing = files::list(&all)?;
    let loader = listing.iter().find(|file| file.contains("/ld-linux")).context("the packages hold no loader")?;
    let loader = all.join(loader);
    let libraries = loader.parent().unwrap_or(&all);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    // RPATH rather than RUNPATH, because only the first applies to indirect dependencies.
    let rpath = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in PROGRAMS {
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(&loader).args(["--force-rpath", "--set-rpath", &rpath]);
        process::read(command.arg(root.join("usr/bin").join(program)))?;
    }
    // libpulse has a path of its own, into the system's folders.
    for pulse in listing.iter().filter(|file| file.contains("/libpulse.so")) {
        process::read(patchelf().arg("--remove-rpath").arg(all.join(pulse)))?;
    }
    Ok(())
}
