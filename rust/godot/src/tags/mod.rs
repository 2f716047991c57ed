//! The `Tag*` classes.
//!
//! Their data sits behind our own locks, taken in this order: group, table, set, library. No signal is emitted and no
//! error is pushed while one is held, since either can run a script.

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
mod table;
mod track;

pub(crate) use direct::register_direct_methods;
pub(crate) use library::declare_project_setting;
pub(crate) use registry::TagRegistry;
pub(crate) use set::TagSet;
