//! Builds and times the two programs that play fights: the yardstick and `cardwright sim`.

use std::env::consts::EXE_SUFFIX;
use std::env::{self};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::{archive, cache, files, process};

/// What a program printed about its fights.
pub(super) struct Played(Value);

impl Played {
    fn by(command: &mut Command) -> Result<Self> {
        Ok(Self(serde_json::from_str(&process::read(command)?).context("the output is not JSON")?))
    }

    pub(super) fn figure(&self, key: &str) -> Result<f64> {
        self.0[key].as_f64().with_context(|| format!("`{key}` is missing from {}", self.0))
    }

    /// All but the speed, the number of threads and the content's revision.
    pub(super) fn answers(&self) -> Vec<(&String, &Value)> {
        let fields = self.0.as_object().into_iter().flatten();
        fields.filter(|(key, _)| !["fightsPerSecond", "threads", "revision"].contains(&key.as_str())).collect()
    }

    /// By the program's own clock, which leaves out starting and loading.
    pub(super) fn microseconds_per_fight(&self) -> Result<f64> {
        Ok(1e6 / self.figure("fightsPerSecond")?)
    }

    pub(super) fn microseconds_per_command(&self) -> Result<f64> {
        // A report of whole runs gives the commands of a run, and the speed of a fight.
        let fights = self.figure("fights")?;
        let commands = self.figure("meanCommands")? * self.figure("runs").unwrap_or(fights);
        Ok(self.microseconds_per_fight()? * fights / commands)
    }
}

/// A reference game with every rule hard-coded. Its source must never change, or ratios would not compare.
pub(super) struct Yardstick(TempDir);

impl Yardstick {
    pub(super) fn build(name: &str) -> Result<Self> {
        let yardstick = Self(TempDir::new()?);
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(files::repository()).args([
            "-O",
            "--edition=2021",
            &format!("rust/xtask/yardstick/{name}.rs"),
            "-o",
        ]);
        process::run(rustc.arg(yardstick.program()))?;
        Ok(yardstick)
    }

    fn program(&self) -> PathBuf {
        self.0.path().join(format!("yardstick{EXE_SUFFIX}"))
    }

    pub(super) fn play(&self, fights: u32) -> Result<Played> {
        Played::by(Command::new(self.program()).arg(fights.to_string()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Fights<'a> {
    /// Relative to the repository.
    pub package: &'a str,
    pub run: &'a str,
    /// Without one, whole runs are played.
    pub encounter: Option<&'a str>,
    pub bot: &'a str,
    pub count: u32,
    pub threads: u32,
}

impl<'a> Fights<'a> {
    /// By the random bot, on one thread.
    pub(super) const fn of(package: &'a str, run: &'a str, encounter: &'a str, count: u32) -> Self {
        Self { package, run, encounter: Some(encounter), bot: "random", count, threads: 1 }
    }
}

/// The release build of `cardwright`.
pub(super) struct Simulator(PathBuf);

impl Simulator {
    /// Of the working tree.
    pub(super) fn build() -> Result<Self> {
        Self::build_with(&mut process::cargo())
    }

    fn build_with(cargo: &mut Command) -> Result<Self> {
        cargo.args(["build", "--release", "--package", "cardwright"]);
        process::artifact(cargo, &format!("cardwright{EXE_SUFFIX}")).map(Self)
    }

    /// The program in that file, or else a build of that git revision, which is cached.
    pub(super) fn named(file_or_revision: &str) -> Result<Self> {
        if Path::new(file_or_revision).is_file() {
            return Ok(Self(path::absolute(file_or_revision)?));
        }
        let commit = process::read(git().args(["rev-parse", "--verify", &format!("{file_or_revision}^{{commit}}")]))
            .with_context(|| format!("`{file_or_revision}` is neither a file nor a revision of this repository"))?;
        let folder = cache::folder(&format!("cardwright-{}", commit.trim()))?;
        let program = folder.join(format!("cardwright{EXE_SUFFIX}"));
        cache::ensure(&folder, || program.is_file(), || Self::build_commit(commit.trim(), &program))?;
        Ok(Self(program))
    }

    fn build_commit(commit: &str, program: &Path) -> Result<()> {
        let scratch = TempDir::new()?;
        let [zip, source, target] = ["source.zip", "source", "target"].map(|name| scratch.path().join(name));
        process::run(git().args(["archive", commit, "--output"]).arg(&zip))?;
        archive::unpack(&zip, &source)?;
        let built = Self::build_with(process::cargo().current_dir(source).env("CARGO_TARGET_DIR", target))?;
        files::copy(&built.0, program)
    }

    pub(super) fn play(&self, Fights { package, run, encounter, bot, count, threads }: &Fights) -> Result<Played> {
        let mut command = Command::new(&self.0);
        command.current_dir(files::repository()).args(["sim", package, "--run", run, "--bot", bot]);
        match encounter {
            Some(encounter) => command.args(["--encounter", encounter, "--fights", &count.to_string()]),
            None => command.args(["--runs", &count.to_string()]),
        };
        Played::by(command.args(["--threads", &threads.to_string(), "--seed", "1", "--json"]))
    }
}

fn git() -> Command {
    let mut command = Command::new("git");
    command.current_dir(files::repository());
    command
}

/// The ratio of the second time to the first, and both in words.
pub(super) fn compare_times(baseline: &Played, measured: &Played) -> Result<(f64, String)> {
    let (baseline, measured) = (baseline.microseconds_per_fight()?, measured.microseconds_per_fight()?);
    Ok((measured / baseline, format!("{measured:.2} µs a fight, against {baseline:.3} µs")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_command_is_timed_alike_in_fights_and_in_whole_runs() {
        // Both take one second for 4,000 commands.
        let fights = json!({ "runs": null, "fights": 200, "meanCommands": 20, "fightsPerSecond": 200 });
        let runs = json!({ "runs": 50, "fights": 200, "meanCommands": 80, "fightsPerSecond": 200 });
        for report in [fights, runs] {
            assert_eq!(Played(report).microseconds_per_command().unwrap(), 250.0);
        }
    }
}
