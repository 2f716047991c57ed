use cardwright_core::{Command, Content, Session};
use cardwright_stress::repository::FILES;
use serde_json::json;

use crate::assert_refused;

fn start() -> Session {
    Session::start(&Content::open(&*FILES, "tests/fixtures/run"), "run", 1).unwrap()
}

fn refusal(save: &str) -> String {
    Session::restore(save).unwrap_err().to_string()
}

#[test]
fn a_file_of_any_size_is_refused_and_then_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    std::fs::File::create(&path).unwrap().set_len(4 << 30).unwrap();
    assert_refused("a 4 GiB save", "limit of 128 MiB", || Session::load_file(&path, None).unwrap_err().to_string());
    start().save_file(&path).unwrap();
    assert_eq!(Session::load_file(&path, None).unwrap().state_hash(), start().state_hash());
    assert_eq!(std::fs::metadata(folder.path().join("save.damaged")).unwrap().len(), 4 << 30);
}

#[test]
fn many_values_or_deep_ones_in_the_envelope_or_the_payload() {
    let (wide, deep) = (format!("[{}0]", r#"{"":0},"#.repeat(600_000)), "[".repeat(10_000) + &"]".repeat(10_000));
    for (what, value, cause) in
        [("1,200,000 values", wide, "limit of 1000000 values"), ("10,000 levels", deep, "limit")]
    {
        let outer = format!(r#"{{ "format": "cardwright-save", "version": 1, "payload": {value} }}"#);
        assert_refused(&format!("{what} in an envelope"), cause, || refusal(&outer));
        let payload = format!(r#"{{ "rulesVersion": 1, "journal": [{{ "command": {{ "value": {value} }} }}] }}"#);
        let checksum = blake3::hash(payload.as_bytes()).to_string();
        let inner = json!({ "format": "cardwright-save", "version": 1, "checksum": checksum, "payload": payload });
        let inner = inner.to_string();
        assert_refused(&format!("{what} in a payload"), cause, || refusal(&inner));
    }
}

#[test]
fn a_run_whose_journal_outgrows_the_limit_is_saved_without_it() {
    let mut session = start();
    let roll = Command::RollWeighted { weights: vec![1.0; 350_000] };
    (0..3).for_each(|_| session.submit_silently(&roll).unwrap());
    session.submit(&Command::use_action("purge", [""; 0])).unwrap();
    assert!(session.pending_choice().is_some());

    let restored = Session::restore(&session.save_text()).unwrap();
    assert_eq!((restored.state_hash(), restored.pending_choice()), (session.state_hash(), session.pending_choice()));
    assert_eq!((session.journal().len(), restored.verify_journal()), (4, Ok(1)));
}

#[test]
fn ten_thousand_sessions_give_back_every_byte() {
    let content = Content::open(&*FILES, "tests/fixtures/run");
    let play = |seed| Session::start(&content, "run", seed).unwrap().submit(&Command::start_encounter("rat")).unwrap();
    play(0);
    let used = allocation_counter::measure(|| (0..10_000).for_each(|seed| drop(play(seed))));
    assert!(used.bytes_current == 0 && used.count_total > 10_000, "{used:?}");
}
