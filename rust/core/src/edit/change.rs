//! A change to some files, which can be made and taken back.

use std::collections::BTreeSet;

use crate::package::{Entry, Files, MemoryFiles};

/// A change to one file. It holds only the bytes that differ, since an editor keeps many for undo.
#[derive(Clone, Debug)]
struct FileChange {
    path: String,
    offset: usize,
    /// Before the change, and after it.
    sides: [Side; 2],
}

#[derive(Clone, Debug)]
struct Side {
    /// Of the whole file; `None` if there is no such file.
    hash: Option<blake3::Hash>,
    bytes: Vec<u8>,
}

/// Whether an [`Edit`] is made or taken back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// It is made.
    Forward,
    /// It is taken back.
    Back,
}

/// One step of undo: changes to some files, which are made together or not at all.
#[derive(Clone, Debug, Default)]
pub struct Edit(Vec<FileChange>);

/// A file's bytes, or `None` if there is no such file.
type Contents = Option<Vec<u8>>;

impl Edit {
    pub(super) fn add(&mut self, path: &str, before: Option<&[u8]>, after: &[u8]) {
        if before == Some(after) {
            return;
        }
        let old = before.unwrap_or_default();
        let offset = old.iter().zip(after).take_while(|(old, new)| old == new).count();
        let (old_rest, new_rest) = (&old[offset..], &after[offset..]);
        let kept = old_rest.iter().rev().zip(new_rest.iter().rev()).take_while(|(old, new)| old == new).count();
        let side = |whole: Option<&[u8]>, rest: &[u8]| Side {
            hash: whole.map(blake3::hash),
            bytes: rest[..rest.len() - kept].to_vec(),
        };
        self.0.push(FileChange {
            path: path.to_owned(),
            offset,
            sides: [side(before, old_rest), side(Some(after), new_rest)],
        });
    }

    /// The files that it changes; none if it changes nothing.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|change| &*change.path)
    }

    /// What each of its [`files`](Self::files) becomes, given what `read` says is there now. It is refused if one of
    /// them has been changed by anything else.
    pub fn outcome(
        &self,
        direction: Direction,
        mut read: impl FnMut(&str) -> Result<Contents, String>,
    ) -> Result<Vec<Contents>, String> {
        let changed = self.0.iter().map(|FileChange { path, offset, sides: [before, after] }| {
            let (from, to) = if direction == Direction::Forward { (before, after) } else { (after, before) };
            let present = read(path)?;
            if present.as_deref().map(blake3::hash) != from.hash {
                return Err(format!("{path} has been changed elsewhere, so nothing was written"));
            }
            let present = present.unwrap_or_default();
            Ok(to.hash.map(|_| [&present[..*offset], &to.bytes, &present[offset + from.bytes.len()..]].concat()))
        });
        changed.collect()
    }
}

/// The files as an edit would leave them.
pub(super) struct EditedFiles<'a> {
    before: &'a dyn Files,
    changed: MemoryFiles,
}

impl<'a> EditedFiles<'a> {
    pub(super) fn new(before: &'a dyn Files, edit: &Edit) -> Result<Self, String> {
        let outcome = edit.outcome(Direction::Forward, |path| Ok(before.read(path).ok()))?;
        Ok(Self { before, changed: edit.files().zip(outcome.into_iter().map(Option::unwrap_or_default)).collect() })
    }
}

impl Files for EditedFiles<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.changed.read(path).or_else(|_| self.before.read(path))
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        let Ok(changed) = self.changed.list(dir) else { return self.before.list(dir) };
        let entries: BTreeSet<_> = self.before.list(dir).into_iter().flatten().chain(changed).collect();
        Ok(entries.into_iter().collect())
    }

    fn identity(&self, dir: &str) -> String {
        self.before.identity(dir)
    }
}

#[cfg(feature = "fs")]
mod disk {
    use std::io::{self, Write};
    use std::path::Path;

    use atomic_write_file::AtomicWriteFile;

    use super::{Contents, Direction, Edit};
    use crate::package::{DiskFiles, Files};

    impl Edit {
        /// Writes its [`outcome`](Self::outcome) to disk. `native` gives the operating system's path for each file.
        pub fn write(&self, direction: Direction, native: impl Fn(&str) -> String) -> Result<(), String> {
            let mut before = Vec::new();
            let after = self.outcome(direction, |file| {
                let path = native(file);
                let present = Path::new(&path).exists().then(|| DiskFiles.read(&path)).transpose();
                before.push(present.clone().unwrap_or_default());
                present.map_err(|why| format!("{file} cannot be read: {why}"))
            })?;
            for (done, (file, contents)) in self.files().zip(&after).enumerate() {
                if let Err(error) = replace(Path::new(&native(file)), contents) {
                    let earlier = self.files().zip(&before).take(done);
                    let stuck = earlier.filter(|(file, contents)| replace(Path::new(&native(file)), contents).is_err());
                    let stuck: String = stuck.map(|(file, _)| format!("; {file} could not be put back")).collect();
                    return Err(format!("{file} cannot be written: {error}{stuck}"));
                }
            }
            Ok(())
        }
    }

    fn replace(path: &Path, contents: &Contents) -> io::Result<()> {
        // Renaming a new file over it would get round both a link and a read-only mark.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let Some(bytes) = contents else { return std::fs::remove_file(path) };
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    }
}
