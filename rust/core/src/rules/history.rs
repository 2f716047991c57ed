//! The histories that formulas read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cardwright_tags::TagId;

use super::{ActionId, Formula, Listening, Moment, SeriesId, Trigger};
use crate::Name;
use crate::definitions::On;
use crate::table::{Id, Table};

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

impl Series {
    /// Whether it would count one card otherwise than another.
    pub(crate) fn tells_cards_apart(&self) -> bool {
        let HistoryRule { trigger, amount, .. } = &*self.history;
        self.narrowing != Narrowing::All
            || !trigger.filter.is_empty()
            || trigger.condition.is_some()
            || amount.is_some()
    }

    pub(crate) fn is_of_actions(&self) -> bool {
        matches!(self.history.trigger.moment, Moment::Event(On::CardPlayed | On::ActionTaken))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Histories {
    pub series: Table<SeriesId, Series>,
    /// Set by lowering: the hooks that are always in play for their sake.
    pub listening: Listening,
    /// Set by lowering: the series that count plays or actions.
    pub of_actions: SeriesSet,
    /// The series that some simulation has read. The others lie dormant there: they are not counted until one is
    /// read, and the fight or run that has read it is then played again.
    awake: Arc<AtomicU64>,
}

/// Several series may share a bit, which only has some counted that need not be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SeriesSet(u64);

impl SeriesSet {
    #[inline(always)]
    pub(crate) fn of(series: SeriesId) -> Self {
        Self(1 << (series.index() % 64))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has all of `other`.
    #[inline(always)]
    pub(crate) fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

impl FromIterator<SeriesId> for SeriesSet {
    fn from_iter<I: IntoIterator<Item = SeriesId>>(all: I) -> Self {
        Self(all.into_iter().fold(0, |bits, series| bits | Self::of(series).0))
    }
}

impl Histories {
    pub(crate) fn new(series: Table<SeriesId, Series>) -> Self {
        Self { series, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.series.len() == 0
    }

    pub(crate) fn dormant(&self) -> SeriesSet {
        let all = u64::MAX.checked_shr(64 - self.series.len().min(64) as u32).unwrap_or(0);
        SeriesSet(all & !self.awake.load(Ordering::Relaxed))
    }

    #[cold]
    pub(crate) fn wake(&self, series: SeriesSet) {
        self.awake.fetch_or(series.0, Ordering::Relaxed);
    }
}
