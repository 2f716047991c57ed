//! What lies around the body of every packet.

use crate::{TagError, TagErrorCode};

/// The kinds of packet.
pub(super) const FULL: u8 = 0;
pub(super) const DELTA: u8 = 1;

#[derive(Clone, Copy)]
pub(super) struct Envelope {
    pub(super) version: u8,
    pub(super) fingerprint: u32,
    pub(super) max_bytes: usize,
}

impl Envelope {
    pub(super) fn seal(self, kind: u8, body: &[u8]) -> Vec<u8> {
        let mut packet = [&[self.version << 4 | kind], &self.fingerprint.to_le_bytes()[..], body].concat();
        packet.extend(checksum(&packet));
        packet
    }

    /// The packet's kind and body.
    pub(super) fn open(self, packet: &[u8]) -> Result<(u8, &[u8]), TagError> {
        if packet.len() > self.max_bytes {
            return Err(damaged(&format!("is longer than the limit of {} bytes", self.max_bytes)));
        }
        let (content, expected) = packet.split_last_chunk::<4>().ok_or_else(cut_short)?;
        let ([head, fingerprint @ ..], body) = content.split_first_chunk::<5>().ok_or_else(cut_short)?;
        if checksum(content) != *expected {
            return Err(damaged("fails its checksum"));
        }
        if head >> 4 != self.version {
            let message = format!("this receiver does not read tag packets of version {}", head >> 4);
            return Err(TagError::new(TagErrorCode::UnsupportedVersion, message));
        }
        if *fingerprint != self.fingerprint.to_le_bytes() {
            let message = "the sender declares other tags, rules or tracks than the receiver";
            return Err(TagError::new(TagErrorCode::RegistryMismatch, message));
        }
        Ok((head & 0xF, body))
    }
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    let [a, b, c, d, ..] = *blake3::hash(bytes).as_bytes();
    [a, b, c, d]
}

pub(super) fn cut_short() -> TagError {
    damaged("is cut short")
}

pub(super) fn damaged(fault: &str) -> TagError {
    TagError::new(TagErrorCode::DamagedPacket, format!("the tag packet {fault}"))
}

pub(super) fn out_of_sync() -> TagError {
    TagError::new(TagErrorCode::OutOfSync, "the delta does not follow from the tags held here; a snapshot is needed")
}
