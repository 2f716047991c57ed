use cardwright_tags::{Magnitude, TagErrorCode, TagHolder};
use serde_json::json;

use crate::support::try_library;
use crate::unit::{Unit, carrying, declaring};

#[test]
fn tenths_add_up_as_on_paper_and_a_new_holder_meets_its_thresholds() {
    let wounded = json!({ "threshold": { "when": { "value": "health", "atMost": 0.3 }, "grants": ["wounded"] } });
    let mut unit = Unit::new("health wounded", json!({ "rules": { "r": wounded } }));
    assert!(unit.has("wounded"));
    for _ in 0..3 {
        unit.holder.add_value(&unit.library, unit.tag("health"), Magnitude::new(0.1)).unwrap();
    }
    assert_eq!(unit.story(), ["health 0.2=>0.3"]);
    assert!(unit.has("wounded") && !unit.has("health"));
}

#[test]
fn a_rule_compares_a_value_with_another_and_with_what_a_hit_carries() {
    let rules = json!({
        "steady": { "immunity": { "effects": "hit", "defender": { "value": "poise", "above": "effect.impact" } } },
        "tired": { "require": { "actor": { "value": "stamina", "atLeast": "effect.cost", "above": "poise" } } },
        "light": { "immunity": { "effects": { "value": "effect.impact", "below": 1 }, "defender": "plate" } },
    });
    let tracks = json!({
        "hit": { "tags": ["hit"], "values": { "impact": 50 } },
        "tap": {},
        "roll": { "values": { "cost": 45 }, "changes": { "stamina": "-effect.cost" } },
    });
    let mut unit = Unit::new("hit poise stamina plate", json!({ "rules": rules, "tracks": tracks }));
    unit.set("poise", 40.0);
    let refused = "rule `steady`: on the target, the value of `poise` is 40 and must be at most 35.5";
    assert_eq!(unit.apply("hit", carrying(json!({ "impact": 35.5 }))), refused);
    assert_eq!([unit.apply("hit", carrying(json!({ "impact": 40 }))), unit.apply("hit", "")], ["hit"; 2]);
    unit.add("plate");
    assert_eq!(unit.apply("tap", ""), "rule `light`: on the target, `plate` is present");
    unit.set("stamina", 80.0);
    assert_eq!(unit.start("roll", ""), "roll");
    let too_tired = "rule `tired`: on the actor, the value of `stamina` is 35 and must be above 40";
    assert_eq!(unit.start("roll", carrying(json!({ "cost": 1 }))), too_tired);
}

#[test]
fn phases_and_windows_add_to_a_value_only_while_they_last() {
    let swing = json!({
        "phases": [{ "name": "up", "ticks": 2, "adds": { "poise": 10 } }, { "name": "down", "ticks": 2 }],
        "windows": [{ "from": 1, "ticks": 2, "adds": { "poise": "effect.grit" } }],
    });
    let mut unit = Unit::new("poise", json!({ "tracks": { "swing": swing } }));
    unit.set("poise", 1.0);
    unit.start("swing", carrying(json!({ "grit": 0.5 })));
    assert_eq!(unit.advance(9), ["poise 11=>11.5", "swing:down", "poise 11.5=>1.5", "poise 1.5=>1", "swing finished"]);
}

#[test]
fn what_is_no_number_or_too_large_is_refused_and_changes_nothing() {
    let mut unit = Unit::new("gold", json!({}));
    unit.set("gold", Magnitude::MAX.get());
    for amount in [f64::NAN, f64::INFINITY, -1e300, 2.0] {
        let error = unit.holder.add_value(&unit.library, unit.tag("gold"), Magnitude::new(amount)).unwrap_err();
        assert_eq!((error.code, unit.value("gold")), (TagErrorCode::InvalidValue, Magnitude::MAX.get()));
    }
}

#[test]
fn an_advance_through_too_many_steps_is_refused_whole() {
    let mut unit = Unit::new("rage", json!({ "values": { "rage": { "decay": 1 } } }));
    unit.set("rage", TagHolder::MAX_STEPS as f64 + 1.0);
    assert_eq!(unit.holder.advance(&unit.library, u32::MAX).unwrap_err().code, TagErrorCode::LimitExceeded);
    assert_eq!(unit.advance(1), ["rage 16385=>16384"]);
    assert_eq!((unit.advance(u32::MAX).len(), unit.value("rage")), (TagHolder::MAX_STEPS, 0.0));
}

#[test]
fn senseless_values_are_refused_with_their_place() {
    let threshold = |when| json!({ "rules": { "r": { "threshold": { "when": when, "grants": ["a"] } } } });
    let replace = |fields| json!({ "rules": { "r": { "replace": fields } } });
    for (file, expected) in [
        (threshold(json!({ "value": "a" })), "when/value: a `value` needs `above`"),
        (threshold(json!({ "value": "b", "above": 1 })), "when/value: the tag `b` is not declared"),
        (threshold(json!({ "value": "a", "above": 2, "atMost": 2 })), "no number is above 2 and at most 2"),
        (threshold(json!({ "value": "a", "above": "effect.x" })), "no action or effect here to carry `effect.x`"),
        (threshold(json!({ "tag": "a", "atLeast": 1.5 })), "when/atLeast: a count's bound is a whole number"),
        (threshold(json!({ "tag": "a", "above": 1 })), "`above` and `below` need a `value`"),
        (threshold(json!({ "tag": "a", "value": "a", "atMost": 1 })), "could mean the `tag` or the `value`"),
        (replace(json!({ "effects": { "value": "a", "above": 1 } })), "has only numbers called `effect.<name>`"),
        (replace(json!({ "effects": "a", "keep": "stronger" })), "replace/strength: `\"keep\": \"stronger\"` and"),
        (replace(json!({ "effects": "a", "maxTicks": 1 })), "`maxTicks` needs a `renew`"),
        (json!({ "rules": { "r": { "downgrade": { "grades": ["x"], "steps": 1 } } } }), "grades/0: the track `x`"),
        (json!({ "values": { "a": { "min": 1 } } }), "at values/a/default: the `default`, 0, must lie between"),
        (json!({ "values": { "a": { "delay": 1 } } }), "at values/a/delay: `delay` needs a `decay`"),
        (json!({ "tracks": { "t": { "adds": { "a": "a" } } } }), "t/adds/a: an amount is a number or `effect.<name>`"),
        (json!({ "tracks": { "t": { "ticks": 2, "period": 3 } } }), "t/period: the first period would end at tick 3"),
    ] {
        let error = try_library(declaring("a", file)).unwrap_err().remove(0);
        assert!(error.contains(expected), "{error}");
    }
}
