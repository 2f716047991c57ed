//! Cards with several targets, on a field too crowded to list every set.

use cardwright_core::sim::Bot;
use cardwright_core::{Command, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};

/// Against twenty rats, and then three that are hurt.
fn swarm(components: Value) -> Session {
    let enemies: Vec<_> = [vec!["rat"; 20], vec!["hurt"; 3]].concat();
    let mut session = start(&small_game(json!({
        "cards": { "reap": { "effects": [{ "type": "DAMAGE", "flatValue": 1 }], "components": components } },
        "entities": { "hurt": { "resources": { "health": { "current": 50 } } } },
        "encounters": { "cellar": { "enemies": enemies } },
        "run": { "startingCards": ["reap"] } })));
    submit_all(&mut session, [Command::start_encounter("cellar")]);
    session
}

#[test]
fn the_only_targets_that_pass_a_condition_are_found_wherever_they_sit() {
    let session = swarm(json!([{ "type": "targeting", "minimumTargets": 3, "maximumTargets": 3 },
        { "type": "condition", "expression": "target.resources.health.percent < 100" }]));
    assert_eq!(session.legal_commands(), [Command::play(1, ["hurt_1", "hurt_2", "hurt_3"]), Command::EndTurn]);
    assert!(session.card(1, None).unwrap().is_playable);
}

#[test]
fn every_possible_target_is_shown_and_is_in_a_listed_set_of_the_full_size() {
    for minimum in [1, 5] {
        let session = swarm(json!([{ "type": "targeting", "minimumTargets": minimum, "maximumTargets": 5 }]));
        let legal = session.legal_commands();
        let targets = session.card(1, None).unwrap().targets;
        assert!(targets.len() == 23 && legal.iter().all(|command| session.check(command).is_ok()));
        for target in targets {
            let holds = |command: &Command| matches!(command, Command::PlayCard { targets, .. } if targets.len() == 5 && targets.contains(&target.to_string()));
            assert!(legal.iter().any(holds), "{target}");
        }
    }
}

#[test]
fn bots_plan_with_a_summoned_ally_that_may_not_come() {
    let feed = json!({ "components": [{ "type": "targeting", "side": "Allies" }],
        "effects": [{ "type": "DAMAGE", "flatValue": 5 }, { "type": "DAMAGE", "target": "ALL_ENEMIES", "flatValue": 9 }] });
    for chance in [1.0, 0.5] {
        let call = json!({ "effects": [{ "type": "SUMMON", "summon": { "entityId": "imp" }, "chance": chance }] });
        let content = small_game(json!({ "cards": { "call": call, "feed": feed },
            "entities": { "imp": { "resources": { "health": 1 } }, "rat": { "resources": { "health": 27 } } },
            "run": { "startingCards": ["call", "feed"] } }));
        for bot in [Bot::Greedy, Bot::Search] {
            assert_eq!(summary(&content, &settings(Some("cellar"), bot, 2), 6).faulty_fights, 0);
        }
        assert_eq!(summary(&content, &settings(Some("cellar"), Bot::Search, 2), 6).wins, 6);
    }
}
