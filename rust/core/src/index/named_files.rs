//! Finds the pictures and other files that definitions name. The rules ignore them, but a game needs them.

use std::collections::BTreeMap;

use super::{Index, Location};
use crate::json::{Data, Origin, Step};
use crate::package::Stored;

const SCHEMES: [&str; 2] = ["res://", "uid://"];
/// The addon's views load these, so they may also be relative to the project.
const PICTURE_FIELDS: [&[&str]; 3] = [&["art"], &["iconPath"], &["metadata", "art"]];

/// The first place that names each.
#[derive(Debug, Default)]
pub(super) struct NamedFiles(BTreeMap<String, Origin>);

impl NamedFiles {
    pub(super) fn note_definition(&mut self, stored: &Stored) {
        for fields in PICTURE_FIELDS.into_iter().filter(|fields| fields.iter().all(|field| stored.mentions(field))) {
            let place = fields.iter().fold(stored.origin().clone(), |place, field| place.child(Step::Field(field)));
            self.note(&place, |text| !text.is_empty());
        }
        if SCHEMES.iter().any(|scheme| stored.mentions(scheme)) {
            self.walk(stored.origin());
        }
    }

    fn note(&mut self, origin: &Origin, is_file: impl Fn(&str) -> bool) {
        if let Some(path) = origin.node().and_then(|node| node.as_str()).filter(|text| is_file(text)) {
            self.0.entry(path.to_owned()).or_insert_with(|| origin.clone());
        }
    }

    fn walk(&mut self, origin: &Origin) {
        let Some(node) = origin.node() else { return };
        self.note(origin, |text| SCHEMES.iter().any(|scheme| text.starts_with(scheme)));
        match &node.data {
            Data::Array(items) => (0..items.len()).for_each(|index| self.walk(&origin.child(Step::Index(index)))),
            _ => node.members().iter().for_each(|member| self.walk(&origin.member(member))),
        }
    }
}

impl Index {
    /// Each text in a definition that begins with `res://` or `uid://`, each `art`, `iconPath` and `metadata.art`, sorted.
    pub fn named_files(&self) -> impl Iterator<Item = &str> {
        self.named_files.0.keys().map(String::as_str)
    }

    /// The first place that names one of [`named_files`](Self::named_files).
    pub fn locate_named_file(&self, path: &str) -> Option<Location> {
        self.named_files.0.get(path).map(Location::of)
    }
}
