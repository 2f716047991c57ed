//! `CombatScenario`: runs scenario files.

use cardwright_core::scenario::{self, Report};
use godot::prelude::*;

use super::fault::guard;
use crate::convert::{describe_problems, to_dictionary};
use crate::files::GodotFiles;

/// Runs scenario files: the rule tests that `cardwright test` runs.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatScenario;

#[godot_api]
impl CombatScenario {
    /// Runs a file, or every scenario below a folder. Each report has `file`, `name`, `passed`, `stateHash`, and
    /// `problems` like those of `CombatContent.get_problems()`. Finding nothing to run gives a failed report.
    #[func]
    fn run(path: GString) -> Array<VarDictionary> {
        let path = path.to_string();
        let reports = guard(|| Ok(scenario::run_all(&GodotFiles, &path))).unwrap_or_else(|fault| {
            let mut report = Report::default();
            report.problems.push(fault.in_file(&path));
            (report.file, report.name) = (path.clone(), path);
            vec![report]
        });
        let describe = |report: &Report| {
            let mut fields = to_dictionary(report);
            fields.set("problems", &describe_problems(&report.problems));
            fields
        };
        reports.iter().map(describe).collect()
    }
}
