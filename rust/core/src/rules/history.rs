//! The histories that formulas read.

use std::sync::Arc;

use cardwright_tags::TagId;

use super::{ActionId, Formula, Listening, SeriesId, Trigger};
use crate::Name;
use crate::table::Table;

/// The longest span of latest events.
pub(crate) const MAX_LATEST: usize = 8;

/// The events that a series sums.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HistorySpan {
    Turn,
    Round,
    Encounter,
    Run,
    /// The last turn of the actor's own that is over.
    PreviousTurn,
    PreviousRound,
    /// So many of the latest in the encounter.
    Latest(u8),
}

/// Which of a history's events add anything to a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Narrowing {
    All,
    Tag(TagId),
    Action(ActionId),
}

#[derive(Debug)]
pub(crate) struct HistoryRule {
    pub description: Option<Name>,
    pub plural: Option<Name>,
    /// Its event and its filters. It has no effects.
    pub trigger: Trigger,
    pub amount: Option<Formula>,
}

/// One number that is kept for each actor, since some formula reads it: a history, narrowed, over a span.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub history: Arc<HistoryRule>,
    pub narrowing: Narrowing,
    pub span: HistorySpan,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Histories {
    pub series: Table<SeriesId, Series>,
    /// Set by lowering: the hooks that are always in play for their sake.
    pub listening: Listening,
}

impl Histories {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.series.len() == 0
    }
}
