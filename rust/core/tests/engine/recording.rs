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
