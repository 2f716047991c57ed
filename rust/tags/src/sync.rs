//! Bitmaps over a network.
//!
//! A packet is one byte of version and kind, four of the registry's fingerprint, a body, and four of checksum. A full
//! body is the bitmap without its trailing zero bytes. A delta is four bytes of checksum of the resulting bitmap, then
//! two bytes for each tag: its number, with the top bit set if it is present. Numbers are little-endian.

use crate::{TagError, TagErrorCode, TagFlip, TagId, TagMask, TagRegistry};

const VERSION: u8 = 1;
const FULL: u8 = 0;
const DELTA: u8 = 1;
const PRESENT: u16 = 0x8000;
/// A delta that names every tag of a full registry.
const MAX_PACKET_BYTES: usize = 13 + 2 * TagRegistry::MAX_TAGS;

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
        seal(registry, FULL, &bitmap(tags))
    }

    /// The full bitmap for every observer, if dirty.
    pub fn full_update(&mut self, registry: &TagRegistry, tags: &TagMask) -> Option<Vec<u8>> {
        self.take_changes(tags).map(|_| seal(registry, FULL, &bitmap(tags)))
    }

    /// The list of changes for every observer, if dirty. Deltas must arrive reliably and in order.
    pub fn delta_update(&mut self, registry: &TagRegistry, tags: &TagMask) -> Option<Vec<u8>> {
        let changed = self.take_changes(tags)?;
        let mut body = checksum(&bitmap(tags)).to_vec();
        body.extend(
            changed.iter().flat_map(|tag| (tag.0 | if tags.contains(tag) { PRESENT } else { 0 }).to_le_bytes()),
        );
        Some(seal(registry, DELTA, &body))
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
        let next = match open(registry, packet)? {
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
            let message = "the delta does not follow from the tags held here; a snapshot is needed";
            return Err(TagError::new(TagErrorCode::OutOfSync, message));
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

fn seal(registry: &TagRegistry, kind: u8, body: &[u8]) -> Vec<u8> {
    let mut packet = [&[VERSION << 4 | kind], &short_fingerprint(registry)[..], body].concat();
    packet.extend(checksum(&packet));
    packet
}

fn open<'a>(registry: &TagRegistry, packet: &'a [u8]) -> Result<(u8, &'a [u8]), TagError> {
    if packet.len() > MAX_PACKET_BYTES {
        return Err(damaged(&format!("is longer than the limit of {MAX_PACKET_BYTES} bytes")));
    }
    let (content, expected) = packet.split_last_chunk::<4>().ok_or_else(cut_short)?;
    let ([head, fingerprint @ ..], body) = content.split_first_chunk::<5>().ok_or_else(cut_short)?;
    if checksum(content) != *expected {
        return Err(damaged("fails its checksum"));
    }
    if head >> 4 != VERSION {
        let message = format!("this release reads tag packets of version {VERSION}, not {}", head >> 4);
        return Err(TagError::new(TagErrorCode::UnsupportedVersion, message));
    }
    if *fingerprint != short_fingerprint(registry) {
        return Err(TagError::new(TagErrorCode::RegistryMismatch, "the sender declares other tags than the receiver"));
    }
    Ok((head & 0xF, body))
}

fn short_fingerprint(registry: &TagRegistry) -> [u8; 4] {
    (registry.fingerprint() as u32).to_le_bytes()
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let [a, b, c, d, ..] = *blake3::hash(bytes).as_bytes();
    [a, b, c, d]
}

fn cut_short() -> TagError {
    damaged("is cut short")
}

fn damaged(fault: &str) -> TagError {
    TagError::new(TagErrorCode::DamagedPacket, format!("the tag packet {fault}"))
}
