//! Places in a parsed document, for problems found after it was read.

use std::fmt;
use std::sync::Arc;

use super::tree::{Data, Node, Span};
use crate::problem::{Problem, clip};

/// One step down from a value to a value inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// A field in any letter case, or a map key.
    Field(&'a str),
    /// An element, counted in the list as it was delivered: without the faulty ones that were dropped.
    Index(usize),
}

/// A place in a parsed document. Cloning is cheap.
#[derive(Clone)]
pub struct Origin {
    /// The value here or, if none was written, its deepest ancestor.
    node: Node,
    is_written: bool,
    path: Arc<str>,
    /// The path is the parent's, and the node's key completes it. Thousands of definitions can so share one.
    ends_in_key: bool,
    /// The sorted addresses of list elements that the clean value lacks.
    dropped: Option<Arc<[usize]>>,
    /// The definition as it was written, if this lies in its long form. Problems are told in its terms.
    written: Option<Arc<Origin>>,
}

impl Origin {
    pub(super) fn root(node: Node) -> Self {
        Self { node, is_written: true, path: "$".into(), ends_in_key: false, dropped: None, written: None }
    }

    /// An error at the value that `path` leads to, or at its deepest ancestor that was written.
    pub fn problem(&self, path: &[Step], code: &'static str, message: String) -> Problem {
        let place = path.iter().fold(self.clone(), |place, &step| place.child(step));
        place.problem_at(&place.node, place.node.span, &[], code, message)
    }

    /// The place one step below this one, whether or not anything was written there.
    #[must_use]
    pub fn child(&self, step: Step) -> Origin {
        let found = self.node().and_then(|node| match (step, &node.data) {
            (Step::Field(name), _) => node.field(name).map(|member| (member, Step::Field(member.key()))),
            (Step::Index(index), Data::Array(elements)) => {
                let dropped = self.dropped.as_deref().unwrap_or_default();
                let mut kept =
                    elements.iter().enumerate().filter(|(_, e)| dropped.binary_search(&e.address()).is_err());
                kept.nth(index).map(|(written_index, element)| (element, Step::Index(written_index)))
            }
            (Step::Index(_), _) => None,
        });
        match found {
            Some((node, step)) => self.descend(node, step),
            None => Origin { is_written: false, ..self.descend(&self.node, step) },
        }
    }

    /// The keys of the object here in written order, which a deserialised map has lost.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.node().into_iter().flat_map(Node::members).map(Node::key)
    }

    pub(crate) fn node(&self) -> Option<&Node> {
        self.is_written.then_some(&self.node)
    }

    /// The place of one of this object's members.
    pub(crate) fn member(&self, member: &Node) -> Origin {
        let path = if self.ends_in_key { self.path(&[]).into() } else { self.path.clone() };
        self.moved(member.clone(), path, true)
    }

    /// An error at the key under which this value was written.
    pub(crate) fn key_problem(&self, code: &'static str, message: String) -> Problem {
        self.problem_at(&self.node, self.node.key.span, &[], code, message)
    }

    /// An error at a value anywhere within a [long form](Self::for_long_form).
    pub(crate) fn problem_at_value(&self, node: &Node, code: &'static str, message: String) -> Problem {
        self.problem_at(node, node.span, &[], code, message)
    }

    /// As [`problem_at_value`](Self::problem_at_value), at the member's key.
    pub(crate) fn problem_at_key(&self, member: &Node, code: &'static str, message: String) -> Problem {
        self.problem_at(member, member.key.span, &[], code, message)
    }

    /// This definition, ready to take its long form through [`with_node`](Self::with_node).
    pub(crate) fn for_long_form(&self) -> Origin {
        Origin { written: Some(Arc::new(self.clone())), ..self.clone() }
    }

    /// This object less some members.
    pub(crate) fn without(self, unwanted: impl Fn(&Node) -> bool) -> Origin {
        let members = self.node.members();
        if !members.iter().any(&unwanted) {
            return self;
        }
        self.with_node(self.node.with_members(members.iter().filter(|member| !unwanted(member)).cloned()))
    }

    /// `node` has the key of the one that it replaces.
    pub(crate) fn with_node(&self, node: Node) -> Origin {
        Origin { dropped: None, ..self.moved(node, Arc::clone(&self.path), self.ends_in_key) }
    }

    pub(super) fn with_dropped(self, mut dropped: Vec<usize>) -> Origin {
        dropped.sort_unstable();
        Origin { dropped: (!dropped.is_empty()).then(|| dropped.into()), ..self }
    }

    pub(super) fn problem_at(
        &self,
        node: &Node,
        span: Span,
        trail: &[Step],
        code: &'static str,
        message: String,
    ) -> Problem {
        let mut steps = Vec::new();
        let Some((written, found)) =
            self.written.as_ref().and_then(|written| Some((written, find(&written.node, node, &mut steps)?)))
        else {
            return Problem { path: self.path(trail), ..node.source.problem(span.range(), code, message) };
        };
        let message = match found.span == node.span {
            true => message.replacen(&format!("`{}`", node.key()), &format!("`{}`", found.key()), 1),
            false => format!("in `{}`: {message}", clip(found.key())),
        };
        Problem { path: written.path(&steps), ..node.source.problem(span.range(), code, message) }
    }

    pub(crate) fn path(&self, trail: &[Step]) -> String {
        let mut path = self.path.to_string();
        let key = self.ends_in_key.then(|| Step::Field(self.node.key()));
        key.iter().chain(trail).for_each(|&step| push_step(&mut path, step));
        path
    }

    fn descend(&self, node: &Node, step: Step) -> Origin {
        self.moved(node.clone(), self.path(&[step]).into(), false)
    }

    fn moved(&self, node: Node, path: Arc<str>, ends_in_key: bool) -> Origin {
        Origin {
            node,
            is_written: true,
            path,
            ends_in_key,
            dropped: self.dropped.clone(),
            written: self.written.clone(),
        }
    }
}

/// The written value that `wanted` is a copy of, or the member at whose key it was made, and the way there.
fn find<'n>(node: &'n Node, wanted: &Node, steps: &mut Vec<Step<'n>>) -> Option<&'n Node> {
    if Arc::ptr_eq(&node.source, &wanted.source) && (node.span == wanted.span || wanted.is_made_at(node)) {
        return Some(node);
    }
    let mut enter = |step, child| {
        steps.push(step);
        find(child, wanted, steps).or_else(|| steps.pop().and(None))
    };
    match &node.data {
        // A patch mixes files in a list or an object, but takes each element of a list whole.
        Data::Array(elements) => {
            let index = elements.iter().rposition(|element| {
                Arc::ptr_eq(&element.source, &wanted.source) && element.span.start <= wanted.span.start
            })?;
            enter(Step::Index(index), &elements[index])
        }
        _ => node.members().iter().find_map(|member| enter(Step::Field(member.key()), member)),
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.problem(&[], "", String::new()).place(), self.path(&[]))
    }
}

pub(super) fn push_step(path: &mut String, step: Step) {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '$');
    match step {
        Step::Field(name) if (1..=128).contains(&name.len()) && name.chars().all(is_plain) => path.extend([".", name]),
        Step::Field(name) => path.push_str(&format!("[{}]", serde_json::Value::String(clip(name)))),
        Step::Index(index) => path.push_str(&format!("[{index}]")),
    }
}
