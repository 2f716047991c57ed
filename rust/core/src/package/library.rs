//! The definitions of all loaded packages, after replacing and patching.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use serde_json::Value;

use super::kind::{Kind, Typed};
use super::manifest::PackageInfo;
use crate::json::{self, Cleaned, Limits, MAX_DEPTH, Origin, Shapes};
use crate::problem::{Problem, Report};

/// One definition of a library.
#[derive(Clone, Debug)]
pub(crate) struct Definition<T> {
    /// Its key.
    pub(crate) id: String,
    /// `None` if it is unreadable. The problem has been reported, and the id should still resolve.
    pub(crate) value: Option<T>,
    /// False if a faulty part was left out, in which case further problems may only follow from that.
    pub(crate) is_whole: bool,
    /// Whether it was written in a scenario file.
    pub(crate) is_inline: bool,
    /// Where it was written.
    pub(crate) origin: Origin,
}

pub(super) struct Stored {
    pub(super) cleaned: Cleaned,
    /// The clean text as a tree, which few definitions are ever asked for.
    value: OnceLock<Option<Value>>,
    /// What the check by serde produced, kept for the first caller so that the work is not done twice.
    typed: Mutex<Option<Typed>>,
    /// Which package or inline object wrote it last.
    pub(super) layer: usize,
    pub(super) is_inline: bool,
}

impl Stored {
    pub(super) fn check(kind: &Kind, shapes: &Shapes, origin: Origin, report: &mut Report) -> Self {
        let mut cleaned = json::clean(shapes, origin, report);
        let typed = cleaned.deserialize(|text| deserialize(kind, text, cleaned.depth), report);
        if typed.is_none() {
            (cleaned.text, cleaned.is_whole) = (None, false);
        }
        Self { cleaned, value: OnceLock::new(), typed: Mutex::new(typed), layer: 0, is_inline: false }
    }

    fn typed<T: 'static>(&self, kind: &Kind) -> Option<T> {
        let kept = self.typed.lock().ok().and_then(|mut typed| typed.take());
        let typed = kept.or_else(|| deserialize(kind, self.cleaned.text.as_ref()?, self.cleaned.depth).ok())?;
        typed.downcast().ok().map(|value| *value)
    }
}

/// Unoptimised, serde takes over ten kilobytes of stack for each level of an effect, and the caller may have just one
/// megabyte. So the rare deep definition is read on a thread of its own, where there are threads.
fn deserialize(kind: &Kind, text: &str, depth: usize) -> serde_json::Result<Typed> {
    let read = || (kind.deserialize)(text);
    if depth <= 32 {
        return read();
    }
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, read) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => read(),
    })
}

pub(super) struct Shelf {
    pub(super) kind: Kind,
    pub(super) definitions: BTreeMap<String, Box<Stored>>,
}

impl Shelf {
    /// Ids with their clean text.
    fn readable(&self) -> impl Iterator<Item = (&str, &str)> {
        self.definitions.iter().filter_map(|(id, stored)| Some((id.as_str(), stored.cleaned.text.as_deref()?)))
    }
}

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
    canonical: OnceLock<String>,
}

impl Library {
    pub(super) fn new(kinds: &[Kind]) -> Self {
        let shelves = kinds.iter().map(|&kind| Shelf { kind, definitions: BTreeMap::new() }).collect();
        Self { shelves, packages: Vec::new(), report: Report::default(), is_complete: true, canonical: OnceLock::new() }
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

    /// The definitions of a kind, sorted by id. `T` is the type that the kind was made with.
    pub(crate) fn definitions<T: 'static>(&self, kind: &str) -> Vec<Definition<T>> {
        let Some(shelf) = self.shelf(kind) else { return Vec::new() };
        let definitions = shelf.definitions.iter().map(|(id, stored)| Definition {
            id: id.clone(),
            value: stored.typed(&shelf.kind),
            is_whole: stored.cleaned.is_whole,
            is_inline: stored.is_inline,
            origin: stored.cleaned.origin.clone(),
        });
        definitions.collect()
    }

    /// The ids of a kind, sorted.
    pub(crate) fn ids(&self, kind: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.shelf(kind).into_iter().flat_map(|shelf| shelf.definitions.keys()).map(String::as_str)
    }

    /// A definition as clean JSON.
    pub(crate) fn value(&self, kind: &str, id: &str) -> Option<&Value> {
        let stored = self.shelf(kind)?.definitions.get(id)?;
        stored.value.get_or_init(|| serde_json::from_str(stored.cleaned.text.as_ref()?).ok()).as_ref()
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
                let mut stored = Stored::check(&shelf.kind, &(shelf.kind.shapes)(), document, &mut found);
                stored.cleaned.origin = origin.clone();
                stored.is_inline = shelf.definitions.get(id).is_some_and(|replaced| replaced.is_inline);
                shelf.definitions.insert(id.to_owned(), Box::new(stored));
                self.canonical.take();
            }
            Err(problem) => found.add(|| *problem),
        }
        for Problem { code, message, path, suggestion, .. } in found.problems {
            let message = format!("in the resulting `{id}`, at {path}: {message}");
            self.report.add(|| origin.problem(&[], code, message).suggesting(suggestion.as_deref()));
        }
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
            let mut text = vec![b'{'];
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
