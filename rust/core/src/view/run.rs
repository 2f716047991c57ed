//! Offers, and the deck as an encounter captured it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Viewer;
use crate::execute::Reader;
use crate::record::Translate;
use crate::state::Offer;
use crate::{Error, Name, SourceKind};

/// An open reward or shop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OfferView {
    /// Its `offerId`.
    pub id: Name,
    /// How many more items may be claimed.
    pub picks_left: u32,
    /// A claim names an item by its position here.
    pub items: Vec<OfferItemView>,
}

/// One thing on offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OfferItemView {
    /// A card, a relic or an action.
    pub kind: SourceKind,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// By resource; empty if it is free.
    pub price: BTreeMap<Name, f32>,
    /// It has been taken.
    pub is_claimed: bool,
    /// Why it cannot be claimed now.
    pub refusal: Option<Error>,
}

/// The deck with which an encounter began. Its sets stay the same throughout, whatever becomes of the cards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckComposition {
    /// The run's player.
    pub actor_id: Name,
    /// The policy.
    pub policy_id: Name,
    /// The content.
    pub content_revision: String,
    /// The commands committed before the encounter.
    pub source_sequence: u64,
    /// Which of the run's encounters it is, from 1. A retry counts.
    pub source_step: u32,
    /// Each group's instances, oldest first.
    pub groups: BTreeMap<Name, Vec<u32>>,
    /// The module of each group that has one.
    pub modules: BTreeMap<Name, Name>,
    /// All instances, in the policy's order of groups.
    pub active_card_ids: Vec<u32>,
}

impl OfferView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.items.iter_mut().for_each(|item| item.name = translate(&item.name).into());
    }
}

impl Viewer<'_> {
    pub(crate) fn offer(&self, offer: &Offer) -> OfferView {
        let (rules, reader) = (self.rules, Reader::new(self.rules, self.state));
        let items = offer.items.iter().zip(0..).map(|(item, index)| {
            let label = rules.reward_label(item.reward).clone();
            OfferItemView {
                kind: label.kind,
                id: label.id,
                name: label.name,
                price: item
                    .price
                    .iter()
                    .map(|(resource, amount)| (rules.names.resources[*resource].clone(), *amount))
                    .collect(),
                is_claimed: item.is_claimed,
                refusal: reader.check_claim(offer.name, index).err().map(|fault| *fault),
            }
        });
        OfferView { id: rules.names.offers[offer.name].clone(), picks_left: offer.picks_left, items: items.collect() }
    }

    pub(super) fn deck_composition(&self) -> Option<DeckComposition> {
        let (policy, state) = (self.rules.deck.as_ref()?, self.state);
        let members = |group: usize| {
            state.entry.members.iter().filter(move |own| own.group as usize == group).map(|own| own.card)
        };
        let modules = policy.groups.iter().zip(&state.deck.modules);
        Some(DeckComposition {
            actor_id: self.name(crate::state::ActorId::PLAYER),
            policy_id: policy.id.clone(),
            content_revision: self.rules.revision_text(),
            source_sequence: state.head.encounter?.began_at,
            source_step: state.head.encounters,
            groups: policy
                .groups
                .iter()
                .enumerate()
                .map(|(index, group)| (group.id.clone(), members(index).collect()))
                .collect(),
            modules: modules
                .filter_map(|(group, module)| Some((group.id.clone(), policy.modules[(*module)?].id.clone())))
                .collect(),
            active_card_ids: (0..policy.groups.len()).flat_map(members).collect(),
        })
    }
}
