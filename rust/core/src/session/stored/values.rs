//! The stored form of the changes to values.

use serde::{Deserialize, Serialize};

use super::{Carrier, StoredState, ensure, stored};
use crate::definitions::ChangeLifetime;
use crate::execute::MAX_VALUE_CHANGES;
use crate::rules::*;
use crate::state::{ActorId, State, ValueChange, ValueChanges, ValueKey};
use crate::{Error, Magnitude, Name};

stored! {
    enum StoredValueHolder {
        Card(u32),
        Attachment(u32),
        Actor(Name),
    }

    pub(super) struct StoredValueChange {
        of: StoredValueHolder,
        name: Name,
        scale: Magnitude,
        offset: Magnitude,
        lifetime: ChangeLifetime,
        id: u32,
    }
}

pub(super) fn store_values(rules: &Rules, state: &State, changes: &ValueChanges) -> Vec<StoredValueChange> {
    let store = |&ValueChange { key, scale, offset, lifetime, id }: &ValueChange| {
        let (of, name) = match key {
            ValueKey::Card(card, name) => (StoredValueHolder::Card(card), &rules.names.values[name]),
            ValueKey::Attachment(held, name) => (StoredValueHolder::Attachment(held), &rules.names.values[name]),
            ValueKey::Stat(actor, stat) => {
                (StoredValueHolder::Actor(state.name_of(rules, actor).clone()), &rules.names.stats[stat])
            }
        };
        StoredValueChange { of, name: name.clone(), scale, offset, lifetime, id }
    };
    changes.0.iter().map(store).collect()
}

impl StoredState {
    pub(super) fn restore_values(
        &self,
        rules: &Rules,
        stored: &[StoredValueChange],
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<ValueChanges, Error> {
        ensure(stored.len() <= MAX_VALUE_CHANGES, "it has too many changes to values")?;
        let restore = |&StoredValueChange { ref of, ref name, scale, offset, lifetime, id }: &StoredValueChange| {
            ensure(scale.is_finite() && offset.is_finite(), "a change to a value is not a finite number")?;
            let value_of = |instance: u32, last: u32| {
                ensure((1..=last).contains(&instance), "a value belongs to an instance that was never made")?;
                rules.names.values.require("value", name)
            };
            let key = match *of {
                StoredValueHolder::Card(card) => ValueKey::Card(card, value_of(card, self.last_card)?),
                StoredValueHolder::Attachment(held) => {
                    ValueKey::Attachment(held, value_of(held, self.last_attachment)?)
                }
                StoredValueHolder::Actor(ref actor) => {
                    ValueKey::Stat(find(actor)?, rules.names.stats.require("stat", name)?)
                }
            };
            Ok(ValueChange { key, scale, offset, lifetime, id })
        };
        let mut changes = stored.iter().map(restore).collect::<Result<Vec<_>, Error>>()?;
        // Another revision may number the names otherwise.
        changes.sort_by_key(|change| change.key);
        Ok(ValueChanges(changes))
    }

    /// Keeps the changes to the values that the carrier's revision still has.
    pub(super) fn carry_values(&mut self, carrier: &mut Carrier, hero: &dyn Fn(&Name) -> Name) {
        self.value_changes.retain_mut(|change| match &mut change.of {
            StoredValueHolder::Actor(actor) => {
                *actor = hero(actor);
                carrier.carry("stats", &mut change.name, |rules, id| rules.names.stats.id(id).is_some())
            }
            _ => carrier.carry("values", &mut change.name, |rules, id| rules.names.values.id(id).is_some()),
        });
    }
}
