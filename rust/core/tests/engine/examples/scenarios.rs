use std::path::Path;

use cardwright_core::Session;
use cardwright_core::package::{DiskFiles, Files};
use cardwright_core::scenario::{self, Report};

use crate::support::repository_path;

#[test]
fn every_scenario_file_passes() {
    let paths = files_below(repository_path("tests/scenarios").as_ref());
    let reports: Vec<_> = paths.iter().flat_map(|path| run_and_replay(&DiskFiles, path)).collect();
    let failures: Vec<_> = (reports.iter().filter(|report| !report.passed))
        .flat_map(|report| report.problems.iter().map(|problem| format!("{}: {problem}", report.name)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(reports.len() > 300);
}

/// Scenarios are traced. The silent observer must reach the same states.
pub(crate) fn run_and_replay(files: &dyn Files, path: &str) -> Vec<Report> {
    scenario::run_then(files, path, |mut session: Session| {
        let traced = session.journal();
        assert_eq!(session.verify_journal(), Ok(traced.len() as u64), "{path}");
        while session.undo(true).is_ok() {}
        traced.iter().for_each(|entry| session.submit_silently(&entry.command).unwrap());
        assert_eq!(session.journal(), traced, "{path}");
    })
}

fn files_below(path: &Path) -> Vec<String> {
    match path.read_dir() {
        Ok(_) if path.join("package.json").exists() => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.display().to_string()],
    }
}
