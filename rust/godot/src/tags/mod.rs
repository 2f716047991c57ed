//! The `Tag*` classes.
//!
//! Their data sits behind our own locks, taken in this order: group, table, stream or query, set, library. No signal is emitted and no
//! error is pushed while one is held, since either can run a script.

mod call;
mod debugger;
#[expect(unsafe_code, reason = "it takes calls straight from the engine")]
mod direct;
mod file;
mod group;
mod library;
mod names;
mod published;
mod query;
mod registry;
#[expect(unreachable_pub, reason = "gdext makes the getter of each property `pub`")]
mod result;
mod rules;
mod set;
mod stream;
mod table;
mod track;

pub(crate) use library::declare_project_setting;
pub(crate) use registry::TagRegistry;
pub(crate) use set::TagSet;

/// Call it once the classes are registered.
pub(crate) fn start() {
    direct::register_direct_methods();
    debugger::start_answering();
}

/// Call it before the classes go.
pub(crate) fn stop() {
    debugger::stop_answering();
}
