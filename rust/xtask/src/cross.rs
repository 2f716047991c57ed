//! `cargo xtask cross`: the same runs on this machine, on aarch64 under QEMU and on wasm32 under Node.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::package::Toolchain;
use crate::platform::Platform;
use crate::{files, process, tools};

const WASM32: &str = "wasm32-unknown-unknown";
const GOLDEN: [&str; 2] = ["--package=cardwright-stress", "--bin=golden"];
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
    let (profile, scope) = (if release { "release" } else { "dev" }, scenarios.then_some("--scenarios"));
    let mut cargo = process::cargo();
    // With the tests' features, the engine that they have built here is not compiled again.
    let native =
        process::artifact(cargo.args(["build", "--profile", profile, "--test=stress"]).args(GOLDEN), "golden")?;
    let expected = process::read(Command::new(&native).args(scope))?;
    let (pinned, compared) = expected.split_once("\n\n").context("the report has no second part")?;
    let fixture = files::repository().join(FIXTURE);
    if std::env::var_os("CARDWRIGHT_REWRITE_PARITY").is_some() {
        files::write(&fixture, &format!("{pinned}\n"))?;
    }
    compare(&fs::read_to_string(fixture)?, pinned).with_context(|| format!("this machine differs from {FIXTURE}"))?;
    let (runs, others) = (pinned.lines().count(), compared.lines().count() - pinned.lines().count());
    println!("{}: {runs} runs match {FIXTURE}", std::env::consts::ARCH);

    let build = |toolchain: Toolchain| {
        let (mut cargo, folder) = toolchain.command("build", profile);
        process::run(cargo.args(GOLDEN)).map(|()| folder.join("golden"))
    };
    let (arm, mut qemu) = (Platform::LinuxArm, Command::new(tools::QEMU.program("qemu-execve-aarch64")?));
    qemu.arg("-L").arg(tools::LINUX_ARM.folder()?.join("aarch64-conda-linux-gnu/sysroot"));
    // The unwinder lies with the compiler, and not among the system libraries.
    let gcc = tools::LINUX_ARM.program("aarch64-conda-linux-gnu-gcc")?;
    let unwinder = process::read(Command::new(gcc).arg("-print-file-name=libgcc_s.so.1"))?;
    qemu.arg("-E").arg(format!("LD_PRELOAD={}", unwinder.trim()));
    qemu.arg(build(Toolchain::new(arm, arm.targets()[0])?)?).args(scope);
    let (module, input) = (build(Toolchain::without_linker(Platform::Web, WASM32)?)?, native.with_extension("json"));
    files::write(&input, &process::read(Command::new(&native).arg("--pack").args(scope))?)?;
    let mut node = Command::new(tools::NODE.program("node")?);
    node.args(["--eval", WASM_HOST]).arg(module.with_extension("wasm")).stdin(File::open(input)?);
    for (name, mut command) in [("aarch64", qemu), ("wasm32", node)] {
        compare(&expected, &process::read(&mut command)?).with_context(|| format!("{name} differs"))?;
        println!("{name}: agrees on those, and on {others} others");
    }
    Ok(())
}

pub(crate) fn compare(expected: &str, actual: &str) -> Result<()> {
    if let Some((expected, actual)) = expected.lines().zip(actual.lines()).find(|(one, other)| one != other) {
        bail!("expected\n  {expected}\nbut got\n  {actual}");
    }
    ensure!(expected.lines().count() == actual.lines().count(), "it has another number of lines");
    Ok(())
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
