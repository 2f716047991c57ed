//! Hidden order. A preview forgets it, and decides each position by chance only when something looks at it.

use super::{Executor, Observer};
use crate::definitions::{Insertion, InsertionStrategy, On};
use crate::random::Purpose;
use crate::rules::PoolId;
use crate::state::{Card, MAX_UNSEEN, Pile, Spot};

fn remember<T>(list: &mut Vec<T>, mut newest: Vec<T>) {
    list.append(&mut newest);
    list.drain(..list.len().saturating_sub(MAX_UNSEEN));
}

impl<O: Observer> Executor<'_, O> {
    /// Marks the point up to which this execution only repeats what the player has been shown: its events are
    /// dropped, and a preview turns hypothetical. `seen` cards keep their places.
    #[inline]
    pub(super) fn reach_present(&mut self, seen: &[u32]) {
        self.work.dice.has_revealed |= self.work.memory.secrecy.take();
        if O::EVENTS {
            self.work.log.events.clear();
        }
        if self.work.hypothesis.is_some() {
            self.turn_hypothetical(seen);
        }
    }

    #[inline(never)]
    fn turn_hypothetical(&mut self, seen: &[u32]) {
        if let Some(source) = self.work.hypothesis.take() {
            (self.work.dice.source, self.work.dice.surprises) = (source, 0);
            if let Some(deal) = &self.work.deal {
                self.state.deal_secrets(self.rules, deal);
            }
            for pile in self.state.all_piles(self.rules) {
                if self.state.hides_order(self.rules, pile) {
                    self.veil(pile, seen);
                }
            }
        }
    }

    /// Sorts the pile's unseen cards among their positions, which erases their real order.
    pub(super) fn veil(&mut self, pile: Pile, seen: &[u32]) {
        let held = &mut self.state.piles[pile.index];
        let mut unseen: Vec<Card> = held.iter().filter(|card| !seen.contains(&card.id)).copied().collect();
        unseen.sort_unstable_by_key(|card| card.id);
        for (place, card) in held.iter_mut().filter(|card| !seen.contains(&card.id)).zip(unseen) {
            *place = Card { is_undecided: true, ..card };
        }
    }

    /// Learns which card lies at a position of a pile whose order is hidden.
    #[inline]
    pub(super) fn look_at(&mut self, spot: Spot) {
        self.work.dice.has_revealed |=
            self.state.cards(spot.pile).len() > 1 && self.state.hides_order(self.rules, spot.pile);
        if self.state.card(spot).is_undecided {
            self.unveil(spot);
        }
    }

    #[cold]
    fn unveil(&mut self, spot: Spot) {
        let (held, streams) = (&mut self.state.piles[spot.pile.index], &mut self.state.head.streams);
        let veiled: Vec<usize> = (0..held.len()).filter(|position| held[*position].is_undecided).collect();
        held.swap(spot.position, veiled[self.work.dice.below(streams, Purpose::Shuffle, veiled.len())]);
        held[spot.position].is_undecided = false;
    }

    /// Notes what the player learns, or does not learn, as cards leave a pile whose contents are hidden.
    #[inline]
    pub(super) fn note_secrets(&mut self, spots: &[Spot], to: Option<(Pile, Insertion)>) {
        let mut sources = spots.chunk_by(|a, b| a.pile.index == b.pile.index);
        if sources.any(|own| !self.state.shows_contents(self.rules, own[0].pile)) {
            self.note_secret_move(spots, to.map(|(pile, _)| pile));
        }
    }

    #[inline(never)]
    fn note_secret_move(&mut self, spots: &[Spot], to: Option<Pile>) {
        let (rules, state) = (self.rules, &*self.state);
        let is_shown = to.is_some_and(|pile| state.shows_contents(rules, pile));
        // What is destroyed may still pay out, or be read as its effect's card.
        if is_shown || to.is_none() || self.is_awaited(On::CardMoved) {
            self.work.memory.secrecy.note_read();
        }
        let secret = spots.iter().filter(|spot| !state.shows_contents(rules, spot.pile));
        let cards = secret.map(|spot| (spot.pile.index as u32, *state.card(*spot)));
        if is_shown && !state.progress.unseen.drawn.is_empty() {
            let shown: Vec<u32> = cards.map(|(_, card)| card.id).collect();
            self.state.progress_mut().unseen.drawn.retain(|(card, _)| !shown.contains(card));
        // Outside a step, cards are destroyed by their lifetime, which the player knows.
        } else if to.is_none() && self.flow_step.is_some() {
            let plain =
                cards.map(|(pile, card)| (pile, Card { variant: card.rule.into(), is_undecided: false, ..card }));
            let plain = plain.collect();
            remember(&mut self.state.progress_mut().unseen.destroyed, plain);
        }
    }

    /// Notes the cards that an effect has just created in a pile, if chance may have picked them unseen.
    #[inline]
    pub(super) fn note_unseen_creation(&mut self, cards: &[Card], pile: Pile) {
        if self.work.dice.surprises > 0 && !self.state.shows_contents(self.rules, pile) {
            remember(&mut self.state.progress_mut().unseen.drawn, cards.iter().map(|card| (card.id, None)).collect());
        }
    }

    /// Says of the unseen cards after `last_card` which `pool` they came from, or with none that the player chose them.
    pub(super) fn note_discovery(&mut self, pool: Option<PoolId>, last_card: u32) {
        if self.state.progress.unseen.drawn.last().is_some_and(|(card, _)| *card > last_card) {
            let drawn = &mut self.state.progress_mut().unseen.drawn;
            drawn.retain(|(card, _)| *card <= last_card || pool.is_some());
            drawn.iter_mut().filter(|(card, _)| *card > last_card).for_each(|(_, own)| *own = pool);
        }
    }

    /// For cards taken regardless of their order: whether that order is hidden, and can stay so where they go.
    /// If it cannot, it is decided now.
    #[inline]
    pub(super) fn carry_unseen(&mut self, spots: &[Spot], to: Option<(Pile, Insertion)>) -> bool {
        if spots.len() < 2 || !spots.iter().any(|spot| self.state.hides_order(self.rules, spot.pile)) {
            return false;
        }
        let stays_unseen = to.is_none_or(|(pile, insertion)| {
            let is_erased =
                matches!(insertion.strategy, InsertionStrategy::ShuffleAfterInsert | InsertionStrategy::CreationOrder);
            is_erased || !self.rules.zones.zones[pile.zone].is_ordered || self.state.hides_order(self.rules, pile)
        });
        if !stays_unseen {
            self.work.dice.has_revealed = true;
            self.order_at_random(spots);
        }
        stays_unseen
    }

    /// Shuffles the veiled ones of these cards among their own positions.
    fn order_at_random(&mut self, spots: &[Spot]) {
        if self.work.dice.is_hypothetical() {
            let veiled: Vec<Spot> = spots.iter().copied().filter(|spot| self.state.card(*spot).is_undecided).collect();
            let mut cards: Vec<Card> = veiled.iter().map(|spot| *self.state.card(*spot)).collect();
            self.work.dice.shuffle(&mut self.state.head.streams, &mut cards);
            for (spot, card) in veiled.into_iter().zip(cards) {
                self.state.piles[spot.pile.index][spot.position] = card;
            }
        }
    }
}
