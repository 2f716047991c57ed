//! Which cards a step takes, and what it does when there are too few.

use std::ops::RangeInclusive;

use super::FlowCall;
use super::flow_call::StepCall;
use super::transfer::Destination;
use crate::Name;
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::{ChoiceKind, Executor, Observer};
use crate::rules::*;
use crate::state::{ActorId, Pile, Span, Spot};

/// The cards that a step has picked. They are the workspace's spans from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub first: usize,
    pub count: usize,
}

impl Selection {
    /// Adds neighbouring cards. Unless they must stay `apart`, they join the span before them if they can.
    #[inline(always)]
    pub(super) fn add(&mut self, spans: &mut Vec<Span>, added: Span, apart: bool) {
        match spans.last_mut().filter(|_| self.count > 0 && !apart) {
            Some(last) if (last.pile.index, last.start + last.count) == (added.pile.index, added.start) => {
                last.count += added.count
            }
            _ => spans.push(added),
        }
        self.count += added.count;
    }

    /// Keeps only the first `count` cards.
    #[inline]
    pub(super) fn truncate(&mut self, spans: &mut Vec<Span>, count: usize) {
        while self.count > count
            && let Some(last) = spans.last_mut()
        {
            let dropped = last.count.min(self.count - count);
            (last.count, self.count) = (last.count - dropped, self.count - dropped);
            spans.pop_if(|last| last.count == 0);
        }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(always)]
    pub(super) fn new_selection(&self) -> Selection {
        Selection { first: self.work.spans.len(), count: 0 }
    }

    #[inline(always)]
    fn whole_count(&self, whole: &Whole, step: StepCall) -> Result<usize, Fault> {
        match whole {
            Whole::Fixed(count) => Ok(*count as usize),
            Whole::Computed(formula) => {
                self.reader().count(formula, &step.context(self.rules)).map(|count| count as usize)
            }
        }
    }

    /// How many cards a count asks for; none for all that there are.
    #[inline(always)]
    pub(super) fn wanted(&self, count: &Count, to: Option<Pile>, step: StepCall) -> Result<Option<usize>, Fault> {
        let (whole, held) = match count {
            Count::Every => return Ok(None),
            Count::Exactly(count) => (count, 0),
            Count::FillTo(size) => (size, to.map_or(0, |pile| self.reader().pile_size(pile))),
        };
        Ok(Some(self.whole_count(whole, step)?.saturating_sub(held)))
    }

    /// Moves cards to `destination`, or destroys them.
    #[inline]
    pub(super) fn take_cards(
        &mut self,
        take: &'a Take,
        destination: &Destination,
        step: StepCall<'a, '_>,
    ) -> ExecResult {
        let from = take.from.map(|from| self.pile(from, step.call)).transpose()?;
        let mut wanted = self.wanted(&take.count, destination.pile(), step)?;
        if let (Some(wanted), Destination::Pile(to, Overflow::Partial)) = (&mut wanted, destination) {
            // Cards that would not fit are not looked for, so a full hand reshuffles nothing and is asked for nothing.
            let can_take_fewer = match take.pick {
                Pick::Explicit(_) => false,
                Pick::Choice { .. } => true,
                Pick::Top | Pick::Bottom | Pick::Random => !matches!(take.shortage, Shortage::Reject),
            };
            *wanted = if can_take_fewer { self.room(to.pile).min(*wanted) } else { *wanted };
        }
        let (mut phase, mut has_fallen_back) = ("", false);
        loop {
            let mut selection = self.find_candidates(take, from, wanted, step)?;
            let missing =
                wanted.filter(|_| !has_fallen_back).map_or(0, |wanted| wanted.saturating_sub(selection.count));
            let fallback = match take.shortage {
                _ if missing == 0 => None,
                // A choice asks for what there is, unless a fallback can bring more.
                Shortage::Reject if !matches!(take.pick, Pick::Choice { .. }) => {
                    let (wanted, found) = (selection.count + missing, selection.count);
                    fail!(FlowFailed, "the step takes {wanted} cards, and there are only {found}")
                }
                Shortage::Reject | Shortage::Partial => None,
                Shortage::Fallback { flow, retries, takes_available_first } => {
                    Some((flow, retries, takes_available_first))
                }
            };
            if let Some((.., takes_available_first)) = fallback {
                phase = ".available";
                selection.truncate(&mut self.work.spans, if takes_available_first { usize::MAX } else { 0 });
            }
            if selection.count > 0 {
                self.narrow(take, wanted, step.call, &mut selection)?;
                let is_wholesale = wanted.is_none() && matches!(take.pick, Pick::Top);
                self.deliver(selection, destination, (step, phase), is_wholesale)?;
            }
            let Some((flow, retries, _)) = fallback else { return Ok(()) };
            self.run_flow(flow, &FlowCall { is_output: false, ..*step.call })?;
            if !retries {
                return Ok(());
            }
            (wanted, phase, has_fallen_back) = (wanted.map(|wanted| wanted - selection.count), ".retry", true);
        }
    }

