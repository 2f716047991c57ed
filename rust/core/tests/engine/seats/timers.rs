//! The time that a seat has for its turn.

use cardwright_core::Command;
use serde_json::json;

use crate::seat_support::*;

#[test]
fn a_turn_ends_when_its_time_is_up_whether_or_not_its_player_is_there() {
    let mut table = begun(&MATCH, json!({ "turnSeconds": 30 }));
    table.tick(29.0);
    assert_eq!((active(table.session()), table.host.seconds_left()), ("north".to_owned(), Some(1.0)));
    // Coming back buys no time.
    table.join(NORTH, Table::ticket("north")).unwrap();
    assert_eq!(table.client(NORTH).seconds_left(), Some(1.0));
    table.tick(1.0);
    assert_eq!(active(table.seat(SOUTH).view()), "south");
    assert_eq!(table.client(SOUTH).seconds_left(), Some(30.0));
    table.host.disconnect(SOUTH);
    // However late the host is, the next turn has all its time.
    table.tick(1000.0);
    assert_eq!((active(table.seat(NORTH).view()), table.host.seconds_left()), ("north".to_owned(), Some(30.0)));
    [f64::NAN, -5.0].into_iter().for_each(|seconds| table.tick(seconds));
    assert_eq!(table.host.seconds_left(), Some(30.0));
}

#[test]
fn without_a_limit_a_turn_never_ends() {
    let mut table = begun(&MATCH, json!({}));
    table.tick(1e9);
    assert_eq!((active(table.session()), table.host.seconds_left()), ("north".to_owned(), None));
}

#[test]
fn a_late_mulligan_keeps_the_picks_so_far() {
    let mut table = begun(&INTRIGUE, json!({ "turnSeconds": 10 }));
    let pick = table.seat(SOUTH).view().pending_choice().unwrap().candidates[0];
    table.give(SOUTH, &Command::Pick { pick }).unwrap();
    table.tick(10.0);
    let returned = table.events[&WATCHER].iter().filter(|event| event["from"] == "hand" && event["to"] == "draw");
    assert_eq!(returned.map(|event| &event["from_owner"]).collect::<Vec<_>>(), ["south"]);
    assert_eq!((json!(table.session().awaited_seats()), table.host.seconds_left()), (json!(["north"]), Some(10.0)));
}

#[test]
fn a_seat_is_not_charged_for_the_others_answer() {
    let decks = json!({ "north": deck(&["extort", "snare", "snare"]), "south": deck(&["soldier", "soldier", "king"]) });
    let mut table = begun(&INTRIGUE, json!({ "turnSeconds": 10, "start": { "decks": decks } }));
    table.give(NORTH, &Command::Confirm).and(table.give(SOUTH, &Command::Confirm)).unwrap();
    table.tick(4.0);
    play(&mut table, NORTH, "extort");
    table.tick(10.0);
    assert_eq!(count(table.session(), "discard", "south"), 1);
    assert_eq!((active(table.session()), table.host.seconds_left()), ("north".to_owned(), Some(6.0)));
}
