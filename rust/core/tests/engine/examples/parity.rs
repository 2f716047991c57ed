//! One seed and one list of commands, which `godot_project/tests/combat/test_parity.gd` also plays.
//!
//! After a deliberate change to the rules or the state, rewrite the fixture:
//! `CARDWRIGHT_REWRITE_PARITY=1 cargo test -p cardwright-core --test engine parity`

use cardwright_core::{Command, Error, Session};
use serde::Deserialize;

use crate::support::{duel, repository_path};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fixture {
    seed: String,
    commands: Vec<Command>,
    state_hash: String,
}

type Submit = fn(&mut Session, &Command) -> Result<(), Error>;

fn start(seed: &str) -> Session {
    Session::start(&duel(), "duel", seed.parse().unwrap()).unwrap()
}

/// Plays a whole duel, always by the first legal command.
fn record(seed: &str) -> String {
    let mut session = start(seed);
    let mut lines = Vec::new();
    let mut next = Some(Command::start_encounter("duel"));
    while let Some(command) = next {
        session.submit(&command).unwrap();
        lines.push(serde_json::to_string(&command).unwrap());
        next = session.legal_commands().into_iter().next().filter(|_| session.is_in_encounter());
    }
    let (hash, commands) = (session.state_hash(), lines.join(",\n    "));
    format!("{{\n  \"seed\": \"{seed}\",\n  \"stateHash\": \"{hash}\",\n  \"commands\": [\n    {commands}\n  ]\n}}\n")
}

#[test]
fn one_seed_and_command_list_give_one_hash_under_every_observer() {
    let path = repository_path("tests/fixtures/parity/duel.json");
    let read = || serde_json::from_str::<Fixture>(&std::fs::read_to_string(&path).unwrap()).unwrap();
    if std::env::var_os("CARDWRIGHT_REWRITE_PARITY").is_some() {
        std::fs::write(&path, record(&read().seed)).unwrap();
    }
    let fixture = read();
    let observers: [(&str, Submit); 3] = [
        ("silent", Session::submit_silently),
        ("events", |session, command| session.submit(command).map(drop)),
        ("trace", |session, command| session.submit_traced(command).map(drop)),
    ];
    for (observer, submit) in observers {
        let mut session = start(&fixture.seed);
        fixture.commands.iter().for_each(|command| submit(&mut session, command).unwrap());
        assert_eq!(session.state_hash(), fixture.state_hash, "{observer}; the top of this file tells how to rewrite");
    }
}
