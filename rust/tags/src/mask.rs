//! Tag numbers and sets of them.

use std::fmt;
use std::hash::{Hash, Hasher};

pub(crate) const INLINE_WORDS: usize = 4;

/// A tag's number in one [`TagRegistry`](crate::TagRegistry). Store names instead: numbers move when tags are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagId(pub(crate) u16);

impl TagId {
    /// No registry gives out this number, so it has no name.
    pub(crate) const NONE: Self = Self(u16::MAX);

    /// The tag's position in its registry, and its bit in a mask.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    fn word_and_bit(self) -> (usize, u64) {
        (self.index() / 64, 1 << (self.0 % 64))
    }
}

/// A tag that appeared or went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagFlip {
    /// The tag.
    pub tag: TagId,
    /// True when it appeared.
    pub gained: bool,
}

/// A set of tags, one bit each. The first 256 tags need no heap.
#[derive(Default)]
pub struct TagMask {
    inline: [u64; INLINE_WORDS],
    /// Empty unless the set has a later tag. Then it has every word, the inline ones again, so that which of the two
    /// answers a bit test depends on the set and not on the tag. It never ends in zero, so equal sets are equal values.
    wide: Vec<u64>,
}

impl TagMask {
    /// The empty set.
    pub const fn new() -> Self {
        Self { inline: [0; INLINE_WORDS], wide: Vec::new() }
    }

    /// The set of the first 256 tags that has these [words](Self::word).
    #[inline]
    pub const fn from_inline(inline: [u64; INLINE_WORDS]) -> Self {
        Self { inline, wide: Vec::new() }
    }

    /// All the set's words, if it has only tags among the first 256.
    #[inline]
    pub fn to_inline(&self) -> Option<[u64; INLINE_WORDS]> {
        self.wide.is_empty().then_some(self.inline)
    }

    /// Whether `tag` is in the set.
    #[inline]
    pub fn contains(&self, tag: TagId) -> bool {
        let index = tag.index() / 64;
        let word = match self.wide.get(index) {
            Some(word) => *word,
            None => self.inline.get(index).copied().unwrap_or(0),
        };
        word >> (tag.0 % 64) & 1 != 0
    }

    /// Whether every tag of `other` is in the set.
    #[inline]
    pub fn contains_all(&self, other: &Self) -> bool {
        (0..INLINE_WORDS).fold(0, |missing, i| missing | other.inline[i] & !self.inline[i]) == 0
            && other.wide.len() <= self.wide.len()
            && other.wide.iter().zip(&self.wide).all(|(theirs, ours)| theirs & !ours == 0)
    }

    /// Whether the sets share a tag.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (0..INLINE_WORDS).fold(0, |shared, i| shared | other.inline[i] & self.inline[i]) != 0
            || other.wide.iter().zip(&self.wide).any(|(theirs, ours)| theirs & ours != 0)
    }

    /// Adds every tag of `other`.
    #[inline]
    pub fn union_with(&mut self, other: &Self) {
        for (ours, theirs) in self.inline.iter_mut().zip(&other.inline) {
            *ours |= theirs;
        }
        if self.wide.len() < other.wide.len() {
            self.wide.resize(other.wide.len(), 0);
        }
        for (ours, theirs) in self.wide.iter_mut().zip(&other.wide) {
            *ours |= theirs;
        }
        self.mirror_inline();
    }

    /// Adds `tag` alone; to add what it implies too, unite with its [closure](crate::TagRegistry::closure).
    #[inline]
    pub fn insert(&mut self, tag: TagId) {
        let (word, bit) = tag.word_and_bit();
        if word < INLINE_WORDS {
            self.inline[word] |= bit;
        } else {
            self.wide.resize(self.wide.len().max(word + 1), 0);
            self.wide[word] |= bit;
        }
        self.mirror_inline();
    }

    /// Takes `tag` out.
    #[inline]
    pub fn remove(&mut self, tag: TagId) {
        let (word, bit) = tag.word_and_bit();
        if word < INLINE_WORDS {
            self.inline[word] &= !bit;
        } else if let Some(later) = self.wide.get_mut(word) {
            *later &= !bit;
            let last = self.wide.iter().rposition(|word| *word != 0).filter(|last| *last >= INLINE_WORDS);
            self.wide.truncate(last.map_or(0, |last| last + 1));
        }
        self.mirror_inline();
    }

    /// Empties the set and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.inline = [0; INLINE_WORDS];
        self.wide.clear();
    }

    /// Whether the set has no tag.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.inline == [0; INLINE_WORDS] && self.wide.is_empty()
    }

    /// The tags, by ascending number.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = TagId> + '_ {
        scan(self.word_count(), |word| self.word(word))
    }

    /// What differs from `earlier`, by ascending number: an XOR and a bit scan.
    pub fn flips_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = TagFlip> + 'a {
        scan(self.word_count().max(earlier.word_count()), |word| self.word(word) ^ earlier.word(word))
            .map(|tag| TagFlip { tag, gained: self.contains(tag) })
    }

    /// The bits of tags `64 * index` and up; zero past the end.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        match self.inline.get(index) {
            Some(word) => *word,
            None => self.wide.get(index).copied().unwrap_or(0),
        }
    }

    #[inline]
    fn word_count(&self) -> usize {
        INLINE_WORDS.max(self.wide.len())
    }

    #[inline]
    fn mirror_inline(&mut self) {
        if let Some(first) = self.wide.first_chunk_mut() {
            *first = self.inline;
        }
    }
}

#[inline]
fn scan(words: usize, word_at: impl Fn(usize) -> u64) -> impl Iterator<Item = TagId> {
    let (mut next_word, mut bits) = (0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            if next_word == words {
                return None;
            }
            bits = word_at(next_word);
            next_word += 1;
        }
        let index = (next_word - 1) * 64 + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(TagId(index as u16))
    })
}

impl Clone for TagMask {
    #[inline]
    fn clone(&self) -> Self {
        Self { inline: self.inline, wide: self.wide.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.inline = source.inline;
        self.wide.clear();
        if !source.wide.is_empty() {
            self.wide.extend_from_slice(&source.wide);
        }
    }
}

impl PartialEq for TagMask {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.inline == other.inline && self.wide.iter().eq(&other.wide)
    }
}

impl Eq for TagMask {}

impl Hash for TagMask {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (0..self.word_count()).for_each(|index| state.write_u64(self.word(index)));
    }
}

impl FromIterator<TagId> for TagMask {
    fn from_iter<I: IntoIterator<Item = TagId>>(tags: I) -> Self {
        let mut mask = Self::new();
        tags.into_iter().for_each(|tag| mask.insert(tag));
        mask
    }
}

impl fmt::Debug for TagMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(TagId::index)).finish()
    }
}
