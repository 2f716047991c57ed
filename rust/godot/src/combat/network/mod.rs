//! The two ends of a match, as bytes in and bytes out. The addon's network node carries them.

mod client;
mod host;

pub(super) use client::Link;
