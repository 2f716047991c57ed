use std::panic::{AssertUnwindSafe, catch_unwind};

use cardwright_core::{Command, Content, ErrorCode, Session, StartOptions};
use serde_json::{Value, json};

use crate::run_support::*;

/// Short enough to be damaged at every byte.
fn small_save() -> String {
    let content = variant("decks", |all| {
        *all = json!({ "package": { "packageId": "small", "version": "1.0.0" },
            "modes": { "bare": { "cardZoneSystemId": "one" } },
            "card-zone-systems": { "one": { "zones": [{ "zoneId": "all", "ownerScope": "RunOwner", "ordering": "Unordered" }] } },
            "entities": { "hero": {} }, "runs": { "run": { "modeId": "bare", "playerId": "hero" } } });
    });
    let save = start(&content).save_text();
    Session::restore(&save).unwrap();
    save
}

#[track_caller]
fn assert_damaged(save: &str) {
    let error = Session::restore(save).unwrap_err();
    assert!(error.code == ErrorCode::DamagedSave && error.message.starts_with("the save is damaged: "), "{error}");
}

#[test]
fn a_save_cut_short_anywhere_is_refused() {
    let save = small_save();
    (0..save.len()).for_each(|length| assert_damaged(&save[..length]));
}

#[test]
fn a_save_with_any_character_of_its_payload_altered_is_refused() {
    let save = small_save();
    let payload = serde_json::from_str::<Value>(&save).unwrap()["payload"].to_string();
    let first = save.find(&payload).unwrap();
    for position in first..first + payload.len() {
        let mut bytes = save.clone().into_bytes();
        bytes[position] ^= 1;
        assert_damaged(std::str::from_utf8(&bytes).unwrap());
    }
}

/// The JSON pointer of everything within `value`.
fn places(value: &Value, place: String, all: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    fields.chain(items).for_each(|(key, child)| places(child, format!("{place}/{key}"), all));
    all.push(place);
}

fn stand_ins(value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(held) => vec![json!(!held)],
        Value::Number(held) if held.is_f64() => vec![json!(-3e38), json!(3e38)],
        Value::Number(_) => vec![json!(0), json!(i32::MAX), json!(u32::MAX)],
        Value::String(held) => vec![json!(if held == "hero" { "toad_1" } else { "hero" })],
        Value::Array(items) if !items.is_empty() => {
            vec![json!([]), items.iter().rev().cloned().collect(), items.iter().chain(items).cloned().collect()]
        }
        Value::Object(_) => vec![json!({}), Value::Null],
        _ => vec![],
    }
}

fn play_on(save: &str, content: &Content) -> bool {
    let mut session = match Session::restore_sharing(save, Some(content)) {
        Ok(session) => session,
        Err(error) => {
            assert_eq!(error.code, ErrorCode::DamagedSave);
            return false;
        }
    };
    _ = (
        session.actors(),
        session.zones(),
        session.offers(),
        session.encounter(),
        session.deck().map(|deck| deck.view()),
    );
    _ = session.clone().undo(true);
    for command in [Command::EndTurn, Command::EndTurn, Command::Retry, Command::start_encounter("rat")] {
        session.legal_commands().first().inspect(|legal| _ = session.submit(legal));
        _ = (session.submit(&Command::Cancel), session.submit(&command));
    }
    true
}

#[test]
fn a_payload_that_is_altered_and_sealed_again_never_panics() {
    let options: StartOptions = serde_json::from_value(json!({ "modifiers": { "blessing": 1 }, "loadout":
        { "groups": { "deck": { "cards": ["strike", "strike", "stance", "venom", "beam"] } } } }))
    .unwrap();
    let mut session = Session::start_with(&RUN, "run", 1, &options).unwrap();
    let plays = [6, 8].map(|card| Command::play(card, ["toad_1"]));
    submit_all(&mut session, [Command::start_encounter("pond"), act("pickpocket")].into_iter().chain(plays));
    assert_no_alteration_panics(&session, "/state");
    submit_all(&mut session, [Command::Retry, act("loot"), act("purge")]);
    for part in ["/state/progress", "/state/deck", "/state/piles", "/journal", "/origin/0"] {
        assert_no_alteration_panics(&session, part);
    }
}

#[test]
fn altered_changes_to_values_and_histories_never_panic() {
    let effects = json!([{ "change": "values.hit", "by": "history.cards_played.last_2" },
        { "multiply": "owner.values.zeal", "by": 2, "lifetime": "Turn" }, { "block": "values.hit" }]);
    let content = small_game(json!({ "entities": { "hero": { "values": { "zeal": 1 } } },
        "cards": { "jab": { "values": { "hit": 1 }, "effects": effects } } }));
    let mut session = start(&content);
    submit_all(&mut session, [Command::start_encounter("cellar"), Command::play(1, None::<&str>)]);
    for part in ["/state/valueChanges", "/state/history"] {
        assert_no_alteration_panics(&session, part);
    }
}

#[test]
fn a_save_whose_content_does_not_compile_is_damaged() {
    assert_damaged(&tampered(&small_save(), |payload| payload["content"] = "{}".into()));
}

fn assert_no_alteration_panics(session: &Session, part: &str) {
    let (mut original, mut all) = (payload(&session.save_text()), Vec::new());
    // The loaded content is shared, so the save's own copy would only slow this down.
    original["content"] = "".into();
    places(original.pointer(part).unwrap(), part.into(), &mut all);
    let (mut panics, mut opened) = (Vec::new(), 0);
    for place in all {
        for stand_in in stand_ins(original.pointer(&place).unwrap()) {
            let mut altered = original.clone();
            altered.pointer_mut(&place).unwrap().clone_from(&stand_in);
            match catch_unwind(AssertUnwindSafe(|| play_on(&sealed(&altered), session.content()))) {
                Ok(has_opened) => opened += usize::from(has_opened),
                Err(_) => panics.push(format!("{place} = {stand_in}")),
            }
        }
    }
    assert!(panics.is_empty() && opened > 0, "{opened} of {part} opened; panics: {panics:#?}");
}
