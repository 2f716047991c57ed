//! Why a query did not match.

use std::sync::Arc;

use super::{CARRIED, Clause, Comparison, TagQuery, TagRelation, Term};
use crate::{Magnitude, TagId, TagMask, TagRegistry, TagSource};

/// One reason why a query did not match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TagFailure {
    /// The tag at fault, as the query names it. It has no name if only carried numbers were compared.
    pub tag: TagId,
    /// What is wrong with it.
    pub reason: TagFailureReason,
}

/// What is wrong with the tag of a [`TagFailure`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TagFailureReason {
    /// It must be present.
    Missing,
    /// It must be absent.
    Forbidden,
    /// It, or another of these, must be present.
    MissingAny(TagMask),
    /// Its count does not pass.
    Count {
        /// The count that was found.
        count: u32,
        /// Whether only additions of the tag itself were counted.
        exact: bool,
        /// The lower end of the range.
        at_least: u32,
        /// The upper end of the range.
        at_most: u32,
    },
    /// A number does not pass.
    Value {
        /// The name of the carried number that was compared; nothing for the value on the tag.
        carried: Option<Arc<str>>,
        /// The number that was found.
        value: Magnitude,
        /// How it must stand to `bound`.
        relation: TagRelation,
        /// What it was compared with.
        bound: Magnitude,
        /// Whether the comparison as it is written holds, and must not.
        is_forbidden: bool,
    },
}

impl TagFailureReason {
    /// The reason as stable text.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Forbidden => "forbidden",
            Self::MissingAny(_) => "missing_any",
            Self::Count { .. } => "count",
            Self::Value { .. } => "value",
        }
    }
}

impl TagFailure {
    /// The failure as a clause for people, such as "`state.flying` is missing".
    pub fn describe(&self, registry: &TagRegistry) -> String {
        self.describe_with(|tag| registry.name(tag))
    }

    /// Like [`describe`](Self::describe), with the names from elsewhere.
    pub fn describe_with<'a>(&self, name_of: impl Fn(TagId) -> &'a str) -> String {
        let name = name_of(self.tag);
        match self.reason {
            TagFailureReason::Value { ref carried, value, relation, bound, .. } => {
                let name = carried.as_ref().map_or_else(|| name.to_owned(), |carried| format!("{CARRIED}{carried}"));
                format!("the value of `{name}` is {value} and must be {relation} {bound}")
            }
            TagFailureReason::Missing => format!("`{name}` is missing"),
            TagFailureReason::Forbidden => format!("`{name}` is present"),
            TagFailureReason::MissingAny(ref tags) => {
                let names: Vec<_> = tags.iter().map(&name_of).collect();
                format!("one of `{}` is needed", names.join("`, `"))
            }
            TagFailureReason::Count { count, exact, at_least, at_most } => {
                let wanted = match (count < at_least, count > at_most) {
                    (true, _) => format!("at least {at_least}"),
                    (_, true) => format!("at most {at_most}"),
                    // A count inside the range fails only under `none`.
                    _ if at_most == u32::MAX => format!("below {at_least}"),
                    _ if at_least == 0 => format!("above {at_most}"),
                    _ => format!("outside {at_least} to {at_most}"),
                };
                format!("the {}count of `{name}` is {count} and must be {wanted}", if exact { "exact " } else { "" })
            }
        }
    }
}

impl TagQuery {
    /// Why `tags` does not match, or nothing if it does. A forbidden tag is named before a missing one.
    pub fn explain(&self, tags: &(impl TagSource + ?Sized)) -> Option<TagFailure> {
        self.none.first(tags, true).or_else(|| self.all.first(tags, false)).or_else(|| {
            if self.any.holds_any(tags) {
                return None;
            }
            let mut failure = self.any.first(tags, false)?;
            if self.any.tags.iter().nth(1).is_some() {
                failure.reason = TagFailureReason::MissingAny(self.any.tags.clone());
            }
            Some(failure)
        })
    }

    /// For a query that matches where it should not: one tag that makes it match.
    pub(crate) fn witness(&self, tags: &(impl TagSource + ?Sized)) -> Option<TagFailure> {
        self.all.first(tags, true).or_else(|| self.any.first(tags, true)).or_else(|| self.none.first(tags, false))
    }
}

impl Clause {
    /// Blames the first part whose truth is `holding`.
    fn first(&self, tags: &(impl TagSource + ?Sized), holding: bool) -> Option<TagFailure> {
        if let Some(tag) = self.tags.iter().find(|tag| tags.mask().contains(*tag) == holding) {
            let reason = if holding { TagFailureReason::Forbidden } else { TagFailureReason::Missing };
            return Some(TagFailure { tag, reason });
        }
        match self.terms.iter().find(|term| term.holds(tags) == holding)? {
            Term::Count(range) => {
                let (exact, at_least, at_most) = (range.exact, range.at_least, range.at_most);
                let reason = TagFailureReason::Count { count: range.count(tags), exact, at_least, at_most };
                Some(TagFailure { tag: range.tag, reason })
            }
            Term::Value(Comparison { subject, relation, bound }) => {
                let reason = TagFailureReason::Value {
                    carried: subject.carried().cloned(),
                    value: subject.read(tags),
                    relation: if holding { relation.opposite() } else { *relation },
                    bound: bound.read(tags),
                    is_forbidden: holding,
                };
                Some(TagFailure { tag: subject.tag().or(bound.tag()).unwrap_or(TagId::NONE), reason })
            }
            Term::Nested(query) if holding => query.witness(tags),
            Term::Nested(query) => query.explain(tags),
        }
    }
}
