//! Joining a match, leaving it and coming back.

use cardwright_core::network::Client;
use cardwright_core::{Command, ErrorCode};
use serde_json::{Value, json};

use crate::seat_support::*;

fn asking(name: &str, key: &str, value: Value) -> Value {
    let mut request = Table::ticket(name);
    request[key] = value;
    request
}

fn presence(table: &Table) -> Value {
    json!(table.host.roster().seats)
}

#[test]
fn the_match_begins_once_every_seat_is_taken() {
    let mut table = lobby(&MATCH, json!({}));
    table.join(5, asking("ann", "seat", json!("south"))).unwrap();
    assert_eq!(
        (presence(&table), table.host.session().is_none()),
        (json!({ "north": "free", "south": "present" }), true)
    );
    assert_eq!(table.send(5, &table.unchecked(5, &Command::EndTurn)), Err(ErrorCode::SeatUnavailable));
    for request in [asking("bob", "seat", json!("south")), asking("bob", "seat", json!("east"))] {
        assert_eq!(table.join(6, request), Err(ErrorCode::SeatUnavailable));
    }
    assert_eq!(table.join(6, json!({ "ticket": "short" })), Err(ErrorCode::InvalidPacket));
    table.join(6, Table::ticket("bob")).unwrap();
    assert_eq!(json!([5, 6].map(|peer| table.seat(peer).id())), json!(["south", "north"]));
    assert_eq!(&*table.client(5).roster().seat, "south");
}

#[test]
fn a_seat_that_is_left_before_the_start_is_free_again() {
    let mut table = lobby(&MATCH, json!({}));
    table.join(5, Table::ticket("ann")).unwrap();
    let leave = table.client(5).leave();
    table.send(5, &leave).unwrap();
    assert_eq!(presence(&table), json!({ "north": "free", "south": "free" }));
}

#[test]
fn one_peer_gets_one_seat() {
    let mut table = lobby(&MATCH, json!({}));
    table.join(5, Table::ticket("ann")).unwrap();
    assert_eq!(table.join(5, Table::ticket("bob")), Err(ErrorCode::SeatUnavailable));
    assert_eq!(table.join(5, watching()), Err(ErrorCode::SeatUnavailable));
    assert_eq!(presence(&table), json!({ "north": "present", "south": "free" }));
}

#[test]
fn other_content_or_another_protocol_is_refused() {
    let mut table = lobby(&MATCH, json!({}));
    let join = |content| Client::new(content, serde_json::from_value(Table::ticket("ann")).unwrap()).join();
    let mut later: Value = serde_json::from_slice(&join(&MATCH)).unwrap();
    later["join"]["protocol"] = json!(1000);
    for packet in [join(&INTRIGUE), later.to_string().into_bytes()] {
        assert_eq!(table.send(5, &packet), Err(ErrorCode::ContentMismatch));
    }
    assert_eq!(presence(&table), json!({ "north": "free", "south": "free" }));
}

#[test]
fn only_the_same_ticket_takes_a_seat_back() {
    let mut table = begun(&MATCH, json!({}));
    let hand = cards(table.seat(NORTH).view(), "hand", "north");
    table.host.disconnect(NORTH);
    table.deliver();
    assert_eq!(json!(table.client(SOUTH).roster().seats), json!({ "north": "away", "south": "present" }));
    assert_eq!(table.send(NORTH, &table.unchecked(NORTH, &Command::EndTurn)), Err(ErrorCode::SeatUnavailable));
    // The peer's number proves nothing, since a transport may give it to another.
    for request in [Table::ticket("eve"), asking("eve", "seat", json!("north"))] {
        assert_eq!(table.join(NORTH, request), Err(ErrorCode::SeatUnavailable));
        assert!(table.client(NORTH).seat().is_none());
    }
    table.join(8, Table::ticket("north")).unwrap();
    assert_eq!(
        (cards(table.seat(8).view(), "hand", "north"), &table.events[&8][0]["type"]),
        (hand, &json!("state_reset"))
    );
    assert_eq!(table.give(8, &Command::EndTurn), Ok(()));
}

#[test]
fn a_ticket_moves_its_seat_from_a_connection_that_hangs() {
    let mut table = begun(&MATCH, json!({}));
    table.join(8, Table::ticket("north")).unwrap();
    assert_eq!(table.give(NORTH, &Command::EndTurn), Err(ErrorCode::SeatUnavailable));
    let told = received(&table, NORTH).len();
    table.give(8, &Command::EndTurn).unwrap();
    assert_eq!(received(&table, NORTH).len(), told);
}

#[test]
fn spectators_see_no_hand_and_are_limited_in_number() {
    let mut table = begun(&MATCH, json!({ "maxSpectators": 1 }));
    let view = table.seat(WATCHER).view();
    assert!(view.zones().iter().all(|zone| zone.cards.is_empty()));
    assert_eq!([count(view, "hand", "north"), count(view, "draw", "south")], [4, 26]);
    assert_eq!(table.join(8, watching()), Err(ErrorCode::SeatUnavailable));
    table.host.disconnect(WATCHER);
    assert_eq!(table.join(8, watching()), Ok(()));
}

#[test]
fn the_host_checks_each_deck() {
    let mut table = lobby(&INTRIGUE, json!({}));
    for illegal in [
        deck(&["soldier", "snare"]),
        deck(&["soldier", "soldier", "soldier"]),
        deck(&["king", "king", "soldier"]),
        deck(&["face_down", "king", "soldier"]),
        deck(&["dragon", "king", "soldier"]),
        json!({ "groups": {} }),
    ] {
        assert_eq!(
            table.join(NORTH, asking("north", "deck", illegal.clone())),
            Err(ErrorCode::InvalidDeck),
            "{illegal}"
        );
        assert_eq!(presence(&table), json!({ "north": "free", "south": "free" }));
    }
    let own = asking("north", "deck", deck(&["soldier", "king", "soldier"]));
    assert_eq!(lobby(&INTRIGUE, json!({ "allowsDecks": false })).join(NORTH, own.clone()), Err(ErrorCode::InvalidDeck));
    table.join(NORTH, own).and(table.join(SOUTH, Table::ticket("south"))).unwrap();
    assert_eq!(cards(table.seat(NORTH).view(), "hand", "north"), ["king", "soldier", "soldier"]);
    assert_eq!(count(table.session(), "draw", "south"), 19 - 3);
}
