//! The `values` of cards, actions and statuses.

use std::collections::BTreeMap;

use crate::rules::{NamedValues, Rules};
use crate::{Magnitude, Name};

/// A definition's `values`, by name, as they are now.
pub type ValuesView = BTreeMap<Name, Magnitude>;

impl NamedValues {
    pub(super) fn view(&self, rules: &Rules) -> ValuesView {
        self.0.iter().map(|(name, number)| (rules.names.values[*name].clone(), *number)).collect()
    }
}
