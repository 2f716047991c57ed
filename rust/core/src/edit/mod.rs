//! A package as it is written, for editors: its definitions, and changes to them that touch only their own lines.
//!
//! Nothing here needs the package to compile. A method that changes something only plans an [`Edit`], against the files
//! as they were last read. Errors are sentences for the user.

mod change;
mod completion;
mod definitions;
mod document;
mod fields;
mod formula_check;
mod formula_ids;
mod plan;
mod rename;
mod schema;
mod sheets;
mod walk;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use parking_lot::Mutex;
use serde::Serialize;

pub use self::change::{Direction, Edit};
pub use self::completion::Completion;
use self::document::{Document, Parsed};
pub use self::rename::Use;
pub use self::sheets::is_content_sheet;
use self::walk::Arguments;
use crate::Content;
use crate::definitions::{kind, kinds};
use crate::json::{self, Limits, Node, Step, is_sheet};
use crate::package::{ContentFile, Files, Kind, Library, join};
use crate::problem::{clip, suggest};

/// The fields that may name a definition's picture, the preferred one first.
const ART: [&[&str]; 3] = [&["art"], &["iconPath"], &["metadata", "art"]];

/// A JSON value whose objects keep their order.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct WrittenValue(Node);

impl WrittenValue {
    /// Reads JSON text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document = json::parse("", text.as_bytes(), &mut Limits::file()).map_err(|problem| problem.message)?;
        document.node().cloned().map(Self).ok_or_else(String::new)
    }
}

/// A definition as a list shows it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary<'a> {
    /// Its key.
    pub id: &'a str,
    /// Its `displayName`, or empty.
    pub name: &'a str,
    /// The path of its picture, or empty.
    pub art: &'a str,
    /// The last file that defines it. Those of the built-in package begin with `<standard>`.
    pub file: &'a str,
    /// It is in this package, and not in a dependency.
    pub is_own: bool,
    /// Its file is a sheet.
    pub is_in_sheet: bool,
}

/// A definition as it is written.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Written<'a> {
    /// What a list shows of it.
    #[serde(flatten)]
    pub summary: Summary<'a>,
    /// From 1.
    pub line: u32,
    /// With its short forms and its order, and with fields in their declared letter case.
    pub value: WrittenValue,
}

/// Where a definition is.
#[derive(Clone, Copy)]
struct Found<'a> {
    document: &'a Arc<Document>,
    parsed: &'a Parsed,
    position: usize,
}

impl<'a> Found<'a> {
    fn written(&self) -> &'a Node {
        &self.parsed.top.members()[self.position]
    }

    fn definition(&self) -> Node {
        self.document.respelled(self.written())
    }

    fn summary(&self) -> Summary<'a> {
        let (node, Document { path, is_own, .. }) = (self.written(), &**self.document);
        let text = |keys: &[&str]| keys.iter().try_fold(node, |node, key| node.field(key))?.as_str();
        let (name, art) =
            (text(&["displayName"]).unwrap_or_default(), ART.into_iter().find_map(text).unwrap_or_default());
        Summary { id: node.key(), name, art, file: path, is_own: *is_own, is_in_sheet: is_sheet(path) }
    }
}

/// What follows from the named effects, and so lasts until they change.
struct Language {
    library: Mutex<Library>,
    arguments: OnceLock<Arguments>,
    schemas: Mutex<HashMap<&'static str, Arc<serde_json::Value>>>,
}

impl Language {
    fn new(library: Library) -> Self {
        Self { library: Mutex::new(library), arguments: OnceLock::new(), schemas: Mutex::default() }
    }
}

/// The files of one package and its dependencies. Each is parsed when it is first needed.
pub struct PackageEditor {
    dir: String,
    /// Content in load order, and then the package's tests.
    documents: Vec<Arc<Document>>,
    language: Language,
    /// What the last plan would write. It is parsed already, and is likely to be read next.
    planned: Mutex<Vec<Arc<Document>>>,
}

impl PackageEditor {
    /// Reads the package in `dir`. The error says why there is none.
    pub fn open(files: &dyn Files, dir: &str) -> Result<Self, String> {
        let language = Language::new(Content::loader().finish());
        let mut editor = Self { dir: join("", dir), documents: Vec::new(), language, planned: Mutex::default() };
        files
            .read(&join(dir, crate::package::MANIFEST))
            .map_err(|why| format!("there is no package in `{dir}`: {why}"))?;
        editor.refresh(files);
        Ok(editor)
    }

