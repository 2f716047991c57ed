use cardwright_core::view::{IntentView, MAX_PREVIEW_PATHS, Preview, Spread};
use cardwright_core::{Command, ErrorCode};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};

fn preview(definitions: Value) -> Preview {
    let session = fight(&content(definitions), 1);
    session.preview(&play(&session))
}

fn health(preview: &Preview, actor: &str) -> Spread {
    preview.actors[actor].resources["health"]
}

#[track_caller]
fn assert_spread(spread: Spread, (minimum, maximum): (f64, f64), mean: f64) {
    assert_eq!((spread.minimum.get(), spread.maximum.get()), (minimum, maximum));
    assert!((spread.mean - mean).abs() < 1e-9, "the mean is {}, not {mean}", spread.mean);
}

#[test]
fn without_chance_a_preview_is_certain() {
    let preview = preview(card(json!([{ "type": "DAMAGE", "flatValue": 4 }])));
    assert!(preview.ok && preview.certain && preview.exact && !preview.events.is_empty());
    assert_eq!(health(&preview, "foe").before, 10.0);
    assert_spread(health(&preview, "foe"), (6.0, 6.0), 6.0);
}

#[test]
fn chances_are_weighed_exactly() {
    let preview = preview(card(json!([{ "type": "DAMAGE", "flatValue": 4, "repeat": 3, "chance": 0.25 }])));
    assert!(preview.exact && !preview.certain && preview.events.is_empty());
    // Of 64 cases, 27 miss thrice, 27 hit once, 9 twice and 1 thrice.
    assert_spread(health(&preview, "foe"), (0.0, 10.0), (27.0 * 10.0 + 27.0 * 6.0 + 9.0 * 2.0) / 64.0);
    assert_eq!((preview.paths, preview.actors["foe"].defeat_chance), (8, 1.0 / 64.0));
}

#[test]
fn a_critical_chance_of_150_deals_two_or_three_times_the_base_equally_often() {
    let mut definitions = card(json!([{ "type": "DAMAGE", "target": "SELF",
        "formulaValue": "4 * (1 + rolls.critical.checkpoints.guaranteed + rolls.critical.success)",
        "randomInputs": [{ "inputId": "critical", "probability": { "flatValue": 150, "channel": "tiers" } }] }]));
    definitions["calculation-pipelines"]["tiers"] = json!({ "channel": "tiers", "unitId": "probability",
        "stages": [{ "stageId": "guaranteed" }, { "stageId": "odds" }], "buckets": [
            { "bucketId": "whole", "stageId": "guaranteed", "order": 1, "operation": "Formula",
              "formula": "floor(calculation.base / 100)" },
            { "bucketId": "rest", "stageId": "odds", "order": 2, "operation": "Formula",
              "formula": "calculation.base % 100 / 100" }] });
    definitions["modes"]["own"] = json!({ "extends": "standard", "calculationPipelineIds": ["tiers"] });
    definitions["runs"]["run"]["modeId"] = json!("own");
    assert_spread(health(&preview(definitions), "hero"), (88.0, 92.0), 90.0);
}

#[test]
fn random_targets_are_weighed_among_the_living() {
    let preview = preview(card(json!([{ "type": "DAMAGE", "target": "RANDOM_ENEMY", "flatValue": 5, "repeat": 3 }])));
    // Whoever is hit twice falls, and the third hit then goes to the other.
    assert_spread(health(&preview, "foe"), (0.0, 5.0), 2.5);
    assert_eq!((preview.paths, preview.actors["second"].defeat_chance, preview.victory_chance), (6, 0.5, 0.0));
}

#[test]
fn a_status_that_may_not_land_counts_as_zero_stacks() {
    let preview = preview(card(json!([
        { "type": "APPLY_STATUS", "statusId": "weak", "statusStacks": 4, "chance": 0.25 },
        { "type": "DAMAGE", "target": "ALL_ENEMIES", "flatValue": 10, "chance": 0.5, "chanceScope": "PerTarget" }])));
    assert_spread(preview.actors["foe"].statuses["weak"], (0.0, 4.0), 1.0);
    assert_eq!(preview.victory_chance, 0.25);
}

#[test]
fn a_failure_that_depends_on_a_roll_is_given_as_a_chance() {
    let preview = preview(card(json!([{ "type": "DAMAGE", "formulaValue": "3 / rolls.luck.success",
        "randomInputs": [{ "inputId": "luck", "chance": 0.75 }] }])));
    assert_eq!((preview.ok, preview.failure_chance), (true, 0.25));
    assert_spread(health(&preview, "foe"), (7.0, 7.0), 7.0);
    assert_eq!(preview.error.map(|error| error.code), Some(ErrorCode::FormulaFailed));
}

