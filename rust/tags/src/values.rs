//! Numbers on tags, and how a tag file says that they behave.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::magnitude::PAST_THE_LIMIT;
use crate::{Magnitude, TagError, TagErrorCode, TagId};

/// A change in the number on one tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TagValueChange {
    /// The tag.
    pub tag: TagId,
    /// The earlier number.
    pub before: Magnitude,
    /// The later number.
    pub after: Magnitude,
}

/// The number on each tag. It belongs to that very tag, and not to its ancestors or types.
#[derive(Debug, Default, PartialEq)]
pub struct TagValues {
    /// Those that are not zero, sorted by tag.
    entries: Vec<(TagId, Magnitude)>,
}

impl TagValues {
    /// The number on `tag`.
    pub fn get(&self, tag: TagId) -> Magnitude {
        self.position(tag).map_or(Magnitude::ZERO, |position| self.entries[position].1)
    }

    /// Puts `value` on `tag`.
    pub fn set(&mut self, tag: TagId, value: Magnitude) {
        match (self.position(tag), value == 0.0) {
            (Ok(position), true) => _ = self.entries.remove(position),
            (Ok(position), false) => self.entries[position].1 = value,
            (Err(position), false) => self.entries.insert(position, (tag, value)),
            (Err(_), true) => {}
        }
    }

    /// The numbers that are not zero, by ascending tag.
    pub fn iter(&self) -> impl Iterator<Item = (TagId, Magnitude)> + '_ {
        self.entries.iter().copied()
    }

    /// Every number that differs from `earlier`, by ascending tag.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = TagValueChange> + 'a {
        paired(earlier.iter(), self.iter()).map(|(tag, before, after)| TagValueChange { tag, before, after })
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    fn position(&self, tag: TagId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&tag, |entry| entry.0)
    }
}

impl Clone for TagValues {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
    }
}

/// The keys on which two sorted lists differ, with what each has there. A missing key has the default.
pub(crate) fn paired<K: Ord + Copy, V: Default + PartialEq>(
    old: impl Iterator<Item = (K, V)>,
    new: impl Iterator<Item = (K, V)>,
) -> impl Iterator<Item = (K, V, V)> {
    let (mut old, mut new) = (old.peekable(), new.peekable());
    std::iter::from_fn(move || {
        let key = old.peek().into_iter().chain(new.peek()).map(|entry| entry.0).min()?;
        let before = old.next_if(|entry| entry.0 == key).map(|entry| entry.1).unwrap_or_default();
        let after = new.next_if(|entry| entry.0 == key).map(|entry| entry.1).unwrap_or_default();
        Some((key, before, after))
    })
    .filter(|(_, before, after)| before != after)
}

/// How the number on a tag behaves. A tag needs no entry to have a number.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct TagValueDefinition {
    /// What it is until it is set, and where `decay` leads it.
    pub(crate) default: Magnitude,
    /// The least that it can be.
    min: Magnitude,
    /// The most that it can be.
    max: Magnitude,
    /// How far it moves towards `default` in each tick, from above or from below.
    pub(crate) decay: Magnitude,
    /// For how many ticks after it is set or changed it does not decay.
    pub(crate) delay: u32,
}

impl Default for TagValueDefinition {
    fn default() -> Self {
        Self { default: Magnitude::ZERO, min: Magnitude::MIN, max: Magnitude::MAX, decay: Magnitude::ZERO, delay: 0 }
    }
}

impl TagValueDefinition {
    pub(crate) fn check(&self) -> Result<(), TagError> {
        let Self { default, min, max, decay, delay } = *self;
        for (field, number) in [("default", default), ("min", min), ("max", max), ("decay", decay)] {
            in_range(number).map_err(|error| error.in_field(field))?;
        }
        let (field, message) = if min > max {
            ("min", format!("no number is at least {min} and at most {max}"))
        } else if self.clamp(default) != default {
            ("default", format!("the `default`, {default}, must lie between `min` and `max`"))
        } else if decay < 0.0 {
            ("decay", "`decay` cannot be negative: it leads to `default` from either side".to_owned())
        } else if delay > 0 && decay == 0.0 {
            ("delay", "`delay` needs a `decay` to put off".to_owned())
        } else {
            return Ok(());
        };
        Err(TagError::invalid(message).in_field(field))
    }

    pub(crate) fn clamp(&self, value: Magnitude) -> Magnitude {
        value.max(self.min).min(self.max)
    }

    /// `value`, one tick later.
    pub(crate) fn decayed(&self, value: Magnitude) -> Magnitude {
        match value > self.default {
            true => (value - self.decay).max(self.default),
            false => (value + self.decay).min(self.default),
        }
    }
}

/// Refuses what is not a number, and what is too large to be exact.
pub(crate) fn in_range(number: Magnitude) -> Result<Magnitude, TagError> {
    let message = match number.get().is_nan() {
        _ if number.abs() <= Magnitude::MAX => return Ok(number),
        true => "a value must be a number, and this is NaN".to_owned(),
        false => format!("a value cannot go {PAST_THE_LIMIT}"),
    };
    Err(TagError::new(TagErrorCode::InvalidValue, message))
}
