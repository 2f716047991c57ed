//! A run's compiled course.

use super::{ActionId, EncounterId, Metadata};
use crate::table::Name;

#[derive(Clone, Debug)]
pub(crate) struct CourseStop {
    pub name: Option<Name>,
    /// At least one.
    pub ways: Vec<Way>,
    pub metadata: Metadata,
}

/// One way through a stop.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub name: Option<Name>,
    /// Each takes one `advance`. There is at least one, and only the first can be a fight.
    pub legs: Vec<Leg>,
    pub opens_preparation: bool,
    pub metadata: Metadata,
}

#[derive(Clone, Debug)]
pub(crate) enum Leg {
    /// One of these, at random.
    Fight(Vec<EncounterId>),
    Action(ActionId),
    Pass,
}
