//! The `Combat*` and `Deck*` classes.
//!
//! None is ever bound mutably, so a bind blocks nobody; what changes sits behind our own lock. Nothing is translated
//! and no signal is emitted while that lock is held, since either can run a script.

mod arguments;
mod content;
mod deck;
mod fault;
mod frames;
mod mods;
mod network;
mod options;
mod player;
mod plurals;
mod profile;
mod pseudolocalization;
#[expect(unreachable_pub, reason = "gdext makes the getter of each property `pub`")]
mod result;
mod saving;
mod seat;
mod session;
mod simulation;
mod text;
// A browser has no project on disk to work on.
#[cfg(not(target_family = "wasm"))]
mod tools;
#[expect(unreachable_pub, reason = "gdext makes the getter of each property `pub`")]
mod views;
mod worker;

pub(crate) use options::Options;
pub(crate) use saving::finish_saves;
pub(crate) use session::debugger;
