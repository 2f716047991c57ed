use serde_json::json;

use crate::support::*;

fn scenario(name: &str, health: u32) -> String {
    let scenario = json!({
        "name": name,
        "packages": [".."],
        "actors": { "hero": { "side": "player", "hand": ["jab"] }, "rat": { "side": "enemy" } },
        "steps": [{ "play": "jab", "targets": ["rat"], "expect": { "rat.resources.health.current": health } }],
    });
    format!("{scenario:#}")
}

fn game() -> tempfile::TempDir {
    folder(&[
        MANIFEST,
        ("cards.json", r#"{ "jab": { "effects": [{ "type": "DAMAGE", "flatValue": 4 }] } }"#),
        ("tests/right.json", &scenario("Right", 96)),
        ("tests/wrong.json", &scenario("Wrong\u{1b}[2J", 95)),
    ])
}

#[test]
fn a_passing_file_exits_with_0() {
    assert_eq!(
        text(game(), "test tests/right.json"),
        (0, "ok   tests/right.json: Right\n\n1 passed, 0 failed\n".into())
    );
    assert_eq!(text(game(), r"test tests\right.json").0, 0);
}

#[test]
fn a_failed_expectation_shows_both_values_at_its_place() {
    let (status, output) = text(game(), "test .");
    assert_eq!(status, 1);
    assert_says(&output, &["FAIL tests/wrong.json", "is 96, not 95", "--> tests/wrong.json:", "1 passed, 1 failed\n"]);
    assert!(!output.contains('\u{1b}'));
}

#[test]
fn several_paths_run_in_the_order_given() {
    let (status, output) = json(game(), "test tests/wrong.json tests/right.json");
    assert_eq!((status, &output["passed"], &output["failed"]), (1, &json!(1), &json!(1)));
    assert_eq!(output["scenarios"][0]["problems"][0]["code"], "failed_expectation");
    assert_eq!(output["scenarios"][1]["name"], "Right");
}

#[test]
fn finding_nothing_to_run_is_a_failure() {
    let (status, output) = json(folder(&[MANIFEST]), "test .");
    assert_eq!((status, &output["scenarios"][0]["problems"][0]["code"]), (1, &json!("no_scenarios")));
}
