//! A package in memory, to which edits are applied.

use std::collections::BTreeMap;

use cardwright_core::Content;
use cardwright_core::edit::{Direction, Edit, PackageEditor, WrittenValue};
use cardwright_core::json::Step;
use cardwright_core::package::MemoryFiles;
use cardwright_stress::repository::{TEXTS, below};

use crate::content_support::MANIFEST;

/// The files of the package `game`, by their paths within it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game(pub(crate) BTreeMap<String, Vec<u8>>);

impl Game {
    pub(crate) fn new(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let files = files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.as_ref().to_vec()));
        Self([("package.json".to_owned(), MANIFEST.into())].into_iter().chain(files).collect())
    }

    /// A copy of one of the repository's packages.
    pub(crate) fn copy_of(folder: &str) -> Self {
        Self(below(&TEXTS, folder).map(|(path, text)| (path[folder.len() + 1..].to_owned(), text.into())).collect())
    }

    pub(crate) fn files(&self) -> MemoryFiles {
        self.0.iter().map(|(name, bytes)| (format!("game/{name}"), bytes)).collect()
    }

    pub(crate) fn editor(&self) -> PackageEditor {
        PackageEditor::open(&self.files(), "game").unwrap()
    }

    pub(crate) fn content(&self) -> Content {
        Content::open(&self.files(), "game")
    }

    pub(crate) fn text(&self, file: &str) -> &str {
        std::str::from_utf8(&self.0[file]).unwrap()
    }

    pub(crate) fn with(&self, edit: &Edit, direction: Direction) -> Result<Self, String> {
        let (name, mut changed) = (|path: &str| path["game/".len()..].to_owned(), self.clone());
        for (path, bytes) in edit.files().zip(edit.outcome(direction, |path| Ok(self.0.get(&name(path)).cloned()))?) {
            changed.0.remove(&name(path));
            changed.0.extend(bytes.map(|bytes| (name(path), bytes)));
        }
        Ok(changed)
    }

    /// The package after an edit. Taking that back must give every byte again.
    #[track_caller]
    pub(crate) fn after(&self, plan: impl FnOnce(&PackageEditor) -> Result<Edit, String>) -> Self {
        let edit = plan(&self.editor()).unwrap();
        let changed = self.with(&edit, Direction::Forward).unwrap();
        assert!(changed.with(&edit, Direction::Back).unwrap() == *self, "undo gave other bytes");
        changed
    }
}

/// From `effects.0.damage`.
pub(crate) fn path(text: &str) -> Vec<Step<'_>> {
    text.split_terminator('.').map(|step| step.parse().map_or(Step::Field(step), Step::Index)).collect()
}

pub(crate) fn value(json: &str) -> WrittenValue {
    WrittenValue::parse(json).unwrap()
}
