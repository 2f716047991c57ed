//! What has been counted of past events.

use serde::Serialize;

use super::{ActorId, State};
use crate::Magnitude;
use crate::rules::*;

/// One series of one actor.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Tally {
    pub series: SeriesId,
    pub actor: ActorId,
    /// The latest events, newest first. Over any other span: the running sum, and then that of the span before.
    pub numbers: [Magnitude; MAX_LATEST],
}

impl Tally {
    fn add(&mut self, span: HistorySpan, amount: Magnitude) {
        if let HistorySpan::Latest(count) = span {
            self.numbers[..count.into()].rotate_right(1);
            self.numbers[0] = amount;
        } else {
            self.numbers[0] = within_limits(self.numbers[0] + amount);
        }
    }

    fn total(&self, span: HistorySpan) -> Magnitude {
        match span {
            HistorySpan::Latest(_) => within_limits(self.numbers.iter().copied().sum()),
            HistorySpan::PreviousTurn | HistorySpan::PreviousRound => self.numbers[1],
            HistorySpan::Turn | HistorySpan::Round | HistorySpan::Encounter | HistorySpan::Run => self.numbers[0],
        }
    }

    /// Starts the running sum afresh. If `is_kept`, the one that ends becomes that of the span before.
    fn start_span(&mut self, is_kept: bool) {
        let ended = std::mem::take(&mut self.numbers[0]);
        if is_kept {
            self.numbers[1] = ended;
        }
    }
}

/// Counting cannot fail the action that it counts, so a sum stops at the limit.
fn within_limits(sum: Magnitude) -> Magnitude {
    sum.max(Magnitude::MIN).min(Magnitude::MAX)
}

impl State {
    fn find_tally(&self, series: SeriesId, actor: ActorId) -> Result<usize, usize> {
        self.history.binary_search_by_key(&(series, actor), |tally| (tally.series, tally.actor))
    }

    pub(crate) fn history_of(&self, rules: &Rules, series: SeriesId, actor: ActorId) -> Magnitude {
        if self.head.in_play.dormant_series.covers(SeriesSet::of(series)) {
            rules.histories.wake(SeriesSet::of(series));
        }
        let span = rules.histories.series[series].span;
        self.find_tally(series, actor).map_or(Magnitude::ZERO, |index| self.history[index].total(span))
    }

    pub(crate) fn add_to_history(
        &mut self,
        (series, span): (SeriesId, HistorySpan),
        actor: ActorId,
        amount: Magnitude,
    ) {
        let index = self.find_tally(series, actor).unwrap_or_else(|index| {
            self.history.insert(index, Tally { series, actor, numbers: Default::default() });
            index
        });
        self.history[index].add(span, amount);
    }

    /// To be called as a turn begins that follows one of `previous`.
    #[inline(never)]
    pub(crate) fn start_history_turn(&mut self, rules: &Rules, previous: ActorId) {
        for tally in &mut self.history {
            match rules.histories.series[tally.series].span {
                HistorySpan::Turn => tally.start_span(false),
                HistorySpan::PreviousTurn => tally.start_span(tally.actor == previous),
                _ => {}
            }
        }
    }

    /// To be called as a round begins that follows another.
    #[inline(never)]
    pub(crate) fn start_history_round(&mut self, rules: &Rules) {
        for tally in &mut self.history {
            match rules.histories.series[tally.series].span {
                HistorySpan::Round => tally.start_span(false),
                HistorySpan::PreviousRound => tally.start_span(true),
                _ => {}
            }
        }
    }

    /// Leaves what outlasts an encounter.
    #[inline]
    pub(super) fn keep_run_history(&mut self, rules: &Rules) {
        let is_of_run = |tally: &Tally| rules.histories.series[tally.series].span == HistorySpan::Run;
        let heroes = usize::from(self.head.party.heroes);
        self.history.retain(|tally| crate::table::Id::index(tally.actor) < heroes && is_of_run(tally));
    }
}
