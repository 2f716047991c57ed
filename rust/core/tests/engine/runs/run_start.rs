//! Content without an error can start each of its runs.

use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, ErrorCode, Session, StartOptions};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};

fn with_relic(effects: Value) -> Content {
    small_game(json!({ "relics": { "gift": { "triggers": [{ "on": "Gained", "effects": effects }] } },
        "modifiers": { "hard": {} },
        "run": { "startingRelics": ["gift"], "course": [{ "encounterId": "cellar" }] } }))
}

fn asks_twice() -> Content {
    let remove = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "remove" });
    with_relic(json!([remove, remove]))
}

fn problems(content: &Content) -> Vec<(&str, &str, bool)> {
    content.problems().iter().map(|problem| (problem.code, &*problem.path, problem.is_error())).collect()
}

#[test]
fn a_run_starts_with_the_question_of_its_starting_relic() {
    let mut options = StartOptions::default();
    options.modifiers.insert("hard".into(), 2);
    let mut session = Session::start_with(&asks_twice(), "run", 1, &options).unwrap();
    let first = session.state_hash();
    assert_eq!(session.legal_commands(), [1, 2, 3].map(|pick| Command::Pick { pick }));
    for refused in [Command::Cancel, advance(0)] {
        assert_refused(&mut session, &refused, ErrorCode::ChoicePending);
    }
    for pick in [2, 1] {
        let restored = reloaded(&session);
        assert_eq!(
            (restored.state_hash(), restored.verify_journal()),
            (session.state_hash(), session.verify_journal())
        );
        session = restored;
        submit_all(&mut session, [Command::Pick { pick }]);
    }
    let mut session = reloaded(&session);
    assert_eq!((instances(&session, "collection"), session.run_view().commands), (vec![3], 0));
    assert_eq!(session.actor("hero").unwrap().statuses.iter().map(|own| own.stacks).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(Session::replay(&session.save_text()).unwrap(), Ok(2));
    session.undo(false).unwrap();
    assert_eq!((session.state_hash(), session.undo(true).unwrap_err().code), (first, ErrorCode::NothingToUndo));
}

#[test]
fn every_bot_answers_the_start_of_a_simulated_run_or_fight() {
    for (bot, encounter) in
        [Bot::Random, Bot::Greedy, Bot::Search].into_iter().flat_map(|bot| [(bot, None), (bot, Some("cellar"))])
    {
        let played = summary(&asks_twice(), &settings(encounter, bot, 1), 4);
        assert_eq!((played.wins, played.faulty_fights), (4, 0), "{bot}");
    }
}

#[test]
fn a_rule_that_fails_as_the_run_starts_is_skipped_with_a_warning() {
    let content = with_relic(json!([{ "type": "DAMAGE", "formulaValue": "1 / round" }]));
    assert_eq!(problems(&content), [("start_fails", "$.run", false)]);
    assert_eq!(&*start(&content).actor("hero").unwrap().statuses[0].id, "gift");
}

#[test]
fn a_run_that_cannot_start_is_an_error_in_its_content() {
    let group = json!({ "groupId": "main", "minimum": 4, "maximum": 4, "allowDuplicateDefinitions": true,
        "cardIds": ["jab"], "startingCardIds": vec!["jab"; 4] });
    let content = small_game(json!({ "run": { "modeId": "own" },
        "deck-composition-policies": { "kit": { "editWindows": ["OutsideCombat"], "groups": [group] } },
        "modes": { "own": { "extends": "standard.composed", "deckCompositionPolicyId": "kit" } } }));
    assert_eq!(problems(&content), [("start_fails", "$.run", true)]);
    assert!(content.problems()[0].message.contains("no spare copy of jab"), "{}", content.problems()[0]);
}
