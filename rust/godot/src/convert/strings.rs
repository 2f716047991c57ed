//! Caches of Godot's strings for the words that come up again and again. Making one costs far more than sharing it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;

use foldhash::fast::FixedState;
use godot::prelude::*;
use parking_lot::Mutex;

/// Content supplies some of the words, so a cache starts afresh at this size.
const MAX_WORDS: usize = 4096;
/// Longer text, such as a description or a hash, seldom comes again.
const MAX_WORD_BYTES: usize = 32;

struct Cache<T>(HashMap<Box<str>, T, FixedState>);

impl<T: Clone> Cache<T> {
    const fn new() -> Self {
        Self(HashMap::with_hasher(FixedState::with_seed(0)))
    }

    fn get(&mut self, text: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        if self.0.len() >= MAX_WORDS {
            self.0.clear();
        }
        self.0.entry(text.into()).or_insert_with(make).clone()
    }
}

/// Words that are already in a `Variant`, so that using one takes no lock and no call into Godot.
struct Variants {
    keys: Cache<Rc<Variant>>,
    strings: Cache<Rc<Variant>>,
}

static NAMES: Mutex<Cache<StringName>> = Mutex::new(Cache::new());

thread_local! {
    /// Set on the main thread only. A `Variant` cannot be shared between threads, and a worker may end after Godot
    /// has shut down, when it is too late to free one. For that reason it has no destructor either.
    static VARIANTS: ManuallyDrop<RefCell<Option<Variants>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

/// A value on its way into a dictionary or an array, which will take a copy of it.
pub(super) enum Converted {
    Cached(Rc<Variant>),
    New(Variant),
}

impl Deref for Converted {
    type Target = Variant;

    fn deref(&self) -> &Variant {
        match self {
            Self::Cached(value) => value,
            Self::New(value) => value,
        }
    }
}

fn cached(text: &str, cache: fn(&mut Variants) -> &mut Cache<Rc<Variant>>, make: impl Fn() -> Variant) -> Converted {
    VARIANTS.with(|variants| match &mut *variants.borrow_mut() {
        Some(variants) => Converted::Cached(cache(variants).get(text, || Rc::new(make()))),
        None => Converted::New(make()),
    })
}

/// A field's name. As a `StringName` it is quick to insert, and to read with a dot.
pub(super) fn key(text: &str) -> Converted {
    cached(text, |variants| &mut variants.keys, || cached_name(text).to_variant())
}

pub(super) fn string(text: &str) -> Converted {
    if text.len() > MAX_WORD_BYTES {
        return Converted::New(text.to_variant());
    }
    cached(text, |variants| &mut variants.strings, || text.to_variant())
}

pub(crate) fn cached_name(text: &str) -> StringName {
    NAMES.lock().get(text, || text.into())
}

/// Call it on the main thread, as the library starts.
pub(crate) fn keep_strings() {
    VARIANTS.with(|variants| variants.replace(Some(Variants { keys: Cache::new(), strings: Cache::new() })));
}

/// Gives the strings back before Godot counts them as leaked.
pub(crate) fn forget_strings() {
    VARIANTS.with(|variants| variants.take());
    *NAMES.lock() = Cache::new();
}
