//! Saves on disk. At every instant, the path holds a whole save: the old one or the new.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Session;
use super::envelope::{check_length, damaged, open_envelope};
use crate::{Content, Error, ErrorCode};

fn failed(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::FileError, format!("{}: {error}", path.display()))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = AtomicWriteFile::open(path).map_err(|error| failed(path, error))?;
    file.write_all(bytes).and_then(|()| file.commit()).map_err(|error| failed(path, error))
}

/// The outer error is the system's; the inner one tells that the file is too large to be a save.
fn read(path: &Path) -> std::io::Result<Result<Vec<u8>, Error>> {
    let metadata = std::fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    check_length(metadata.len()).map_or_else(|error| Ok(Err(error)), |()| std::fs::read(path).map(Ok))
}

fn text_of(bytes: &[u8]) -> Result<String, Error> {
    crate::json::decode(bytes).map_err(damaged)
}

impl Session {
    /// Writes the save to `path`. The good save that was there is kept as `<path>.bak`, and a damaged one as
    /// `<path>.damaged`. A save from a later release is not overwritten.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, save) = (path.as_ref(), self.save_text());
        let unloadable = |error: Error| failed(path, format_args!("not written, since it would not load: {error}"));
        open_envelope(&save).map_err(unloadable)?;
        match read(path) {
            Ok(Err(_)) => std::fs::rename(path, with_suffix(path, ".damaged")).map_err(|error| failed(path, error))?,
            Ok(Ok(previous)) => match text_of(&previous).and_then(|text| open_envelope(&text)) {
                Ok(_) => write_whole(&with_suffix(path, ".bak"), &previous)?,
                Err(error) if error.code == ErrorCode::NewerSave => return Err(error),
                Err(_) => write_whole(&with_suffix(path, ".damaged"), &previous)?,
            },
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(failed(path, error)),
        }
        write_whole(path, save.as_bytes())
    }

    /// Goes on from the save at `path`, which it never changes. See [`restore_sharing`](Self::restore_sharing).
    pub fn load_file(path: impl AsRef<Path>, loaded: Option<&Content>) -> Result<Self, Error> {
        Self::restore_sharing(&Self::read_save(path)?, loaded)
    }

    /// The text of the save at `path`.
    pub fn read_save(path: impl AsRef<Path>) -> Result<String, Error> {
        text_of(&read(path.as_ref()).map_err(|error| failed(path.as_ref(), error))??)
    }
}
