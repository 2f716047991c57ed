//! A match between peers, as packets in and packets out. It has no transport and no clock.
//!
//! The host's [`Match`] holds the session. Each [`Client`] is sent only the [updates](crate::seat) of its own seat.

mod client;
mod host;
mod lobby;
mod packet;
mod save;

pub use client::{Client, Notice};
pub use host::{Match, MatchOptions, PeerId};
pub use packet::{JoinRequest, MAX_PACKET_BYTES, Roster, no_such_match};
