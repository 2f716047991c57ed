//! Threads that run the rules.

use std::thread::{Builder, JoinHandle};

use super::fault::Fault;

/// As much as a main thread has, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Fault> {
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map_err(Fault::no_threads)
}
