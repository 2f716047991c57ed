//! Keeps the draft that a loadout's fields stand for, so that a run of readings parses and checks them only once.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use cardwright_core::deck::DeckDraft;

use super::fields::Fields;
use crate::combat::fault::Fault;

/// [`Fields`] with their draft. Any mutable access to the fields drops the draft, so it cannot go stale.
#[derive(Default)]
pub(super) struct CachedFields {
    fields: Fields,
    draft: Option<Arc<DeckDraft>>,
}

impl CachedFields {
    pub(super) fn shared_draft(&mut self) -> Result<Arc<DeckDraft>, Fault> {
        let draft = match self.draft.take() {
            Some(draft) => draft,
            None => Arc::new(self.fields.draft()?),
        };
        Ok(self.draft.insert(draft).clone())
    }
}

impl Deref for CachedFields {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        &self.fields
    }
}

impl DerefMut for CachedFields {
    fn deref_mut(&mut self) -> &mut Fields {
        self.draft = None;
        &mut self.fields
    }
}
