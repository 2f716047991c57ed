//! Where a card lies, and who is next to a card or an actor. None of it tells of a hidden order.

use crate::Magnitude;
use crate::query::{Context, Reader};
use crate::rules::*;
use crate::state::{ActorId, Spot};

impl Reader<'_, '_> {
    fn spot_of(&self, role: CardRole, context: &Context) -> Option<Spot> {
        // Merged cards could be in each other's places, which is just what is being read.
        if let Some(mut notes) = self.merged_cards() {
            notes.distinctions.tell_all_cards_apart();
        }
        let card = match role {
            CardRole::Current => context.card?.id,
            CardRole::Event => context.event?.card?.id,
        };
        self.count_work(|| self.state.piles.iter().map(|pile| pile.len()).sum::<usize>() / 8);
        self.state.find_card(self.rules, card)
    }

    fn open_spot_of(&self, role: CardRole, context: &Context) -> Option<Spot> {
        let is_open = |spot: &Spot| {
            self.rules.zones.zones[spot.pile.zone].is_ordered
                && self.state.shows_contents(self.rules, spot.pile)
                && !self.state.hides_order(self.rules, spot.pile)
        };
        self.spot_of(role, context).filter(is_open)
    }

    /// The spots at these positions of the pile, apart from those of the cards being played.
    fn occupied(&self, spot: Spot, positions: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = Spot> {
        let spots = positions.map(move |position| Spot { position, ..spot });
        spots.filter(|spot| !self.memory.is_being_played(self.state.card(*spot).id, spot.pile))
    }

    /// How many cards lie before it, or -1 where it has no position that the player can see.
    pub(super) fn card_position(&self, role: CardRole, context: &Context) -> Magnitude {
        let spot = self.open_spot_of(role, context);
        spot.map_or(-Magnitude::ONE, |spot| self.occupied(spot, 0..spot.position).count().into())
    }

    pub(super) fn is_in_zone(&self, role: CardRole, zone: ZoneId, context: &Context) -> bool {
        let pile = self.spot_of(role, context).map(|spot| spot.pile).filter(|pile| pile.zone == zone);
        // That a card is not in a secret pile is a secret too.
        self.may_read(pile.unwrap_or_else(|| self.state.pile(&self.rules.zones, zone, context.owner))) && pile.is_some()
    }

    pub(crate) fn cards_beside(&self, role: CardRole, side: Beside, context: &Context) -> [Option<Spot>; 2] {
        let Some(spot) = self.open_spot_of(role, context) else { return [None; 2] };
        let after = spot.position + 1..self.state.cards(spot.pile).len();
        side.pick(self.occupied(spot, 0..spot.position).next_back(), self.occupied(spot, after).next())
    }

    /// Whether `other` stands so to the actor. One that has just fallen still has its neighbours.
    pub(super) fn is_beside(&self, actor: ActorId, side: Beside, other: ActorId) -> bool {
        let state = self.state;
        let (row, is_in_line) =
            (|actor: ActorId| state[actor].cell.map(|cell| cell.row), state.are_in_line(actor, other));
        let has_slots = state[actor].cell.is_some_and(|cell| cell.slot.is_some());
        let (here, there) = (state.position(actor), state.position(other));
        match side {
            Beside::Opposite => state.are_enemies(actor, other) && row(actor) == row(other) && here == there,
            Beside::Within => is_in_line && has_slots && here == there && state.is_unit(other),
            _ if has_slots => is_in_line && side.pick(here.checked_sub(1), Some(here + 1)).contains(&Some(there)),
            _ => {
                let Some(place) = state.lineup.iter().position(|other| *other == actor) else { return false };
                let is_comrade = |other: &ActorId| state.is_alive(*other) && state.are_in_line(actor, *other);
                let left = state.lineup[..place].iter().copied().rfind(is_comrade);
                side.pick(left, state.lineup[place + 1..].iter().copied().find(is_comrade)).contains(&Some(other))
            }
        }
    }
}
