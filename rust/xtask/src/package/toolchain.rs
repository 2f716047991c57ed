//! How Cargo is set up to build for each target.
//!
//! On x86-64 Linux the tools come from conda-forge, so that a library does not depend on the machine that built it.
//! Elsewhere they are the machine's own, and build for its own system.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::platform::Platform;
use crate::tools::{self, Tools};
use crate::{files, process};

/// The oldest versions that Godot's own templates run on.
const OLDEST_MACOS: &str = "11.0";
const OLDEST_IOS: &str = "14.0";
const OLDEST_ANDROID_API: u32 = 24;

pub(crate) struct Toolchain {
    target: &'static str,
    cargo: Command,
    flags: Vec<String>,
}

impl Toolchain {
    /// Installs what it can of the tools. The error says what is missing.
    pub(crate) fn new(platform: Platform, target: &'static str) -> Result<Self> {
        let mut toolchain = Self::without_linker(platform, target)?;
        match (Platform::host()?, platform) {
            (Platform::Linux, Platform::Linux) => toolchain.use_gcc(tools::LINUX, "x86_64-conda-linux-gnu")?,
            (Platform::Linux, Platform::LinuxArm) => toolchain.use_gcc(tools::LINUX_ARM, "aarch64-conda-linux-gnu")?,
            (Platform::Linux, Platform::Windows) => toolchain.use_gcc(tools::MINGW, "x86_64-w64-mingw32")?,
            (Platform::Linux, Platform::Macos) => toolchain.use_lld()?,
            (Platform::Linux, Platform::Web | Platform::WebThreads) => toolchain.use_emscripten(platform)?,
            (Platform::Linux, Platform::AndroidArm | Platform::Android) => toolchain.use_ndk()?,
            // Players then need no Visual C++ runtime.
            (Platform::Windows | Platform::WindowsArm, Platform::Windows | Platform::WindowsArm) => {
                toolchain.add_flags("-Ctarget-feature=+crt-static");
            }
            (Platform::Macos, Platform::Macos | Platform::Ios) | (Platform::LinuxArm, Platform::LinuxArm) => {}
            (_, Platform::Ios) => bail!("ios is built on macOS, with Xcode"),
            (_, Platform::WindowsArm) => bail!("{} is built on Windows, with Visual Studio", platform.name()),
            _ => bail!("{} is built on x86-64 Linux", platform.name()),
        }
        Ok(toolchain)
    }

