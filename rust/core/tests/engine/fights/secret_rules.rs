//! Nothing that the player can ask for free depends on cards that it may not see.

use std::collections::BTreeSet;

use cardwright_core::{Command, Content, ErrorCode, EventKind, Session};
use serde_json::{Value, json};

use crate::run_support::*;

const PROBE: u32 = 1;
const GEMS: &str = "card_count(owner, 'gems')";

/// The hand holds only `probe`. Two gems and two duds are shuffled into `fate`, and two of them dealt to `down`.
fn table(probe: Value, edit: impl FnOnce(&mut Value)) -> Content {
    let zone = |id| json!({ "zoneId": id, "ownerScope": "RunOwner", "ordering": "Ordered", "visibility": { "contents": "None" } });
    let flow =
        |id, step: Value| json!({ "flowId": id, "allowedInvocations": ["Effect", "CardResolution"], "steps": [step] });
    let hide = json!({ "flowId": "hide", "priority": -1, "triggers": ["encounter.started"], "allowedInvocations": ["Boundary"], "steps": [
        { "stepId": "mix", "operation": "Move", "sourceZoneId": "collection", "targetZoneId": "fate",
            "selection": { "strategy": "All", "requiredTags": ["fate"] }, "insertion": { "strategy": "ShuffleAfterInsert" } },
        { "stepId": "deal", "operation": "Move", "sourceZoneId": "fate", "targetZoneId": "down", "selection": { "count": 2 } }] });
    let dig = json!({ "stepId": "dig", "operation": "Move", "sourceZoneId": "down", "targetZoneId": "hand",
        "selection": { "strategy": "ByTags", "requiredTags": ["gem"] } });
    let bury =
        json!({ "stepId": "bury", "operation": "Create", "cardDefinitionId": "$input", "targetZoneId": "vault" });
    let burn =
        json!({ "stepId": "burn", "operation": "Destroy", "sourceZoneId": "fate", "selection": { "strategy": "All" } });
    let mut all = json!({
        "card-zone-systems": { "veiled": { "extends": "standard", "zones": (["fate", "down", "vault"].map(zone)),
            "flows": [hide, flow("dig", dig), flow("bury", bury), flow("burn", burn)] } },
        "modes": { "veiled": { "extends": "standard", "cardZoneSystemId": "veiled" } },
        "card-queries": { "gems": { "zoneIds": ["down"], "requiredTags": ["gem"] } },
        "cards": { "probe": probe, "gem": { "cost": 2, "tags": ["gem", "fate"] }, "dud": { "tags": ["fate"] } },
        "entities": { "rat": {} },
        "run": { "modeId": "veiled", "startingCards": ["probe", "gem", "gem", "dud", "dud"] } });
    edit(&mut all);
    let content = small_game(all);
    assert!(content.is_valid(), "{:#?}", content.problems());
    content
}

fn deals(content: &Content) -> impl Iterator<Item = Session> {
    (0..12).map(|seed| {
        let mut session = Session::start(content, "run", seed).unwrap();
        submit_all(&mut session, [Command::start_encounter("cellar")]);
        session
    })
}

fn hit(amount: u32) -> Value {
    json!({ "type": "DAMAGE", "flatValue": amount })
}

/// Requires that all deals look alike, and gives the rat's health after the probe in each.
#[track_caller]
fn hidden_outcomes(sessions: impl Iterator<Item = Session>) -> Vec<u32> {
    let (mut looks, mut previews, mut outcomes) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for mut session in sessions {
        let card = session.card(PROBE, Some("rat")).unwrap();
        looks.insert(
            json!([card, session.legal_commands(), session.check(&strike(PROBE)).err(), session.actors()]).to_string(),
        );
        let mut played = session.clone();
        submit_all(&mut played, [strike(PROBE)]);
        if outcomes.insert(resource(&played, "rat", "health") as u32) {
            let preview = session.preview(&strike(PROBE));
            assert!(!preview.certain && !preview.exact);
            previews.insert(json!(preview).to_string());
        }
        assert_eq!(session.submit(&strike(PROBE).paying("none")).unwrap_err().code, ErrorCode::UnknownId);
        assert_eq!(played.check_undo(false).unwrap_err().code, ErrorCode::AlreadyRevealed);
        assert_eq!(reloaded(&played).verify_journal().map(drop), Ok(()));
    }
    assert_eq!((looks.len(), previews.len()), (1, 1), "{looks:#?} {previews:#?}");
    outcomes.into_iter().collect()
}

