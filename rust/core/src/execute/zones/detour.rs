//! What can come between a step and its cards: interceptors of the move, and a full pile that has to make room.

use super::FlowCall;
use super::selection::add_card;
use super::transfer::Destination;
use crate::Magnitude;
use crate::definitions::{InsertionStrategy, On};
use crate::execute::halt::ExecResult;
use crate::execute::triggers::Verdict;
use crate::execute::writer::{Arrival, Host, MoveCause, Reaction};
use crate::execute::{Executor, Observer};
use crate::query::Occurrence;
use crate::rules::*;
use crate::state::{Pile, Span, Spot};

/// A card by its id, and the pile that it was found in. Unlike a position, that stays true as other cards move.
type Found = (u32, Pile);

impl<'a, O: Observer> Executor<'a, O> {
    /// Whether interceptors may have a say. They do not intercept each other, or the cards' way home from a fight.
    #[inline(always)]
    pub(super) fn may_intercept_moves(&self) -> bool {
        self.state().is_hooked_with_cards(Hooks::BEFORE_MOVE)
            && !self.frame.is_intercepting_move
            && !self.state().has_finished_fight()
    }

    /// Offers each card to the interceptors of its move, and leaves in the selection those that still go.
    #[inline(never)]
    pub(super) fn intercept_moves(
        &mut self,
        selection: &mut Vec<Span>,
        destination: &Destination,
        call: &FlowCall,
        is_wholesale: bool,
    ) -> ExecResult {
        let (mut cards, mut is_touched) = (self.list_cards(selection), false);
        // The order of the triggers must not give away the order in which the cards lie.
        if is_wholesale && cards.iter().any(|(_, pile)| self.state().hides_order(self.rules, *pile)) {
            cards.sort_unstable_by_key(|(card, _)| *card);
        }
        let mut going = self.list_cards(selection);
        self.frame.is_intercepting_move = true;
        for &found in &cards {
            let verdict = self.intercept_move(found, destination.pile(), call)?;
            is_touched |= verdict != Verdict::Untouched;
            if let Verdict::Cancelled(redirect) = verdict {
                going.retain(|other| *other != found);
                if let Some(flow) = redirect.filter(|_| self.state().find_in(found.1, found.0).is_some()) {
                    self.run_flow(flow, &FlowCall { instances: Some(&[found.0]), count: 1, ..*call })?;
                }
            }
        }
        self.frame.is_intercepting_move = false;
        if is_touched {
            selection.clear();
            let spots = going.iter().filter_map(|&(card, pile)| self.state().find_in(pile, card));
            spots.for_each(|spot| add_card(selection, spot, false));
        }
        self.work.moving_cards.give_back(going);
        self.work.moving_cards.give_back(cards);
        Ok(())
    }

    fn list_cards(&mut self, selection: &[Span]) -> Vec<Found> {
        let mut cards = self.work.moving_cards.borrow();
        cards.extend(selection.iter().flat_map(Span::spots).map(|spot| (self.state().card(spot).id, spot.pile)));
        cards
    }

    fn intercept_move(&mut self, (id, from): Found, to: Option<Pile>, call: &FlowCall) -> ExecResult<Verdict> {
        let Some(card) = self.state().find_in(from, id).map(|spot| *self.state().card(spot)) else {
            return Ok(Verdict::Untouched);
        };
        let (subject, first) = (from.owner.unwrap_or(call.source), self.writer.reactions().len());
        let occurrence = Occurrence {
            from_zone: Some(from.zone),
            to_zone: to.map(|pile| pile.zone),
            by_effect: call.is_output,
            by_play: call.disposes_after.is_some(),
            amount: Magnitude::ONE,
            card: Some(card),
            ..Occurrence::between(call.source, subject)
        };
        self.writer.raise(On::BeforeMove, subject, &occurrence, &self.rules.card(&card).action.tags);
        if let Some(newest) = call.disposes_after {
            // A status does not answer the card that applied it.
            let is_new = |reaction: &mut Reaction| {
                matches!(reaction.link.host, Host::Attachment(_)) && reaction.link.instance > newest
            };
            self.writer.reactions_mut().extract_if(first.., is_new).for_each(drop);
        }
        if self.writer.reactions().len() > first {
            self.reader().may_read(from);
            self.reader().note_card_read(&card);
        }
        self.run_reactions(first)
    }

    /// Moves the cards one by one, each once there is room for it.
    #[inline(never)]
    pub(super) fn move_pushing_out(
        &mut self,
        selection: &[Span],
        (to, flow): (&Arrival, Option<FlowId>),
        (cause, call): (&MoveCause, &FlowCall),
    ) -> ExecResult {
        let cards = self.list_cards(selection);
        for &(card, pile) in &cards {
            if pile == to.pile || self.make_room(to, flow, (cause, call))? {
                let span = self.state().find_in(pile, card).map(Span::from);
                self.transfer_any(span.as_slice(), Some(*to), *cause, false)?;
            }
        }
        self.work.moving_cards.give_back(cards);
        Ok(())
    }

    /// Pushes cards out at the end opposite to where the next one comes in. Returns whether there is now room for it.
    pub(super) fn make_room(
        &mut self,
        to: &Arrival,
        flow: Option<FlowId>,
        (cause, call): (&MoveCause, &FlowCall),
    ) -> ExecResult<bool> {
        let is_from_bottom = to.insertion.strategy == InsertionStrategy::Top;
        while self.room(to.pile)? == 0 {
            let cards = self.state().cards(to.pile);
            let mut movable = (0..cards.len()).filter(|position| !self.work.resolving.contains(&cards[*position].id));
            let Some(position) = (if is_from_bottom { movable.next_back() } else { movable.next() }) else { break };
            let (spot, count) = (Spot { pile: to.pile, position }, cards.len());
            self.spend(1)?;
            self.writer.look_at(spot);
            self.note_search(to.pile, true);
            let pushed = [self.state().card(spot).id];
            match flow {
                Some(flow) => {
                    self.run_flow(flow, &FlowCall { instances: Some(&pushed), count: 1, is_output: false, ..*call })?
                }
                None => self.transfer_any(&[spot.into()], None, MoveCause { by_effect: false, ..*cause }, false)?,
            }
            if self.state().cards(to.pile).len() >= count {
                break;
            }
        }
        Ok(self.room(to.pile)? > 0)
    }
}
