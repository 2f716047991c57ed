//! Tries to break the engine: fuzz targets, generated games, and a bot that checks what must always hold.
//!
//! Everything here reports a fault by panicking.

mod bot;
mod dice;
mod generate;
pub mod golden;
mod invariants;
mod mutate;
pub mod repository;
mod table;
pub mod targets;

pub use bot::decide;
pub use dice::Dice;
pub use generate::{Generator, budget, package};
pub use invariants::{History, play_advised, play_checked};
pub use mutate::Mutator;
pub use table::Table;