#[test]
fn a_preview_is_exact_up_to_the_cap_and_flagged_beyond_it() {
    let coins = |count: u32| {
        preview(card(json!([{ "type": "DAMAGE", "target": "SELF", "flatValue": 1, "repeat": count, "chance": 0.5 }])))
    };
    let (most, beyond) = (coins(10), coins(11));
    assert_eq!((most.exact, most.paths), (true, MAX_PREVIEW_PATHS));
    assert_spread(health(&most, "hero"), (90.0, 100.0), 95.0);
    assert_eq!((beyond.exact, beyond.certain), (false, false));
    assert!((256..=MAX_PREVIEW_PATHS).contains(&beyond.paths), "{} samples", beyond.paths);
    let standard_error = f64::sqrt(11.0 * 0.25 / f64::from(beyond.paths));
    assert!((health(&beyond, "hero").mean - 94.5).abs() < 4.0 * standard_error);
}

#[test]
fn a_huge_action_gets_fewer_samples() {
    let preview = preview(card(json!([{ "type": "DAMAGE", "flatValue": 0, "repeat": 256, "chainedEffects": [
        { "type": "DAMAGE", "flatValue": 0, "repeat": 15, "chance": 0.001 }] }])));
    // Each takes 4,096 of the 8,192 steps, and they are taken four at a time.
    assert_eq!((preview.ok, preview.exact, preview.paths), (true, false, 4));
}

#[test]
fn a_draw_is_weighed_over_the_hidden_cards() {
    let mut definitions = card(json!([{ "type": "CARD_ZONE_FLOW", "target": "SELF", "cardZoneFlowId": "draw" }]));
    definitions["cards"]["test"]["tags"] = json!(["innate"]);
    for (ids, tag) in [(&["a", "b", "c", "d"][..], "innate"), (&["e", "f", "g"], "plain"), (&["curse"], "curse")] {
        ids.iter().for_each(|id| definitions["cards"][id] = json!({ "tags": [tag] }));
    }
    definitions["status-effects"] = json!({ "hexed": { "triggers": [{ "on": "CardMoved", "requiredTags": ["curse"],
        "targetZoneId": "hand", "effects": [{ "type": "DAMAGE", "flatValue": 8 }] }] } });
    definitions["entities"] = json!({ "hero": { "statuses": { "hexed": 1 } } });
    let preview = preview(definitions);
    assert!(preview.exact && !preview.certain);
    assert_spread(health(&preview, "hero"), (92.0, 100.0), 98.0);
}

#[test]
fn a_draw_after_a_choice_within_its_reshuffle_is_not_certain() {
    let mut definitions = card(json!([{ "type": "CARD_ZONE_FLOW", "target": "SELF", "cardZoneFlowId": "draw" }]));
    ["a", "b", "c"].iter().for_each(|id| definitions["cards"][id] = json!({}));
    definitions["card-zone-systems"] = json!({ "own": { "extends": "standard", "flows": [
        { "flowId": "reshuffle", "allowedInvocations": ["Boundary", "Effect"], "steps": [
            { "stepId": "pick", "operation": "Move", "sourceZoneId": "discard", "targetZoneId": "draw",
              "selection": { "strategy": "Choice", "count": 2 }, "insertion": { "strategy": "ShuffleAfterInsert" } }] }] } });
    definitions["modes"] = json!({ "own": { "extends": "standard", "cardZoneSystemId": "own" } });
    definitions["runs"]["run"]["modeId"] = json!("own");
    let mut session = fight(&content(definitions), 1);
    let hand = session.zone("hand", None).unwrap().cards;
    for card in hand.iter().filter(|card| &*card.id != "test") {
        session.submit(&Command::play(card.instance, None::<&str>)).unwrap();
    }
    session.submit(&play(&session)).unwrap();
    for _ in 0..2 {
        session.submit(&session.legal_commands()[0]).unwrap();
    }
    let preview = session.preview(&Command::Confirm);
    assert_eq!((preview.exact, preview.certain), (true, false));
}

#[test]
fn an_intent_shows_the_number_that_then_lands() {
    let mut definitions = card(json!([]));
    definitions["actions"] =
        json!({ "maul": { "tags": ["attack"], "effects": [{ "type": "DAMAGE", "flatValue": 6 }] } });
    definitions["entities"] = json!({ "hero": { "statuses": { "vulnerable": 2 } },
        "foe": { "statuses": { "strength": 2 }, "ai": { "moves": ["maul"] } } });
    let mut session = fight(&content(definitions), 1);
    let IntentView { target, description, .. } = session.actor("foe").unwrap().intent.unwrap();
    assert_eq!((target.as_deref(), description.numbers[0].value.get()), (Some("hero"), 12.0));
    assert_eq!(description.text, "Deal 12 damage.");
    assert_eq!(description.numbers[0].account.as_ref().unwrap().text, "6 base, +2 Strength, x1.5 Vulnerable = 12");
    session.submit(&Command::EndTurn).unwrap();
    assert_eq!(session.actor("hero").unwrap().resources["health"].current, 88.0);
}
