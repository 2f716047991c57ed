//! Piles, as far as their zones show them.

use serde::Serialize;

use super::{FreeForm, Viewer};
use crate::Name;
use crate::definitions::{ContentsVisibility, OrderVisibility, Visibility};
use crate::query::Reader;
use crate::record::CardRef;
use crate::state::Pile;

/// One owner's pile of a zone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ZoneView {
    /// The zone.
    pub id: Name,
    /// None for a global zone.
    pub owner: Option<Name>,
    /// How many cards it holds.
    pub count: u32,
    /// None if there is no limit.
    pub capacity: Option<u32>,
    /// Whether `cards` lists them; otherwise it is empty.
    pub shows_contents: bool,
    /// Whether `cards` is in the real order, from the top; otherwise it is by instance.
    pub shows_order: bool,
    /// Whether cards are played from it.
    pub allows_card_play: bool,
    /// Its cards.
    pub cards: Vec<CardRef>,
    /// The zone's `presentation`.
    pub presentation: FreeForm,
}

impl Viewer<'_> {
    /// A tool also sees what is marked `ToolCapability`.
    pub(crate) fn zone(&self, pile: Pile, is_tool: bool) -> ZoneView {
        let (rules, state, zone) = (self.rules, self.state, &self.rules.zones.zones[pile.zone]);
        let Visibility { contents, order } = zone.visibility;
        let shows_contents = state.shows_contents(rules, pile) || (is_tool && contents != ContentsVisibility::None);
        let shows_order = zone.is_ordered
            && shows_contents
            && (!state.hides_order(rules, pile) || (is_tool && order != OrderVisibility::Hidden));
        let mut cards: Vec<_> =
            state.cards(pile).iter().filter(|_| shows_contents).map(|card| rules.card_ref(card)).collect();
        if !shows_order {
            cards.sort_by_key(|card| card.instance);
        }
        let capacity = Reader::new(rules, state).capacity(pile).unwrap_or(zone.capacity);
        ZoneView {
            id: rules.names.zones[pile.zone].clone(),
            owner: pile.owner.map(|owner| self.name(owner)),
            count: state.cards(pile).len() as u32,
            capacity: (capacity != usize::MAX).then_some(capacity as u32),
            shows_contents,
            shows_order,
            allows_card_play: zone.allows_card_play,
            cards,
            presentation: zone.presentation.clone(),
        }
    }
}
