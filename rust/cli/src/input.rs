//! Reads the shards and loadouts that a call names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cardwright_core::ErrorCode;
use cardwright_core::json::MAX_FILE_BYTES;
use cardwright_core::sim::FileError;

use crate::failure::Failure;

/// Stops one byte past the largest limit, which is enough for `parse` to refuse the file.
pub(crate) fn read<T>(path: &Path, parse: fn(&str, &[u8]) -> Result<T, FileError>) -> Result<T, Failure> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::new(ErrorCode::FileError.as_str(), format!("{name} cannot be read: {error}")))?;
    Ok(parse(&name, &bytes)?)
}
