//! Running the triggers that events have woken.

mod auras;
mod chain;
mod order;
mod reaction;

pub(crate) use chain::Chain;
pub(crate) use order::{Priority, Rank};
pub(crate) use reaction::Verdict;