    /// Enough to compile Rust, but not C, and not to link.
    pub(crate) fn without_linker(platform: Platform, target: &'static str) -> Result<Self> {
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
        let mut toolchain = Self { target, cargo: process::cargo(), flags: Vec::new() };
        toolchain.hide(&files::repository(), ".");
        // A machine that has built this task has the crates already.
        for registry in
            std::fs::read_dir(cargo_home.unwrap_or_default().join("registry").join("src")).into_iter().flatten()
        {
            toolchain.hide(&registry?.path(), "crates");
        }
        let rust = rust()?;
        toolchain.hide(&rust.join("lib/rustlib/src"), "toolchain");
        if Platform::host()? == Platform::Linux {
            toolchain.cargo = Command::new(rust.join("bin/cargo"));
            toolchain.cargo.current_dir(files::repository()).env("RUSTC", rust.join("bin/rustc"));
            toolchain.cargo.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
        }
        if !rust.join("lib/rustlib").join(target).is_dir() {
            ensure!(Platform::host()? == Platform::Linux, "{} needs `rustup target add {target}`", platform.name());
            toolchain.cargo.env("RUSTC_BOOTSTRAP", "1").args(match platform.is_web() {
                true => &["-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"][..],
                false => &["-Zbuild-std=std,panic_unwind"],
            });
        }
        toolchain.cargo.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS).env("IPHONEOS_DEPLOYMENT_TARGET", OLDEST_IOS);
        Ok(toolchain)
    }

    /// Cargo with its `verb`, such as `build`, and the folder that the results will be in.
    pub(crate) fn command(mut self, verb: &str, profile: &str) -> (Command, PathBuf) {
        let folder = files::repository().join("target/cross");
        self.cargo.args([verb, "--locked", "--profile", profile, "--target", self.target, "--target-dir"]).arg(&folder);
        self.cargo.env("CARGO_ENCODED_RUSTFLAGS", self.flags.join("\x1f"));
        self.cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        (self.cargo, folder.join(self.target).join(if profile == "dev" { "debug" } else { profile }))
    }

    /// Panic messages would otherwise name the builder's own folders.
    fn hide(&mut self, folder: &Path, name: &str) {
        self.flags.push(format!("--remap-path-prefix={}={name}", folder.display()));
    }

    fn add_flags(&mut self, flags: &str) {
        self.flags.extend(flags.split_whitespace().map(str::to_owned));
    }

    /// For the C in our dependencies.
    fn use_compiler(&mut self, compiler: impl AsRef<OsStr>, archiver: impl AsRef<OsStr>) {
        self.cargo.env(format!("CC_{}", self.target), compiler).env(format!("AR_{}", self.target), archiver);
    }

    fn use_gcc(&mut self, tools: Tools, prefix: &str) -> Result<()> {
        tools.put_on_path(&mut self.cargo)?;
        self.use_compiler(format!("{prefix}-gcc"), format!("{prefix}-ar"));
        // With conda's own specs, the result would look for libraries in the builder's cache.
        self.add_flags(&format!("-Clinker={prefix}-gcc -Clink-arg=-specs=builtin.specs"));
        Ok(())
    }

    fn use_lld(&mut self) -> Result<()> {
        let (sdk, llvm) = (files::repository().join("target/cross/macos-sdk"), tools::EMSCRIPTEN);
        let libc = tools::ZIG.folder()?.join("lib/zig/libc");
        if !sdk.join("SDKSettings.json").exists() {
            files::copy_folder(&libc.join("include/any-macos-any"), &sdk.join("usr/include"))?;
            for name in ["System", "c", "m", "iconv"] {
                files::copy(&libc.join("darwin/libSystem.tbd"), &sdk.join(format!("usr/lib/lib{name}.tbd")))?;
            }
            files::copy(&libc.join("darwin/SDKSettings.json"), &sdk.join("SDKSettings.json"))?;
        }
        self.cargo.env("SDKROOT", sdk);
        self.use_compiler(llvm.program("clang")?, llvm.program("llvm-ar")?);
        // A library's own name would otherwise be its path on this machine.
        self.add_flags(
            "-Clinker=rust-lld -Clink-arg=-adhoc_codesign -Clink-arg=-headerpad_max_install_names \
             -Clink-arg=-install_name -Clink-arg=@rpath/libcardwright_godot.dylib",
        );
        Ok(())
    }

    /// Godot's templates are built without exceptions, so a panic cannot unwind. It stops at once, without the code and
    /// the texts of its message.
    fn use_emscripten(&mut self, platform: Platform) -> Result<()> {
        tools::use_emscripten(&mut self.cargo)?;
        self.add_flags(
            "-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Clink-arg=-sSIDE_MODULE=2 \
             -Cllvm-args=-enable-emscripten-cxx-exceptions=0 \
             -Zdefault-visibility=hidden -Zlink-native-libraries=no -Zemscripten-wasm-eh=false",
        );
        if platform == Platform::WebThreads {
            self.add_flags("-Clink-arg=-pthread -Ctarget-feature=+atomics");
        }
        Ok(())
    }

    fn use_ndk(&mut self) -> Result<()> {
        let advice = "building for Android takes its NDK, in the folder that ANDROID_NDK_HOME names";
        let bin = PathBuf::from(env::var_os("ANDROID_NDK_HOME").context(advice)?)
            .join("toolchains/llvm/prebuilt/linux-x86_64/bin");
        let clang = bin.join(format!("{}{OLDEST_ANDROID_API}-clang", self.target));
        ensure!(clang.is_file(), "{advice}, but there is no {}", clang.display());
        self.flags.push(format!("-Clinker={}", clang.display()));
        self.use_compiler(clang, bin.join("llvm-ar"));
        // Newer phones have pages of 16 KB, and Google Play asks for libraries that fit them.
        self.add_flags("-Clink-arg=-Wl,-z,max-page-size=16384");
        Ok(())
    }
}

/// The folder of the Rust that builds.
fn rust() -> Result<PathBuf> {
    match Platform::host()? {
        Platform::Linux => tools::RUST.folder(),
        _ => Ok(process::read(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into()),
    }
}
