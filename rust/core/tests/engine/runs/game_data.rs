//! The game's own data, in the journal and in saves.

use cardwright_core::{Command, ErrorCode, Session};
use serde_json::{Value, json};

use crate::run_support::*;

fn write(key: &str, value: impl Into<Value>) -> Command {
    Command::SetData { key: key.into(), value: value.into() }
}

/// 6,400 characters that share no stretch with those of another number.
fn noise(number: u32) -> String {
    (0..100).map(|part| blake3::hash(format!("{number} {part}").as_bytes()).to_string()).collect()
}

#[test]
fn small_changes_to_a_large_value_take_little_room_and_can_all_be_undone() {
    let map = |visit: usize| -> Value {
        (0..100).map(|node| json!({ "node": node, "é": "fight", "seen": node <= visit, "visit": visit * usize::from(node == 99) })).collect()
    };
    let mut session = start(&RUN);
    let empty = session.save_text().len();
    submit_all(&mut session, (0..80).map(|visit| write("map", map(visit))));
    // The value takes about 8 KB, and an entry without it about 250 bytes.
    assert!(session.save_text().len() - empty < 40_000, "{}", session.save_text().len() - empty);
    let mut session = reloaded(&session);
    assert_eq!((&session.journal()[7].command, session.verify_journal()), (&write("map", map(7)), Ok(80)));
    for visit in (76..80).rev() {
        assert_eq!(session.data()["map"], map(visit));
        session.undo(false).unwrap();
    }
}

#[test]
fn values_that_are_replaced_whole_are_forgotten_oldest_first() {
    let mut session = start(&RUN);
    let empty = session.save_text().len();
    for number in 0..120 {
        submit_all(&mut session, [write("noise", noise(number))]);
        if number >= 60 && number % 3 == 0 {
            session = reloaded(&session);
            assert!(session.save_text().len() - empty < 300_000);
        }
    }
    let kept = session.journal().len();
    assert!((10..=41).contains(&kept) && session.verify_journal() == Ok(kept as u64), "{kept}");
    session.undo(false).unwrap();
    assert_eq!(session.data()["noise"], noise(118));
}

#[test]
fn a_write_that_a_save_could_not_hold_is_refused() {
    let (mut session, megabyte) = (start(&small_game(json!({}))), "x".repeat((1 << 20) - 8));
    submit_all(&mut session, (0..16).map(|key| write(&key.to_string(), &*megabyte)));
    assert_refused(&mut session, &write("more", "x".repeat(100)), ErrorCode::LimitExceeded);
    submit_all(&mut session, [write("0", 0), write("more", "x".repeat(100))]);
    assert_eq!(Session::restore(&session.save_text()).unwrap().state_hash(), session.state_hash());
}

#[test]
fn a_format_1_journal_keeps_what_it_wrote() {
    let path = crate::support::repository_path("tests/fixtures/saves/v1/between-fights.json");
    let journal = reloaded(&Session::load_file(path, None).unwrap()).journal();
    assert!(journal.iter().any(|entry| entry.command == write("at", json!([2, "inn"]))));
}
