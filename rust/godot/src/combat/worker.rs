//! Threads that run the rules.

use std::io::ErrorKind;
use std::thread::{Builder, JoinHandle};

use super::fault::Fault;

/// As much as a main thread has, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

/// A browser has no threads, or starts one only once the main thread has stopped waiting for it.
const CAN_SPAWN: bool = !cfg!(target_family = "wasm");

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Fault> {
    if !CAN_SPAWN {
        return Err(Fault::no_threads(ErrorKind::Unsupported.into()));
    }
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map_err(Fault::no_threads)
}
