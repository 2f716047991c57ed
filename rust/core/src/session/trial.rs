//! Starts each run of new content once, so that one which cannot start is a problem before anyone tries to play it.

use crate::definitions::kind;
use crate::engine::Engine;
use crate::problem::Report;
use crate::{Content, Error, Problem};

/// The steps and cards after which the remaining runs are left untried, so that loading stays quick.
const MAX_WORK: u64 = 1 << 18;

/// An error for each run that does not start, and a warning for each rule that a start skips.
pub(crate) fn try_runs(content: &Content) -> Vec<Problem> {
    let (mut report, mut work) = (Report::default(), 0);
    // A scenario's own run is staged, and never started.
    for stored in content.library().stored(kind::RUNS).filter(|stored| !stored.id.starts_with('$')) {
        let (Ok((rules, run)), ..MAX_WORK) = (content.run(&stored.id), work) else { break };
        let problem = |what, error: &Error| stored.origin().problem(&[], "start_fails", format!("{what}: {error}"));
        work += 1 + rules.runs[run].heroes.iter().map(|hero| hero.starting_cards.len() as u64).sum::<u64>();
        match Engine::start(rules.clone(), run, 0, &Default::default()) {
            Ok(engine) => {
                work += engine.steps_taken();
                engine
                    .rule_faults()
                    .for_each(|error| report.warn(|| problem("a rule is skipped as the run starts", error)));
            }
            Err(error) => report.add(|| problem("the run cannot start", &error)),
        }
    }
    report.problems
}
