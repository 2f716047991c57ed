//! A card's upgrades, those that it could take, and the compartments that cards are placed in.

use serde::Serialize;

use super::{CardView, FreeForm, Viewer};
use crate::definitions::ChangeLifetime;
use crate::record::{CardRef, Translate};
use crate::rules::*;
use crate::state::{Card, CardEditKind, Spot, active_upgrades};
use crate::{Error, ErrorCode, Name};

/// An upgrade: one that a card has, or a definition by itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UpgradeView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// What it does, as the content puts it.
    pub description: Name,
    /// As content spells it.
    pub category: String,
    /// The slot that it takes a place in.
    pub slot: Option<Name>,
    /// The id by which a command removes or replaces it; 0 where no card instance has it.
    pub transformation: u32,
    /// Whether it outlasts an encounter.
    pub is_lasting: bool,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// An upgrade that is meant for a card, and what it would make of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UpgradeOption {
    /// The upgrade.
    pub upgrade: UpgradeView,
    /// The card with it, if it can take it.
    pub card: Option<CardView>,
    /// Why it cannot.
    pub refusal: Option<Error>,
}

/// A place that lends components and tags to the cards in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompartmentView {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// How many cards it can hold.
    pub capacity: u32,
    /// Its cards, oldest first.
    pub cards: Vec<CardRef>,
}

impl UpgradeView {
    pub(super) fn of(rules: &Rules, id: UpgradeId) -> Self {
        let Upgrade { label, description, category, slot, metadata, .. } = &rules.upgrades[id];
        Self {
            id: label.id.clone(),
            name: label.name.clone(),
            description: description.clone().unwrap_or_default(),
            category: format!("{category:?}"),
            slot: slot.clone(),
            transformation: 0,
            is_lasting: true,
            metadata: metadata.clone(),
        }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        (self.name, self.description) = (translate(&self.name).into(), translate(&self.description).into());
    }
}

impl UpgradeOption {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.upgrade.localize(translate);
        self.card.iter_mut().for_each(|card| card.localize(translate));
        self.refusal.iter_mut().for_each(|refusal| refusal.localize(translate));
    }
}

impl CompartmentView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.cards.iter_mut().for_each(|card| card.localize(translate));
    }
}

impl Viewer<'_> {
    pub(super) fn upgrades(&self, card: u32) -> Vec<UpgradeView> {
        let view = |(edit, id): (&crate::state::CardEdit, _)| UpgradeView {
            transformation: edit.id,
            is_lasting: edit.lifetime == ChangeLifetime::Run,
            ..UpgradeView::of(self.rules, id)
        };
        active_upgrades(self.state.edits_of(card).iter()).into_iter().map(view).collect()
    }

    pub(crate) fn upgrade_options(&self, spot: Spot) -> Vec<UpgradeOption> {
        let (rules, card) = (self.rules, self.state.card(spot));
        let lifetime = if self.state.fight().is_some() { ChangeLifetime::Encounter } else { ChangeLifetime::Run };
        let options = rules.upgrades.iter().filter(|(_, upgrade)| upgrade.is_for(card.rule)).map(|(id, _)| {
            let variant = self.state.try_edit(rules, card, CardEditKind::Apply(id), lifetime);
            let actor = spot.pile.owner.unwrap_or(self.state.leader());
            let upgraded =
                |variant| CardView { instance: card.id, ..self.definition(&Card { variant, ..*card }, actor, None) };
            UpgradeOption {
                upgrade: UpgradeView::of(rules, id),
                card: variant.clone().ok().map(upgraded),
                refusal: variant.err().map(|reason| Error::new(ErrorCode::InvalidTransformation, &*reason)),
            }
        });
        options.collect()
    }

    pub(crate) fn compartments(&self) -> Vec<CompartmentView> {
        let (rules, state) = (self.rules, self.state);
        let compartments = state.compartments(rules).map(|(id, compartment)| {
            let placed = state.card_edits.iter().filter(|edit| edit.kind == CardEditKind::Lend(id));
            let cards = placed.filter_map(|edit| Some(rules.card_ref(state.card(state.find_card(rules, edit.card)?))));
            CompartmentView {
                id: compartment.id.clone(),
                name: compartment.name.clone(),
                capacity: compartment.capacity as u32,
                cards: cards.collect(),
            }
        });
        compartments.collect()
    }
}
