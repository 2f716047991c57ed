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
    for package in packages {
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
