//! `cargo xtask package`: the zip that users unpack into their projects.

mod build;
mod contents;
mod notices;
mod toolchain;
mod web;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;

pub(crate) use self::toolchain::Toolchain;
use crate::platform::Platform;
use crate::{archive, files};

/// Builds for the `chosen` platforms, unless their files are `prebuilt`, and packs them.
pub(crate) fn run(chosen: &[Platform], prebuilt: Option<&Path>) -> Result<()> {
    let usual = match Platform::host()? {
        Platform::Linux => Platform::FROM_LINUX.to_vec(),
        host => vec![host],
    };
    let binaries = match prebuilt {
        Some(folder) => folder.to_owned(),
        None => build_all(if chosen.is_empty() { &usual } else { chosen })?,
    };
    let zip = files::repository().join(format!("target/package/cardwright-{}.zip", env!("CARGO_PKG_VERSION")));
    let platforms = pack(&binaries, &zip, archive::SMALLEST)?;
    let names: Vec<_> = platforms.iter().map(|platform| platform.name()).collect();
    println!("{}: {:.1} MB, for {}", zip.display(), zip.metadata()?.len() as f64 / 1e6, names.join(", "));
    Ok(())
}

/// Returns a folder that has one for each platform. Cargo does nothing again that is up to date.
pub(crate) fn build_all(platforms: &[Platform]) -> Result<PathBuf> {
    let folder = files::repository().join("target/package/bin");
    platforms.iter().try_for_each(|&platform| build::check(platform))?;
    files::remove_folder(&folder)?;
    platforms.iter().try_for_each(|&platform| build::build(platform, &folder.join(platform.name())))?;
    Ok(folder)
}

/// Writes the zip for every platform that has a folder in `binaries`, and returns those platforms.
pub(crate) fn pack(binaries: &Path, zip: &Path, compression_level: i64) -> Result<Vec<Platform>> {
    let platforms = platforms_in(binaries)?;
    archive::write(zip, &contents::gather(binaries, &platforms)?, compression_level)?;
    Ok(platforms)
}

fn platforms_in(binaries: &Path) -> Result<Vec<Platform>> {
    let listing = files::list(binaries)?;
    let folders: Vec<_> = listing.iter().filter_map(|file| file.split('/').next()).collect();
    let (all, place) = (Platform::value_variants(), binaries.display());
    let names: Vec<_> = all.iter().map(|platform| platform.name()).collect();
    ensure!(
        !folders.is_empty() && folders.iter().all(|folder| names.iter().any(|name| name == folder)),
        "{place} must hold one or more of these folders, and nothing else: {}",
        names.join(", ")
    );
    let platforms: Vec<_> = all.iter().copied().filter(|platform| folders.contains(&&*platform.name())).collect();
    for platform in &platforms {
        for file in platform.files().map(|file| format!("{}/{file}", platform.name())) {
            ensure!(listing.contains(&file), "{place} lacks {file}");
        }
    }
    Ok(platforms)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_among(names: &[&str]) -> Result<Vec<Platform>, String> {
        let folder = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| files::write(&folder.path().join(name), "").unwrap());
        platforms_in(folder.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_platform_needs_its_library_and_a_desktop_its_tool() {
        let whole = ["macos/cardwright", "macos/libcardwright_godot.dylib"];
        assert_eq!(found_among(&whole), Ok(vec![Platform::Macos]));
        assert!(found_among(&whole[..1]).unwrap_err().ends_with("lacks macos/libcardwright_godot.dylib"));
        assert!(found_among(&whole[1..]).unwrap_err().ends_with("lacks macos/cardwright"));
        assert!(found_among(&[whole[0], whole[1], "mac/cardwright"]).unwrap_err().contains("nothing else"));
        assert_eq!(found_among(&["web/cardwright_godot.wasm"]), Ok(vec![Platform::Web]));
        assert!(found_among(&[]).unwrap_err().contains("one or more"));
    }
}
