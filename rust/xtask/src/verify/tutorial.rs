//! Follows a tutorial in an empty project outside the checkout, with nothing but the zip.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::page::{self, Step};
use crate::godot::{self, Project};
use crate::platform::{ADDON, Platform};
use crate::{archive, files, process};

pub(super) const FIRST_FIGHT: &str = "docs/tutorial.md";
/// Takes the page and the zip.
type Follow = fn(&str, &Path) -> Result<()>;
pub(crate) const ALL: [(&str, Follow); 2] = [(FIRST_FIGHT, first_fight), ("docs/tutorial-tags.md", tags)];

const TIMEOUT: Duration = Duration::from_secs(300);
/// Does what the reader does with the mouse, and prints what came of it after [`MARKER`].
const PLAYER: &str = "tests/tutorial/player.gd";
const MARKER: &str = "@@player ";
/// The tutorial's preset is for this platform.
const EXPORTED_ON: Platform = Platform::Linux;

fn tags(page: &str, zip: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    follow(page, zip, &scratch.path().join("project")).map(drop)
}

/// Also plays the fight in the project, and then in the exported game, moved and with the project gone.
fn first_fight(page: &str, zip: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("project");
    files::copy(&Project::source_folder().join(PLAYER), &folder.join("player.gd"))?;
    append(&folder.join("project.godot"), "[autoload]\nPlayer=\"*res://player.gd\"\n")?;
    files::create_folder(&scratch.path().join("build"))?;
    let project = follow(page, zip, &folder)?;

    let mut editor = project.headless_command();
    editor.arg("--editor");
    let revision = report(editor).context("in the editor")?["revision"].clone();
    let fight = report(project.headless_command()).context("in the project")?;
    ensure!(revision.as_str().is_some_and(|hash| hash.len() == 64), "the editor has the revision {revision}");
    ensure!(fight["revision"] == revision && fight["outcome"] == "victory", "the editor has {revision}, but: {fight}");
    if Platform::host()? != EXPORTED_ON {
        println!("   the export is tried only on {}", EXPORTED_ON.name());
        return Ok(());
    }

    let elsewhere = tempfile::tempdir()?;
    let moved = elsewhere.path().join("moved game");
    fs::rename(scratch.path().join("build"), &moved)?;
    scratch.close()?;
    let shipped = files::list(&moved)?;
    let notices = ["LICENSE", "RUST-NOTICES.html", "THIRD-PARTY-NOTICES.txt"];
    let expected = notices.map(|notice| format!("cardwright-licences/{notice}")).into_iter();
    let expected = expected.chain(["game.pck", "game.x86_64", EXPORTED_ON.library()].map(str::to_owned));
    ensure!(shipped.iter().cloned().eq(expected), "the export wrote {shipped:?}");
    let mut game = Command::new(moved.join("game.x86_64"));
    game.arg("--headless").current_dir(&elsewhere).env("XDG_DATA_HOME", elsewhere.path());
    let exported = report(game).context("in the exported game")?;
    ensure!(exported == fight, "the project played {fight}, but the exported game {exported}");
    Ok(())
}

fn follow(page: &str, zip: &Path, folder: &Path) -> Result<Project> {
    append(&folder.join("project.godot"), "")?;
    archive::unpack(zip, folder)?;
    let project = Project::around(folder.to_owned(), godot::FOR_TESTS)?;
    let (host, mut is_imported) = (Platform::host()?, false);
    for step in page::steps(&files::read(&files::repository().join(page))?)? {
        let (words, prints) = match step {
            Step::Run { words, prints } => (words, prints),
            Step::Write { file, text } => {
                append(&folder.join(file), &text)?;
                is_imported = false;
                continue;
            }
        };
        let is_export = words.iter().any(|word| word.starts_with("--export"));
        let mut command = match words[0].as_str() {
            "cardwright" => Command::new(folder.join(ADDON).join(host.path_of(host.tool()))),
            "godot" if is_export && host != EXPORTED_ON => continue,
            "godot" => project.headless_command(),
            other => bail!("the page runs `{other}`"),
        };
        if is_export {
            let template = format!("custom_template/release={:?}\n", project.template());
            append(&folder.join("export_presets.cfg"), &template)?;
        } else if words[0] == "godot" && !std::mem::replace(&mut is_imported, true) {
            // The reader has the editor open, which does this unasked.
            project.import()?;
        }
        command.args(&words[1..]).current_dir(folder);
        run(command).and_then(|output| page::expect(&prints, &output)).context(words.join(" "))?;
    }
    Ok(project)
}

fn append(path: &Path, text: &str) -> Result<()> {
    let start = if path.ends_with("project.godot") { "config_version=5\n" } else { "" };
    files::write(path, &(files::read(path).unwrap_or(start.to_owned()) + text))
}

fn report(mut command: Command) -> Result<Value> {
    command.args(["--", "--play"]);
    let output = run(command)?;
    let report = output.lines().find_map(|line| line.strip_prefix(MARKER));
    Ok(serde_json::from_str(report.with_context(|| format!("nothing was played:\n{output}"))?)?)
}

/// A newcomer should not meet so much as a warning.
fn run(command: Command) -> Result<String> {
    let mut run = process::capture(command, TIMEOUT, |_| None)?;
    run.output = run.output.split_inclusive('\n').filter(|line| !line.contains(godot::TEMPLATE_FAULT)).collect();
    let is_clean = godot::problems(&run).is_empty() && !run.output.contains("WARNING");
    ensure!(is_clean, "{}\n{}", godot::ending_problem(&run).unwrap_or("it complained:".to_owned()), run.output);
    Ok(run.output)
}
