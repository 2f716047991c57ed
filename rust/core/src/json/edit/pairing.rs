//! Tells which child of a changed list or object is which of the old ones, so that each keeps its comments.

use std::sync::Arc;

use foldhash::HashMap;

use crate::json::tree::Node;

/// For each child of `new`, the position of the child of `old` that it continues.
pub(in crate::json) fn pair(old: &Node, new: &Node) -> Vec<Option<usize>> {
    let (before, after) = (old.children(), new.children());
    let by_place: HashMap<_, _> = before.iter().map(|child| child.span.start).zip(0usize..).collect();
    let mut is_taken = vec![false; before.len()];
    // A child that an edit has renamed, changed or moved still knows where it was written.
    let by_origin = after.iter().map(|child| {
        let position = *by_place.get(&child.span.start)?;
        let is_it = Arc::ptr_eq(&before[position].source, &child.source);
        (is_it && !std::mem::replace(&mut is_taken[position], true)).then_some(position)
    });
    let mut pairs: Vec<_> = by_origin.collect();
    let mut left: Vec<_> = (0..before.len()).filter(|&position| !is_taken[position]).collect();
    let mut pair_where = |is_match: &dyn Fn(&Node, &Node) -> bool| {
        for (child, pair) in after.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = left.iter().position(|&old| is_match(&before[old], child)).map(|found| left.remove(found));
        }
    };
    if old.is_object() {
        pair_where(&|old, new| old.key() == new.key());
    } else {
        pair_where(&Node::same_value);
        pair_where(&|_, _| true);
    }
    pairs
}
