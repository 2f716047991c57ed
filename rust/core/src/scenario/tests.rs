use serde_json::json;

use super::*;
use crate::package::{Entry, MemoryFiles};

#[test]
fn a_field_that_would_be_ignored_is_refused() {
    let (actors, steps) = (json!({ "hero": {}, "rat": {} }), json!([{ "endTurn": true }]));
    let faulty = json!({ "cards": { "hex": { "cots": 1 } } });
    for (file, path) in [
        (json!({ "actors": actors, "steps": steps, "options": { "modifiers": { "hard": 1 } } }), "$.options"),
        (json!({ "run": "run", "steps": steps, "mode": "standard" }), "$.mode"),
        (json!({ "content": faulty, "contentRefused": "unknown_field", "steps": steps }), "$.steps"),
        (
            json!({ "actors": { "hero": { "controller": "Ai" }, "rat": {} }, "steps": steps }),
            "$.actors.hero.controller",
        ),
    ] {
        let problems = run(&MemoryFiles::new([("test.json", file.to_string())]), "test.json").remove(0).problems;
        assert_eq!(
            problems.iter().map(|problem| (problem.code, &*problem.path)).collect::<Vec<_>>(),
            [("invalid_scenario", path)]
        );
    }
}

#[test]
fn a_folder_that_cannot_be_listed_fails_and_is_not_passed_over() {
    struct Locked(MemoryFiles);

    impl Files for Locked {
        fn read(&self, path: &str) -> Result<Vec<u8>, String> {
            self.0.read(path)
        }

        fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
            if dir.ends_with("locked") { Err("permission denied".to_owned()) } else { self.0.list(dir) }
        }
    }
    let passing = r#"{ "actors": { "hero": {}, "rat": {} }, "steps": [{ "endTurn": true }] }"#;
    let files = Locked(MemoryFiles::new([("tests/a.json", passing), ("tests/locked/b.json", passing)]));
    let problems: Vec<_> = run_all(&files, "tests").into_iter().flat_map(|report| report.problems).collect();
    assert_eq!(problems, [Problem::in_file("tests/locked", "unreadable_file", "permission denied".to_owned())]);
}
