//! Generated maps, edges, encounter tables and escaping.

use std::collections::BTreeSet;

use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Settings, Simulation};
use cardwright_core::view::StopView;
use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use super::voyage::{VOYAGE, voyage};
use crate::run_support::*;
use crate::support::repository_path;

/// `CARDWRIGHT_GAMES` asks for more seeds than the `usual` few.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CARDWRIGHT_GAMES").map_or(usual, |games| games.parse().unwrap())
}

/// Checks an act against its map as that is written.
fn check_act(stops: &[StopView], map: &Value) {
    let (floors, width) = (map["floors"].as_u64().unwrap(), map["width"].as_u64().unwrap_or(5));
    let has = |list: &Value, wanted: Value| list.as_array().is_some_and(|list| list.contains(&wanted));
    assert_eq!(stops.len() as u64, floors + u64::from(map["endRoomId"].is_string()));
    for (stop, floor) in stops.iter().zip(1u64..) {
        assert!((1..=width as usize).contains(&stop.options.len()));
        let fixed = map["rooms"].as_object().unwrap().iter().find(|(_, room)| has(&room["fixedFloors"], floor.into()));
        for node in &stop.options {
            let room = &map["rooms"][&*node.room];
            match fixed {
                _ if floor > floors => assert_eq!(map["endRoomId"], *node.room),
                Some((id, _)) => assert_eq!(**id, *node.room),
                None => {
                    assert!(room["weight"].is_number() || room["fixedFloors"].is_null(), "{} is only fixed", node.room);
                    assert!(
                        (room["firstFloor"].as_u64().unwrap_or(1)..=room["lastFloor"].as_u64().unwrap_or(floors))
                            .contains(&floor)
                    );
                }
            }
        }
    }
    for pair in stops.windows(2) {
        let edges: Vec<_> =
            pair[0].options.iter().flat_map(|from| from.next.iter().map(move |to| (from, *to))).collect();
        assert!(pair[0].options.iter().all(|node| !node.next.is_empty()), "a path ends early");
        assert_eq!(
            edges.iter().map(|(_, to)| to).collect::<BTreeSet<_>>().len(),
            pair[1].options.len(),
            "no way there"
        );
        assert!(edges.is_sorted_by_key(|(_, to)| *to), "two paths cross");
        for (from, to) in edges {
            assert!(!has(&map["rooms"][&*pair[1].options[to as usize].room]["notAfter"], json!(from.room)));
        }
    }
}

#[test]
fn every_generated_map_obeys_its_rules() {
    let demo = Content::open(&DiskFiles, &repository_path("content/demo"));
    for (content, run) in [(&demo, "causeway"), (&*VOYAGE, "run")] {
        let mut different = BTreeSet::new();
        for seed in seeds(200) {
            let course = Session::start(content, run, seed).unwrap().course().unwrap();
            for act in &course.acts {
                let stops = &course.stops[act.first_stop as usize..][..act.stop_count as usize];
                check_act(stops, content.definition("maps", &act.id).unwrap());
            }
            different.insert(blake3::hash(json!(course.stops).to_string().as_bytes()).to_string());
        }
        assert_eq!(different.len() as u64, seeds(200).end);
    }
}

#[test]
fn rooms_come_as_often_as_their_weights_say() {
    let content = voyage(|all| all["maps"]["sea"]["rooms"]["shop"] = json!({}));
    let stops = (0..100).flat_map(|seed| Session::start(&content, "run", seed).unwrap().course().unwrap().stops);
    let rooms: Vec<_> = stops.flat_map(|stop| stop.options).map(|node| node.room).collect();
    let share = rooms.iter().filter(|room| &***room == "shop").count() as f64 / rooms.len() as f64;
    assert!(rooms.len() > 3000 && (share - 0.25).abs() < 0.025, "{share}");
}

#[test]
fn no_bot_is_stuck_and_the_report_adds_up() {
    for (bot, runs) in [(Bot::Random, 100), (Bot::Greedy, 20), (Bot::Search, 2)] {
        let mut settings = Settings::default();
        (settings.bot, settings.effort) = (bot, 1);
        let summary = Simulation::with(&VOYAGE, "run", &settings).unwrap().fights(0..runs).summary();
        assert_eq!((summary.wins, summary.unfinished_fights, summary.faulty_fights), (runs, 0, 0), "{bot}");
    }
    let deadly = voyage(|all| {
        all["encounters"]["attic"]["endings"] = json!([{ "condition": "1", "outcome": "Defeat" }]);
        let fork = json!({ "options": [{ "encounterId": "attic" }, { "displayName": "Round" }] });
        all["runs"]["run"]["course"] = json!([fork, fork]);
    });
    let summary = Simulation::with(&deadly, "run", &Settings::default()).unwrap().fights(0..1000).summary();
    let survival: Vec<_> = summary.floors.iter().map(|floor| floor.survival.value.unwrap()).collect();
    assert!((survival[0] - 0.5).abs() < 0.05 && (survival[1] - 0.25).abs() < 0.05, "{survival:?}");
    let ended: u64 = summary.floors.iter().map(|floor| floor.ended).sum();
    assert_eq!([ended, summary.encounters[0].deaths], [1000 - summary.wins; 2]);
}

