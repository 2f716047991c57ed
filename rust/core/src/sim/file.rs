//! What shard and loadout files share.

use crate::json;

/// Why a shard or a loadout file is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct FileError {
    /// For programs, such as `damaged_shard`.
    pub code: &'static str,
    /// It names the file and the cause.
    pub message: String,
}

/// The text of a file of at most `limit` bytes, in any encoding and with any line ends that content may have.
pub(super) fn decode(
    name: &str,
    bytes: &[u8],
    limit: usize,
    damaged: impl FnOnce(String) -> FileError,
) -> Result<String, FileError> {
    if bytes.len() > limit {
        return Err(too_large(name, &format!("{} MiB", limit >> 20)));
    }
    json::decode_or_explain(bytes).map_err(damaged)
}

pub(super) fn too_large(name: &str, limit: &str) -> FileError {
    FileError { code: "file_too_large", message: format!("{name} is larger than the limit of {limit}") }
}
