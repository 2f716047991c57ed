//! Threads that run the rules.

use std::thread::{Builder, JoinHandle};

use super::fault::Fault;

/// As much as a main thread has, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Fault> {
    let started = Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work);
    started.map_err(|error| Fault::new("no_threads", format!("a thread cannot be started: {error}")))
}
