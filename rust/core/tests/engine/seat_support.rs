//! The packages `content/match`, `tests/fixtures/intrigue` and `tests/fixtures/party`, and tables to play them at.

use std::sync::LazyLock;

use cardwright_core::network::{Match, PeerId};
use cardwright_core::package::DiskFiles;
use cardwright_core::{Command, Content, Session};
pub(crate) use cardwright_stress::Table;
use serde_json::{Value, json};

use crate::run_support::variant;
use crate::support::repository_path;

pub(crate) const NORTH: PeerId = 1;
pub(crate) const SOUTH: PeerId = 2;
pub(crate) const WATCHER: PeerId = 3;

pub(crate) static MATCH: LazyLock<Content> = LazyLock::new(|| {
    let content = Content::open(&DiskFiles, &repository_path("content/match"));
    assert_eq!(content.problems(), []);
    content
});
pub(crate) static INTRIGUE: LazyLock<Content> = LazyLock::new(|| variant("intrigue", |_| ()));
pub(crate) static PARTY: LazyLock<Content> = LazyLock::new(|| variant("party", |_| ()));

pub(crate) fn watching() -> Value {
    json!({ "is_spectator": true })
}

pub(crate) fn lobby(content: &Content, mut options: Value) -> Table {
    options["encounter"] = json!("match");
    Table::open(content, "match", 7, options)
}

/// A match that has just begun, with both players and a spectator.
pub(crate) fn begun(content: &Content, options: Value) -> Table {
    let mut table = lobby(content, options).seated();
    table.join(WATCHER, watching()).unwrap();
    table
}

pub(crate) fn deck(cards: &[&str]) -> Value {
    json!({ "groups": { "deck": { "cards": cards } } })
}

/// North's first turn of `intrigue`, with 2 mana. Each deck is of three cards, and so is all in hand.
pub(crate) fn with_hands(north: [&str; 3], south: [&str; 3]) -> Table {
    let mut table = begun(&INTRIGUE, json!({ "start": { "decks": { "north": deck(&north), "south": deck(&south) } } }));
    table.give(NORTH, &Command::Confirm).and(table.give(SOUTH, &Command::Confirm)).unwrap();
    table
}

/// The host after a restart, with nobody there.
pub(crate) fn restored(content: &Content, save: &str) -> Table {
    Table::around(content, Match::restore(save, Some(content)).unwrap())
}

/// The number by which the peer knows a card of its hand.
pub(crate) fn in_hand(table: &Table, peer: PeerId, id: &str) -> u32 {
    let hand = table.seat(peer).view().zone("hand", None).unwrap().cards;
    hand.iter().find(|card| &*card.id == id).unwrap().instance
}

/// Plays a card that takes no target.
pub(crate) fn play(table: &mut Table, peer: PeerId, id: &str) {
    table.give(peer, &Command::play(in_hand(table, peer, id), [""; 0])).unwrap();
}

/// The ids of the cards that are shown, sorted.
pub(crate) fn cards(session: &Session, zone: &str, owner: &str) -> Vec<String> {
    let cards = session.zone(zone, Some(owner)).unwrap().cards;
    let mut ids: Vec<_> = cards.iter().map(|card| card.id.to_string()).collect();
    ids.sort();
    ids
}

pub(crate) fn count(session: &Session, zone: &str, owner: &str) -> u32 {
    session.zone(zone, Some(owner)).unwrap().count
}

pub(crate) fn active(session: &Session) -> String {
    session.encounter().unwrap().active.to_string()
}

/// What the host has sent to the peer.
pub(crate) fn received(table: &Table, peer: PeerId) -> Vec<String> {
    let own = table.packets.iter().filter(|(to, _)| *to == peer);
    own.map(|(_, packet)| String::from_utf8(packet.clone()).unwrap()).collect()
}

/// A match's save with its payload edited, and a checksum to match.
pub(crate) fn tampered_match(save: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut payload = crate::run_support::payload(save);
    edit(&mut payload);
    let payload = payload.to_string();
    let checksum = blake3::hash(payload.as_bytes()).to_string();
    json!({ "format": "cardwright-match", "version": 1, "checksum": checksum, "payload": payload }).to_string()
}
