//! Where a tag came from.

use super::{TagHolder, TagPlayback};
use crate::{TagId, TagLibrary, TagRuleId};

/// Why a tag is present.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TagOrigin<'a> {
    /// It was added with no source.
    Added,
    /// A source granted it.
    Grant {
        /// The source.
        source: &'a str,
        /// Ticks until it expires, if it is timed.
        remaining: Option<u32>,
    },
    /// A running track grants it.
    Track(&'a TagPlayback),
    /// This rule's threshold is met.
    Threshold(TagRuleId),
}

impl TagHolder {
    /// Everything that makes `tag` present.
    pub fn origins(&self, library: &TagLibrary, tag: TagId) -> Vec<TagOrigin<'_>> {
        let implies = |held: TagId| library.registry().closure(held).contains(tag);
        let mut origins = Vec::from_iter(self.added.keys().any(|held| implies(*held)).then_some(TagOrigin::Added));
        let grants = self.grants.iter().filter(|grant| implies(grant.tag));
        origins.extend(grants.map(|grant| TagOrigin::Grant { source: &grant.source, remaining: grant.remaining }));
        let grants_it = |tags: &[TagId]| tags.iter().copied().any(implies);
        let tracks = self.playing.iter().filter(|each| each.gifts(library).any(|gifts| grants_it(&gifts.grants)));
        origins.extend(tracks.map(TagOrigin::Track));
        let thresholds = self.tally.in_force().iter().map(|position| &library.rules().thresholds()[*position]);
        origins.extend(
            thresholds
                .filter(|threshold| grants_it(&threshold.grants))
                .map(|threshold| TagOrigin::Threshold(threshold.rule)),
        );
        origins
    }
}
