//! The stages that check Rust.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::tally::Tally;
use crate::godot::PACKAGE;
use crate::platform::Platform;
use crate::{files, process};

/// The extension is always built alone. Cargo merges features over the selected packages, so a second selection that
/// included it would compile the `godot` crate again.
const EXTENSION: &[&str] = &["--package", PACKAGE];
const OTHERS: &[&str] = &["--workspace", "--exclude", PACKAGE];

const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) fn format(options: &[&str]) -> Result<()> {
    require_component("fmt", "rustfmt")?;
    process::run(process::cargo().args(["fmt", "--all"]).args(options))
}

pub(super) fn clippy() -> Result<()> {
    require_component("clippy", "clippy")?;
    [(OTHERS, "--all-features"), (EXTENSION, "--all-features"), (EXTENSION, "--no-default-features")]
        .into_iter()
        .try_for_each(|(packages, features)| {
            let mut cargo = process::cargo();
            cargo.arg("clippy").args(packages).args([features, "--all-targets", "--", "--deny", "warnings"]);
            process::run(&mut cargo)
        })
}

pub(super) fn test(filter: &str, tally: &mut Tally) -> Result<()> {
    for packages in [OTHERS, EXTENSION] {
        let mut cargo = process::cargo();
        cargo.arg("test").args(packages).args(["--no-fail-fast", "--", "--color=never", filter]);
        let run = process::capture(cargo, SILENCE_TIMEOUT, |line| {
            println!("{line}");
            Some(SILENCE_TIMEOUT)
        })?;
        let (passed, failures) = count(&run.output);
        let is_explained = run.succeeded() || !failures.is_empty();
        tally.add(passed, failures);
        ensure!(is_explained, "the Rust tests did not compile, crashed or hung");
    }
    Ok(())
}

/// Builds the command-line tool, unoptimised, and returns its path.
pub(crate) fn build_tool() -> Result<PathBuf> {
    // With a test among the targets, Cargo picks the features that it did for the Rust tests, and builds nothing anew.
    let mut cargo = process::cargo();
    cargo.arg("build").args(OTHERS).args(["--bin=cardwright", "--test=cli"]);
    process::artifact(&mut cargo, Platform::host()?.tool())
}

/// The number of passed tests and the names of the failed ones.
fn count(output: &str) -> (usize, Vec<String>) {
    let results = || output.lines().filter_map(|line| line.strip_prefix("test "));
    let passed =
        results().filter_map(|line| line.strip_prefix("result: ")?.split(' ').nth(1)?.parse::<usize>().ok()).sum();
    (passed, results().filter_map(|line| line.strip_suffix(" ... FAILED")).map(str::to_owned).collect())
}

fn require_component(subcommand: &str, component: &str) -> Result<()> {
    if process::read(process::cargo().args([subcommand, "--version"])).is_ok() {
        return Ok(());
    }
    process::run(Command::new("rustup").args(["component", "add", component]).current_dir(files::repository()))
        .with_context(|| format!("{component} is missing, and rustup cannot add it; install it with your toolchain"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_summed_over_test_binaries() {
        let output = "test a ... ok\ntest b::c ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n\
                      test result: ok. 12 passed; 0 failed; 0 ignored\n";
        assert_eq!(count(output), (13, vec!["b::c".to_owned()]));
    }
}
