//! Taking selected or new cards to a pile, as far as it has room.

use smallvec::SmallVec;

use super::FlowCall;
use super::flow_call::StepCall;
use super::selection::{add_card, count_of, keep_first};
use crate::definitions::ResourceOperation;
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::turn::Falls;
use crate::execute::writer::{Arrival, Model, MoveCause, PoolEdit};
use crate::execute::{Executor, Observer};
use crate::query::Handled;
use crate::record::ChangeReason;
use crate::rules::*;
use crate::state::{Card, Pile, Span, Spot};

/// What becomes of the cards that a step takes.
pub(super) enum Destination {
    Pile(Arrival, Overflow),
    /// They are destroyed.
    Nowhere {
        grants_rewards: bool,
    },
}

impl Destination {
    #[inline]
    pub(super) fn pile(&self) -> Option<Pile> {
        if let Self::Pile(to, _) = self { Some(to.pile) } else { None }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(always)]
    pub(super) fn room(&self, pile: Pile) -> Result<usize, Fault> {
        Ok(match self.reader().capacity(pile)? {
            usize::MAX => usize::MAX,
            capacity => capacity.saturating_sub(self.reader().pile_size(pile)),
        })
    }

    /// Moves as many of the cards as the overflow policy allows. `is_wholesale` says that their order played no part
    /// in picking them.
    #[inline(always)]
    pub(super) fn deliver(
        &mut self,
        selection: &[Span],
        destination: &Destination,
        (step, phase): (StepCall<'a, '_>, &'static str),
        is_wholesale: bool,
    ) -> ExecResult {
        let cause = &step.cause(phase);
        let (to, overflow) = match destination {
            Destination::Pile(to, overflow) => (to, *overflow),
            &Destination::Nowhere { grants_rewards } => {
                return self.destroy(selection, grants_rewards, cause, is_wholesale);
            }
        };
        let room = self.room(to.pile)?;
        if count_of(selection) > room && !self.is_homecoming(to.pile, overflow) {
            return self.overflow(selection, (to, overflow), (cause, step.call), is_wholesale);
        }
        self.transfer(selection, Some(*to), *cause, (is_wholesale, MoveSteps::all()))
    }

    #[inline(never)]
    fn note_each_handled(&mut self, selection: &[Span], is_wholesale: bool) {
        let (state, handled) = (self.writer.state(), &mut self.work.memory.cards);
        let first = handled.len();
        for span in selection {
            handled.extend(state.cards_in(span).iter().map(|&card| Handled { card, output: None }));
        }
        if is_wholesale && selection.first().is_some_and(|span| state.hides_order(self.rules, span.pile)) {
            handled[first..].sort_unstable_by_key(|entry| entry.card.id);
        }
    }

    #[inline(never)]
    fn destroy(
        &mut self,
        selection: &[Span],
        grants_rewards: bool,
        cause: &MoveCause,
        is_wholesale: bool,
    ) -> ExecResult {
        let cards = selection.iter().flat_map(|span| self.state().cards_in(span));
        let paying = cards.filter(|_| grants_rewards).map(|card| &self.rules.cards[card.rule]);
        let rewards: SmallVec<[_; 8]> = paying.flat_map(|card| &card.decompose_rewards).collect();
        self.transfer_any(selection, None, *cause, is_wholesale)?;
        for &(resource, amount) in rewards {
            let edit = PoolEdit::current(resource, ResourceOperation::Add, amount);
            self.change_resource_aside(
                [cause.source, self.state().acting_hero()],
                edit,
                ChangeReason::Reward,
                Falls::AtOnce,
            )?;
        }
        Ok(())
    }

    /// Moves the cards that fit, and deals with the rest by the step's policy.
    #[inline(never)]
    fn overflow(
        &mut self,
        selection: &[Span],
        (to, policy): (&Arrival, Overflow),
        (cause, call): (&MoveCause, &FlowCall),
        is_wholesale: bool,
    ) -> ExecResult {
        let (room, spots) = (self.room(to.pile)?, selection.iter().flat_map(Span::spots));
        spots.clone().filter(|_| is_wholesale).for_each(|spot| self.writer.look_at(spot));
        if let Overflow::PushOut(flow) = policy {
            return self.move_pushing_out(selection, (to, flow), (cause, call));
        }
        if let Overflow::Reject = policy {
            let (zone, count) = (&self.rules.names.zones[to.pile.zone], count_of(selection));
            fail!(FlowFailed, "zone `{zone}` has room for {room} more cards, not {count}");
        }
        let mut excess = self.work.numbers.borrow();
        excess.extend(spots.skip(room).map(|spot| self.writer.state().card(spot).id));
        let mut fitting = self.work.spans.borrow();
        fitting.extend_from_slice(selection);
        keep_first(&mut fitting, room);

        let result = self.transfer_any(&fitting, Some(*to), *cause, false).and_then(|()| match policy {
            Overflow::Redirect(flow) => self.run_flow(
                flow,
                &FlowCall { instances: Some(&excess), count: excess.len() as u32, is_output: false, ..*call },
            ),
            Overflow::Reject | Overflow::Partial | Overflow::PushOut(_) => Ok(()),
        });
        self.work.numbers.give_back(excess);
        self.work.spans.give_back(fitting);
        result
    }

    #[inline(never)]
    pub(super) fn transfer_any(
        &mut self,
        selection: &[Span],
        to: Option<Arrival>,
        cause: MoveCause,
        is_wholesale: bool,
    ) -> ExecResult {
        if selection.is_empty() {
            Ok(())
        } else {
            self.transfer(selection, to, cause, (is_wholesale, MoveSteps::all()))
        }
    }

    /// Moves or destroys the cards, of which there are some, and notes them as handled if they are an effect's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn transfer(
        &mut self,
        selection: &[Span],
        to: Option<Arrival>,
        cause: MoveCause,
        (is_wholesale, steps): (bool, MoveSteps),
    ) -> ExecResult {
        if cause.by_effect {
            self.note_each_handled(selection, is_wholesale);
        }
        if self.work.memory.being_played.iter().any(|(_, pile)| selection.iter().any(|span| span.pile.index == *pile)) {
            self.end_plays_of(selection);
        }
        if self.work.memory.relevance.is_some() {
            return self.move_in_preview(selection, to, cause, is_wholesale);
        }
        Ok(self.writer.move_cards(selection, to, cause, (is_wholesale, steps))?)
    }

