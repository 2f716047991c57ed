//! Saves and profiles on disk. At every instant, the path holds a whole file: the old one or the new.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use parking_lot::Mutex;

use super::Format;
use crate::{Error, ErrorCode};

const BACKUP: &str = ".bak";
const DAMAGED: &str = ".damaged";
/// A temporary file is named `.<name>.<suffix>`, with so many random letters and digits.
const TEMPORARY_SUFFIX_LENGTH: usize = 6;

/// Held while saving, so that no thread takes another's temporary file for a stray.
static SAVING: Mutex<()> = Mutex::new(());

fn failed(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::FileError, format!("{}: {error}", path.display()))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The bytes in a temporary file beside `path`, which takes its place once it is committed.
fn stage(path: &Path, bytes: &[u8]) -> Result<AtomicWriteFile, Error> {
    let mut file = AtomicWriteFile::open(path).map_err(|error| failed(path, error))?;
    // Sync now, since a full disk may give its error only when the bytes reach it.
    file.write_all(bytes).and_then(|()| file.sync_all()).map_err(|error| failed(path, error))?;
    Ok(file)
}

/// Removes the temporary files that killed processes have left of this save and its copies.
fn clear_strays(format: &Format, path: &Path) {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let found = entry.file_name();
        let Some((stem, suffix)) = found.to_str().and_then(|found| found.strip_prefix('.')?.rsplit_once('.')) else {
            continue;
        };
        let is_temporary = matches!(stem.strip_prefix(name), Some("" | BACKUP | DAMAGED))
            && suffix.len() == TEMPORARY_SUFFIX_LENGTH
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        // A whole save whose name ends in a word, such as `.backup`, is someone's own copy.
        let is_copy = || {
            suffix.bytes().all(|byte| byte.is_ascii_lowercase())
                && format.read(&entry.path()).and_then(|text| format.open(&text)).is_ok()
        };
        if is_temporary && !is_copy() {
            // One that cannot be removed does no harm to this save.
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Reads a save file. The outer error is the system's, and the inner one says that the file is too large to be a save.
fn read(format: &Format, path: &Path) -> std::io::Result<Result<Vec<u8>, Error>> {
    let metadata = std::fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    format.check_length(metadata.len()).map_or_else(|error| Ok(Err(error)), |()| std::fs::read(path).map(Ok))
}

fn text_of(format: &Format, bytes: &[u8]) -> Result<String, Error> {
    crate::json::decode_or_explain(bytes).map_err(|reason| format.damaged(reason))
}

impl Format {
    /// The good file that was at `path` is kept as `<path>.bak`, and a damaged one as `<path>.damaged`.
    pub(crate) fn write(&self, path: &Path, save: &str) -> Result<(), Error> {
        let unloadable = |error: Error| failed(path, format_args!("not written, since it would not load: {error}"));
        self.open(save).map_err(unloadable)?;
        let _saving = SAVING.lock();
        let previous = match read(self, path) {
            Ok(bytes) => Some(bytes.and_then(|bytes| self.open(&text_of(self, &bytes)?).map(|_| bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(failed(path, error)),
        };
        if let Some(Err(error @ Error { code: ErrorCode::NewerSave, .. })) = previous {
            return Err(error);
        }
        clear_strays(self, path);
        // Nothing is replaced until all is written, and the backup not until the save is in its place.
        let (new, backup_path) = (stage(path, save.as_bytes())?, with_suffix(path, BACKUP));
        let backup = match previous {
            Some(Ok(bytes)) => Some(stage(&backup_path, &bytes)?),
            Some(Err(_)) => {
                std::fs::rename(path, with_suffix(path, DAMAGED)).map(|()| None).map_err(|error| failed(path, error))?
            }
            None => None,
        };
        new.commit().map_err(|error| failed(path, error))?;
        let unkept = |error| {
            failed(&backup_path, format_args!("it is saved, but the previous {} is not kept: {error}", self.noun))
        };
        backup.map_or(Ok(()), |backup| backup.commit().map_err(unkept))
    }

    pub(crate) fn read(&self, path: &Path) -> Result<String, Error> {
        text_of(self, &read(self, path).map_err(|error| failed(path, error))??)
    }
}
