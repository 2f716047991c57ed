//! One compilation of a package from disk, and whether its files have changed since. Nothing here touches Godot.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use cardwright_core::Content;
use cardwright_core::index::Index;
use cardwright_core::package::{Entry, Files};

use super::disk::Disk;
use crate::combat::fault::{Fault, guard};

type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp_of(disk: &Disk, file: &str) -> Stamp {
    std::fs::metadata(disk.native(file)).ok().map(|found| (found.modified().ok(), found.len()))
}

/// Everything that a compilation looked at, as it was just before.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    files: BTreeMap<String, Stamp>,
    folders: BTreeMap<String, Result<Vec<Entry>, String>>,
}

impl Inputs {
    pub(super) fn have_changed(&self, disk: &Disk) -> bool {
        self.files.iter().any(|(file, stamp)| stamp_of(disk, file) != *stamp)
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
        self.inputs.borrow_mut().files.insert(path.to_owned(), stamp_of(self.disk, path));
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
