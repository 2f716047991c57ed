//! Finds a recent enough Godot: `GODOT4_BIN`, then PATH, then a private copy.

use std::env::consts::EXE_SUFFIX;
use std::env::{self};
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::version::{Requirement, check};
use super::{debian, download};

pub(super) fn find(requirement: Requirement) -> Result<PathBuf> {
    let variable = |name| env::var_os(name).unwrap_or_default();
    search(requirement, &variable("GODOT4_BIN"), &variable("PATH"), private_copy)
}

fn private_copy() -> Result<PathBuf> {
    match (download::installed(), debian::codename()) {
        (Some(godot), _) => Ok(godot),
        (None, Some(_)) => debian::private_godot(),
        (None, None) => download::offer(),
    }
}

fn search(
    requirement: Requirement,
    chosen: &OsStr,
    search_path: &OsStr,
    private_copy: impl FnOnce() -> Result<PathBuf>,
) -> Result<PathBuf> {
    let accept = |godot: PathBuf| check(&godot, requirement).map(|()| godot);
    let on_path = |name: PathBuf| env::split_paths(search_path).map(move |f| f.join(&name)).filter(|f| f.is_file());
    if !chosen.is_empty() {
        let is_bare_name = Path::new(chosen).file_name() == Some(chosen);
        let godot = on_path(chosen.into()).find(|_| is_bare_name).map_or_else(|| path::absolute(chosen), Ok)?;
        return accept(godot).context("GODOT4_BIN must name a suitable Godot executable, or be unset");
    }

    let installed = ["godot4", "godot"].into_iter().flat_map(|name| on_path(format!("{name}{EXE_SUFFIX}").into()));
    let mut rejections = String::new();
    for candidate in installed.map(Ok).chain(std::iter::once_with(private_copy)) {
        match candidate.and_then(accept) {
            Ok(godot) => return Ok(godot),
            Err(error) => rejections += &format!("\n  {error:#}"),
        }
    }
    Err(anyhow!(
        "found no Godot 4.{} or later. Get it from godotengine.org, then set GODOT4_BIN to its executable or put that \
         on PATH as godot4 or godot.{rejections}",
        requirement.minor
    ))
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use anyhow::bail;
    use tempfile::{TempDir, tempdir};

    use super::*;
    use crate::godot::{FOR_EXTENSION, FOR_TESTS};
    use crate::process;

    /// A shell writes the file: one that this process had open could be "busy" while another test forks.
    fn fake(folder: &TempDir, name: &str, version: &str) -> PathBuf {
        let path = folder.path().join(name);
        let script = r#"printf '#!/bin/sh\necho "%s"\n' "$1" > "$0" && chmod +x "$0""#;
        process::run(Command::new("sh").args(["-c", script]).arg(&path).arg(version)).unwrap();
        path
    }

    fn search_in(folder: &TempDir, requirement: Requirement, chosen: impl AsRef<OsStr>) -> Result<PathBuf, String> {
        search(requirement, chosen.as_ref(), folder.path().as_os_str(), || bail!("no private copy"))
            .map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn the_variable_comes_first_then_godot4_then_godot() {
        let bin = tempdir().unwrap();
        let godot = fake(&bin, "godot", "4.10.stable.official");
        assert_eq!(search_in(&bin, FOR_TESTS, ""), Ok(godot));
        let godot4 = fake(&bin, "godot4", "4.5.1.stable.official");
        assert_eq!(search_in(&bin, FOR_TESTS, ""), Ok(godot4));
        let chosen = fake(&bin, "chosen", "4.6.beta2.mono");
        assert_eq!(search_in(&bin, FOR_TESTS, &chosen), Ok(chosen.clone()));
        assert_eq!(search_in(&bin, FOR_TESTS, "chosen"), Ok(chosen));
    }

    #[test]
    fn a_wrong_variable_is_an_error_even_with_a_good_godot_on_path() {
        let bin = tempdir().unwrap();
        fake(&bin, "godot", "4.6.stable");
        for (chosen, cause) in [
            (bin.path().join("absent"), "cannot start"),
            (fake(&bin, "old", "4.3.stable"), "is Godot 4.3, but the extension needs 4.4"),
            (fake(&bin, "other", "Python 3.11"), "not a Godot version"),
        ] {
            let error = search_in(&bin, FOR_EXTENSION, chosen).unwrap_err();
            assert!(error.contains("GODOT4_BIN") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn an_old_godot_on_path_falls_through_to_the_private_copy() {
        let bin = tempdir().unwrap();
        fake(&bin, "godot", "3.5.2.stable");
        let private = fake(&bin, "private", "4.6.3.stable");
        let found = search(FOR_TESTS, "".as_ref(), bin.path().as_os_str(), || Ok(private.clone()));
        assert_eq!(found.unwrap(), private);
    }

    #[test]
    fn godot_4_4_runs_the_extension_but_not_the_tests() {
        let bin = tempdir().unwrap();
        let godot = fake(&bin, "godot", "4.4.1.stable");
        assert_eq!(search_in(&bin, FOR_EXTENSION, ""), Ok(godot));
        let error = search_in(&bin, FOR_TESTS, "").unwrap_err();
        assert!(error.contains("is Godot 4.4, but the test runner needs 4.5"), "{error}");
    }

    #[test]
    fn a_missing_godot_says_what_to_do() {
        let error = search_in(&tempdir().unwrap(), FOR_EXTENSION, "").unwrap_err();
        assert!(error.contains("set GODOT4_BIN") && error.contains("no private copy"), "{error}");
    }
}
