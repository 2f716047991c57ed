//! Godot's file system, through which `res://` can be read in an exported game too.

use std::path::PathBuf;

use cardwright_core::json::MAX_FILE_BYTES;
use cardwright_core::package::{DiskFiles, Entry, Files, Stream, join};
use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;

use crate::settings;

/// The operating system's path for a `user://` or absolute path. Others, such as `res://`, may lie inside a pack.
pub(crate) fn native_path(path: &GString) -> Option<PathBuf> {
    let path = path.to_string();
    let native = if path.starts_with("user://") { settings::globalize(&path) } else { path };
    Some(PathBuf::from(native)).filter(|native| native.is_absolute())
}

fn on_disk(path: &str) -> Option<String> {
    native_path(&path.into())?.into_os_string().into_string().ok()
}

pub(crate) struct GodotFiles;

impl Files for GodotFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let mut file = FileAccess::open(path, ModeFlags::READ)
            .ok_or_else(|| format!("it cannot be opened ({})", FileAccess::get_open_error().as_str()))?;
        // One byte too many is enough for the reader to refuse a huge file.
        let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
        Ok(file.get_buffer(length as i64).to_vec())
    }

    /// The small set of bindings that we build with has no `DirAccess`.
    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        let folder = ClassDb::singleton().class_call_static("DirAccess", "open", vslice![dir]);
        let mut folder = folder.try_to::<Gd<RefCounted>>().map_err(|_| "there is no such folder".to_owned())?;
        let mut entries = Vec::new();
        for (method, is_dir) in [("get_files", false), ("get_directories", true)] {
            let names = folder.call(method, &[]).try_to::<PackedStringArray>().map_err(|error| error.to_string())?;
            entries.extend(names.as_slice().iter().map(|name| Entry { name: name.to_string(), is_dir }));
        }
        Ok(entries)
    }

    /// Only `res://` may lie in a pack, where there are no links.
    fn identity(&self, dir: &str) -> String {
        on_disk(dir).map_or_else(|| join(dir, ""), |native| DiskFiles.identity(&native))
    }

    fn open(&self, path: &str) -> Result<Box<dyn Stream>, String> {
        match on_disk(path) {
            Some(native) => DiskFiles.open(&native),
            None => Ok(Box::new(std::io::Cursor::new(FileAccess::get_file_as_bytes(path).to_vec()))),
        }
    }
}
