//! Packets of version 2: a sorted list of facts, each a key and a number that is not 0.
//!
//! The body is a [`Body`] in postcard's encoding. In a delta, the number 0 takes a fact away.

use serde::{Deserialize, Serialize};

use super::packet::{Envelope, checksum};
use crate::TagLibrary;

pub(super) const VERSION: u8 = 2;

/// What a fact is about: the number of a tag, a rule or a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) enum Key {
    Count(u16),
    ExactCount(u16),
    /// The bits of the float with their bytes reversed, which makes round numbers short.
    Value(u16),
    /// The sender's clock when the cooldown ends, which stays the same while it runs down.
    CooldownEnd(u32),
    /// The step that is under way, counted from 1.
    ComboPerforming(u32),
    /// The step that may come next.
    ComboAwaiting(u32),
    /// The number is 1.
    Running(u32),
}

pub(super) type Picture = Vec<(Key, u64)>;

#[derive(Deserialize, Serialize)]
pub(super) struct Body {
    pub(super) clock: u64,
    /// Of the picture that results.
    pub(super) digest: [u8; 4],
    pub(super) facts: Picture,
}

pub(super) fn envelope(library: &TagLibrary) -> Envelope {
    Envelope { version: VERSION, fingerprint: library.fingerprint(), max_bytes: 1 << 20 }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Writing plain numbers to a vector cannot fail.
    postcard::to_allocvec(value).unwrap_or_default()
}

pub(super) fn digest(picture: &Picture) -> [u8; 4] {
    checksum(&encode(picture))
}
