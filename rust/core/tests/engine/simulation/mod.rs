//! Bots and their reports.

mod allocation;
pub(crate) mod bots;
mod objective;
mod reports;
mod worth;
