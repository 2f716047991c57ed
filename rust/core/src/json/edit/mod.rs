//! Changes a tree, and then changes its file's text to match, in as few places as possible.

mod layout;
mod pairing;
mod print;
mod spelling;

use std::sync::{Arc, LazyLock};

pub(crate) use self::layout::rewrite_text;
pub(super) use self::pairing::pair;
use super::origin::Step;
use super::source::Source;
use super::tree::{Data, Literal, Node, Span};
use crate::problem::clip;

impl Node {
    /// A value that lies in no file.
    pub(crate) fn new(data: Data) -> Node {
        static NOWHERE: LazyLock<Arc<Source>> = LazyLock::new(|| Arc::new(Source::new("", String::new())));
        Node { source: Arc::clone(&NOWHERE), key: Literal::default(), span: Span::default(), data }
    }

    pub(crate) fn object(members: impl IntoIterator<Item = Node>) -> Node {
        Node::new(Data::Object(members.into_iter().collect()))
    }

    pub(crate) fn string(text: &str) -> Node {
        Node::new(Data::text(text))
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self.data, Data::Object(_))
    }

    /// The member with exactly this key.
    pub(crate) fn member(&self, key: &str) -> Option<&Node> {
        self.members().iter().find(|member| member.key() == key)
    }

    pub(crate) fn at(&self, path: &[Step]) -> Option<&Node> {
        path.iter().try_fold(self, |node, step| match (step, &node.data) {
            (Step::Field(key), _) => node.member(key),
            (Step::Index(index), Data::Array(elements)) => elements.get(*index),
            (Step::Index(_), _) => None,
        })
    }

    /// This list or object with other children.
    pub(crate) fn with_children(&self, children: impl IntoIterator<Item = Node>) -> Node {
        let children = children.into_iter().collect();
        self.with_data(if self.is_object() { Data::Object(children) } else { Data::Array(children) })
    }

    /// Another value in this one's place, under its key.
    pub(crate) fn with_value(&self, value: &Node) -> Node {
        self.with_data(value.as_str().map_or_else(|| value.data.clone(), Data::text))
    }

    /// Replaces what lies at `path`, where `None` is no value. Missing lists and objects on the way are made.
    pub(crate) fn updated(&self, path: &[Step], value: Option<&Node>) -> Result<Node, String> {
        let Some((step, rest)) = path.split_first() else {
            return value.map(|value| self.with_value(value)).ok_or_else(|| "the path is empty".to_owned());
        };
        if value.is_none() && self.at(path).is_none() {
            return Ok(self.clone());
        }
        let mut children = self.children().to_vec();
        let (position, key) = match (*step, &self.data) {
            (Step::Field(key), Data::Object(_) | Data::Null) => {
                (children.iter().position(|member| member.key() == key).unwrap_or(children.len()), Some(key))
            }
            (Step::Index(index), Data::Array(_) | Data::Null) if index <= children.len() => (index, None),
            (Step::Field(key), _) => return Err(format!("{} cannot have the field `{}`", self.describe(), clip(key))),
            (Step::Index(index), _) => return Err(format!("{} has no element {index}", self.describe())),
        };
        if position == children.len() {
            children.push(Node::new(Data::Null).with_key(key.unwrap_or_default()));
        }
        match (value, rest) {
            (None, []) => _ = children.remove(position),
            _ => children[position] = children[position].updated(rest, value)?,
        }
        Ok(self.with_data(if key.is_some() { Data::Object(children.into()) } else { Data::Array(children.into()) }))
    }

    /// Whether the two mean the same. The order of an object's members does not count.
    pub(crate) fn same_value(&self, other: &Node) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Number(left), Data::Number(right)) => left == right,
            (Data::String(_), Data::String(_)) => self.as_str() == other.as_str(),
            (Data::Array(left), Data::Array(right)) | (Data::Object(left), Data::Object(right)) => {
                let is_matched = |(left, right): (&Node, &Node)| match self.is_object() && left.key() != right.key() {
                    true => other.member(left.key()).is_some_and(|right| left.same_value(right)),
                    false => left.same_value(right),
                };
                Arc::ptr_eq(left, right) || (left.len() == right.len() && left.iter().zip(&**right).all(is_matched))
            }
            _ => false,
        }
    }

    /// Whether any key or text in it passes the test.
    pub(crate) fn has_text(&self, is_wanted: &impl Fn(&str) -> bool) -> bool {
        is_wanted(self.key())
            || self.as_str().is_some_and(is_wanted)
            || self.children().iter().any(|child| child.has_text(is_wanted))
    }
}
