//! Hidden order and secret piles: what the player learns of them, and how a preview does without.
//!
//! A preview forgets hidden order, and decides each position by chance only when something looks at it.

use std::sync::Arc;

use super::{Arrival, MoveCause, Writer, WriterSpace};
use crate::definitions::InsertionStrategy;
use crate::execute::Observer;
use crate::query::Relevance;
use crate::random::{Source, Streams};
use crate::rules::*;
use crate::state::{Card, Deal, MAX_UNSEEN, Pile, Span, Spot};

/// How an execution departs from what would really happen.
#[derive(Clone, Debug, Default)]
pub(crate) struct WhatIf {
    /// For a preview: where outcomes come from, once what has really happened has been replayed.
    pub hypothesis: Option<Source>,
    /// How the secret cards are divided from then on. Without it they stay where they are.
    pub deal: Option<Deal>,
    /// For a preview: the notes that its readers keep too.
    pub relevance: Option<Arc<Relevance>>,
    /// The state is a determinization: one that a bot has made up to agree with all that it knows.
    pub is_determinized: bool,
}

impl WriterSpace {
    /// If the execution has turned hypothetical, has it wait for the present again.
    pub(crate) fn rewind_hypothesis(&mut self) {
        self.what_if.relevance.iter().for_each(|relevance| relevance.forget_merges());
        match std::mem::take(&mut self.dice.source) {
            Source::Streams => {}
            Source::Sample(streams) => self.what_if.hypothesis = Some(Source::Sample(Streams::new(streams.seed))),
            script => self.what_if.hypothesis = Some(script),
        }
    }
}

fn remember<T>(list: &mut Vec<T>, mut newest: Vec<T>) {
    list.append(&mut newest);
    list.drain(..list.len().saturating_sub(MAX_UNSEEN));
}

