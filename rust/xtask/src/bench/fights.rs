//! Builds and times the two programs that play fights: the yardstick and `cardwright sim`.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, Stdio};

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

/// The release build of `cardwright`.
pub(super) struct Simulator(PathBuf);

impl Simulator {
    pub(super) fn build() -> Result<Self> {
        let mut cargo = process::cargo();
        cargo.args(["build", "--release", "--package", "cardwright", "--message-format=json-render-diagnostics"]);
        process::read(cargo.stderr(Stdio::inherit()))?
            .lines()
            .find_map(|line| Some(Self(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into())))
            .context("cargo reported no program")
    }

    /// On one thread. `package` is relative to the repository.
    pub(super) fn play(&self, package: &str, encounter: &str, fights: u32) -> Result<Played> {
        let mut command = Command::new(&self.0);
        command.current_dir(files::repository()).args(["sim", package, "--encounter", encounter]);
        Played::by(command.args(["--fights", &fights.to_string(), "--seed", "1", "--threads", "1", "--json"]))
    }
}

/// Prints each round's ratio of the second time to the first, and then the median against `target`.
pub(super) fn report_ratio(target: f64, mut round: impl FnMut() -> Result<(Played, Played)>) -> Result<()> {
    let mut ratios = Vec::new();
    for number in 1..=ROUNDS {
        let (baseline, measured) = round()?;
        let (baseline, measured) = (baseline.microseconds_per_fight()?, measured.microseconds_per_fight()?);
        println!("round {number}  {:5.1}x  ({measured:.2} µs a fight, {baseline:.3} µs)", measured / baseline);
        ratios.push(measured / baseline);
    }
    println!("{}", verdict(ratios, target));
    Ok(())
}

fn verdict(mut ratios: Vec<f64>, target: f64) -> String {
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    let verdict = if median <= target { "met" } else { "MISSED" };
    format!("median   {median:5.1}x  ({least:.1} to {most:.1})  target {target}x {verdict}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_decides_whether_a_target_is_met() {
        let ratios = vec![90.0, 12.0, 11.0, 14.0, 13.0];
        assert_eq!(verdict(ratios.clone(), 13.0), "median    13.0x  (11.0 to 90.0)  target 13x met");
        assert!(verdict(ratios, 12.5).ends_with("MISSED"));
    }
}
