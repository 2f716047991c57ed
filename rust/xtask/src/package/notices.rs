//! The notices that the linked crates' licences ask for, from Cargo's metadata and the crates' own files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::build::PACKAGES;
use crate::platform::Platform;
use crate::{files, process, tools};

pub(super) const OF_CRATES: &str = "THIRD-PARTY-NOTICES.txt";
pub(super) const OF_RUST: &str = "RUST-NOTICES.html";

/// These let a game stay closed and be sold. A crate under any other stops the packing, until someone has read it.
const ACCEPTED: [&str; 8] = ["MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "Zlib", "Unicode-3.0", MPL];
/// It asks for a way to the source, where the others ask for a copy of their text.
const MPL: &str = "MPL-2.0";
const NOTICE_FILES: [&str; 5] = ["license", "licence", "unlicense", "copy", "notice"];

pub(super) fn text(platforms: &[Platform]) -> Result<String> {
    let mut page = format!(
        "Cardwright's library and command-line tool contain the Rust crates below, unchanged. The source of each is\n\
         at the address beside it. The terms of {MPL} are at https://mozilla.org/MPL/2.0/.\n\
         The notices of Rust's standard library are in {OF_RUST}.\n\n"
    );
    let mut users_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in linked_crates(platforms)? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let (title, licence) = (format!("{} {}", field("name"), field("version")), field("license"));
        ensure!(is_accepted(licence), "{title} has the licence `{licence}`, which is not among the accepted ones");
        let texts = licence_texts(Path::new(field("manifest_path")).parent().context("a crate has no folder")?)?;
        let is_met = if licence.contains(MPL) { !field("repository").is_empty() } else { !texts.is_empty() };
        ensure!(is_met, "{title} lacks the text or the source address that {licence} asks for");
        page += &format!("{title} ({licence}) {}\n", field("repository"));
        texts.into_iter().for_each(|text| users_by_text.entry(text).or_default().push(title.clone()));
    }
    for (text, users) in users_by_text {
        page += &format!("\n{}\nFor {}:\n\n{text}\n", "=".repeat(80), users.join(", "));
    }
    Ok(page)
}

/// Parts of MinGW's runtime end up in what it links. conda keeps a package's licences beside its download.
pub(super) fn of_mingw() -> Result<String> {
    let (records, mut texts) = (tools::MINGW.folder()?.join("conda-meta"), BTreeSet::new());
    for record in files::list(&records)?.iter().filter(|record| record.starts_with("mingw-w64-")) {
        let record: Value = serde_json::from_str(&files::read(&records.join(record))?)?;
        let folder = Path::new(record["extracted_package_dir"].as_str().unwrap_or_default()).join("info/licenses");
        for file in files::list(&folder)? {
            texts.insert(files::read(&folder.join(file))?);
        }
    }
    ensure!(!texts.is_empty(), "{} names no package of MinGW", records.display());
    Ok(Vec::from_iter(texts).join(&format!("\n{}\n\n", "=".repeat(80))))
}

/// `cargo metadata` merges the features of the whole workspace and its tests, so `cargo tree` says which are linked.
fn linked_crates(platforms: &[Platform]) -> Result<Vec<Value>> {
    let (mut tree, mut metadata) = (process::cargo(), process::cargo());
    tree.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
    tree.args(PACKAGES.map(|package| format!("--package={package}")));
    metadata.args(["metadata", "--locked", "--format-version=1"]);
    for target in platforms.iter().flat_map(|platform| platform.targets()) {
        tree.args(["--target", target]);
        metadata.args(["--filter-platform", target]);
    }
    let tree = process::read(&mut tree)?;
    let metadata: Value = serde_json::from_str(&process::read(&mut metadata)?)?;
    let is_linked = |package: &&Value| {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        let title = format!("{name} v{version}");
        !package["source"].is_null() && tree.lines().any(|line| line.trim_end_matches(" (*)") == title)
    };
    Ok(metadata["packages"].as_array().context("cargo listed no packages")?.iter().filter(is_linked).cloned().collect())
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let is_notice = |file: &&String| NOTICE_FILES.iter().any(|start| file.to_lowercase().starts_with(start));
    let read = |file: &String| Ok(files::read(&folder.join(file))?.replace('\r', "").trim_end().to_owned());
    files::list(folder)?.iter().filter(is_notice).map(read).collect()
}

/// Reads `AND` as the looser of the two, which can refuse too much but never accepts too much.
fn is_accepted(expression: &str) -> bool {
    let expression = expression.replace(['(', ')'], "").replace('/', " OR ");
    expression.split(" AND ").all(|choices| choices.split(" OR ").any(|licence| ACCEPTED.contains(&licence.trim())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_is_accepted_if_a_choice_meets_every_part() {
        assert!(["MIT", "GPL-3.0 OR MIT", "MIT/Apache-2.0", "(MIT OR X) AND Unicode-3.0"].into_iter().all(is_accepted));
        assert!(
            !["", "GPL-3.0", "MIT AND GPL-3.0", "(MIT OR Zlib) AND LGPL-2.1", "MIT-X"].into_iter().any(is_accepted)
        );
    }
}
