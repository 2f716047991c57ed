//! A small fight built from JSON in memory.

use cardwright_core::{Command, Content, Session};
pub(crate) use cardwright_stress::budget;
use cardwright_stress::package;
use serde_json::{Value, json};

/// `definitions`, by kind and id, on top of `standard`. The hero owns one of each card, and meets `foe` and `second`,
/// who have 10 health unless they are defined.
pub(crate) fn content(mut definitions: Value) -> Content {
    let cards: Vec<_> = definitions["cards"].as_object().unwrap().keys().cloned().collect();
    definitions["runs"]["run"]["playerId"] = json!("hero");
    definitions["runs"]["run"]["startingCards"] = json!(cards);
    let weak = json!({ "resources": { "health": 10 } });
    for (kind, id, usual) in [
        ("entities", "hero", json!({})),
        ("entities", "foe", weak.clone()),
        ("entities", "second", weak),
        ("encounters", "fight", json!({ "enemies": ["foe", "second"] })),
    ] {
        if definitions[kind][id].is_null() {
            definitions[kind][id] = usual;
        }
    }
    package(definitions)
}

pub(crate) fn fight(content: &Content, seed: u64) -> Session {
    let mut session = Session::start(content, "run", seed).unwrap();
    session.submit(&Command::start_encounter("fight")).unwrap();
    session
}

/// Definitions of the one card `test`.
pub(crate) fn card(effects: Value) -> Value {
    json!({ "cards": { "test": { "effects": effects } } })
}

/// Plays the card `test`, at `foe` if it takes a target.
pub(crate) fn play(session: &Session) -> Command {
    let hand = session.zone("hand", None).unwrap().cards;
    let instance = hand.iter().find(|card| &*card.id == "test").unwrap().instance;
    let targets = session.card(instance, None).unwrap().maximum_targets;
    Command::play(instance, (targets > 0).then_some("foe"))
}
