//! What a query can be asked about.

use std::collections::BTreeMap;

use crate::{Magnitude, TagCounts, TagId, TagMask, TagValues};

/// Anything that a query can be asked about.
pub trait TagSource {
    /// Every tag that is present, itself or through another.
    fn mask(&self) -> &TagMask;
    /// How often `tag` is present, itself or through another.
    fn count(&self, tag: TagId) -> u32;
    /// How often `tag` itself was added.
    fn exact_count(&self, tag: TagId) -> u32;

    /// The number on `tag`.
    fn value(&self, _tag: TagId) -> Magnitude {
        Magnitude::ZERO
    }

    /// The number that a query reads as `effect.<name>`.
    fn carried_value(&self, _name: &str) -> Magnitude {
        Magnitude::ZERO
    }
}

/// A bare mask knows no more than presence: each of its tags counts once, and as exact.
impl TagSource for TagMask {
    #[inline]
    fn mask(&self) -> &TagMask {
        self
    }

    fn count(&self, tag: TagId) -> u32 {
        u32::from(self.contains(tag))
    }

    fn exact_count(&self, tag: TagId) -> u32 {
        u32::from(self.contains(tag))
    }
}

/// Answers the questions about tags with a field that is a source itself.
macro_rules! tags_of {
    ($field:ident) => {
        #[inline]
        fn mask(&self) -> &TagMask {
            self.$field.mask()
        }

        fn count(&self, tag: TagId) -> u32 {
            self.$field.count(tag)
        }

        fn exact_count(&self, tag: TagId) -> u32 {
            self.$field.exact_count(tag)
        }
    };
}

/// The counts and values of a unit, without what they follow from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagView {
    /// The tags.
    pub counts: TagCounts,
    /// The numbers on tags.
    pub values: TagValues,
}

impl TagSource for TagView {
    tags_of!(counts);

    fn value(&self, tag: TagId) -> Magnitude {
        self.values.get(tag)
    }
}

/// Counts, with values that an engine keeps in a state of its own.
pub struct TagSubject<'a, F> {
    /// The tags.
    pub counts: &'a TagCounts,
    /// Gives the number on a tag.
    pub values: F,
}

impl<F: Fn(TagId) -> Magnitude> TagSource for TagSubject<'_, F> {
    tags_of!(counts);

    fn value(&self, tag: TagId) -> Magnitude {
        (self.values)(tag)
    }
}

/// The numbers that an action or effect carries, by name.
pub type TagNumbers = BTreeMap<String, Magnitude>;

/// An action or effect as rules see it: the tags and the numbers that it carries.
#[derive(Clone, Copy, Debug)]
pub struct TagCarrier<'a> {
    tags: &'a TagMask,
    given: &'a TagNumbers,
    defaults: &'a TagNumbers,
}

impl<'a> TagCarrier<'a> {
    /// `tags` is a [carrier mask](crate::TagRegistry::carrier_mask).
    pub fn new(tags: &'a TagMask, numbers: &'a TagNumbers) -> Self {
        Self::with_defaults(tags, numbers, numbers)
    }

    pub(crate) fn with_defaults(tags: &'a TagMask, given: &'a TagNumbers, defaults: &'a TagNumbers) -> Self {
        Self { tags, given, defaults }
    }
}

impl TagSource for TagCarrier<'_> {
    tags_of!(tags);

    fn carried_value(&self, name: &str) -> Magnitude {
        self.given.get(name).or_else(|| self.defaults.get(name)).copied().unwrap_or_default()
    }
}

/// A unit, asked about on account of an action or effect, whose numbers the query may read too.
pub(crate) struct Facing<'a, U: ?Sized, C: ?Sized> {
    unit: &'a U,
    carrier: &'a C,
}

#[inline]
pub(crate) fn facing<'a, U: ?Sized, C: ?Sized>(unit: &'a U, carrier: &'a C) -> Facing<'a, U, C> {
    Facing { unit, carrier }
}

impl<U: TagSource + ?Sized, C: TagSource + ?Sized> TagSource for Facing<'_, U, C> {
    tags_of!(unit);

    fn value(&self, tag: TagId) -> Magnitude {
        self.unit.value(tag)
    }

    fn carried_value(&self, name: &str) -> Magnitude {
        self.carrier.carried_value(name)
    }
}
