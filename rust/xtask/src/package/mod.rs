//! `cargo xtask package`: the zip that users unpack into their projects.

mod build;
mod contents;
mod notices;

use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::platform::Platform;
use crate::{archive, files};

const SMALLEST: i64 = 9;

/// Builds for the `chosen` platforms, unless their files are `prebuilt`, and packs them.
pub(crate) fn run(chosen: &[Platform], prebuilt: Option<&Path>) -> Result<()> {
    let folder = files::repository().join("target/package");
    let built = folder.join("bin");
    if prebuilt.is_none() {
        let usual = match Platform::host()? {
            Platform::Linux => vec![Platform::Linux, Platform::Windows],
            host => vec![host],
        };
        let platforms = if chosen.is_empty() { &usual } else { chosen };
        platforms.iter().try_for_each(|&platform| build::check(platform))?;
        files::remove_folder(&built)?;
        platforms.iter().try_for_each(|&platform| build::build(platform, &built.join(platform.name())))?;
    }
    let zip = folder.join(format!("cardwright-{}.zip", env!("CARGO_PKG_VERSION")));
    let platforms = pack(prebuilt.unwrap_or(&built), &zip, SMALLEST)?;
    let names: Vec<_> = platforms.iter().map(|platform| platform.name()).collect();
    println!("{}: {:.1} MB, for {}", zip.display(), zip.metadata()?.len() as f64 / 1e6, names.join(", "));
    Ok(())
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
        for file in [platform.library(), platform.tool()].map(|file| format!("{}/{file}", platform.name())) {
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
    fn a_platform_needs_its_library_and_its_tool() {
        let whole = ["macos/cardwright", "macos/libcardwright_godot.dylib"];
        assert_eq!(found_among(&whole), Ok(vec![Platform::Macos]));
        assert!(found_among(&whole[..1]).unwrap_err().ends_with("lacks macos/libcardwright_godot.dylib"));
        assert!(found_among(&whole[1..]).unwrap_err().ends_with("lacks macos/cardwright"));
        assert!(found_among(&[whole[0], whole[1], "mac/cardwright"]).unwrap_err().contains("nothing else"));
        assert!(found_among(&[]).unwrap_err().contains("one or more"));
    }
}
