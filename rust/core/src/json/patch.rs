//! JSON Merge Patch (RFC 7396) on trees, so that each value still points into the file that supplied it.

use std::collections::HashMap;

use super::origin::Origin;
use super::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes};
use super::tree::{Data, Node};

/// The shapes say which keys are fields, matched in any letter case, and which are map keys, matched exactly.
pub(crate) fn merge_patch(shapes: &Shapes, base: &Origin, patch: &Origin) -> Origin {
    match patch.node() {
        Some(node) => patch.with_node(merge(shapes, shapes.root, base.node(), node)),
        None => base.clone(),
    }
}

fn merge(shapes: &Shapes, id: ShapeId, base: Option<&Node>, patch: &Node) -> Node {
    let Data::Object(changes) = &patch.data else { return patch.clone() };
    let record = record_for(shapes, id, base, patch).unwrap_or(FREE_FORM);
    let originals = base.map_or(&[][..], Node::members);
    let mut members: Vec<Option<Node>> = originals.iter().cloned().map(Some).collect();
    let mut untouched: HashMap<&str, usize> =
        originals.iter().enumerate().map(|(index, member)| (declared_name(record, member), index)).collect();
    let mut changed = HashMap::new();
    for change in changes.iter() {
        let name = declared_name(record, change);
        let shape = record.field(name).map(|field| field.shape).or(record.rest);
        if let Some(first) = changed.insert(name, change) {
            // Both stay, for the check that follows to report. A first one that only removed has left no trace.
            members.extend(first.is_null().then(|| Some(first.clone())));
            members.push(Some(change.clone()));
        } else if let Some(index) = untouched.remove(name) {
            let original = Some(&originals[index]);
            members[index] = (!change.is_null()).then(|| merge(shapes, shape.unwrap_or(ANY), original, change));
        } else if !change.is_null() || shape.is_none() {
            // Removing a misspelt field must not pass silently either.
            members.push(Some(merge(shapes, shape.unwrap_or(ANY), None, change)));
        }
    }
    patch.with_members(members.into_iter().flatten())
}

fn declared_name<'a>(record: &'a Record, member: &'a Node) -> &'a str {
    record.field(member.key()).map_or(member.key(), |field| &field.name)
}

fn record_for<'a>(shapes: &'a Shapes, id: ShapeId, base: Option<&Node>, patch: &Node) -> Option<&'a Record> {
    match shapes.select(id, patch)? {
        Shape::Object(record) => Some(record),
        Shape::Tagged(tagged) => {
            tagged.variant(patch.field(&tagged.tag).or_else(|| base?.field(&tagged.tag))).map(|(_, record)| record)
        }
        _ => None,
    }
}
