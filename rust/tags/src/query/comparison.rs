//! Numbers that a query compares, and that a track adds.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::registry::Resolver;
use crate::values::in_range;
use crate::{Magnitude, TagError, TagId, TagSource};

/// Begins the name of a number that an action or effect carries.
pub(crate) const CARRIED: &str = "effect.";

/// A number, or the name of one.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a number, or the name of a value")]
pub enum TagNumberDefinition {
    /// This number.
    Number(Magnitude),
    /// The value on this tag or, as `effect.<name>`, a number that the action or effect carries.
    Name(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    Number(Magnitude),
    Value(TagId),
    Carried(Arc<str>),
}

impl Operand {
    pub(crate) fn compile(written: &TagNumberDefinition, resolve: &mut Resolver) -> Result<Self, TagError> {
        match written {
            TagNumberDefinition::Number(number) => in_range(*number).map(Self::Number),
            TagNumberDefinition::Name(name) => Self::named(name, resolve),
        }
    }

    pub(crate) fn named(name: &str, resolve: &mut Resolver) -> Result<Self, TagError> {
        match name.strip_prefix(CARRIED) {
            Some("") => Err(TagError::invalid("`effect.` needs the name of a number after it")),
            Some(carried) => Ok(Self::Carried(carried.into())),
            None => resolve(name).map(Self::Value),
        }
    }

    pub(crate) fn read(&self, source: &(impl TagSource + ?Sized)) -> Magnitude {
        match self {
            Self::Number(number) => *number,
            Self::Value(tag) => source.value(*tag),
            Self::Carried(name) => source.carried_value(name),
        }
    }

    pub(crate) fn tag(&self) -> Option<TagId> {
        if let Self::Value(tag) = self { Some(*tag) } else { None }
    }

    pub(crate) fn carried(&self) -> Option<&Arc<str>> {
        if let Self::Carried(name) = self { Some(name) } else { None }
    }
}

/// How a value must stand to its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagRelation {
    /// Greater.
    Above,
    /// Less.
    Below,
    /// Greater or equal.
    AtLeast,
    /// Less or equal.
    AtMost,
}

impl TagRelation {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Above => Self::AtMost,
            Self::Below => Self::AtLeast,
            Self::AtLeast => Self::Below,
            Self::AtMost => Self::Above,
        }
    }
}

impl fmt::Display for TagRelation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Above => "above",
            Self::Below => "below",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Comparison {
    pub(super) subject: Operand,
    pub(super) relation: TagRelation,
    pub(super) bound: Operand,
}

impl Comparison {
    pub(super) fn holds(&self, source: &(impl TagSource + ?Sized)) -> bool {
        let (value, bound) = (self.subject.read(source), self.bound.read(source));
        match self.relation {
            TagRelation::Above => value > bound,
            TagRelation::Below => value < bound,
            TagRelation::AtLeast => value >= bound,
            TagRelation::AtMost => value <= bound,
        }
    }
}
