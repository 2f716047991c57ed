//! The order in which woken triggers run.

use std::cmp::Reverse;

use crate::execute::writer::Reaction;
use crate::rules::*;
use crate::state::{Pile, State};

/// Where a trigger comes among those of its bearer that have the same priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// By the instance's id, which is by age.
    Attachment(u32),
    Card(u32),
    /// By the index of a pile whose cards trigger in order, and then by the position there.
    InPile(u32, u32),
}

/// Trigger priority and then attachment priority, both descending.
pub(crate) type Priority = (Reverse<i32>, Reverse<i32>);

impl Rank {
    /// That of a card which lies in `pile`. [`Self::placed`] adds its position.
    pub(crate) fn of_card(rules: &Rules, card: u32, pile: Option<Pile>) -> Self {
        let ordered = pile.filter(|pile| rules.zones.zones[pile.zone].triggers_in_order);
        ordered.map_or(Self::Card(card), |pile| Self::InPile(pile.index as u32, card))
    }

    /// With the position that the card has by now. One that has left its pile comes last.
    pub(crate) fn placed(self, state: &State, card: u32) -> Self {
        let Self::InPile(pile, _) = self else { return self };
        let position = state.piles[pile as usize].iter().position(|other| other.id == card);
        Self::InPile(pile, position.map_or(u32::MAX, |position| position as u32))
    }
}

#[inline]
pub(crate) fn sort(reactions: &mut [Reaction], state: &State) {
    if reactions.len() > 1 {
        reactions
            .iter_mut()
            .for_each(|reaction| reaction.order.2 = reaction.order.2.placed(state, reaction.link.instance));
        reactions.sort_unstable_by_key(|reaction| reaction.order);
    }
}
