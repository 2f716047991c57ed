//! Moving an engine to the next generation of card variants, which keeps their cache bounded.

use std::borrow::Cow;

use super::Engine;

impl Engine {
    /// Moves on if its generation is full, unless a command is half done. Afterwards, a state that was copied from it
    /// earlier can return only with a [`relink`](Self::relink).
    #[inline]
    pub(crate) fn renew(&mut self) {
        if self.pending.is_none()
            && let Some(rules) = self.rules.renewed()
        {
            rules.variants.free_of_charge(|| self.committed.relink_variants(&rules));
            self.rules = rules;
            self.in_place.clear();
        }
    }

    /// As [`renew`](Self::renew), on a copy if one is needed.
    pub(crate) fn renewed(&self) -> Cow<'_, Self> {
        let mut engine = Cow::Borrowed(self);
        if self.rules.has_full_variants() {
            engine.to_mut().renew();
        }
        engine
    }

    /// To be called after a [`reset`](Self::reset) to a state whose variants may be of another generation.
    pub(crate) fn relink(&mut self) {
        self.committed.relink_variants(&self.rules);
    }
}
