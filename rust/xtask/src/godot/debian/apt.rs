//! An apt with a state of its own, which downloads from other releases of Debian and installs nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::SUITE;
use crate::{files, process};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// The name of this machine's release, if it is Debian.
pub(crate) fn codename() -> Option<String> {
    let os_release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let field = |key: &str| Some(os_release.lines().find_map(|line| line.strip_prefix(key))?.trim_matches('"'));
    (field("ID=") == Some("debian")).then(|| field("VERSION_CODENAME=").unwrap_or(SUITE).to_owned())
}

pub(super) struct Apt(TempDir);

impl Apt {
    /// Each of `lists` is a kind, `deb` or `deb-src`, and a release. With no `architecture`, it is this machine's.
    pub(super) fn new(lists: &[(&str, &str)], architecture: Option<&str>) -> Result<Self> {
        let codename = codename().context("this takes Debian's packages, so it runs only on Debian")?;
        let sources = process::read(Command::new("apt-get").args(["--print-uris", "update"]))?;
        let mirror = find_mirror(&sources, &codename).context("apt's sources name no Debian mirror")?;
        let apt = Self(TempDir::new()?);
        let folder = apt.0.path();
        files::create_folder(&folder.join("archives/partial"))?;
        files::create_folder(&folder.join("lists/partial"))?;
        files::write(&folder.join("status"), "")?;
        let line = |(kind, suite): &(&str, &str)| format!("{kind} [signed-by={KEYRING}] {mirror} {suite} main\n");
        files::write(&folder.join("sources.list"), &lists.iter().map(line).collect::<String>())?;
        let user = process::read(Command::new("id").arg("-un")).unwrap_or_default();
        files::write(&folder.join("apt.conf"), &configuration(folder, user.trim(), architecture))?;
        apt.get(&["update", "--error-on=any"])?;
        Ok(apt)
    }

    /// Unpacks the packages and all that they depend on: with an empty status file, apt takes nothing as installed.
    pub(super) fn unpack(&self, packages: &[&str], root: &Path) -> Result<()> {
        self.get(&[&["install", "--yes", "--download-only", "--no-install-recommends"], packages].concat())?;
        for package in self.downloads(|file| file.ends_with(".deb"))? {
            process::read(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
        }
        Ok(())
    }

    /// The makers' own archive of a source package, given as `name/release`. It lasts as long as `self`.
    pub(super) fn source(&self, package: &str) -> Result<PathBuf> {
        self.get(&["source", "--download-only", "--tar-only", package])?;
        let start = format!("{}_", package.split('/').next().unwrap_or(package));
        let is_wanted = |file: &str| file.starts_with(&start) && file.contains(".orig.tar.") && !file.ends_with(".asc");
        self.downloads(is_wanted)?.pop().with_context(|| format!("{package} has no archive"))
    }

    fn get(&self, args: &[&str]) -> Result<String> {
        let mut command = Command::new("apt-get");
        command.current_dir(self.0.path().join("archives")).arg("-c").arg(self.0.path().join("apt.conf"));
        process::read(command.args(args))
    }

    fn downloads(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let archives = self.0.path().join("archives");
        Ok(files::list(&archives)?.iter().filter(|file| is_wanted(file)).map(|file| archives.join(file)).collect())
    }
}

/// Keeps the machine's proxy settings, but none of its state, pins or hooks.
fn configuration(apt: &Path, user: &str, architecture: Option<&str>) -> String {
    let apt = apt.display();
    let architecture = architecture.map_or(String::new(), |name| {
        format!("APT::Architecture \"{name}\";\n#clear APT::Architectures;\nAPT::Architectures {{ \"{name}\"; }};\n")
    });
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
{architecture}"#
    )
}

/// The mirror that serves the `main` component of this machine's own release.
fn find_mirror<'a>(sources: &'a str, codename: &str) -> Option<&'a str> {
    let index = format!("/dists/{codename}/main/");
    let mirrors = sources.lines().filter_map(|line| Some(line.strip_prefix('\'')?.split_once(&index)?.0));
    // Other vendors' repositories can have the same layout.
    mirrors.min_by_key(|mirror| (!mirror.contains("debian.org/"), !mirror.ends_with("/debian")))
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
