//! Compilers and emulators from conda-forge, each installed in the cache when a task first needs it.
//!
//! rustup's own targets would still need a linker, a C compiler and an emulator. conda-forge has them all, and needs no
//! root.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::{cache, process};

/// Packages that are installed together, by a name for their folder.
#[derive(Clone, Copy)]
pub(crate) struct Tools(&'static str, &'static [&'static str]);

/// The oldest Rust that the project supports. A target with no standard library here builds one from the source.
pub(crate) const RUST: Tools = Tools(
    "rust",
    &[
        "rust=1.94.0",
        "rust-src=1.94.0",
        "rust-std-aarch64-unknown-linux-gnu",
        "rust-std-aarch64-apple-darwin",
        "rust-std-x86_64-apple-darwin",
        "rust-std-wasm32-unknown-unknown",
    ],
);
/// The system libraries set the oldest glibc that the results run on. Godot's own builds need the same.
pub(crate) const LINUX: Tools = Tools("linux", &["gcc_impl_linux-64=14", "sysroot_linux-64=2.28"]);
pub(crate) const LINUX_ARM: Tools = Tools("linux-arm", &["gcc_impl_linux-aarch64=14", "sysroot_linux-aarch64=2.28"]);
pub(crate) const MINGW: Tools = Tools("mingw", &["gxx_impl_win-64=14"]);
/// It brings LLVM's compiler and tools, which also serve for Apple's systems.
pub(crate) const EMSCRIPTEN: Tools = Tools("emscripten", &["emscripten=4.0.9"]);
/// The older one that comes with Emscripten cannot optimise what this Rust writes.
pub(crate) const BINARYEN: Tools = Tools("binaryen", &["binaryen=121"]);
/// Only for its description of macOS's C library, which takes the place of Apple's SDK.
pub(crate) const ZIG: Tools = Tools("zig", &["zig=0.15.2"]);
pub(crate) const QEMU: Tools = Tools("qemu", &["qemu-execve-aarch64"]);
pub(crate) const NODE: Tools = Tools("node", &["nodejs"]);
pub(crate) const SCONS: Tools = Tools("scons", &["scons=4.10"]);
pub(crate) const ACTIONLINT: Tools = Tools("actionlint", &["actionlint", "shellcheck"]);

impl Tools {
    /// Their folder, after installing them if need be.
    pub(crate) fn folder(self) -> Result<PathBuf> {
        let Self(name, packages) = self;
        ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "the {name} tools run only on x86-64 Linux");
        // A changed list gets a folder of its own.
        let hash = Sha256::digest(packages.join(" "));
        let folder = cache::folder(&format!("{name}-{:02x}{:02x}", hash[0], hash[1]))?;
        let tools = folder.join("tools");
        let install = || {
            eprintln!("Installing {} from conda-forge into {}", packages.join(", "), folder.display());
            let mut micromamba = Command::new("micromamba");
            micromamba.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
            process::read(micromamba.arg(&tools).args(packages)).map(drop)
        };
        cache::ensure(&folder, || tools.join("bin").is_dir(), install)
            .with_context(|| format!("cannot install the {name} tools, which takes `micromamba` on the PATH"))?;
        Ok(tools)
    }

    pub(crate) fn program(self, name: &str) -> Result<PathBuf> {
        Ok(self.folder()?.join("bin").join(name))
    }

    /// Lets `command` find these programs by name, before any others.
    pub(crate) fn put_on_path(self, command: &mut Command) -> Result<()> {
        let set = command.get_envs().find_map(|(name, value)| value.filter(|_| name == "PATH").map(ToOwned::to_owned));
        let before = set.or_else(|| env::var_os("PATH")).unwrap_or_default();
        let folders = [self.folder()?.join("bin")].into_iter().chain(env::split_paths(&before));
        command.env("PATH", env::join_paths(folders)?);
        Ok(())
    }
}

/// Lets `command` run `emcc`.
pub(crate) fn use_emscripten(command: &mut Command) -> Result<()> {
    command.env("EM_BINARYEN_ROOT", BINARYEN.folder()?);
    EMSCRIPTEN.put_on_path(command)
}