    /// Whether the step's filter may turn a card away.
    #[inline(always)]
    fn is_selective(&self, filter: &CardFilter, step: StepCall) -> bool {
        // A card that a preview has created can stand for others, which are not in play.
        let passes_all = || self.state().passes_all_cards(&filter.tags) && self.work.memory.relevance.is_none();
        filter.is_selective && !(step.rule.lowered.is_decided_by_tags && passes_all())
    }

    #[inline]
    fn passes(&self, filter: &CardFilter, spot: Spot, step: StepCall) -> Result<bool, Fault> {
        let card = self.state().card(spot);
        match step.rule.lowered.is_decided_by_tags && are_passes_on() && self.work.memory.relevance.is_none() {
            true => Ok(filter.tags.passes(&self.rules.card(card).action.tags)),
            false => self.reader().card_passes(filter, card, Some(spot.pile), &step.context(self.rules)),
        }
    }

    /// Selects, in the pile's order, the cards that the step may take; from an end, only as many as it wants.
    #[inline(always)]
    fn find_candidates(
        &mut self,
        take: &Take,
        from: Option<Pile>,
        wanted: Option<usize>,
        step: StepCall,
    ) -> ExecResult<Selection> {
        let (pile, from_an_end) = match (&take.pick, from) {
            (Pick::Explicit(written), _) => {
                return self.find_explicit(take, from, step.call.instances.unwrap_or(written), step);
            }
            (_, None) => return Ok(self.new_selection()),
            (Pick::Top | Pick::Bottom, Some(pile)) => (pile, wanted),
            (Pick::Choice { from_top, .. }, Some(pile)) => {
                (pile, from_top.as_ref().map(|count| self.whole_count(count, step)).transpose()?)
            }
            (Pick::Random, Some(pile)) => (pile, None),
        };
        let cards = self.state().cards(pile);
        let top = &cards[..cards.len().min(from_an_end.unwrap_or(usize::MAX))];
        let is_resolving = |id: &u32| top.iter().any(|card| card.id == *id);
        let needs_each_card = !matches!(take.pick, Pick::Top)
            || self.is_selective(&take.filter, step)
            || self.writer.space.dice.is_hypothetical()
            || self.work.resolving.iter().any(is_resolving)
            || !are_passes_on();
        if needs_each_card {
            return self.search_pile(take, pile, from_an_end, step);
        }
        let (mut selection, count) = (self.new_selection(), top.len());
        if count > 0 {
            selection.add(&mut self.work.spans, Span { pile, start: 0, count }, false);
            from_an_end.inspect(|_| self.writer.look_at(Spot { pile, position: 0 }));
        }
        Ok(selection)
    }

