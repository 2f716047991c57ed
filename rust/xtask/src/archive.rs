//! Writing and unpacking zip files.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files;

/// The ends of the levels of compression.
pub(crate) const FASTEST: i64 = 1;
pub(crate) const SMALLEST: i64 = 9;

pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_program: bool,
}

/// It records no times, so the same entries give the same file.
pub(crate) fn write(path: &Path, entries: &[Entry], compression_level: i64) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for entry in entries {
        let mode = if entry.is_program { 0o755 } else { 0o644 };
        zip.start_file(&entry.name, options.compression_level(Some(compression_level)).unix_permissions(mode))?;
        zip.write_all(&entry.bytes)?;
    }
    path.parent().map_or(Ok(()), files::create_folder)?;
    fs::write(path, zip.finish()?.into_inner()).with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn unpack(path: &Path, into: &Path) -> Result<()> {
    let unpacked = File::open(path).map_err(Into::into).and_then(|file| ZipArchive::new(file)?.extract(into));
    unpacked.with_context(|| format!("cannot unpack {}", path.display()))
}
