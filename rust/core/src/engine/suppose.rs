//! Running an order as a what-if, for previews and bots. Nothing is committed.

use std::sync::Arc;

use super::Engine;
use crate::error::Fault;
use crate::execute::{Choice, ChoiceKind, Observer};
use crate::query::{Order, Relevance};
use crate::random::{Fork, Source};
use crate::state::{Deal, State};

/// Where a supposed order got to.
pub(crate) enum Reached<'e> {
    End,
    Choice(&'e Choice),
}

impl Engine {
    /// The cards whose places the player knows as it gives `order`, even if they lie in secret piles.
    pub(crate) fn known_cards(&self, order: &Order) -> Vec<u32> {
        let asked = self.pending().filter(|pending| matches!(pending.choice.kind, ChoiceKind::Cards { .. }));
        let mut known = asked.map_or_else(Vec::new, |pending| pending.choice.candidates.clone());
        if let Order::Play(play) = self.pending().map_or(order, |pending| &pending.order) {
            known.push(play.card);
        }
        known
    }

    /// Has what is supposed from now on happen in this invented division of the secret cards.
    pub(crate) fn suppose_deal(&mut self, deal: Deal) {
        self.space.writing.what_if.deal = Some(deal);
    }

    /// The steps of the last execution of an answer, less those that only repeated what had happened.
    pub(crate) fn steps_since_question(&self) -> u64 {
        self.space.work.steps_taken - self.space.work.steps_at_present
    }

    /// Has executions note there what they depend on, and merge the other outcomes of a script.
    pub(crate) fn keep_notes_in(&mut self, relevance: Option<Arc<Relevance>>) {
        self.space.writing.what_if.relevance.clone_from(&relevance);
        self.space.work.memory.relevance = relevance;
    }

    /// Runs `order` with outcomes from `source`, and commits nothing. Also gives the forks that a script went through.
    pub(crate) fn suppose<O: Observer>(
        &mut self,
        order: &Order,
        source: Source,
    ) -> (Result<(Reached<'_>, &State), Fault>, Vec<Fork>) {
        let result = self.execute::<O>(order, Some(source), None);
        let mut forks = if let Source::Script(forks) = std::mem::take(&mut self.space.writing.dice.source) {
            forks
        } else {
            Vec::new()
        };
        forks.truncate(self.space.writing.dice.surprises);
        let reached = |has_paused| if has_paused { Reached::Choice(&self.space.work.choice) } else { Reached::End };
        (result.map(|has_paused| (reached(has_paused), &*self.candidate)), forks)
    }
}
