//! Finding Godot, building the extension for it, running it and reading its log.

mod debian;
mod download;
mod extension;
mod locate;
mod log;
mod project;
mod version;

pub(crate) use debian::{Template, arm_system};
pub(crate) use download::fetch;
pub(crate) use extension::{Flavour, MANIFEST, PACKAGE, build};
pub(crate) use log::{TEMPLATE_FAULT, ending_problem, errors, is_panic, problems};
pub(crate) use project::Project;
pub(crate) use version::{FOR_DEMO, FOR_EXTENSION, FOR_TESTS};
