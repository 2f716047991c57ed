//! Decks for a match: copy limits, sideboards and codes.

use cardwright_core::deck::Loadout;
use cardwright_core::{Command, ErrorCode, Session, StartOptions};
use serde_json::json;

use crate::seat_support::*;

fn loadout(deck: &[&str], side: &[&str]) -> Loadout {
    serde_json::from_value(json!({ "groups": { "deck": { "cards": deck }, "side": { "cards": side } } })).unwrap()
}

fn start(deck: &Loadout) -> Result<Session, ErrorCode> {
    let options: StartOptions = serde_json::from_value(json!({ "decks": { "north": deck } })).unwrap();
    Session::start_with(&INTRIGUE, "match", 1, &options).map_err(|error| error.code)
}

#[test]
fn copies_are_counted_across_groups() {
    for (side, card) in [("soldier", "soldier"), ("king", "king")] {
        let deck = loadout(&["soldier", "soldier", "king"], &[side]);
        let problems = INTRIGUE.deck("match").unwrap().with_loadout(deck.clone()).problems();
        let found = problems.iter().find(|problem| problem.code == "too_many_copies");
        assert_eq!(found.map(|problem| (&*problem.group, problem.card.as_deref())), Some(("side", Some(card))));
        assert_eq!(start(&deck).err(), Some(ErrorCode::InvalidDeck));
    }
}

#[test]
fn a_draft_takes_any_card_up_to_its_limit() {
    let mut draft = INTRIGUE.deck("match").unwrap().with_loadout(loadout(&["soldier", "king", "snare"], &[]));
    // The run's own deck has no `parley`.
    for (group, card) in [("deck", "parley"), ("side", "parley"), ("deck", "soldier")] {
        assert_eq!(draft.add(group, &card.into()), Ok(()), "{card}");
    }
    for card in ["parley", "king", "soldier"] {
        assert_eq!(draft.add("deck", &card.into()).map_err(|problem| problem.code), Err("too_many_copies"), "{card}");
    }
    assert!(draft.check().is_ok() && start(draft.loadout()).is_ok());
}

#[test]
fn a_sideboard_is_not_dealt() {
    let mut session = start(&loadout(&["soldier", "king", "snare"], &["soldier", "fetch"])).unwrap();
    session.submit(&Command::start_encounter("match")).unwrap();
    assert_eq!(cards(&session, "hand", "north"), ["king", "snare", "soldier"]);
    assert_eq!(count(&session, "draw", "north"), 0);
}

#[test]
fn a_code_gives_back_its_deck_in_whatever_order_that_was_built() {
    let sorted = loadout(&["king", "soldier", "soldier", "é"], &["fetch"]);
    let code = loadout(&["soldier", "é", "king", "soldier"], &["fetch"]).to_code();
    assert_eq!((&code, Loadout::from_code(&code)), (&sorted.to_code(), Ok(sorted)));
    assert!(
        code.starts_with("deck1_") && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    );
    let module: Loadout = serde_json::from_value(json!({ "groups": { "spells": { "module": "fire" } } })).unwrap();
    assert_eq!(Loadout::from_code(&module.to_code()), Ok(module));
}

#[test]
fn a_code_may_be_pasted_with_white_space() {
    let deck = loadout(&["king", "soldier", "soldier"], &[]);
    let code = deck.to_code();
    let (head, tail) = code.split_at(20);
    for pasted in [format!("  {code}\n"), format!("{head}\r\n\t{tail}"), format!("\u{feff}{head}\u{a0}{tail} ")] {
        assert_eq!(Loadout::from_code(&pasted).as_ref(), Ok(&deck), "{pasted:?}");
    }
}

#[test]
fn a_damaged_or_oversized_code_is_refused() {
    let code = loadout(&["king", "soldier", "soldier"], &["fetch"]).to_code();
    let cut = (0..code.len()).map(|length| code[..length].to_owned());
    let mistyped = (0..code.len())
        .map(|at| format!("{}{}{}", &code[..at], if &code[at..=at] == "A" { "B" } else { "A" }, &code[at + 1..]));
    let oversized = [format!("{code}{}", " ".repeat(64 << 10)), loadout(&["soldier"; 513], &[]).to_code()];
    for damaged in cut.chain(mistyped).chain(oversized).chain([code.repeat(2)]) {
        assert_eq!(
            Loadout::from_code(&damaged).map_err(|error| error.code),
            Err(ErrorCode::InvalidDeck),
            "{damaged:.80}"
        );
    }
    assert!(Loadout::from_code(&loadout(&["soldier"; 512], &[]).to_code()).is_ok());
}
