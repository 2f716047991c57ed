//! The package `old` is in the `heroscript` dialect. `game` builds on it, in ours.

use cardwright_core::package::MemoryFiles;
use cardwright_core::{Content, scenario};
use proptest::prelude::*;
use serde_json::{Value, json};

fn files(old: &Value, game: &Value) -> Vec<(String, String)> {
    let manifests = [
        (
            "old",
            old,
            json!({ "packageId": "old", "version": "1", "dialect": "heroscript", "dependencies": ["standard"] }),
        ),
        ("game", game, json!({ "packageId": "game", "version": "1", "dependencies": ["old"] })),
    ];
    let mut files = Vec::new();
    for (dir, kinds, manifest) in manifests {
        files.push((format!("{dir}/package.json"), manifest.to_string()));
        files.extend(
            kinds.as_object().unwrap().iter().map(|(kind, all)| (format!("{dir}/{kind}.json"), format!("{all:#}"))),
        );
    }
    files
}

fn open(old: Value) -> Content {
    Content::open(&MemoryFiles::new(files(&old, &json!({}))), "game")
}

#[track_caller]
fn assert_plays(old: Value, game: Value, mut scenario: Value) {
    scenario["packages"] = json!(["game"]);
    let files = files(&old, &game).into_iter().chain([("test.json".to_owned(), scenario.to_string())]);
    let problems: Vec<_> =
        scenario::run(&MemoryFiles::new(files), "test.json").into_iter().flat_map(|own| own.problems).collect();
    assert_eq!(problems, []);
}

fn rewritten(formula: &str) -> Value {
    open(json!({ "formulas": { "f": formula } })).definition("formulas", "f").unwrap().clone()
}

fn hit(formula: &str) -> Value {
    json!({ "type": "DAMAGE", "formulaValue": formula })
}

