//! The order within a pile: where cards are put in, shuffling and reordering.

use super::{Arrival, Writer};
use crate::definitions::InsertionStrategy;
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::execute::observe::EventAudience;
use crate::random::{Purpose, SplitMix};
use crate::record::EventKind;
use crate::state::{Card, Pile};

/// A uniform shuffle in which each card's rank depends only on `key` and the card. So it erases the order that the
/// cards had, and two plans or two decks that a bot compares meet nearly the same draws.
pub(crate) fn shuffle_by_rank(cards: &mut [Card], key: u64) {
    cards.sort_unstable_by_key(|card| SplitMix::nth(key, card.id.into()));
}

impl<O: Observer> Writer<'_, O> {
    /// Takes the last `count` cards of the pile to where the insertion puts them.
    pub(super) fn place_arrivals(&mut self, &Arrival { pile, insertion }: &Arrival, count: usize) -> Result<(), Fault> {
        if insertion.strategy == InsertionStrategy::RandomPosition && self.leave_undecided(pile, count) {
            return Ok(());
        }
        let (held, zones) = (&mut self.state.piles[pile.index], &self.rules.zones.zones);
        let earlier = held.len() - count;
        match insertion.strategy {
            InsertionStrategy::Top | InsertionStrategy::AtIndex => {
                let (index, zone) = (insertion.index.unwrap_or(0) as usize, &self.rules.names.zones[pile.zone]);
                if index > earlier {
                    fail!(FlowFailed, "zone `{zone}` holds {earlier} cards, so it has no position {index}");
                }
                held[index..].rotate_right(count);
            }
            InsertionStrategy::RandomPosition => {
                for last in earlier..held.len() {
                    let index = self.space.dice.below(&mut self.state.head.streams, Purpose::Shuffle, last + 1);
                    held[index..=last].rotate_right(1);
                }
                let had_choice = held.len() > 1;
                self.space.knowledge.reveal_if(had_choice && !self.state.hides_order(self.rules, pile));
            }
            strategy if strategy == InsertionStrategy::CreationOrder || !zones[pile.zone].is_ordered => {
                held.sort_unstable_by_key(|card| card.id);
                held.iter_mut().for_each(|card| card.is_undecided = false);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn tell_of_order(&mut self, pile: Pile, shuffled: bool) {
        if O::EVENTS {
            let audience =
                EventAudience { order: self.state.order_audience(self.rules, pile), ..EventAudience::EVERYONE };
            self.emit_to(audience, |writer| EventKind::ZoneReordered {
                zone: writer.rules.names.zones[pile.zone].clone(),
                owner: pile.owner.map(|owner| writer.name(owner)),
                shuffled,
                cards: Some(writer.state.cards(pile).iter().map(|card| card.id).collect()),
            });
        }
    }

    #[inline(never)]
    pub(crate) fn shuffle(&mut self, pile: Pile) {
        if self.state.cards(pile).len() < 2 {
            return;
        }
        let is_hidden = self.state.hides_order(self.rules, pile);
        let is_merged = !is_hidden && self.merge_orders(self.state.cards(pile).iter().copied());
        let (dice, streams, cards) =
            (&mut self.space.dice, &mut self.state.head.streams, &mut self.state.piles[pile.index]);
        if is_hidden && dice.is_hypothetical() {
            self.forget_order(pile, &[]);
        } else if self.space.what_if.is_determinized {
            shuffle_by_rank(cards, dice.below(streams, Purpose::Shuffle, u32::MAX as usize) as u64);
        } else if !is_merged {
            dice.shuffle(streams, cards);
        }
        self.space.knowledge.reveal_if(!is_hidden);
        self.tell_of_order(pile, true);
    }

    pub(crate) fn reorder(&mut self, pile: Pile, order: &[u32]) -> Result<(), Fault> {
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
