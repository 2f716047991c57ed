//! `cargo xtask fuzz`: the targets of `rust/stress` under libFuzzer, on stable Rust.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{files, process};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";
/// The timeout is for an input that never ends; the program itself tells which are slow.
const OPTIONS: [&str; 5] =
    ["-rss_limit_mb=2048", "-timeout=600", "-report_slow_units=600", "-len_control=0", "-reload=0"];

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Target {
    /// Packages and scenario files, played by a bot if they compile
    Content,
    /// Formulas, in each kind of place
    Formula,
    /// Saves, with their checksums mended
    Save,
    /// Streams of tag packets
    Packet,
    /// Packets of a match, at the host and at a client
    Match,
    /// Tag files, and saves of tag holders
    TagFile,
    /// Loadout files, with which a run then starts
    Loadout,
    /// Shards of a simulation, merged and reported
    Shard,
    /// Sheets of cards, edited and exported if they compile
    Sheet,
    /// Whole games made at random, played by a bot
    Generated,
}

impl Target {
    fn longest_input(self) -> u32 {
        match self {
            Self::Content | Self::Save | Self::TagFile | Self::Shard | Self::Match => 32 << 10,
            Self::Formula | Self::Loadout | Self::Sheet => 4200,
            Self::Packet => 512,
            Self::Generated => 8,
        }
    }

    /// The seconds that one input may take. A generated game is a hundred commands, each played several times over.
    fn patience(self) -> &'static str {
        if let Self::Generated = self { "30" } else { "10" }
    }
}

pub(crate) fn run(chosen: &[Target], minutes: f64) -> Result<()> {
    let root = files::repository().join("target/fuzz");
    let program = build(&root)?;
    let mut finds = 0;
    for target in if chosen.is_empty() { Target::value_variants() } else { chosen } {
        let name = target.to_possible_value().context("a target has no name")?.get_name().to_owned();
        let folder = root.join("work").join(&name);
        println!("== {name}, logging to {}", folder.join("log").display());
        let mut command = Command::new(&program);
        command.env("FUZZ_TARGET", &name).env("FUZZ_SECONDS", format!("{:.0}", minutes * 60.0));
        command.env("FUZZ_PATIENCE", target.patience());
        finds += fuzz(command.arg(format!("-max_len={}", target.longest_input())), &folder)?;
    }
    ensure!(finds == 0, "{finds} inputs panic, hang or break an invariant");
    Ok(())
}

/// Naming the target keeps the coverage flags away from build scripts.
fn build(root: &Path) -> Result<PathBuf> {
    let host = process::read(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let mut cargo = process::cargo();
    cargo.args(["build", "--profile", "fuzz", "--package", "cardwright-stress", "--bin", "fuzz"]);
    cargo.args(["--features", "fuzzer,libfuzzer-sys/link_libfuzzer", "--target", host.trim(), "--target-dir"]);
    process::run(cargo.arg(root).env("RUSTFLAGS", COVERAGE)).context("libFuzzer needs a C++ compiler")?;
    Ok(root.join(host.trim()).join("fuzz/fuzz"))
}

/// Returns the number of finds. The corpus stays for the next run, which begins by trying the last run's finds again.
fn fuzz(command: &mut Command, folder: &Path) -> Result<usize> {
    let [corpus, finds, summary, log] = ["corpus", "finds", "summary", "log"].map(|name| folder.join(name));
    let inputs = || files::list(&finds).map(|names| names.into_iter().filter(|name| !name.ends_with(".txt")));
    files::create_folder(&corpus)?;
    for name in inputs().into_iter().flatten() {
        files::copy(&finds.join(&name), &corpus.join(name))?;
    }
    files::remove_folder(&finds)?;
    files::create_folder(&finds)?;
    _ = fs::remove_file(&summary);

    command.env("FUZZ_FOLDER", folder).args(OPTIONS).arg(&corpus).stderr(File::create(&log)?);
    command.args([format!("-stop_file={}", summary.display()), format!("-artifact_prefix={}/", finds.display())]);
    let status = command.status()?;

    let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let edges = log.rsplit_once(" cov: ").and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("no");
    let summary = fs::read_to_string(summary).unwrap_or_else(|_| format!("it stopped early, with {status}"));
    println!("{summary}, {edges} edges covered");
    let found: Vec<_> = inputs()?.map(|name| finds.join(name)).collect();
    for input in &found {
        let cause = fs::read_to_string(input.with_added_extension("txt")).unwrap_or("see the log".to_owned());
        println!("{}: {cause:.400}", input.display());
    }
    ensure!(status.success() || !found.is_empty(), "the fuzzer ended with {status}");
    Ok(found.len())
}
