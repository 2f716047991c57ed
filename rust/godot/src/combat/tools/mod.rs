//! Classes for the editor plugin, and for other tools.

mod build;
mod edit;
mod files;
mod index;
mod templates;
mod watcher;
