//! The fallen do not count against the limit of 256 actors.

use std::collections::BTreeSet;

use cardwright_core::{Command, Session};
use serde_json::json;

use crate::run_support::*;
use crate::seat_support::deck;

#[test]
fn more_units_fall_in_one_fight_than_there_can_be_actors() {
    let content = variant("intrigue", |all| {
        let effects = json!([{ "summon": "soldier", "repeat": 7 }, { "damage": 2, "targets": "all_units" }]);
        all["actions"] = json!({ "purge": { "effects": effects } });
        all["entities"]["player"] = json!({ "extends": "hero", "abilities": ["purge"] });
    });
    let options = serde_json::from_value(json!({ "decks": { "north": deck(&["king", "snare", "snare"]) } })).unwrap();
    let mut session = Session::start_with(&content, "match", 1, &options).unwrap();
    let events =
        submit_all(&mut session, [Command::start_encounter("match")].into_iter().chain(vec![act("purge"); 40]));
    let of_type =
        |kind: &'static str| events.iter().map(|event| json!(event)).filter(move |event| event["type"] == kind);
    assert_eq!((of_type("actor_defeated").count(), of_type("rule_fault").count()), (280, 0));
    let names: BTreeSet<_> = of_type("actor_defeated").take(14).map(|event| event["actor"].to_string()).collect();
    assert_eq!(names.len(), 14, "a scene may still be showing the fall of the last unit with that id");
    assert_eq!((session.actors().len(), reloaded(&session).state_hash()), (2, session.state_hash()));
}

#[test]
fn so_do_summoned_enemies() {
    let effects = json!([{ "summon": "mite", "repeat": 10 }, { "damage": 1, "target": "ALL_ALLIES" }]);
    let content = small_game(json!({
        "actions": { "spawn": { "effects": effects } },
        "entities": { "mite": { "resources": { "health": 1 } },
            "rat": { "resources": { "health": 99 }, "ai": { "moves": ["spawn"] } } } }));
    let mut session = start(&content);
    let events =
        submit_all(&mut session, [Command::start_encounter("cellar")].into_iter().chain(vec![Command::EndTurn; 30]));
    let count = |kind: &str| events.iter().filter(|event| json!(event)["type"] == kind).count();
    assert_eq!((count("actor_defeated"), count("rule_fault")), (300, 0));
    assert_eq!(reloaded(&session).state_hash(), session.state_hash());
}
