//! Play, written down as a scenario.

use cardwright_core::package::MemoryFiles;
use cardwright_core::scenario::{self, Recording};
use cardwright_core::{Command, Content, Session};
use serde_json::json;

fn files(damage: u32, scenario: &str) -> MemoryFiles {
    let cards = json!({ "jab": { "cost": 1, "tags": ["attack"], "effects": [
        { "type": "DAMAGE", "flatValue": damage }, { "type": "APPLY_STATUS", "statusId": "weak" }] } });
    MemoryFiles::new([
        ("p/package.json", r#"{ "packageId": "p", "version": "1.0.0", "dependencies": ["standard"] }"#),
        ("p/cards.json", &cards.to_string()),
        ("p/entities.json", r#"{ "hero": {}, "cave rat": { "resources": { "health": 8 } } }"#),
        ("p/encounters.json", r#"{ "den": { "enemies": ["cave rat", "cave rat"] } }"#),
        ("p/runs.json", r#"{ "r": { "playerId": "hero", "startingCards": [{ "cardId": "jab", "count": 6 }] } }"#),
        ("p/tests/played.json", scenario),
    ])
}

#[test]
fn a_recorded_fight_passes_until_a_rule_changes() {
    let content = Content::open(&files(4, ""), "p");
    let mut session = Session::start(&content, "r", 5).unwrap();
    session.submit(&Command::start_encounter("den")).unwrap();
    while session.is_in_encounter() {
        // The first copy in hand, then the last, then the turn ends.
        let legal = session.legal_commands();
        let position = [legal.len() - 1, 0, legal.len().saturating_sub(2)][session.journal().len() % 3];
        session.submit(&legal[position]).unwrap();
    }
    let commands: Vec<_> = session.journal().into_iter().map(|entry| entry.command).collect();
    let recording = json!({ "name": "Rats", "package": "..", "run": "r", "seed": "5", "commands": commands });
    let text = serde_json::from_value::<Recording>(recording).unwrap().write(&content).unwrap();
    for part in [r#""play": "jab""#, r#""command": {"#, r#"weak.stacks":0"#, r#""expectOutcome": "victory""#] {
        assert!(text.contains(part), "{part} is not in {text}");
    }

    let report = &scenario::run(&files(4, &text), "p/tests/played.json")[0];
    assert!(report.passed, "{:?}\n{text}", report.problems);
    assert_eq!(report.state_hash, Some(session.state_hash()));
    assert!(!scenario::run(&files(5, &text), "p/tests/played.json")[0].passed);
}

#[test]
fn a_staged_fight_is_written_as_a_scenario_that_reaches_the_same_state() {
    let actors = json!([["hero", { "entity": "hero", "hand": ["jab"], "statuses": { "strength": 3 } }],
        ["z", { "entity": "cave rat" }], ["a", { "entity": "cave rat" }]]);
    let mut fields =
        json!({ "package": "..", "run": "r", "seed": "5", "stage": { "encounter": "den", "actors": actors } });
    let recording = |fields: &serde_json::Value| serde_json::from_value::<Recording>(fields.clone()).unwrap();
    let content = Content::open(&files(4, ""), "p");
    let mut session = recording(&fields).begin(&content).unwrap();
    assert_eq!(session.actors().iter().map(|actor| actor.id.to_string()).collect::<Vec<_>>(), ["hero", "z", "a"]);
    fields["commands"] = json!([session.legal_commands()[0]]);
    session.submit(&session.legal_commands()[0]).unwrap();

    let text = recording(&fields).write(session.content()).unwrap();
    assert!(text.contains(r#""z.resources.health.current":1"#), "{text}");
    let report = &scenario::run(&files(4, &text), "p/tests/played.json")[0];
    assert_eq!((&report.problems[..], report.line, &report.state_hash), (&[][..], 1, &Some(session.state_hash())));

    fields["stage"]["actors"][0][1]["hand"] = json!(["jba"]);
    let error = recording(&fields).begin(&content).unwrap_err();
    assert!(error.message.contains("`jba`") && error.message.contains("actors.hero.hand[0]"), "{error}");
}
