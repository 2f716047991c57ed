//! Classes for the editor plugin, and for other tools.

mod build;
mod disk;
mod edit;
mod files;
mod index;
mod scenario;
mod templates;
mod watcher;
