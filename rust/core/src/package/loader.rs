//! Loads packages in dependency order, each once.

use std::collections::HashSet;

use super::files::{Entry, Files, MemoryFiles, join};
use super::kind::Kind;
use super::layout;
use super::library::Library;
use super::manifest::{self, Dependency, MANIFEST, PackageInfo};
use super::merge::Layer;
use super::mods::{GamePaths, ModLayer, ModPackage, ModSource};
use crate::json::{self, Limits, MAX_DEPTH, MAX_FILE_BYTES, MAX_VALUES, Origin};
use crate::problem::{Problem, clip, nearest};

const STANDARD: &str = "standard";

/// A package that is part of the library: its id, and each file's relative path and text.
pub(crate) type Embedded = (&'static str, &'static [(&'static str, &'static str)]);
const MAX_DEPENDENCY_DEPTH: usize = 32;
/// The most bytes in all the files of a package and its dependencies together.
const MAX_CONTENT_BYTES: usize = 2 * MAX_FILE_BYTES;

struct Package {
    identity: String,
    dir: String,
    /// `None` if its manifest is unreadable.
    info: Option<PackageInfo>,
    layer: Layer,
}

/// A file of definitions, as it was found.
pub(crate) struct ContentFile {
    pub(crate) kind: Kind,
    pub(crate) path: String,
    /// Or the reason that it cannot be read.
    pub(crate) bytes: Result<Vec<u8>, String>,
    /// It belongs to the package that was asked for, and not to a dependency.
    pub(crate) is_own: bool,
}

/// Gathers packages and inline content into a [`Library`].
pub(crate) struct Loader {
    kinds: Vec<Kind>,
    embedded: &'static [Embedded],
    library: Library,
    packages: Vec<Package>,
    /// The packages whose dependencies are being loaded, outermost first.
    open: Vec<usize>,
    layers: usize,
    limits: Limits,
    bytes_read: usize,
    /// Set during a [survey](Self::survey).
    found: Option<Vec<ContentFile>>,
}

impl Loader {
    pub(crate) fn new(kinds: &[Kind], embedded: &'static [Embedded]) -> Self {
        Self {
            kinds: kinds.to_vec(),
            embedded,
            library: Library::new(kinds),
            packages: vec![],
            open: vec![],
            layers: 0,
            limits: Limits::file(),
            bytes_read: 0,
            found: None,
        }
    }

    /// Adds the `standard` package, unless it is there already.
    pub(crate) fn add_standard(&mut self) -> &mut Self {
        self.embedded(STANDARD, None);
        self
    }

    /// Adds a package of the library's own. Returns false if it has none with this id.
    pub(crate) fn add_embedded(&mut self, id: &str) -> bool {
        self.embedded(id, None).is_some()
    }

    /// Adds the package in `dir` after its dependencies, unless it is there already.
    pub(crate) fn add_folder(&mut self, files: &dyn Files, dir: &str) -> &mut Self {
        self.folder(files, &join("", dir), None);
        self
    }

    /// The content files of a package and its dependencies in load order, and a library of just their named effects.
    pub(crate) fn survey(mut self, files: &dyn Files, dir: &str) -> (Vec<ContentFile>, Library) {
        self.found = Some(Vec::new());
        (self.add_folder(files, dir).found.take().unwrap_or_default(), self.finish())
    }

    /// Adds an object of kind, id and definition, whose definitions replace those of the same id.
    /// An object that is null or was never written adds nothing.
    pub(crate) fn add_inline(&mut self, origin: &Origin) -> &mut Self {
        if origin.node().is_some_and(|node| !node.is_null()) {
            let layer = Layer { is_inline: true, ..self.next_layer() };
            self.library.add_kinds(origin, &layer);
        }
        self
    }

    /// Adds what [`Library::canonical_text`] wrote.
    pub(crate) fn add_canonical(&mut self, text: &str) -> &mut Self {
        // The limits are wider than a file's: the canonical text nests each file one level deeper, and may write a
        // value at greater length.
        self.limits =
            Limits { bytes: 2 * MAX_CONTENT_BYTES, depth: MAX_DEPTH + 1, values: 2 * MAX_VALUES, values_read: 0 };
        if let Some(document) = self.parse("<saved content>", text.as_bytes()) {
            let layer = self.next_layer();
            self.library.add_kinds(&document, &layer);
        }
        self
    }

    /// Hands over all that was loaded, leaving the loader empty.
    pub(crate) fn finish(&mut self) -> Library {
        let mut library = std::mem::replace(self, Self::new(&self.kinds, self.embedded)).library;
        library.expand();
        // A fault is met twice in a definition that is patched or expanded: before that and after.
        let mut seen = HashSet::new();
        library.report.problems.retain(|problem| seen.insert((problem.place(), problem.message.clone())));
        library
    }

    fn next_layer(&mut self) -> Layer {
        self.layers += 1;
        Layer { number: self.layers, ..Layer::default() }
    }

    fn parse(&mut self, file: &str, bytes: &[u8]) -> Option<Origin> {
        json::parse(file, bytes, &mut self.limits).map_err(|problem| self.library.give_up(*problem)).ok()
    }

