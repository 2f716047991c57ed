//! What a newcomer guesses is answered with the right spelling.

use cardwright_core::Problem;
use serde_json::{Value, json};

use crate::content_support::open;

fn first_problem(kind: &str, definition: &Value) -> Problem {
    let content = open(&[(&*format!("{kind}.json"), json!({ "it": definition }).to_string())]);
    content.problems().first().unwrap_or_else(|| panic!("{definition} is accepted")).clone()
}

fn card(effect: Value) -> (&'static str, Value) {
    ("cards", json!({ "effects": [effect] }))
}

fn trigger(mut fields: Value) -> (&'static str, Value) {
    fields["effects"] = json!([{ "draw": 1 }]);
    ("status-effects", json!({ "triggers": [fields] }))
}

#[test]
fn a_wrong_word_gets_the_right_one() {
    for ((kind, definition), meant) in [
        (("cards", json!({ "name": "Jab" })), "displayName"),
        (("cards", json!({ "text": "Hit." })), "description"),
        (("cards", json!({ "exhaust": true })), "tags"),
        (("cards", json!({ "upgrade": { "damage": 0 } })), "values"),
        (card(json!({ "type": "DAMAGE", "amount": 6 })), "flatValue"),
        (card(json!({ "type": "APPLY_STATUS", "statusId": "weak", "amount": 2 })), "statusStacks"),
        (card(json!({ "type": "APPLY_STATUS", "status": "weak" })), "statusId"),
        (card(json!({ "type": "BLOCK", "amount": 5 })), "block"),
        (card(json!({ "type": "DRAW_CARDS" })), "draw"),
        (card(json!({ "lose_health": 3 })), "loseHealth"),
        (card(json!({ "weak": 2 })), "apply"),
        (card(json!({ "damage": 3, "times": 2 })), "repeat"),
        (card(json!({ "damage": 3, "target": "all" })), "ALL_ENEMIES"),
        (card(json!({ "block": 3, "if": "round > 1" })), "condition"),
        (card(json!({ "damage": "2 * strength" })), "owner.statuses.strength.stacks"),
        (card(json!({ "damage": "target.hp" })), "target.resources.health.current"),
        (card(json!({ "damage": "self.block" })), "owner.resources.block.current"),
        (card(json!({ "damage": "player.resources.health.maximum" })), "owner.resources.health.maximum"),
        (card(json!({ "damage": "owner.statuses.weak" })), "owner.statuses.weak.stacks"),
        (card(json!({ "damage": 1, "repeat": "X" })), "paid.energy"),
        (trigger(json!({ "on": "TurnStart" })), "StartActivation"),
        (trigger(json!({ "on": "Damaged" })), "ImpactReceived"),
        (("entities", json!({ "hp": 10 })), "resources"),
        (("entities", json!({ "resources": { "hp": 10 } })), "health"),
        (("runs", json!({ "player": "hero" })), "playerId"),
        (trigger(json!({ "boundary": "TurnStart" })), "StartActivation"),
        (trigger(json!({ "on": "CardPlayed", "tags": ["attack"] })), "requiredTags"),
    ] {
        let problem = first_problem(kind, &definition);
        assert_eq!(problem.suggestion.as_deref(), Some(meant), "{problem}");
    }
}

#[test]
fn a_file_under_a_guessed_name_gets_the_right_one_and_is_only_warned_of() {
    for (file, meant) in [
        ("statuses.json", "status-effects.json"),
        ("enemies.json", "entities.json"),
        ("upgrades/a.json", "card-upgrades"),
    ] {
        let content = open(&[(file, "{}")]);
        let [problem] = content.problems() else { panic!("{content:?}") };
        assert_eq!((problem.suggestion.as_deref(), problem.is_error()), (Some(meant), false));
    }
}

#[test]
fn a_message_lists_a_handful_of_names_with_the_usual_ones_first() {
    for ((kind, definition), usual) in [
        (("cards", json!({ "zzz": 1 })), "effects"),
        (card(json!({ "zzz": 1 })), "damage"),
        (card(json!({ "type": "ZZZ" })), "DAMAGE"),
        (card(json!({ "damage": 1, "target": "ZZZ" })), "ALL_ENEMIES"),
        (("status-effects", json!({ "zzz": 1 })), "triggers"),
    ] {
        let Problem { message, .. } = first_problem(kind, &definition);
        assert!(message.contains(usual) && message.matches(", ").count() < 6, "{message}");
    }
}

#[test]
fn a_message_does_not_show_the_size_of_a_type() {
    let (kind, definition) = card(json!({ "apply": "weak", "stacks": 3_000_000_000u32 }));
    assert_eq!(first_problem(kind, &definition).message, "`stacks` is too large: 3000000000");
}
