//! The engine through its public interface. Rules that a designer could test are in `tests/scenarios` instead.

mod arena;
mod content_forms;
mod content_problems;
mod content_support;
mod duel;
mod files_fixtures;
mod files_nesting;
mod files_revision;
mod generated;
mod manual;
mod nesting;
mod parity;
mod preview;
mod properties;
mod scenarios;
mod support;
mod tags;
mod trace;