    /// Adds the definitions of one file of the package at `index`.
    fn file(&mut self, files: &dyn Files, path: &str, shelf: usize, index: usize) {
        let kind = self.kinds[shelf];
        if let Some(found) = self.found.as_mut().filter(|_| self.bytes_read <= MAX_CONTENT_BYTES) {
            let bytes = files.read(path);
            self.bytes_read += bytes.as_ref().map_or(0, Vec::len);
            found.push(ContentFile { kind, path: path.to_owned(), bytes, is_own: self.open.is_empty() });
            if kind.body.is_none() {
                return;
            }
        }
        let Some(bytes) = self.read(files, path) else { return };
        match kind.parse(path, &bytes, &mut self.limits, &mut self.library.report) {
            Ok(document) => self.library.add_definitions(shelf, &document, &self.packages[index].layer),
            Err(problem) => self.library.give_up(*problem),
        }
    }

    fn read(&mut self, files: &dyn Files, path: &str) -> Option<Vec<u8>> {
        if self.limits.is_spent() || self.bytes_read > MAX_CONTENT_BYTES || self.library.report.is_full() {
            self.library.is_complete = false;
            return None;
        }
        let unreadable = |why| Problem::in_file(path, "unreadable_file", format!("the file cannot be read: {why}"));
        let bytes = files.read(path).map_err(|why| self.library.give_up(unreadable(why))).ok()?;
        self.bytes_read += bytes.len();
        if self.bytes_read > MAX_CONTENT_BYTES && bytes.len() <= MAX_FILE_BYTES {
            let message = format!("with this file the content passes the limit of {} MiB", MAX_CONTENT_BYTES >> 20);
            self.library.give_up(Problem::in_file(path, "file_too_large", message));
            return None;
        }
        Some(bytes)
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.packages.iter().position(|package| package.info.as_ref().is_some_and(|info| info.package_id == id))
    }

    fn is_embedded(&self, id: &str) -> bool {
        self.embedded.iter().any(|(other, _)| *other == id)
    }

    fn embedded(&mut self, id: &str, wanted_by: Option<&Dependency>) -> Option<usize> {
        let (dir, (_, texts)) = (&format!("<{id}>"), *self.embedded.iter().find(|(other, _)| *other == id)?);
        self.find(id).or_else(|| {
            let files = MemoryFiles::new(texts.iter().map(|(path, text)| (join(dir, path), text)));
            self.folder(&files, dir, wanted_by)
        })
    }

    /// Returns the package's index, whether it is loaded now or was before.
    fn folder(&mut self, files: &dyn Files, dir: &str, wanted_by: Option<&Dependency>) -> Option<usize> {
        let identity = files.identity(dir);
        if let Some(index) = self.packages.iter().position(|package| package.identity == identity) {
            return Some(index);
        }
        let entries = manifest::list(files, dir);
        let entries = entries.map_err(|why| self.library.give_up(missing_package(files, dir, &why, wanted_by))).ok()?;

        let manifest = join(dir, MANIFEST);
        let document = self.read(files, &manifest).and_then(|bytes| self.parse(&manifest, &bytes));
        if let Some(problem) = document.as_ref().and_then(manifest::newer_format) {
            self.library.give_up(problem);
            return None;
        }
        let problems_before = self.library.problems().len();
        let (info, dependencies) =
            document.and_then(|document| manifest::read(&document, &mut self.library.report)).unzip();
        // A faulty manifest may have left a dependency unloaded, so an id that seems undefined may well exist.
        self.library.is_complete &= self.library.problems().len() == problems_before;
        if info.as_ref().is_some_and(|info| self.refuse_twin(info, dir)) {
            return None;
        }

        let dialect = info.as_ref().and_then(|info| info.dialect);
        let (index, layer) = (self.packages.len(), Layer { dialect, ..self.next_layer() });
        self.packages.push(Package { identity, dir: dir.to_owned(), info: info.clone(), layer });
        self.open.push(index);
        for dependency in dependencies.iter().flatten() {
            if let Some(found) = self.dependency(files, dir, dependency) {
                self.build_on(index, found);
            }
        }
        self.open.pop();
        self.library.packages.extend(info);
        self.definitions(files, entries, index);
        Some(index)
    }

    /// Adds a mod over all that is loaded. It reads no package but itself and `standard`.
    pub(crate) fn add_mod(&mut self, package: &ModPackage) {
        let ModPackage { source, info, dependencies, entries, .. } = package;
        if self.refuse_twin(info, &source.path) {
            return;
        }
        let found: Vec<_> = dependencies.iter().filter_map(|wanted| self.mod_dependency(source, wanted)).collect();
        let layer = self.next_layer();
        let of_mod = match self.packages.iter().find_map(|package| package.layer.of_mod.clone()) {
            Some(first) => ModLayer { id: info.package_id.as_str().into(), ..first },
            None => {
                let game_paths = GamePaths::of(&self.library).into();
                ModLayer { id: info.package_id.as_str().into(), first: layer.number, game_paths }
            }
        };
        let (index, layer) = (self.packages.len(), Layer { dialect: info.dialect, of_mod: Some(of_mod), ..layer });
        let (identity, dir) = (source.identity(&source.path), source.path.clone());
        self.packages.push(Package { identity, dir, info: Some(info.clone()), layer });
        found.into_iter().for_each(|found| self.build_on(index, found));
        self.library.packages.push(info.clone());
        self.definitions(source, entries.clone(), index);
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        self.library.problems()
    }

