//! Threads that run the rules.

use std::thread;

/// As much as a main thread has, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn named(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES)
}
