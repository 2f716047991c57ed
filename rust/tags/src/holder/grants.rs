//! Tags that the game gives directly: plain additions, and grants that belong to a source.

use std::num::NonZeroU32;

use super::{TagEnding, TagHolder};
use crate::counts::not_held;
use crate::{TagError, TagErrorCode, TagId, TagLibrary};

#[derive(Clone, Debug)]
pub(super) struct Grant {
    pub(super) tag: TagId,
    pub(super) source: String,
    pub(super) remaining: Option<u32>,
}

impl TagHolder {
    /// Adds `tag` with no source. Only [`remove`](Self::remove) takes it back; rules neither refuse nor cleanse it.
    pub fn add(&mut self, library: &TagLibrary, tag: TagId, amount: u32) -> Result<(), TagError> {
        self.events.clear();
        self.record_addition(library, tag, amount)?;
        self.settle(library);
        Ok(())
    }

    /// Takes back additions of this very tag. It never takes what a source, track or threshold grants.
    pub fn remove(&mut self, library: &TagLibrary, tag: TagId, amount: u32) -> Result<(), TagError> {
        self.events.clear();
        let held = self.added.get(&tag).copied().unwrap_or(0);
        let left = held.checked_sub(amount).ok_or_else(|| not_held(library.registry(), tag, amount, held))?;
        self.direct.remove_many(library.registry(), tag, amount)?;
        if left == 0 {
            self.added.remove(&tag);
        } else {
            self.added.insert(tag, left);
        }
        self.settle(library);
        Ok(())
    }

    /// Grants `tag` once on behalf of `source`, for `ticks` or until revoked. Rules do not refuse a grant, but an
    /// effect cleanses or replaces it as it would an effect that carries `tag`.
    pub fn grant(
        &mut self,
        library: &TagLibrary,
        tag: TagId,
        source: &str,
        ticks: Option<NonZeroU32>,
    ) -> Result<(), TagError> {
        self.events.clear();
        self.record_grant(library, tag, source, ticks)?;
        self.settle(library);
        Ok(())
    }

    /// Takes back the oldest grant of this very tag by `source`, and says whether there was one.
    pub fn revoke(&mut self, library: &TagLibrary, tag: TagId, source: &str) -> bool {
        self.events.clear();
        let mut found = false;
        self.drop_grants(library, |grant| {
            grant.tag == tag && grant.source == source && !std::mem::replace(&mut found, true)
        });
        self.settle(library);
        found
    }

    /// Takes back every grant and stops every track of `source`, and says how many there were.
    pub fn remove_source(&mut self, library: &TagLibrary, source: &str) -> usize {
        self.events.clear();
        let grants = self.drop_grants(library, |grant| grant.source == source);
        let tracks = self.end_tracks(library, |_, playback| (playback.source == source).then_some(TagEnding::Stopped));
        self.settle(library);
        grants + tracks
    }

    pub(super) fn record_addition(&mut self, library: &TagLibrary, tag: TagId, amount: u32) -> Result<(), TagError> {
        self.count_directly(library, tag, amount)?;
        if amount > 0 {
            *self.added.entry(tag).or_default() += amount;
        }
        Ok(())
    }

    pub(super) fn record_grant(
        &mut self,
        library: &TagLibrary,
        tag: TagId,
        source: &str,
        ticks: Option<NonZeroU32>,
    ) -> Result<(), TagError> {
        self.count_directly(library, tag, 1)?;
        self.grants.push(Grant { tag, source: source.to_owned(), remaining: ticks.map(NonZeroU32::get) });
        Ok(())
    }

    pub(super) fn drop_grants(&mut self, library: &TagLibrary, mut goes: impl FnMut(&Grant) -> bool) -> usize {
        let before = self.grants.len();
        self.grants.retain(|grant| !(goes(grant) && self.direct.remove(library.registry(), grant.tag).is_ok()));
        before - self.grants.len()
    }

    fn count_directly(&mut self, library: &TagLibrary, tag: TagId, amount: u32) -> Result<(), TagError> {
        let registry = library.registry();
        let overflows = |implied: &TagId| self.direct.count(*implied).saturating_add(amount) > Self::MAX_COUNT;
        if let Some(full) = registry.closure(tag).iter().find(overflows) {
            let message = format!("the count of `{}` cannot pass {}", registry.name(full), Self::MAX_COUNT);
            return Err(TagError::new(TagErrorCode::CountOverflow, message));
        }
        self.direct.add_many(registry, tag, amount)
    }
}
