//! Loads packages, which are folders of JSON definitions, into one library with one revision.

mod dialect;
mod files;
mod kind;
mod layout;
mod library;
mod loader;
mod manifest;
mod merge;
mod mods;
mod named;
mod shelf;
mod stored;
#[cfg(test)]
mod tests;

#[cfg(any(feature = "fs", test))]
pub use files::DiskFiles;
pub use files::{Entry, Files, MemoryFiles, Stream, join};
pub(crate) use kind::{Kind, OVERRIDE, check_id};
pub(crate) use layout::FolderCount;
pub(crate) use library::Library;
pub(crate) use loader::Embedded;
pub(crate) use loader::{ContentFile, Loader};
pub(crate) use manifest::MANIFEST;
pub use manifest::{PackageInfo, manifest_schema};
pub(crate) use mods::{MOD_SCHEME, ModPackage, ModSource};
pub use mods::{ModName, Picture, Translations};
pub(crate) use named::{MAX_ARGUMENTS, MAX_NESTING, Piece, pieces, takes_formula};
pub(crate) use stored::{Definition, Stored};
