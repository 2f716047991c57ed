//! Builds and times the two programs that play fights: the yardstick and `cardwright sim`.

use std::env::consts::EXE_SUFFIX;
use std::env::{self};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::{files, process};

const ROUNDS: usize = 5;

/// What a program printed about its fights.
pub(super) struct Played(Value);

impl Played {
    fn by(command: &mut Command) -> Result<Self> {
        Ok(Self(serde_json::from_str(&process::read(command)?).context("the output is not JSON")?))
    }

    pub(super) fn figure(&self, key: &str) -> Result<f64> {
        self.0[key].as_f64().with_context(|| format!("`{key}` is missing from {}", self.0))
    }

    /// All but the speed and the number of threads.
    pub(super) fn answers(&self) -> Vec<(&String, &Value)> {
        let fields = self.0.as_object().into_iter().flatten();
        fields.filter(|(key, _)| !["fightsPerSecond", "threads"].contains(&key.as_str())).collect()
    }

    /// By the program's own clock, which leaves out starting and loading.
    pub(super) fn microseconds_per_fight(&self) -> Result<f64> {
        Ok(1e6 / self.figure("fightsPerSecond")?)
    }
}

/// The reference duel with every rule hard-coded. Its source must never change, or ratios would not compare.
pub(super) struct Yardstick(TempDir);

impl Yardstick {
    pub(super) fn build() -> Result<Self> {
        let yardstick = Self(TempDir::new()?);
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(files::repository()).args(["-O", "rust/xtask/yardstick/yardstick.rs", "-o"]);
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
    pub encounter: &'a str,
    pub count: u32,
    pub threads: u32,
}

/// The release build of `cardwright`.
pub(super) struct Simulator(PathBuf);

impl Simulator {
    pub(super) fn build() -> Result<Self> {
        let mut cargo = process::cargo();
        cargo.args(["build", "--release", "--package", "cardwright"]);
        process::artifact(&mut cargo, &format!("cardwright{EXE_SUFFIX}")).map(Self)
    }

    pub(super) fn play(&self, Fights { package, run, encounter, count, threads }: &Fights) -> Result<Played> {
        let mut command = Command::new(&self.0);
        command.current_dir(files::repository()).args(["sim", package, "--run", run, "--encounter", encounter]);
        command.args(["--fights", &count.to_string(), "--threads", &threads.to_string()]);
        Played::by(command.args(["--seed", "1", "--json"]))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
    Within(f64, f64),
}

/// The ratio of the second time to the first, and both in words.
pub(super) fn compare_times(baseline: &Played, measured: &Played) -> Result<(f64, String)> {
    let (baseline, measured) = (baseline.microseconds_per_fight()?, measured.microseconds_per_fight()?);
    Ok((measured / baseline, format!("{measured:.2} µs a fight, against {baseline:.3} µs")))
}

/// Prints each round's ratio and note, and then the median against `target`.
pub(super) fn report_rounds(target: Target, mut round: impl FnMut() -> Result<(f64, String)>) -> Result<()> {
    let mut ratios = Vec::new();
    for number in 1..=ROUNDS {
        let (ratio, note) = round()?;
        println!("round {number}  {ratio:5.2}x  ({note})");
        ratios.push(ratio);
    }
    println!("{}", verdict(ratios, target));
    Ok(())
}

fn verdict(mut ratios: Vec<f64>, target: Target) -> String {
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    let figures = format!("median   {median:5.2}x  ({least:.2} to {most:.2})");
    let (words, is_met) = match target {
        Target::None => return figures,
        Target::AtMost(most) => (format!("at most {most}x"), median <= most),
        Target::AtLeast(least) => (format!("at least {least}x"), median >= least),
        Target::Within(least, most) => (format!("{least}x to {most}x"), (least..=most).contains(&median)),
    };
    format!("{figures}  target {words} {}", if is_met { "met" } else { "MISSED" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_decides_whether_a_target_is_met() {
        let judge = |target| verdict(vec![90.0, 12.0, 11.0, 14.0, 13.0], target);
        assert_eq!(judge(Target::AtMost(13.0)), "median   13.00x  (11.00 to 90.00)  target at most 13x met");
        for missed in [Target::AtMost(12.5), Target::AtLeast(13.5), Target::Within(11.0, 12.0)] {
            assert!(judge(missed).ends_with("MISSED"));
        }
    }
}
