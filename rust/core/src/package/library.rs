//! The definitions of all loaded packages, after replacing and patching.

use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::kind::Kind;
use super::manifest::PackageInfo;
use super::named::NamedEffects;
use super::shelf::Shelf;
use super::stored::{Definition, Stored};
use crate::json::{self, Limits, MAX_DEPTH, Origin, Stage};
use crate::problem::{Problem, Report};

/// Begins a member of the object that is being written.
fn push_key(text: &mut Vec<u8>, key: &str) {
    if !text.ends_with(b"{") {
        text.push(b',');
    }
    _ = serde_json::to_writer(&mut *text, key);
    text.push(b':');
}

/// Every definition that was loaded, and every problem that was found.
pub(crate) struct Library {
    pub(super) shelves: Vec<Shelf>,
    pub(super) packages: Vec<PackageInfo>,
    pub(super) report: Report,
    pub(super) is_complete: bool,
    named_effects: NamedEffects,
    canonical: OnceLock<String>,
}

impl Library {
    pub(super) fn new(kinds: &[Kind]) -> Self {
        let shelves = kinds.iter().map(|&kind| Shelf::new(kind)).collect();
        Self {
            shelves,
            packages: Vec::new(),
            report: Report::default(),
            is_complete: true,
            named_effects: NamedEffects::default(),
            canonical: OnceLock::new(),
        }
    }

    /// Writes out every short form. Nothing is replaced or patched after this.
    pub(super) fn expand(&mut self) {
        let report = &mut Report::default();
        if let Some((shelf, body)) = self.shelves.iter().find_map(|shelf| Some((shelf, shelf.kind.body?))) {
            self.named_effects = NamedEffects::new(shelf.sorted(), &body(), report);
        }
        for shelf in &mut self.shelves {
            let shapes = shelf.kind.shapes;
            for stored in shelf.with_short_forms() {
                stored.expanded = Some(self.named_effects.expand(&shapes(), &stored.cleaned.origin, report));
            }
        }
        // A name that seems unknown may be defined in a file that could not be read.
        let is_certain = |problem: &Problem| self.is_complete || problem.code != "unknown_field";
        report.problems.drain(..).filter(is_certain).for_each(|problem| self.report.add(|| problem));
    }

    /// The JSON Schema of a file of that kind, with the library's named effects.
    pub(crate) fn schema(&self, kind: &str) -> Option<Value> {
        let mut schema = self.shelf(kind)?.kind.schema();
        self.named_effects.extend_schema(&mut schema);
        Some(schema)
    }

    /// Everything that is wrong, in the order in which it was found.
    pub(crate) fn problems(&self) -> &[Problem] {
        &self.report.problems
    }

    /// False if a whole file or package could not be read, so that an id which seems undefined may well exist.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The packages, each after its dependencies.
    pub(crate) fn packages(&self) -> &[PackageInfo] {
        &self.packages
    }

    /// The definitions of a kind, sorted by id.
    pub(crate) fn stored(&self, kind: &str) -> impl Iterator<Item = &Arc<Stored>> + use<'_> {
        self.shelf(kind).map(Shelf::sorted).unwrap_or_default().iter()
    }

    /// The definitions of a kind, read into their type. Their problems are left for the compiler to report.
    pub(crate) fn definitions<T: DeserializeOwned + Send>(&self, kind: &str) -> Vec<Definition<T>> {
        self.stored(kind).map(|stored| stored.definition(&mut Vec::new())).collect()
    }

    /// The ids of a kind, sorted.
    pub(crate) fn ids(&self, kind: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.stored(kind).map(|stored| &*stored.id)
    }

    /// A definition as clean JSON.
    pub(crate) fn value(&self, kind: &str, id: &str) -> Option<&Value> {
        self.shelf(kind)?.get(id)?.value()
    }

    /// Adds or replaces a definition made by a program. It is checked like any other and becomes part of the
    /// canonical text; its problems point at `origin`.
    pub(crate) fn insert_generated(&mut self, kind: &str, id: &str, value: Value, origin: Origin) {
        let Some(shelf) = self.shelves.iter_mut().find(|shelf| shelf.kind.name == kind) else {
            return self
                .report
                .add(|| origin.problem(&[], "unknown_kind", format!("`{kind}` is not a kind of content")));
        };
        let mut found = Report::default();
        // In a file, a definition lies one level down.
        match json::parse("", value.to_string().as_bytes(), &mut Limits { depth: MAX_DEPTH - 1, ..Limits::file() }) {
            Ok(document) => {
                let shapes = (shelf.kind.shapes)();
                let written = json::clean(&shapes, document, Stage::Written, &mut found);
                let long =
                    written.has_short_forms.then(|| self.named_effects.expand(&shapes, &written.origin, &mut found));
                let placed = |cleaned| json::Cleaned { origin: origin.clone(), ..cleaned };
                let is_inline = shelf.get(id).is_some_and(|replaced| replaced.is_inline);
                let mut stored = Stored::new(id, placed(written), 0, is_inline);
                stored.expanded = long.map(placed);
                shelf.put(stored);
                self.canonical.take();
            }
            Err(problem) => found.add(|| *problem),
        }
        for Problem { code, message, path, suggestion, .. } in found.problems {
            let message = format!("in the resulting `{id}`, at {path}: {message}");
            self.report.add(|| origin.problem(&[], code, message).suggesting(suggestion.as_deref()));
        }
    }

    /// Checks a definition and writes out its short forms, without adding it.
    pub(crate) fn store_apart(&mut self, kind: Kind, id: &str, origin: Origin) -> (Stored, Vec<Problem>) {
        let (shapes, mut report) = ((kind.shapes)(), Report::default());
        let mut stored = Stored::new(id, json::clean(&shapes, origin, Stage::Written, &mut report), 0, false);
        if stored.cleaned.has_short_forms {
            stored.expanded = Some(self.named_effects.expand_apart(&shapes, &stored.cleaned.origin, &mut report));
        }
        report.problems.dedup_by(|a, b| (a.line, a.column, &a.message) == (b.line, b.column, &b.message));
        (stored, report.problems)
    }

    /// Compact JSON of kind, id and clean definition, with sorted keys and without empty kinds.
    pub(crate) fn canonical_text(&self) -> String {
        self.canonical().to_owned()
    }

    /// The BLAKE3 hash of the canonical text.
    pub(crate) fn revision(&self) -> [u8; 32] {
        blake3::hash(self.canonical().as_bytes()).into()
    }

    fn canonical(&self) -> &str {
        self.canonical.get_or_init(|| {
            let mut shelves: Vec<_> = self.shelves.iter().collect();
            shelves.sort_by_key(|shelf| shelf.kind.name);
            let all = self.shelves.iter().flat_map(Shelf::readable);
            let mut text = Vec::with_capacity(all.map(|(id, text)| id.len() + text.len() + 4).sum::<usize>() + 1024);
            text.push(b'{');
            for shelf in shelves.into_iter().filter(|shelf| shelf.readable().next().is_some()) {
                push_key(&mut text, shelf.kind.name);
                text.push(b'{');
                for (id, definition) in shelf.readable() {
                    push_key(&mut text, id);
                    text.extend_from_slice(definition.as_bytes());
                }
                text.push(b'}');
            }
            text.push(b'}');
            String::from_utf8(text).unwrap_or_default()
        })
    }

    fn shelf(&self, kind: &str) -> Option<&Shelf> {
        self.shelves.iter().find(|shelf| shelf.kind.name == kind)
    }
}
