//! Running effects. An invocation is a sequence of procs, one for each repeat, and a proc has an impact on each target.

mod budget;
mod draws;
mod for_each;
mod group;
mod impact;
mod intercept;
mod kinds;
mod members;
mod numbers;
mod overflow;
mod payload;
mod rolls;
mod sequence;
mod targets;

pub(crate) use budget::CapturedBudget;
pub(crate) use group::Landed;
pub(crate) use kinds::FoundCard;
pub(crate) use numbers::Resolved;
pub(crate) use rolls::Rolls;
pub(crate) use sequence::{Proc, Sequence};