#[test]
fn only_an_edge_or_a_free_move_leads_on() {
    let way = |name: &str, next: Value| json!({ "displayName": name, "next": next });
    let stop = json!({ "options": [way("left", json!([0])), way("right", json!([1]))] });
    let last = json!({ "options": [way("left", json!([])), way("right", json!([]))] });
    let content = small_game(json!({ "relics": { "boots": { "rules": { "free_moves": { "add": 1 } } } },
        "run": { "startingRelics": ["boots"], "course": [stop, stop, last] } }));
    let ways = |session: &Session| {
        json!(session.course().unwrap().options.iter().map(|way| (&way.name, way.is_free_move)).collect::<Vec<_>>())
    };
    let mut session = start(&content);
    submit_all(&mut session, [advance(0)]);
    assert_eq!(ways(&session), json!([["left", false], ["right", true]]));
    submit_all(&mut session, [advance(1)]);
    assert_eq!(ways(&session), json!([["right", false]]));
    assert_refused(&mut session, &advance(1), ErrorCode::OffCourse);
}

#[test]
fn a_table_opens_gently_and_does_not_repeat() {
    let won = json!({ "enemies": [], "endings": [{ "condition": "1", "outcome": "Victory" }] });
    let entries = |ids: &[&str]| ids.iter().map(|id| json!({ "encounterId": id })).collect::<Vec<_>>();
    let content = small_game(json!({ "encounters": { "a": won, "b": won, "c": won, "x": won, "y": won },
        "encounter-tables": { "all": { "openingEntries": entries(&["x", "y"]), "entries": entries(&["a", "b", "c"]) } },
        "run": { "course": vec![json!({ "encounterTableId": "all" }); 8] } }));
    let mut orders = BTreeSet::new();
    for seed in 0..60 {
        let mut session = Session::start(&content, "run", seed).unwrap();
        assert_eq!(&*session.course().unwrap().options[0].id, "");
        let mut meet = |_| session.submit(&advance(0)).map(|_| session.encounter().unwrap().id.to_string()).unwrap();
        let met: String = (0..8).map(&mut meet).collect();
        assert!(["xy", "yx"].contains(&&met[..2]) && met[2..5] == met[5..] && !met[2..].contains(['x', 'y']), "{met}");
        orders.insert(met);
    }
    assert!(orders.len() > 9, "of 12: {orders:?}");
}

#[test]
fn a_line_up_is_rolled() {
    let enemies = json!([{ "entityIds": ["rat", "bat"] }, { "entityId": "bat", "chance": 0.25 }]);
    let content = voyage(|all| all["encounters"]["cellar"]["enemies"] = enemies);
    let (mut rats, mut pairs) = (0, 0);
    for seed in 0..400 {
        let mut session = Session::start(&content, "run", seed).unwrap();
        submit_all(&mut session, [Command::start_encounter("cellar")]);
        let actors = session.actors();
        (rats, pairs) = (rats + i32::from(&*actors[1].entity == "rat"), pairs + i32::from(actors.len() == 3));
    }
    assert!((rats - 200).abs() < 35 && (pairs - 100).abs() < 30, "{rats} {pairs}");
}

#[test]
fn an_escape_goes_on_without_the_reward() {
    let fight = json!({ "encounterId": "attic", "then": ["shop"] });
    let mut session = start(&voyage(|all| all["runs"]["run"]["course"] = json!([fight, fight])));
    submit_all(&mut session, [advance(0), act("smoke.use")]);
    let course = session.course().unwrap();
    assert_eq!((course.stop, course.options[0].kind, session.run_view().is_over), (1, "encounter", false));
    assert_refused(&mut session, &Command::Retry, ErrorCode::NotInEncounter);
}

#[test]
fn a_patch_keeps_the_map_that_the_player_is_on() {
    let mut session = start(&VOYAGE);
    while session.course().unwrap().stop < 3 {
        let command = session.suggest(Bot::Greedy, 1, 0).unwrap().unwrap();
        submit_all(&mut session, [command]);
    }
    let before = session.course();
    let heavier = voyage(|all| all["maps"]["sea"]["rooms"]["any"]["weight"] = json!(0.01));
    assert_eq!(session.migrate(&heavier, false).unwrap().losses, [""; 0]);
    assert_eq!(session.course(), before);
    let shorter = voyage(|all| all["maps"]["sea"]["floors"] = json!(9));
    assert!(session.plan_migration(&shorter).unwrap().losses[0].contains("drawn anew"));
}

#[test]
fn rules_that_some_seed_could_not_obey_are_refused() {
    for (rooms, cause) in [
        (json!({ "a": { "notAfter": ["a"] } }), "floor 2 needs a room"),
        (json!({ "a": { "lastFloor": 2 } }), "floor 3 needs a room"),
        (json!({ "a": { "fixedFloors": [1] }, "b": { "weight": 1, "fixedFloors": [1] } }), "several rooms"),
        (json!({ "a": { "fixedFloors": [1, 2], "notAfter": ["a"] }, "b": {} }), "may not follow"),
        (json!({ "a": { "weight": 1, "fixedFloors": [4] } }), "no floor 4"),
    ] {
        let room = json!({ "encounterId": "cellar" });
        let content = small_game(
            json!({ "rooms": { "a": room, "b": room }, "maps": { "map": { "floors": 3, "rooms": rooms } } }),
        );
        assert!(content.problems()[0].message.contains(cause), "{cause}: {:?}", content.problems());
    }
}
