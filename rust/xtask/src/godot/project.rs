//! A Godot project with the extension installed, ready to run.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::extension::{self, Flavour, MANIFEST};
use super::version::Requirement;
use super::{locate, log};
use crate::files;
use crate::process::{self, Run};

const IMPORT_TIMEOUT: Duration = Duration::from_secs(300);
/// Where Godot looks for the user's folders on this system.
const HOME_VARIABLES: &[&str] = if cfg!(windows) {
    &["APPDATA", "LOCALAPPDATA"]
} else if cfg!(target_os = "macos") {
    &["HOME"]
} else {
    &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
};

pub(crate) struct Project {
    godot: PathBuf,
    folder: PathBuf,
    /// Stands in for the user's folders in headless runs, so that they neither read nor leave anything there.
    home: TempDir,
}

impl Project {
    pub(crate) fn source_folder() -> PathBuf {
        files::repository().join("godot_project")
    }

    /// The repository's project, with the extension built in `flavour` and every file imported.
    pub(crate) fn prepare(requirement: Requirement, flavour: Flavour) -> Result<Self> {
        let project = Self::assemble(requirement, flavour)?;
        project.import()?;
        Ok(project)
    }

    /// [`Self::prepare`] without the import.
    pub(crate) fn assemble(requirement: Requirement, flavour: Flavour) -> Result<Self> {
        let project = Self::at(Self::source_folder(), requirement, flavour)?;
        link_content(&project.folder)?;
        Ok(project)
    }

    /// Makes `folder` a project that holds only the extension and the test runner.
    pub(crate) fn bare(folder: &Path, requirement: Requirement, flavour: Flavour) -> Result<Self> {
        let source = Self::source_folder();
        files::write(&folder.join("project.godot"), "config_version=5\n")?;
        files::copy(&source.join(MANIFEST), &folder.join(MANIFEST))?;
        files::copy_folder(&source.join("tests/support"), &folder.join("tests/support"))?;
        Self::at(folder.to_owned(), requirement, flavour)
    }

    /// [`Self::bare`], with the whole addon and the editor's tests. Only the tests' own plugin is enabled.
    pub(crate) fn with_addon(folder: &Path, requirement: Requirement, flavour: Flavour) -> Result<Self> {
        let source = Self::source_folder();
        for part in ["addons/cardwright", "tests/editor"] {
            for file in files::list(&source.join(part))?.iter().filter(|file| !file.starts_with("bin/")) {
                files::copy(&source.join(part).join(file), &folder.join(part).join(file))?;
            }
        }
        let project = Self::bare(folder, requirement, flavour)?;
        let runner = "[editor_plugins]\nenabled=PackedStringArray(\"res://tests/editor/plugin.cfg\")";
        files::write(&folder.join("project.godot"), &format!("config_version=5\n{runner}\n"))?;
        Ok(project)
    }

    fn at(folder: PathBuf, requirement: Requirement, flavour: Flavour) -> Result<Self> {
        let project = Self::around(folder, requirement)?;
        extension::install(flavour, &project.folder)?;
        Ok(project)
    }

    /// The project in `folder`, with whatever library it has.
    pub(crate) fn around(folder: PathBuf, requirement: Requirement) -> Result<Self> {
        let godot = locate::find(requirement)?;
        // Godot aborts when it first discovers an extension during a headless import.
        let list = folder.join(".godot/extension_list.cfg");
        let listed = fs::read_to_string(&list).unwrap_or_default();
        if !listed.contains(MANIFEST) {
            files::write(&list, &format!("res://{MANIFEST}\n{listed}"))?;
        }
        Ok(Self { godot, folder, home: TempDir::new()? })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The release template, where it lies beside Godot as in the private copy. Godot itself can stand in for one.
    pub(crate) fn template(&self) -> PathBuf {
        Some(self.godot.with_file_name("godot-template-release")).filter(|file| file.exists()).unwrap_or_else(|| {
            println!("   there is no godot-template-release beside Godot, so Godot itself is the template");
            self.godot.clone()
        })
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.godot);
        command.arg("--path").arg(&self.folder);
        command
    }

    pub(crate) fn headless_command(&self) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--no-header"]);
        command.envs(HOME_VARIABLES.iter().map(|name| (name, self.home.path())));
        command
    }

    /// Runs headless Godot to its end or to `timeout`. Judge the result with [`log::problems`].
    pub(crate) fn run_headless(&self, args: impl IntoIterator<Item: AsRef<OsStr>>, timeout: Duration) -> Result<Run> {
        let mut command = self.headless_command();
        command.args(args);
        process::capture(command, timeout, |_| None)
    }

    pub(crate) fn import(&self) -> Result<()> {
        let problems = log::problems(&self.run_headless(["--import"], IMPORT_TIMEOUT)?);
        ensure!(problems.is_empty(), "Godot cannot import the project:\n{}", problems.join("\n"));
        Ok(())
    }
}

/// Makes `res://content` reach the repository's content: a link, or a fresh copy where links are unavailable.
fn link_content(project: &Path) -> Result<()> {
    let link = project.join("content");
    let target = Path::new("..").join("content");
    if link.is_symlink() || (!link.exists() && files::symlink(&target, &link).is_ok()) {
        return Ok(());
    }
    files::remove_folder(&link)?;
    files::copy_folder(&project.join(target), &link)
}
