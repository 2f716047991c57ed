//! Errors as values: a stable code, a place and a sentence.

use std::fmt;

use crate::likeness::{disguise, nearest};

/// What went wrong, for programs to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TagErrorCode {
    /// The text cannot be the name of a tag.
    InvalidName,
    /// The registry has no such tag.
    UnknownTag,
    /// The library has no such track.
    UnknownTrack,
    /// The library has no such rule.
    UnknownRule,
    /// One name has two meanings.
    DuplicateName,
    /// Types or thresholds lead back to themselves.
    Cycle,
    /// The registry is full.
    TooManyTags,
    /// A count would pass its limit.
    CountOverflow,
    /// More was removed than had been added.
    NotHeld,
    /// A query, track or rule makes no sense as written.
    InvalidDefinition,
    /// A packet, or another argument, comes from a different registry.
    RegistryMismatch,
    /// A packet is cut short, altered or no packet at all.
    DamagedPacket,
    /// A delta does not follow from what the receiver holds.
    OutOfSync,
    /// A packet has a format that this release does not know.
    UnsupportedVersion,
    /// A saved set contradicts itself or the rules it is loaded with.
    InvalidSave,
    /// A value or a rate is out of range, or is no number.
    InvalidValue,
    /// One call would take too much work.
    LimitExceeded,
}

impl TagErrorCode {
    /// The code as stable text.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidName => "invalid_tag_name",
            Self::UnknownTag => "unknown_tag",
            Self::UnknownTrack => "unknown_track",
            Self::UnknownRule => "unknown_rule",
            Self::DuplicateName => "duplicate_name",
            Self::Cycle => "tag_cycle",
            Self::TooManyTags => "too_many_tags",
            Self::CountOverflow => "count_overflow",
            Self::NotHeld => "not_held",
            Self::InvalidDefinition => "invalid_definition",
            Self::RegistryMismatch => "registry_mismatch",
            Self::DamagedPacket => "damaged_packet",
            Self::OutOfSync => "out_of_sync",
            Self::UnsupportedVersion => "unsupported_version",
            Self::InvalidSave => "invalid_save",
            Self::InvalidValue => "invalid_value",
            Self::LimitExceeded => "limit_exceeded",
        }
    }
}

/// A refusal. The operation that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TagError {
    /// What went wrong.
    pub code: TagErrorCode,
    /// The cause, without the place.
    pub message: String,
    /// The key of the definition at fault, when the error is about one.
    pub definition: Option<String>,
    /// Field names and list positions, from the definition down to the value at fault.
    pub path: Vec<String>,
}

impl TagError {
    pub(crate) fn new(code: TagErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), definition: None, path: Vec::new() }
    }

    /// An error with the code [`InvalidDefinition`](TagErrorCode::InvalidDefinition).
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(TagErrorCode::InvalidDefinition, message)
    }

    /// Puts `field` at the front of the error's path, which is built from the inside out.
    pub(crate) fn in_field(mut self, field: impl ToString) -> Self {
        self.path.insert(0, field.to_string());
        self
    }

    pub(crate) fn in_item(self, field: &str, position: usize) -> Self {
        self.in_field(position).in_field(field)
    }

    pub(crate) fn in_definition(mut self, definition: &str) -> Self {
        self.definition = Some(definition.to_owned());
        self
    }
}

impl fmt::Display for TagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.join("/");
        match (&self.definition, path.is_empty()) {
            (Some(definition), true) => write!(f, "`{definition}`: ")?,
            (Some(definition), false) => write!(f, "`{definition}`, at {path}: ")?,
            (None, false) => write!(f, "at {path}: ")?,
            (None, true) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for TagError {}

/// A compilation stops at about this many errors, so that a hopeless file can exhaust neither memory nor patience.
pub(crate) const MAX_ERRORS: usize = 100;

/// The sentence for a name that is not among `known`, with the likeliest correction.
pub(crate) fn unknown_name<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let hint = |meant| format!("{}; did you mean `{meant}`?", disguise(name, meant).unwrap_or_default());
    format!("the {kind} `{name:.255}` is not declared{}", nearest(name, known).map(hint).unwrap_or_default())
}