#[test]
fn formulas_gain_only_the_parentheses_that_they_need() {
    for (written, meant) in [
        ("2 + 3 * 4", "(2 + 3) * 4"),
        (" 2*3+4 ", " 2*3+4 "),
        ("1+2*3-4/5", "((1+2)*3-4)/5"),
        ("1 + (2 + 3 * 4) * -5", "(1 + ((2 + 3) * 4)) * -5"),
        ("max(1 + 2 * 3, 4 - 1e-1 % 2) + 1", "max((1 + 2) * 3, (4 - 1e-1) % 2) + 1"),
        ("round > 1 && round <= 3", "(round > 1 && round) <= 3"),
        ("owner.statuses.iron-skin.stacks * 2", "owner.statuses.iron-skin.stacks * 2"),
        ("!has_tag(owner, 'a + b * c') - 力量 * 2", "(!has_tag(owner, 'a + b * c') - 力量) * 2"),
        ("1 + 2 * (3", "1 + 2 * (3"),
    ] {
        assert_eq!(rewritten(written), meant);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn any_chain_comes_to_its_left_fold(first in 1..9u8, rest in prop::collection::vec((0..5usize, 1..9u8), 0..8)) {
        let (mut text, mut top, mut bottom) = (first.to_string(), i32::from(first), 1);
        for (operator, operand) in rest.into_iter().map(|(operator, operand)| (operator, i32::from(operand))) {
            text += &format!(" {} {operand}", ["+", "-", "*", "/", "%"][operator]);
            top = [top + operand * bottom, top - operand * bottom, top * operand, top, top % (operand * bottom)][operator];
            bottom *= if operator == 3 { operand } else { 1 };
        }
        let steps = json!([{ "expect": { "f": f64::from(top) / f64::from(bottom) }, "tolerance": 1e-9 }]);
        assert_plays(json!({ "formulas": { "f": text } }), json!({}), json!({ "actors": { "hero": {}, "rat": {} }, "steps": steps }));
    }
}

#[test]
fn every_formula_is_rewritten_and_no_other_text() {
    let package = |f: &str| {
        const TEXT: &str = "1 + 2 * 3";
        let free = json!({ "formula": TEXT, "condition": TEXT, "effects": [{ "type": "DAMAGE" }] });
        let fail = json!({ "policy": "Fail" });
        json!({
            "formulas": { "plain": f, "told": { "expression": f, "description": TEXT } },
            "cards": { "formula": { "cost": f, "displayName": TEXT, "description": TEXT, "metadata": free,
                "effects": [
                    { "formulaValue": f, "condition": f, "repeatFormula": f, "targets": { "orderBy": f }, "targetLoss": fail },
                    { "type": "MODIFY_CARD", "cards": { "pick": "Choice", "count": f, "prompt": TEXT },
                      "cardChange": { "cost": { "value": f } }, "targetLoss": fail },
                    { "type": "OFFER", "offer": { "offerId": TEXT, "poolId": "all", "size": f, "price": f }, "targetLoss": fail } ],
                "components": [{ "type": "condition", "expression": f, "failureReason": TEXT },
                    { "type": "influence", "channel": "effect_amount", "bucket": "add", "formula": f }] } },
            "reward-pools": { "all": { "entries": [{ "cardId": "formula", "prices": { "health": 1 } }] } },
            "status-effects": { "odd": { "customData": free, "actionConstraints": [{ "condition": f, "reason": TEXT }] } },
        })
    };
    let ours = Content::open(&MemoryFiles::new(files(&json!({}), &package("(1 + 2) * 3"))), "game");
    let theirs = open(package("1 + 2 * 3"));
    assert_eq!(theirs.problems(), []);
    assert_eq!(theirs.revision(), ours.revision());
}

#[test]
fn a_lost_target_fails_unless_the_effect_says_otherwise() {
    let card = |loss| json!({ "effects": [{ "flatValue": 5, "repeat": 2, "TargetLoss": loss }] });
    let cards = json!({ "null": card(Value::Null), "empty": card(json!({})), "stop": card(json!({ "policy": "StopRepeat" })),
        "child": { "effects": [{ "flatValue": 5, "chainedEffects": [{ "flatValue": 1 }] }] } });
    let mut steps: Vec<_> =
        ["null", "empty", "child"].map(|id| json!({ "play": id, "targets": ["rat"], "refused": "target_lost" })).into();
    steps.push(json!({ "play": "stop", "targets": ["rat"], "expectOutcome": "victory" }));
    let actors =
        json!({ "hero": { "hand": ["null", "empty", "child", "stop"] }, "rat": { "resources": { "health": 5 } } });
    assert_plays(json!({ "cards": cards }), json!({}), json!({ "actors": actors, "steps": steps }));
}

#[test]
fn a_fallback_is_not_retried_and_the_first_turn_runs_no_flow() {
    let old = json!({
        "card-zone-systems": { "old": { "extends": "standard", "flows": [
            { "flowId": "peek", "allowedInvocations": ["Effect"], "steps": [
                { "stepId": "draw", "operation": "Move", "sourceZoneId": "discard", "targetZoneId": "hand",
                  "onInsufficient": "ExecuteFallbackAndRetry", "fallbackFlowId": "mill" } ] },
            { "flowId": "mill", "allowedInvocations": ["Effect"], "steps": [
                { "stepId": "mill", "operation": "Move", "sourceZoneId": "draw", "targetZoneId": "discard" } ] } ] } },
        "modes": { "old": { "extends": "standard", "cardZoneSystemId": "old" } },
        "actions": { "peek": { "effects": [{ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "peek" }] } },
        "cards": { "dud": {} },
        "entities": { "hero": { "abilities": ["peek"] }, "rat": {} },
        "encounters": { "den": { "enemies": ["rat"] } },
        "runs": { "run": { "modeId": "old", "playerId": "hero", "startingCards": [{ "cardId": "dud", "count": 9 }] } },
    });
    let steps = json!([
        { "startEncounter": "den", "reload": true, "expect": { "hero.zones.hand.count": 0 } },
        { "use": "peek", "expect": { "hero.zones.hand.count": 0, "hero.zones.discard.count": 1 } },
        { "endTurn": true, "expect": { "hero.zones.hand.count": 5 } },
    ]);
    assert_plays(old, json!({}), json!({ "run": "run", "steps": steps }));
}

#[test]
fn each_part_keeps_the_meaning_of_its_own_package_through_patches_upgrades_and_saves() {
    let extra =
        json!({ "patches": [{ "type": "component", "component": { "type": "effect", "effect": hit("2 + 3 * 4") } }] });
    let old = json!({
        "cards": { "jab": { "cost": "0 + 1 * 0", "effects": [hit("2 + 3 * 4")] }, "kick": { "cost": "1 + 1 * 0" } },
        "card-upgrades": { "theirs": extra },
        "status-effects": { "strength": { "$override": "patch", "influences": [
            { "channel": "effect_amount", "bucket": "add", "formula": "stacks + 1 * 100" }] } },
        "card-zone-systems": { "standard": { "$override": "patch", "startingZoneId": "collection" } },
    });
    let game = json!({
        "cards": { "jab": { "$override": "patch", "cost": "1 + 1 * 0" },
            "kick": { "$override": "patch", "effects": [hit("2 + 3 * 4")] } },
        "card-upgrades": { "ours": extra },
    });
    let content = Content::open(&MemoryFiles::new(files(&old, &game)), "game");
    assert_eq!(content.definition("card-zone-systems", "standard").unwrap().get("skipsFirstActivation"), None);
    let actors = json!({ "hero": { "hand": ["jab with ours", "kick with theirs"] }, "rat": {} });
    let steps = json!([
        { "play": "jab", "targets": ["rat"], "expectTrace": { "amounts": [20, 14] }, "reload": true },
        { "play": "kick", "targets": ["rat"], "expectTrace": { "amounts": [14, 20] },
          "expect": { "hero.resources.energy.current": 2 } },
    ]);
    assert_plays(old, game, json!({ "actors": actors, "steps": steps }));
    let strength = content.definition("status-effects", "strength").unwrap();
    assert_eq!(strength["influences"][0]["formula"], "(stacks + 1) * 100");
}

#[test]
fn problems_point_where_they_would_without_the_dialect_and_name_unknown_fields() {
    let cards = json!({ "cards": { "jab": { "animation": "slash", "effects": [7, hit("1 + 2 * 3")] },
        "kick": { "effects": [hit("1 + 2 * luck"), hit("1 + 2 * 3 ^ 2"), { "targetLoss": { "retarget": "RANDOM_ENEMY" }, "flatValue": 1 }] } } });
    let (theirs, ours) = (open(cards.clone()), Content::open(&MemoryFiles::new(files(&json!({}), &cards)), "game"));
    let told = |content: &Content| -> Vec<_> {
        content
            .problems()
            .iter()
            .map(|problem| (problem.line, problem.column, problem.path.clone(), problem.message.clone()))
            .collect()
    };
    assert_eq!((told(&theirs), theirs.problems().len()), (told(&ours), 5));
    assert!(theirs.problems().iter().all(|problem| problem.file == "old/cards.json"));
    assert!(theirs.problems()[0].message.contains("no field `animation`"));
}

#[test]
fn an_unknown_dialect_is_refused() {
    let manifest = r#"{ "packageId": "old", "version": "1", "dialect": "hero-script" }"#;
    let content = Content::open(&MemoryFiles::new([("old/package.json", manifest)]), "old");
    assert_eq!(content.problems()[0].suggestion.as_deref(), Some("heroscript"));
}
