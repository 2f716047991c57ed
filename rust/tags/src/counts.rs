//! A count for each tag, and the bitmap that only the counts flip.

use crate::values::paired;
use crate::{TagError, TagErrorCode, TagId, TagMask, TagRegistry, TagSource};

/// A change in the [count](TagCounts::count) of one tag. It was gained if `before` is 0, and lost if `after` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagChange {
    /// The tag.
    pub tag: TagId,
    /// The earlier count.
    pub before: u32,
    /// The later count.
    pub after: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    tag: TagId,
    exact: u32,
    total: u32,
}

/// The tags that something holds. Its size follows what is held, not how many tags the registry has.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct TagCounts {
    mask: TagMask,
    /// One for each bit of `mask`, in the same order.
    entries: Vec<Entry>,
}

impl TagCounts {
    /// Adds `tag` once, and with it everything in its closure.
    pub fn add(&mut self, registry: &TagRegistry, tag: TagId) -> Result<(), TagError> {
        self.add_many(registry, tag, 1)
    }

    /// Takes back one [`add`](Self::add) of this very tag.
    pub fn remove(&mut self, registry: &TagRegistry, tag: TagId) -> Result<(), TagError> {
        self.remove_many(registry, tag, 1)
    }

    /// Adds `tag` `amount` times, or not at all if a count would overflow.
    pub fn add_many(&mut self, registry: &TagRegistry, tag: TagId, amount: u32) -> Result<(), TagError> {
        let closure = registry.known_closure(tag)?;
        if amount == 0 {
            return Ok(());
        }
        let overflows = |entry: &&Entry| entry.total.checked_add(amount).is_none() && closure.contains(entry.tag);
        if let Some(full) = self.entries.iter().find(overflows) {
            let message = format!("the count of `{}` cannot pass {}", registry.name(full.tag), u32::MAX);
            return Err(TagError::new(TagErrorCode::CountOverflow, message));
        }
        for implied in closure.iter() {
            let exact = if implied == tag { amount } else { 0 };
            match self.position(implied) {
                Ok(position) => {
                    self.entries[position].exact += exact;
                    self.entries[position].total += amount;
                }
                Err(position) => self.entries.insert(position, Entry { tag: implied, exact, total: amount }),
            }
        }
        self.mask.union_with(closure);
        Ok(())
    }

    /// Takes back `amount` additions of this very tag, or none if there were fewer.
    pub fn remove_many(&mut self, registry: &TagRegistry, tag: TagId, amount: u32) -> Result<(), TagError> {
        let closure = registry.known_closure(tag)?;
        let held = self.exact_count(tag);
        if held < amount {
            return Err(not_held(registry, tag, amount, held));
        }
        self.entries.retain_mut(|entry| {
            if closure.contains(entry.tag) {
                entry.exact -= if entry.tag == tag { amount } else { 0 };
                entry.total = entry.total.saturating_sub(amount);
                if entry.total == 0 {
                    self.mask.remove(entry.tag);
                }
            }
            entry.total != 0
        });
        Ok(())
    }

    /// Removes everything and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.mask.clear();
        self.entries.clear();
    }

    /// Whether `tag` is present, itself or through another: one bit test.
    #[inline]
    pub fn has(&self, tag: TagId) -> bool {
        self.mask.contains(tag)
    }

    /// Whether `tag` itself was added.
    #[inline]
    pub fn has_exact(&self, tag: TagId) -> bool {
        self.exact_count(tag) != 0
    }

    /// How many additions make `tag` present: its own, and those of every tag that implies it.
    #[inline]
    pub fn count(&self, tag: TagId) -> u32 {
        self.entry(tag).map_or(0, |entry| entry.total)
    }

    /// How often `tag` itself was added.
    #[inline]
    pub fn exact_count(&self, tag: TagId) -> u32 {
        self.entry(tag).map_or(0, |entry| entry.exact)
    }

    /// Every tag that is present. [`TagMask::flips_since`] compares it with an earlier copy.
    #[inline]
    pub fn mask(&self) -> &TagMask {
        &self.mask
    }

    /// Whether nothing is held.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every count that differs from `earlier`, by ascending number. It does not allocate.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = TagChange> + 'a {
        let totals = |counts: &'a Self| counts.entries.iter().map(|entry| (entry.tag, entry.total));
        paired(totals(earlier), totals(self)).map(|(tag, before, after)| TagChange { tag, before, after })
    }

    /// Each present tag, with its exact and its whole count.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (TagId, [u32; 2])> + '_ {
        self.entries.iter().map(|entry| (entry.tag, [entry.exact, entry.total]))
    }

    /// Moves the exact and the whole count of one tag. The caller does the same for the tags that it implies.
    pub(crate) fn shift(&mut self, tag: TagId, [exact, total]: [i64; 2]) {
        let position = self.position(tag).unwrap_or_else(|position| {
            self.entries.insert(position, Entry { tag, exact: 0, total: 0 });
            self.mask.insert(tag);
            position
        });
        let moved = |count: u32, by: i64| (i64::from(count) + by).clamp(0, u32::MAX.into()) as u32;
        let entry = &mut self.entries[position];
        (entry.exact, entry.total) = (moved(entry.exact, exact), moved(entry.total, total));
        if entry.total == 0 {
            self.entries.remove(position);
            self.mask.remove(tag);
        }
    }

    /// Most tags are absent, and the bitmap says so without a search.
    #[inline]
    fn entry(&self, tag: TagId) -> Option<&Entry> {
        self.has(tag).then(|| self.entries.get(self.position(tag).ok()?))?
    }

    #[inline]
    fn position(&self, tag: TagId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&tag, |entry| entry.tag)
    }
}

pub(crate) fn not_held(registry: &TagRegistry, tag: TagId, amount: u32, held: u32) -> TagError {
    let message = format!("cannot remove {amount} of `{}`: it was added {held} times", registry.name(tag));
    TagError::new(TagErrorCode::NotHeld, message)
}

impl TagSource for TagCounts {
    #[inline]
    fn mask(&self) -> &TagMask {
        &self.mask
    }

    fn count(&self, tag: TagId) -> u32 {
        self.count(tag)
    }

    fn exact_count(&self, tag: TagId) -> u32 {
        self.exact_count(tag)
    }
}

impl Clone for TagCounts {
    #[inline]
    fn clone(&self) -> Self {
        Self { mask: self.mask.clone(), entries: self.entries.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.mask.clone_from(&source.mask);
            self.entries.clone_from(&source.entries);
        }
    }
}
