//! Redirects, and the check that each renamed id leads somewhere.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::definitions::{Redirects, kind, kinds};
use crate::json::Step;
use crate::package::Library;
use crate::problem::{Report, nearest};
use crate::rules::RedirectTable;

/// Ids that a run holds and that live inside another kind's definitions.
const INNER_KINDS: [&str; 4] = ["zones", "offers", "deck-groups", "stats"];

pub(super) fn table(library: &Library) -> RedirectTable {
    let read = |renamed_kind| Redirects::deserialize(library.value(kind::REDIRECTS, renamed_kind)?).ok();
    RedirectTable(
        library
            .ids(kind::REDIRECTS)
            .filter_map(|renamed_kind| Some((renamed_kind.to_owned(), read(renamed_kind)?)))
            .collect(),
    )
}

pub(super) fn check(library: &Library, report: &mut Report) {
    for redirects in super::sources::read::<Redirects>(library, kind::REDIRECTS, report) {
        let (kind, origin) = (redirects.id.as_str(), &redirects.origin);
        let known = || kinds().iter().map(|kind| kind.name).chain(INNER_KINDS);
        if !known().any(|known| known == kind) {
            report.add(|| {
                origin
                    .problem(&[], "unknown_kind", format!("`{kind}` is not a kind of content"))
                    .suggesting(nearest(kind, known()))
            });
        } else if let Some(next) = redirects.value.filter(|_| !INNER_KINDS.contains(&kind) && library.is_complete()) {
            let exists = |id: &str| library.value(kind, id).is_some();
            let mut seen = BTreeSet::new();
            for (old, new) in &next {
                let problem = |code, message| origin.problem(&[Step::Field(old)], code, message);
                if !exists(new) && !next.contains_key(new) {
                    let unknown = || problem("unknown_reference", format!("`{kind}` has no `{new}`"));
                    report.add(|| unknown().suggesting(nearest(new, library.ids(kind))));
                } else if exists(old) {
                    let message = || format!("`{kind}` still has `{old}`, so nothing is redirected to `{new}`");
                    report.warn(|| problem("unused_redirect", message()));
                } else if begins_circle(&next, old, exists, &mut seen) {
                    let message =
                        || format!("the redirects from `{old}` go round in a circle of ids that `{kind}` lacks");
                    report.add(|| problem("unknown_reference", message()));
                }
            }
        }
    }
}

/// Whether the chain from `first` runs into itself. It stops at what earlier chains have `seen`, so that all of them
/// together take one pass.
fn begins_circle<'a>(
    next: &'a Redirects,
    first: &'a str,
    exists: impl Fn(&str) -> bool,
    seen: &mut BTreeSet<&'a str>,
) -> bool {
    let (mut chain, mut id) = (Vec::new(), first);
    while let Some(new) = next.get(id).filter(|_| !exists(id) && seen.insert(id)) {
        chain.push(std::mem::replace(&mut id, new));
    }
    chain.contains(&id)
}
