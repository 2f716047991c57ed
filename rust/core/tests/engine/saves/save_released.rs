//! Saves of the demo game that 0.1.0 wrote. Each has a file of facts, as that release showed them.

use cardwright_core::package::DiskFiles;
use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, Session};
use serde_json::{Map, Value, json};

use crate::run_support::{resource, tampered};
use crate::support::repository_path;

fn read(name: &str) -> String {
    std::fs::read_to_string(repository_path(&format!("tests/fixtures/saves/v1/{name}.json"))).unwrap()
}

/// The files of facts spell every number as a float.
fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

fn facts(session: &Session) -> Value {
    let actors =
        session.actors().into_iter().filter(|actor| actor.is_player || session.is_in_encounter()).map(|actor| {
            let pools =
                actor.resources.iter().map(|(id, pool)| (id.to_string(), json!(format!("{:.3}", pool.current))));
            let statuses: Vec<_> = actor.statuses.iter().map(|status| json!([status.id, status.stacks])).collect();
            (actor.id.to_string(), json!([pools.collect::<Map<_, _>>(), statuses]))
        });
    let zones = session.zones().into_iter().filter(|zone| zone.count > 0).map(|zone| {
        let upgrades =
            |card| session.card(card, None).unwrap().upgrades.into_iter().map(|upgrade| upgrade.id).collect::<Vec<_>>();
        let cards: Vec<_> =
            zone.cards.iter().map(|card| json!([card.id, card.instance, upgrades(card.instance)])).collect();
        (zone.id.to_string(), json!([zone.count, cards]))
    });
    let offers =
        session.offers().into_iter().map(|offer| offer.items.into_iter().map(|item| item.id).collect::<Vec<_>>());
    with_floats(json!({
        "actors": actors.collect::<Map<_, _>>(), "zones": zones.collect::<Map<_, _>>(), "offers": offers.collect::<Vec<_>>(),
        "data": session.data(), "seed": session.run_view().seed, "stop": session.course().unwrap().stop,
    }))
}

#[test]
fn each_opens_whole_and_plays_on() {
    for name in ["demo-choice", "demo-choice-in-fight", "demo-fight", "demo-offer"] {
        let mut session = Session::restore(&read(name)).unwrap();
        assert_eq!(facts(&session), serde_json::from_str::<Value>(&read(&format!("{name}.facts"))).unwrap(), "{name}");
        assert_eq!(session.pending_choice().is_some(), name.contains("choice"));
        for _ in 0..25 {
            let Some(command) = session.suggest(Bot::Greedy, 1, 0).unwrap() else { break };
            session.submit(&command).unwrap();
        }
        assert!(matches!(Session::replay(&session.save_text()), Ok(Ok(1..))), "{name}");
    }
}

#[test]
fn the_standard_package_in_a_save_becomes_the_present_one() {
    let definitions = |session: &Session| {
        let save: Value = serde_json::from_str(&session.save_text()).unwrap();
        let payload: Value = serde_json::from_str(save["payload"].as_str().unwrap()).unwrap();
        let content: Value = serde_json::from_str(payload["content"].as_str().unwrap()).unwrap();
        ["/calculation-pipelines/standard_amount", "/modes/standard", "/status-effects/weak", "/status-effects/stun"]
            .map(|pointer| content.pointer(pointer).unwrap().clone())
    };
    let present = Session::start(&Content::open(&DiskFiles, &repository_path("content/duel")), "duel", 1).unwrap();
    let mut present = definitions(&present);
    // A keyword that came later is not added, since the saved game may use its tag for something else.
    present[0]["resourceInfluenceBindings"][0]["excludedTags"].as_array_mut().unwrap().retain(|tag| tag != "piercing");
    // Nor is what only generated text reads.
    present[2].as_object_mut().unwrap().remove("isAdjective");
    assert_eq!(definitions(&Session::restore(&read("between-fights")).unwrap()), present);
}

#[test]
fn a_pool_that_stated_no_maximum_loses_its_cap() {
    let save = tampered(&read("demo-offer"), |payload| {
        let mut content: Value = serde_json::from_str(payload["content"].as_str().unwrap()).unwrap();
        content["resources"]["pearls"].as_object_mut().unwrap().remove("defaultMax");
        payload["content"] = content.to_string().into();
        payload["state"]["actors"][0]["resources"]["pearls"] = json!({ "current": 95, "minimum": 0, "maximum": 100 });
    });
    let mut session = Session::restore(&save).unwrap();
    session.submit(&Command::from_json(&json!({ "type": "use_action", "action": "spoils" })).unwrap()).unwrap();
    assert_eq!(resource(&session, "keeper", "pearls"), 110.0);
}
