use cardwright_core::{Command, Content, ErrorCode, EventKind, Session};
use serde_json::{Value, json};

use crate::run_support::*;

/// The fixture with this course, and enemies that fall to one cut.
fn game(course: Value, edit: impl FnOnce(&mut Value)) -> Content {
    variant("expedition", |all| {
        all["runs"]["run"]["course"] = course;
        all["cards"]["cut"]["effects"][0] = json!({ "type": "DAMAGE", "target": "ALL_ENEMIES", "flatValue": 999 });
        edit(all);
    })
}

fn win(session: &mut Session) -> Vec<cardwright_core::Event> {
    let mut events = Vec::new();
    while session.is_in_encounter() {
        events.extend(session.submit(&session.legal_commands()[0]).unwrap());
    }
    events
}

/// The stop, and the kind and id of each option.
fn place(session: &Session) -> (u32, Vec<String>) {
    let course = session.course().unwrap();
    (course.stop, course.options.iter().map(|option| format!("{} {}", option.kind, option.id)).collect())
}

#[test]
fn the_option_taken_decides_what_follows_and_a_save_keeps_the_place() {
    let fork = json!({ "options": [{ "actionId": "rest" }, { "encounterId": "bear", "then": ["loot", "chest"] }] });
    let mut session = start(&game(json!([fork, { "encounterId": "giant" }]), |_| ()));
    assert_eq!(session.legal_commands(), [advance(0), advance(1)]);
    submit_all(&mut session, [advance(1)]);
    assert_eq!(place(&session), (0, vec![]));
    assert_refused(&mut session, &advance(0), ErrorCode::InEncounter);
    session = reloaded(&session);
    win(&mut session);
    assert_eq!(place(&session), (0, vec!["action loot".into()]));
    submit_all(&mut session, [advance(0), advance(0)]);
    assert_eq!(session.offers().iter().map(|offer| &*offer.id).collect::<Vec<_>>(), ["chest"]);
    assert_eq!(place(&reloaded(&session)), (1, vec!["encounter giant".into()]));
    submit_all(&mut session, [advance(0)]);
    let events = win(&mut session);
    assert!(
        events.iter().any(|event| matches!(event.kind, EventKind::CourseAdvanced { stop: 2, is_complete: true, .. }))
    );
    let course = session.course().unwrap();
    assert_eq!((course.is_complete, course.stops[0].taken, &*course.stops[1].name), (true, 1, "Giant"));
    assert_eq!(session.legal_commands(), []);
    assert!(session.verify_journal().is_ok());
}

#[test]
fn a_rolled_fight_is_hidden_until_entered_and_the_same_after_a_retry() {
    let content = game(json!([{ "encounterIds": ["rats", "wolf"] }]), |_| ());
    let mut met = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let mut session = Session::start(&content, "run", seed).unwrap();
        assert_eq!(place(&session), (0, vec!["encounter ".into()]));
        submit_all(&mut session, [advance(0)]);
        let first = session.encounter().unwrap().id;
        submit_all(&mut session, [Command::CONCEDE]);
        assert_refused(&mut session, &advance(0), ErrorCode::RunOver);
        submit_all(&mut session, [Command::Retry]);
        assert_eq!(place(&session), (0, vec![format!("encounter {first}")]));
        submit_all(&mut session, [advance(0)]);
        assert_eq!(session.encounter().unwrap().id, first);
        met.insert(first);
    }
    assert_eq!(met.len(), 2);
}

#[test]
fn a_fight_off_the_course_does_not_count() {
    let mut session = start(&game(json!([{ "encounterId": "wolf" }]), |_| ()));
    submit_all(&mut session, [Command::start_encounter("wolf")]);
    win(&mut session);
    assert_eq!(place(&session), (0, vec!["encounter wolf".into()]));
}

#[test]
fn a_stop_whose_actions_are_all_refused_can_be_passed() {
    let needs_gold = |all: &mut Value| {
        all["actions"]["rest"]["costs"] = json!([{ "resourceId": "gold", "amount": 5 }]);
    };
    let mut session = start(&game(json!([{ "actionId": "rest", "then": ["loot"] }]), needs_gold));
    assert_eq!(place(&session), (0, vec!["action rest".into(), "pass ".into()]));
    assert_refused(&mut session, &advance(0), ErrorCode::CannotAfford);
    submit_all(&mut session, [advance(1)]);
    assert!(reloaded(&session).course().unwrap().is_complete);
    assert_eq!(resource(&session, "hero", "gold"), 0.0);
}

#[test]
fn each_stop_is_a_node_and_may_open_a_preparation_step() {
    let course =
        json!([{ "actionId": "bless", "opensPreparation": true }, { "actionId": "rest" }, { "actionId": "rest" }]);
    let mut session = start(&game(course, |all| {
        all["modifiers"] = json!({ "blessing": { "defaultDuration": 2, "durationBoundary": "Node" } });
        all["actions"]["bless"] =
            json!({ "actionType": "RUN", "effects": [{ "type": "APPLY_MODIFIER", "modifierId": "blessing" }] });
    }));
    let after_each = [(); 3].map(|()| {
        submit_all(&mut session, [advance(0)]);
        (session.run_view().is_preparing, session.actor("hero").unwrap().statuses.len())
    });
    assert_eq!(after_each, [(true, 1), (false, 1), (false, 0)]);
}

#[test]
fn a_run_cannot_move_to_a_course_that_lacks_its_way() {
    let rests = |count| game(json!(vec![json!({ "actionId": "rest" }); count]), |_| ());
    let mut session = start(&rests(3));
    submit_all(&mut session, [advance(0), advance(0)]);
    assert_eq!(session.migrate(&rests(1), true).unwrap_err().code, ErrorCode::CannotMigrate);
    session.migrate(&rests(5), false).unwrap();
    assert_eq!(place(&session).0, 2);
}

#[test]
fn a_faulty_course_is_refused_at_its_place() {
    for (stop, path, code) in [
        (json!({}), "", "missing_field"),
        (json!({ "encounterId": "wolff" }), ".encounterId", "unknown_reference"),
        (json!({ "encounterId": "wolf", "actionId": "rest" }), "", "invalid_definition"),
        (json!({ "encounterId": "wolf", "then": ["bite"] }), ".then[0]", "invalid_definition"),
        (json!({ "then": ["loot"], "options": [{ "actionId": "rest" }] }), ".then", "unused_field"),
    ] {
        let content = edited("expedition", |all| all["runs"]["run"]["course"] = json!([stop]));
        let found: Vec<_> = content.problems().iter().map(|problem| (&*problem.path, problem.code)).collect();
        assert_eq!(found, [(&*format!("$.run.course[0]{path}"), code)]);
    }
}