#[test]
fn a_number_that_rests_on_secret_cards_is_shown_as_unknown() {
    let content = table(
        json!({ "description": "{0}, then {1}", "effects": [{ "type": "DAMAGE", "formulaValue": GEMS }, hit(10)] }),
        |_| (),
    );
    assert_eq!(hidden_outcomes(deals(&content)), [88, 89, 90]);
    assert_eq!(deals(&content).next().unwrap().card(PROBE, None).unwrap().description.text, "?, then 10");
}

#[test]
fn a_play_that_rests_on_secret_cards_is_allowed_and_is_spent_if_they_forbid_it() {
    let condition = json!({ "type": "condition", "expression": GEMS });
    let dig = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "dig" });
    let barred = |all: &mut Value| {
        all["relics"]["seal"] =
            json!({ "actionConstraints": [{ "constraintId": "seal", "condition": format!("!{GEMS}") }] });
        all["run"]["startingRelics"] = json!(["seal"]);
    };
    for content in [
        table(json!({ "cost": 1, "components": [condition], "effects": [hit(5)] }), |_| ()),
        table(json!({ "cost": 1, "effects": [hit(5), dig] }), |_| ()),
        table(json!({ "cost": 1, "effects": [hit(5)] }), barred),
    ] {
        assert_eq!(hidden_outcomes(deals(&content)), [95, 100]);
        for mut session in deals(&content) {
            let events = submit_all(&mut session, [strike(PROBE)]);
            let is_denied = events.iter().any(|event| matches!(event.kind, EventKind::ActionDenied { .. }));
            assert_eq!(is_denied, resource(&session, "rat", "health") == 100.0);
            assert_eq!((instances(&session, "discard"), resource(&session, "hero", "energy")), (vec![PROBE], 2.0));
        }
    }
}

#[test]
fn a_cost_leaves_secret_cards_out() {
    let change = json!({ "costChanges": [{ "value": GEMS }] });
    let content = table(json!({ "cost": 1, "effects": [hit(5)] }), |all| {
        (all["relics"]["toll"], all["run"]["startingRelics"]) = (change, json!(["toll"]));
    });
    for mut session in deals(&content) {
        assert_eq!(session.card(PROBE, None).unwrap().cost_text, "1");
        submit_all(&mut session, [strike(PROBE)]);
        assert_eq!(resource(&session, "hero", "energy"), 2.0);
    }
}

#[test]
fn a_preview_is_never_certain_of_missing_a_rare_combination() {
    let jackpot = json!({ "type": "DAMAGE", "flatValue": 50, "condition": format!("{GEMS} == 2") });
    let content = table(json!({ "effects": [jackpot] }), |all| {
        all["run"]["startingCards"] = json!(["probe", "gem", "gem", { "cardId": "dud", "count": 60 }]);
    });
    assert_eq!(hidden_outcomes(deals(&content)), [100]);
}

