//! Compiled all / any / none questions about tags.

mod comparison;
mod compile;
mod definition;
mod failure;

pub(crate) use comparison::{CARRIED, Operand};
pub use comparison::{TagNumberDefinition, TagRelation};
pub use definition::{TagConditionDefinition, TagQueryDefinition};
pub use failure::{TagFailure, TagFailureReason};

use self::comparison::Comparison;
use crate::mask::INLINE_WORDS;
use crate::{TagError, TagErrorCode, TagId, TagMask, TagRegistry, TagSource};

/// A compiled question. Any number of the first 256 tags cost three mask tests. The default matches everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagQuery {
    all: Clause,
    any: Clause,
    none: Clause,
    /// Whether it has a term, or a tag beyond the inline words.
    is_intricate: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Clause {
    tags: TagMask,
    /// The same tags. Asking for each beats walking a long bitmap.
    listed: Vec<TagId>,
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
enum Term {
    Value(Comparison),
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
        Self::compile_with(definition, &mut |name| registry.require(name))?.without_carried()
    }

    /// Compiles, and takes each name that the registry lacks for a tag that nothing has. It gives those names too: the
    /// first has the number [`TagRegistry::MAX_TAGS`], and the others follow.
    pub fn compile_leniently(
        definition: &TagQueryDefinition,
        registry: &TagRegistry,
    ) -> Result<(Self, Vec<String>), TagError> {
        let mut unknown = Vec::new();
        let query = Self::compile_with(definition, &mut |name| {
            if let Some(tag) = registry.id(name) {
                return Ok(tag);
            }
            crate::registry::check_name(name)?;
            if unknown.len() == TagRegistry::MAX_TAGS {
                let message = format!("a query names at most {} unknown tags", TagRegistry::MAX_TAGS);
                return Err(TagError::new(TagErrorCode::TooManyTags, message));
            }
            unknown.push(name.to_owned());
            Ok(TagId((TagRegistry::MAX_TAGS + unknown.len() - 1) as u16))
        })?;
        Ok((query.without_carried()?, unknown))
    }

    /// Compiles, and registers the names that are new.
    pub fn compile_registering(definition: &TagQueryDefinition, registry: &mut TagRegistry) -> Result<Self, TagError> {
        Self::compile_with(definition, &mut |name| registry.register(name))?.without_carried()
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

    /// Whether a bare mask can answer it: it compares no count and no value, and asks for no exact tag.
    pub fn needs_only_presence(&self) -> bool {
        let mut is_simple = true;
        self.visit_terms(&mut |term| is_simple &= matches!(term, Term::Nested(_)));
        is_simple
    }

    /// Whether the query asks nothing, and so matches everything.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }

    /// The tags whose values it compares.
    pub fn compared_values(&self) -> TagMask {
        self.inputs().values
    }

    /// What the query looks at.
    pub(crate) fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        self.clauses().iter().for_each(|clause| inputs.tags.union_with(&clause.tags));
        self.visit_terms(&mut |term| match term {
            Term::Count(range) => {
                inputs.tags.insert(range.tag);
                inputs.counts.insert(range.tag);
            }
            Term::Value(Comparison { subject, bound, .. }) => {
                [subject, bound].iter().for_each(|operand| inputs.note(operand))
            }
            Term::Nested(query) => query.clauses().iter().for_each(|clause| inputs.tags.union_with(&clause.tags)),
        });
        inputs
    }

    /// For a query that is asked on account of no action or effect.
    pub(crate) fn without_carried(self) -> Result<Self, TagError> {
        match self.inputs().carried {
            Some(name) => {
                Err(TagError::invalid(format!("there is no action or effect here to carry `{CARRIED}{name}`")))
            }
            None => Ok(self),
        }
    }

    /// Tags of which a source must hold one for the query to match, if it names any such.
    pub(crate) fn key_tags(&self) -> Option<&[TagId]> {
        let one_of = Some(&self.any.listed[..]).filter(|listed| !listed.is_empty() && self.any.terms.is_empty());
        self.all.listed.get(..1).or(one_of)
    }

    fn clauses(&self) -> [&Clause; 3] {
        [&self.all, &self.any, &self.none]
    }

    fn visit_terms(&self, visit: &mut impl FnMut(&Term)) {
        for term in self.clauses().into_iter().flat_map(|clause| &clause.terms) {
            visit(term);
            if let Term::Nested(query) = term {
                query.visit_terms(visit);
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    /// The tags whose presence or count is read.
    pub(crate) tags: TagMask,
    /// Those of them whose count is compared.
    pub(crate) counts: TagMask,
    /// The tags whose value is read.
    pub(crate) values: TagMask,
    /// One of the carried numbers that are read.
    pub(crate) carried: Option<std::sync::Arc<str>>,
}

impl Inputs {
    fn note(&mut self, operand: &Operand) {
        operand.tag().into_iter().for_each(|tag| self.values.insert(tag));
        self.carried = self.carried.take().or(operand.carried().cloned());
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
            Self::Value(comparison) => comparison.holds(tags),
            Self::Nested(query) => query.matches(tags),
        }
    }
}

impl CountRange {
    fn count(self, tags: &(impl TagSource + ?Sized)) -> u32 {
        if self.exact { tags.exact_count(self.tag) } else { tags.count(self.tag) }
    }
}
