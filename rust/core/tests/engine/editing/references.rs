//! Uses and renames, the marks in schemas, and formulas as they are typed.

use cardwright_core::{Content, scenario};
use serde_json::{Value, json};

use crate::edit_support::{Game, path, value};

fn game() -> Game {
    Game::new(&[
        (
            "cards.json",
            r#"{
  "burn": { "cardId": "burn", "description": "burn", "values": { "hit": 2 }, "upgrade": { "values": { "hit": 3 } },
    "effects": [{ "apply": "burn" }, { "damage": "target.statuses.burn.stacks" }, { "create": "burn" }] },
  "fan": { "description": "Fans.", "metadata": { "statusId": "burn" }, "effects": [
    { "if": "count(hand where is_card(card, 'burn') || has_upgrade(card, \"burn+\"))", "then": { "twice": "burn" } }] }
}"#,
        ),
        ("status-effects.json", r#"{ "burn": {} }"#),
        ("named-effects.json", r#"{ "twice": { "effects": [{ "apply": "$twice", "stacks": 2 }] } }"#),
        (
            "tests/burn.json",
            r#"{ "packages": [".."], "actors": { "hero": { "hand": ["burn with burn+"] }, "rat": {} },
  "steps": [{ "play": "burn", "targets": ["rat"], "expect": { "rat.statuses.burn.stacks": 1 } }] }"#,
        ),
    ])
}

#[track_caller]
fn assert_sound(game: &Game, note: &str) {
    let tests = scenario::run_all(&game.files(), "game/tests");
    let content = game.content();
    let problems = content.problems().iter().chain(tests.iter().flat_map(|test| &test.problems));
    let problems = std::collections::BTreeSet::from_iter(problems.map(ToString::to_string));
    assert!(problems.is_empty(), "{note}: {problems:#?}");
}

#[test]
fn uses_are_told_apart_by_kind() {
    let editor = game().editor();
    let uses = |kind| {
        let uses = editor.uses(kind, "burn").into_iter();
        Vec::from_iter(uses.map(|used| format!("{}:{} {}", used.id, used.location.line, used.location.path)))
    };
    let of_status = [
        "burn:3 $.burn.effects[0].apply",
        "burn:3 $.burn.effects[1].damage",
        "fan:5 $.fan.effects[0].then.twice",
        ":2 $.steps[0].expect[\"rat.statuses.burn.stacks\"]",
    ];
    assert_eq!(uses("status-effects"), of_status);
    let of_card = [
        "burn:3 $.burn.effects[2].create",
        "fan:5 $.fan.effects[0].if",
        ":1 $.actors.hero.hand[0]",
        ":2 $.steps[0].play",
    ];
    assert_eq!(uses("cards"), of_card);
}

