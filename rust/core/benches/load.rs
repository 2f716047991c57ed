//! Loading and compiling a package of cards, over the time that `serde_json` takes to parse their file into a `Value`.

use std::time::Instant;

use cardwright_core::Content;
use cardwright_core::package::MemoryFiles;
use serde_json::Value;

/// Ordinary cards of every common form, one to a line, with `#` for an amount.
const CARDS: [&str; 8] = [
    r#""cost": 1, "tags": ["attack"], "effects": [{ "type": "DAMAGE", "flatValue": # }]"#,
    r#""cost": 1, "tags": ["skill"], "description": "Gain {0} block.", "effects": [
        { "type": "MODIFY_RESOURCE", "target": "SELF", "targetResource": "block", "flatValue": # }]"#,
    r#""cost": 2, "rarity": "Uncommon", "tags": ["attack"], "effects": [{ "type": "DAMAGE", "flatValue": # },
        { "type": "APPLY_STATUS", "statusId": "vulnerable", "statusStacks": 2 }]"#,
    r#""cost": 1, "tags": ["attack"], "effects": [{ "type": "DAMAGE", "flatValue": #, "repeat": 3,
        "chainedEffects": [{ "type": "APPLY_STATUS", "statusId": "poison", "chance": 0.25 }] }]"#,
    r#""cost": 0, "tags": ["skill", "exhaust"], "metadata": { "art": "res://art/card_#.png" }, "effects": [
        { "type": "CARD_ZONE_FLOW", "target": "SELF", "cardZoneFlowId": "draw", "cardCount": 2 }]"#,
    r#""cost": 1, "rarity": "Rare", "tags": ["attack"], "effects": [
        { "type": "DAMAGE", "formulaValue": "source.resources.block.current + #" }]"#,
    r#""cost": "X", "tags": ["attack"], "effects": [
        { "type": "DAMAGE", "target": "ALL_ENEMIES", "flatValue": #, "repeatFormula": "paid.energy" }]"#,
    r#""tags": ["attack"], "components": [
        { "type": "cost", "costs": { "costs": [{ "resourceId": "energy", "amount": 2 }] } },
        { "type": "targeting", "target": "TARGET" },
        { "type": "effect", "effect": { "type": "DAMAGE", "targetResource": "health", "flatValue": # } }]"#,
];

/// The same cards with named effects.
const SHORT_CARDS: [&str; 8] = [
    r#""cost": 1, "tags": ["attack"], "effects": [{ "damage": # }]"#,
    r#""cost": 1, "tags": ["skill"], "description": "Gain {0} block.", "effects": [{ "block": # }]"#,
    r#""cost": 2, "rarity": "Uncommon", "tags": ["attack"], "effects": [{ "damage": # },
        { "apply": "vulnerable", "stacks": 2 }]"#,
    r#""cost": 1, "tags": ["attack"], "effects": [{ "damage": #, "repeat": 3,
        "chainedEffects": [{ "apply": "poison", "chance": 0.25 }] }]"#,
    r#""cost": 0, "tags": ["skill", "exhaust"], "metadata": { "art": "res://art/card_#.png" }, "effects": [{ "draw": 2 }]"#,
    r#""cost": 1, "tags": ["attack"], "effects": [{ "damage": "source.resources.block.current + #" }]"#,
    r#""cost": "X", "tags": ["attack"], "effects": [{ "damage": #, "target": "ALL_ENEMIES", "repeat": "paid.energy" }]"#,
    r#""cost": 2, "tags": ["attack"], "effects": [{ "damage": # }]"#,
];

fn cards(forms: &[&str], count: usize) -> String {
    let card = |index: usize| {
        let fields = forms[index % forms.len()].replace("\n       ", "").replace('#', &(index % 23 + 1).to_string());
        format!(r#"  "card_{index}": {{ "displayName": "Card {index}", {fields} }}"#)
    };
    format!("{{\n{}\n}}\n", (0..count).map(card).collect::<Vec<_>>().join(",\n"))
}

/// Dropping the result is not timed.
fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn measure((label, forms): (&str, &[&str]), count: usize, rounds: usize, target: Option<f64>) {
    let cards = cards(forms, count);
    let files = MemoryFiles::new([
        ("game/package.json", r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }"#),
        ("game/entities.json", r#"{ "hero": {} }"#),
        ("game/runs.json", r#"{ "run": { "playerId": "hero", "startingCards": ["card_0"] } }"#),
        ("game/cards.json", &cards),
    ]);
    let round = |_| {
        let (baseline, _) = milliseconds(|| serde_json::from_str::<Value>(&cards).unwrap());
        let (ours, content) = milliseconds(|| Content::open(&files, "game"));
        assert_eq!((content.problems(), content.ids("cards").len()), (&[][..], count));
        (ours / baseline, ours, baseline)
    };
    let mut rounds: Vec<_> = (0..rounds).map(round).collect();
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [low, (ratio, ours, baseline), high] = [1, 2, 3].map(|quartile| rounds[rounds.len() * quartile / 4]);
    let verdict = target.map(|target| format!("; target {target}x{}", if ratio > target { ", MISSED" } else { "" }));
    println!(
        "{count} {label}, {} kB: {ours:.1} ms against {baseline:.1} ms, {ratio:.2}x (quartiles {:.2} and {:.2}){}",
        cards.len() / 1000,
        low.0,
        high.0,
        verdict.unwrap_or_default(),
    );
}

fn main() {
    for forms in [("cards", &CARDS[..]), ("cards in short forms", &SHORT_CARDS)] {
        measure(forms, 2000, 101, Some(10.0));
        measure(forms, 20_000, 11, None);
    }
}
