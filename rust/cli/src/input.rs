//! Reads the shards, loadouts and content that a call names.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cardwright_core::deck::Loadout;
use cardwright_core::json::MAX_FILE_BYTES;
use cardwright_core::package::{DiskFiles, Entry, Files, Stream};
use cardwright_core::sim::{FileError, read_loadout};
use cardwright_core::{Content, ErrorCode};

use crate::failure::Failure;

/// Reads a file and parses it. It stops one byte past the largest limit, which is enough for `parse` to refuse the
/// file.
pub(crate) fn read<T>(path: &Path, parse: fn(&str, &[u8]) -> Result<T, FileError>) -> Result<T, Failure> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::new(ErrorCode::FileError.as_str(), format!("{name} cannot be read: {error}")))?;
    Ok(parse(&name, &bytes)?)
}

pub(crate) fn is_deck_code(source: &str) -> bool {
    source.starts_with(Loadout::CODE_PREFIX) && !Path::new(source).exists()
}

/// A deck code, or the path of a loadout's file.
pub(crate) fn deck(source: &str) -> Result<Loadout, Failure> {
    if is_deck_code(source) { Ok(Loadout::from_code(source)?) } else { read(Path::new(source), read_loadout) }
}

#[derive(clap::Args, Default)]
pub(crate) struct Mods {
    /// A mod's folder or zip, to load over the package; may be repeated, in load order
    #[arg(long = "mod", value_name = "PATH")]
    paths: Vec<String>,
}

impl Mods {
    pub(crate) fn open(&self, files: &dyn Files, dir: &str) -> Content {
        Content::open_with_mods(files, dir, &self.paths)
    }

    /// Figures and texts would silently be those of other content if a mod were left out, so that fails too.
    pub(crate) fn open_whole(&self, files: &dyn Files, dir: &str) -> Result<Content, Failure> {
        let content = self.open(files, dir);
        match content.mods().iter().find(|own| !own.errors.is_empty()) {
            _ if !content.is_valid() => Err(Failure::invalid_content(dir, content.problems())),
            Some(broken) => Err(Failure::invalid_content(&broken.path, &broken.errors)),
            None => Ok(content),
        }
    }
}

/// The disk, with a list of the files that were read from it.
#[derive(Default)]
pub(crate) struct NotedFiles(RefCell<Vec<PathBuf>>);

impl NotedFiles {
    pub(crate) fn into_paths(self) -> Vec<PathBuf> {
        self.0.into_inner()
    }
}

impl Files for NotedFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0.borrow_mut().push(path.into());
        DiskFiles.read(path)
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        DiskFiles.list(dir)
    }

    fn identity(&self, dir: &str) -> String {
        DiskFiles.identity(dir)
    }

    fn open(&self, path: &str) -> Result<Box<dyn Stream>, String> {
        self.0.borrow_mut().push(path.into());
        DiskFiles.open(path)
    }
}
