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
}

impl Origin {
    pub(super) fn root(node: Node) -> Self {
        Self { node, is_written: true, path: "$".into(), ends_in_key: false, dropped: None }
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
        Origin { node: member.clone(), is_written: true, path, ends_in_key: true, dropped: self.dropped.clone() }
    }

    /// An error at the key under which this value was written.
    pub(crate) fn key_problem(&self, code: &'static str, message: String) -> Problem {
        self.problem_at(&self.node, self.node.key.span, &[], code, message)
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
    pub(super) fn with_node(&self, node: Node) -> Origin {
        Origin { node, is_written: true, path: Arc::clone(&self.path), ends_in_key: self.ends_in_key, dropped: None }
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
        Problem { path: self.path(trail), ..node.source.problem(span.range(), code, message) }
    }

    fn path(&self, trail: &[Step]) -> String {
        let mut path = self.path.to_string();
        let key = self.ends_in_key.then(|| Step::Field(self.node.key()));
        key.iter().chain(trail).for_each(|&step| push_step(&mut path, step));
        path
    }

    fn descend(&self, node: &Node, step: Step) -> Origin {
        let path = self.path(&[step]).into();
        Origin { node: node.clone(), is_written: true, path, ends_in_key: false, dropped: self.dropped.clone() }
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
