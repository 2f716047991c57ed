//! What a run keeps beside its actors and cards.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Card, Pile, State};
use crate::rules::*;

/// A selected card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Member {
    pub card: u32,
    pub group: u32,
}

/// Which owned cards are in which group. It is empty in a mode without a deck policy.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Composition {
    /// Sorted, and so by age.
    pub members: Vec<Member>,
    /// For each group.
    pub modules: Vec<Option<ModuleId>>,
}

impl Composition {
    pub(crate) fn size_of(&self, group: usize) -> usize {
        self.members.iter().filter(|member| member.group as usize == group).count()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Offer {
    pub name: OfferName,
    pub items: Vec<OfferItem>,
    pub picks_left: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_for_fight: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct OfferItem {
    pub reward: Reward,
    /// Before the rule `price` has changed it.
    pub price: Prices,
    pub is_claimed: bool,
    /// Its pool leaves out what the player has.
    pub is_unique: bool,
    /// In a shop: that of its slot. Without one, no rule changes its price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<PoolId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on_sale: bool,
}

impl OfferItem {
    /// Whether it is a card or a relic that costs something.
    pub(crate) fn is_for_sale(&self) -> bool {
        !matches!(self.reward, Reward::Action(_)) && self.price.iter().any(|(_, amount)| *amount > 0.0)
    }
}

/// The game's own values, as JSON text.
pub(crate) type GameData = BTreeMap<String, std::sync::Arc<str>>;

/// What fights seldom change. States share it until one of them does.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Progress {
    pub offers: Vec<Offer>,
    /// What no pool may give in this run. Sorted.
    pub excluded: Vec<Reward>,
    pub data: GameData,
    pub unseen: super::Unseen,
    #[serde(skip_serializing_if = "super::Journey::is_blank")]
    pub journey: super::Journey,
    /// For each pool with pity that has been drawn from: the draws since each rarity last came.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub misses: Vec<(PoolId, [u32; 4])>,
}

pub(crate) fn group_of(members: &[Member], card: u32) -> Option<u32> {
    members.binary_search_by_key(&card, |member| member.card).ok().map(|index| members[index].group)
}

impl Card {
    #[inline]
    pub(crate) fn outlasts_fight(&self) -> bool {
        !matches!(self.lifetime, CardLifetime::Until(boundary) if boundary.is_within_encounter())
    }
}

impl State {
    /// Whether the card is the acting hero's, and outlasts encounters.
    #[inline]
    pub(crate) fn owns(&self, card: &Card, pile: Pile) -> bool {
        pile.owner == Some(self.acting_hero()) && card.outlasts_fight()
    }

    pub(crate) fn owned_cards(&self, rules: &Rules) -> impl Iterator<Item = &Card> {
        self.all_piles(rules).flat_map(move |pile| self.cards(pile).iter().filter(move |card| self.owns(card, pile)))
    }

    /// During an encounter, and as it ends, the sets are those of its start.
    #[inline]
    pub(crate) fn is_in_set(&self, rules: &Rules, set: InstanceSet, card: &Card, pile: Pile) -> bool {
        let members = if self.head.encounter.is_some() { &self.entry.members } else { &self.deck.members };
        match (set, group_of(members, card.id)) {
            // Several heroes own nothing but their decks.
            _ if self.has_several_heroes() => set == InstanceSet::Active && card.outlasts_fight(),
            (InstanceSet::Active, group) => group
                .zip(rules.deck.as_ref())
                .is_some_and(|(group, policy)| !policy.groups[group as usize].is_sideboard),
            (InstanceSet::Group(wanted), group) => group == Some(wanted),
            (InstanceSet::Reserve, group) => group.is_none() && self.owns(card, pile),
        }
    }

    pub(crate) fn progress_mut(&mut self) -> &mut Progress {
        std::sync::Arc::make_mut(&mut self.progress)
    }

    pub(crate) fn offer(&self, name: OfferName) -> Option<&Offer> {
        self.progress.offers.iter().find(|offer| offer.name == name)
    }
}
