//! What a game can read, and what it must not.

mod layout;
mod preview;
mod preview_work;
mod secrets;
mod state;
mod trace;
