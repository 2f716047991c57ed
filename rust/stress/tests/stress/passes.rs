//! The optimising passes change nothing: a game plays alike when it takes every step that they would drop.
#![cfg(debug_assertions)]

use cardwright_core::package::DiskFiles;
use cardwright_core::{Command, Content, Session, scenario, without_passes};
use cardwright_stress::repository::{FILES, TEXTS, below};
use cardwright_stress::{Dice, Generator, decide, package};
use serde_json::{Value, json};

use crate::generated::seeds;

/// A command with more events has run away, and tracing it takes minutes.
const RUNAWAY_EVENTS: usize = 500;

/// Gives the command under each observer, and returns all that can be seen of it.
fn outcome(session: &mut Session, command: &Command) -> Value {
    let (mut silent, mut untraced) = (session.clone(), session.clone());
    let results = json!([silent.submit_silently(command), untraced.submit(command), session.submit_traced(command)]);
    let hashes = [&silent, &untraced, &*session].map(Session::state_hash);
    json!([results, hashes, session.legal_commands()])
}

/// `twins` are one game, played with the passes and without. Returns false, having done nothing, if it runs away.
fn compare([with, without]: &mut [Session; 2], command: &Command, label: &str) -> bool {
    let runs_away = match with.clone().submit(command) {
        Ok(events) => events.len() > RUNAWAY_EVENTS,
        Err(error) => error.message.contains("took more than"),
    };
    if !runs_away {
        assert!(outcome(with, command) == without_passes(|| outcome(without, command)), "{label}: {command:?}");
    }
    !runs_away
}

/// Returns how many commands were compared.
fn play(content: &Content, run: &str, seed: u64, length: usize) -> usize {
    let start = || Session::start(content, run, seed).unwrap();
    let (mut twins, mut dice, label) = ([start(), without_passes(start)], Dice::new(seed), format!("{run} {seed}"));
    let is_compared = |_: &usize| {
        let command = decide(&twins[0], &mut dice);
        compare(&mut twins, &command, &label)
    };
    (0..length).take_while(is_compared).count()
}

#[test]
fn generated_games_play_alike_without_them() {
    let games = seeds(24).map(|seed| play(&package(Generator::new(seed).campaign()), "run", seed, 50));
    assert!(games.sum::<usize>() > 300);
}

#[test]
fn the_demo_and_the_benchmarks_play_alike_without_them() {
    for folder in ["content/demo", "benchmarks/large", "benchmarks/language"] {
        let path = format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"));
        let content = Content::open(&DiskFiles, &path);
        content.ids("runs").into_iter().for_each(|run| assert_eq!(play(&content, run, 1, 60), 60));
    }
}

#[test]
fn scenarios_play_alike_without_them() {
    let mut compared = 0;
    for (path, _) in below(&TEXTS, "tests/scenarios") {
        scenario::run_then(&*FILES, path, |mut session| {
            let journal = session.journal();
            while session.undo(true).is_ok() {}
            let mut twins = [session.clone(), session];
            compared += journal.iter().take_while(|entry| compare(&mut twins, &entry.command, path)).count();
        });
    }
    assert!(compared > 1000);
}
