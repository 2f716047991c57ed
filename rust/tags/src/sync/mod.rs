//! A holder's tags over a network.
//!
//! A packet is one byte of version and kind, four of a fingerprint, a body, and four of checksum. Version 1 carries a
//! bare bitmap, and version 2 what a unit's observers need beside it.

mod bitmap;
mod packet;
mod picture;
mod replica;
mod stream;

pub use bitmap::{TagReceiver, TagSender};
pub use replica::TagReplica;
pub use stream::{TagDetail, TagStream};
