//! An edit changes only its own lines.

use cardwright_core::edit::{Direction, Edit, PackageEditor};
use cardwright_core::package::DiskFiles;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::content_support::MANIFEST;
use crate::edit_support::{Game, path, value};

const CARDS: &str = r#"// Our cards
{
  "$schema": "cards.schema.json",

  // Attacks
  "jab": { "Cost": 1.0, "tags": ["attack"], "effects": [{ "damage": 3 }] }, // cheap

  "combo": {
    "cost": /* was 3 */ 2,
    "effects": [
      // First this
      { "damage": 4 },
      { "block": 2 }, // then this
      { "draw": 1 }
    ]
  }
}
"#;

type Plan = fn(&PackageEditor) -> Result<Edit, String>;

/// Each edit, with the text that it replaces and the text that it leaves there.
const EDITS: &[(Plan, &str, &str)] = &[
    (|e| e.set_value("cards", "jab", &path("cost"), &value("2")), "1.0", "2"),
    (|e| e.set_value("cards", "jab", &path("cost"), &value("1")), "1.0", "1.0"),
    (|e| e.set_value("cards", "combo", &path("cost"), &value(r#""X""#)), "*/ 2", r#"*/ "X""#),
    (
        |e| e.set_value("cards", "jab", &path("values.hit"), &value("0.5")),
        "3 }] }",
        r#"3 }], "values": { "hit": 0.5 } }"#,
    ),
    (
        |e| e.set_value("cards", "combo", &path("rarity"), &value(r#""Rare""#)),
        "    ]\n",
        "    ],\n    \"rarity\": \"Rare\"\n",
    ),
    (
        |e| e.set_value("cards", "combo", &path("effects.1.repeat"), &value("2")),
        r#""block": 2"#,
        r#""block": 2, "repeat": 2"#,
    ),
    (|e| e.remove_value("cards", "jab", &path("cost")), r#""Cost": 1.0, "#, ""),
    (|e| e.remove_value("cards", "jab", &path("tags.0")), r#"["attack"]"#, "[]"),
    (|e| e.remove_value("cards", "jab", &path("values.none")), "", ""),
    (
        |e| e.remove_value("cards", "combo", &path("effects.2")),
        ", // then this\n      { \"draw\": 1 }",
        " // then this",
    ),
    (
        |e| e.insert_value("cards", "jab", &path("tags.0"), &value(r#""a\"b""#)),
        r#"["attack"]"#,
        r#"["a\"b", "attack"]"#,
    ),
    (
        |e| e.insert_value("cards", "combo", &path("effects.2"), &value(r#"{"apply":"weak","stacks":2}"#)),
        "then this\n",
        "then this\n      { \"apply\": \"weak\", \"stacks\": 2 },\n",
    ),
    (
        |e| e.move_value("cards", "combo", &path("effects.0"), 1),
        "// First this\n      { \"damage\": 4 },\n      { \"block\": 2 }, // then this\n",
        "{ \"block\": 2 }, // then this\n      // First this\n      { \"damage\": 4 },\n",
    ),
    (
        |e| e.set_value("cards", "combo", &[], &value(r#"{"cost":2,"effects":[{"damage":4},{"draw":1},{"block":2}]}"#)),
        "{ \"block\": 2 }, // then this\n      { \"draw\": 1 }",
        "{ \"draw\": 1 },\n      { \"block\": 2 } // then this",
    ),
    (|e| e.rename_key("cards", "combo", &path("effects.1.block"), "heal"), "block", "heal"),
    (|e| e.create("cards", "new", &value(r#"{"cost":0}"#)), "  }\n}", "  },\n\n  \"new\": { \"cost\": 0 }\n}"),
    (
        |e| e.duplicate("cards", "jab", "poke"),
        "cheap\n",
        "cheap\n\n  \"poke\": { \"cost\": 1, \"tags\": [\"attack\"], \"effects\": [{ \"damage\": 3 }] },\n",
    ),
    (
        |e| e.delete("cards", "jab"),
        "  \"jab\": { \"Cost\": 1.0, \"tags\": [\"attack\"], \"effects\": [{ \"damage\": 3 }] }, // cheap\n\n",
        "",
    ),
];

#[test]
fn an_edit_keeps_comments_spelling_layout_and_encoding() {
    let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Encode; 4] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &wide,
    ];
    for (form, saved) in forms.iter().enumerate() {
        let game = Game::new(&[("cards.json", saved(CARDS))]);
        for (plan, old, new) in EDITS {
            assert!(CARDS.contains(old), "{old}");
            let (after, expected) = (game.after(plan), saved(&CARDS.replacen(old, new, 1)));
            assert!(
                after.0["cards.json"] == expected,
                "form {form}, {new}:\n{}",
                String::from_utf8_lossy(&after.0["cards.json"])
            );
        }
    }
}

#[test]
fn mixed_line_endings_stay_mixed() {
    let game = Game::new(&[("cards.json", "{\r\n\"a\": {},\n\"b\": {},\r\n\"c\": {}\n}")]);
    let after = game.after(|editor| editor.delete("cards", "b"));
    assert_eq!(after.text("cards.json"), "{\r\n\"a\": {},\n\"c\": {}\n}");
}

#[test]
fn a_kind_without_a_file_gets_one_and_a_dependency_is_changed_by_overriding() {
    let game = Game::new(&[("cards.json", "{ \"bad\": { \"cots\": 1 } }")]);
    let after = game.after(|editor| editor.create("relics", "bell", &value("{}")));
    assert_eq!(after.text("relics.json"), "{\n  \"bell\": {}\n}\n");

    let set =
        |editor: &PackageEditor| editor.set_value("status-effects", "weak", &path("displayName"), &value(r#""Frail""#));
    assert!(set(&game.editor()).unwrap_err().contains("override it"));
    let after = game.after(|editor| editor.take_over("status-effects", "weak")).after(set);
    let content = after.after(|editor| editor.remove_value("cards", "bad", &path("cots"))).content();
    assert_eq!(content.problems(), []);
    assert_eq!(content.definition("status-effects", "weak").unwrap()["displayName"], "Frail");
}

#[test]
fn a_list_is_searched_and_a_definition_is_read_as_written() {
    let editor = Game::new(&[("cards.json", CARDS), ("cards/broken.json", "{ oops")]).editor();
    let ids = |words| Vec::from_iter(editor.list("cards", words).iter().map(|summary| summary.id));
    assert_eq!([ids(""), ids("DAM att"), ids("none")], [vec!["combo", "jab"], vec!["jab"], vec![]]);
    let jab = editor.read("cards", "jab").unwrap();
    assert_eq!((jab.summary.file, jab.line, jab.summary.is_own), ("game/cards.json", 6, true));
    assert_eq!(serde_json::to_string(&jab.value).unwrap(), r#"{"cost":1,"tags":["attack"],"effects":[{"damage":3}]}"#);
    assert!(!editor.read("resources", "health").unwrap().summary.is_own);
}

#[test]
fn an_impossible_edit_says_why() {
    let editor = Game::new(&[("cards.json", CARDS), ("relics.json", "{ oops")]).editor();
    let deep = value(&format!("{}{}", "[".repeat(84), "]".repeat(84)));
    for (refusal, cause) in [
        (editor.create("cards", "jab", &value("{}")), "already defined in game/cards.json"),
        (editor.create("cards", " ", &value("{}")), "blank"),
        (editor.create("card", "new", &value("{}")), "did you mean `cards`"),
        (editor.create("relics", "new", &value("{}")), "game/relics.json:1:3"),
        (editor.rename("cards", "jab", "poke"), "game/relics.json:1:3"),
        (editor.delete("cards", "none"), "has no `none`"),
        (editor.set_value("cards", "jab", &path("cost.more"), &value("1")), "1.0 cannot have the field `more`"),
        (editor.set_value("cards", "jab", &path("tags.2"), &value("1")), "no element 2"),
        (editor.set_value("cards", "jab", &path("metadata"), &deep), "nested deeper"),
        (editor.move_value("cards", "combo", &path("effects.0"), 3), "only 3 elements"),
        (editor.rename_key("cards", "jab", &path("cost"), "tags"), "already a `tags`"),
    ] {
        let refusal = refusal.unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn on_disk_an_edit_writes_all_its_files_or_none_and_never_over_another_change() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, file) = (folder.path().to_str().unwrap(), |name: &str| folder.path().join(name));
    let runs = r#"{ "run": { "startingCards": ["jab"] } }"#;
    for (name, text) in [("package.json", MANIFEST), ("cards.json", CARDS), ("runs.json", runs)] {
        std::fs::write(file(name), text).unwrap();
    }
    let edit = PackageEditor::open(&DiskFiles, dir).unwrap().rename("cards", "jab", "poke").unwrap();
    let write = |direction| edit.write(direction, str::to_owned);
    let is_untouched =
        || std::fs::read_to_string(file("cards.json")).unwrap() == CARDS && !file("redirects.json").exists();

    std::fs::write(file("runs.json"), "{}").unwrap();
    assert!(write(Direction::Forward).unwrap_err().contains("runs.json has been changed elsewhere") && is_untouched());

    std::fs::write(file("runs.json"), runs).unwrap();
    let writable = file("runs.json").metadata().unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    std::fs::set_permissions(file("runs.json"), locked).unwrap();
    assert!(write(Direction::Forward).unwrap_err().contains("read-only") && is_untouched());

    std::fs::set_permissions(file("runs.json"), writable).unwrap();
    assert!(write(Direction::Forward).is_ok() && !is_untouched());
    assert!(write(Direction::Back).is_ok() && is_untouched());
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop::sample::select(vec![json!(null), json!(1), json!(2.5), json!("a"), json!("// \"b\"\n")]);
    leaf.prop_recursive(3, 24, 4, |inner| {
        let object = prop::collection::btree_map("[a-d]", inner.clone(), 0..4).prop_map(|members| json!(members));
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), object]
    })
}

proptest! {
    /// Planning reads its result back and compares it, so an edit that is accepted is also right.
    #[test]
    fn any_value_replaces_any_other_among_any_comments(
        old in any_json(),
        new in any_json(),
        gaps in prop::collection::vec(prop::sample::select(vec!["", " ", "\n", " // a, ]\n", "/* b */", "/*\n, */ ", "\n// c\n "]), 1..9),
    ) {
        let mut gaps = gaps.iter().cycle();
        let spaced = |letter: char| match letter {
            '[' | ']' | '{' | '}' | ',' | ':' => format!("{}{letter}{}", gaps.next().unwrap(), gaps.next().unwrap()),
            _ => letter.to_string(),
        };
        let text: String = json!({ "card": { "metadata": { "a": old } } }).to_string().chars().map(spaced).collect();
        let game = Game::new(&[("cards.json", text)]);
        let after = game.after(|editor| editor.set_value("cards", "card", &path("metadata.a"), &value(&new.to_string())));
        prop_assert_eq!(&json!(after.editor().read("cards", "card").unwrap().value)["metadata"]["a"], &new);
    }
}

#[test]
fn a_renamed_value_is_followed_within_its_definition() {
    let card = r#"{ "jab": { "values": { "NAME": 3, "hits": 2 }, "description": "Deal {values.NAME}, {values.hits} times.",
      "effects": [{ "damage": "values.NAME + values.hits * values.NAME" }], "upgrade": { "values": { "NAME": 5 } } },
      "kick": { "values": { "hit": 1 }, "effects": [{ "damage": "values.hit" }] } }"#;
    let game = Game::new(&[("cards.json", card.replace("NAME", "hit"))]);
    let renamed = game.after(|editor| editor.rename_key("cards", "jab", &path("values.hit"), "blow"));
    assert_eq!(renamed.text("cards.json"), card.replace("NAME", "blow"));
}
