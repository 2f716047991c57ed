//! The `values` of cards, actions and statuses.

use std::collections::BTreeMap;

use super::Viewer;
use crate::rules::*;
use crate::state::{Card, ValueKey};
use crate::{Magnitude, Name};

/// A definition's `values`, by name, as they are now. One that is a formula is there once it has been worked out.
pub type ValuesView = BTreeMap<Name, Magnitude>;

impl NamedValues {
    /// Each that `value` gives a number.
    pub(super) fn view(&self, rules: &Rules, value: impl Fn(ValueName) -> Option<Magnitude>) -> ValuesView {
        self.0.iter().filter_map(|own| Some((rules.names.values[own.name].clone(), value(own.name)?))).collect()
    }
}

impl Viewer<'_> {
    /// That of a card, or else that of an action.
    pub(super) fn value_of_action(&self, action: &Action, card: Option<&Card>, name: ValueName) -> Option<Magnitude> {
        card.map_or(action.values.get(name).number, |card| self.state.value_of_card(self.rules, card, name))
    }

    /// A card may have gained some that its definition lacks.
    pub(super) fn values_of_action(&self, action: &Action, card: Option<&Card>) -> ValuesView {
        let value = |name| self.value_of_action(action, card, name);
        let mut values = action.values.view(self.rules, value);
        for change in card.into_iter().flat_map(|card| self.state.value_changes.of_card(card.id)) {
            if let ValueKey::Card(_, name) = change.key {
                values.extend(value(name).map(|value| (self.rules.names.values[name].clone(), value)));
            }
        }
        values
    }
}
