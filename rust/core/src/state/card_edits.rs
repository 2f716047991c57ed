//! What has been done to each card instance. A card's variant follows from its edits.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Card, Spot, State};
use crate::Magnitude;
use crate::Name;
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::rules::*;

/// The entries in the ledger of one card, passing upgrades included.
const MAX_LEDGER: usize = 1024;
/// All its edits. Changes of cost and of tags are merged as they come, so play stays far below this.
pub(crate) const MAX_CARD_EDITS: usize = 8192;

/// The first three, where they last the run, are the card's ledger, which only ever grows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum CardEditKind {
    Apply(UpgradeId),
    /// Takes back the upgrade of the edit with this id.
    Remove(u32),
    /// Likewise, and puts another in its place.
    Replace(u32, UpgradeId),
    Lend(CompartmentId),
    Tag(CardTag, bool),
    Cost(ResourceId, CostOperation, Magnitude),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct CardEdit {
    pub card: u32,
    /// Ids rise with each new edit of the run.
    pub id: u32,
    pub kind: CardEditKind,
    pub lifetime: ChangeLifetime,
}

impl CardEditKind {
    fn is_of_ledger(self) -> bool {
        matches!(self, Self::Apply(_) | Self::Remove(_) | Self::Replace(..))
    }
}

impl CardEdit {
    /// Gives it, and the edit that it refers to, other ids.
    pub(super) fn renumber(&mut self, new_id: impl Fn(u32) -> u32) {
        self.id = new_id(self.id);
        if let CardEditKind::Remove(id) | CardEditKind::Replace(id, _) = &mut self.kind {
            *id = new_id(*id);
        }
    }

    /// An edit of no card that has this effect.
    pub(crate) fn standing_for(alteration: Alteration) -> Self {
        let kind = match alteration {
            Alteration::Upgrade(upgrade) => CardEditKind::Apply(upgrade),
            Alteration::Lend(compartment) => CardEditKind::Lend(compartment),
            Alteration::Tag(tag, is_held) => CardEditKind::Tag(tag, is_held),
            Alteration::Cost(resource, operation, bits) => {
                CardEditKind::Cost(resource, operation, Magnitude::new(f64::from_bits(bits)))
            }
        };
        let lifetime = if let CardEditKind::Apply(_) = kind { ChangeLifetime::Run } else { ChangeLifetime::Encounter };
        Self { card: 0, id: 0, kind, lifetime }
    }
}

/// The upgrades in force, in the order in which they apply, each with the edit that brought it.
pub(crate) fn active_upgrades<'m>(
    edits: impl Iterator<Item = &'m CardEdit>,
) -> SmallVec<[(&'m CardEdit, UpgradeId); 8]> {
    let mut active = SmallVec::<[(&CardEdit, UpgradeId); 8]>::new();
    for edit in edits {
        let position = |id| active.iter().position(|(upgrade, _)| upgrade.id == id);
        match edit.kind {
            CardEditKind::Apply(upgrade) => active.push((edit, upgrade)),
            CardEditKind::Remove(id) => active.retain(|(upgrade, _)| upgrade.id != id),
            CardEditKind::Replace(id, upgrade) => match position(id) {
                Some(position) => active[position] = (edit, upgrade),
                None => active.push((edit, upgrade)),
            },
            CardEditKind::Lend(_) | CardEditKind::Tag(..) | CardEditKind::Cost(..) => {}
        }
    }
    active
}

impl Rules {
    /// The variant that these edits make of a card. Edits that come to the same thing give the same variant.
    pub(crate) fn edited<'m>(
        &self,
        card: CardRuleId,
        edits: impl Iterator<Item = &'m CardEdit> + Clone,
    ) -> Result<VariantId, Name> {
        let mut alterations: SmallVec<[Alteration; 16]> =
            active_upgrades(edits.clone()).into_iter().map(|(_, upgrade)| Alteration::Upgrade(upgrade)).collect();
        let mut tags = SmallVec::<[(CardTag, bool); 8]>::new();
        let mut costs = SmallVec::<[(ResourceId, CostOperation, Magnitude); 4]>::new();
        for edit in edits {
            match edit.kind {
                CardEditKind::Lend(compartment) => alterations.push(Alteration::Lend(compartment)),
                CardEditKind::Tag(tag, is_held) => {
                    tags.retain(|(changed, _)| *changed != tag);
                    tags.push((tag, is_held));
                }
                CardEditKind::Cost(resource, operation, value) => {
                    match costs.iter_mut().find(|cost| cost.0 == resource) {
                        Some((.., sum)) if operation == CostOperation::Add => {
                            *sum = (*sum + value).max(Magnitude::MIN).min(Magnitude::MAX)
                        }
                        Some(cost) => *cost = (resource, operation, value),
                        None => costs.push((resource, operation, value)),
                    }
                }
                CardEditKind::Apply(_) | CardEditKind::Remove(_) | CardEditKind::Replace(..) => {}
            }
        }
        alterations.extend(tags.into_iter().map(|(tag, is_held)| Alteration::Tag(tag, is_held)));
        alterations.extend(
            costs.into_iter().map(|(id, operation, value)| Alteration::Cost(id, operation, value.get().to_bits())),
        );
        self.alter(card, &alterations)
    }

    #[inline]
    pub(crate) fn card(&self, card: &Card) -> &CardRule {
        self.variant(card.variant)
    }
}

