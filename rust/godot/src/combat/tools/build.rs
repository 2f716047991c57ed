//! One compilation of a package from disk, and whether its files have changed since. Nothing here touches Godot.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use cardwright_core::Content;
use cardwright_core::index::Index;
use cardwright_core::package::{DiskFiles, Entry, Files, join};

use crate::combat::fault::{Fault, guard};

/// The files as one watcher sees them.
pub(in crate::combat) struct Disk {
    /// Where each of Godot's schemes, such as `res://`, lies.
    roots: [(&'static str, String); 2],
    left_out: BTreeSet<String>,
}

impl Disk {
    pub(in crate::combat) fn new(globalize: fn(&str) -> String, left_out: BTreeSet<String>) -> Self {
        Self { roots: ["res://", "user://"].map(|scheme| (scheme, globalize(scheme))), left_out }
    }

    pub(super) fn native(&self, path: &str) -> String {
        let moved = self.roots.iter().find_map(|(scheme, root)| Some(format!("{root}/{}", path.strip_prefix(scheme)?)));
        moved.unwrap_or_else(|| path.to_owned())
    }

    fn stamp(&self, file: &str) -> Stamp {
        std::fs::metadata(self.native(file)).ok().map(|found| (found.modified().ok(), found.len()))
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        DiskFiles.read(&self.native(path))
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>, String> {
        let mut entries = DiskFiles.list(&self.native(folder))?;
        entries.retain(|entry| !self.left_out.contains(&join(folder, &entry.name)));
        entries.sort();
        Ok(entries)
    }
}

type Stamp = Option<(Option<SystemTime>, u64)>;

/// Everything that a compilation looked at, as it was just before.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    files: BTreeMap<String, Stamp>,
    folders: BTreeMap<String, Result<Vec<Entry>, String>>,
}

impl Inputs {
    pub(super) fn have_changed(&self, disk: &Disk) -> bool {
        self.files.iter().any(|(file, stamp)| disk.stamp(file) != *stamp)
            || self.folders.iter().any(|(folder, entries)| disk.list(folder) != *entries)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }
}

struct NotedFiles<'a> {
    disk: &'a Disk,
    inputs: RefCell<Inputs>,
}

impl Files for NotedFiles<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.inputs.borrow_mut().files.insert(path.to_owned(), self.disk.stamp(path));
        self.disk.read(path)
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        let entries = self.disk.list(dir);
        self.inputs.borrow_mut().folders.insert(dir.to_owned(), entries.clone());
        entries
    }
}

#[derive(Clone)]
pub(super) struct Build {
    /// The error is a panic in the compiler.
    pub(super) compiled: Result<(Content, Arc<Index>), Fault>,
    pub(super) inputs: Inputs,
}

impl Build {
    pub(super) fn of(disk: &Disk, path: &str) -> Self {
        let files = NotedFiles { disk, inputs: RefCell::default() };
        let compiled = guard(|| {
            let content = Content::open(&files, path);
            // The text behind the revision is made at the first need, which should not fall on the main thread.
            content.revision();
            let index = if content.is_valid() { Index::of_content(&content) } else { Index::default() };
            Ok((content, Arc::new(index)))
        });
        Self { compiled, inputs: files.inputs.into_inner() }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.compiled.as_ref().is_ok_and(|(content, _)| content.is_valid())
    }
}
