//! Cards and the piles that hold them. A card exists only as an entry of one pile, so it is never in two.

use serde::Serialize;

use super::{ActorId, State};
use crate::definitions::OwnerScope;
use crate::rules::*;
use crate::table::Id;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Card {
    /// From 1, in the order of creation.
    pub id: u32,
    /// Its definition.
    pub rule: CardRuleId,
    /// How it plays, which follows from its edits.
    #[serde(skip)]
    pub variant: VariantId,
    pub lifetime: CardLifetime,
    /// Only in previews: it lies at one of its pile's undecided positions, and chance has yet to say which.
    #[serde(skip)]
    pub is_undecided: bool,
}

impl Card {
    /// One that lies nowhere, with the id 0.
    pub(crate) fn stand_in(rule: CardRuleId, variant: VariantId) -> Self {
        Self { id: 0, rule, variant, lifetime: CardLifetime::Run, is_undecided: false }
    }
}

/// One owner's cards in one zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pile {
    pub index: usize,
    pub zone: ZoneId,
    /// None in a global zone.
    pub owner: Option<ActorId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub pile: Pile,
    pub position: usize,
}

/// Neighbouring cards of one pile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub pile: Pile,
    pub start: usize,
    pub count: usize,
}

impl Span {
    pub(crate) fn spots(&self) -> impl Iterator<Item = Spot> + Clone + use<> {
        let pile = self.pile;
        (self.start..self.start + self.count).map(move |position| Spot { pile, position })
    }
}

impl From<Spot> for Span {
    #[inline]
    fn from(spot: Spot) -> Self {
        Self { pile: spot.pile, start: spot.position, count: 1 }
    }
}

impl ZoneSystem {
    #[inline]
    fn pile_at(&self, index: usize, decks: u8, acting: ActorId) -> Pile {
        let (zone, owner) = match index.checked_sub(self.shared.len() * usize::from(decks)) {
            None if decks == 1 => (self.shared[index], acting),
            None => (self.shared[index % self.shared.len()], ActorId::from_index(index / self.shared.len())),
            Some(rest) => (self.personal[rest % self.personal.len()], ActorId::from_index(rest / self.personal.len())),
        };
        match self.zones[zone].scope {
            OwnerScope::Global => Pile { index: self.zones[zone].position, zone, owner: None },
            OwnerScope::RunOwner | OwnerScope::Actor => Pile { index, zone, owner: Some(owner) },
        }
    }
}

impl State {
    /// The pile of a zone that the actor's effects mean.
    #[inline]
    pub(crate) fn pile(&self, zones: &ZoneSystem, zone: ZoneId, actor: ActorId) -> Pile {
        let Zone { scope, position, .. } = zones.zones[zone];
        match scope {
            OwnerScope::Global => Pile { index: position, zone, owner: None },
            OwnerScope::RunOwner => {
                let (first, owner) = self.deck_of(zones, actor);
                Pile { index: first + position, zone, owner: Some(owner) }
            }
            OwnerScope::Actor => {
                let index = self.deck_piles(zones) + actor.index() * zones.personal.len() + position;
                Pile { index, zone, owner: Some(actor) }
            }
        }
    }

    /// Where the piles of the actor's hero begin, and who holds them.
    #[inline(always)]
    pub(crate) fn deck_of(&self, zones: &ZoneSystem, actor: ActorId) -> (usize, ActorId) {
        if self.head.party.decks == 1 {
            return (0, self.acting_hero());
        }
        let hero = self.hero_of(actor);
        (hero.index() * zones.shared.len(), hero)
    }

    /// How many piles come before the personal ones.
    #[inline]
    pub(super) fn deck_piles(&self, zones: &ZoneSystem) -> usize {
        zones.shared.len() * usize::from(self.head.party.decks)
    }

    /// The pile of `zone` that counts as the actor's, if there is one.
    #[inline]
    pub(crate) fn own_pile(&self, zones: &ZoneSystem, zone: ZoneId, actor: ActorId) -> Option<Pile> {
        Some(self.pile(zones, zone, actor)).filter(|pile| pile.owner.is_none_or(|owner| owner == actor))
    }

    pub(crate) fn all_piles<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = Pile> + use<'r> {
        let (party, acting, count) = (self.head.party, self.acting_hero(), self.piles.len());
        let piles = (0..count).map(move |index| (index, rules.zones.pile_at(index, party.decks, acting)));
        // A global zone has only its first pile.
        piles.filter(|(index, pile)| pile.index == *index).map(|(_, pile)| pile)
    }

    #[inline]
    pub(crate) fn pile_at(&self, rules: &Rules, index: usize) -> Pile {
        rules.zones.pile_at(index, self.head.party.decks, self.acting_hero())
    }

    #[inline]
    pub(crate) fn cards(&self, pile: Pile) -> &[Card] {
        &self.piles[pile.index]
    }

    #[inline]
    pub(crate) fn card(&self, spot: Spot) -> &Card {
        &self.piles[spot.pile.index][spot.position]
    }

    #[inline]
    pub(crate) fn card_mut(&mut self, spot: Spot) -> &mut Card {
        &mut self.piles[spot.pile.index][spot.position]
    }

    #[inline(always)]
    pub(crate) fn find_in(&self, pile: Pile, id: u32) -> Option<Spot> {
        self.cards(pile).iter().position(|card| card.id == id).map(|position| Spot { pile, position })
    }

    #[inline]
    pub(crate) fn find_card(&self, rules: &Rules, id: u32) -> Option<Spot> {
        let (index, position) = self
            .piles
            .iter()
            .enumerate()
            .find_map(|(index, pile)| Some((index, pile.iter().position(|card| card.id == id)?)))?;
        Some(Spot { pile: self.pile_at(rules, index), position })
    }

    pub(crate) fn new_card(&mut self, rule: CardRuleId, lifetime: CardLifetime) -> Card {
        self.head.last_card = self.head.last_card.saturating_add(1);
        Card { id: self.head.last_card, rule, variant: rule.into(), lifetime, is_undecided: false }
    }

    #[inline]
    pub(crate) fn cards_in(&self, span: &Span) -> &[Card] {
        &self.piles[span.pile.index][span.start..span.start + span.count]
    }

    /// Takes the cards out of their piles, and appends them to `to` if there is one. Returns how many they are.
    #[inline(always)]
    pub(crate) fn shift_cards(&mut self, spans: &[Span], to: Option<Pile>) -> usize {
        /// No card has this id, so it marks those that are leaving a pile.
        const LEAVING: u32 = 0;
        let mut count = 0;
        for span in spans {
            let range = span.start..span.start + span.count;
            count += span.count;
            match to.map(|to| self.piles.get_disjoint_mut([span.pile.index, to.index])) {
                Some(Ok([source, target])) if span.count == 1 => target.push(source[span.start]),
                Some(Ok([source, target])) => target.extend_from_slice(&source[range]),
                Some(Err(_)) => self.piles[span.pile.index].extend_from_within(range),
                None => {}
            }
        }
        if let [only] = spans {
            let source = &mut self.piles[only.pile.index];
            if only.start + count < source.len() {
                source.copy_within(only.start + count.., only.start);
            }
            source.truncate(source.len() - count);
            return count;
        }
        spans.iter().flat_map(Span::spots).for_each(|spot| self.card_mut(spot).id = LEAVING);
        for same_pile in spans.chunk_by(|a, b| a.pile.index == b.pile.index) {
            self.piles[same_pile[0].pile.index].retain(|card| card.id != LEAVING);
        }
        count
    }
}
