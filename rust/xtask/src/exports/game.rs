//! A project that has the demo and the addon's zip, and its exports.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::godot::{self, Project, Template};
use crate::platform::{ADDON, Platform};
use crate::{archive, files, package};

const EXPORT_TIMEOUT: Duration = Duration::from_secs(600);
/// What the autoloads read, from the Godot project and from the repository.
const SCRIPTS: [&str; 7] =
    ["bench", "tag_demo", "tests/abuse", "tests/combat", "tests/deck", "tests/platforms", "tests/support"];
const CONTENT: [&str; 5] =
    ["benchmarks/fights", "benchmarks/large", "content/duel", "tests/fixtures/decks", "tests/fixtures/expedition"];

pub(crate) struct Game(Project);

impl Game {
    /// With no `zip`, it builds one for this machine and the `platforms`. An `autoload` plays by itself.
    pub(crate) fn assemble(platforms: &[Platform], zip: Option<&Path>, autoload: Option<&str>) -> Result<Self> {
        ensure!(Platform::host()? == Platform::Linux, "this task runs only on x86-64 Linux");
        let (repository, source, folder) = (files::repository(), Project::source_folder(), folder().join("project"));
        files::remove_folder(&folder)?;
        let built = folder.with_file_name("cardwright.zip");
        if zip.is_none() {
            package::pack(&package::build_all(&[&[Platform::Linux], platforms].concat())?, &built, archive::FASTEST)?;
        }
        archive::unpack(zip.unwrap_or(&built), &folder)?;
        files::copy_folder(&source.join("demo"), &folder.join("demo"))?;
        files::copy_folder(&repository.join("content/demo"), &folder.join("content/demo"))?;
        let mut settings = files::read(&source.join("project.godot"))?.replace("driver/driver=\"Dummy\"", "");
        if let Some(script) = autoload {
            SCRIPTS.iter().try_for_each(|part| files::copy_folder(&source.join(part), &folder.join(part)))?;
            CONTENT.iter().try_for_each(|part| files::copy_folder(&repository.join(part), &folder.join(part)))?;
            settings += &format!("[autoload]\nPilot=\"*res://{script}\"\n");
            settings += "[application]\nrun/flush_stdout_on_print=true\n";
        }
        files::write(&folder.join("project.godot"), &settings)?;
        let project = Project::around(folder, godot::FOR_DEMO)?;
        project.import()?;
        Ok(Self(project))
    }

    pub(crate) fn tool(&self, platform: Platform) -> PathBuf {
        self.0.folder().join(ADDON).join(platform.path_of(platform.tool()))
    }

    /// Returns the program or the page. With no `template`, it takes one from Debian or builds one.
    pub(crate) fn export(&self, platform: Platform, template: Option<&Path>) -> Result<PathBuf> {
        let threads = format!("variant/thread_support={}", platform == Platform::WebThreads);
        let (system, file, options) = match platform {
            Platform::Linux => ("Linux", "demo.x86_64", ["binary_format/architecture=\"x86_64\"", ""]),
            Platform::LinuxArm => ("Linux", "demo.arm64", ["binary_format/architecture=\"arm64\"", ""]),
            Platform::Windows => ("Windows Desktop", "demo.exe", ["application/modify_resources=false", ""]),
            Platform::Web | Platform::WebThreads => {
                ("Web", "index.html", ["variant/extensions_support=true", &threads])
            }
            _ => bail!("{} cannot be run here", platform.name()),
        };
        let template = match (template, platform) {
            (Some(template), _) => std::path::absolute(template)?,
            (None, Platform::Web) => Template::Web.file()?,
            (None, Platform::WebThreads) => Template::WebThreads.file()?,
            (None, Platform::Windows) => Template::Windows.file()?,
            (None, Platform::LinuxArm) => godot::arm_system()?.join("usr/bin/godot-template-release"),
            (None, _) => self.0.template(),
        };
        let preset = format!(
            "[preset.0]\nname=\"Demo\"\nplatform={system:?}\nrunnable=false\nexport_filter=\"all_resources\"\n\
             include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\ncustom_template/release={template:?}\n{}\n",
            options.join("\n")
        );
        files::write(&self.0.folder().join("export_presets.cfg"), &preset)?;
        let into = folder().join(platform.name());
        files::remove_folder(&into)?;
        files::create_folder(&into)?;
        let game = into.join(file);
        let run =
            self.0.run_headless(["--export-release".as_ref(), "Demo".as_ref(), game.as_os_str()], EXPORT_TIMEOUT)?;
        let problems = godot::problems(&run);
        ensure!(problems.is_empty(), "the export for {} failed:\n{}", platform.name(), problems.join("\n"));
        Ok(game)
    }
}

/// Where the project, the exports and the screenshots are left.
pub(super) fn folder() -> PathBuf {
    files::repository().join("target/exports")
}
