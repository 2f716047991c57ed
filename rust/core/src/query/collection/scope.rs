//! What a formula knows of the queries and loops around it.

use crate::error::{Fault, fail};
use crate::query::Context;
use crate::state::Card;

/// The most that the sizes of queries within each other may come to, multiplied.
const MAX_BREADTH: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct CollectionScope<'s> {
    /// The context around the innermost query or loop.
    pub outer: Option<&'s Context<'s>>,
    /// The cards that the command named, as they were then.
    pub selection: &'s [Card],
    /// How many members the innermost loop has been through.
    pub index: u32,
    /// How often the queries around can evaluate a formula.
    breadth: usize,
}

impl<'s> CollectionScope<'s> {
    pub(crate) fn of_selection(selection: &'s [Card]) -> Self {
        Self { outer: None, selection, index: 0, breadth: 1 }
    }

    pub(crate) fn of_loop(around: &'s Context<'s>, index: u32) -> Self {
        Self { outer: Some(around), index, ..around.collections() }
    }

    /// For a query that goes through `size` cards or actors.
    pub(crate) fn of_query(around: &'s Context<'s>, size: usize) -> Result<Self, Fault> {
        let scope = around.collections();
        let breadth = scope.breadth.saturating_mul(size.max(1));
        if breadth > MAX_BREADTH {
            fail!(LimitExceeded, "queries within each other would go through more than {MAX_BREADTH} cards or actors");
        }
        Ok(Self { outer: Some(around), breadth, ..scope })
    }
}

impl<'s> Context<'s> {
    pub(crate) fn collections(&self) -> CollectionScope<'s> {
        self.scope.copied().unwrap_or(CollectionScope::of_selection(&[]))
    }

    pub(crate) fn in_scope(self, scope: &'s CollectionScope<'s>) -> Self {
        Self { scope: Some(scope), ..self }
    }

    /// With the card and the candidate that were meant around the innermost query or loop.
    pub(super) fn outside(self) -> Self {
        let Context { card, candidate, scope, .. } = *self.collections().outer.unwrap_or(&self);
        Self { card, candidate, scope, ..self }
    }
}
