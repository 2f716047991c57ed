//! Whether a card instance can be upgraded, transformed or placed in a compartment.

use smallvec::SmallVec;

use super::Reader;
use crate::definitions::ChangeLifetime;
use crate::error::{Fault, fail, refuse};
use crate::message::{self, Message};
use crate::rules::*;
use crate::state::{Card, CardEdit, CardEditKind, Spot, State, active_upgrades};

impl Reader<'_, '_> {
    pub(crate) fn owned_spot(&self, card: u32) -> Result<Spot, Fault> {
        let is_owned = |spot: &Spot| self.state.owns(self.state.card(*spot), spot.pile);
        let Some(spot) = self.state.find_card(self.rules, card).filter(is_owned) else {
            fail!(UnknownId, "the player owns no card {card}")
        };
        Ok(spot)
    }

    /// Where the card lies, and what the change to its ledger would make of it.
    pub(crate) fn check_transformation(&self, card: u32, kind: CardEditKind) -> Result<(Spot, VariantId), Fault> {
        let spot = self.owned_spot(card)?;
        let name = &self.rules.card(self.state.card(spot)).action.label.name;
        if let CardEditKind::Remove(id) | CardEditKind::Replace(id, _) = kind
            && active_upgrades(self.state.edits_of(card).iter()).iter().all(|(edit, _)| edit.id != id)
        {
            fail!(InvalidTransformation, "{name} has no transformation {id}");
        }
        match self.state.try_edit(self.rules, self.state.card(spot), kind, ChangeLifetime::Run) {
            Ok(variant) => Ok((spot, variant)),
            Err(reason) => {
                let details = format!("{name} cannot be changed so: {reason}");
                refuse!(
                    InvalidTransformation,
                    Message::new(message::UPGRADE_REFUSED).name("name", name).detailed(details)
                )
            }
        }
    }

    pub(crate) fn check_compartment_window(&self) -> Result<(), Fault> {
        let Some(policy) = &self.rules.mode.compartment_policy else {
            fail!(InvalidAllocation, "the run's mode has no `deckCompartmentPolicyId`")
        };
        self.ensure_between_encounters()?;
        if policy.preparation_only && !self.state.head.is_preparing {
            refuse!(EditWindowClosed, message::COMPARTMENTS_LOCKED);
        }
        Ok(())
    }

    pub(crate) fn check_allocations(&self, allocations: &[(u32, CompartmentId)]) -> Result<(), Fault> {
        self.check_compartment_window()?;
        for (index, &(card, id)) in allocations.iter().enumerate() {
            let (compartment, earlier) = (&self.rules.compartments[id], &allocations[..index]);
            if earlier.iter().any(|(placed, _)| *placed == card) {
                fail!(InvalidAllocation, "card {card} is placed twice");
            } else if earlier.iter().filter(|(_, other)| *other == id).count() >= compartment.capacity {
                let full = Message::new(message::COMPARTMENT_FULL).name("name", &compartment.name);
                refuse!(InvalidAllocation, full.value("count", compartment.capacity));
            }
            let held = self.state.card(self.owned_spot(card)?);
            let lent = CardEdit { card, id: u32::MAX, kind: CardEditKind::Lend(id), lifetime: ChangeLifetime::Run };
            let others = self.state.edits_of(card).iter().filter(|edit| !matches!(edit.kind, CardEditKind::Lend(_)));
            if let Err(reason) = self.rules.edited(held.rule, others.chain([&lent])) {
                let name = &self.rules.card(held).action.label.name;
                let details = format!("{name} cannot be placed: {reason}");
                refuse!(
                    InvalidAllocation,
                    Message::new(message::PLACEMENT_REFUSED).name("name", name).detailed(details)
                );
            }
        }
        Ok(())
    }
}

impl State {
    /// The compartments of the run's player.
    pub(crate) fn compartments<'r>(
        &self,
        rules: &'r Rules,
    ) -> impl Iterator<Item = (CompartmentId, &'r Compartment)> + use<'r> {
        let profile = self.entity_of(rules, self.leader()).and_then(|entity| entity.compartment_profile.as_ref());
        let profile = profile.filter(|_| rules.mode.compartment_policy.is_some());
        rules.compartments.iter().filter(move |(_, compartment)| Some(&compartment.profile) == profile)
    }
}

impl Reader<'_, '_> {
    /// `wanted` if it is for the card, or else the `Base` upgrades that list the card.
    fn upgrades_meant(&self, card: CardRuleId, wanted: Option<UpgradeId>) -> impl Iterator<Item = UpgradeId> {
        let bases = if wanted.is_none() { &self.rules.lowering.base_upgrades[card][..] } else { &[] };
        wanted.filter(|id| self.rules.upgrades[*id].is_for(card)).into_iter().chain(bases.iter().copied())
    }

    pub(crate) fn can_upgrade(&self, card: &CardRule, wanted: Option<UpgradeId>) -> bool {
        let Some(base) = self.rules.names.cards.id(&card.action.label.id) else { return false };
        let (upgrades, others) = card.alterations.split_at(card.upgrades().count());
        self.upgrades_meant(base, wanted).any(|id| {
            let added = upgrades.iter().copied().chain([Alteration::Upgrade(id)]).chain(others.iter().copied());
            self.rules.alter(base, &added.collect::<SmallVec<[_; 8]>>()).is_ok()
        })
    }

    /// The edit that gives the card `wanted`, or else its first `Base` upgrade, if it can take that.
    pub(crate) fn upgrade_edit(
        &self,
        card: &Card,
        (wanted, replaces): (Option<UpgradeId>, bool),
        lifetime: ChangeLifetime,
    ) -> Option<CardEditKind> {
        self.note_upgrade_tried(card);
        let (rules, state) = (self.rules, self.state);
        let mut edits = self.upgrades_meant(card.rule, wanted).flat_map(|id| {
            let slot = rules.upgrades[id].slot.as_ref().filter(|_| replaces);
            let shares_slot = |held: UpgradeId| slot.is_some() && rules.upgrades[held].slot.as_ref() == slot;
            let rivals =
                active_upgrades(state.edits_of(card.id).iter()).into_iter().filter(|(_, held)| shares_slot(*held));
            let oldest = rivals.map(|(edit, _)| edit.id).min();
            [CardEditKind::Apply(id)].into_iter().chain(oldest.map(|old| CardEditKind::Replace(old, id)))
        });
        edits.find(|kind| state.try_edit(rules, card, *kind, lifetime).is_ok())
    }
}
