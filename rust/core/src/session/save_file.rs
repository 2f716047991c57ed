//! Saves on disk. At every instant, the path holds a whole save: the old one or the new.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Session;
use super::save::open_envelope;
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

fn text_of(bytes: &[u8]) -> Result<String, Error> {
    crate::json::decode(bytes).map_err(super::save::damaged)
}

impl Session {
    /// Writes the save to `path`. The good save that was there is kept as `<path>.bak`, and a damaged one as
    /// `<path>.damaged`. A save from a later release is not overwritten.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        match std::fs::read(path) {
            Ok(previous) => match text_of(&previous).and_then(|text| open_envelope(&text)) {
                Ok(_) => write_whole(&with_suffix(path, ".bak"), &previous)?,
                Err(error) if error.code == ErrorCode::NewerSave => return Err(error),
                Err(_) => write_whole(&with_suffix(path, ".damaged"), &previous)?,
            },
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(failed(path, error)),
        }
        write_whole(path, self.save_text().as_bytes())
    }

    /// Goes on from the save at `path`, which it never changes. See [`restore_sharing`](Self::restore_sharing).
    pub fn load_file(path: impl AsRef<Path>, loaded: Option<&Content>) -> Result<Self, Error> {
        Self::restore_sharing(&Self::read_save(path)?, loaded)
    }

    /// The text of the save at `path`.
    pub fn read_save(path: impl AsRef<Path>) -> Result<String, Error> {
        text_of(&std::fs::read(&path).map_err(|error| failed(path.as_ref(), error))?)
    }
}
