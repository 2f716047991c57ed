//! A deterministic, data-driven rules engine for card combat.

pub mod json;
pub mod package;
mod problem;

pub use problem::{Problem, Severity};
