//! Loading and checking packages.

mod dialect;
mod effect_types;
mod files_fixtures;
mod files_lookalikes;
mod files_nesting;
mod files_revision;
mod forms;
mod index;
mod mods;
mod named_effects;
mod problems;
mod text;
mod wrong_guesses;
