use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::json::Step::Field;
use crate::json::tests::{Amount, Card, mutated_sample};
use crate::json::{MAX_DEPTH, read};

const KINDS: &[Kind] = &[Kind::new::<Amount>("formulas", "formulaId"), Kind::new::<Card>("cards", "cardId")];
const STANDARD: &[super::Embedded] = &[("standard", FILES)];
const FILES: &[(&str, &str)] = &[
    ("package.json", r#"{"packageId": "standard", "version": "1.2.0"}"#),
    ("cards.json", r#"{"jab": {"cost": 1, "name": "Jab", "stats": {"a": 1, "b": 2}, "effects": [{"type": "PASS"}]}}"#),
];

fn manifest(id: &str, dependencies: &str) -> String {
    format!(r#"{{"packageId": "{id}", "version": "1.0", "dependencies": [{dependencies}]}}"#)
}

/// Loads the package `res://game`; paths are relative to it.
fn load(dependencies: &str, files: &[(&str, &str)]) -> Library {
    let manifest = manifest("game", dependencies);
    let files = [("package.json", manifest.as_str())].into_iter().chain(files.iter().copied());
    let files = MemoryFiles::new(files.map(|(path, text)| (join("res://game", path), text)));
    Loader::new(KINDS, STANDARD).add_folder(&files, "res://game/").finish()
}

fn over_standard(cards: &str) -> Library {
    load(r#""standard""#, &[("cards.json", cards)])
}

fn codes(library: &Library) -> Vec<&'static str> {
    library.problems().iter().map(|problem| problem.code).collect()
}

fn reload(library: &Library) -> Library {
    Loader::new(KINDS, STANDARD).add_canonical(&library.canonical_text()).finish()
}

#[test]
fn the_revision_follows_meaning_and_not_form() {
    let expected =
        r#"{"cards":{"a":{"cost":2,"metadata":{"x":[2,0,0.5]},"rarity":"Common"},"щит":{}},"formulas":{"f":"1"}}"#;
    let library = load(
        "",
        &[
            ("formulas.json", r#"{"$schema": "s", "f": "1"}"#),
            ("cards/1.json", r#"{"щит": {"cardId": "щит", "name": null}}"#),
            (
                "cards/deep/2.JSON",
                r#"{"a": {"RARITY": "common", /* c */ "metadata": {"x": [2e0, -0.0, 5e-1]}, "Cost": 2.0}}"#,
            ),
        ],
    );
    assert_eq!((codes(&library), library.canonical_text().as_str()), (vec![], expected));
    assert_eq!(library.revision(), *blake3::hash(expected.as_bytes()).as_bytes());
    assert_eq!(reload(&library).revision(), library.revision());
    assert_eq!(load("", &[("cards.json", "{}")]).canonical_text(), "{}");
}

#[test]
fn a_faulty_definition_keeps_its_id_and_what_is_sound() {
    let library = load("", &[("cards.json", r#"{"c": {"cost": 3}, "b": 7, "a": {"cost": 2, "name": 1}}"#)]);
    for _ in 0..2 {
        let cards = library.definitions::<Card>("cards");
        let seen: Vec<_> =
            cards.iter().map(|d| (d.id.as_str(), d.value.as_ref().map(|c| c.cost), d.is_whole)).collect();
        assert_eq!(seen, [("a", Some(2), false), ("b", None, false), ("c", Some(3), true)]);
    }
}

#[test]
fn ids_are_checked() {
    let cards =
        format!(r#"{{" ": {{}}, "{}": {{}}, "{}": {{}}, "a": {{"CardId": "A"}}}}"#, "я".repeat(128), "x".repeat(129));
    assert_eq!(codes(&over_standard(&cards)), ["invalid_id", "invalid_id", "id_mismatch"]);
    let library = load("", &[("cards/a.json", r#"{"x": {}}"#), ("cards/b.json", "{\n\"x\": {}}")]);
    assert_eq!(
        library.problems()[0].to_string(),
        "res://game/cards/b.json:2:1: error[duplicate_id]: `x` is already defined at res://game/cards/a.json:1:2 (at $.x)"
    );
}

#[test]
fn overriding_must_be_said_and_must_have_a_target() {
    assert_eq!(codes(&over_standard(r#"{"jab": {}}"#)), ["duplicate_id"]);
    assert_eq!(codes(&over_standard(r#"{"jab": {"$override": "merge"}}"#)), ["unknown_value"]);
    let slip = over_standard(r#"{"jabb": {"$override": "patch"}}"#);
    assert_eq!((codes(&slip), slip.problems()[0].suggestion.as_deref()), (vec!["nothing_to_override"], Some("jab")));
    let replaced = over_standard(r#"{"jab": {"$override": "Replace", "cost": 2}}"#);
    assert_eq!((codes(&replaced), replaced.value("cards", "jab")), (vec![], Some(&json!({"cost": 2}))));
}

#[test]
fn a_patch_merges_and_each_value_points_into_its_own_file() {
    let library = over_standard(
        r#"{"jab": {"$override": "patch", "COST": 2, "Name": null, "stats": {"A": 3, "b": null, "c": null}}}"#,
    );
    let expected = json!({"cost": 2, "stats": {"a": 1, "A": 3}, "effects": [{"type": "PASS"}]});
    assert_eq!((codes(&library), library.value("cards", "jab")), (vec![], Some(&expected)));
    let origin = &library.definitions::<Card>("cards")[0].origin;
    let file = |field| origin.problem(&[Field(field)], "x", String::new()).file;
    assert_eq!([file("cost"), file("effects")], ["res://game/cards.json", "<standard>/cards.json"]);
    let slips = over_standard(r#"{"jab": {"$override": "patch", "nmae": null, "cost": null, "Cost": 3}}"#);
    assert_eq!(codes(&slips), ["unknown_field", "duplicate_key"]);
}

#[test]
fn unrelated_packages_cannot_override_the_same_definition() {
    let patch = r#"{"jab": {"$override": "patch", "cost": 2}}"#;
    let (a, b) = (manifest("a", r#""standard""#), manifest("b", r#""standard""#));
    let files =
        [("../a/package.json", &*a), ("../a/cards.json", patch), ("../b/package.json", &b), ("../b/cards.json", patch)];
    assert_eq!(codes(&load(r#""a", "b""#, &files)), ["duplicate_id"]);
}

#[test]
fn dependencies_load_first_and_once_however_they_are_named() {
    let (a, b) = (manifest("a", r#""standard""#), manifest("b", r#""../../../a""#));
    let patch = r#"{"jab": {"$override": "patch"}}"#;
    let files = [("../a/package.json", &*a), ("vendor/b/package.json", &b), ("vendor/b/cards.json", patch)];
    let library = load(r#""a", {"packageId": "b", "path": "vendor\\b", "version": ">=1, <2"}"#, &files);
    let ids: Vec<&str> = library.packages().iter().map(|package| package.package_id.as_str()).collect();
    assert_eq!((codes(&library), ids), (vec![], vec!["standard", "a", "b", "game"]));
}

#[test]
fn broken_dependencies_and_manifests_are_errors() {
    let with = |dependencies, other: &str| codes(&load(dependencies, &[("../a/package.json", other)]));
    assert_eq!(with(r#""a""#, &manifest("a", r#""game""#)), ["dependency_cycle"]);
    assert_eq!(with(r#""a""#, &manifest("other", "")), ["missing_package"]);
    assert_eq!(with(r#""../a""#, &manifest("game", "")), ["duplicate_package"]);
    assert_eq!(with(r#""a""#, r#"{"formatVersion": 2, "novelty": 1}"#), ["newer_format"]);
    assert_eq!(with(r#""a""#, r#"{"packageId": "a", "version": "one"}"#), ["invalid_version"]);
    assert_eq!(with(r#"{"packageId": "standard", "version": "1.3"}"#, ""), ["unmet_version"]);
    let slip = load(r#""standart""#, &[]);
    assert_eq!((slip.problems()[0].suggestion.as_deref(), slip.is_complete()), (Some("standard"), false));
    for dir in ["absent", "bare"] {
        let files = MemoryFiles::new([("bare/cards.json", "{}")]);
        assert_eq!(codes(&Loader::new(KINDS, STANDARD).add_folder(&files, dir).finish()), ["missing_package"]);
    }
}

#[test]
fn json_is_never_silently_unread() {
    let quiet = ["tests/a.json", "scenarios/a.json", "_notes.json", "cards/._a.json", "cards/a.png", "card/art.png"];
    let loud = ["card.json", "cards.jsonc", "formula/a.json", "misc/a.json"];
    let library = load("", &quiet.iter().chain(&loud).map(|&path| (path, "?")).collect::<Vec<_>>());
    let seen: Vec<_> =
        library.problems().iter().map(|p| (&p.file[11..], p.is_error(), p.suggestion.as_deref())).collect();
    let expected = [
        ("card.json", true, Some("cards.json")),
        ("cards.jsonc", false, None),
        ("formula", true, Some("formulas")),
        ("misc/a.json", false, None),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn inline_definitions_replace_without_saying_so() {
    let origin = read::<serde_json::Value>("s.json", br#"{"content": {"Cards": {"jab": {"cost": 5}}, "crads": {}}}"#)
        .origin
        .unwrap();
    let mut loader = Loader::new(KINDS, STANDARD);
    loader.add_standard().add_inline(&origin.child(Field("absent"))).add_inline(&origin.child(Field("content")));
    let library = loader.finish();
    assert_eq!((codes(&library), library.value("cards", "jab")), (vec!["unknown_kind"], Some(&json!({"cost": 5}))));
    assert!(library.definitions::<Card>("cards")[0].is_inline);
}

#[test]
fn a_generated_definition_is_checked_and_changes_the_revision() {
    let mut library = over_standard("{}");
    let (before, origin) = (library.revision(), library.definitions::<Card>("cards").remove(0).origin);
    library.insert_generated("cards", "jab+", json!({"Cost": 2.0, "name": 1}), origin);
    assert_eq!(library.value("cards", "jab+"), Some(&json!({"cost": 2})));
    assert_eq!((codes(&library), library.problems()[0].path.as_str()), (vec!["wrong_type"], "$.jab"));
    assert_ne!(library.revision(), before);
}

#[test]
fn the_deepest_allowed_patch_loads_and_reloads_on_a_small_stack() {
    let run = || {
        let nested = format!("{}1{}", r#"{"metadata":"#.repeat(MAX_DEPTH - 2), "}".repeat(MAX_DEPTH - 2));
        let library = over_standard(&format!(r#"{{"jab": {{"$override": "patch", "metadata": {nested}}}}}"#));
        assert_eq!((codes(&library), reload(&library).revision()), (vec![], library.revision()));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn paths_join_without_losing_their_root() {
    let cases =
        [("res://a/b", "../../c", "res://c"), ("res://", "a", "res://a"), (".", "../a", "../a"), ("a", "..", ".")];
    for (dir, path, expected) in
        cases.into_iter().chain([("C:\\a\\b", "../c", "C:/a/c"), ("a", "/b", "/b"), ("..", "..", "../..")])
    {
        assert_eq!(join(dir, path), expected);
    }
}

#[test]
fn schemas_allow_the_loaders_fields_at_the_top_of_a_definition_only() {
    let schema = KINDS[1].schema();
    let fields = &schema["additionalProperties"]["else"]["properties"];
    assert!(["cost", "cardId", "$override"].iter().all(|field| fields[field].is_object()));
    assert!(schema["$defs"]["Card"]["properties"]["cardId"].is_null());
    assert_eq!(manifest_schema()["required"], json!(["packageId", "version"]));
}

#[test]
fn packages_load_from_disk_and_a_loop_of_links_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().to_str().unwrap();
    std::fs::create_dir(join(dir, "cards")).unwrap();
    std::fs::write(join(dir, "package.json"), manifest("game", "")).unwrap();
    std::fs::write(join(dir, "cards/a.json"), r#"{"a": {}}"#).unwrap();
    let load = || Loader::new(KINDS, STANDARD).add_folder(&DiskFiles, dir).finish();
    assert_eq!(load().canonical_text(), r#"{"cards":{"a":{}}}"#);
    #[cfg(unix)]
    {
        for link in ["cards/x", "cards/y"] {
            std::os::unix::fs::symlink(".", join(dir, link)).unwrap();
        }
        assert_eq!(codes(&load()), ["too_many_folders"]);
    }
}

proptest! {
    #[test]
    fn whatever_a_mutated_patch_leaves_reloads_to_the_same_revision(card in mutated_sample()) {
        let library = over_standard(&format!(r#"{{"jab": {}}}"#, card.replace(r#""$schema": "x""#, r#""$override": "patch""#)));
        let again = reload(&library);
        prop_assert_eq!((codes(&again), again.revision()), (vec![], library.revision()));
    }
}
