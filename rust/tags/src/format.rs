//! The version field of stored formats.

use serde::{Deserialize, Serialize};

/// Reads as 1 up to `LATEST`, and is written as `LATEST`. It fails while parsing, so a later format is named as such
/// before its new fields are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) struct FormatVersion<const LATEST: u32>;

impl<const LATEST: u32> TryFrom<u32> for FormatVersion<LATEST> {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match (1..=LATEST).contains(&version) {
            true => Ok(Self),
            false => Err(format!("this release reads format versions up to {LATEST}, not {version}")),
        }
    }
}

impl<const LATEST: u32> From<FormatVersion<LATEST>> for u32 {
    fn from(_: FormatVersion<LATEST>) -> Self {
        LATEST
    }
}