    /// Reads the files again, and gives those that have changed, come or gone.
    pub fn refresh(&mut self, files: &dyn Files) -> Vec<String> {
        let (found, library) = Content::loader().survey(files, &self.dir);
        let content =
            found.into_iter().map(|ContentFile { kind, path, bytes, is_own }| (Some(kind), path, bytes, is_own));
        let tests = ["tests", "scenarios"]
            .into_iter()
            .flat_map(|name| crate::scenario::files_in(files, &join(&self.dir, name)));
        let tests = tests.map(|path| (None, path.clone(), files.read(&path), true));

        let by_path =
            |documents: Vec<Arc<Document>>| documents.into_iter().map(|document| (document.path.clone(), document));
        let mut before: HashMap<_, _> = by_path(std::mem::take(&mut self.documents)).collect();
        let planned: HashMap<_, _> = by_path(std::mem::take(self.planned.get_mut())).collect();
        let mut changed = Vec::new();
        for (kind, path, bytes, is_own) in content.chain(tests) {
            let is_same = |document: &Arc<Document>| document.bytes == bytes && document.is_own == is_own;
            let (kept, planned) = (before.remove(&path).filter(is_same), planned.get(&path).cloned().filter(is_same));
            let is_changed = kept.is_none();
            let document = kept.or(planned).unwrap_or_else(|| Arc::new(Document::new(kind, path, bytes, is_own)));
            changed.extend(is_changed.then(|| document.clone()));
            self.documents.push(document);
        }
        changed.extend(before.into_values());
        if changed.iter().any(|document| document.is_of(kind::NAMED_EFFECTS)) {
            self.language = Language::new(library);
        }
        changed.iter().map(|document| document.path.clone()).collect()
    }

    /// The definitions of a kind, sorted by id. Each of the `words` must be in its id or in one of its keys or texts,
    /// in any letter case.
    pub fn list(&self, kind: &str, words: &str) -> Vec<Summary<'_>> {
        let words = words.to_lowercase();
        let has = |found: &Found, word: &str| found.written().has_text(&|text| contains_folded(text, word));
        let all = self.all(kind).into_values();
        all.filter(|found| words.split_whitespace().all(|word| has(found, word))).map(|found| found.summary()).collect()
    }

    /// One definition, from the last package that writes it.
    pub fn read(&self, kind: &str, id: &str) -> Option<Written<'_>> {
        let found = self.find(kind, id)?;
        let line = found.parsed.origin.member(found.written()).key_problem("", String::new()).line;
        Some(Written { summary: found.summary(), line, value: WrittenValue(found.definition()) })
    }

    fn documents_of<'a>(&'a self, kind: &str) -> impl DoubleEndedIterator<Item = &'a Arc<Document>> {
        self.documents.iter().filter(move |document| document.is_of(kind))
    }

    /// Each file that defines the id, the last one first.
    fn find_all<'a>(&'a self, kind: &str, id: &str) -> impl Iterator<Item = Found<'a>> {
        self.documents_of(kind).rev().filter_map(move |document| {
            let parsed = document.parsed().ok()?;
            Some(Found { document, parsed, position: parsed.position(id)? })
        })
    }

    fn find(&self, kind: &str, id: &str) -> Option<Found<'_>> {
        self.find_all(kind, id).next()
    }

    fn all(&self, kind: &str) -> BTreeMap<&str, Found<'_>> {
        self.documents_of(kind).flat_map(definitions_in).map(|found| (found.written().key(), found)).collect()
    }

    fn require(&self, kind: &str, id: &str) -> Result<Found<'_>, String> {
        kind_named(kind)?;
        self.find(kind, id).ok_or_else(|| format!("`{kind}` has no `{}`", clip(id)))
    }

    fn require_own(&self, kind: &str, id: &str) -> Result<Found<'_>, String> {
        let found = self.require(kind, id)?;
        let refusal = || format!("`{}` belongs to {}; override it to change it here", clip(id), found.document.path);
        found.document.is_own.then_some(found).ok_or_else(refusal)
    }

    fn arguments(&self) -> &Arguments {
        let named_effects = || Vec::from_iter(self.all(kind::NAMED_EFFECTS).values().map(Found::written));
        self.language.arguments.get_or_init(|| Arguments::of(&named_effects()))
    }
}

fn definitions_in(document: &Arc<Document>) -> impl Iterator<Item = Found<'_>> {
    let parsed = document.parsed().into_iter();
    parsed.flat_map(move |parsed| parsed.definitions().map(move |(position, _)| Found { document, parsed, position }))
}

fn kind_named(name: &str) -> Result<Kind, String> {
    kinds().iter().find(|kind| kind.name == name).copied().ok_or_else(|| {
        let meant = suggest(name, Content::kinds().collect::<Vec<_>>().into_iter());
        let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        format!("`{}` is not a kind of content{advice}", clip(name))
    })
}

/// `word` is in lower case, and not empty. Most texts are ASCII, which spares a copy.
fn contains_folded(text: &str, word: &str) -> bool {
    match text.is_ascii() {
        true => text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())),
        false => text.to_lowercase().contains(word),
    }
}

/// The name of the field that a path ends in, or lies in if it ends in a list.
fn last_field<'a>(path: &[Step<'a>]) -> &'a str {
    path.iter().rev().find_map(|step| if let Step::Field(name) = step { Some(*name) } else { None }).unwrap_or_default()
}
