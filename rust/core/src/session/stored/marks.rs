//! The stored form of what has been done to cards.

use serde::{Deserialize, Serialize};

use super::{ensure, stored};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::rules::*;
use crate::state::{MAX_MARKS, Mark, MarkKind};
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
    pub(super) struct StoredMark {
        pub id: u32,
        pub change: StoredChange,
        lifetime: ChangeLifetime,
    }
}

impl StoredChange {
    pub(super) fn takes_back(&self) -> Option<u32> {
        if let Self::Remove(id) | Self::Replace(id, _) = self { Some(*id) } else { None }
    }

    pub(super) fn of(rules: &Rules, kind: MarkKind) -> Self {
        let names = &rules.names;
        match kind {
            MarkKind::Apply(upgrade) => Self::Apply(names.upgrades[upgrade].clone()),
            MarkKind::Remove(id) => Self::Remove(id),
            MarkKind::Replace(id, upgrade) => Self::Replace(id, names.upgrades[upgrade].clone()),
            MarkKind::Lend(id) => Self::Lend(rules.compartments[id].profile.clone(), rules.compartments[id].id.clone()),
            MarkKind::Tag(tag, is_held) => Self::Tag(names.card_tags[tag].clone(), is_held),
            MarkKind::Cost(resource, operation, value) => {
                Self::Cost(names.resources[resource].clone(), operation, value)
            }
        }
    }

    pub(super) fn restore(&self, rules: &Rules) -> Result<MarkKind, Error> {
        let names = &rules.names;
        Ok(match self {
            Self::Apply(upgrade) => MarkKind::Apply(names.upgrades.require("upgrade", upgrade)?),
            Self::Remove(id) => MarkKind::Remove(*id),
            Self::Replace(id, upgrade) => MarkKind::Replace(*id, names.upgrades.require("upgrade", upgrade)?),
            Self::Lend(profile, id) => {
                let found = rules.compartments.iter().find(|(_, own)| (&own.profile, &own.id) == (profile, id));
                MarkKind::Lend(found.ok_or_else(|| Error::unknown("compartment", id, None))?.0)
            }
            Self::Tag(tag, is_held) => {
                MarkKind::Tag(names.card_tags.require("tag for a card to gain or lose", tag)?, *is_held)
            }
            Self::Cost(resource, operation, value) => {
                ensure(value.is_finite(), "a cost is not a finite number")?;
                MarkKind::Cost(names.resources.require("resource", resource)?, *operation, *value)
            }
        })
    }
}

impl StoredMark {
    pub(super) fn of(rules: &Rules, mark: &Mark) -> Self {
        Self { id: mark.id, change: StoredChange::of(rules, mark.kind), lifetime: mark.lifetime }
    }
}

/// The marks of a card, and the variant that they make of it.
pub(super) fn restore_marks(
    rules: &Rules,
    (card, rule): (u32, CardRuleId),
    stored: &[StoredMark],
) -> Result<(Vec<Mark>, VariantId), Error> {
    ensure(stored.len() <= MAX_MARKS && stored.is_sorted_by(|a, b| a.id < b.id), "a card's changes are out of order")?;
    let restore =
        |own: &StoredMark| Ok(Mark { card, id: own.id, kind: own.change.restore(rules)?, lifetime: own.lifetime });
    let marks = stored.iter().map(restore).collect::<Result<Vec<_>, Error>>()?;
    let variant = variant_of(rules, rule, &marks)?;
    Ok((marks, variant))
}

pub(super) fn variant_of(rules: &Rules, rule: CardRuleId, marks: &[Mark]) -> Result<VariantId, Error> {
    let refused = |reason| format!("`{}` cannot have its changes: {reason}", rules.names.cards[rule]);
    rules.marked(rule, marks.iter()).map_err(|reason| Error::new(ErrorCode::DamagedSave, refused(reason)))
}
