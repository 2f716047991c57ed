//! What an editor looks up.

use std::collections::BTreeSet;

use cardwright_core::index::{CardFilter, Index};
use cardwright_core::package::{MemoryFiles, manifest_schema};
use cardwright_core::{Content, scenario};
use serde_json::{Map, Value};

const CARDS: &str = r#"{
  "zap": { "cost": 1, "tags": ["spell.storm"], "effects": [{ "type": "DAMAGE", "flatValue": 3 }] },
  "axe": { "displayName": "axe", "cost": 1, "metadata": { "tags": ["spell"] }, "description": "has_tag(a, 'spell')" },
  "nova": { "cost": "X", "TAGS": ["hex"] },
  "boulder": { "cost": 10, "tags": ["spellbound"], "effects": [
    { "type": "DAMAGE", "formulaValue": "1 + tag_count (target, 'spell')" }] },
  "fog": { "cost": 2, "tags": ["mist"] }
}"#;
const TAGS: &str = r#"{ "spell.curse": { "renamedFrom": ["hex"] },
  "mist": { "inherits": ["spell"] } }"#;

fn open() -> (Content, Index) {
    let files = MemoryFiles::new([
        ("p/package.json", r#"{ "packageId": "p", "version": "1.0.0", "dependencies": ["standard"] }"#),
        ("p/cards.json", CARDS),
        ("p/tags.json", TAGS),
    ]);
    let content = Content::open(&files, "p");
    assert!(content.is_valid(), "{:?}", content.problems());
    let index = Index::of_content(&content);
    (content, index)
}

fn found(index: &Index, words: &str, tag: &str, cost: &str) -> String {
    index.find_cards(CardFilter { words, tag, cost }).iter().map(|card| &*card.id).collect::<Vec<_>>().join(" ")
}

#[test]
fn cards_are_listed_by_cost_then_name_and_filtered() {
    let (_, index) = open();
    assert_eq!(found(&index, "", "", ""), "axe zap fog boulder nova");
    assert_eq!(index.card_costs(), ["1", "2", "10", "X"]);
    assert_eq!(found(&index, "DAMAGE  3", "", ""), "zap");
    assert_eq!(found(&index, "", "spell", ""), "zap fog nova");
    assert_eq!(found(&index, "", "spell", "1"), "zap");
}

#[test]
fn a_tag_is_found_in_lists_formulas_and_types_but_not_in_free_text() {
    let (content, index) = open();
    let uses = index.tag_uses(&content.tags().unwrap(), "spell");
    let uses: Vec<_> = uses.iter().map(|own| format!("{}:{} {}", own.file, own.line, own.path)).collect();
    let expected = [
        "p/cards.json:2 $.zap.tags[0]",
        "p/cards.json:4 $.nova.TAGS[0]",
        "p/cards.json:6 $.boulder.effects[0].formulaValue",
        r#"p/tags.json:1 $["spell.curse"]"#,
        "p/tags.json:2 $.mist.inherits[0]",
    ];
    assert_eq!(uses, expected);
    assert_eq!(index.locate("cards", "fog").map(|own| own.line), Some(7));
}

#[test]
fn a_tag_file_names_tags_in_its_rules_and_tracks() {
    let text = r#"{ "tags": { "root": {} }, "rules": { "root": { "block": { "actor": { "any": ["root"] } } } },
        "tracks": { "net": { "phases": [{ "name": "root", "ticks": 1, "grants": ["root"] }] } } }"#;
    let uses = Index::of_tag_file("tags.json", text.as_bytes()).tag_uses(&Default::default(), "root");
    let paths: Vec<_> = uses.iter().map(|usage| usage.path.as_str()).collect();
    assert_eq!(paths, ["$.tags.root", "$.rules.root.block.actor.any[0]", "$.tracks.net.phases[0].grants[0]"]);
}

#[test]
fn every_field_of_every_schema_has_a_description() {
    fn gather(value: &Value, missing: &mut BTreeSet<String>) {
        let fields = value["properties"].as_object().into_iter().flatten();
        missing.extend(fields.filter(|(_, field)| !field["description"].is_string()).map(|(name, _)| name.clone()));
        let inner = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values));
        inner.for_each(|inner| gather(inner, missing));
    }
    let mut missing = BTreeSet::new();
    let schemas = Content::kinds().filter_map(Content::schema).chain([manifest_schema(), scenario::schema()]);
    schemas.for_each(|schema| gather(&schema, &mut missing));
    assert!(missing.is_empty(), "give these fields a doc comment: {missing:?}");
}
