use serde_json::json;

use crate::support::*;

const FAULTY: &str = r#"{
  "jab": { "cots": 1 },
  "hex": { "effects": [{ "type": "APPLY_STATUS", "statusId": "waek" }] }
}"#;

#[test]
fn every_shipped_package_is_clean() {
    let packages: Vec<_> = repository().join("content").read_dir().unwrap().map(Result::unwrap).collect();
    assert!(packages.iter().any(|package| package.file_name() == "standard"));
    let (status, output) = json(repository(), "check content/demo --mod content/mods/smugglers");
    assert_eq!((status, &output["problems"]), (0, &json!([])));
    for package in packages.iter().filter(|package| package.file_name() != "mods") {
        let (status, output) = json(package.path(), "check .");
        assert_eq!((status, &output["problems"]), (0, &json!([])));
        assert_eq!(output["revision"].as_str().unwrap().len(), 64);
    }
}

#[test]
fn each_problem_is_printed_with_its_place_and_suggestion() {
    let (status, output) = text(folder(&[MANIFEST, ("cards.json", FAULTY)]), "check .");
    assert_eq!(status, 1);
    assert_says(&output, &["cards.json:2:12", "$.jab.cots", "did you mean `cost`?"]);
    assert_says(&output, &["cards.json:3:62", "$.hex.effects[0].statusId", "did you mean `weak`?"]);
    assert!(output.ends_with("2 errors, 0 warnings\n"), "{output}");
}

#[test]
fn problems_are_objects_in_json() {
    let (status, output) = json(folder(&[MANIFEST, ("cards.json", FAULTY)]), "check .");
    assert_eq!((status, &output["errors"], &output["revision"]), (1, &json!(2), &json!(null)));
    let fields = ["severity", "code", "file", "line", "column", "path", "suggestion"];
    assert_eq!(
        json!(fields.map(|field| &output["problems"][0][field])),
        json!(["error", "unknown_field", "cards.json", 2, 12, "$.jab.cots", "cost"])
    );
}

#[test]
fn a_warning_is_shown_but_does_not_fail() {
    let (status, output) = text(folder(&[MANIFEST, ("notes.json", "{}")]), "check .");
    assert_eq!(status, 0);
    assert_says(&output, &["notes.json", "0 errors, 1 warning\n"]);
}

#[test]
fn a_broken_mod_fails_a_check_and_a_simulation() {
    let manifest = r#"{ "packageId": "mod", "version": "1" }"#;
    let cards = r#"{ "a": { "art": "gone.png" }, "b": { "effects": [{ "apply": "nothing" }] } }"#;
    let dir = folder(&[("package.json", manifest), ("cards.json", cards)]);
    let duel = repository().join("content/duel").display().to_string();
    let (status, output) = json(&dir, &format!("check {duel} --mod ."));
    let codes: Vec<_> = output["problems"].as_array().unwrap().iter().map(|problem| &problem["code"]).collect();
    assert_eq!((status, json!(codes)), (1, json!(["mod_left_out", "unknown_reference"])));
    assert_eq!(json(&dir, &format!("sim {duel} --mod . --encounter duel --fights 1 --seed 1")).0, 1);

    std::fs::write(dir.path().join("cards.json"), r#"{ "a": { "art": "gone.png" } }"#).unwrap();
    let (status, output) = json(&dir, &format!("check {duel} --mod ."));
    assert_eq!((status, &output["problems"][0]["file"]), (0, &json!("mod://mod/gone.png")));
    let (_, output) = json(&dir, &format!("sim {duel} --mod . --versus {duel} --encounter duel --fights 1 --seed 1"));
    assert_ne!(output["revision"], output["versus"]["revision"]);
}

#[test]
fn only_a_package_called_board_hides_the_built_in_one() {
    let game = ("game/package.json", r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["board"] }"#);
    let has_mana = |beside| text(folder(&[game, beside]), "text game").1.contains("mana_crystal");
    assert!(has_mana(("board/board.tscn", "")));
    assert!(!has_mana(("board/package.json", r#"{ "packageId": "board", "version": "1.0.0" }"#)));
}

#[test]
fn a_misspelt_stat_of_a_unit_and_a_target_that_nothing_uses_are_warned_of() {
    let manifest = ("package.json", r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["board"] }"#);
    let cards = r#"{ "rat": { "values": { "atack": 2, "health": 1, "rank": 3 }, "unit": {} },
        "mend": { "targets": "any_target", "effects": [{ "heal": 3 }] } }"#;
    let (status, output) = json(folder(&[manifest, ("cards.json", cards)]), "check .");
    let mut codes: Vec<_> =
        output["problems"].as_array().unwrap().iter().map(|problem| problem["code"].as_str()).collect();
    codes.sort_unstable();
    assert_eq!((status, codes), (0, vec![Some("unused_target"), Some("unused_value")]), "{output}");
}
