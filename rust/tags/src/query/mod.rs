//! Compiled all / any / none questions about tags.

mod compile;
mod definition;
mod failure;

pub use definition::{TagConditionDefinition, TagQueryDefinition};
pub use failure::{TagFailure, TagFailureReason};

use crate::mask::INLINE_WORDS;
use crate::{TagError, TagId, TagMask, TagRegistry, TagSource};

/// A compiled question. Any number of the first 256 tags cost three mask tests. The default matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagQuery {
    all: Clause,
    any: Clause,
    none: Clause,
    /// Whether it has a term, or a tag beyond the inline words.
    is_intricate: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Clause {
    tags: TagMask,
    /// The same tags. Asking for each beats walking a long bitmap.
    listed: Vec<TagId>,
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    Count(CountRange),
    Nested(Box<TagQuery>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CountRange {
    tag: TagId,
    exact: bool,
    at_least: u32,
    at_most: u32,
}

impl TagQuery {
    /// Compiles against declared tags; an unknown name is an error.
    pub fn compile(definition: &TagQueryDefinition, registry: &TagRegistry) -> Result<Self, TagError> {
        Self::compile_with(definition, &mut |name| registry.require(name))
    }

    /// Compiles, and registers the names that are new.
    pub fn compile_registering(definition: &TagQueryDefinition, registry: &mut TagRegistry) -> Result<Self, TagError> {
        Self::compile_with(definition, &mut |name| registry.register(name))
    }

    /// Whether `tags`, a [`TagCounts`](crate::TagCounts) or a bare [`TagMask`], satisfies the query.
    #[inline(always)]
    pub fn matches(&self, tags: &(impl TagSource + ?Sized)) -> bool {
        if self.is_intricate {
            return self.matches_intricately(tags);
        }
        let (mut faults, mut offered, mut taken) = (0, 0, 0);
        for index in 0..INLINE_WORDS {
            let (held, any) = (tags.mask().word(index), self.any.tags.word(index));
            faults |= self.all.tags.word(index) & !held | self.none.tags.word(index) & held;
            offered |= any;
            taken |= any & held;
        }
        (faults == 0) & ((offered == 0) | (taken != 0))
    }

    #[inline(never)]
    fn matches_intricately(&self, tags: &(impl TagSource + ?Sized)) -> bool {
        self.all.listed.iter().all(|tag| tags.mask().contains(*tag))
            && !self.none.holds_any(tags)
            && (self.any.is_empty() || self.any.holds_any(tags))
            && self.all.terms.iter().all(|term| term.holds(tags))
    }

    /// Whether the query compares counts or asks for exact tags, neither of which a bare mask knows.
    pub fn needs_counts(&self) -> bool {
        [&self.all, &self.any, &self.none].into_iter().flat_map(|clause| &clause.terms).any(|term| match term {
            Term::Count(_) => true,
            Term::Nested(query) => query.needs_counts(),
        })
    }

    /// Whether the query asks nothing, and so matches everything.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }

    /// Adds every tag that the query looks at to `tags`.
    pub(crate) fn collect_tags(&self, tags: &mut TagMask) {
        for clause in [&self.all, &self.any, &self.none] {
            tags.union_with(&clause.tags);
            for term in &clause.terms {
                match term {
                    Term::Count(range) => tags.insert(range.tag),
                    Term::Nested(query) => query.collect_tags(tags),
                }
            }
        }
    }
}

impl Clause {
    #[inline]
    fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.terms.is_empty()
    }

    #[inline]
    fn holds_any(&self, tags: &(impl TagSource + ?Sized)) -> bool {
        self.listed.iter().any(|tag| tags.mask().contains(*tag)) || self.terms.iter().any(|term| term.holds(tags))
    }
}

impl Term {
    fn holds(&self, tags: &(impl TagSource + ?Sized)) -> bool {
        match self {
            Self::Count(range) => (range.at_least..=range.at_most).contains(&range.count(tags)),
            Self::Nested(query) => query.matches(tags),
        }
    }
}

impl CountRange {
    fn count(self, tags: &(impl TagSource + ?Sized)) -> u32 {
        if self.exact { tags.exact_count(self.tag) } else { tags.count(self.tag) }
    }
}
