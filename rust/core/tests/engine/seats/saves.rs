//! A match across a restart of its host.

use cardwright_core::network::Match;
use cardwright_core::{Command, ErrorCode};
use cardwright_stress::Dice;
use serde_json::json;

use crate::run_support::payload;
use crate::seat_support::*;
use crate::support::repository_path;

/// Each has three cards. North has chosen to replace its king, south has yet to answer, and 4 of 10 seconds are gone.
fn in_mid_mulligan() -> Table {
    let decks = json!({ "north": deck(&["king", "snare", "snare"]), "south": deck(&["soldier", "soldier", "recall"]) });
    let mut table = begun(&INTRIGUE, json!({ "turnSeconds": 10, "start": { "decks": decks } }));
    table.give(NORTH, &Command::Choose { picks: vec![in_hand(&table, NORTH, "king")] }).unwrap();
    table.tick(4.0);
    table
}

fn finish_mulligan(save: &str) {
    let host = Match::restore(save, None).unwrap();
    assert_eq!(
        (json!(host.roster().seats), host.seconds_left()),
        (json!({ "north": "away", "south": "away" }), Some(6.0))
    );
    let mut table = Table::around(&host.session().unwrap().content().clone(), host);
    assert_eq!(table.join(NORTH, Table::ticket("eve")), Err(ErrorCode::SeatUnavailable));
    let mut table = table.seated();
    assert_eq!(json!(table.seat(NORTH).awaited_seats()), json!(["south"]));
    assert_eq!(cards(table.seat(SOUTH).view(), "hand", "south"), ["recall", "soldier", "soldier"]);
    table.give(SOUTH, &Command::Confirm).unwrap();
    let returned = table.events[&NORTH].iter().filter(|event| event["from"] == "hand" && event["to"] == "draw");
    assert_eq!(returned.map(|event| &event["card"]["id"]).collect::<Vec<_>>(), ["king"]);
    assert_eq!(table.give(NORTH, &Command::EndTurn), Ok(()));
}

#[test]
fn a_save_in_mid_choice_keeps_held_answers_clocks_and_tickets() {
    let save = in_mid_mulligan().host.save_text().unwrap();
    assert!(!save.contains("the ticket of"));
    finish_mulligan(&save);
}

#[test]
fn a_save_of_format_1_opens() {
    finish_mulligan(&std::fs::read_to_string(repository_path("tests/fixtures/match/v1.json")).unwrap());
}

#[test]
fn a_restored_match_goes_on_as_the_original_does() {
    let mut table = lobby(&MATCH, json!({})).seated();
    let old = table.unchecked(NORTH, &Command::EndTurn);
    let mut dice = Dice::new(1);
    (0..15).for_each(|_| _ = table.play_any(&mut dice));
    let mut copy = restored(&MATCH, &table.host.save_text().unwrap()).seated();
    assert_eq!(copy.send(NORTH, &old), Err(ErrorCode::StaleCommand));
    let [one, other] = [&mut table, &mut copy].map(|table| {
        let mut dice = Dice::new(2);
        (0..10).for_each(|_| table.play_any(&mut dice).unwrap().1.unwrap());
        table.session().state_hash()
    });
    assert_eq!(one, other);
}

#[test]
fn a_damaged_or_later_save_is_refused() {
    assert_eq!(lobby(&MATCH, json!({})).host.save_text().unwrap_err().code, ErrorCode::SeatUnavailable);
    let save = in_mid_mulligan().host.save_text().unwrap();
    let code = |save: &str| Match::restore(save, Some(&INTRIGUE)).unwrap_err().code;
    for damaged in [
        save[..save.len() / 2].to_owned(),
        save.replace("turnSeconds", "turnSecondz"),
        payload(&save)["session"].as_str().unwrap().to_owned(),
        tampered_match(&save, |payload| payload["places"].as_array_mut().unwrap().truncate(1)),
        tampered_match(&save, |payload| payload["options"]["turnSeconds"] = json!(-1)),
    ] {
        assert_eq!(code(&damaged), ErrorCode::DamagedSave);
    }
    assert_eq!(code(&save.replace(r#""version":1}"#, r#""version":2}"#)), ErrorCode::NewerSave);
}
