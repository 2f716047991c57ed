//! Parsed JSON that remembers where each value was written. Subtrees are shared, so cloning is cheap.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Number;

use super::source::Source;
use crate::problem::clip;

/// Byte offsets in a source.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A string literal. Only one with escapes needs a copy of its own.
#[derive(Clone, Default)]
pub(super) struct Literal {
    /// Includes the quotes.
    pub(super) span: Span,
    pub(super) unescaped: Option<Arc<String>>,
}

/// A value, with its key if it is a member of an object. Each knows its file, since a patch mixes files in one tree.
#[derive(Clone)]
pub(crate) struct Node {
    pub(super) source: Arc<Source>,
    pub(super) key: Literal,
    pub(super) span: Span,
    pub(crate) data: Data,
}

// A whole word as its tag keeps copies of it aligned.
#[derive(Clone)]
#[repr(u64)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    /// Canonical: a whole number is an integer however it was written. `None` is too large for an f64.
    Number(Option<Number>),
    /// Holds the text only if it has escapes.
    String(Option<Arc<String>>),
    Array(Arc<[Node]>),
    Object(Arc<[Node]>),
}

impl Node {
    pub(crate) fn key(&self) -> &str {
        self.text(self.key.span, &self.key.unescaped)
    }

    /// Whether this member is the field `name`, in any letter case.
    #[inline]
    pub(crate) fn is_field(&self, name: &str) -> bool {
        same_name(self.key(), name)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(unescaped) => Some(self.text(self.span, unescaped)),
            _ => None,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// An object's members in written order; none for any other value.
    pub(crate) fn members(&self) -> &[Node] {
        match &self.data {
            Data::Object(members) => members,
            _ => &[],
        }
    }

    /// A list's elements, or an object's members.
    pub(crate) fn children(&self) -> &[Node] {
        match &self.data {
            Data::Array(children) | Data::Object(children) => children,
            _ => &[],
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Node> {
        let members = self.members();
        members.iter().find(|member| member.key() == name).or_else(|| members.iter().find(|m| m.is_field(name)))
    }

    /// Whether it is the same value as `pattern`, except that an object may have more members.
    pub(crate) fn matches(&self, pattern: &Node) -> bool {
        match (&self.data, &pattern.data) {
            (Data::Object(_), Data::Object(wanted)) => {
                wanted.iter().all(|wanted| self.field(wanted.key()).is_some_and(|found| found.matches(wanted)))
            }
            (Data::Array(found), Data::Array(wanted)) => {
                found.len() == wanted.len()
                    && found.iter().zip(wanted.iter()).all(|(found, wanted)| found.matches(wanted))
            }
            (Data::String(_), Data::String(_)) => self.as_str() == pattern.as_str(),
            (Data::Number(found), Data::Number(wanted)) => found == wanted,
            (Data::Bool(found), Data::Bool(wanted)) => found == wanted,
            _ => self.is_null() && pattern.is_null(),
        }
    }

    /// The value as a message names it.
    pub(crate) fn describe(&self) -> String {
        match self.data {
            Data::Array(_) => "a list".to_owned(),
            Data::Object(_) => "an object".to_owned(),
            Data::String(Some(ref text)) if self.is_made() => format!("the text {}", clip(&format!("{text:?}"))),
            Data::Number(Some(ref number)) if self.is_made() => number.to_string(),
            Data::Bool(value) => value.to_string(),
            Data::Null => "null".to_owned(),
            Data::String(_) => format!("the text {}", clip(&self.source.text[self.span.range()])),
            _ => clip(&self.source.text[self.span.range()]),
        }
    }

    /// Identifies a list element for as long as its list lives.
    pub(super) fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(super) fn with_members(&self, members: impl IntoIterator<Item = Node>) -> Node {
        Node { data: Data::Object(members.into_iter().collect()), ..self.clone() }
    }

    fn text<'a>(&'a self, span: Span, unescaped: &'a Option<Arc<String>>) -> &'a str {
        match unescaped {
            Some(text) => text,
            None if span.end == 0 => "",
            None => &self.source.text[span.start as usize + 1..span.end as usize - 1],
        }
    }
}

/// Compares names in any letter case. Declared names are ASCII.
#[inline]
pub(super) fn same_name(written: &str, declared: &str) -> bool {
    written.len() == declared.len() && written.eq_ignore_ascii_case(declared)
}
