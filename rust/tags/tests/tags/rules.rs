//! The pure questions, asked as an engine with its own storage asks them.

use std::collections::BTreeMap;

use cardwright_tags::{TagCounts, TagMask, TagRefusal, TagRegistry, TagRules, TagTimers};
use serde_json::{Value, json};

use crate::support::{holding, parse, try_library};

struct Game {
    registry: TagRegistry,
    rules: TagRules,
    timers: TagTimers,
}

impl Game {
    fn new(rule: Value) -> Self {
        Self::with_rules(json!({ "r": rule }))
    }

    fn with_rules(rules: Value) -> Self {
        let mut registry = TagRegistry::default();
        let rules = TagRules::compile_for_engine(parse::<BTreeMap<_, _>>(rules), &mut registry, |_| Ok(())).unwrap();
        Self { registry, rules, timers: TagTimers::default() }
    }

    fn tags(&mut self, names: &str) -> TagCounts {
        holding(&mut self.registry, &Vec::from_iter(names.split_whitespace()))
    }

    fn carrier(&mut self, names: &str) -> TagMask {
        self.tags(names).mask().clone()
    }

    fn why_not(&self, answer: Result<(), TagRefusal>) -> String {
        answer.err().map(|refusal| refusal.describe(&self.rules, &self.registry)).unwrap_or_default()
    }

    fn aim(&mut self, action: &str, actor: &str, target: &str) -> String {
        let (action, actor, target) = (self.carrier(action), self.tags(actor), self.tags(target));
        let alone = self.rules.check_action(&action, &actor, &self.timers);
        self.why_not(alone.and(self.rules.check_target(&action, &actor, &target)))
    }

    fn hit(&mut self, effect: &str, attacker: &str, defender: &str) -> String {
        let (effect, attacker, defender) = (self.carrier(effect), self.tags(attacker), self.tags(defender));
        self.why_not(self.rules.check_effect(&effect, &attacker, &defender))
    }

    fn perform(&mut self, action: &str) -> String {
        let (refusal, action) = (self.aim(action, "", ""), self.carrier(action));
        if refusal.is_empty() {
            self.rules.action_started(&action, &mut self.timers);
            self.rules.action_finished(&action, &mut self.timers);
        }
        refusal
    }
}

#[test]
fn a_block_with_both_sides_needs_both_to_match() {
    let mut game = Game::new(json!({ "block": { "actions": "melee", "actor": { "none": ["fly"] }, "target": "fly" } }));
    assert_eq!(game.aim("melee", "", "fly"), "rule `r`: on the target, `fly` is present");
    assert_eq!([game.aim("melee", "fly", "fly"), game.aim("melee", "", ""), game.aim("bow", "", "fly")], [""; 3]);
}

#[test]
fn a_requirement_names_the_side_that_fails() {
    let mut game = Game::new(json!({ "require": { "actor": "hidden", "target": { "tag": "bleed", "atLeast": 2 } } }));
    assert_eq!(game.aim("stab", "", "bleed bleed"), "rule `r`: on the actor, `hidden` is missing");
    let too_few = "rule `r`: on the target, the count of `bleed` is 1 and must be at least 2";
    assert_eq!(game.aim("stab", "hidden", "bleed"), too_few);
    assert_eq!(game.aim("stab", "hidden", "bleed bleed.deep"), "");
}

#[test]
fn immunity_is_checked_and_pierced_from_both_sides() {
    let mut game = Game::with_rules(json!({
        "blind": { "immunity": { "attacker": "blind" } },
        "ward": { "immunity": { "effects": "magic", "defender": "ward", "piercedBy": "pure", "piercedByAttacker": "god" } },
    }));
    assert_eq!(game.hit("magic.fire", "", "ward"), "rule `ward`: on the target, `ward` is present");
    assert_eq!(game.hit("magic pure", "blind", "ward"), "rule `blind`: on the actor, `blind` is present");
    assert_eq!(
        [game.hit("steel", "", "ward"), game.hit("magic pure", "", "ward"), game.hit("magic", "god", "ward")],
        [""; 3]
    );
}

#[test]
fn thresholds_chain_whatever_their_names() {
    let mut game = Game::with_rules(json!({
        "a": { "threshold": { "when": ["cold.frozen", "wet"], "grants": ["brittle"] } },
        "b": { "threshold": { "when": { "tag": "cold", "atLeast": 2 }, "grants": ["cold.frozen"] } },
    }));
    for (held, expected) in [("cold wet", vec![]), ("cold cold wet", vec!["cold.frozen", "brittle"])] {
        let (mut counts, mut granted) = (game.tags(held), Vec::new());
        let note = |_, tag| granted.push(game.registry.name(tag));
        game.rules.apply_thresholds(&game.registry, &mut counts, |_| Default::default(), &game.timers, note);
        assert_eq!(granted, expected);
    }
}

#[test]
fn a_combo_may_repeat_a_step_and_be_broken() {
    let mut game = Game::new(json!({ "combo": { "steps": ["jab", "jab", "kick"], "window": 2, "brokenBy": "guard" } }));
    let refused = "rule `r`: step 2 of the combo must have just finished";
    assert_eq!(
        ["jab", "kick", "jab", "taunt", "kick", "kick"].map(|a| game.perform(a)),
        ["", refused, "", "", "", refused]
    );
    assert_eq!(["jab", "jab", "guard", "kick"].map(|action| game.perform(action)), ["", "", "", refused]);
    assert!(game.timers.is_empty());
}

#[test]
fn timers_survive_serialising() {
    let mut game = Game::new(json!({ "cooldown": { "ticks": 3 } }));
    game.perform("a");
    game.timers = parse(serde_json::to_value(&game.timers).unwrap());
    game.timers.advance(1);
    assert_eq!(game.perform("b"), "rule `r`: the cooldown has 2 ticks left");
}

#[test]
fn senseless_rules_are_refused_with_their_place() {
    let errors = |rules| try_library(json!({ "tags": { "a": {}, "b": {} }, "rules": rules })).unwrap_err();
    let found = errors(json!({
        "1": {},
        "2": { "block": { "actions": "a" }, "replace": { "effects": [] } },
        "3": { "combo": { "steps": ["a", { "tag": "b", "atLeast": 2 }], "window": 1 } },
    }));
    let expected = [
        "at rules/1: a rule needs a section",
        "at rules/2/block: this needs `actor` or `target`",
        "at rules/2/replace/effects: this query asks nothing",
        "at rules/3/combo/steps/1: an action or effect has no counts",
    ];
    assert!(found.len() == 4 && found.iter().zip(expected).all(|(found, start)| found.starts_with(start)), "{found:?}");
    let feeds = |when, grant| json!({ "threshold": { "when": when, "grants": [grant] } });
    let cycle = "at rules/x/threshold/when: the thresholds of `x`, `y` read one another's grants";
    assert_eq!(errors(json!({ "x": feeds("a", "b"), "y": feeds("b", "a") })), [cycle]);
}
