//! How saves and profiles are kept: in an envelope, and in a file that is never left half written.

mod envelope;
#[cfg(feature = "fs")]
mod file;

pub(crate) use envelope::{Format, MAX_BYTES};