    fn mod_dependency(&mut self, source: &ModSource, wanted: &Dependency) -> Option<usize> {
        let found = match (wanted.id.as_deref(), &wanted.path) {
            (Some(id), _) => self.find(id).or_else(|| self.embedded(id, Some(wanted))),
            (None, path) => {
                let identity = source.identity(&join(&source.path, path.as_deref()?));
                self.packages.iter().position(|package| package.identity == identity)
            }
        };
        let problem = match found.and_then(|found| self.packages[found].info.as_ref()) {
            Some(info) => wanted.objection(info),
            None => {
                let name = wanted.id.as_deref().or(wanted.path.as_deref()).unwrap_or_default();
                let message = format!("it needs `{}`, which is neither the game nor a mod that is loaded", clip(name));
                let loaded = self.packages.iter().filter_map(|package| Some(&*package.info.as_ref()?.package_id));
                Some(wanted.origin.problem(&[], "missing_package", message).suggesting(nearest(name, loaded)))
            }
        };
        problem.into_iter().for_each(|problem| self.library.give_up(problem));
        found
    }

    /// Reports a package whose id is taken.
    fn refuse_twin(&mut self, info: &PackageInfo, dir: &str) -> bool {
        let Some(twin) = self.find(&info.package_id) else { return false };
        let message =
            format!("the package `{}` is already loaded from {}", clip(&info.package_id), self.packages[twin].dir);
        self.library.give_up(Problem::in_file(&join(dir, MANIFEST), "duplicate_package", message));
        true
    }

    fn build_on(&mut self, index: usize, dependency: usize) {
        let Layer { number, below, .. } = self.packages[dependency].layer.clone();
        self.packages[index].layer.below.extend(below.into_iter().chain([number]));
    }

    /// Adds the files of the package at `index`, whose folder has these `entries`.
    fn definitions(&mut self, files: &dyn Files, entries: Vec<Entry>, index: usize) {
        let layout = layout::scan(files, &self.packages[index].dir, entries, &self.kinds, &mut self.library.report);
        self.library.is_complete &= layout.is_complete;
        for (kind, path) in layout.files {
            self.file(files, &path, kind, index);
        }
    }

    fn dependency(&mut self, files: &dyn Files, dir: &str, dependency: &Dependency) -> Option<usize> {
        if self.open.len() > MAX_DEPENDENCY_DEPTH {
            let message = format!("dependencies are nested deeper than the limit of {MAX_DEPENDENCY_DEPTH}");
            self.library.give_up(dependency.origin.problem(&[], "nested_too_deep", message));
            return None;
        }
        let has_sibling = |id: &str| {
            files
                .list(&join(dir, &format!("../{id}")))
                .is_ok_and(|entries| entries.iter().any(|entry| entry.name == MANIFEST))
        };
        let found = match (&dependency.path, dependency.id.as_deref().unwrap_or_default()) {
            (Some(path), _) => self.folder(files, &join(dir, path), Some(dependency)),
            // A game's own package of that name comes before the library's.
            (None, id) if id == STANDARD || (self.is_embedded(id) && !has_sibling(id)) => {
                self.embedded(id, Some(dependency))
            }
            (None, id) => {
                self.find(id).or_else(|| self.folder(files, &join(dir, &format!("../{id}")), Some(dependency)))
            }
        }?;
        if let Some(start) = self.open.iter().position(|&open| open == found) {
            let circle =
                self.open[start..].iter().chain([&found]).filter_map(|&index| self.packages[index].info.as_ref());
            let names: Vec<String> = circle.map(|info| clip(&info.package_id)).collect();
            let message = format!("packages depend on each other in a circle: {}", names.join(" -> "));
            self.library.give_up(dependency.origin.problem(&[], "dependency_cycle", message));
            return None;
        }
        if let Some(problem) = self.packages[found].info.as_ref().and_then(|info| dependency.objection(info)) {
            self.library.report.add(|| problem);
        }
        Some(found)
    }
}

fn missing_package(files: &dyn Files, dir: &str, why: &str, wanted_by: Option<&Dependency>) -> Problem {
    let message = format!("there is no package in `{}`: {why}", clip(dir));
    let Some(dependency) = wanted_by else { return Problem::in_file(dir, "missing_package", message) };
    let problem = dependency.origin.problem(&[], "missing_package", message);
    let (Some(id), None) = (&dependency.id, &dependency.path) else { return problem };
    let siblings = files.list(&join(dir, "..")).unwrap_or_default();
    let names = siblings.iter().filter(|entry| entry.is_dir && entry.name != *id).map(|entry| entry.name.as_str());
    problem.suggesting(nearest(id, names.chain([STANDARD, "board"])))
}
