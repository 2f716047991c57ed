//! What may be ordered now.

use std::borrow::Cow;

use super::Engine;
use crate::error::{Fault, fail};
use crate::execute::{Order, Reader, RunOrder, Silent};
use crate::state::Price;

/// What a search for an answer that succeeds may spend.
const MAX_PROBES: usize = 256;
const MAX_PROBED_STEPS: u64 = 1 << 16;
/// How far it looks while no answer fails.
const LOOKAHEAD: usize = 16;

#[derive(Default)]
struct Search {
    probes: usize,
    steps: u64,
    has_met_failure: bool,
}

impl Engine {
    /// Plays, abilities, then ending the turn; the answers to a pending choice; or, between fights, claims and
    /// the course's openings.
    #[inline]
    pub(crate) fn legal_orders(&self, orders: &mut Vec<Order>) {
        orders.clear();
        let reader = Reader::new(&self.rules, &self.committed);
        if let Some(pending) = &self.pending {
            orders.extend(pending.choice.answers().map(Order::Answer));
        } else if let Ok(actor) = reader.active_actor() {
            reader.legal_plays(actor, orders);
            reader.legal_uses(actor, orders);
            orders.push(Order::EndTurn);
        } else if !self.committed.progress.offers.is_empty() || !self.committed.course(&self.rules).is_empty() {
            let onward = self.onward();
            Reader::new(&self.rules, &onward).legal_claims(orders);
            Reader::new(&self.rules, &onward).legal_advances(orders);
        }
    }

    /// Why `order` would be refused, without running it.
    pub(crate) fn check(&self, order: &Order) -> Result<(), Fault> {
        let is_retry = matches!(order, Order::Run(order) if **order == RunOrder::Retry);
        let state = if is_retry { Cow::Borrowed(&*self.committed) } else { self.onward() };
        let reader = Reader::new(&self.rules, &state);
        let checked = match (order, self.answered(order)?) {
            (Order::Cancel, _) if !self.can_cancel() => {
                fail!(AlreadyRevealed, "the command has already revealed something, so it must be finished")
            }
            (_, Some((pending, answers))) => return pending.choice.clone().check_all(answers),
            (Order::StartEncounter(_), _) => return reader.check_start(),
            (Order::Advance(option), _) => return reader.check_advance(*option).map(drop),
            (Order::Run(order), _) => return reader.check_run_order(order),
            (Order::Play(play), _) => reader.check_play(play, &mut Price::new()).map(drop),
            (Order::Use(action, terms), _) => reader.check_use(*action, terms, &mut Price::new()).map(drop),
            (_, None) => reader.active_actor().map(drop),
        };
        checked.map_err(|refusal| reader.refused(refusal))
    }

    /// Whether the pending command may be taken back: it has revealed nothing, or no answer can finish it.
    pub(crate) fn can_cancel(&self) -> bool {
        let Some(pending) = &self.pending else { return false };
        !pending.has_revealed || self.is_at_dead_end()
    }

    /// Whether a choice is pending that no answers were found to finish.
    pub(crate) fn is_at_dead_end(&self) -> bool {
        self.pending().is_some_and(|own| *own.is_dead_end.get_or_init(|| !self.can_finish(&mut Search::default())))
    }

    fn can_finish(&self, search: &mut Search) -> bool {
        let Some(pending) = &self.pending else { return true };
        // Length alone is no dead end. The player can get this far, and the next question has a search of its own.
        let has_gone_far = search.probes >= LOOKAHEAD || search.steps >= MAX_PROBED_STEPS;
        if has_gone_far && !search.has_met_failure && pending.choice.picked.is_empty() {
            return true;
        }
        pending.choice.answers().any(|answer| {
            if search.probes == MAX_PROBES || (search.steps >= MAX_PROBED_STEPS && search.has_met_failure) {
                return false;
            }
            let mut probe = self.clone();
            let is_taken = probe.submit::<Silent>(&Order::Answer(answer)).is_ok();
            search.probes += 1;
            search.steps += probe.steps_taken() - self.steps_taken();
            search.has_met_failure |= !is_taken;
            is_taken && probe.can_finish(search)
        })
    }
}
