//! Files written for format version 1 must work in every later release. Never edit these fixtures.

use cardwright_core::package::{DiskFiles, MemoryFiles};
use cardwright_core::{Content, scenario};

use crate::content_support::open;
use crate::support::repository_path;

#[test]
fn a_version_1_package_compiles() {
    let content = Content::open(&DiskFiles, &repository_path("tests/fixtures/content/v1/game"));
    assert_eq!(content.problems(), []);
    assert_eq!(content.ids("cards"), ["hex", "jab", "ward"]);
    assert_eq!(content.definition("cards", "jab").unwrap()["cost"], 0);
}

#[test]
fn a_version_1_scenario_passes_on_that_package() {
    let reports = scenario::run(&DiskFiles, &repository_path("tests/fixtures/scenarios/v1.json"));
    assert_eq!(
        reports.iter().flat_map(|report| &report.problems).collect::<Vec<_>>(),
        [] as [&cardwright_core::Problem; 0]
    );
    assert_eq!(reports.len(), 4);
}

#[test]
fn a_newer_package_is_refused_for_its_version_alone() {
    let content = open(&[("package.json", r#"{ "formatVersion": 2, "novelty": true }"#)]);
    assert_eq!(content.problems().iter().map(|problem| problem.code).collect::<Vec<_>>(), ["newer_format"]);
}

#[test]
fn a_newer_scenario_is_refused_for_its_version_alone() {
    let files = MemoryFiles::new([("new.json", r#"{ "formatVersion": 2, "novelty": true, "steps": 7 }"#)]);
    let reports = scenario::run(&files, "new.json");
    assert_eq!(reports[0].problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), ["newer_format"]);
}
