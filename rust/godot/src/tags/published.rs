//! A copy of a set's bitmap that queries read without its lock, which would be most of a batch's cost.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use cardwright_tags::TagMask;

/// A sequence lock over the first 256 tags.
#[derive(Default)]
pub(super) struct PublishedMask {
    /// Odd while the words are being written, and for as long as the set has a tag beyond them.
    version: AtomicU64,
    words: [AtomicU64; 4],
}

impl PublishedMask {
    /// Publishes a new bitmap. Writers must take turns, which the set's lock ensures.
    pub(super) fn write(&self, mask: &TagMask) {
        let unreadable = self.version.load(Relaxed) | 1;
        self.version.store(unreadable, Relaxed);
        fence(Release);
        if let Some(words) = mask.to_inline() {
            self.words.iter().zip(words).for_each(|(published, word)| published.store(word, Relaxed));
            self.version.store(unreadable + 1, Release);
        }
    }

    /// The whole bitmap, or nothing if the caller must take the lock.
    #[inline]
    pub(super) fn read(&self) -> Option<TagMask> {
        let version = self.version.load(Acquire);
        let words = self.words.each_ref().map(|word| word.load(Relaxed));
        fence(Acquire);
        (version & 1 == 0 && self.version.load(Relaxed) == version).then(|| TagMask::from_inline(words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_never_sees_half_a_write() {
        let published = PublishedMask::default();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| (1..=200_000).for_each(|n| published.write(&TagMask::from_inline([n; 4]))));
            while !writer.is_finished() {
                if let Some(mask) = published.read() {
                    assert_eq!(mask, TagMask::from_inline([mask.word(0); 4]));
                }
            }
        });
        assert_eq!(published.read(), Some(TagMask::from_inline([200_000; 4])));
    }
}
