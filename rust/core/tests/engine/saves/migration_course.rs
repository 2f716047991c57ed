//! The player's place, as a run moves to a revision with another course.

use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use crate::run_support::*;

/// A stop that is only a letter is that encounter. There are also the actions `loot`, `rest` and `pray`.
fn game(course: &[Value], redirects: Value) -> Content {
    let stop = |own: &Value| if own.is_string() { json!({ "encounterId": own }) } else { own.clone() };
    let mut all = json!({ "run": { "course": course.iter().map(stop).collect::<Vec<_>>() }, "redirects": redirects });
    let is_renamed = |id: &&str| !all["redirects"]["encounters"][*id].is_null();
    let encounters: Vec<_> = ["a", "b", "c", "d", "e"].into_iter().filter(|id| !is_renamed(id)).collect();
    encounters.into_iter().for_each(|id| all["encounters"][id] = json!({ "enemies": ["rat"] }));
    ["loot", "rest", "pray"].into_iter().for_each(|id| all["actions"][id] = json!({ "actionType": "RUN" }));
    small_game(all)
}

fn fights(letters: &str) -> Content {
    game(&letters.chars().map(|letter| letter.to_string().into()).collect::<Vec<_>>(), json!({}))
}

fn after(content: &Content, options: &[u32]) -> Session {
    let mut session = start(content);
    for option in options {
        submit_all(&mut session, [advance(*option)]);
        if session.is_in_encounter() {
            submit_all(&mut session, [strike(1)]);
        }
    }
    session
}

/// The stop, what comes next there, and the number of losses.
fn moved(mut session: Session, content: &Content) -> (u32, String, usize) {
    let losses = session.migrate(content, true).unwrap().losses.len();
    let course = reloaded(&session).course().unwrap();
    (course.stop, course.options.iter().map(|option| &*option.id).collect(), losses)
}

#[test]
fn the_next_stop_stays_the_next_whatever_comes_and_goes_around_it() {
    for (course, stop) in [("bcd", 1), ("cd", 0), ("eabcd", 3), ("aecd", 2), ("abecd", 3), ("ebc", 2), ("abcde", 2)] {
        assert_eq!(moved(after(&fights("abcd"), &[0, 0]), &fights(course)), (stop, "c".into(), 0), "{course}");
    }
    let renamed = game(&["b".into(), "e".into()], json!({ "encounters": { "c": "e" } }));
    assert_eq!(moved(after(&fights("abc"), &[0, 0]), &renamed), (1, "e".into(), 0));
}

#[test]
fn a_stop_that_is_gone_or_has_moved_past_the_player_is_a_loss() {
    for (course, stop, next) in [("abd", 2, "d"), ("abed", 2, "e"), ("bcda", 1, "c"), ("dabc", 3, "c")] {
        assert_eq!(moved(after(&fights("abcd"), &[0, 0]), &fights(course)), (stop, next.into(), 1), "{course}");
    }
    let error = after(&fights("abc"), &[0, 0]).migrate(&fights("ab"), true).unwrap_err();
    assert_eq!(error.code, ErrorCode::CannotMigrate, "a patch does not win the run");
}

#[test]
fn a_complete_course_stays_so_unless_stops_are_added_to_its_end() {
    for (course, stop, next) in [("b", 1, ""), ("cab", 3, ""), ("ac", 2, ""), ("abc", 2, "c")] {
        assert_eq!(moved(after(&fights("ab"), &[0, 0]), &fights(course)), (stop, next.into(), 0), "{course}");
    }
}

#[test]
fn the_option_that_was_taken_and_its_next_action_are_followed() {
    let fork = |first: Value, second: Value| game(&[json!({ "options": [first, second] }), "d".into()], json!({}));
    let (rest, fight) = (json!({ "actionId": "rest" }), |then: Value| json!({ "encounterId": "a", "then": then }));
    let session = after(&fork(rest.clone(), fight(json!(["loot", "pray"]))), &[1]);
    for (other, expected) in [
        (fight(json!(["rest", "loot"])), (0, "loot", 0)),
        (fight(json!(["pray"])), (0, "pray", 1)),
        (json!({ "encounterId": "b" }), (1, "d", 1)),
    ] {
        let (stop, next, losses) = moved(session.clone(), &fork(other, rest.clone()));
        assert_eq!((stop, &*next, losses), expected);
    }
}

#[test]
fn a_rolled_fight_stays_the_same_one() {
    let rolled = |ids: Value| game(&[json!({ "encounterIds": ids })], json!({}));
    let mut session = start(&rolled(json!(["a", "b"])));
    submit_all(&mut session, [advance(0)]);
    let met = session.encounter().unwrap().id.to_string();
    submit_all(&mut session, [Command::Retry]);
    assert_eq!(moved(session, &rolled(json!(["c", "d", "b", "a"]))), (0, met, 0));
}
