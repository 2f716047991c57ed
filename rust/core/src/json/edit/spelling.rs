//! What a shape says about a tree that is being edited, which may well be faulty.

use crate::json::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes};
use crate::json::tree::Node;

impl Shapes {
    /// The tree with its fields in their declared letter case. Every value keeps its place.
    pub(crate) fn respelled(&self, node: &Node) -> Node {
        self.respell(self.root, node)
    }

    fn respell(&self, id: ShapeId, node: &Node) -> Node {
        let record: &Record = match self.select(id, node) {
            Some(Shape::List { element, .. }) => {
                return node.with_children(node.children().iter().map(|child| self.respell(*element, child)));
            }
            Some(Shape::Object(record)) => record,
            Some(Shape::Tagged(tagged)) => {
                tagged.variant(node.field(&tagged.tag)).map_or(FREE_FORM, |(_, record)| record)
            }
            _ => return node.clone(),
        };
        node.with_children(node.members().iter().map(|member| match record.field(member.key()) {
            Some(field) if field.name == member.key() => self.respell(field.shape, member),
            Some(field) => self.respell(field.shape, member).with_key(&field.name),
            None => self.respell(record.rest.unwrap_or(ANY), member),
        }))
    }
}
