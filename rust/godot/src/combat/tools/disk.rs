//! A project's files on disk, for threads that may not call Godot.

use std::collections::BTreeSet;

use cardwright_core::package::{DiskFiles, Entry, Files, join};

pub(super) struct Disk {
    /// Where each of Godot's schemes, such as `res://`, lies.
    roots: [(&'static str, String); 2],
    left_out: BTreeSet<String>,
}

impl Disk {
    pub(super) fn new(globalize: fn(&str) -> String, left_out: BTreeSet<String>) -> Self {
        Self { roots: ["res://", "user://"].map(|scheme| (scheme, globalize(scheme))), left_out }
    }

    pub(super) fn native(&self, path: &str) -> String {
        let moved = self.roots.iter().find_map(|(scheme, root)| Some(format!("{root}/{}", path.strip_prefix(scheme)?)));
        moved.unwrap_or_else(|| path.to_owned())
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
