use cardwright_core::{Command, ErrorCode, Outcome, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::support::repository_path;

/// The rat has been struck once, and `stance` asks its second question: what to discard.
fn in_mid_choice() -> Session {
    let mut session = known_hand(&RUN);
    submit_all(&mut session, [act("pickpocket"), strike(1), stance()]);
    answer(&mut session, 1);
    session
}

/// A released save in each format. Never rewrite one: add a folder for each new version.
fn fixtures(name: &str) -> [Session; 2] {
    ["v1", "v2"].map(|version| {
        Session::load_file(repository_path(&format!("tests/fixtures/saves/{version}/{name}.json")), None).unwrap()
    })
}

#[test]
fn a_released_save_between_fights_opens_and_plays_on() {
    for mut session in fixtures("between-fights") {
        assert_eq!(["health", "gold"].map(|id| resource(&session, "hero", id)), [56.0, 25.0]);
        assert_eq!((&session.data()["at"], session.offers()[0].items.len()), (&json!([2, "inn"]), 3));
        submit_all(&mut session, [Command::swap_card("deck", 5, 6), Command::start_encounter("rat"), strike(3)]);
        assert_eq!((instances(&session, "hand"), resource(&session, "rat", "health")), (vec![1, 2, 4, 6], 6.0));
    }
}

#[test]
fn a_released_save_in_mid_choice_opens_and_plays_on() {
    for mut session in fixtures("mid-choice") {
        // Later rules ask the first question again.
        if session.pending_choice().unwrap().cards.is_empty() {
            answer(&mut session, 1);
        }
        submit_all(&mut session, [Command::Pick { pick: 2 }]);
        assert_eq!((instances(&session, "hand"), resource(&session, "hero", "energy")), (vec![3, 4], 1.0));
        submit_all(&mut session, [strike(3)]);
        assert_eq!(
            (session.encounter().unwrap().outcome, resource(&session, "hero", "gold")),
            (Some(Outcome::Victory), 25.0)
        );
    }
}

#[test]
fn a_released_save_in_a_fight_can_be_retried_with_all_its_cards() {
    for mut session in fixtures("mid-choice") {
        submit_all(&mut session, [Command::Cancel, Command::Retry]);
        assert_eq!(
            (instances(&session, "collection"), groups(&session)),
            ((1..=8).collect(), vec![vec![1, 2, 3, 4, 5]])
        );
    }
}

#[test]
fn a_save_in_mid_choice_keeps_the_answers_so_far() {
    let mut session = in_mid_choice();
    let mut copy = Session::restore(&session.save_text()).unwrap();
    assert_eq!((copy.pending_choice(), copy.save_text()), (session.pending_choice(), session.save_text()));
    assert_eq!(copy.submit(&Command::Pick { pick: 2 }).unwrap(), session.submit(&Command::Pick { pick: 2 }).unwrap());
}

#[test]
fn replay_also_checks_the_command_that_waits_for_a_choice() {
    let save = in_mid_choice().save_text();
    assert_eq!(Session::replay(&save).unwrap(), Ok(6));
    let save = tampered(&save, |payload| payload["journal"][4]["hash"] = "0".into());
    assert_eq!(Session::replay(&save).unwrap().unwrap_err().command, Some(stance()));
}

#[test]
fn under_later_rules_replay_is_refused_and_a_pending_choice_restarts() {
    let save = tampered(&in_mid_choice().save_text(), |payload| payload["rulesVersion"] = 0.into());
    assert_eq!(Session::replay(&save).unwrap_err().code, ErrorCode::CannotReplay);
    let mut session = Session::restore_sharing(&save, Some(&RUN)).unwrap();
    assert_eq!(json!(session.pending_choice().unwrap().labels), json!(["Fierce", "Light"]));
    answer(&mut session, 0);
    assert_eq!((resource(&session, "rat", "health"), reloaded(&session).verify_journal()), (6.0, Ok(2)));
    session.undo(true).unwrap();
    assert_eq!(session.undo(true).unwrap_err().code, ErrorCode::NothingToUndo);
}

#[test]
fn a_save_survives_a_json_tool_that_knows_only_floats() {
    let session = Session::start(&RUN, "run", 9_007_199_254_740_993).unwrap();
    let mut save: Value = serde_json::from_str(&session.save_text()).unwrap();
    for value in save.as_object_mut().unwrap().values_mut().filter(|value| !value.is_string()) {
        *value = value.as_f64().unwrap().into();
    }
    let copy = Session::restore_sharing(&format!("\u{feff}{save:#}"), Some(&RUN)).unwrap();
    assert_eq!((copy.state_hash(), &*copy.run_view().seed), (session.state_hash(), "9007199254740993"));
}
