use cardwright_core::sim::{Bot, Simulation};
use serde_json::json;

use crate::content_support::{assert_plays, open_clean};

const SHORT: &str = r#"{ "smash": { "cost": 2, "tags": ["attack"], "effects": [
  { "type": "DAMAGE", "flatValue": 8 },
  { "type": "APPLY_STATUS", "statusId": "vulnerable", "statusStacks": 2 } ] } }"#;

/// Out of order, so that `order` has to do its job.
const LONG: &str = r#"{ "smash": { "cardId": "smash", "tags": ["attack"], "components": [
  { "type": "effect", "componentId": "expose", "order": 30,
    "effect": { "type": "APPLY_STATUS", "target": "TARGET", "statusId": "vulnerable", "statusStacks": 2 } },
  { "type": "cost", "componentId": "price", "order": 0, "costs": { "costs": [{ "resourceId": "energy", "amount": 2 }] } },
  { "type": "targeting", "componentId": "aim", "order": 10, "target": "TARGET", "minimumTargets": 1, "maximumTargets": 1 },
  { "type": "effect", "componentId": "hit", "order": 20,
    "effect": { "type": "DAMAGE", "target": "TARGET", "targetResource": "health", "flatValue": 8 } },
  { "type": "disposition", "componentId": "leave", "order": 40, "cardZoneResolutionFlowId": "resolve" } ] } }"#;

#[test]
fn the_short_and_long_forms_cost_aim_hit_and_leave_alike() {
    for cards in [SHORT, LONG] {
        let scenario = json!({
            "actors": { "hero": { "hand": ["smash", "smash"] }, "rat": {} },
            "steps": [
                { "play": "smash", "refused": "invalid_target" },
                { "play": "smash", "targets": ["hero"], "refused": "invalid_target" },
                { "play": "smash", "targets": ["rat"], "expectZones": { "hand": ["smash"], "discard": ["smash"] } },
                { "expect": { "rat.resources.health.current": 92, "rat.statuses.vulnerable.stacks": 2 } },
                { "expect": { "hero.resources.energy.current": 1 } },
                { "play": "smash", "targets": ["rat"], "refused": "cannot_afford" },
            ],
        });
        assert_plays(&[("cards.json", cards)], scenario);
    }
}

#[test]
fn the_short_and_long_forms_give_the_same_fights() {
    let fights = |cards| {
        let content = open_clean(&[
            ("cards.json", cards),
            ("actions.json", r#"{ "bite": { "effects": [{ "type": "DAMAGE", "flatValue": 9 }] } }"#),
            (
                "entities.json",
                r#"{ "hero": {}, "rat": { "resources": { "health": 30 }, "ai": { "moves": ["bite"] } } }"#,
            ),
            ("encounters.json", r#"{ "cellar": { "enemies": ["rat", "rat"] } }"#),
            ("runs.json", r#"{ "run": { "playerId": "hero", "startingCards": [{ "cardId": "smash", "count": 7 }] } }"#),
        ]);
        Simulation::new(&content, "run", "cellar", Bot::Random, 1).unwrap().fights(0..100).summary()
    };
    let short = fights(SHORT);
    assert!(short.win_rate > 0.0 && short.win_rate < 1.0 && short.faulty_fights == 0, "{short:?}");
    assert_eq!(short, fights(LONG));
}

#[test]
fn ids_and_text_in_any_script_work_in_play_and_in_formulas() {
    let cards = r#"{ "斬撃": { "displayName": "ضربة 🗡", "description": "{0}のダメージ", "tags": ["攻撃"], "effects": [
      { "type": "DAMAGE", "formulaValue": "source.stats.δύναμη + source.resources.मंत्र.current + 2 * target.statuses.яд.stacks" },
      { "type": "APPLY_STATUS", "statusId": "яд" } ] } }"#;
    let files = [
        ("cards/カード.json", cards),
        ("status-effects.json", r#"{ "яд": { "displayName": "Яд" } }"#),
        ("resources.json", r#"{ "मंत्र": {} }"#),
    ];
    let scenario = json!({
        "actors": {
            "英雄": { "side": "player", "hand": ["斬撃"], "stats": { "δύναμη": 4 }, "resources": { "मंत्र": 1 } },
            "крыса": { "statuses": { "яд": 3 } },
        },
        "steps": [
            { "expectText": { "card": "斬撃", "target": "крыса", "text": "11のダメージ" } },
            { "play": "斬撃", "targets": ["крыса"], "reload": true, "expectZones": { "英雄.discard": ["斬撃"] } },
            { "expect": { "крыса.resources.health.current": 89, "крыса.statuses.яд.stacks": 4 } },
        ],
    });
    assert_plays(&files, scenario);
    assert_eq!(
        open_clean(&[("cards.json", r#"{ "斬": { "displayName": "ضربة 🗡" } }"#)]).definition("cards", "斬").unwrap()["displayName"],
        "ضربة 🗡"
    );
}
