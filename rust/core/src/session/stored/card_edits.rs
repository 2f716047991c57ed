//! The stored form of what has been done to cards.

use serde::{Deserialize, Serialize};

use super::{ensure, stored};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::rules::*;
use crate::state::{CardEdit, CardEditKind, MAX_CARD_EDITS};
use crate::{Error, ErrorCode, Name};

stored! {
    #[derive(Clone)]
    pub(super) enum StoredChange {
        Apply(Name),
        Remove(u32),
        Replace(u32, Name),
        /// A profile, and one of its compartments.
        Lend(Name, Name),
        Tag(Name, bool),
        Cost(Name, CostOperation, Magnitude),
    }

    #[derive(Clone)]
    pub(super) struct StoredCardEdit {
        pub id: u32,
        pub change: StoredChange,
        lifetime: ChangeLifetime,
    }
}

impl StoredChange {
    pub(super) fn takes_back(&self) -> Option<u32> {
        if let Self::Remove(id) | Self::Replace(id, _) = self { Some(*id) } else { None }
    }

    pub(super) fn of(rules: &Rules, kind: CardEditKind) -> Self {
        let names = &rules.names;
        match kind {
            CardEditKind::Apply(upgrade) => Self::Apply(names.upgrades[upgrade].clone()),
            CardEditKind::Remove(id) => Self::Remove(id),
            CardEditKind::Replace(id, upgrade) => Self::Replace(id, names.upgrades[upgrade].clone()),
            CardEditKind::Lend(id) => {
                Self::Lend(rules.compartments[id].profile.clone(), rules.compartments[id].id.clone())
            }
            CardEditKind::Tag(tag, is_held) => Self::Tag(names.card_tags[tag].clone(), is_held),
            CardEditKind::Cost(resource, operation, value) => {
                Self::Cost(names.resources[resource].clone(), operation, value)
            }
        }
    }

    pub(super) fn restore(&self, rules: &Rules) -> Result<CardEditKind, Error> {
        let names = &rules.names;
        Ok(match self {
            Self::Apply(upgrade) => CardEditKind::Apply(names.upgrades.require("upgrade", upgrade)?),
            Self::Remove(id) => CardEditKind::Remove(*id),
            Self::Replace(id, upgrade) => CardEditKind::Replace(*id, names.upgrades.require("upgrade", upgrade)?),
            Self::Lend(profile, id) => {
                let found = rules
                    .compartments
                    .iter()
                    .find(|(_, compartment)| (&compartment.profile, &compartment.id) == (profile, id));
                CardEditKind::Lend(found.ok_or_else(|| Error::unknown("compartment", id, None))?.0)
            }
            Self::Tag(tag, is_held) => {
                CardEditKind::Tag(names.card_tags.require("tag for a card to gain or lose", tag)?, *is_held)
            }
            Self::Cost(resource, operation, value) => {
                ensure(value.is_finite(), "a cost is not a finite number")?;
                CardEditKind::Cost(names.resources.require("resource", resource)?, *operation, *value)
            }
        })
    }
}

impl StoredCardEdit {
    pub(super) fn of(rules: &Rules, edit: &CardEdit) -> Self {
        Self { id: edit.id, change: StoredChange::of(rules, edit.kind), lifetime: edit.lifetime }
    }
}

/// The edits of a card, and the variant that they make of it.
pub(super) fn restore_edits(
    rules: &Rules,
    (card, rule): (u32, CardRuleId),
    stored: &[StoredCardEdit],
) -> Result<(Vec<CardEdit>, VariantId), Error> {
    ensure(
        stored.len() <= MAX_CARD_EDITS && stored.is_sorted_by(|a, b| a.id < b.id),
        "a card's changes are out of order",
    )?;
    let restore = |edit: &StoredCardEdit| {
        Ok(CardEdit { card, id: edit.id, kind: edit.change.restore(rules)?, lifetime: edit.lifetime })
    };
    let edits = stored.iter().map(restore).collect::<Result<Vec<_>, Error>>()?;
    let variant = variant_of(rules, rule, &edits)?;
    Ok((edits, variant))
}

pub(super) fn variant_of(rules: &Rules, rule: CardRuleId, edits: &[CardEdit]) -> Result<VariantId, Error> {
    let refused = |reason| format!("`{}` cannot have its changes: {reason}", rules.names.cards[rule]);
    rules.edited(rule, edits.iter()).map_err(|reason| Error::new(ErrorCode::DamagedSave, refused(reason)))
}
