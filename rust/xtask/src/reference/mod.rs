//! `cargo xtask reference`: writes the manual's tables of fields from the JSON Schemas.

mod markdown;
mod outline;
mod types;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use self::types::Types;
use crate::{files, process, suite};

const FOLDER: &str = "docs/reference";

/// The text of each page, by its file name.
type Pages = BTreeMap<String, String>;

pub(crate) fn write() -> Result<()> {
    let (pages, folder) = (generate()?, files::repository().join(FOLDER));
    files::remove_folder(&folder)?;
    pages.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))
}

pub(crate) fn check() -> Result<()> {
    let stale = stale(&generate()?, &files::repository().join(FOLDER))?;
    ensure!(stale.is_empty(), "{FOLDER} is out of date ({}): run `cargo xtask reference`", stale.join(", "));
    Ok(())
}

fn generate() -> Result<Pages> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("schemas");
    process::read(Command::new(suite::build_tool()?).arg("schema").arg(&folder))?;
    let read = |name: &String| Ok(serde_json::from_str(&files::read(&folder.join(name))?)?);
    let schemas = files::list(&folder)?.iter().map(read).collect::<Result<_>>()?;
    markdown::pages(&Types::new(schemas), outline::PAGES)
}

/// The files of `folder` that differ from their page, are missing, or are no page at all.
fn stale(pages: &Pages, folder: &Path) -> Result<Vec<String>> {
    // Git may check the files out with Windows line ends.
    let is_current = |name, text: &str| files::read(&folder.join(name)).is_ok_and(|old| old.lines().eq(text.lines()));
    let changed = pages.iter().filter(|(name, text)| !is_current(*name, text)).map(|(name, _)| name.clone());
    Ok(changed.chain(files::list(folder)?.into_iter().filter(|name| !pages.contains_key(name))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_missing_and_left_over_pages_are_stale() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("same.md", "a\r\nb\r\n"), ("changed.md", "a\n"), ("left.md", "")] {
            files::write(&folder.path().join(name), text).unwrap();
        }
        let pages = ["same.md", "changed.md", "missing.md"].map(|name| (name.to_owned(), "a\nb\n".to_owned()));
        assert_eq!(stale(&pages.into(), folder.path()).unwrap(), ["changed.md", "missing.md", "left.md"]);
    }
}
