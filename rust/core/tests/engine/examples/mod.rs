//! The manual's examples and the shipped content, played as they are.

mod benchmarks;
mod cookbook;
mod duel;
mod journey;
pub(crate) mod manual;
mod parity;
mod reference_match;
pub(crate) mod scenarios;
mod score;
