//! Moving cards in bulk, where nothing needs to hear of each one.

use crate::definitions::{InsertionStrategy, On};
use crate::execute::flow_call::FlowCall;
use crate::execute::{Executor, Observer, Run};
use crate::rules::*;
use crate::state::{ActorId, Card, Pile};

impl<'a, O: Observer> Executor<'a, O> {
    /// Returns whether it ran the step.
    #[inline(always)]
    pub(in crate::execute) fn run_plain_move(&mut self, step: &'a FlowStep, call: &FlowCall) -> Run<bool> {
        let (Some(plain), FlowOperation::Move { take, .. }) = (&step.plain, &step.operation) else { return Ok(false) };
        if O::EVENTS || self.is_awaited(On::CardMoved) || self.work.dice.is_hypothetical() {
            return Ok(false);
        }
        let is_in_play = |card: &Card| self.work.resolving.contains(&card.id);
        match (&take.pick, plain.from, &take.count) {
            (Pick::Explicit(_), ..) => Ok(!call.is_output && self.move_named_card(plain, &take.filter, call.instances)),
            (_, Some(from), _) if !self.work.resolving.is_empty() && self.state.piles[from].iter().any(is_in_play) => {
                Ok(false)
            }
            (_, Some(from), Count::Exactly(count)) => self.move_top_cards(plain, (from, count), take.shortage, call),
            (_, Some(from), _) => Ok(!call.is_output && self.move_all_cards(plain, from, &take.filter)),
            _ => Ok(false),
        }
    }

    #[inline(always)]
    fn has_room(&self, plain: &PlainMove, count: usize) -> bool {
        self.state.piles[plain.to].len() + count <= plain.room
    }

    #[inline(never)]
    fn passes_plainly(&self, filter: &CardFilter, card: &Card, index: usize) -> bool {
        self.reader().is_of_kind(filter, card, Some(self.open_pile(index)))
    }

    #[inline(always)]
    fn open_pile(&self, index: usize) -> Pile {
        Pile { index, zone: self.rules.zones.shared[index], owner: Some(ActorId::RUN_OWNER) }
    }

    #[inline(always)]
    fn move_named_card(&mut self, plain: &PlainMove, filter: &CardFilter, named: Option<&[u32]>) -> bool {
        let Some(&[id]) = named.filter(|_| self.has_room(plain, 1)) else { return false };
        for &from in if plain.from.is_some() { plain.from.as_slice() } else { &self.rules.zones.open_playable } {
            let Some(position) = self.state.piles[from].iter().position(|card| card.id == id) else { continue };
            if !filter.is_selective || self.passes_plainly(filter, &self.state.piles[from][position], from) {
                let card = self.state.piles[from].remove(position);
                self.state.piles[plain.to].push(card);
                self.settle_arrivals(plain, 1);
            }
            return true;
        }
        false
    }

    #[inline(always)]
    fn move_all_cards(&mut self, plain: &PlainMove, from: usize, filter: &CardFilter) -> bool {
        let (available, held) = (self.state.piles[from].len(), self.state.piles[plain.to].len());
        if available == 0 || !self.has_room(plain, available) {
            return available == 0;
        }
        if filter.is_selective {
            self.move_matching_cards(from, plain.to, filter);
        } else if held == 0 {
            self.state.piles.swap(from, plain.to);
        } else {
            self.shift_cards(from, plain.to, available);
        }
        let moved = self.state.piles[plain.to].len() - held;
        self.work.dice.has_revealed |= plain.is_source_hidden && plain.shows_arrivals && moved > 1;
        self.settle_arrivals(plain, moved);
        true
    }

    #[inline(never)]
    fn move_matching_cards(&mut self, from: usize, to: usize, filter: &CardFilter) {
        let mut source = std::mem::take(&mut self.state.piles[from]);
        source.retain(|card| {
            let goes = self.passes_plainly(filter, card, from);
            self.state.piles[to].extend(goes.then_some(*card));
            !goes
        });
        self.state.piles[from] = source;
    }

    #[inline(always)]
    fn move_top_cards(
        &mut self,
        plain: &PlainMove,
        (from, count): (usize, &Whole),
        shortage: Shortage,
        call: &FlowCall,
    ) -> Run<bool> {
        let (mut wanted, available) = (self.whole_count(count, call)?, self.state.piles[from].len());
        match plain.fallback {
            _ if !self.has_room(plain, wanted.min(available)) => return Ok(false),
            _ if wanted <= available || matches!(shortage, Shortage::Partial) => {}
            Some(flow) => {
                self.draw_cards(plain, from, available, call);
                self.run_flow(flow, &FlowCall { is_output: false, ..*call })?;
                wanted -= available;
            }
            None => return Ok(false),
        }
        self.draw_cards(plain, from, wanted.min(self.state.piles[from].len()), call);
        Ok(true)
    }

    #[inline(always)]
    fn draw_cards(&mut self, plain: &PlainMove, from: usize, count: usize, call: &FlowCall) {
        if count > 0 {
            self.work.dice.has_revealed |= plain.is_source_hidden && self.state.piles[from].len() > 1;
            if call.is_output {
                (0..count).for_each(|position| self.note_handled(self.state.piles[from][position]));
            }
            self.shift_cards(from, plain.to, count);
            self.settle_arrivals(plain, count);
        }
    }

    /// Appends the first cards of one pile to another.
    fn shift_cards(&mut self, from: usize, to: usize, count: usize) {
        if let Ok([source, target]) = self.state.piles.get_disjoint_mut([from, to]) {
            target.extend_from_slice(&source[..count]);
            if count < source.len() {
                source.copy_within(count.., 0);
            }
            source.truncate(source.len() - count);
        }
    }

    /// Takes the cards that have been appended to where the step's insertion puts them.
    #[inline(always)]
    fn settle_arrivals(&mut self, plain: &PlainMove, count: usize) {
        if plain.insertion != InsertionStrategy::Bottom && count > 0 {
            self.arrange_arrivals(plain, count);
        }
    }

    fn arrange_arrivals(&mut self, plain: &PlainMove, count: usize) {
        match plain.insertion {
            InsertionStrategy::Top => self.state.piles[plain.to].rotate_right(count),
            InsertionStrategy::ShuffleAfterInsert => self.shuffle(self.open_pile(plain.to)),
            InsertionStrategy::CreationOrder => self.state.piles[plain.to].sort_unstable_by_key(|card| card.id),
            _ => {}
        }
    }
}
