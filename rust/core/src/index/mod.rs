//! What an editor looks up in content: its cards in brief, where definitions are written, and the tags and files
//! that they name.

mod cards;
mod named_files;
mod recognise;
mod tag_uses;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::cards::{CardFilter, CardSummary};
pub use self::recognise::is_package;
use crate::Content;
use crate::json::{self, Origin};

/// Where something is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file. Those of the built-in package begin with `<standard>`.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The way to the value, such as `$.smash.tags[0]`.
    pub path: String,
}

impl Location {
    pub(crate) fn of(origin: &Origin) -> Self {
        let crate::Problem { file, line, column, path, .. } = origin.problem(&[], "", String::new());
        Self { file, line, column, path }
    }
}

/// Look-ups in compiled content. It takes about as long to build as compiling does, and then answers at once.
#[derive(Debug, Default)]
pub struct Index {
    cards: cards::Catalog,
    definitions: BTreeMap<(String, String), Origin>,
    named_files: named_files::NamedFiles,
    tag_uses: tag_uses::TagUses,
}

impl Index {
    /// Content with errors has no cards here.
    pub fn of_content(content: &Content) -> Self {
        let mut index = Self { cards: cards::Catalog::of(content), ..Self::default() };
        for kind in Content::kinds() {
            for stored in content.library().stored(kind) {
                index.named_files.note_definition(stored);
                index.tag_uses.note_definition(kind, &stored.id, stored.origin());
                index.definitions.insert((kind.to_owned(), stored.id.to_string()), stored.origin().clone());
            }
        }
        index
    }

    /// The uses of tags in a tag file, which is named `file` in locations. It is empty if the bytes are not JSON.
    pub fn of_tag_file(file: &str, bytes: &[u8]) -> Self {
        let mut index = Self::default();
        if let Ok(document) = json::parse(file, bytes, &mut json::Limits::file()) {
            index.tag_uses.note_tag_file(&document);
        }
        index
    }

    /// Where a definition begins.
    pub fn locate(&self, kind: &str, id: &str) -> Option<Location> {
        self.definitions.get(&(kind.to_owned(), id.to_owned())).map(Location::of)
    }
}
