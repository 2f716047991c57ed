//! The order within a pile: where cards are put in, shuffling and reordering.

use super::{Executor, Observer, Run};
use crate::definitions::{Insertion, InsertionStrategy};
use crate::error::fail;
use crate::random::Purpose;
use crate::record::EventKind;
use crate::state::{Card, Pile};

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(super) fn insert(&mut self, cards: &[Card], pile: Pile, insertion: Insertion) -> Run {
        let (is_ordered, had_revealed) = (self.rules.zones.zones[pile.zone].is_ordered, self.work.dice.has_revealed);
        let is_hidden =
            insertion.strategy == InsertionStrategy::RandomPosition && self.state.hides_order(self.rules, pile);
        let (held, streams) = (&mut self.state.piles[pile.index], &mut self.state.head.streams);
        let length = held.len();
        held.extend_from_slice(cards);
        match insertion.strategy {
            InsertionStrategy::Top | InsertionStrategy::AtIndex => {
                let (index, added) = (insertion.index.unwrap_or(0) as usize, held.len() - length);
                if index > length {
                    fail!(
                        FlowFailed,
                        "zone `{}` holds {length} cards, so it has no position {index}",
                        self.rules.names.zones[pile.zone]
                    );
                }
                held[index..].rotate_right(added);
            }
            InsertionStrategy::RandomPosition => {
                for last in length..held.len() {
                    let index = self.work.dice.below(streams, Purpose::Shuffle, last + 1);
                    held[index..=last].rotate_right(1);
                }
                self.work.dice.has_revealed = had_revealed || (self.work.dice.has_revealed && !is_hidden);
            }
            strategy if strategy == InsertionStrategy::CreationOrder || !is_ordered => {
                held.sort_unstable_by_key(|card| card.id);
                held.iter_mut().for_each(|card| card.is_undecided = false);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn tell_of_order(&mut self, pile: Pile, shuffled: bool) {
        self.emit(|executor| {
            let (rules, state) = (executor.rules, &*executor.state);
            let cards =
                (!state.hides_order(rules, pile)).then(|| state.cards(pile).iter().map(|card| card.id).collect());
            EventKind::ZoneReordered {
                zone: rules.names.zones[pile.zone].clone(),
                owner: pile.owner.map(|owner| executor.name(owner)),
                shuffled,
                cards,
            }
        });
    }

    pub(super) fn shuffle(&mut self, pile: Pile) {
        if self.state.cards(pile).len() < 2 {
            return;
        }
        let (is_hidden, had_revealed) = (self.state.hides_order(self.rules, pile), self.work.dice.has_revealed);
        if is_hidden && self.work.dice.is_hypothetical() {
            self.veil(pile, &[]);
        } else if self.work.is_imagined {
            self.shuffle_imagined(pile);
        } else {
            self.work.dice.shuffle(&mut self.state.head.streams, &mut self.state.piles[pile.index]);
            self.work.dice.has_revealed = had_revealed || !is_hidden;
        }
        self.tell_of_order(pile, true);
    }

    pub(super) fn reorder(&mut self, pile: Pile, order: &[u32]) -> Run {
        let held = &mut self.state.piles[pile.index];
        if held.iter().map(|card| &card.id).eq(order) && held.iter().all(|card| !card.is_undecided) {
            return Ok(());
        }
        for (position, id) in order.iter().enumerate() {
            match held.iter().skip(position).position(|card| card.id == *id) {
                Some(offset) if order.len() == held.len() => held.swap(position, position + offset),
                _ => fail!(
                    FlowFailed,
                    "the new order of zone `{}` must name each of its cards once",
                    self.rules.names.zones[pile.zone]
                ),
            }
            held[position].is_undecided = false;
        }
        if order.len() != held.len() {
            fail!(FlowFailed, "the new order of zone `{}` names no card", self.rules.names.zones[pile.zone]);
        }
        self.tell_of_order(pile, false);
        Ok(())
    }
}