    /// A choice looks at so many cards `from_an_end`; the others look until they have so many.
    #[inline(never)]
    fn search_pile(
        &mut self,
        take: &Take,
        pile: Pile,
        from_an_end: Option<usize>,
        step: StepCall,
    ) -> ExecResult<Selection> {
        let (length, is_upward) = (self.state().cards(pile).len(), matches!(take.pick, Pick::Bottom));
        let reads_order = from_an_end.is_some() && self.state().hides_order(self.rules, pile);
        let (is_choice, is_selective) =
            (matches!(take.pick, Pick::Choice { .. }), self.is_selective(&take.filter, step));
        let (mut selection, mut looked_at) = (self.new_selection(), 0);
        for depth in 0..length {
            if Some(if is_choice { looked_at } else { selection.count }) == from_an_end {
                break;
            }
            let spot = Spot { pile, position: if is_upward { length - 1 - depth } else { depth } };
            if reads_order {
                self.writer.look_at(spot);
            }
            if !self.work.resolving.contains(&self.state().card(spot).id) {
                looked_at += 1;
                if !is_selective || self.passes(&take.filter, spot, step)? {
                    selection.add(&mut self.work.spans, spot.into(), !matches!(take.pick, Pick::Top));
                }
            }
        }
        self.note_search(pile, !matches!(take.pick, Pick::Random | Pick::Choice { from_top: None, .. }));
        if is_upward {
            self.work.spans[selection.first..].reverse();
        }
        Ok(selection)
    }

    #[inline(always)]
    fn find_explicit(&mut self, take: &Take, from: Option<Pile>, ids: &[u32], step: StepCall) -> ExecResult<Selection> {
        let mut selection = self.new_selection();
        if self.writer.space.dice.is_hypothetical() {
            self.note_explicit(ids, step.call);
        }
        for (index, &id) in ids.iter().enumerate() {
            let state = self.state();
            let spot = from.or(step.call.likely_pile).and_then(|pile| state.find_in(pile, id));
            let Some(spot) = spot.or_else(|| from.is_none().then(|| state.find_card(self.rules, id))?) else {
                fail!(FlowFailed, "card {id} is not in the zone that the step takes from");
            };
            if ids[..index].contains(&id) {
                fail!(FlowFailed, "card {id} is named twice");
            }
            if !take.filter.is_selective || self.passes(&take.filter, spot, step)? {
                selection.add(&mut self.work.spans, spot.into(), false);
            }
        }
        Ok(selection)
    }

    /// Cuts the candidates, of which there are some, down to those that are taken.
    #[inline(always)]
    fn narrow(
        &mut self,
        take: &'a Take,
        wanted: Option<usize>,
        call: &FlowCall,
        selection: &mut Selection,
    ) -> ExecResult {
        let count = wanted.map_or(selection.count, |wanted| wanted.min(selection.count));
        match &take.pick {
            Pick::Top | Pick::Bottom | Pick::Explicit(_) => {}
            Pick::Random
                if self.merge_random_pick(
                    self.work.spans[selection.first..].iter().flat_map(Span::spots).map(Some),
                    count,
                ) => {}
            Pick::Random => {
                let candidates = &mut self.work.spans[selection.first..];
                self.writer.roll(|dice, streams| dice.draw_to_front(streams, candidates, count));
            }
            Pick::Choice { minimum, from_top, prompt } => {
                let size = minimum.map_or(count, |minimum| count.min(minimum as usize))..=count;
                self.choose_among(selection, size, (from_top.is_some(), prompt.as_ref()), call.source)?;
            }
        }
        selection.truncate(&mut self.work.spans, count);
        Ok(())
    }

    /// Replaces the selection with those of its cards that are picked.
    #[inline(never)]
    fn choose_among(
        &mut self,
        selection: &mut Selection,
        size: RangeInclusive<usize>,
        (in_pile_order, prompt): (bool, Option<&Name>),
        source: ActorId,
    ) -> ExecResult {
        let pile = self.work.spans[selection.first].pile;
        let chooser = self.chooser(pile.owner.unwrap_or(source), source);
        let mut choice = self.new_choice(ChoiceKind::Cards { in_pile_order }, chooser, prompt);
        let cards = self.work.spans[selection.first..].iter().flat_map(|span| self.state().cards_in(span));
        choice.candidates.extend(cards.map(|card| card.id));
        if !in_pile_order && self.state().hides_order(self.rules, pile) {
            choice.candidates.sort_unstable();
        }
        self.writer.space.knowledge.reveal_if(!self.state().shows_contents(self.rules, pile));
        self.choose(choice, size)?;
        selection.truncate(&mut self.work.spans, 0);
        for spot in self.work.choice.picked.iter().filter_map(|id| self.writer.state().find_in(pile, *id)) {
            selection.add(&mut self.work.spans, spot.into(), false);
        }
        Ok(())
    }
}
