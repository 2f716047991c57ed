//! Questions that go to a seat out of turn, or to several at once.

use cardwright_core::{Command, ErrorCode};
use serde_json::json;

use crate::run_support::{resource, variant};
use crate::seat_support::*;

const SOUTHS_HAND: [&str; 3] = ["soldier", "soldier", "king"];

#[test]
fn a_choice_goes_to_the_seat_that_must_answer() {
    let mut table = with_hands(["extort", "snare", "snare"], SOUTHS_HAND);
    play(&mut table, NORTH, "extort");
    assert_eq!(json!(table.seat(NORTH).awaited_seats()), json!(["south"]));
    assert_eq!([NORTH, WATCHER].map(|peer| table.seat(peer).view().pending_choice()), [None, None]);
    let choice = table.seat(SOUTH).view().pending_choice().unwrap();
    assert_eq!((&*choice.seat, choice.candidates.len(), choice.can_cancel), ("south", 3, false));

    let king = Command::Pick { pick: in_hand(&table, SOUTH, "king") };
    for command in [king.clone(), Command::Cancel, Command::EndTurn] {
        assert_eq!(table.send(NORTH, &table.unchecked(NORTH, &command)), Err(ErrorCode::NotYourTurn));
    }
    for (command, code) in [(Command::Cancel, ErrorCode::AlreadyRevealed), (Command::EndTurn, ErrorCode::ChoicePending)]
    {
        assert_eq!(table.send(SOUTH, &table.unchecked(SOUTH, &command)), Err(code));
    }
    table.give(SOUTH, &king).unwrap();
    assert_eq!(cards(table.seat(NORTH).view(), "discard", "south"), ["king"]);
    assert_eq!(json!(table.seat(SOUTH).awaited_seats()), json!(["north"]));
}

#[test]
fn a_mulligan_is_answered_by_both_at_once_in_either_order() {
    let hashes = [[NORTH, SOUTH], [SOUTH, NORTH]].map(|[first, second]| {
        let mut table = begun(&INTRIGUE, json!({}));
        assert_eq!(json!(table.seat(WATCHER).awaited_seats()), json!(["north", "south"]));
        // North replaces one card, and south two.
        let answer = |peer| {
            let hand = table.seat(peer).view().pending_choice().unwrap().candidates;
            let cards = table.seat(peer).view().zone("hand", None).unwrap().cards;
            assert!(cards.iter().map(|card| &card.instance).eq(&hand), "the candidates are in the hand's order");
            Command::Choose { picks: hand[..peer as usize].to_vec() }
        };
        // The second answer is on its way before its seat hears of the first.
        let [early, late] = [first, second].map(|peer| table.unchecked(peer, &answer(peer)));
        let before = table.session().state_hash();
        table.send(first, &early).unwrap();
        assert_eq!((table.seat(first).is_awaited(), table.session().state_hash()), (false, before));
        assert_eq!(table.send(first, &table.unchecked(first, &Command::Confirm)), Err(ErrorCode::NotYourTurn));
        table.send(second, &late).unwrap();

        let returned = table.events[&WATCHER].iter().filter(|event| event["from"] == "hand" && event["to"] == "draw");
        assert_eq!(returned.map(|event| &event["from_owner"]).collect::<Vec<_>>(), ["north", "south", "south"]);
        assert_eq!(["north", "south"].map(|owner| count(table.session(), "hand", owner)), [4, 3]);
        table.session().state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_card_asks_both_at_once_and_cannot_then_be_taken_back() {
    for [first, second] in [[NORTH, SOUTH], [SOUTH, NORTH]] {
        let mut table = with_hands(["parley", "snare", "snare"], SOUTHS_HAND);
        play(&mut table, NORTH, "parley");
        table.give(first, &Command::Pick { pick: first as u32 - 1 }).unwrap();
        assert_eq!(table.give(second, &Command::Cancel), Err(ErrorCode::AlreadyRevealed));
        table.give(second, &Command::Pick { pick: second as u32 - 1 }).unwrap();
        assert_eq!(["north", "south"].map(|hero| resource(table.session(), hero, "block")), [1.0, 2.0]);
    }
}

#[test]
fn a_seat_takes_back_a_question_that_has_shown_it_nothing() {
    let content = variant("intrigue", |all| all["cards"]["extort"]["effects"] = json!([{ "discard": 1 }]));
    let decks = json!({ "north": deck(&["extort", "snare", "king"]), "south": deck(&SOUTHS_HAND) });
    let mut table = begun(&content, json!({ "start": { "decks": decks } }));
    table.give(NORTH, &Command::Confirm).and(table.give(SOUTH, &Command::Confirm)).unwrap();
    let before = table.session().state_hash();
    play(&mut table, NORTH, "extort");
    let preview = table.seat(NORTH).preview(&Command::Pick { pick: in_hand(&table, NORTH, "king") });
    assert!(preview.events.iter().any(|event| json!(event)["card"]["id"] == "king"), "{preview:?}");
    table.give(NORTH, &Command::Cancel).unwrap();
    assert_eq!((table.session().state_hash(), resource(table.seat(SOUTH).view(), "north", "mana")), (before, 2.0));
}
