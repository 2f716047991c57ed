//! Checks that each renamed id leads somewhere.

use crate::definitions::{Redirects, kind, kinds};
use crate::json::Step;
use crate::package::Library;
use crate::problem::{Report, nearest};

/// Ids that a run holds and that live inside another kind's definitions.
const INNER_KINDS: [&str; 4] = ["zones", "offers", "deck-groups", "stats"];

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
        } else if !INNER_KINDS.contains(&kind) && library.is_complete() {
            for (old, new) in redirects.value.iter().flatten().filter(|(_, new)| library.value(kind, new).is_none()) {
                let problem =
                    || origin.problem(&[Step::Field(old)], "unknown_reference", format!("`{kind}` has no `{new}`"));
                report.add(|| problem().suggesting(nearest(new, library.ids(kind))));
            }
        }
    }
}
