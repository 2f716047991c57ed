//! Cards and the piles that hold them. A card exists only as an entry of one pile, so it is never in two.

use serde::Serialize;

use super::{ActorId, State};
use crate::definitions::{ContentsVisibility, Controller, OrderVisibility, OwnerScope};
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
    /// Only in previews: it lies at one of its pile's veiled positions, and which is not yet decided.
    #[serde(skip)]
    pub is_undecided: bool,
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

impl ZoneSystem {
    /// `actor` matters only where each actor has a pile.
    #[inline]
    pub(crate) fn pile(&self, zone: ZoneId, actor: ActorId) -> Pile {
        let Zone { scope, position, .. } = self.zones[zone];
        match scope {
            OwnerScope::Global => Pile { index: position, zone, owner: None },
            OwnerScope::RunOwner => Pile { index: position, zone, owner: Some(ActorId::RUN_OWNER) },
            OwnerScope::Actor => Pile {
                index: self.shared.len() + actor.index() * self.personal.len() + position,
                zone,
                owner: Some(actor),
            },
        }
    }

    /// The pile of `zone` that counts as the actor's, if there is one.
    #[inline]
    pub(crate) fn own_pile(&self, zone: ZoneId, actor: ActorId) -> Option<Pile> {
        Some(self.pile(zone, actor)).filter(|pile| pile.owner.is_none_or(|owner| owner == actor))
    }
}

impl State {
    pub(crate) fn all_piles<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = Pile> + use<'r> {
        let zones = &rules.zones;
        let personal =
            self.actor_ids().flat_map(move |actor| zones.personal.iter().map(move |zone| zones.pile(*zone, actor)));
        zones.shared.iter().map(|zone| zones.pile(*zone, ActorId::RUN_OWNER)).chain(personal)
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

    #[inline]
    pub(crate) fn find_in(&self, pile: Pile, id: u32) -> Option<Spot> {
        self.cards(pile).iter().position(|card| card.id == id).map(|position| Spot { pile, position })
    }

    #[inline]
    pub(crate) fn find_card(&self, rules: &Rules, id: u32) -> Option<Spot> {
        let zones = &rules.zones;
        let (index, position) = self
            .piles
            .iter()
            .enumerate()
            .find_map(|(index, pile)| Some((index, pile.iter().position(|card| card.id == id)?)))?;
        let pile = match index.checked_sub(zones.shared.len()) {
            None => zones.pile(zones.shared[index], ActorId::RUN_OWNER),
            Some(index) => zones
                .pile(zones.personal[index % zones.personal.len()], ActorId::from_index(index / zones.personal.len())),
        };
        Some(Spot { pile, position })
    }

    pub(crate) fn new_card(&mut self, rule: CardRuleId, lifetime: CardLifetime) -> Card {
        self.head.last_card = self.head.last_card.saturating_add(1);
        Card { id: self.head.last_card, rule, variant: rule.into(), lifetime, is_undecided: false }
    }

    /// Whether the player may know which cards the pile holds.
    pub(crate) fn shows_contents(&self, rules: &Rules, pile: Pile) -> bool {
        match rules.zones.zones[pile.zone].visibility.contents {
            ContentsVisibility::All => true,
            ContentsVisibility::Owner => pile.owner.is_none_or(|owner| self[owner].controller == Controller::Player),
            ContentsVisibility::None | ContentsVisibility::ToolCapability => false,
        }
    }

    /// Whether the pile has an order that the player may not know.
    #[inline]
    pub(crate) fn hides_order(&self, rules: &Rules, pile: Pile) -> bool {
        let zone = &rules.zones.zones[pile.zone];
        zone.is_ordered && (zone.visibility.order != OrderVisibility::Visible || !self.shows_contents(rules, pile))
    }
}
