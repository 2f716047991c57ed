//! Finds the places in a tree where a short form may stand, guided by its shape.

use super::shape::{Record, Shape, ShapeId, Shapes, Tagged};
use super::tree::{Data, Node};

/// The schema of a tagged enum has this keyword if short forms may stand for its values.
pub(crate) const SHORT_FORMS: &str = "x-shortForms";

/// Gives what takes the place of an object, or `None` to keep it. The number is how deep the object lies.
pub(crate) type Replace<'r> = &'r mut dyn FnMut(Slot, &Node, usize) -> Option<Node>;

/// A place that takes a tagged enum, or a short form for one.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'s> {
    pub(super) shapes: &'s Shapes,
    pub(super) tagged: &'s Tagged,
}

impl<'s> Slot<'s> {
    /// The members that could be the name of a short form: those that an object without a tag cannot have.
    pub(crate) fn names_in(self, object: &Node) -> impl Iterator<Item = &Node> {
        let is_tagged = object.field(&self.tagged.tag).is_some_and(|tag| !tag.is_null());
        let members = if is_tagged { &[] } else { object.members() };
        members.iter().filter(move |member| !self.is_reserved(member.key()) && !self.is_empty_field(member))
    }

    /// Whether an object without a tag has a field of this name.
    pub(crate) fn is_reserved(self, name: &str) -> bool {
        self.tagged.default_variant().is_some_and(|(_, record)| record.field(name).is_some())
    }

    /// Where the tag has a default, all variants look like one type to a serialiser, which writes out every field.
    pub(super) fn is_empty_field(self, member: &Node) -> bool {
        let field = || self.tagged.variants_with(member.key()).next().map(|(_, field)| &self.shapes.all[field.shape]);
        match &member.data {
            Data::Null => field().is_some(),
            Data::Bool(false) => matches!(field(), Some(Shape::Bool)),
            Data::Array(elements) => elements.is_empty() && matches!(field(), Some(Shape::List { .. })),
            _ => false,
        }
    }

    fn record(self, object: &Node) -> Option<&'s Record> {
        self.tagged.variant(object.field(&self.tagged.tag)).map(|(_, record)| record)
    }

    /// Whether the object's variant has the field. With a faulty tag nobody can tell, so it may have any.
    pub(crate) fn takes(self, object: &Node, field: &str) -> bool {
        self.takes_as(object.field(&self.tagged.tag), field)
    }

    /// As [`takes`](Self::takes), given only the object's tag.
    pub(crate) fn takes_as(self, tag: Option<&Node>, field: &str) -> bool {
        self.tagged.variant(tag).is_none_or(|(_, record)| record.field(field).is_some())
    }

    /// The fields of the object's variant, but for the tag.
    pub(crate) fn fields(self, object: &Node) -> impl Iterator<Item = &'s str> + Clone + use<'s> {
        let fields = self.record(object).into_iter().flat_map(|record| &record.fields);
        fields.map(|field| field.name.as_str()).filter(move |name| *name != self.tagged.tag)
    }

    /// Replaces the outermost objects that stand in slots within this one.
    pub(crate) fn replace_within(self, object: &Node, depth: usize, replace: Replace) -> Option<Node> {
        self.shapes.replace_members(self.record(object)?, object, depth, replace)
    }
}

impl Shapes {
    /// Any of its slots, which are all alike.
    pub(crate) fn slot(&self) -> Option<Slot<'_>> {
        self.all.iter().find_map(|shape| match shape {
            Shape::Tagged(tagged) if tagged.has_short_forms => Some(Slot { shapes: self, tagged }),
            _ => None,
        })
    }

    /// Replaces the outermost objects that stand in slots. `None` if all are kept.
    pub(crate) fn replace_in_slots(&self, node: &Node, replace: Replace) -> Option<Node> {
        self.replace(self.root, node, 1, replace)
    }

    fn replace(&self, id: ShapeId, node: &Node, depth: usize, replace: Replace) -> Option<Node> {
        if !matches!(node.data, Data::Array(_) | Data::Object(_)) {
            return None;
        }
        match (self.select(id, node)?, &node.data) {
            (Shape::List { element, .. }, Data::Array(elements)) => {
                let elements = replace_each(elements, |node| self.replace(*element, node, depth + 1, replace))?;
                Some(node.with_data(Data::Array(elements.into())))
            }
            (Shape::Object(record), _) => self.replace_members(record, node, depth, replace),
            (Shape::Tagged(tagged), _) if tagged.has_short_forms => replace(Slot { shapes: self, tagged }, node, depth),
            (Shape::Tagged(tagged), _) => Slot { shapes: self, tagged }.replace_within(node, depth, replace),
            _ => None,
        }
    }

    fn replace_members(&self, record: &Record, object: &Node, depth: usize, replace: Replace) -> Option<Node> {
        let members = replace_each(object.members(), |member| {
            let is_nested = matches!(member.data, Data::Array(_) | Data::Object(_));
            let shape = is_nested.then(|| record.field(member.key()).map(|field| field.shape).or(record.rest))??;
            self.replace(shape, member, depth + 1, replace).map(|new| Node { key: member.key.clone(), ..new })
        })?;
        Some(object.with_data(Data::Object(members.into())))
    }
}

/// `None` if all are kept.
fn replace_each(nodes: &[Node], mut replace: impl FnMut(&Node) -> Option<Node>) -> Option<Vec<Node>> {
    let (index, first) = nodes.iter().enumerate().find_map(|(index, node)| Some((index, replace(node)?)))?;
    let later = nodes[index + 1..].iter().map(|node| replace(node).unwrap_or_else(|| node.clone()));
    Some(nodes[..index].iter().cloned().chain([first]).chain(later).collect())
}
