use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::time::Duration;
use std::{env, fs};

use cardwright_core::{Command, ErrorCode, Session};
use serde_json::json;

use crate::run_support::*;

/// Tells a test that it is the child process, and where the save is.
const CHILD_SAVE: &str = "CARDWRIGHT_TEST_CHILD_SAVE";

/// Runs the calling test again, in a process of its own.
fn child(test: &str, save: &Path) -> process::Command {
    let mut command = process::Command::new(env::current_exe().unwrap());
    command.args(["--exact", &format!("saves::save_files::{test}"), "--nocapture"]).env(CHILD_SAVE, save);
    command
}

fn slot() -> (tempfile::TempDir, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("run.save");
    (dir, path)
}

fn hash_at(path: impl AsRef<Path>) -> String {
    Session::load_file(path, Some(&RUN)).unwrap().state_hash()
}

#[test]
fn saving_keeps_the_previous_good_file_and_sets_a_damaged_one_aside() {
    let ((_dir, path), first, second) = (slot(), start(&RUN), known_hand(&RUN));
    first.save_file(&path).unwrap();
    second.save_file(&path).unwrap();
    assert_eq!(hash_at(&path), second.state_hash());
    fs::write(&path, "{").unwrap();
    assert_eq!(Session::load_file(&path, None).unwrap_err().code, ErrorCode::DamagedSave);
    second.save_file(&path).unwrap();
    assert_eq!(hash_at(path.with_extension("save.bak")), first.state_hash());
    assert_eq!(fs::read_to_string(path.with_extension("save.damaged")).unwrap(), "{");
    assert_eq!(second.save_file(path.join("below")).unwrap_err().code, ErrorCode::FileError);
}

/// A limit on the size of files lets the small old save be copied, and the large new one fail.
#[cfg(unix)]
#[test]
fn a_save_that_cannot_be_written_changes_no_file() {
    if let Some(path) = env::var_os(CHILD_SAVE) {
        let mut session = start(&RUN);
        submit_all(&mut session, [Command::SetData { key: "map".into(), value: "x".repeat(900_000).into() }]);
        return assert_eq!(session.save_file(path).unwrap_err().code, ErrorCode::FileError);
    }
    let ((dir, path), first, second) = (slot(), start(&RUN), known_hand(&RUN));
    [&first, &second].into_iter().for_each(|session| session.save_file(&path).unwrap());
    let saver = child("a_save_that_cannot_be_written_changes_no_file", &path);
    let mut limited = process::Command::new("sh");
    limited
        .args(["-c", r#"trap '' XFSZ; ulimit -f 500; exec "$@""#, "sh"])
        .arg(saver.get_program())
        .args(saver.get_args());
    assert!(limited.env(CHILD_SAVE, &path).output().unwrap().status.success());
    assert_eq!((hash_at(path.with_extension("save.bak")), hash_at(&path)), (first.state_hash(), second.state_hash()));
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
}

#[test]
fn saving_clears_its_own_stray_temporary_files_and_no_others() {
    let ((dir, path), session) = (slot(), start(&RUN));
    let (strays, others) =
        ([".run.save.x7Qa0Z", ".run.save.bak.abcdef"], [".other.save.x7Qa0Z", ".run.save.notes", "run.save.x7Qa0Z"]);
    strays.into_iter().chain(others).for_each(|name| fs::write(dir.path().join(name), "{").unwrap());
    fs::write(dir.path().join(".run.save.backup"), session.save_text()).unwrap();
    session.save_file(&path).unwrap();
    let exists = |name: &str| dir.path().join(name).exists();
    assert_eq!((strays.map(exists), others.map(exists), exists(".run.save.backup")), ([false; 2], [true; 3], true));
}

#[test]
fn a_newer_save_is_refused_and_left_untouched() {
    let ((dir, path), session) = (slot(), start(&RUN));
    for (save, reason) in [
        (json!({ "format": "cardwright-save", "version": 3, "payload": [] }).to_string(), "format version 3"),
        (sealed(&json!({ "rulesVersion": 999, "novelty": true })), "rules version 999"),
    ] {
        fs::write(&path, &save).unwrap();
        for error in [Session::load_file(&path, None).unwrap_err(), session.save_file(&path).unwrap_err()] {
            assert!(error.code == ErrorCode::NewerSave && error.message.contains(reason), "{error}");
        }
        assert_eq!((fs::read_to_string(&path).unwrap(), fs::read_dir(&dir).unwrap().count()), (save, 1));
    }
}

#[test]
fn a_new_process_reshuffles_the_same_cards() {
    let play_on = |session: &mut Session| format!("{:?}", submit_all(session, [Command::EndTurn, Command::EndTurn]));
    if let Some(path) = env::var_os(CHILD_SAVE) {
        return fs::write(&path, play_on(&mut Session::load_file(&path, None).unwrap())).unwrap();
    }
    let ((_dir, path), mut session) = (slot(), start(&RUN));
    submit_all(&mut session, [Command::start_encounter("pond")]);
    session.save_file(&path).unwrap();
    assert_eq!(session.zone("draw", None).unwrap().count, 3);
    assert!(child("a_new_process_reshuffles_the_same_cards", &path).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), play_on(&mut session));
}

#[test]
fn killing_a_process_while_it_saves_never_loses_the_last_good_save() {
    if let Some(path) = env::var_os(CHILD_SAVE) {
        let mut session = start(&RUN);
        // Bounded, so that a child never outlives a failed parent for long.
        for count in 1..1000 {
            submit_all(&mut session, [Command::SetData { key: "count".into(), value: count.into() }]);
            session.save_file(&path).unwrap();
            println!("\nsaved {count}");
        }
        return;
    }
    for attempt in 0..10 {
        let (_dir, path) = slot();
        let mut saver = child("killing_a_process_while_it_saves_never_loses_the_last_good_save", &path);
        let mut saver = saver.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(saver.stdout.take().unwrap()).lines();
        let mut saved = lines.filter_map(|line| line.ok()?.strip_prefix("saved ")?.parse::<u64>().ok());
        let second = saved.nth(1).unwrap();
        std::thread::sleep(Duration::from_micros(attempt * 1700));
        saver.kill().unwrap();
        saver.wait().unwrap();
        let last = saved.last().unwrap_or(second);
        let count = |path| Session::load_file(path, Some(&RUN)).unwrap().data()["count"].as_u64().unwrap();
        assert!(count(path.with_extension("save.bak")) >= last - 1 && count(path) >= last);
    }
}
