//! Pages, their options and how they turn out.

use cardwright_core::{Command, ErrorCode, Session};
use serde_json::{Value, json};

use crate::run_support::*;

fn game(options: Value) -> cardwright_core::Content {
    small_game(json!({ "resources": { "gold": { "persistent": true, "defaultCurrent": 0 } },
        "actions": { "prize": { "actionType": "RUN", "effects": [{ "gain": "gold", "amount": 100 }] } },
        "stories": { "tale": { "displayName": "Tale", "text": "First", "options": options } },
        "run": { "resources": { "gold": { "current": 10 } }, "course": [{ "storyId": "tale" }, { "encounterId": "cellar" }] } }))
}

fn opened(content: &cardwright_core::Content, seed: u64) -> Session {
    let mut session = Session::start(content, "run", seed).unwrap();
    submit_all(&mut session, [advance(0)]);
    session
}

fn page(session: &Session) -> Option<String> {
    session.course().unwrap().story.map(|story| format!("{}: {}", story.name, story.text))
}

#[test]
fn an_option_has_its_cost_and_its_condition() {
    let pay =
        |amount: u32| json!({ "label": "Pay", "costs": { "costs": [{ "resourceId": "gold", "amount": amount }] } });
    let mut session = opened(&game(json!([pay(11), { "label": "No", "condition": "0" }, pay(4)])), 1);
    assert_eq!(page(&session).unwrap(), "Tale: First");
    assert_refused(&mut session, &advance(0), ErrorCode::CannotAfford);
    assert_refused(&mut session, &advance(1), ErrorCode::ConditionFailed);
    submit_all(&mut session, [advance(2)]);
    assert_eq!((resource(&session, "hero", "gold"), page(&session), session.course().unwrap().stop), (6.0, None, 1));
}

#[test]
fn a_story_whose_options_are_all_refused_can_be_passed() {
    let mut session = opened(&game(json!([{ "label": "No", "condition": "0" }])), 1);
    assert_eq!(session.legal_commands(), [advance(1)]);
    submit_all(&mut session, [advance(1)]);
    assert_eq!(session.course().unwrap().stop, 1);
}

#[test]
fn it_goes_on_after_its_fight_is_won() {
    let option = json!({ "label": "Fight", "encounterId": "cellar", "then": ["prize"], "page": { "text": "After" } });
    let mut session = opened(&game(json!([option])), 1);
    submit_all(&mut session, [advance(0), advance(0), Command::CONCEDE, Command::Retry, advance(0), strike(1)]);
    session = reloaded(&session);
    submit_all(&mut session, [advance(0)]);
    assert_eq!((resource(&session, "hero", "gold"), page(&session).unwrap()), (110.0, "Tale: After".to_owned()));
    submit_all(&mut session, [advance(0)]);
    assert_eq!(session.course().unwrap().stop, 1);
}

#[test]
fn outcomes_come_by_weight_and_a_preview_gives_their_odds() {
    let win = json!({ "weight": 3, "effects": [{ "gain": "gold", "amount": 8 }], "page": { "text": "Won" } });
    let content = game(json!([{ "label": "Bet", "outcomes": [win, {}] }]));
    let mut wins = 0;
    for seed in 0..400 {
        let mut session = opened(&content, seed);
        submit_all(&mut session, [advance(0)]);
        let has_won = page(&session).is_some();
        assert_eq!(resource(&session, "hero", "gold"), if has_won { 18.0 } else { 10.0 });
        wins += i32::from(has_won);
    }
    assert!((wins - 300).abs() < 30, "{wins}");
    let preview = json!(opened(&content, 0).preview(&advance(0)));
    assert_eq!(
        (&preview["certain"], &preview["actors"]["hero"]["resources"]["gold"]["mean"]),
        (&json!(false), &json!(16.0)),
        "{preview}"
    );
}

#[test]
fn one_that_cannot_end_is_refused() {
    let content = game(json!([{ "label": "Again", "storyId": "tale" }]));
    assert!(content.problems()[0].message.contains("never ends"));
}
