//! Content's own events, and the effect that raises one.

use std::sync::Arc;

use super::{Amount, CardQuery, EventId};
use crate::table::Name;

#[derive(Clone, Debug)]
pub(crate) struct EventRule {
    pub description: Option<Name>,
    /// The names of the numbers that it carries.
    pub values: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Raise {
    pub event: EventId,
    pub cards: Option<Arc<CardQuery>>,
    /// One for each of the event's values.
    pub values: Vec<Amount>,
}
