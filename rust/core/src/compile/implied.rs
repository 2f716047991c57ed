//! The tags that the engine gives to effects.

use crate::definitions::{EffectType, ResourceField, ResourceOperation};
use crate::rules::{ResourceId, Symbols};

/// A cause for the engine to give tags.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Implied {
    /// The kind of action, such as `card`.
    Origin(&'static str),
    Type(EffectType),
    Change(ResourceId, ResourceField, ResourceOperation),
}

impl Implied {
    pub(super) fn names(self, symbols: &Symbols) -> Vec<String> {
        match self {
            Self::Origin(origin) => vec![format!("effect.origin.{origin}")],
            Self::Type(kind) => vec![format!("effect.{}", kind.as_str().to_ascii_lowercase())],
            Self::Change(resource, field, operation) => vec![
                format!("resource.{}", ["add", "subtract", "set"][operation as usize]),
                format!("resource.field.{}", ["current", "minimum", "maximum"][field as usize]),
                format!("effect.resource.{}", symbols.resources[resource]),
            ],
        }
    }
}
