//! The pieces that a description is made of.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Name;

/// A translatable template and what fills it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Phrase {
    /// Such as `Deal {amount} damage`.
    pub template: Name,
    /// The numbers for its placeholders.
    pub values: BTreeMap<Name, String>,
    /// The display names for its placeholders.
    pub names: BTreeMap<Name, Name>,
    /// What follows it: a space, or a full stop.
    pub ending: &'static str,
}

/// The part of a description's text that one number fills.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The placeholder, such as `amount` or `0`.
    pub key: Name,
    /// In characters, from 0.
    pub start: usize,
    /// In characters.
    pub length: usize,
}

impl Phrase {
    pub(super) fn new(template: &str) -> Self {
        Self { template: template.into(), ending: " ", ..Self::default() }
    }

    pub(super) fn with_value(mut self, key: &str, value: String) -> Self {
        self.values.insert(key.into(), value);
        self
    }

    pub(super) fn with_name(mut self, name: &Name) -> Self {
        self.names.insert("name".into(), name.clone());
        self
    }
}
