//! What keeps a run from being stuck. A rule can fail while it runs, so that is found by trying.

use super::Engine;
use crate::deck::repair;
use crate::error::{Fault, refuse};
use crate::execute::Silent;
use crate::message;
use crate::query::{Order, Reader, RunOrder};

impl Engine {
    /// Why `order` would not get the run any further: it fails, or it asks a question that no answer can finish.
    pub(crate) fn trial(&self, order: &Order) -> Result<(), Fault> {
        let mut probe = match self.pending {
            Some(_) => self.clone(),
            None => Self::resume(self.rules.clone(), (*self.committed).clone()),
        };
        probe.submit::<Silent>(order)?;
        if probe.is_at_dead_end() && !self.is_at_dead_end() {
            refuse!(ActionUnavailable, message::NO_GOOD_ANSWER);
        }
        Ok(())
    }

    /// The next step in filling a deck that has fallen short: the edit, or before that a step that allows one.
    pub(crate) fn deck_repair(&self, reader: &Reader) -> Option<Order> {
        reader.check_between_encounters().ok().filter(|()| !reader.state.has_finished_course(&self.rules))?;
        let deck = repair(&self.rules, reader.state)?;
        let is_open = reader.check_edit_window().is_ok();
        Some(Order::Run(Box::new(if is_open { RunOrder::SetDeck(deck) } else { RunOrder::SetPreparation(true) })))
    }

    /// Whether that option of `advance` is the one after the course's own.
    pub(crate) fn is_pass(&self, option: u32) -> bool {
        option > 0 && Reader::new(&self.rules, &self.committed).openings().len() == option as usize
    }

    /// Why each of the course's openings leads nowhere, if all do. The player may then pass.
    pub(crate) fn blocked_openings(&self) -> Option<Vec<Fault>> {
        let onward = self.onward();
        let reader = Reader::new(&self.rules, &onward);
        let openings = reader.openings();
        let waits_for_deck = || reader.faces_fight() && self.deck_repair(&reader).is_some();
        if self.pending.is_some()
            || openings.is_empty()
            || reader.check_between_encounters().is_err()
            || waits_for_deck()
        {
            return None;
        }
        let faults = openings.iter().zip(0..).map(|(opening, option)| {
            // A bot's playouts are many, and it minds little if one ends early.
            reader
                .check_leg(opening.leg)
                .and_then(|()| if self.is_determinized() { Ok(()) } else { self.trial(&Order::Advance(option)) })
                .err()
        });
        faults.collect()
    }

    /// What is left to do if none of the `legal` orders gets anywhere.
    pub(crate) fn way_out(&self, legal: &[Order]) -> Option<Order> {
        if self.pending.is_some() {
            return (self.can_cancel() && self.is_at_dead_end()).then_some(Order::Cancel);
        }
        // An `advance` is listed only if some `advance` succeeds. Ending the turn, the dearest to try, comes last.
        let goes_on = |order: &Order| matches!(order, Order::Advance(_)) || self.trial(order).is_ok();
        if (legal.is_empty() && self.committed.fight().is_none()) || legal.iter().any(goes_on) {
            return None;
        }
        let dismissal = || Some(RunOrder::Dismiss(self.committed.progress.offers.first()?.name));
        self.committed
            .fight()
            .map(|_| RunOrder::Concede(None))
            .or_else(dismissal)
            .map(|order| Order::Run(Box::new(order)))
    }
}
