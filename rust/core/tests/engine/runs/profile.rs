//! Profiles, difficulties and share codes.

use std::sync::LazyLock;

use cardwright_core::profile::{Profile, RunResult};
use cardwright_core::{Command, Content, ErrorCode, Session, StartOptions};
use serde_json::{Value, json};

use super::voyage::{VOYAGE, voyage};
use crate::run_support::*;
use crate::support::repository_path;

fn short(edit: impl FnOnce(&mut Value)) -> Content {
    voyage(|all| {
        all["runs"]["run"]["course"] = json!([{ "encounterId": "attic" }, { "encounterId": "attic" }]);
        edit(all);
    })
}

static SHORT: LazyLock<Content> = LazyLock::new(|| short(|_| ()));

fn win() -> [Command; 2] {
    [advance(0), Command::play(1, ["bat"])]
}

fn lost_at_the_second(seed: u64) -> Session {
    let mut session = Session::start(&SHORT, "run", seed).unwrap();
    submit_all(&mut session, win().into_iter().chain([advance(0), Command::CONCEDE]));
    session
}

/// Furthest and slain come after runs and wins.
fn figures(profile: &Profile, content: &Content) -> Vec<f64> {
    profile.statistics(content).unwrap().iter().map(|statistic| statistic.value.get()).collect()
}

fn record(profile: &mut Profile, session: &Session) -> Vec<String> {
    profile.record(session, 0).unwrap().iter().map(|unlock| unlock.id.to_string()).collect()
}

#[test]
fn runs_add_up_and_unlock() {
    let mut profile = Profile::default();
    assert_eq!(profile.start_options(&SHORT).unwrap().excluded_cards, ["maul"]);
    assert_eq!(record(&mut profile, &lost_at_the_second(1)), [""; 0]);
    assert_eq!(record(&mut profile, &lost_at_the_second(2)), ["maul"]);
    assert_eq!(figures(&profile, &SHORT), [2.0, 0.0, 2.0, 2.0]);
    assert_eq!(profile.start_options(&SHORT).unwrap(), StartOptions::default());
    let last = &profile.history()[1];
    assert_eq!(
        (last.result, last.lost_to.as_deref(), last.cards["jab"], &*last.mods[0].id),
        (RunResult::Lost, Some("attic"), 2, "extra")
    );
}

#[test]
fn a_run_counts_once_and_a_win_opens_the_next_difficulty() {
    let (mut profile, mut session) = (Profile::default(), lost_at_the_second(1));
    let runs = |profile: &Profile| {
        json!(profile.runs(&SHORT).unwrap().iter().map(|run| (&run.locked_by, run.max_difficulty)).collect::<Vec<_>>())
    };
    record(&mut profile, &session);
    record(&mut profile, &reloaded(&session));
    assert_eq!(
        (figures(&profile, &SHORT), runs(&profile)),
        (vec![1.0, 0.0, 2.0, 1.0], json!([[["other"], 0], [[], 0]]))
    );
    submit_all(&mut session, [Command::Retry].into_iter().chain(win()));
    assert_eq!(record(&mut profile, &session), ["maul", "other"]);
    assert_eq!((figures(&profile, &SHORT), runs(&profile)), (vec![1.0, 1.0, 2.0, 2.0], json!([[[], 0], [[], 1]])));
    assert_eq!(profile.history().len(), 1);
}

#[test]
fn a_seed_that_is_played_again_later_counts_again() {
    let mut profile = Profile::default();
    for seed in [1, 2, 1] {
        record(&mut profile, &lost_at_the_second(seed));
    }
    assert_eq!(profile.history().len(), 3);
}

