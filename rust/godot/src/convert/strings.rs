//! Dictionary keys. As `StringName`s they are quick to insert and to read with a dot, but slow to make.

use godot::prelude::*;
use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Content supplies some of the keys, so the cache starts afresh at this size.
const MAX_KEYS: usize = 4096;

static KEYS: RwLock<FxHashMap<Box<str>, StringName>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

pub(super) fn key(text: &str) -> Variant {
    with_name(text, StringName::to_variant)
}

pub(crate) fn cached_name(text: &str) -> StringName {
    with_name(text, StringName::clone)
}

fn with_name<T>(text: &str, take: impl Fn(&StringName) -> T) -> T {
    if let Some(name) = KEYS.read().get(text) {
        return take(name);
    }
    let mut keys = KEYS.write();
    if keys.len() >= MAX_KEYS {
        keys.clear();
    }
    take(keys.entry(text.into()).or_insert_with(|| text.into()))
}

/// Gives the names back before Godot counts them as leaked.
pub(crate) fn forget_keys() {
    *KEYS.write() = FxHashMap::default();
}
