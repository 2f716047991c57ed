//! Parties, matches and network play.

mod crowds;
mod decks;
mod lobby;
mod other_world;
mod overheard;
mod packets;
mod parties;
mod questions;
mod saves;
mod secrecy;
mod timers;
