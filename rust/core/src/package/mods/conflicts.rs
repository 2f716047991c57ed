//! Tells when one mod's change takes the place of another's.

use std::sync::Arc;

use foldhash::HashMap;

use crate::json::{Node, Origin, is_list_change};
use crate::package::merge::Layer;
use crate::problem::{Report, clip};

/// One field that a mod has set or, with no `fields`, a whole definition.
struct Change {
    /// In lower case.
    fields: Vec<String>,
    layer: usize,
    by: Arc<str>,
    place: Origin,
}

/// What mods have changed in the definitions of one kind, by id.
#[derive(Default)]
pub(in crate::package) struct Changes(HashMap<String, Vec<Change>>);

/// Adds each value that a patch sets, with the fields that lead to it.
fn add_leaves(place: &Origin, fields: &mut Vec<String>, leaves: &mut Vec<(Vec<String>, Origin)>) {
    for member in place.node().into_iter().flat_map(Node::members) {
        fields.push(member.key().to_lowercase());
        match member.members().is_empty() || is_list_change(member) {
            true => leaves.push((fields.clone(), place.member(member))),
            false => add_leaves(&place.member(member), fields, leaves),
        }
        fields.pop();
    }
}

impl Changes {
    /// A mod that depends on another means to change what that one did, so it is not reported.
    pub(in crate::package) fn note(
        &mut self,
        id: &str,
        place: &Origin,
        is_patch: bool,
        layer: &Layer,
        report: &mut Report,
    ) {
        let Some(own) = &layer.of_mod else { return };
        let (earlier, mut leaves) = (self.0.entry(id.to_owned()).or_default(), Vec::new());
        if is_patch {
            add_leaves(place, &mut Vec::new(), &mut leaves)
        } else {
            leaves.push((Vec::new(), place.clone()))
        }
        for (fields, place) in leaves {
            let mut told = None;
            let only_adds = place.node().is_some_and(is_list_change);
            let overlaps = |other: &&Change| other.fields.starts_with(&fields) || fields.starts_with(&other.fields);
            for other in earlier.iter().filter(|_| !only_adds).filter(overlaps) {
                let is_same = other.fields == fields
                    && place.node().zip(other.place.node()).is_some_and(|(a, b)| a.matches(b) && b.matches(a));
                if !is_same && !layer.below.contains(&other.layer) && told.replace(other.layer) != Some(other.layer) {
                    report.warn(|| {
                        let at = other.place.key_problem("", String::new()).place();
                        let (winner, loser, id) = (clip(&own.id), clip(&other.by), clip(id));
                        let message = format!(
                            "`{winner}` loads later, so this change to `{id}` wins over that of `{loser}` at {at}"
                        );
                        place.key_problem("mod_conflict", message)
                    });
                }
            }
            if !only_adds {
                earlier.retain(|other| !other.fields.starts_with(&fields));
            }
            earlier.push(Change { fields, layer: layer.number, by: own.id.clone(), place });
        }
    }
}
