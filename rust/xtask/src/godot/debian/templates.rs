//! Export templates for trying the addon on other platforms, built once from Debian's source of Godot and cached.
//!
//! They are built without 3D, as Godot's guide advises for a small 2D game, so that every run tries that case too.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result};

use super::SUITE;
use super::apt::Apt;
use crate::{cache, files, process, tools};

/// The release that libpng comes from.
const STABLE: &str = "trixie";
/// What Debian strips from `thirdparty`: the folder, the source package, and the part of its archive to take.
const LIBRARIES: [(&str, &str, &str, Option<&str>); 8] = [
    ("brotli", "brotli", SUITE, Some("c")),
    ("freetype", "freetype", SUITE, None),
    ("libpng", "libpng1.6", STABLE, None),
    ("libwebp", "libwebp", SUITE, None),
    ("mbedtls", "mbedtls", SUITE, None),
    ("pcre2", "pcre2", SUITE, None),
    ("zlib", "zlib", SUITE, None),
    ("zstd", "libzstd", SUITE, Some("lib")),
];
/// Files that those libraries' own builds would make, and the ready-made ones that they come with.
const READY_MADE: [(&str, &str); 4] = [
    ("libpng/pnglibconf.h", "libpng/scripts/pnglibconf.h.prebuilt"),
    ("pcre2/src/config.h", "pcre2/src/config.h.generic"),
    ("pcre2/src/pcre2.h", "pcre2/src/pcre2.h.generic"),
    ("pcre2/src/pcre2_chartables.c", "pcre2/src/pcre2_chartables.c.dist"),
];
/// What Godot's core takes from Mbed TLS.
const MBEDTLS_PARTS: &str = "PLATFORM_C AES_C BASE64_C CTR_DRBG_C ENTROPY_C MD_C MD5_C SHA1_C SHA256_C CIPHER_MODE_CBC \
    CIPHER_MODE_CFB NO_PLATFORM_ENTROPY NO_DEFAULT_ENTROPY_SOURCES";
const OPTIONS: &str = "target=template_release lto=none debug_symbols=no warnings=no scu_build=yes disable_3d=yes \
    disable_xr=yes disable_physics_2d=yes disable_navigation_2d=yes builtin_certs=no builtin_pcre2_with_jit=no \
    vulkan=no sdl=no accesskit=no modules_enabled_by_default=no";
const MODULES: [&str; 6] = ["freetype", "gdscript", "regex", "svg", "text_server_fb", "webp"];

#[derive(Clone, Copy)]
pub(crate) enum Template {
    Web,
    WebThreads,
    Windows,
}

impl Template {
    /// Its file, after building it if need be.
    pub(crate) fn file(self) -> Result<PathBuf> {
        let (name, options) = match self {
            // Optimised as the official one is, since the benchmark runs on it. The others build sooner without.
            Self::Web => ("godot.web.template_release.wasm32.nothreads.dlink.zip", "platform=web threads=no"),
            Self::WebThreads => ("godot.web.template_release.wasm32.dlink.zip", "platform=web optimize=none"),
            // gdext reads an aligned pointer where a function lies.
            Self::Windows => (
                "godot.windows.template_release.x86_64.exe",
                "platform=windows arch=x86_64 use_mingw=yes d3d12=no optimize=none ccflags=-falign-functions=16",
            ),
        };
        let folder = cache::folder(&format!("{name}-{SUITE}"))?;
        let build = || {
            let source = source()?;
            eprintln!("Building {name} in {}. That takes about half an hour of one core, once.", source.display());
            let mut scons = Command::new(tools::SCONS.program("scons")?);
            scons.current_dir(&source).arg(format!("--jobs={}", thread::available_parallelism()?));
            scons.args(OPTIONS.split_whitespace()).args(options.split(' '));
            scons.args(MODULES.map(|module| format!("module_{module}_enabled=yes")));
            match self {
                Self::Windows => tools::MINGW.put_on_path(&mut scons)?,
                Self::Web | Self::WebThreads => tools::use_emscripten(scons.arg("dlink_enabled=yes"))?,
            }
            process::run(&mut scons)?;
            files::copy(&source.join("bin").join(name), &folder.join(name))
        };
        cache::ensure(&folder, || true, build).with_context(|| format!("cannot build {name}"))?;
        Ok(folder.join(name))
    }
}

/// Godot's source, made whole again. Object files stay in it, so an interrupted build goes on where it stopped.
fn source() -> Result<PathBuf> {
    let folder = cache::folder(&format!("godot-{SUITE}-source"))?;
    let (godot, thirdparty) = (folder.join("godot"), folder.join("godot/thirdparty"));
    let install = || {
        let apt = Apt::new(&[("deb-src", SUITE), ("deb-src", STABLE)], None)?;
        extract(&apt.source(&format!("godot/{SUITE}"))?, None, &godot)?;
        for (library, package, suite, part) in LIBRARIES {
            extract(&apt.source(&format!("{package}/{suite}"))?, part, &thirdparty.join(library))?;
        }
        READY_MADE.iter().try_for_each(|(to, from)| files::copy(&thirdparty.join(from), &thirdparty.join(to)))?;
        let parts: String = MBEDTLS_PARTS.split_whitespace().map(|part| format!("#define MBEDTLS_{part}\n")).collect();
        files::write(&thirdparty.join("mbedtls/include/godot_core_mbedtls_config.h"), &parts)?;
        let platform = "#include \"platform_util.c\"\n#include \"platform.c\"\n";
        files::write(&thirdparty.join("mbedtls/library/godot_core_mbedtls_platform.c"), platform)?;
        files::write(&thirdparty.join("certs/ca-bundle.crt"), "")
    };
    cache::ensure(&folder, || true, install).context("cannot get Godot's source from Debian")?;
    Ok(godot)
}

/// Unpacks what lies in an archive's only top folder, or in one `part` of that.
fn extract(archive: &Path, part: Option<&str>, into: &Path) -> Result<()> {
    files::create_folder(into)?;
    let mut tar = Command::new("tar");
    tar.arg("--extract").arg("--file").arg(archive).arg("--directory").arg(into).arg("--no-same-owner");
    tar.arg(format!("--strip-components={}", 1 + part.iter().len()));
    tar.args(
        part.iter().flat_map(|part| ["--wildcards".into(), "--no-wildcards-match-slash".into(), format!("*/{part}")]),
    );
    process::read(&mut tar).map(drop)
}
