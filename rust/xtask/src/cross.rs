//! `cargo xtask cross`: the same runs on this machine, on aarch64 under QEMU and on wasm32 under Node.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{cache, files, process};

/// The oldest Rust that the project supports, so that the compilers differ too.
const RUST: &str = "1.94.0";
const AARCH64: &str = "aarch64-unknown-linux-gnu";
const WASM32: &str = "wasm32-unknown-unknown";
/// The prefix of conda-forge's aarch64 tools, and the folder of their system libraries.
const AARCH64_TOOLS: &str = "aarch64-conda-linux-gnu";
const FIXTURE: &str = "tests/fixtures/parity/runs.txt";

/// Gives the module its input and takes its output, a byte at a time.
const WASM_HOST: &str = "
    const fs = require('fs'), input = fs.readFileSync(0), output = [];
    let position = 0;
    const host = { read_byte: () => input[position++] ?? -1, write_byte: byte => output.push(byte) };
    const instance = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(process.argv[1])), { host });
    try { instance.exports.main(); } catch (error) { console.error(Buffer.from(output).toString()); throw error; }
    process.stdout.write(Buffer.from(output));";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Build with optimisation
    #[arg(long)]
    release: bool,
    /// Also compare every scenario, which takes minutes under emulation
    #[arg(long)]
    scenarios: bool,
}

pub(crate) fn run(&Options { release, scenarios }: &Options) -> Result<()> {
    let (tools, scope) = (toolchain()?, scenarios.then_some("--scenarios"));
    let native = build(process::cargo(), None, release)?;
    let expected = process::read(Command::new(&native).args(scope))?;
    let (pinned, compared) = expected.split_once("\n\n").context("the report has no second part")?;
    let fixture = files::repository().join(FIXTURE);
    if std::env::var_os("CARDWRIGHT_REWRITE_PARITY").is_some() {
        files::write(&fixture, &format!("{pinned}\n"))?;
    }
    compare(&fs::read_to_string(fixture)?, pinned).with_context(|| format!("this machine differs from {FIXTURE}"))?;
    let (runs, others) = (pinned.lines().count(), compared.lines().count() - pinned.lines().count());
    println!("{}: {runs} runs match {FIXTURE}", std::env::consts::ARCH);

    let mut qemu = Command::new(tools.join("bin/qemu-execve-aarch64"));
    qemu.arg("-L").arg(tools.join(AARCH64_TOOLS).join("sysroot"));
    // The unwinder lies with the compiler, and not among the system libraries.
    let gcc = tools.join(format!("bin/{AARCH64_TOOLS}-gcc"));
    let unwinder = process::read(Command::new(gcc).arg("-print-file-name=libgcc_s.so.1"))?;
    qemu.arg("-E").arg(format!("LD_PRELOAD={}", unwinder.trim()));
    qemu.arg(build(cross_cargo(&tools), Some(AARCH64), release)?).args(scope);
    let (module, input) = (build(cross_cargo(&tools), Some(WASM32), release)?, native.with_extension("json"));
    files::write(&input, &process::read(Command::new(&native).arg("--pack").args(scope))?)?;
    let mut node = Command::new(tools.join("bin/node"));
    node.args(["--eval", WASM_HOST]).arg(module.with_extension("wasm")).stdin(File::open(input)?);
    for (name, mut command) in [("aarch64", qemu), ("wasm32", node)] {
        compare(&expected, &process::read(&mut command)?).with_context(|| format!("{name} differs"))?;
        println!("{name}: agrees on those, and on {others} others");
    }
    Ok(())
}

fn compare(expected: &str, actual: &str) -> Result<()> {
    if let Some((expected, actual)) = expected.lines().zip(actual.lines()).find(|(one, other)| one != other) {
        bail!("expected\n  {expected}\nbut got\n  {actual}");
    }
    ensure!(expected.lines().count() == actual.lines().count(), "it has another number of lines");
    Ok(())
}

fn build(mut cargo: Command, target: Option<&str>, release: bool) -> Result<PathBuf> {
    let folder = files::repository().join(if target.is_some() { "target/cross" } else { "target" });
    cargo.args(["build", "--package", "cardwright-stress", "--bin", "golden", "--target-dir"]).arg(&folder);
    cargo.args(target.into_iter().flat_map(|target| ["--target", target])).args(release.then_some("--release"));
    // With the tests' features, the engine that they have built here is not compiled again.
    cargo.args(target.is_none().then_some("--test=stress"));
    process::run(&mut cargo)?;
    Ok(folder.join(target.unwrap_or_default()).join(if release { "release/golden" } else { "debug/golden" }))
}

pub(crate) fn cross_cargo(tools: &Path) -> Command {
    let (mut cargo, bin) = (Command::new(tools.join("bin/cargo")), tools.join("bin"));
    let tool = |name| bin.join(format!("{AARCH64_TOOLS}-{name}"));
    cargo.current_dir(files::repository()).env("RUSTC", bin.join("rustc"));
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    cargo.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
    cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", tool("gcc"));
    cargo.env(format!("CC_{AARCH64}"), tool("gcc")).env(format!("AR_{AARCH64}"), tool("ar"));
    cargo
}

/// rustup's own targets would still need a linker, an emulator and Node. conda-forge has them all, and needs no root.
pub(crate) fn toolchain() -> Result<PathBuf> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this task runs only on x86-64 Linux");
    let folder = cache::folder(&format!("cross-{RUST}"))?;
    let tools = folder.join("tools");
    let install = || {
        eprintln!("Installing about 2.5 GB of tools from conda-forge into {}", folder.display());
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]).arg(&tools);
        micromamba.args([format!("rust={RUST}"), format!("rust-std-{AARCH64}"), format!("rust-std-{WASM32}")]);
        // `package` builds a standard library for Windows from this.
        micromamba.arg(format!("rust-src={RUST}"));
        process::read(micromamba.args(["gcc_impl_linux-aarch64", "qemu-execve-aarch64", "nodejs"])).map(drop)
    };
    cache::ensure(&folder, || process::read(Command::new(tools.join("bin/rustc")).arg("--version")).is_ok(), install)
        .context("cannot install the other platforms' tools, which takes `micromamba` on the PATH")?;
    Ok(tools)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_missing_or_extra_line_is_a_difference() {
        compare("a\nb\n", "a\nb").unwrap();
        assert!(["a\nc", "a", "a\nb\nc", ""].iter().all(|actual| compare("a\nb\n", actual).is_err()));
    }
}
