//! Finding Godot, building the extension for it, running it and reading its log.

mod debian;
mod download;
mod extension;
mod locate;
mod log;
mod project;

pub(crate) use download::fetch;
pub(crate) use extension::{Flavour, MANIFEST, PACKAGE, build};
pub(crate) use locate::{FOR_DEMO, FOR_EXTENSION, FOR_TESTS};
pub(crate) use log::{ending_problem, errors, is_panic, problems};
pub(crate) use project::Project;
