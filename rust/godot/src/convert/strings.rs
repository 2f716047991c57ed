//! Godot's strings for the words that come up again and again. They are quick to share, but slow to make.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use godot::prelude::*;
use parking_lot::Mutex;

/// Content supplies some of the words, so a cache starts afresh at this size.
const MAX_WORDS: usize = 4096;
/// Longer text, such as a description or a hash, seldom comes again.
const MAX_WORD_BYTES: usize = 32;

struct Cache<T>(Mutex<HashMap<Box<str>, T, FixedState>>);

static NAMES: Cache<StringName> = Cache::new();
static WORDS: Cache<GString> = Cache::new();

impl<T: for<'a> From<&'a str>> Cache<T> {
    const fn new() -> Self {
        Self(Mutex::new(HashMap::with_hasher(FixedState::with_seed(0))))
    }

    fn with<R>(&self, text: &str, take: impl FnOnce(&T) -> R) -> R {
        let mut strings = self.0.lock();
        if let Some(string) = strings.get(text) {
            return take(string);
        }
        if strings.len() >= MAX_WORDS {
            strings.clear();
        }
        take(strings.entry(text.into()).or_insert_with(|| text.into()))
    }

    fn forget(&self) {
        *self.0.lock() = HashMap::default();
    }
}

/// A field's name. As a `StringName` it is quick to insert, and to read with a dot.
pub(super) fn key(text: &str) -> Variant {
    NAMES.with(text, StringName::to_variant)
}

pub(super) fn string(text: &str) -> Variant {
    if text.len() <= MAX_WORD_BYTES { WORDS.with(text, GString::to_variant) } else { text.to_variant() }
}

pub(crate) fn cached_name(text: &str) -> StringName {
    NAMES.with(text, StringName::clone)
}

/// Gives the strings back before Godot counts them as leaked.
pub(crate) fn forget_strings() {
    NAMES.forget();
    WORDS.forget();
}