#[test]
fn a_rename_reaches_formulas_short_forms_and_tests_and_leaves_a_redirect() {
    let renamed = game().after(|editor| editor.rename("status-effects", "burn", "slow burn"));
    let expected = (game().text("cards.json").replace(r#""apply": "burn""#, r#""apply": "slow burn""#))
        .replace("statuses.burn", "statuses.'slow burn'")
        .replace(r#""twice": "burn""#, r#""twice": "slow burn""#);
    assert_eq!(renamed.text("cards.json"), expected);
    assert_eq!(renamed.text("redirects.json"), "{\n  \"status-effects\": { \"burn\": \"slow burn\" }\n}\n");
    assert_sound(&renamed, "status");

    let renamed = renamed.after(|editor| editor.rename("cards", "burn", "ember"));
    let renamed = renamed.after(|editor| editor.rename("named-effects", "twice", "double"));
    assert!(renamed.text("tests/burn.json").contains(r#"["ember with ember+"]"#));
    assert!(renamed.text("cards.json").contains(r#""ember": { "cardId": "ember", "description": "burn""#));
    assert_eq!(renamed.content().current_id("cards", "burn"), "ember");
    assert_sound(&renamed, "card and named effect");
}

#[test]
fn redirects_stay_true_when_an_id_comes_back_or_goes() {
    let redirects = |game: &Game| {
        assert_eq!(game.content().problems(), []);
        json!(game.editor().read("redirects", "cards").unwrap().value)
    };
    let game = Game::new(&[("cards.json", r#"{ "a": {} }"#)]);
    let game = game.after(|editor| editor.rename("cards", "a", "b")).after(|editor| editor.rename("cards", "b", "c"));
    assert_eq!(redirects(&game), json!({ "a": "b", "b": "c" }));
    assert_eq!(redirects(&game.after(|editor| editor.rename("cards", "c", "a"))), json!({ "b": "c", "c": "a" }));
    assert_eq!(redirects(&game.after(|editor| editor.create("cards", "b", &value("{}")))), json!({ "a": "c" }));
    assert_eq!(redirects(&game.after(|editor| editor.delete("cards", "c"))), json!({}));
}

/// The compiler and the packages' own tests judge whether a reference was missed.
#[test]
fn everything_in_a_real_game_can_be_renamed() {
    for folder in
        ["content/demo", "content/score", "tests/fixtures/expedition", "tests/fixtures/journey", "tests/fixtures/decks"]
    {
        let mut game = Game::copy_of(folder);
        let (original, mut editor) = (game.editor(), game.editor());
        // The engine and `standard` give meaning to some of these by name, and a keyword shares its id with a tag.
        for kind in Content::kinds().filter(|kind| !["keywords", "redirects", "tags"].contains(kind)) {
            for id in original.list(kind, "").iter().filter(|summary| summary.is_own).map(|summary| summary.id) {
                match editor.rename(kind, id, &format!("{id}_x")) {
                    Ok(edit) => game = game.with(&edit, cardwright_core::edit::Direction::Forward).unwrap(),
                    Err(refusal) => assert!(refusal.contains("overrides"), "{refusal}"),
                }
                editor.refresh(&game.files());
            }
        }
        game.0
            .entry("tests/none.json".to_owned())
            .or_insert(br#"{ "actors": { "a": {}, "b": {} }, "steps": [{ "endTurn": true }] }"#.into());
        assert_sound(&game, folder);
    }
}

#[test]
fn a_tag_takes_its_descendants_along_and_keeps_its_earlier_name() {
    let cards = r#"{ "a": { "tags": ["fire.hot", "firefly"], "effects": [{ "if": "has_tag(owner, 'fire')", "then": { "addTag": "fire" } }] } }"#;
    let game = Game::new(&[("tags.json", r#"{ "fire": {}, "fire.hot": {} }"#), ("cards.json", cards)]);
    let renamed = game.after(|editor| editor.rename("tags", "fire", "heat"));
    assert_eq!(renamed.text("tags.json"), r#"{ "heat": { "renamedFrom": ["fire"] }, "heat.hot": {} }"#);
    assert_eq!(renamed.text("cards.json"), cards.replace("fire", "heat").replace("heatfly", "firefly"));
    assert_eq!(renamed.content().problems(), []);
}

/// The marks on a schema, through its alternatives, references and elements.
fn marks(schema: &Value, root: &Value) -> Vec<String> {
    let target = schema["$ref"].as_str().and_then(|name| root.pointer(&name[1..]));
    let options = ["anyOf", "allOf"].into_iter().flat_map(|keyword| schema[keyword].as_array().into_iter().flatten());
    let inner = options.chain(target).chain(schema.get("items")).chain(schema.get("propertyNames"));
    schema["x-holds"]
        .as_str()
        .map(str::to_owned)
        .into_iter()
        .chain(inner.flat_map(|inner| marks(inner, root)))
        .collect()
}

#[test]
fn a_schema_says_what_each_text_holds() {
    let editor = game().editor();
    for (kind, field, mark) in [
        ("cards", "art", "art"),
        ("cards", "tags", "tags"),
        ("cards", "cost", "formula"),
        ("cards", "description", "text"),
        ("entities", "resources", "resources"),
        ("runs", "startingCards", "cards"),
        ("encounters", "enemies", "entities"),
        ("modes", "extends", "modes"),
    ] {
        let schema = editor.schema(kind).unwrap();
        assert_eq!(marks(&schema["properties"][field], &schema), [mark], "{kind}.{field}");
    }
    for (kind, first) in [("status-effects", "tags"), ("relics", "rarity")] {
        assert_eq!(editor.schema(kind).unwrap()["x-order"].as_array().unwrap()[..3], ["displayName", "art", first]);
    }
    let schema = editor.schema("cards").unwrap();
    assert_eq!(schema["x-order"].as_array().unwrap()[..3], ["displayName", "art", "cost"]);
    let options = schema["$defs"]["EffectDefinition"]["anyOf"].as_array().unwrap();
    let short_form = |name: &str| options.iter().find(|option| option["required"][0] == name).unwrap();
    assert_eq!(short_form("apply")["x-order"], json!(["apply", "stacks", "duration"]));
    for (name, argument, mark) in [
        ("damage", "damage", "formula"),
        ("apply", "stacks", "formula"),
        ("remove", "remove", "status-effects"),
        ("twice", "twice", "status-effects"),
        ("summon", "summon", "entities"),
        ("addTag", "addTag", "tags"),
        ("setCost", "setCost", "formula"),
    ] {
        assert_eq!(marks(&short_form(name)["properties"][argument], &schema), [mark], "{name}.{argument}");
    }
    assert!(Content::kinds().all(|kind| editor.schema(kind).is_ok_and(|schema| schema.is_object())));
}

#[test]
fn a_formula_is_checked_in_its_place() {
    let mut game = game();
    game.0.insert("formulas.json".to_owned(), br#"{ "twice": "2" }"#.into());
    let (editor, content) = (game.editor(), game.content());
    for (kind, id, place, text, cause) in [
        ("cards", "burn", "effects.1.damage", "values.hit * twice + owner.history.cards_played.turn", ""),
        ("cards", "burn", "effects.1.damage", "values.hti", "did you mean `hit`?"),
        ("cards", "burn", "effects.1.damage", "2 +", "at character 4"),
        ("cards", "burn", "effects.1.condition", "stacks", "cannot be read here"),
        ("cards", "burn", "effects.1.forEach", "hand where card.cost > 1", ""),
        ("cards", "burn", "cost", "X", ""),
        ("cards", "burn", "cost", "card.cost", "cannot be read here"),
        ("formulas", "twice", "", "stacks + 1", ""),
        ("formulas", "twice", "", "owner.statuses.brun.stacks", "did you mean `burn`?"),
    ] {
        let refusal = editor.check_formula(&content, kind, id, &path(place), text).err().unwrap_or_default();
        assert!(refusal.contains(cause) && refusal.is_empty() == cause.is_empty(), "{text}: {refusal}");
    }
}

#[test]
fn a_formula_is_completed_with_what_its_place_can_read() {
    let (editor, content) = (game().editor(), game().content());
    let complete =
        |typed: &str| editor.complete_formula(Some(&content), "cards", "burn", &path("effects.1.damage"), typed);
    for (typed, completed) in [
        ("2 * tar", vec!["2 * target.", "2 * target_index"]),
        ("target.statuses.bu", vec!["target.statuses.burn."]),
        ("owner.resources.health.m", vec!["owner.resources.health.maximum", "owner.resources.health.minimum"]),
        ("values.", vec!["values.hit"]),
        ("is_card(card, \"f", vec!["is_card(card, 'fan'"]),
        ("count(han", vec!["count(hand"]),
        ("flo", vec!["floor("]),
        ("stac", vec![]),
        ("2", vec![]),
    ] {
        let found = complete(typed);
        assert_eq!(Vec::from_iter(found.words.iter().map(|word| typed[..found.start].to_owned() + word)), completed);
    }
    // Whatever is offered for an actor, the compiler knows.
    let mut open = vec!["owner.".to_owned(), "card.".to_owned()];
    while let Some(typed) = open.pop() {
        for text in complete(&typed).words.iter().map(|word| typed.clone() + word) {
            match text.ends_with('.') {
                true => open.push(text),
                false => assert_eq!(
                    editor.check_formula(&content, "cards", "burn", &path("effects.1.damage"), &text),
                    Ok(())
                ),
            }
        }
    }
}
