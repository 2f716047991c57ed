//! Changing a package's files, and spreadsheets.

mod files;
mod references;
mod sheets;
