use cardwright_core::package::DiskFiles;
use cardwright_core::{Command, Content, Session};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, assert_says, folder, repository, text};

/// `run.save`: the duel's start and three turn ends, edited and sealed again.
fn saved(edit: impl FnOnce(&mut Value)) -> TempDir {
    let content = Content::open(&DiskFiles, repository().join("content/duel").to_str().unwrap());
    let mut session = Session::start(&content, "duel", 1).unwrap();
    for command in [Command::start_encounter("duel"), Command::EndTurn, Command::EndTurn, Command::EndTurn] {
        session.submit(&command).unwrap();
    }
    let mut save: Value = serde_json::from_str(&session.save_text()).unwrap();
    let mut payload = serde_json::from_str(save["payload"].as_str().unwrap()).unwrap();
    edit(&mut payload);
    save["checksum"] = blake3::hash(payload.to_string().as_bytes()).to_string().into();
    save["payload"] = payload.to_string().into();
    folder(&[("run.save", &save.to_string()), ("cut.save", &save.to_string()[..500])])
}

#[test]
fn a_true_journal_replays() {
    let dir = saved(|_| ());
    assert_eq!(support::json(&dir, "replay run.save"), (0, json!({ "ok": true, "commands": 4, "divergence": null })));
    assert_says(&text(&dir, "replay run.save").1, &["4 commands replayed"]);
}

#[test]
fn the_first_command_that_diverges_is_named() {
    let dir = saved(|payload| (2..4).for_each(|index| payload["journal"][index]["hash"] = "0".into()));
    let (status, found) = support::json(&dir, "replay run.save");
    assert_eq!((status, &found["divergence"]["index"]), (1, &json!(2)));
    assert_says(&text(&dir, "replay run.save").1, &[r#"command 2 diverges: {"type":"end_turn"}"#, "recorded: 0"]);
    let dir = saved(|payload| payload["journal"][1]["command"] = json!({ "type": "confirm" }));
    assert_says(&text(&dir, "replay run.save").1, &["command 1 diverges", "nothing is waiting for an answer"]);
    let dir = saved(|payload| payload["state"]["actors"][0]["resources"]["health"]["current"] = 80.into());
    assert_says(&text(&dir, "replay run.save").1, &["the saved state is not the one"]);
}

#[test]
fn a_save_that_cannot_be_replayed_is_a_problem_in_the_input() {
    let dir = saved(|payload| payload["rulesVersion"] = 0.into());
    for (call, status, code) in [
        ("replay run.save", 1, "cannot_replay"),
        ("replay cut.save", 1, "damaged_save"),
        ("replay missing.save", 1, "file_error"),
        ("replay", 2, "wrong_call"),
    ] {
        let (actual, found) = support::json(&dir, call);
        assert_eq!((actual, &found["error"]["code"]), (status, &json!(code)), "{call}");
    }
}
