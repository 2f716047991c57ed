//! The new ids of what the content has renamed.

use std::collections::BTreeMap;

/// By kind, the next id of each old one.
#[derive(Clone, Debug, Default)]
pub(crate) struct RedirectTable(pub BTreeMap<String, BTreeMap<String, String>>);

impl RedirectTable {
    /// What `id` is called now: the first id along its chain of redirects that `exists`. So an id that still exists
    /// is itself, and so is one whose chain leads nowhere.
    pub(crate) fn follow<'a>(&'a self, kind: &str, id: &'a str, exists: impl Fn(&str) -> bool) -> &'a str {
        let Some(next) = self.0.get(kind) else { return id };
        // A chain that is longer than the table has gone round in a circle.
        let mut chain = std::iter::successors(Some(id), |id| next.get(*id).map(String::as_str)).take(next.len() + 1);
        chain.find(|id| exists(id)).unwrap_or(id)
    }
}
