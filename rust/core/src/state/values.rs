//! What effects have done to the values of cards, statuses and actors.
//!
//! A change is kept apart from the number that it changes. So it can expire by itself, and an upgrade that sets the
//! number keeps what the card has gained.

use std::ops::Range;

use serde::Serialize;

use super::{ActorId, Card, State};
use crate::Magnitude;
use crate::definitions::{AttributeOperation, ChangeLifetime};
use crate::rules::*;

/// One value of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum ValueKey {
    Card(u32, ValueName),
    Attachment(u32, ValueName),
    Stat(ActorId, StatId),
}

/// Multiplies a value by `scale`, then adds `offset`. Any series of operations comes to one such pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct ValueChange {
    pub key: ValueKey,
    pub scale: Magnitude,
    pub offset: Magnitude,
    pub lifetime: ChangeLifetime,
    /// Counted with the edits of cards, so that a play can tell the changes from before it.
    pub id: u32,
}

impl ValueChange {
    pub(crate) fn new(
        key: ValueKey,
        operation: AttributeOperation,
        amount: Magnitude,
        lifetime: ChangeLifetime,
    ) -> Self {
        let (scale, offset) = match operation {
            AttributeOperation::Add => (Magnitude::ONE, amount),
            AttributeOperation::Multiply => (amount, Magnitude::ZERO),
            AttributeOperation::Set => (Magnitude::ZERO, amount),
        };
        Self { key, scale, offset, lifetime, id: 0 }
    }

    fn apply(&self, value: Magnitude) -> Magnitude {
        value * self.scale + self.offset
    }

    /// Whether it sets the value, for at least as long as the earlier change lasts.
    fn overrides(&self, earlier: &Self) -> bool {
        let outlasts = match self.lifetime {
            ChangeLifetime::Run => true,
            ChangeLifetime::Encounter => earlier.lifetime != ChangeLifetime::Run,
            ChangeLifetime::Turn | ChangeLifetime::UntilPlayed => earlier.lifetime == self.lifetime,
        };
        self.scale == 0.0 && outlasts
    }
}

/// By key, then oldest first. Those of a card or a status that has gone stay until the field is cleared, since the
/// effects that removed it may still read them.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct ValueChanges(pub Vec<ValueChange>);

impl ValueChanges {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn range(&self, key: ValueKey) -> Range<usize> {
        self.0.partition_point(|change| change.key < key)..self.0.partition_point(|change| change.key <= key)
    }

    pub(crate) fn of(&self, key: ValueKey) -> &[ValueChange] {
        &self.0[self.range(key)]
    }

    pub(crate) fn of_card(&self, card: u32) -> &[ValueChange] {
        let end_before =
            |id: u32| self.0.partition_point(|change| matches!(change.key, ValueKey::Card(other, _) if other < id));
        &self.0[end_before(card)..end_before(card.saturating_add(1))]
    }

    /// What the changes make of the number that the definition gives.
    #[inline]
    pub(crate) fn applied_to(&self, key: ValueKey, base: Magnitude) -> Magnitude {
        if self.is_empty() { base } else { self.of(key).iter().fold(base, |value, change| change.apply(value)) }
    }

    /// Adds a change. If it `may_merge`, it joins an earlier one that lasts as long, where the result is the same.
    pub(crate) fn push(&mut self, change: ValueChange, may_merge: bool) {
        let range = self.range(change.key);
        self.0.extract_if(range, |earlier| change.overrides(earlier)).for_each(drop);
        let range = self.range(change.key);
        let is_passed =
            |other: &ValueChange| other.lifetime != change.lifetime && other.scale == 1.0 && change.scale == 1.0;
        let earlier = self.0[range.clone()].iter_mut().rev().find(|other| !is_passed(other));
        match earlier.filter(|earlier| may_merge && earlier.lifetime == change.lifetime) {
            Some(earlier) => {
                (earlier.scale, earlier.offset) = (earlier.scale * change.scale, change.apply(earlier.offset))
            }
            None => self.0.insert(range.end, change),
        }
    }
}

impl State {
    /// It is the same for cards that play alike. One whose values have changed is like no other.
    pub(crate) fn kind_of(&self, card: &Card) -> (VariantId, u32) {
        (card.variant, if self.value_changes.of_card(card.id).is_empty() { 0 } else { card.id })
    }

    /// Drops the changes of what is gone and, after a fight, those that do not outlast it.
    #[inline(never)]
    pub(super) fn prune_value_changes(&mut self, has_fought: bool) {
        let mut changes = std::mem::take(&mut self.value_changes.0);
        changes.retain(|change| {
            let exists = match change.key {
                ValueKey::Card(id, _) => self.piles.iter().flatten().any(|card| card.id == id),
                ValueKey::Attachment(id, _) => self.attachment_index(id).is_some(),
                ValueKey::Stat(actor, _) => self.is_hero(actor),
            };
            exists && (!has_fought || change.lifetime == ChangeLifetime::Run)
        });
        self.value_changes.0 = changes;
    }
}
