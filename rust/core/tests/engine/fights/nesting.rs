use cardwright_core::{Command, Error, ErrorCode};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};
use crate::support::on_a_small_stack;

/// Plays the card under every observer, on a small stack.
fn failure(definitions: Value) -> Error {
    on_a_small_stack(move || {
        let mut session = fight(&content(definitions), 1);
        let command = play(&session);
        let error = session.submit_traced(&command).unwrap_err();
        assert_eq!(session.submit(&command), Err(error.clone()));
        assert_eq!(session.submit_silently(&command), Err(error.clone()));
        assert_eq!(session.preview(&command).error, Some(error.clone()));
        session.submit(&Command::EndTurn).unwrap();
        error
    })
}

/// A hit of zero, by a formula that nests nearly as deep as one may.
fn hit(target: &str) -> Value {
    json!({ "type": "DAMAGE", "target": target, "formulaValue": "0+".repeat(120) + "0" })
}

#[test]
fn a_loop_of_reactions_or_interceptors_fits_a_small_stack_and_names_its_triggers() {
    for on in ["ImpactReceived", "BeforeApplication"] {
        let echo = json!({ "triggers": [{ "on": on, "reentrant": true, "effects": [hit("EVENT_SOURCE")] }] });
        let mut definitions = card(json!([hit("TARGET")]));
        definitions["status-effects"] = json!({ "ping": echo, "pong": echo });
        definitions["entities"] =
            json!({ "hero": { "statuses": { "ping": 1 } }, "foe": { "statuses": { "pong": 1 } } });
        let error = failure(definitions);
        assert_eq!(error.code, ErrorCode::TriggerLoop);
        assert!(["ping", "pong"].iter().all(|id| error.message.contains(id)), "{error}");
    }
}

#[test]
fn a_chain_of_defeats_fits_a_small_stack() {
    let blow = |target| json!({ "type": "DAMAGE", "target": target, "flatValue": 100 });
    let mut definitions = card(json!([blow("TARGET")]));
    definitions["status-effects"] = json!({ "volatile": { "triggers": [
        { "on": "BeforeDefeat", "effects": [hit("SELF"), blow("ALL_ALLIES")] }] } });
    definitions["entities"] = json!({ "foe": { "statuses": { "volatile": 1 } },
        "second": { "statuses": { "volatile": 1 } } });
    definitions["encounters"]["fight"]["enemies"] = ["foe"].into_iter().chain(["second"; 99]).collect();
    assert_eq!(failure(definitions).code, ErrorCode::LimitExceeded);
}

#[test]
fn endless_replays_and_forced_actions_fit_a_small_stack() {
    let replay = json!({ "type": "PLAY_CARD", "cards": "THIS", "play": { "asCopy": true } });
    assert_eq!(failure(card(json!([hit("TARGET"), replay]))).code, ErrorCode::LimitExceeded);
    let again = json!({ "type": "ACT_NOW", "target": "SELF", "actionId": "again" });
    let mut definitions = card(json!([again]));
    definitions["actions"] = json!({ "again": { "effects": [hit("SELF"), again] } });
    assert_eq!(failure(definitions).code, ErrorCode::LimitExceeded);
}

#[test]
fn effects_nest_32_deep_and_no_deeper() {
    let nest = |depth| {
        let leaf = json!({ "type": "DAMAGE", "target": "SELF", "flatValue": 1 });
        let wrap = |child| json!({ "type": "DAMAGE", "target": "SELF", "flatValue": 1, "chainedEffects": [child] });
        content(card(json!([(1..depth).fold(leaf, |child, _| wrap(child))])))
    };
    on_a_small_stack(move || {
        let mut session = fight(&nest(32), 1);
        session.submit_traced(&play(&session)).unwrap();
        assert_eq!(session.actor("hero").unwrap().resources["health"].current, 68.0);
        assert_eq!(nest(33).problems()[0].code, "limit_exceeded");
    });
}

#[test]
fn loops_and_queries_within_each_other_fit_a_small_stack() {
    // Each level is as deep as a formula may be, and `outer` adds one of its own.
    let deep = |first: &str| first.to_owned() + &"+0".repeat(120);
    let innermost = deep("outer.far");
    let formula = (0..4).fold(innermost, |inner, _| deep(&format!("sum(this, {inner})")));
    let replay = json!({ "type": "PLAY_CARD", "cards": "THIS", "forEach": "this", "play": { "asCopy": true } });
    let mut definitions = card(json!([{ "damage": formula, "forEach": "this" }, replay]));
    definitions["formulas"] = json!({ "far": deep("card.cost") });
    assert_eq!(failure(definitions).code, ErrorCode::LimitExceeded);
}

#[test]
fn a_traced_loop_fits_512_kib_even_without_optimisation() {
    let mut definitions = card(json!([{ "damage": 1 }]));
    definitions["status-effects"] = json!({ "echo": { "triggers": [
        { "on": "ImpactReceived", "reentrant": true, "effects": [{ "damage": 0, "target": "SELF" }] }] } });
    definitions["entities"] = json!({ "foe": { "statuses": { "echo": 1 } } });
    let mut session = fight(&content(definitions), 1);
    let run = move || session.submit_traced(&play(&session)).unwrap_err().code;
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), ErrorCode::TriggerLoop);
}
