//! Compiles the library for Android and iOS as far as is possible without their SDKs: to machine code, but not linked.

use anyhow::Result;

use crate::package::Toolchain;
use crate::platform::Platform;
use crate::{godot, process};

pub(super) fn run() -> Result<()> {
    for platform in Platform::PHONES {
        let (mut cargo, _) = Toolchain::without_linker(platform, platform.targets()[0])?.command("rustc", "dev");
        // BLAKE3's C needs the system's headers. This has its build script take the Rust version instead.
        cargo.env("CARGO_FEATURE_PURE", "1");
        process::run(cargo.args(["--package", godot::PACKAGE, "--crate-type=rlib"]))?;
        println!("ok     {} compiles", platform.name());
    }
    Ok(())
}