#[test]
fn a_preview_does_not_know_what_was_destroyed_or_created_unseen() {
    let draw = json!({ "type": "CHOOSE", "cardZoneFlowId": "bury", "choice": { "kind": "Card", "poolId": "both", "random": true } });
    let burn = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "burn" });
    let bury = |card| json!({ "label": card, "effects": [{ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "bury", "cardDefinitionId": card }] });
    let toss = json!({ "type": "CHOOSE", "choice": { "kind": "Option", "random": true, "options": (["gem", "dud"].map(bury)) } });
    // The toss could have made any of the four cards, for all that the engine can tell.
    for (effect, zone, outcomes, mean) in [
        (draw, "vault", vec![99, 100], 99.5),
        (toss, "vault", vec![99, 100], 99.75),
        (burn, "down", vec![98, 99, 100], 99.0),
    ] {
        let content = table(json!({ "effects": [{ "type": "DAMAGE", "formulaValue": GEMS }] }), |all| {
            all["card-queries"]["gems"]["zoneIds"] = json!([zone]);
            all["reward-pools"]["both"] = json!({ "entries": [{ "cardId": "gem" }, { "cardId": "dud" }] });
            all["actions"]["prepare"] = json!({ "effects": [effect] });
            all["entities"]["hero"] = json!({ "abilities": ["prepare"] });
        });
        let prepared = || {
            deals(&content).map(|mut session| {
                submit_all(&mut session, [act("prepare")]);
                assert_eq!(reloaded(&session).state_hash(), session.state_hash());
                session
            })
        };
        assert_eq!(hidden_outcomes(prepared()), outcomes);
        let preview = prepared().next().unwrap().preview(&strike(PROBE));
        assert!((preview.actors["rat"].resources["health"].mean - mean).abs() < 0.06);
    }
}

#[test]
fn a_choice_cannot_be_cancelled_once_secret_cards_were_counted() {
    let question = json!({ "type": "CHOOSE", "choice": { "kind": "Number", "maximum": GEMS } });
    let mut session = deals(&table(json!({ "effects": [hit(1), question] }), |_| ())).next().unwrap();
    submit_all(&mut session, [strike(PROBE)]);
    assert_refused(&mut session, &Command::Cancel, ErrorCode::AlreadyRevealed);
}

#[test]
fn no_error_tells_of_a_secret_cards_costs() {
    let costs = json!({ "type": "cost", "costs": { "alternativeCosts": [{ "optionId": "pitch" }] } });
    let content =
        table(json!({}), |all| all["cards"]["gem"] = json!({ "tags": ["gem", "fate"], "components": [costs] }));
    let session = deals(&content).next().unwrap();
    let codes = [2, 4].map(|card| session.check(&Command::play(card, [""; 0]).paying("pitch")).unwrap_err().code);
    assert_eq!(codes, [ErrorCode::CardNotPlayable; 2]);
}

#[test]
fn no_command_plays_a_secret_card() {
    let content =
        table(json!({}), |all| all["card-zone-systems"]["veiled"]["zones"][1]["allowsCardPlay"] = true.into());
    assert_eq!(content.problems()[0].code, "secret_play_zone");
    for session in deals(&content) {
        assert_eq!(session.legal_commands(), [Command::play(PROBE, [""; 0]), Command::EndTurn]);
        assert_eq!(session.check(&Command::play(4, [""; 0])).unwrap_err().code, ErrorCode::CardNotPlayable);
    }
}

#[test]
fn a_secret_card_that_answers_a_play_makes_it_final() {
    let question = json!({ "type": "CHOOSE", "choice": { "kind": "Number", "maximum": 1 } });
    let trap = json!({ "type": "trigger", "on": "ImpactDealt", "zoneIds": ["down"], "effects": [{ "type": "CUE" }] });
    let content =
        table(json!({ "effects": [hit(1), question] }), |all| all["cards"]["gem"]["components"] = json!([trap]));
    let mut sprung = BTreeSet::new();
    for mut session in deals(&content) {
        assert!(!session.preview(&strike(PROBE)).certain);
        let events = submit_all(&mut session, [strike(PROBE)]);
        let has_fired = events.iter().any(|event| matches!(event.kind, EventKind::TriggerFired { .. }));
        assert_eq!(session.pending_choice().unwrap().can_cancel, !has_fired);
        sprung.insert(has_fired);
    }
    assert_eq!(sprung.len(), 2);
}