#[test]
fn difficulties_apply_from_the_first_on() {
    let at = |difficulty: u32| {
        let options = serde_json::from_value(json!({ "difficulty": difficulty })).unwrap();
        let session = Session::start_with(&VOYAGE, "other", 1, &options).map_err(|error| error.code)?;
        Ok((
            session.run_view().difficulty,
            session.actor("hero").unwrap().statuses.len(),
            session.run_view().slots["belt"],
        ))
    };
    assert_eq!([0, 1, 2, 3].map(at), [Ok((0, 1, 3)), Ok((1, 2, 3)), Ok((2, 3, 2)), Err(ErrorCode::InvalidCommand)]);
}

#[test]
fn it_follows_redirects_and_keeps_what_the_content_lacks() {
    let mut profile = Profile::default();
    (1..=2).for_each(|seed| _ = record(&mut profile, &lost_at_the_second(seed)));
    let renamed = short(|all| {
        all["statistics"] = json!({ "beaten": { "value": "1" } });
        all["unlocks"] = json!({ "hammer": { "condition": "0", "cardIds": ["maul"] } });
        all["redirects"] = json!({ "statistics": { "slain": "beaten" }, "unlocks": { "maul": "hammer" } });
    });
    record(&mut profile, &start(&renamed));
    assert_eq!(
        (figures(&profile, &renamed), profile.unlocks(&renamed).unwrap()[0].is_earned),
        (vec![3.0, 0.0, 3.0], true)
    );
    assert_eq!(figures(&profile, &SHORT)[2], 2.0);
}

#[test]
fn its_file_has_the_guarantees_of_a_save() {
    let (folder, mut profile) = (tempfile::tempdir().unwrap(), Profile::default());
    let path = folder.path().join("profile");
    profile.save_file(&path).unwrap();
    record(&mut profile, &lost_at_the_second(1));
    profile.save_file(&path).unwrap();
    assert_eq!(
        [&path, &path.with_extension("bak")].map(|path| Profile::load_file(path).unwrap()),
        [profile.clone(), Profile::default()]
    );
    let (text, code) = (profile.save_text(), |text: &str| Profile::restore(text).unwrap_err().code);
    let newer = text.replace("\"version\":1", "\"version\":2");
    assert_eq!(
        [&text[..text.len() / 2], &text.replace("attic", "atoll"), &start(&SHORT).save_text()].map(code),
        [ErrorCode::DamagedSave; 3]
    );
    std::fs::write(&path, &newer).unwrap();
    assert_eq!(
        (code(&newer), profile.save_file(&path).unwrap_err().code),
        (ErrorCode::NewerSave, ErrorCode::NewerSave)
    );
}

#[test]
fn a_profile_of_version_1_opens() {
    let profile = Profile::load_file(repository_path("tests/fixtures/profile/v1.json")).unwrap();
    assert_eq!((figures(&profile, &SHORT), profile.history().len()), (vec![2.0, 0.0, 2.0, 2.0], 2));
}

#[test]
fn a_share_code_gives_the_same_run_however_it_is_typed() {
    let mut options = Profile::default().start_options(&VOYAGE).unwrap();
    options.difficulty = 2;
    for seed in [0, 7, u64::MAX] {
        let session = Session::start_with(&VOYAGE, "other", seed, &options).unwrap();
        let code = session.share_code();
        let shared =
            VOYAGE.read_share_code(&format!(" {}\n", code.to_lowercase().replace('-', " ").replace('0', "O"))).unwrap();
        let copy = Session::start_with(&VOYAGE, &shared.run, shared.seed, &shared.options).unwrap();
        assert_eq!(
            (copy.state_hash(), shared.is_exact, SHORT.read_share_code(&code).unwrap().is_exact),
            (session.state_hash(), true, false)
        );
        for (place, letter) in code.char_indices().filter(|(_, letter)| *letter != '-') {
            let mistyped = format!("{}{}{}", &code[..place], if letter == 'Z' { 'Y' } else { 'Z' }, &code[place + 1..]);
            assert_eq!(VOYAGE.read_share_code(&mistyped).unwrap_err().code, ErrorCode::InvalidShareCode);
        }
    }
}
