//! The repository's own content, scenarios and fixtures, which everything here starts from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cardwright_core::package::MemoryFiles;

/// The text of each JSON file, by its path from the top of the repository.
pub type Texts = BTreeMap<String, String>;

/// Every JSON file that the product reads.
pub static TEXTS: LazyLock<Texts> = LazyLock::new(|| {
    let mut texts = Texts::new();
    for folder in ["content", "tests", "godot_project/tag_demo"] {
        gather(folder, &mut texts);
    }
    texts
});

/// [`TEXTS`] as the engine reads files. No input can lead it to a file on disk.
pub static FILES: LazyLock<MemoryFiles> = LazyLock::new(|| MemoryFiles::new(&*TEXTS));

/// Where a path from the top of the repository is.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

/// The paths and texts below a folder.
pub fn below<'a>(texts: &'a Texts, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let is_below = move |path: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).filter(move |(path, _)| is_below(path))
}

fn gather(folder: &str, texts: &mut Texts) {
    for entry in std::fs::read_dir(path(folder)).unwrap().map(Result::unwrap) {
        let relative = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            gather(&relative, texts);
        } else if relative.ends_with(".json") {
            texts.insert(relative, std::fs::read_to_string(entry.path()).unwrap());
        }
    }
}
