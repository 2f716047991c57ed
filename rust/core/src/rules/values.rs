//! The named numbers of a definition.

use super::ValueName;
use crate::Magnitude;

/// A definition's `values`, in the order of their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct NamedValues(pub Box<[(ValueName, Magnitude)]>);

impl NamedValues {
    /// A value that the definition lacks is 0.
    pub(crate) fn get(&self, name: ValueName) -> Magnitude {
        self.0.iter().find(|(declared, _)| *declared == name).map_or(Magnitude::ZERO, |(_, number)| *number)
    }
}
