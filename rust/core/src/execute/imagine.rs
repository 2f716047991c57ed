//! Shuffles for the fights that a bot imagines.

use super::{Executor, Observer};
use crate::random::{Purpose, SplitMix};
use crate::state::{Card, Pile};

/// A uniform shuffle in which each card's rank depends only on `key` and the card. So it erases the order that the
/// cards had, and two plans or two decks that a bot compares meet nearly the same draws.
pub(crate) fn shuffle_by_rank(cards: &mut [Card], key: u64) {
    cards.sort_unstable_by_key(|card| SplitMix::nth(key, card.id.into()));
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn shuffle_imagined(&mut self, pile: Pile) {
        let had_revealed = self.work.dice.has_revealed;
        let key = self.work.dice.below(&mut self.state.head.streams, Purpose::Shuffle, u32::MAX as usize);
        shuffle_by_rank(&mut self.state.piles[pile.index], key as u64);
        self.work.dice.has_revealed = had_revealed || !self.state.hides_order(self.rules, pile);
    }
}
