//! The engine through its public interface. Rules that a designer could test are in `tests/scenarios` instead.

mod arena;
mod content;
mod content_support;
mod edit_support;
mod editing;
mod examples;
mod fights;
mod run_support;
mod runs;
mod saves;
mod seat_support;
mod seats;
mod simulation;
mod support;
mod views;
