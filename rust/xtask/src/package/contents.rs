//! What the zip holds.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::notices;
use crate::archive::Entry;
use crate::godot::{MANIFEST, Project};
use crate::platform::{ADDON, Platform};
use crate::{files, process};

/// Godot takes the only top folder of a download for a wrapper, and unpacks what is in it. With this file beside
/// `addons`, the zip lands in the right place however it is installed.
const SIGNPOST: (&str, &str) =
    ("CARDWRIGHT.txt", "The addon and its manual are in addons/cardwright. You can delete this file.\n");

pub(super) fn gather(binaries: &Path, platforms: &[Platform]) -> Result<Vec<Entry>> {
    let (repository, project) = (files::repository(), Project::source_folder());
    let sysroot = process::read(Command::new("rustc").args(["--print", "sysroot"]))?;
    let mut sources = vec![
        ("README.md".to_owned(), repository.join("README.md")),
        ("CHANGELOG.md".to_owned(), repository.join("CHANGELOG.md")),
        (notices::OF_RUST.to_owned(), Path::new(sysroot.trim()).join("share/doc/rust/COPYRIGHT-library.html")),
    ];
    for (prefix, folder) in [("", &*project.join(ADDON)), ("docs/", &repository.join("docs")), ("bin/", binaries)] {
        // The addon's own `bin` has whatever was last built for development.
        let listing = files::list(folder)?.into_iter().filter(|file| !file.starts_with("bin/"));
        sources.extend(listing.map(|file| (format!("{prefix}{file}"), folder.join(file))));
    }

    let entry = |name: &str, bytes| Entry {
        name: format!("{ADDON}/{name}"),
        bytes,
        is_program: platforms.iter().any(|platform| platform.path_of(platform.tool()) == name),
    };
    let mut entries = vec![
        Entry { name: SIGNPOST.0.to_owned(), bytes: SIGNPOST.1.into(), is_program: false },
        entry(notices::OF_CRATES, notices::text(platforms)?.into_bytes()),
        // Or Godot would import the manual's pictures, and pack them into games.
        entry("docs/.gdignore", Vec::new()),
    ];
    for (name, path) in sources {
        let bytes = match path == project.join(MANIFEST) {
            true => narrow(&files::read(&path)?, platforms).into_bytes(),
            false => fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
        };
        entries.push(entry(&name, bytes));
    }
    entries.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(entries)
}

/// Leaves out the libraries that the zip lacks, so that Godot names the platform instead of a missing file.
fn narrow(manifest: &str, platforms: &[Platform]) -> String {
    let is_packed = |line: &str| platforms.iter().any(|platform| line.contains(&platform.path_of(platform.library())));
    manifest.split_inclusive('\n').filter(|line| !line.contains("\"bin/") || is_packed(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zip_has_the_addon_its_licences_and_only_the_given_platforms() {
        let binaries = tempfile::tempdir().unwrap();
        for file in ["cardwright.exe", "cardwright_godot.dll"] {
            files::write(&binaries.path().join("windows-x86_64").join(file), file).unwrap();
        }
        let mut entries = gather(binaries.path(), &[Platform::Windows]).unwrap();
        assert_eq!(entries.remove(0).name, "CARDWRIGHT.txt", "`addons` must not be alone at the top");
        let names: Vec<_> =
            entries.iter().map(|entry| entry.name.strip_prefix("addons/cardwright/").unwrap()).collect();
        let text = |name| String::from_utf8_lossy(&entries[names.binary_search(&name).unwrap()].bytes);

        let built: Vec<_> = names.iter().copied().filter(|name| name.starts_with("bin/")).collect();
        assert_eq!(built, ["bin/windows-x86_64/cardwright.exe", "bin/windows-x86_64/cardwright_godot.dll"]);
        let manifest = text("cardwright.gdextension");
        assert!(manifest.contains("\nwindows.x86_64 = ") && manifest.matches("bin/").count() == 1, "{manifest}");
        assert!(text("plugin.cfg").contains(&format!("version=\"{}\"", env!("CARGO_PKG_VERSION"))));
        assert_eq!(text("LICENSE"), files::read(&files::repository().join("LICENSE")).unwrap());
        assert!(text("LICENSE").starts_with("MIT License") && text(notices::OF_RUST).contains("Apache"));

        let notices = text(notices::OF_CRATES);
        let lists = |name: &str| notices.lines().any(|line| line.starts_with(&format!("{name} ")));
        assert!(["godot-core", "blake3", "clap", "windows-sys"].into_iter().all(lists));
        // For another system, for tests, for the build, and our own.
        assert!(!["nix", "proptest", "godot-codegen", "cardwright-core"].into_iter().any(lists));
        assert!(notices.contains("Redistribution and use in source and binary forms"));
    }
}
