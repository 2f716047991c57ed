//! Unpacks Godot 4 and its release template, with the newer libc they need, from Debian's packages into the cache.
//! Nothing is installed system-wide, and no privilege is needed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::version::{self, FOR_TESTS};
use crate::{cache, files, process};

/// The first Debian release with Godot 4.5 or later.
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Each is the name of a package and of its executable.
const PROGRAMS: [&str; 2] = ["godot", "godot-template-release"];

/// The name of this machine's release, if it is Debian.
pub(super) fn codename() -> Option<String> {
    let os_release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let field = |key: &str| Some(os_release.lines().find_map(|line| line.strip_prefix(key))?.trim_matches('"'));
    (field("ID=") == Some("debian")).then(|| field("VERSION_CODENAME=").unwrap_or(SUITE).to_owned())
}

pub(super) fn private_godot(codename: &str) -> Result<PathBuf> {
    let folder = cache::folder(&format!("godot-{SUITE}"))?;
    let root = folder.join("root");
    let godot = root.join("usr/bin/godot");
    let install = || {
        eprintln!("Unpacking Godot from Debian {SUITE} into {}", folder.display());
        let apt = folder.join("apt");
        for package in download(&apt, codename)? {
            process::read(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
        }
        files::remove_folder(&apt)?;
        relink(&root)?;
        version::check(&godot, FOR_TESTS)
    };
    cache::ensure(&folder, || version::check(&godot, FOR_TESTS).is_ok(), install)
        .context("cannot unpack a private copy from Debian's packages")?;
    Ok(godot)
}

/// Downloads the programs and all that they depend on: with an empty status file, apt takes nothing as installed.
fn download(apt: &Path, codename: &str) -> Result<Vec<PathBuf>> {
    let sources = process::read(Command::new("apt-get").args(["--print-uris", "update"]))?;
    let mirror = find_mirror(&sources, codename).context("apt's sources name no Debian mirror")?;
    let archives = apt.join("archives");
    files::create_folder(&archives.join("partial"))?;
    files::create_folder(&apt.join("lists/partial"))?;
    files::write(&apt.join("status"), "")?;
    files::write(&apt.join("sources.list"), &format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    let user = process::read(Command::new("id").arg("-un")).unwrap_or_default();
    files::write(&apt.join("apt.conf"), &apt_configuration(apt, user.trim()))?;

    let apt_get = |args: &[&str]| process::read(Command::new("apt-get").arg("-c").arg(apt.join("apt.conf")).args(args));
    apt_get(&["update", "--error-on=any"])?;
    apt_get(
        &[&["install", "--yes", "--download-only", "--no-install-recommends", "patchelf"], &PROGRAMS[..]].concat(),
    )?;
    Ok(files::list(&archives)?.iter().filter(|file| file.ends_with(".deb")).map(|file| archives.join(file)).collect())
}

/// Keeps the machine's proxy settings, but none of its state, pins or hooks.
fn apt_configuration(apt: &Path, user: &str) -> String {
    let apt = apt.display();
    format!(
        r#"Dir::Etc {{ sourcelist "{apt}/sources.list"; sourceparts "-"; preferences "-"; preferencesparts "-"; }};
Dir::State "{apt}";
Dir::State::lists "{apt}/lists";
Dir::State::status "{apt}/status";
Dir::Cache "{apt}";
Dir::Cache::archives "{apt}/archives";
APT::Sandbox::User "{user}";
Acquire::Retries "3";
#clear APT::Default-Release;
#clear APT::Update;
"#
    )
}

/// The mirror that serves the `main` component of this machine's own release.
fn find_mirror<'a>(sources: &'a str, codename: &str) -> Option<&'a str> {
    let index = format!("/dists/{codename}/main/");
    let mirrors = sources.lines().filter_map(|line| Some(line.strip_prefix('\'')?.split_once(&index)?.0));
    // Other vendors' repositories can have the same layout.
    mirrors.min_by_key(|mirror| (!mirror.contains("debian.org/"), !mirror.ends_with("/debian")))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_the_one_that_serves_this_release() {
        let sources = "'http://vendor.example/apt/dists/bookworm/main/binary-amd64/Packages.xz' a 0\n\
                       'http://vendor.example/debian/dists/bookworm/stable/binary-amd64/Packages.xz' b 0\n\
                       'http://mirror.example/security/dists/bookworm-security/main/binary-amd64/Packages.xz' c 0\n\
                       'http://mirror.example/debian/dists/bookworm/main/binary-amd64/Packages.xz' d 0\n";
        assert_eq!(find_mirror(sources, "bookworm"), Some("http://mirror.example/debian"));
        assert_eq!(find_mirror(sources, "trixie"), None);
    }
}
