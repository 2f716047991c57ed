//! Finding out whether any answers can finish the pending command.

use super::Engine;
use crate::execute::Silent;
use crate::query::Order;

/// What a search for answers that succeed may spend.
const MAX_PROBES: usize = 256;
const MAX_PROBED_STEPS: u64 = 1 << 16;
/// The questions that it looks ahead.
const LOOKAHEAD: usize = 16;

#[derive(Default)]
struct Search {
    probes: usize,
    steps: u64,
    has_met_failure: bool,
}

impl Engine {
    /// Whether a choice is pending that no answers were found to finish.
    pub(crate) fn is_at_dead_end(&self) -> bool {
        self.pending()
            .is_some_and(|pending| *pending.is_dead_end.get_or_init(|| !self.can_finish(0, &mut Search::default())))
    }

    fn can_finish(&self, depth: usize, search: &mut Search) -> bool {
        let Some(pending) = &self.pending else { return true };
        // Length alone is no dead end. The player can get this far, and the next question has a search of its own.
        if depth == LOOKAHEAD || (search.steps >= MAX_PROBED_STEPS && !search.has_met_failure) {
            return true;
        }
        for answers in pending.choice.whole_answers() {
            if search.probes == MAX_PROBES || (search.steps >= MAX_PROBED_STEPS && search.has_met_failure) {
                break;
            }
            let (mut probe, order) = (self.clone(), Order::Answers(answers));
            let result = probe.execute::<Silent>(&order, None, None);
            search.probes += 1;
            search.steps += probe.steps_taken() - self.steps_taken();
            match result {
                // It goes through whatever the secret cards are.
                _ if probe.has_read_secret() => return true,
                Ok(has_paused) => {
                    probe.commit::<Silent>(&order, has_paused);
                    if probe.can_finish(depth + 1, search) {
                        return true;
                    }
                }
                Err(_) => search.has_met_failure = true,
            }
        }
        false
    }
}
