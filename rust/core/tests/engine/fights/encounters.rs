//! The odds of an AI's moves, and what a game sees of a fight.

use cardwright_core::{Command, ErrorCode, Session};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};

/// The first letter of each action that `foe` announces.
fn intents(ai: Value, turns: usize) -> String {
    let actions = json!({ "a": {}, "b": {}, "c": {} });
    let mut session =
        fight(&content(json!({ "cards": {}, "actions": actions, "entities": { "foe": { "ai": ai } } })), 1);
    let next = |_| {
        let action = session.actor("foe").unwrap().intent.unwrap().action.to_string();
        session.submit_silently(&Command::EndTurn).unwrap();
        action
    };
    (0..turns).map(next).collect()
}

#[test]
fn weighted_moves_come_in_proportion_among_the_highest_priority() {
    let moves = json!([{ "actionId": "a", "weight": 3 }, "b", { "actionId": "c", "weight": 99, "priority": -1 }]);
    let seen = intents(json!({ "strategy": "Weighted", "moves": moves }), 2000);
    // 1,500 are expected, with a standard deviation of 19.4.
    assert!((1420..=1580).contains(&seen.matches('a').count()) && !seen.contains('c'));
}

#[test]
fn a_weighted_move_never_passes_its_limit_in_a_row() {
    let moves =
        json!([{ "actionId": "a", "weight": 9, "maxConsecutive": 2 }, { "actionId": "b", "maxConsecutive": 1 }]);
    let seen = intents(json!({ "strategy": "Weighted", "opening": ["c"], "moves": moves }), 300);
    assert!(seen.contains("aa") && !seen.contains("aaa") && !seen.contains("bb") && seen.rfind('c') == Some(0));
}

fn armed() -> Session {
    let strike = json!({ "tags": ["attack"], "charges": 1, "effects": [{ "type": "DAMAGE", "flatValue": 4 }] });
    let entities = json!({ "hero": { "abilities": ["strike"] } });
    fight(&content(json!({ "cards": { "test": {} }, "actions": { "strike": strike }, "entities": entities })), 1)
}

#[test]
fn abilities_are_listed_between_plays_and_ending_the_turn_and_can_be_previewed() {
    let mut session = armed();
    let [first, second] = ["foe", "second"].map(|target| Command::use_action("strike", [target]));
    let card = Command::play(1, [""; 0]);
    assert_eq!(session.legal_commands(), [card.clone(), first, second.clone(), Command::EndTurn]);
    assert_eq!(session.preview(&second).actors["second"].resources["health"].mean, 6.0);
    session.submit(&second).unwrap();
    assert_eq!(session.legal_commands(), [card, Command::EndTurn]);
}

/// The hero never gets another turn. Each of the foe's ends with `triggers` triggers of `hits` hits.
fn unattended(triggers: usize, hits: usize) -> Session {
    let eight = json!({ "type": "DAMAGE", "flatValue": 0, "repeat": hits / 8 });
    let trigger = json!({ "boundary": "EndActivation", "effects": vec![eight; 8] });
    let faint = json!({ "boundary": "StartActivation", "condition": "round > 1", "effects": [{ "type": "END_TURN" }] });
    let definitions = json!({ "cards": {},
        "status-effects": { "faint": { "triggers": [faint] }, "restless": { "triggers": vec![trigger; triggers] } },
        "entities": { "hero": { "statuses": { "faint": 1 } }, "foe": { "statuses": { "restless": 1 } } } });
    fight(&content(definitions), 1)
}

#[test]
fn a_fight_that_nobody_attends_is_a_draw_after_1000_rounds_or_250_000_steps() {
    // At 20,480 steps a round and a few more, the thirteenth passes the mark.
    for (mut session, rounds) in [(unattended(1, 8), 1000), (unattended(10, 2048), 13)] {
        session.submit_silently(&Command::EndTurn).unwrap();
        let fight = json!(session.encounter());
        assert_eq!((&fight["outcome"], &fight["round"]), (&json!("draw"), &json!(rounds)));
    }
}

#[test]
fn a_command_of_over_500_000_steps_fails_whole_although_the_mode_skips_failures() {
    let mut session = unattended(250, 2048);
    let before = session.state_hash();
    let error = session.submit_silently(&Command::EndTurn).unwrap_err();
    assert_eq!(error.code, ErrorCode::LimitExceeded);
    assert_eq!(error.message, "the command took more than 500000 steps, and had come to `restless`");
    assert_eq!(session.state_hash(), before);
    session.submit(&Command::CONCEDE).unwrap();
}

#[test]
fn triggers_that_an_event_wakes_count_against_the_command_even_if_they_do_not_run() {
    // 2,048 hits wake 200 triggers each, or 250.
    for (triggers, fits) in [(200, true), (250, false)] {
        let trigger = json!({ "on": "ImpactReceived", "condition": "round > 1", "effects": [{ "type": "END_TURN" }] });
        let mut definitions = card(vec![json!({ "type": "DAMAGE", "flatValue": 0, "repeat": 256 }); 8].into());
        definitions["status-effects"] = json!({ "alert": { "triggers": vec![trigger; triggers] } });
        definitions["entities"] = json!({ "foe": { "statuses": { "alert": 1 } } });
        let mut session = fight(&content(definitions), 1);
        assert_eq!(session.submit_silently(&play(&session)).is_ok(), fits);
    }
}
