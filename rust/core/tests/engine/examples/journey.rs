//! Every stored mechanic on one card. `godot_project/tests/upgrades/test_journey.gd` plays the same package.

use cardwright_core::record::Trace;
use cardwright_core::{Command, Session};

use crate::run_support::{resource, variant};

const LANCE: u32 = 1;
const PLAIN_LANCE: u32 = 2;
const DETONATE: u32 = 4;

fn burn(session: &Session) -> i32 {
    session.actor("ogre").unwrap().statuses.iter().filter(|own| &*own.id == "burn").map(|own| own.stacks).sum()
}

fn journey(seed: u64) -> Vec<Trace> {
    let mut traces = Vec::new();
    let mut play = |session: &mut Session, command| {
        let (events, trace) = session.submit_traced(&command).unwrap();
        traces.push(trace);
        let hits = events.iter().map(|event| serde_json::json!(event)).filter(|event| event["effect"] == "DAMAGE");
        hits.filter_map(|hit| Some(format!("{} {}", hit["target"].as_str()?, hit["amount"].as_f64()?)))
            .collect::<Vec<_>>()
    };
    let mut session = Session::start(&variant("journey", |_| ()), "run", seed).unwrap();
    for upgrade in ["ember", "lance+", "flurry", "cascade"] {
        play(&mut session, Command::upgrade_card(LANCE, upgrade));
    }
    play(&mut session, Command::start_encounter("bridge"));

    // 9 + 3 upgraded + 3 strength is 5 a hit. The second fells the imp's 8 health, and sends 2 on, into 1 block.
    assert_eq!(play(&mut session, Command::play(LANCE, ["imp"])), ["imp 5", "imp 5", "ogre 1", "ogre 5"]);
    assert_eq!((resource(&session, "ogre", "health"), burn(&session)), (194.0, 2));

    // Each stack holds the undivided 12, with strength once.
    assert_eq!(play(&mut session, Command::play(DETONATE, ["ogre"])), ["ogre 30"]);
    assert_eq!((resource(&session, "ogre", "health"), burn(&session)), (164.0, 0));

    let save = session.save_text();
    let mut restored = Session::restore(&save).unwrap();
    assert_eq!(restored.state_hash(), session.state_hash());

    let mut branch = restored.clone();
    assert_eq!(play(&mut branch, Command::play(PLAIN_LANCE, ["ogre"])), ["ogre 12"]);
    assert_eq!((resource(&branch, "ogre", "health"), burn(&branch)), (152.0, 0));
    assert_eq!((restored.save_text(), session.save_text()), (save.clone(), save));

    for twin in [&mut session, &mut restored] {
        play(twin, Command::EndTurn);
        assert_eq!(play(twin, Command::play(LANCE, ["ogre"])), ["ogre 5"; 3]);
        assert_eq!(play(twin, Command::play(DETONATE, ["ogre"])), ["ogre 45"]);
    }
    assert_eq!((resource(&restored, "ogre", "health"), restored.state_hash()), (104.0, session.state_hash()));
    traces
}

#[test]
fn one_card_takes_every_transformation_and_ten_runs_give_identical_traces() {
    let first = journey(7);
    (1..10).for_each(|_| assert_eq!(journey(7), first));
    assert_ne!(journey(8), first);
}
