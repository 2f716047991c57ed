//! Running the triggers that events have woken.

mod chain;
mod reaction;

pub(crate) use chain::Chain;
pub(crate) use reaction::Verdict;
