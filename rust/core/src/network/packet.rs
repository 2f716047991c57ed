//! The packets of a match. They are JSON, so nothing that is received can become an object or run a script.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::deck::Loadout;
use crate::seat::StoredUpdate;
use crate::{Command, Error, ErrorCode, Message, Name, message};

/// Rises when packets change, or when the same content would play differently.
pub(super) const PROTOCOL: u32 = 1;
/// The longest packet that a host reads. The largest deck fits.
pub const MAX_PACKET_BYTES: usize = 64 << 10;
/// The longest packet that a client reads.
pub(super) const MAX_UPDATE_BYTES: usize = 8 << 20;

/// What a player asks of a match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct JoinRequest {
    /// A secret of the player's, of 16 to 256 bytes. Only the same ticket can take its seat back.
    pub ticket: String,
    /// The seat that it wants. By default it gets the first that is free.
    pub seat: Option<String>,
    /// The deck of the seat's first hero, which the host checks.
    pub deck: Option<Loadout>,
    /// It only wants to watch.
    pub is_spectator: bool,
}

/// Who is at a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Roster {
    /// The receiver's own seat; empty for a spectator.
    pub seat: Name,
    /// Each seat, as `free`, `present` or `away`.
    pub seats: BTreeMap<Name, Name>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) enum ToHost {
    Join {
        protocol: u32,
        revision: String,
        request: JoinRequest,
    },
    /// `seen` is the number of the last update that the seat had.
    Command {
        seen: u64,
        command: Command,
    },
    Leave,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) enum ToClient {
    Roster(Roster),
    Refused {
        code: String,
        message: String,
    },
    /// `is_reply` says that it follows the seat's own command.
    Update {
        number: u64,
        is_reply: bool,
        seconds_left: Option<f64>,
        update: Box<StoredUpdate>,
    },
}

impl ToClient {
    pub(super) fn refusal(error: &Error) -> Self {
        Self::Refused { code: error.code.as_str().to_owned(), message: error.message.clone() }
    }
}

pub(super) fn refusal_of(code: &str, text: &str) -> Error {
    let code = ErrorCode::ALL.iter().copied().find(|known| known.as_str() == code);
    Error::refusal(code.unwrap_or(ErrorCode::InvalidPacket), Message::new(text))
}

pub(super) fn encode(packet: &impl Serialize) -> Vec<u8> {
    // Every map here has text keys, so this cannot fail.
    serde_json::to_vec(packet).unwrap_or_default()
}

pub(super) fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8], limit: usize) -> Result<T, Error> {
    let packet = (bytes.len() <= limit).then(|| serde_json::from_slice(bytes).ok()).flatten();
    packet.ok_or_else(|| Error::refusal(ErrorCode::InvalidPacket, message::BAD_PACKET))
}

/// The packet with which a host answers one that is meant for a match which it does not have.
pub fn no_such_match() -> Vec<u8> {
    encode(&ToClient::refusal(&Error::refusal(ErrorCode::SeatUnavailable, message::NO_SUCH_MATCH)))
}
