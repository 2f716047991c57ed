//! The numbers that a holder keeps on tags, before what running tracks add.

use super::TagHolder;
use crate::values::{TagValueDefinition, in_range};
use crate::{Magnitude, TagError, TagId, TagLibrary, TagValues};

#[derive(Clone, Copy, Debug)]
pub(super) struct BaseValue {
    pub(super) tag: TagId,
    pub(super) value: Magnitude,
    /// The ticks that are still to pass before it decays.
    pub(super) delay: u32,
    rule: TagValueDefinition,
}

/// Those that differ from their default, sorted by tag.
#[derive(Clone, Debug, Default)]
pub(super) struct BaseValues(Vec<BaseValue>);

impl BaseValues {
    pub(super) fn iter(&self) -> impl Iterator<Item = &BaseValue> {
        self.0.iter()
    }

    pub(super) fn get(&self, library: &TagLibrary, tag: TagId) -> Magnitude {
        self.position(tag).map_or_else(|_| library.value_rule(tag).default, |position| self.0[position].value)
    }

    /// It stops at the value's bounds. With no `delay`, the whole of the value's own lies ahead.
    pub(super) fn set(&mut self, library: &TagLibrary, tag: TagId, value: Magnitude, delay: Option<u32>) {
        let rule = library.value_rule(tag);
        let entry = BaseValue { tag, value: rule.clamp(value), delay: delay.unwrap_or(u32::MAX).min(rule.delay), rule };
        match (self.position(tag), entry.value == rule.default) {
            (Ok(position), true) => _ = self.0.remove(position),
            (Ok(position), false) => self.0[position] = entry,
            (Err(position), false) => self.0.insert(position, entry),
            (Err(_), true) => {}
        }
    }

    pub(super) fn write_into(&self, library: &TagLibrary, values: &mut TagValues) {
        library.described_values().iter().for_each(|(tag, rule)| values.set(*tag, rule.default));
        self.0.iter().for_each(|base| values.set(base.tag, base.value));
    }

    /// Ticks until one of them next decays.
    #[inline]
    pub(super) fn next_decay(&self) -> Option<u32> {
        self.0.iter().filter(|base| base.rule.decay > 0.0).map(|base| base.delay.saturating_add(1)).min()
    }

    /// Lets at most [`next_decay`](Self::next_decay) ticks pass.
    #[inline]
    pub(super) fn pass(&mut self, ticks: u32) {
        self.0.retain_mut(|base| {
            if base.rule.decay > 0.0 && ticks > base.delay {
                base.value = base.rule.decayed(base.value);
            }
            base.delay = base.delay.saturating_sub(ticks);
            base.value != base.rule.default
        });
    }

    fn position(&self, tag: TagId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&tag, |base| base.tag)
    }
}

impl TagHolder {
    /// The number on `tag`, without what running tracks add.
    pub fn base_value(&self, library: &TagLibrary, tag: TagId) -> Magnitude {
        self.bases.get(library, tag)
    }

    /// Sets the [base value](Self::base_value) of `tag`, as far as its bounds allow.
    pub fn set_value(&mut self, library: &TagLibrary, tag: TagId, value: Magnitude) -> Result<(), TagError> {
        self.events.clear();
        library.registry().known_closure(tag)?;
        self.bases.set(library, tag, in_range(value)?, None);
        self.settle(library);
        Ok(())
    }

    /// Adds to the [base value](Self::base_value) of `tag`, as far as its bounds allow.
    pub fn add_value(&mut self, library: &TagLibrary, tag: TagId, amount: Magnitude) -> Result<(), TagError> {
        self.events.clear();
        self.set_value(library, tag, self.base_value(library, tag) + in_range(amount)?)
    }
}
