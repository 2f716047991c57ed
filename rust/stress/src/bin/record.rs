//! Prints what every scenario and 300 generated games do, a line for each command. A change that should alter no rule
//! is checked by comparing the output of two commits.

use std::io::{BufWriter, Write, stdout};

use cardwright_core::{Command, Content, Session, scenario};
use cardwright_stress::repository::{FILES, TEXTS, below};
use cardwright_stress::{Dice, Generator, decide, package};
use serde_json::json;

const GENERATED_GAMES: u64 = 300;
const COMMANDS_PER_GAME: usize = 80;
/// A game with this many events to a command has run away, and tracing it takes minutes.
const RUNAWAY_EVENTS: usize = 2000;

/// Writes the command's events, trace and outcome. Returns false, having done nothing, if it runs away.
fn record(out: &mut impl Write, label: &str, session: &mut Session, command: &Command) -> bool {
    let mut untraced = session.clone();
    let events = untraced.submit(command);
    let is_runaway = match &events {
        Ok(events) => events.len() > RUNAWAY_EVENTS,
        Err(error) => error.message.contains("took more than"),
    };
    if is_runaway {
        return false;
    }
    let mut silent = session.clone();
    let is_refused = silent.submit_silently(command).is_err();
    let trace = session.submit_traced(command).ok().map(|(_, trace)| trace);
    let hashes = [&silent, &untraced, &*session].map(Session::state_hash);
    let (legal, actors) = (session.legal_commands(), session.actors());
    writeln!(out, "{}", json!([label, command, is_refused, events, trace, hashes, legal, actors])).unwrap();
    true
}

fn play(out: &mut impl Write, label: &str, content: &Content, run: &str, seed: u64, length: usize) {
    let (mut session, mut dice) = (Session::start(content, run, seed).unwrap(), Dice::new(seed));
    for _ in 0..length {
        let command = decide(&session, &mut dice);
        if !record(out, label, &mut session, &command) {
            break;
        }
    }
}

fn main() {
    let out = &mut BufWriter::new(stdout().lock());
    for (path, _) in below(&TEXTS, "tests/scenarios").chain(below(&TEXTS, "tests/cookbook")) {
        scenario::run_then(&*FILES, path, |mut session| {
            let journal = session.journal();
            while session.undo(true).is_ok() {}
            journal.iter().for_each(|entry| _ = record(out, path, &mut session, &entry.command));
        });
    }
    for seed in 0..GENERATED_GAMES {
        let content = package(Generator::new(seed).campaign());
        play(out, &format!("game {seed}"), &content, "run", seed, COMMANDS_PER_GAME);
    }
    for folder in ["content/demo", "content/duel", "tests/fixtures/expedition", "tests/fixtures/run"] {
        let content = Content::open(&*FILES, folder);
        for (run, seed) in content.ids("runs").into_iter().flat_map(|run| (0..8).map(move |seed| (run, seed))) {
            play(out, &format!("{folder} {run} {seed}"), &content, run, seed, 3 * COMMANDS_PER_GAME);
        }
    }
}
