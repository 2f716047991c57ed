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
        self.may_read(pile.unwrap_or_else(|| self.rules.zones.pile(zone, context.owner))) && pile.is_some()
    }

    pub(crate) fn cards_beside(&self, role: CardRole, side: Beside, context: &Context) -> [Option<Spot>; 2] {
        let Some(spot) = self.open_spot_of(role, context) else { return [None; 2] };
        let after = spot.position + 1..self.state.cards(spot.pile).len();
        side.pick(self.occupied(spot, 0..spot.position).next_back(), self.occupied(spot, after).next())
    }

    /// The nearest living actors of its side. One that has just fallen still has them.
    pub(super) fn actors_beside(&self, actor: ActorId, side: Beside) -> [Option<ActorId>; 2] {
        let lineup = &self.state.lineup;
        let Some(seat) = lineup.iter().position(|other| *other == actor) else { return [None; 2] };
        let is_comrade = |other: &ActorId| self.state.is_alive(*other) && !self.state.are_enemies(actor, *other);
        side.pick(lineup[..seat].iter().copied().rfind(is_comrade), lineup[seat + 1..].iter().copied().find(is_comrade))
    }
}
