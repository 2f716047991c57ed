//! Taking selected or new cards to a pile, as far as it has room.

use smallvec::SmallVec;

use super::FlowCall;
use super::flow_call::StepCall;
use super::selection::Selection;
use crate::definitions::ResourceOperation;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::turn::Falls;
use crate::execute::writer::{Arrival, Model, MoveCause, PoolEdit};
use crate::execute::{Executor, Observer};
use crate::query::Handled;
use crate::record::ChangeReason;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Span, Spot};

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
    #[inline]
    pub(super) fn room(&self, pile: Pile) -> usize {
        match self.rules.zones.zones[pile.zone].capacity {
            usize::MAX => usize::MAX,
            capacity => capacity.saturating_sub(self.reader().pile_size(pile)),
        }
    }

    /// Moves as many of the cards as the overflow policy allows. `is_wholesale` says that their order played no part
    /// in picking them.
    #[inline(always)]
    pub(super) fn deliver(
        &mut self,
        mut selection: Selection,
        destination: &Destination,
        (step, phase): (StepCall<'a, '_>, &'static str),
        is_wholesale: bool,
    ) -> ExecResult {
        let cause =
            &MoveCause { source: step.call.source, step: Some((step.rule, phase)), by_effect: step.call.is_output };
        let (to, overflow) = match destination {
            Destination::Pile(to, overflow) => (to, *overflow),
            &Destination::Nowhere { grants_rewards } => {
                return self.destroy(selection, grants_rewards, cause, is_wholesale);
            }
        };
        let room = self.room(to.pile);
        if selection.count > room && !self.is_homecoming(to.pile, overflow) {
            return self.overflow(&mut selection, (to, overflow), (cause, step.call), is_wholesale);
        }
        self.note_selection(selection, cause, is_wholesale);
        self.transfer(selection, Some(to), cause, is_wholesale)
    }

    /// Notes the cards as handled, if they are an effect's.
    #[inline(always)]
    fn note_selection(&mut self, selection: Selection, cause: &MoveCause, is_wholesale: bool) {
        if cause.by_effect {
            let (state, handled, spans) =
                (self.writer.state(), &mut self.work.memory.cards, &self.work.spans[selection.first..]);
            let first = handled.len();
            spans.iter().for_each(|span| {
                handled.extend(state.cards_in(span).iter().map(|&card| Handled { card, output: None }))
            });
            if is_wholesale && spans.first().is_some_and(|span| state.hides_order(self.rules, span.pile)) {
                handled[first..].sort_unstable_by_key(|entry| entry.card.id);
            }
        }
    }

    #[inline(never)]
    fn destroy(
        &mut self,
        selection: Selection,
        grants_rewards: bool,
        cause: &MoveCause,
        is_wholesale: bool,
    ) -> ExecResult {
        let cards = self.work.spans[selection.first..].iter().flat_map(|span| self.state().cards_in(span));
        let paying = cards.filter(|_| grants_rewards).map(|card| &self.rules.cards[card.rule]);
        let rewards: SmallVec<[_; 8]> = paying.flat_map(|card| &card.decompose_rewards).collect();
        self.note_selection(selection, cause, is_wholesale);
        self.transfer(selection, None, cause, is_wholesale)?;
        for &(resource, amount) in rewards {
            let edit = PoolEdit::current(resource, ResourceOperation::Add, amount);
            self.change_resource([cause.source, ActorId::RUN_OWNER], edit, ChangeReason::Reward, Falls::AtOnce)?;
        }
        Ok(())
    }

    /// Moves the cards that fit, and deals with the rest by the step's policy.
    #[inline(never)]
    fn overflow(
        &mut self,
        selection: &mut Selection,
        (to, policy): (&Arrival, Overflow),
        (cause, call): (&MoveCause, &FlowCall),
        is_wholesale: bool,
    ) -> ExecResult {
        let (room, spots) = (self.room(to.pile), self.work.spans[selection.first..].iter().flat_map(Span::spots));
        spots.clone().filter(|_| is_wholesale).for_each(|spot| self.writer.look_at(spot));
        if let Overflow::Reject = policy {
            let (zone, count) = (&self.rules.names.zones[to.pile.zone], selection.count);
            fail!(FlowFailed, "zone `{zone}` has room for {room} more cards, not {count}");
        }
        let mut excess = self.work.numbers.borrow();
        excess.extend(spots.skip(room).map(|spot| self.writer.state().card(spot).id));
        selection.truncate(&mut self.work.spans, room);
        self.note_selection(*selection, cause, is_wholesale);
        let result = self.transfer(*selection, Some(to), cause, false).and_then(|()| match policy {
            Overflow::Redirect(flow) => self.run_flow(
                flow,
                &FlowCall { instances: Some(&excess), count: excess.len() as u32, is_output: false, ..*call },
            ),
            Overflow::Reject | Overflow::Partial => Ok(()),
        });
        self.work.numbers.give_back(excess);
        result
    }

    /// Moves or destroys the selection, which is then gone from the workspace.
    #[inline(always)]
    pub(super) fn transfer(
        &mut self,
        selection: Selection,
        to: Option<&Arrival>,
        cause: &MoveCause,
        is_wholesale: bool,
    ) -> ExecResult {
        let (spans, state) = (&self.work.spans[selection.first..], self.writer.state());
        // A card that is being played and is moved meanwhile counts in its new pile, and stays there.
        self.work.memory.being_played.retain(|&(id, pile)| {
            !spans.iter().any(|span| span.pile.index == pile && state.cards_in(span).iter().any(|card| card.id == id))
        });
        if selection.count > 0 && self.work.memory.relevance.is_some() {
            self.move_in_preview(selection.first, to, cause, is_wholesale)?;
        } else if selection.count > 0 {
            self.writer.move_cards(spans, to, cause, is_wholesale)?;
        }
        self.work.spans.truncate(selection.first);
        Ok(())
    }

    /// Moves the cards that `is_meant` to a pile, or destroys them, by the engine's own doing.
    pub(super) fn sweep(&mut self, to: Option<Pile>, is_meant: impl Fn(Pile, &Card) -> bool) -> ExecResult {
        let (mut selection, state) = (self.new_selection(), self.writer.state());
        for pile in state.all_piles(self.rules) {
            for (position, _) in state.cards(pile).iter().enumerate().filter(|(_, card)| is_meant(pile, card)) {
                selection.add(&mut self.work.spans, Spot { pile, position }.into(), false);
            }
        }
        self.transfer(selection, to.map(Arrival::from).as_ref(), &MoveCause::ENGINE, true)
    }

    pub(crate) fn create_cards(
        &mut self,
        models: impl ExactSizeIterator<Item = Model>,
        (to, lifetime): (&Arrival, CardLifetime),
        cause: &MoveCause,
    ) -> ExecResult {
        let (count, room, zone) = (models.len(), self.room(to.pile), &self.rules.names.zones[to.pile.zone]);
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