impl<O: Observer> Writer<'_, O> {
    /// Marks the point up to which this execution only repeats what the player has been shown: its events are
    /// dropped, and a preview turns hypothetical. `seen` cards keep their places.
    #[inline]
    pub(crate) fn reach_present(&mut self, seen: &[u32]) {
        let has_read_secret = self.space.knowledge.has_read_secret();
        self.space.knowledge.settle_reads();
        if O::EVENTS {
            self.space.recorder.drop_events();
        }
        if self.space.what_if.hypothesis.is_some() {
            self.turn_hypothetical(seen, has_read_secret);
        }
    }

    #[inline(never)]
    fn turn_hypothetical(&mut self, seen: &[u32], has_read_secret: bool) {
        self.space.what_if.relevance.iter().for_each(|relevance| relevance.reach_present(has_read_secret));
        if let Some(source) = self.space.what_if.hypothesis.take() {
            (self.space.dice.source, self.space.dice.surprises) = (source, 0);
            self.state.head.is_viewer_fixed = true;
            self.state.invent_intents(self.rules, None);
            if let Some(deal) = &self.space.what_if.deal {
                self.state.deal_secrets(self.rules, deal);
            }
            for pile in self.state.all_piles(self.rules) {
                if self.state.hides_order(self.rules, pile) {
                    self.forget_order(pile, seen);
                }
            }
        }
    }

    /// Sorts the pile's unseen cards among their positions, which erases their real order.
    pub(crate) fn forget_order(&mut self, pile: Pile, seen: &[u32]) {
        let held = &mut self.state.piles[pile.index];
        let mut unseen: Vec<Card> = held.iter().filter(|card| !seen.contains(&card.id)).copied().collect();
        unseen.sort_unstable_by_key(|card| card.id);
        for (place, card) in held.iter_mut().filter(|card| !seen.contains(&card.id)).zip(unseen) {
            *place = Card { is_undecided: true, ..card };
        }
    }

    /// To be called once an attachment has come or gone. If it changes what the player sees, the command is final.
    #[inline(never)]
    pub(super) fn note_change_of_sight(&mut self, rule: AttachmentId) {
        if !self.rules.attachments[rule].rule_changes.iter().any(|change| change.key.is_about_sight()) {
            return;
        }
        self.space.knowledge.reveal_if(true);
        for pile in self.state.all_piles(self.rules) {
            if self.space.dice.is_hypothetical() && !self.state.hides_order(self.rules, pile) {
                self.order_at_random(&[Span { pile, start: 0, count: self.state.cards(pile).len() }]);
                self.state.piles[pile.index].iter_mut().for_each(|card| card.is_undecided = false);
            }
        }
    }

    /// Learns which card lies at a position of a pile whose order is hidden.
    #[inline]
    pub(crate) fn look_at(&mut self, spot: Spot) {
        let is_news = self.state.cards(spot.pile).len() > 1 && self.state.hides_order(self.rules, spot.pile);
        self.space.knowledge.reveal_if(is_news);
        if self.state.card(spot).is_undecided {
            self.decide_position(spot);
        }
    }

    /// Notes what the player learns, or does not learn, as cards leave a pile whose contents are hidden.
    #[inline(never)]
    pub(super) fn note_secret_move(&mut self, spans: &[Span], to: Option<Pile>, cause: MoveCause) {
        let (rules, state) = (self.rules, &*self.state);
        let is_shown = to.is_some_and(|pile| state.shows_contents(rules, pile));
        // Whether some secret card listens is itself a secret, so any card of the content counts.
        let mut triggers = state.attachments.iter().flat_map(|held| &rules.attachments[held.rule].triggers);
        let may_be_heard = rules.cards_hear_moves || triggers.any(Trigger::hears_moves);
        // What is destroyed may still pay out, or be read as its effect's card.
        if is_shown || to.is_none() || (may_be_heard && !self.is_muted) {
            self.space.knowledge.note_secret_read();
        }
        let secret = spans.iter().filter(|span| !state.shows_contents(rules, span.pile)).flat_map(Span::spots);
        let cards = secret.map(|spot| (spot.pile.index as u32, *state.card(spot)));
        if is_shown && !state.progress.unseen.drawn.is_empty() {
            let shown: Vec<u32> = cards.map(|(_, card)| card.id).collect();
            self.state.progress_mut().unseen.drawn.retain(|(card, _)| !shown.contains(card));
        // Outside a step, cards are destroyed by their lifetime, which the player knows.
        } else if to.is_none() && cause.step.is_some() {
            let unedited =
                cards.map(|(pile, card)| (pile, Card { variant: card.rule.into(), is_undecided: false, ..card }));
            let unedited = unedited.collect();
            remember(&mut self.state.progress_mut().unseen.destroyed, unedited);
        }
    }

    /// Notes the last `count` cards of a pile, which an effect has just created, if chance may have picked them unseen.
    #[inline]
    pub(crate) fn note_unseen_creation(&mut self, pile: Pile, count: usize) {
        if self.space.dice.surprises > 0 && !self.state.shows_contents(self.rules, pile) {
            let held = self.state.cards(pile);
            let created = held[held.len() - count..].iter().map(|card| (card.id, None)).collect();
            remember(&mut self.state.progress_mut().unseen.drawn, created);
        }
    }

    /// Says of the unseen cards after `last_card` which `pool` they came from, or with none that the player chose them.
    pub(crate) fn note_discovery(&mut self, pool: Option<PoolId>, last_card: u32) {
        if self.state.progress.unseen.drawn.last().is_some_and(|(card, _)| *card > last_card) {
            let drawn = &mut self.state.progress_mut().unseen.drawn;
            drawn.retain(|(card, _)| *card <= last_card || pool.is_some());
            drawn.iter_mut().filter(|(card, _)| *card > last_card).for_each(|(_, origin)| *origin = pool);
        }
    }

    pub(crate) fn prune_unseen(&mut self) {
        self.state.prune_unseen(self.rules);
    }

    /// For cards taken regardless of their order: whether that order is hidden, and can stay so where they go.
    /// If it cannot, it is decided now.
    #[inline]
    pub(crate) fn carry_unseen(&mut self, spans: &[Span], to: Option<Arrival>) -> bool {
        let is_single = matches!(spans, [Span { count: 1, .. }]);
        if is_single || !spans.iter().any(|span| self.state.hides_order(self.rules, span.pile)) {
            return false;
        }
        let stays_unseen = to.is_none_or(|Arrival { pile, insertion }| {
            let is_erased =
                matches!(insertion.strategy, InsertionStrategy::ShuffleAfterInsert | InsertionStrategy::CreationOrder);
            is_erased || !self.rules.zones.zones[pile.zone].is_ordered || self.state.hides_order(self.rules, pile)
        });
        self.space.knowledge.reveal_if(!stays_unseen);
        if !stays_unseen && self.space.dice.is_hypothetical() {
            self.order_at_random(spans);
        }
        stays_unseen
    }
}
