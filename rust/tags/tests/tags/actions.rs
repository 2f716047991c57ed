use serde_json::{Value, json};

use crate::unit::{Unit, paced};

fn swordsman(rules: Value) -> Unit {
    let phases = json!([{ "name": "swing", "ticks": 10 }, { "name": "recover", "ticks": 15, "grants": ["open"] }]);
    let tracks = json!({
        "first": { "tags": ["cut.first"], "phases": phases },
        "second": { "tags": ["cut.second"], "phases": phases },
        "dodge": { "tags": ["dodge"] },
        "ritual": { "tags": ["ritual"], "ticks": 9, "changes": { "mana": -5 } },
        "rage": { "tags": ["ritual"], "ticks": 9, "grants": ["angry"] },
    });
    Unit::new("cut.first cut.second open dodge ritual dazed angry mana", json!({ "rules": rules, "tracks": tracks }))
}

#[test]
fn a_combo_goes_on_only_when_its_own_next_step_cancels_the_last() {
    let mut unit = swordsman(json!({
        "chain": { "combo": { "steps": ["cut.first", "cut.first", "cut.second"], "window": 5 } },
        "link": { "interrupt": { "actor": "open", "byAction": { "any": ["cut", "dodge"] } } },
    }));
    for (track, next) in [("first", 1), ("first", 2), ("second", 0)] {
        assert_eq!((unit.start(track, ""), unit.playing()), (track.to_owned(), vec![track]));
        let chain = unit.library.rule_id("chain").unwrap();
        assert_eq!(unit.library.rules().next_combo_step(unit.holder.timers(), chain), next);
        assert!(unit.start("second", "").contains("step 2 of the combo"));
        unit.advance(10);
    }
    for track in ["first", "first", "dodge"] {
        assert_eq!(unit.start(track, ""), track);
        unit.advance(if track == "dodge" { 0 } else { 10 });
    }
    assert!(unit.start("second", "").contains("step 2 of the combo"));
}

#[test]
fn an_action_that_would_be_interrupted_at_once_is_refused_and_costs_nothing() {
    let mut unit = swordsman(json!({
        "focus": { "interrupt": { "actions": { "any": ["ritual", "dodge"] }, "actor": "dazed" } },
        "fury": { "threshold": { "when": "angry", "grants": ["dazed"] } },
        "rest": { "cooldown": { "actions": "ritual", "ticks": 600 } },
    }));
    let refused = "rule `focus`: on the actor, `dazed` is present";
    assert_eq!(unit.start("rage", ""), refused, "by what it grants itself");
    unit.add("dazed");
    assert_eq!(
        [unit.start("ritual", ""), unit.start("dodge", "")],
        [refused, "dodge"],
        "an instant is never interrupted"
    );
    assert!(unit.holder.timers().is_empty() && unit.value("mana") == 0.0);
}

#[test]
fn an_action_may_start_if_it_cancels_what_would_interrupt_it() {
    let mut unit = swordsman(json!({
        "focus": { "interrupt": { "actions": "ritual", "actor": "open" } },
        "link": { "interrupt": { "actions": "cut", "byAction": "ritual" } },
    }));
    unit.start("first", "");
    unit.advance(12);
    assert_eq!((unit.start("ritual", ""), unit.playing()), ("ritual".to_owned(), vec!["ritual"]));
}

#[test]
fn an_exclusive_action_waits_for_itself_unless_it_cancels_itself() {
    let mut unit = swordsman(json!({
        "once": { "exclusive": { "actions": "cut" }, "interrupt": { "actor": "open", "byAction": "cut" } },
    }));
    let outcomes = ["first", "first", "second"].map(|track| unit.start(track, ""));
    assert_eq!(outcomes, ["first", "rule `once`: the action is already running", "second"]);
    unit.advance(10);
    assert_eq!((unit.start("first", ""), unit.playing()), ("first".to_owned(), vec!["first"]));
}

#[test]
fn a_rate_or_a_length_fits_the_phases_and_skips_none() {
    // The ticks at which the recovery begins and the track ends.
    for (call, recovers, ends) in [
        (paced(0, 2.0), 5, 13),
        (paced(0, 1.0 / 3.0), 30, 75),
        (paced(0, 0.1), 100, 250),
        (paced(50, 1.0), 20, 50),
        (paced(2, 1.0), 1, 2),
    ] {
        let mut unit = swordsman(json!({}));
        unit.start("first", call);
        assert!(unit.advance(recovers - 1).is_empty());
        assert_eq!(unit.advance(1), ["first:recover", "open 0>1"]);
        assert!(unit.advance(ends - recovers - 1).is_empty());
        assert_eq!(unit.advance(1), ["first finished", "open 1>0"]);
    }
    let mut unit = swordsman(json!({}));
    unit.start("first", paced(0, 100.0));
    assert_eq!(unit.story(), ["first:swing", "first:recover", "open 0>1"]);
}
