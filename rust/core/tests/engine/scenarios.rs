use cardwright_core::package::DiskFiles;
use cardwright_core::scenario;

use crate::support::repository_path;

#[test]
fn every_scenario_file_passes() {
    let reports = scenario::run_all(&DiskFiles, &repository_path("tests/scenarios"));
    let failures: Vec<_> = (reports.iter().filter(|report| !report.passed))
        .flat_map(|report| report.problems.iter().map(|problem| format!("{}: {problem}", report.name)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
