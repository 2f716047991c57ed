//! JSON Merge Patch (RFC 7396) on trees, so that each value still points into the file that supplied it. Beyond that
//! standard, a patch can add to a list and take from it.

use std::collections::HashMap;

use super::origin::Origin;
use super::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes};
use super::tree::{Data, Node};

const APPEND: &str = "$append";
const REMOVE: &str = "$remove";

/// Whether it is an object that has only `$append`, `$remove` or both.
pub(crate) fn is_list_change(node: &Node) -> bool {
    !node.members().is_empty() && node.members().iter().all(|member| member.is_field(APPEND) || member.is_field(REMOVE))
}

/// A value that is no list stands for a list of one.
fn elements(node: Option<&Node>) -> &[Node] {
    match node {
        Some(Node { data: Data::Array(elements), .. }) => elements,
        node => node.filter(|node| !node.is_null()).map_or(&[], std::slice::from_ref),
    }
}

fn change_list(base: Option<&Node>, patch: &Node) -> Node {
    let listed =
        |name| patch.members().iter().filter(move |member| member.is_field(name)).flat_map(|list| elements(Some(list)));
    let kept = elements(base).iter().filter(|element| !listed(REMOVE).any(|pattern| element.matches(pattern)));
    patch.with_data(Data::Array(kept.chain(listed(APPEND)).cloned().collect()))
}

/// The shapes say which keys are fields, matched in any letter case, and which are map keys, matched exactly.
pub(crate) fn merge_patch(shapes: &Shapes, base: &Origin, patch: &Origin) -> Origin {
    match patch.node() {
        Some(node) => patch.with_node(merge(shapes, shapes.root, base.node(), node)),
        None => base.clone(),
    }
}

fn merge(shapes: &Shapes, id: ShapeId, base: Option<&Node>, patch: &Node) -> Node {
    let Data::Object(changes) = &patch.data else { return patch.clone() };
    if is_list_change(patch) {
        return change_list(base, patch);
    }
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