    /// A card that is moved while it is being played counts in its new pile, and stays there.
    #[inline(never)]
    fn end_plays_of(&mut self, selection: &[Span]) {
        let state = self.writer.state();
        self.work.memory.being_played.retain(|&(id, pile)| {
            !selection
                .iter()
                .any(|span| span.pile.index == pile && state.cards_in(span).iter().any(|card| card.id == id))
        });
    }

    /// Moves the cards that `is_meant` to a pile, or destroys them, by the engine's own doing.
    pub(crate) fn sweep(&mut self, to: Option<Pile>, is_meant: impl Fn(Pile, &Card) -> bool) -> ExecResult {
        let (mut selection, state) = (self.work.spans.borrow(), self.writer.state());
        for pile in state.all_piles(self.rules) {
            for (position, _) in state.cards(pile).iter().enumerate().filter(|(_, card)| is_meant(pile, card)) {
                add_card(&mut selection, Spot { pile, position }, false);
            }
        }
        let result = self.transfer_any(&selection, to.map(Arrival::from), MoveCause::ENGINE, true);
        self.work.spans.give_back(selection);
        result
    }

    pub(crate) fn create_cards(
        &mut self,
        models: impl ExactSizeIterator<Item = Model>,
        (to, lifetime): (&Arrival, CardLifetime),
        cause: &MoveCause,
    ) -> ExecResult {
        let (count, room, zone) = (models.len(), self.room(to.pile)?, &self.rules.names.zones[to.pile.zone]);
        if count > room {
            fail!(FlowFailed, "zone `{zone}` has room for {room} more cards, not {count}");
        }
        let last_card = self.state().head.last_card;
        let note = |card| self.work.memory.cards.extend(cause.by_effect.then_some(Handled { card, output: None }));
        self.writer.create_cards(models, (to, lifetime), cause, note)?;
        self.note_creation(last_card, to, cause);
        Ok(())
    }
}
