//! Counts results, and repeats the failures at the end.

use std::process::ExitCode;

#[derive(Default)]
pub(super) struct Tally {
    passed: usize,
    failures: Vec<String>,
}

impl Tally {
    /// Prints and counts one check, which passed if it has no problems.
    pub(super) fn record(&mut self, title: &str, problems: &[String]) {
        if problems.is_empty() {
            println!("ok     {title}");
            self.passed += 1;
        } else {
            let details: String = problems.iter().flat_map(|p| p.lines()).map(|l| format!("\n         {l}")).collect();
            println!("FAILED {title}{details}");
            self.failures.push(format!("{title}{details}"));
        }
    }

    /// Counts results that another program has printed.
    pub(super) fn add(&mut self, passed: usize, failures: Vec<String>) {
        self.passed += passed;
        self.failures.extend(failures);
    }

    pub(super) fn conclude(mut self) -> ExitCode {
        if self.passed == 0 && self.failures.is_empty() {
            self.failures.push("no test matches the filter".to_owned());
        }
        for failure in &self.failures {
            println!("FAILED {failure}");
        }
        println!("{} passed, {} failed", self.passed, self.failures.len());
        if self.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
