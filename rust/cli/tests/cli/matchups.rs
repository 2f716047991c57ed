use cardwright_core::deck::Loadout;
use tempfile::TempDir;

use crate::support::*;

fn selection(card: &str, copies: usize) -> String {
    format!("[deck]\n{}", format!("{card}\n").repeat(copies))
}

/// A deck of dooms wins in its first turn. Between two of duds, south runs out of cards first, having begun with more.
fn game() -> TempDir {
    folder(&[
        ("package.json", r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["board"] }"#),
        (
            "cards.json",
            r#"{ "doom": { "effects": [{ "damage": 30, "targets": "enemy_hero" }] }, "dud": { "cost": 11 } }"#,
        ),
        ("deck-composition-policies.json", r#"{ "board.deck": { "$override": "patch", "maxCopies": 30 } }"#),
        (
            "entities.json",
            r#"{ "north": { "extends": "hero" }, "south": { "extends": "hero", "values": { "opening_hand": 4 } } }"#,
        ),
        ("encounters.json", r#"{ "match": { "enemies": [], "firstSide": "north" } }"#),
        (
            "runs.json",
            r#"{ "match": { "modeId": "board", "startingCards": [{ "cardId": "dud", "count": 30 }],
            "heroes": [{ "entityId": "north", "side": "north" }, { "entityId": "south", "side": "south" }] } }"#,
        ),
        ("_decks/dooms.txt", &selection("doom", 30)),
        ("_decks/short.txt", &selection("doom", 29)),
    ])
}

fn duds() -> String {
    Loadout::from_text(&selection("dud", 30)).unwrap().to_code()
}

const OPTIONS: &str = "--encounter match --fights 4 --seed 1 --bot greedy";

#[test]
fn each_deck_begins_against_each() {
    let line = format!("matchups . {OPTIONS} _decks/dooms.txt slow={}", duds());
    let (status, output) = json(game(), &line);
    assert_eq!((status, &output["decks"]), (0, &serde_json::json!(["dooms", "slow"])), "{output}");
    let rates = [0, 1].map(|row| [0, 1].map(|column| output["matchups"][row][column]["winRate"].as_f64().unwrap()));
    assert_eq!(rates, [[1.0, 1.0], [0.0, 1.0]]);
    assert_says(&text(game(), &line).1, &["slow      0.0%  100.0%   50.0%"]);
}

#[test]
fn a_deck_that_is_illegal_or_damaged_is_named() {
    let cut = format!("cut={}", &duds()[..12]);
    for (deck, name) in [("_decks/short.txt", "short"), (&cut, "cut")] {
        let (status, output) = json(game(), &format!("matchups . {OPTIONS} _decks/dooms.txt {deck}"));
        assert_eq!((status, output["error"]["code"].as_str()), (1, Some("invalid_deck")), "{output}");
        assert_says(output["error"]["message"].as_str().unwrap(), &[name]);
    }
}

#[test]
fn sim_takes_a_deck_for_each_hero_and_its_shards_remember_them() {
    let game = game();
    let (_, output) = json(&game, &format!("sim . {OPTIONS} --deck south=_decks/dooms.txt --shard _a.json"));
    assert_eq!(output["winRate"], 0.0, "{output}");
    assert_eq!(json(&game, &format!("sim . {OPTIONS} --first 4 --shard _b.json")).1["winRate"], 1.0);
    let (status, output) = text(&game, "merge _a.json _b.json");
    assert_eq!(status, 1);
    assert_says(&output, &["decks"]);
}
