use std::num::NonZeroU32;

use serde_json::json;

use crate::unit::Unit;

#[test]
fn a_value_says_by_how_many_grades_an_effect_is_lowered() {
    let rule = json!({ "downgrade": { "grades": ["c", "b", "a"], "steps": "armour", "piercedBy": "pure" } });
    let tracks = json!({ "a": {}, "b": { "tags": ["pure"] }, "c": {} });
    let mut unit = Unit::new("armour pure", json!({ "rules": { "r": rule }, "tracks": tracks }));
    for (armour, expected) in [(0.0, "c"), (0.9, "c"), (1.0, "b"), (5.0, "b")] {
        unit.set("armour", armour);
        assert_eq!(unit.apply("c", ""), expected);
    }
}

#[test]
fn a_grant_competes_and_is_renewed_like_an_effect() {
    let file = |fields| json!({ "rules": { "r": { "replace": fields } }, "tracks": { "stun": { "tags": ["stun"], "ticks": 10 } } });
    let granted = |fields, ticks| {
        let mut unit = Unit::new("stun", file(fields));
        unit.holder.grant(&unit.library, unit.tag("stun"), "", NonZeroU32::new(ticks)).unwrap();
        unit
    };
    let mut unit = granted(json!({ "effects": "stun", "keep": "longer" }), 11);
    assert_eq!(unit.apply("stun", ""), "rule `r`: the effects that are held leave no room for this one");
    unit.advance(1);
    assert_eq!((unit.apply("stun", ""), unit.has("stun")), ("stun".to_owned(), false));
    let mut unit = granted(json!({ "effects": "stun", "renew": "extend" }), 3);
    unit.apply("stun", "");
    assert_eq!((unit.advance(12).len(), unit.advance(1)), (0, vec!["stun 1>0".to_owned()]));
}

#[test]
fn an_extended_effect_stays_in_its_last_phase() {
    let phases = json!([{ "name": "grow", "ticks": 2 }, { "name": "hold", "ticks": 2, "grants": ["held"] }]);
    let rules = json!({ "r": { "replace": { "effects": "vine", "renew": "extend" } } });
    let mut unit =
        Unit::new("vine held", json!({ "rules": rules, "tracks": { "vine": { "tags": ["vine"], "phases": phases } } }));
    (0..2).for_each(|_| _ = unit.apply("vine", ""));
    assert_eq!(unit.advance(7), ["vine:hold", "held 0>1"]);
    assert_eq!(unit.advance(1), ["vine finished", "held 1>0"]);
}

#[test]
fn of_two_effects_that_suspend_each_other_the_older_is_in_force() {
    let suspend = |effects, when| json!({ "suspend": { "effects": effects, "when": { "any": [when, "still"] } } });
    let rules = json!({ "a": suspend("a", "b"), "b": suspend("b", "a"), "c": suspend("c", "c") });
    let track = |name| json!({ "tags": [name], "grants": [name] });
    let tracks = json!({ "a": track("a"), "b": track("b"), "c": track("c") });
    let mut unit = Unit::new("a b c still", json!({ "rules": rules, "tracks": tracks }));
    assert_eq!(["b", "a", "c"].map(|name| unit.apply(name, "")), ["b", "a", "c"]);
    assert_eq!(unit.story(), ["c suspended"], "one that suspends itself stays so");
    unit.add("still");
    assert_eq!(unit.story(), ["b suspended", "b 1>0", "still 0>1"]);
    unit.remove("still");
    assert_eq!(unit.story(), ["b resumed", "b 0>1", "still 1>0"]);
}

#[test]
fn immunity_to_everything_covers_only_a_threshold_that_has_tags() {
    let mut unit = Unit::new(
        "cold frozen blue control gold aura",
        json!({ "rules": {
        "a": { "threshold": { "when": "cold", "grants": ["frozen"], "tags": ["control"] } },
        "b": { "threshold": { "when": "cold", "grants": ["blue"] } },
        "gold": { "immunity": { "defender": "gold" } },
        "z": { "threshold": { "when": "aura", "grants": ["gold"] } },
    } }),
    );
    unit.add("cold");
    unit.add("aura");
    assert_eq!(unit.story(), ["aura 0>1", "frozen 1>0", "gold 0>1"]);
}

#[test]
fn a_cooldown_on_effects_leaves_actions_alone_and_can_be_changed() {
    let rules = json!({ "r": { "cooldown": { "effects": "stun", "ticks": 9 } } });
    let mut unit = Unit::new("stun", json!({ "rules": rules, "tracks": { "stun": { "tags": ["stun"] } } }));
    let refused = "rule `r`: the cooldown has 9 ticks left";
    assert_eq!([unit.apply("stun", ""), unit.apply("stun", ""), unit.start("stun", "")], ["stun", refused, "stun"]);
    unit.holder.set_cooldown(&unit.library, unit.library.rule_id("r").unwrap(), 0).unwrap();
    assert_eq!(unit.apply("stun", ""), "stun");
}