impl State {
    /// Oldest first.
    pub(crate) fn edits_of(&self, card: u32) -> &[CardEdit] {
        let from = self.card_edits.partition_point(|edit| edit.card < card);
        &self.card_edits[from..self.card_edits.partition_point(|edit| edit.card <= card)]
    }

    /// The variant that one more edit would give the card, or why it cannot have it.
    pub(crate) fn try_edit(
        &self,
        rules: &Rules,
        card: &Card,
        kind: CardEditKind,
        lifetime: ChangeLifetime,
    ) -> Result<VariantId, Name> {
        let (held, edit) = (self.edits_of(card.id), CardEdit { card: card.id, id: u32::MAX, kind, lifetime });
        if kind.is_of_ledger() && held.iter().filter(|edit| edit.kind.is_of_ledger()).count() >= MAX_LEDGER {
            return Err(format!("a card takes at most {MAX_LEDGER} changes to its upgrades").into());
        } else if held.len() >= MAX_CARD_EDITS || self.head.last_edit == u32::MAX {
            return Err(format!("a card takes at most {MAX_CARD_EDITS} changes").into());
        }
        let edits = held.iter().chain([&edit]);
        // What lasts must stand by itself, once the rest has expired.
        if lifetime == ChangeLifetime::Run {
            rules.edited(card.rule, edits.clone().filter(|edit| edit.lifetime == ChangeLifetime::Run))?;
        }
        rules.edited(card.rule, edits)
    }

    /// Folds each of the card's additions to a cost into an earlier change that lasts as long, if `can_merge` both and
    /// no other sets the cost between them. The card stays as it is.
    pub(crate) fn merge_costs(&mut self, card: u32, can_merge: impl Fn(&CardEdit) -> bool) {
        let first = self.card_edits.partition_point(|edit| edit.card < card);
        for index in (first..first + self.edits_of(card).len()).rev() {
            let later = self.card_edits[index];
            let CardEditKind::Cost(resource, CostOperation::Add, added) = later.kind else { continue };
            let stops_search = |edit: &&mut CardEdit| {
                matches!(edit.kind, CardEditKind::Cost(id, operation, _)
if id == resource && (operation == CostOperation::Set || edit.lifetime == later.lifetime))
            };
            let earlier = self.card_edits[first..index].iter_mut().rev().find(stops_search);
            let earlier =
                earlier.filter(|edit| edit.lifetime == later.lifetime && can_merge(edit) && can_merge(&later));
            if let Some(CardEdit { kind: CardEditKind::Cost(.., value), .. }) = earlier {
                *value = (*value + added).max(Magnitude::MIN).min(Magnitude::MAX);
                self.card_edits.remove(index);
            }
        }
    }

    /// The card's variant is still to be set.
    pub(crate) fn push_edit(&mut self, card: u32, kind: CardEditKind, lifetime: ChangeLifetime) {
        self.head.last_edit = self.head.last_edit.saturating_add(1);
        let position = self.card_edits.partition_point(|edit| edit.card <= card);
        self.card_edits.insert(position, CardEdit { card, id: self.head.last_edit, kind, lifetime });
    }

    /// Sets the card's variant after some of its edits have gone. Passing changes that rested on those go too.
    pub(crate) fn rebuild_card(&mut self, rules: &Rules, spot: Spot) {
        let card = *self.card(spot);
        let variant = rules.edited(card.rule, self.edits_of(card.id).iter()).or_else(|_| {
            let (held, mut fallen) = (self.edits_of(card.id), SmallVec::<[u32; 8]>::new());
            for passing in held.iter().filter(|edit| edit.lifetime != ChangeLifetime::Run) {
                let is_in = |edit: &&CardEdit| edit.id <= passing.id || edit.lifetime == ChangeLifetime::Run;
                if rules.edited(card.rule, held.iter().filter(is_in).filter(|edit| !fallen.contains(&edit.id))).is_err()
                {
                    fallen.push(passing.id);
                }
            }
            self.card_edits.retain(|edit| !fallen.contains(&edit.id));
            rules.edited(card.rule, self.edits_of(card.id).iter())
        });
        self.set_variant(rules, spot, variant.unwrap_or(card.rule.into()));
    }

    pub(crate) fn set_variant(&mut self, rules: &Rules, spot: Spot, variant: VariantId) {
        self.card_mut(spot).variant = variant;
        self.note_card(rules, &self.card(spot).clone());
    }
}
