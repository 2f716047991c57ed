//! Builds one platform's stripped library and, for a desktop, its command-line tool.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::notices;
use super::toolchain::Toolchain;
use crate::archive::{self, Entry};
use crate::platform::Platform;
use crate::{files, godot, process, tools};

/// The extension and the command-line tool.
pub(super) const PACKAGES: [&str; 2] = [godot::PACKAGE, "cardwright"];
/// What a web library may add to a game's download, compressed.
const MAX_WEB_BYTES: u64 = 2_500_000;

/// Finds what is missing now, and not after another platform's long build.
pub(super) fn check(platform: Platform) -> Result<()> {
    platform.targets().iter().try_for_each(|target| Toolchain::new(platform, target).map(drop))
}

pub(super) fn build(platform: Platform, into: &Path) -> Result<()> {
    let built = platform.targets().iter().map(|target| compile(platform, target)).collect::<Result<Vec<_>>>();
    let built = built.with_context(|| format!("cannot build for {}", platform.name()))?;
    files::create_folder(into)?;
    for file in platform.files() {
        match &built[..] {
            [only] if platform.is_web() => sort_functions(&only.join(file), &into.join(file))?,
            [only] => files::copy(&only.join(file), &into.join(file))?,
            _ => join(built.iter().map(|folder| folder.join(file)), &into.join(file))?,
        }
    }
    if platform.targets().iter().any(|target| target.ends_with("-windows-gnu")) {
        files::write(&into.join("MINGW-NOTICES.txt"), &notices::of_mingw()?)?;
    } else if platform.is_web() {
        check_size(&into.join(platform.library()))?;
    }
    Ok(())
}

/// Returns the folder with the results.
fn compile(platform: Platform, target: &'static str) -> Result<PathBuf> {
    let profile = if platform.is_web() { "web" } else { "dist" };
    let (mut cargo, folder) = Toolchain::new(platform, target)?.command("build", profile);
    let packages = if platform.is_desktop() { &PACKAGES[..] } else { &[godot::PACKAGE] };
    cargo.args(packages.iter().map(|package| format!("--package={package}")));
    if platform == Platform::Web {
        cargo.args(["--no-default-features", "--features=godot/experimental-wasm-nothreads"]);
    }
    process::run(&mut cargo)?;
    Ok(folder)
}

/// Makes one file for both of macOS's processors, signed ad hoc.
fn join(parts: impl Iterator<Item = PathBuf>, whole: &Path) -> Result<()> {
    let is_mac = Platform::host()? == Platform::Macos;
    let lipo = if is_mac { "lipo".into() } else { tools::EMSCRIPTEN.program("llvm-lipo")? };
    process::run(Command::new(lipo).args(["-create", "-output"]).arg(whole).args(parts))?;
    // LLVM's linker has signed each part already.
    if is_mac { process::run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(whole)) } else { Ok(()) }
}

/// Functions with like names have like code, which compresses better side by side. Rust's legacy names leave out
/// type arguments, so they bring the copies of a generic function together.
fn sort_functions(library: &Path, sorted: &Path) -> Result<()> {
    let mut tool = Command::new(tools::BINARYEN.program("wasm-opt")?);
    tool.args(["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-threads"]);
    tool.args(["--reorder-functions-by-name", "--strip-debug"]);
    process::run(tool.arg(library).arg("--output").arg(sorted))
}

fn check_size(library: &Path) -> Result<()> {
    let (zip, bytes) = (tempfile::NamedTempFile::new()?, std::fs::read(library)?);
    archive::write(zip.path(), &[Entry { name: "library".to_owned(), bytes, is_program: false }], archive::SMALLEST)?;
    let size = zip.path().metadata()?.len();
    println!("{}: {:.2} MB compressed", library.display(), size as f64 / 1e6);
    ensure!(size <= MAX_WEB_BYTES, "a library for the web may take at most {MAX_WEB_BYTES} bytes compressed");
    Ok(())
}
