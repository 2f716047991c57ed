//! Changes texts and fills in fields of a tree, guided by its shape. Each value keeps its place in its file.

use std::sync::Arc;

use super::origin::Origin;
use super::shape::{Record, Shape, ShapeId, Shapes};
use super::tree::{Data, Literal, Node};

/// What a field that was left out becomes.
pub(crate) enum Filled {
    Bool(bool),
    Text(&'static str),
    /// An empty object, which is then filled in like any other.
    Object,
}

/// An object as it was written, with the fields that it may have.
pub(crate) struct Written<'a> {
    record: &'a Record,
    node: &'a Node,
}

impl Written<'_> {
    pub(crate) fn takes(&self, field: &str) -> bool {
        self.record.field(field).is_some()
    }

    fn has(&self, field: &str) -> bool {
        self.node.field(field).is_some_and(|member| !member.is_null())
    }

    /// Whether the field has this keyword, in any letter case.
    pub(crate) fn says(&self, field: &str, keyword: &str) -> bool {
        self.node.field(field).and_then(Node::as_str).is_some_and(|text| text.eq_ignore_ascii_case(keyword))
    }
}

/// It is never asked about free-form data, keywords, or what does not fit the shape.
pub(crate) trait Rewriter {
    /// `field` is the declared name, or empty at the top. `or_number` says that a number could stand there too.
    fn text(&self, field: &str, or_number: bool, text: &str) -> Option<String>;
    /// A field to add to the object, unless it has it.
    fn default(&self, object: &Written) -> Option<(&'static str, Filled)>;
}

pub(crate) fn rewrite(shapes: &Shapes, origin: &Origin, rewriter: &dyn Rewriter) -> Origin {
    match origin.node() {
        Some(node) => origin.with_node(Walk { shapes, rewriter }.value(shapes.root, "", node)),
        None => origin.clone(),
    }
}

struct Walk<'a> {
    shapes: &'a Shapes,
    rewriter: &'a dyn Rewriter,
}

impl Walk<'_> {
    fn value(&self, id: ShapeId, field: &str, node: &Node) -> Node {
        let data = match (self.shapes.select(id, node), &node.data) {
            (Some(Shape::Text(_)), _) => {
                let or_number = self.shapes.select(id, &Node { data: Data::Number(None), ..node.clone() }).is_some();
                let text = node.as_str().and_then(|text| self.rewriter.text(field, or_number, text));
                text.map(|text| Data::String(Some(Arc::new(text))))
            }
            (Some(Shape::List { element, .. }), Data::Array(elements)) => {
                Some(Data::Array(elements.iter().map(|item| self.value(*element, field, item)).collect()))
            }
            (Some(Shape::Object(record)), _) => Some(self.object(record, node)),
            (Some(Shape::Tagged(tagged)), _) => {
                tagged.variant(node.field(&tagged.tag)).map(|(_, record)| self.object(record, node))
            }
            _ => None,
        };
        Node { data: data.unwrap_or_else(|| node.data.clone()), ..node.clone() }
    }

    fn object(&self, record: &Record, node: &Node) -> Data {
        let (written, mut members) = (Written { record, node }, node.members().to_vec());
        if let Some((name, value)) = self.rewriter.default(&written).filter(|(name, _)| !written.has(name)) {
            let data = match value {
                Filled::Bool(value) => Data::Bool(value),
                Filled::Text(text) => Data::String(Some(Arc::new(text.to_owned()))),
                Filled::Object => Data::Object(Arc::new([])),
            };
            // A problem with it points at the object that left it out.
            let key = Literal { span: node.span, unescaped: Some(Arc::new(name.to_owned())) };
            members.retain(|member| !member.is_field(name));
            members.push(Node { key, data, ..node.clone() });
        }
        for member in &mut members {
            match (record.field(member.key()), record.rest) {
                (Some(field), _) => *member = self.value(field.shape, &field.name, member),
                // A map's keys are ids, which say nothing of its values.
                (None, Some(rest)) => *member = self.value(rest, "*", member),
                (None, None) => {}
            }
        }
        Data::Object(members.into())
    }
}
