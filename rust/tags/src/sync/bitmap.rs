//! Packets of version 1: which tags are present, and nothing else.
//!
//! A full body is the bitmap without its trailing zero bytes. A delta is four bytes of checksum of the resulting bitmap,
//! then two bytes for each tag: its number, with the top bit set if it is present. Numbers are little-endian.

use super::packet::{DELTA, Envelope, FULL, checksum, cut_short, damaged, out_of_sync};
use crate::{TagError, TagFlip, TagId, TagMask, TagRegistry};

const PRESENT: u16 = 0x8000;

/// The sending end for one holder, shared by all of its observers.
#[derive(Clone, Debug, Default)]
pub struct TagSender {
    sent: TagMask,
    /// Tags on which an observer who entered since `sent` may differ from it.
    unsettled: TagMask,
}

impl TagSender {
    /// Whether some observer may hold something other than `tags`.
    pub fn is_dirty(&self, tags: &TagMask) -> bool {
        self.sent != *tags || !self.unsettled.is_empty()
    }

    /// The full bitmap for one observer who enters view or has lost track. The next update suits old and new alike.
    pub fn snapshot(&mut self, registry: &TagRegistry, tags: &TagMask) -> Vec<u8> {
        tags.flips_since(&self.sent).for_each(|flip| self.unsettled.insert(flip.tag));
        envelope(registry).seal(FULL, &bitmap(tags))
    }

    /// The full bitmap for every observer, if dirty.
    pub fn full_update(&mut self, registry: &TagRegistry, tags: &TagMask) -> Option<Vec<u8>> {
        self.take_changes(tags).map(|_| envelope(registry).seal(FULL, &bitmap(tags)))
    }

    /// The list of changes for every observer, if dirty. Deltas must arrive reliably and in order.
    pub fn delta_update(&mut self, registry: &TagRegistry, tags: &TagMask) -> Option<Vec<u8>> {
        let changed = self.take_changes(tags)?;
        let mut body = checksum(&bitmap(tags)).to_vec();
        body.extend(
            changed.iter().flat_map(|tag| (tag.0 | if tags.contains(tag) { PRESENT } else { 0 }).to_le_bytes()),
        );
        Some(envelope(registry).seal(DELTA, &body))
    }

    fn take_changes(&mut self, tags: &TagMask) -> Option<TagMask> {
        let mut changed = std::mem::take(&mut self.unsettled);
        tags.flips_since(&self.sent).for_each(|flip| changed.insert(flip.tag));
        self.sent.clone_from(tags);
        (!changed.is_empty()).then_some(changed)
    }
}

/// An observer's copy of a holder's bitmap. It knows which tags are present, but not their counts.
#[derive(Clone, Debug, Default)]
pub struct TagReceiver {
    tags: TagMask,
}

impl TagReceiver {
    /// The tags as last received.
    #[inline]
    pub fn mask(&self) -> &TagMask {
        &self.tags
    }

    /// Takes a packet of either kind and lists what it changed. After `OutOfSync`, ask for a snapshot.
    pub fn receive(&mut self, registry: &TagRegistry, packet: &[u8]) -> Result<Vec<TagFlip>, TagError> {
        let next = match envelope(registry).open(packet)? {
            (FULL, body) => read_bitmap(registry, body)?,
            (DELTA, body) => self.read_delta(registry, body)?,
            _ => return Err(damaged("is of no known kind")),
        };
        if registry.carrier_mask(next.iter()) != next {
            return Err(damaged("has a tag without the tags that it implies"));
        }
        let flips = next.flips_since(&self.tags).collect();
        self.tags = next;
        Ok(flips)
    }

    fn read_delta(&self, registry: &TagRegistry, body: &[u8]) -> Result<TagMask, TagError> {
        let (expected, entries) = body.split_first_chunk::<4>().ok_or_else(cut_short)?;
        let (entries, []) = entries.as_chunks::<2>() else { return Err(cut_short()) };
        let mut next = self.tags.clone();
        for entry in entries.iter().copied().map(u16::from_le_bytes) {
            let tag = known_tag(registry, usize::from(entry & !PRESENT))?;
            if entry & PRESENT == 0 { next.remove(tag) } else { next.insert(tag) }
        }
        if checksum(&bitmap(&next)) != *expected {
            return Err(out_of_sync());
        }
        Ok(next)
    }
}

fn bitmap(tags: &TagMask) -> Vec<u8> {
    let length = tags.iter().last().map_or(0, |last| last.index() / 8 + 1);
    (0..).flat_map(|word| tags.word(word).to_le_bytes()).take(length).collect()
}

fn read_bitmap(registry: &TagRegistry, bytes: &[u8]) -> Result<TagMask, TagError> {
    if bytes.len() > registry.len().div_ceil(8) {
        return Err(damaged("is longer than the registry"));
    }
    (0..bytes.len() * 8)
        .filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 != 0)
        .map(|bit| known_tag(registry, bit))
        .collect()
}

fn known_tag(registry: &TagRegistry, index: usize) -> Result<TagId, TagError> {
    registry.id_at(index).ok_or_else(|| damaged("names a tag beyond the registry"))
}

fn envelope(registry: &TagRegistry) -> Envelope {
    // The longest packet is a delta that names every tag of a full registry.
    Envelope { version: 1, fingerprint: registry.fingerprint() as u32, max_bytes: 13 + 2 * TagRegistry::MAX_TAGS }
}
