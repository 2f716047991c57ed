//! Single secrets: north does one of two things, and the others are sent the same packets.

use cardwright_core::Command;
use serde_json::json;

use super::secrecy::difference;
use crate::seat_support::*;

/// What south and the spectator are sent while north does this.
fn overheard(mut table: Table, act: impl FnOnce(&mut Table)) -> [Vec<String>; 2] {
    act(&mut table);
    [SOUTH, WATCHER].map(|peer| received(&table, peer))
}

#[test]
fn an_answer_that_is_held_stays_secret_and_so_does_its_length() {
    let [none, two] = [0, 2].map(|picks| {
        overheard(begun(&INTRIGUE, json!({})), |table| {
            let hand = table.seat(NORTH).view().pending_choice().unwrap().candidates;
            hand[..picks].iter().for_each(|pick| table.give(NORTH, &Command::Pick { pick: *pick }).unwrap());
            table.give(NORTH, &Command::Confirm).unwrap();
        })
    });
    assert!(none == two, "{}", difference(&none[0], &two[0]));
}

#[test]
fn the_card_that_is_discovered_stays_secret() {
    let [first, last] = [0, 2].map(|pick| {
        overheard(with_hands(["invent", "snare", "snare"], ["soldier", "soldier", "king"]), |table| {
            play(table, NORTH, "invent");
            table.give(NORTH, &Command::Pick { pick }).unwrap();
            assert_eq!(count(table.session(), "hand", "north"), 3);
        })
    });
    assert!(first == last, "{}", difference(&first[0], &last[0]));
}

#[test]
fn a_selection_from_the_hand_stays_secret() {
    let [king, snare] = ["king", "snare"].map(|id| {
        overheard(with_hands(["stash", "king", "snare"], ["soldier", "soldier", "king"]), |table| {
            let [stash, kept] = ["stash", id].map(|id| in_hand(table, NORTH, id));
            table.give(NORTH, &Command::play(stash, [""; 0]).selecting([kept])).unwrap();
            let played = table.events[&NORTH].iter().find(|event| event["type"] == "card_played").unwrap();
            assert_eq!(played["selection"][0]["id"], id);
        })
    });
    assert!(king == snare, "{}", difference(&king[0], &snare[0]));
}

#[test]
fn a_trigger_of_a_card_in_hand_is_told_only_to_its_owner() {
    let [sleeper, king] = [("sleeper", 8), ("king", 2)].map(|(id, cost)| {
        overheard(with_hands([id, "snare", "snare"], ["soldier", "soldier", "king"]), |table| {
            table.give(NORTH, &Command::EndTurn).unwrap();
            let card = table.seat(NORTH).view().card(in_hand(table, NORTH, id), None).unwrap();
            let is_told = table.events[&NORTH].iter().any(|event| event["cause"]["id"] == id);
            assert_eq!((card.cost_text, is_told), (cost.to_string(), id == "sleeper"));
        })
    });
    assert!(sleeper == king, "{}", difference(&sleeper[0], &king[0]));
}

#[test]
fn a_history_does_not_tell_what_was_drawn_or_played_face_down() {
    // Only the refuge has the tag that the histories count.
    let [refuge, snare] = ["refuge", "snare"].map(|id| {
        overheard(with_hands([id, "soldier", "soldier"], ["omen", "soldier", "soldier"]), |table| {
            play(table, NORTH, id)
        })
    });
    assert!(refuge == snare, "{}", difference(&refuge[0], &snare[0]));
}

#[test]
fn a_card_cannot_be_followed_through_a_hand() {
    let mut table = with_hands(["soldier", "recall", "snare"], ["soldier", "soldier", "king"]);
    let on_board = |table: &Table| table.seat(SOUTH).view().zone("board", Some("north")).unwrap().cards[0].instance;
    play(&mut table, NORTH, "soldier");
    let (first, unit) = (on_board(&table), table.session().actors().into_iter().find(|actor| !actor.is_hero).unwrap());
    table.give(NORTH, &Command::play(in_hand(&table, NORTH, "recall"), [&*unit.id])).unwrap();
    assert!(table.seat(SOUTH).view().card(first, None).is_err());
    table.give(NORTH, &Command::EndTurn).and(table.give(SOUTH, &Command::EndTurn)).unwrap();
    play(&mut table, NORTH, "soldier");
    assert_ne!(on_board(&table), first);
}
