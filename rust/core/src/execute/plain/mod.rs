//! Short ways through the executor, for rules that use none of the optional features.
//!
//! Each decides before it changes anything whether it applies, and otherwise leaves the work to the long way, which
//! also words every error. Those that would have to report each step apply only where nobody watches, so the observers
//! check them: all must reach the same state. Debug builds check each use of the others against the long way.

mod impact;
mod moves;
mod number;
mod pick;
mod terms;

pub(crate) use pick::Picker;
