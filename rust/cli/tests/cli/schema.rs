use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use boon::{Compiler, SchemaIndex, Schemas};
use cardwright_core::{Content, json};
use serde_json::{Value, json};

use crate::support::*;

struct Validator {
    schemas: Schemas,
    by_name: BTreeMap<String, SchemaIndex>,
}

impl Validator {
    fn new() -> Self {
        Self::written(folder(&[]), "new/folder")
    }

    /// Compiling a schema also checks it against the metaschema.
    fn written(dir: tempfile::TempDir, out_dir: &str) -> Self {
        let (_, output) = crate::support::json(&dir, &format!("schema {out_dir}"));
        let (mut compiler, mut schemas, mut by_name) = (Compiler::new(), Schemas::new(), BTreeMap::new());
        for file in output["files"].as_array().unwrap() {
            let path = dir.path().join(file.as_str().unwrap());
            let name = path.file_name().unwrap().to_str().unwrap().strip_suffix(".schema.json").unwrap();
            let url = format!("urn:schema:{name}");
            compiler.add_resource(&url, serde_json::from_slice(&fs::read(&path).unwrap()).unwrap()).unwrap();
            let index = compiler.compile(&url, &mut schemas).unwrap_or_else(|error| panic!("{error:#}"));
            by_name.insert(name.to_owned(), index);
        }
        assert_eq!(by_name.len(), Content::kinds().count() + 2);
        Self { schemas, by_name }
    }

    fn check(&self, name: &str, value: &Value) -> Result<(), String> {
        self.schemas.validate(value, self.by_name[name]).map_err(|error| format!("{error:#}"))
    }

    fn accept_file(&self, name: &str, path: &Path) {
        let value = json::read::<Value>("", &fs::read(path).unwrap()).value.unwrap();
        self.check(name, &value).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    dir.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn json_files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return entries(&path).flat_map(json_files).collect();
    }
    path.extension().is_some_and(|ending| ending == "json").then_some(path).into_iter().collect()
}

#[test]
fn the_schemas_accept_the_shipped_content_and_scenarios() {
    for package in entries(&repository().join("content")).filter(|package| !package.ends_with("mods")) {
        // The schemas that are written into a package know its own named effects.
        let named =
            fs::read_to_string(package.join("named-effects.json")).ok().filter(|_| !package.ends_with("standard"));
        let manifest = r#"{ "packageId": "game", "version": "1", "dependencies": ["standard"] }"#;
        let files = [("package.json", manifest), ("named-effects.json", named.as_deref().unwrap_or("{}"))];
        let validator = Validator::written(folder(&files), "_schemas");
        for entry in entries(&package) {
            let name = match entry.file_stem().unwrap().to_str().unwrap() {
                "tests" | "scenarios" => "scenario".to_owned(),
                ignored if ignored.starts_with('_') => continue,
                kind => kind.to_owned(),
            };
            json_files(entry).iter().for_each(|file| validator.accept_file(&name, file));
        }
    }
    let (validator, scenarios) = (Validator::new(), json_files(repository().join("tests/scenarios")));
    assert!(!scenarios.is_empty());
    scenarios.iter().for_each(|file| validator.accept_file("scenario", file));
}

#[test]
fn the_schemas_refuse_what_the_compiler_refuses() {
    let validator = Validator::new();
    for (name, value) in [
        ("cards", json!({ "jab": { "cots": 1 } })),
        ("cards", json!({ "jab": { "effects": [{ "type": "DAMGE" }] } })),
        ("cards", json!({ "jab": { "effects": [{ "type": "HEAL", "statusId": "weak" }] } })),
        ("cards", json!({ "jab": { "effects": [{ "statusId": "weak" }] } })),
        ("cards", json!({ "jab": { "effects": [{ "dmage": 3 }] } })),
        ("cards", json!({ "jab": { "effects": [{ "damage": true }] } })),
        ("cards", json!({ "jab": { "effects": [{ "apply": "weak", "amount": 2 }] } })),
        ("cards", json!({ "jab": { "effects": [{ "if": "1", "then": [{ "dmage": 3 }] }] } })),
        ("package", json!({ "packageId": "game" })),
        ("scenario", json!({ "steps": [{ "paly": "jab" }] })),
    ] {
        assert!(validator.check(name, &value).is_err(), "{value}");
    }
}

#[test]
fn inside_a_package_the_schemas_know_its_named_effects() {
    let dir = folder(&[
        ("package.json", r#"{ "packageId": "game", "version": "1", "dependencies": ["standard"] }"#),
        (
            "named-effects.json",
            r#"{ "zap": { "arguments": { "hits": 1 }, "effects": [{ "damage": "$zap", "repeat": "$hits" }] } }"#,
        ),
    ]);
    let validator = Validator::written(dir, "_schemas");
    let check = |effect| validator.check("cards", &json!({ "jab": { "effects": [effect] } }));
    check(json!({ "zap": 3, "hits": "paid.energy", "target": "ALL_ENEMIES" })).unwrap();
    check(json!({ "damage": "2 * 3", "repeat": "paid.energy", "targetResource": "block" })).unwrap();
    check(json!({ "if": "1", "then": [{ "zap": 1 }, { "endTurn": true }] })).unwrap();
    check(json!({ "zap": 3, "hits": [] })).unwrap_err();
    check(json!({ "zap": 3, "hit": 2 })).unwrap_err();
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let (status, output) = text(folder(&[("taken", "")]), "schema taken");
    assert_eq!(status, 1);
    assert_says(&output, &["taken cannot be written"]);
}
