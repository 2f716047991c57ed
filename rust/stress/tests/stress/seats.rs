//! Generated games with several heroes, played in one session and over the wire.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cardwright_core::{Command, Content, ErrorCode, Session};
use cardwright_stress::{Dice, Generator, History, Table, package, play_checked};
use serde_json::{Value, json};

use crate::generated::seeds;

fn compiled(definitions: Value) -> Content {
    let content = package(definitions);
    assert!(content.is_valid(), "{:#?}", content.problems());
    content
}

/// A campaign in which the hero has a companion, who has the seat `companion`.
fn with_companion(seed: u64, companion: &str) -> Content {
    let mut game = Generator::new(seed).campaign();
    let run = &mut game["runs"]["run"];
    run.as_object_mut().unwrap().remove("playerId");
    run["heroes"] = json!(["hero", { "entityId": "hero", "actorId": "companion", "seat": companion }]);
    run["sharesDeck"] = json!(seed % 2 == 1);
    compiled(game)
}

/// Plays them all, also after one has failed.
fn each_game<T>(usual: u64, play: impl Fn(u64) -> T) -> Vec<T> {
    let games: Vec<_> = seeds(usual).map(|seed| catch_unwind(AssertUnwindSafe(|| play(seed))).or(Err(seed))).collect();
    let failed: Vec<_> = games.iter().filter_map(|game| game.as_ref().err()).collect();
    assert!(failed.is_empty(), "in the games {failed:?}");
    games.into_iter().flatten().collect()
}

#[test]
fn generated_matches_play_soundly() {
    let games = each_game(4, |seed| {
        let mut session = Session::start(&compiled(Generator::new(seed).board_match()), "run", seed).unwrap();
        session.submit(&Command::start_encounter("match")).unwrap();
        play_checked(session, History::Played, 50, &mut Dice::new(seed))
    });
    let seen: BTreeSet<_> =
        games.iter().flatten().map(|event| json!(event)["type"].as_str().unwrap().to_owned()).collect();
    let wanted = ["actor_joined", "actor_changed", "actor_defeated", "action_taken"];
    assert!(wanted.iter().all(|kind| seen.contains(*kind)), "{seen:?}");
}

#[test]
fn generated_campaigns_play_soundly_with_a_party() {
    each_game(2, |seed| {
        let session = Session::start(&with_companion(seed, "player"), "run", seed).unwrap();
        play_checked(session, History::Played, 50, &mut Dice::new(seed));
    });
}

/// Returns how many commands went through.
fn play_over_the_wire(mut table: Table, seed: u64) -> usize {
    let (mut dice, mut count) = (Dice::new(seed), 0);
    for _ in 0..30 {
        let before = table.session().state_hash();
        let Some((command, outcome)) = table.play_any(&mut dice) else { break };
        let is_seats_fault = matches!(outcome, Err(ErrorCode::NotYourTurn | ErrorCode::StaleCommand));
        assert!(!is_seats_fault, "{command:?} is listed, but gives {outcome:?}");
        assert!(outcome.is_ok() || table.session().state_hash() == before, "{command:?} is refused, but changes it");
        count += usize::from(outcome.is_ok());
        let field = |session: &Session| {
            session.actors().into_iter().map(|actor| (actor.id, actor.resources, actor.stats)).collect::<Vec<_>>()
        };
        assert_eq!(field(table.seat(2).view()), field(table.session()), "after {command:?}");
    }
    count
}

#[test]
fn clients_follow_generated_matches_and_campaigns() {
    let counts = each_game(1, |seed| {
        let board = compiled(Generator::new(seed).board_match());
        play_over_the_wire(Table::open(&board, "run", seed, json!({ "encounter": "match" })).seated(), seed)
            + play_over_the_wire(Table::open(&with_companion(seed, "guest"), "run", seed, json!({})).seated(), seed)
    });
    assert!(counts.iter().sum::<usize>() > 30 * counts.len(), "only {counts:?} commands went through");
}
