//! Which cards a step takes, and what it does when there are too few.

use std::ops::RangeInclusive;

use super::FlowCall;
use super::flow_call::StepCall;
use super::transfer::Destination;
use crate::Name;
use crate::definitions::Insertion;
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::writer::Arrival;
use crate::execute::{ChoiceKind, Executor, Observer};
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Span, Spot};

/// Adds a card to a selection. Unless it must stay `apart`, it joins the span before it if it can.
#[inline(always)]
pub(super) fn add_card(selection: &mut Vec<Span>, spot: Spot, apart: bool) {
    match selection.last_mut().filter(|_| !apart) {
        Some(last) if (last.pile.index, last.start + last.count) == (spot.pile.index, spot.position) => last.count += 1,
        _ => selection.push(spot.into()),
    }
}

#[inline(always)]
pub(super) fn count_of(selection: &[Span]) -> usize {
    selection.iter().map(|span| span.count).sum()
}

/// Keeps only the first `count` cards.
pub(super) fn keep_first(selection: &mut Vec<Span>, mut count: usize) {
    selection.retain_mut(|span| {
        span.count = span.count.min(count);
        count -= span.count;
        span.count > 0
    });
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(always)]
    fn whole_count(&self, whole: &Whole, step: StepCall) -> Result<usize, Fault> {
        match whole {
            Whole::Fixed(count) => Ok(*count as usize),
            Whole::Computed(formula) => self.computed_count(formula, step),
            Whole::Rule(_, usual) if !self.state().is_hooked(Hooks::RULES) => Ok(*usual as usize),
            Whole::Rule(rule, _) => self.changed_count(*rule, step),
        }
    }

    #[inline(never)]
    fn computed_count(&self, formula: &Formula, step: StepCall) -> Result<usize, Fault> {
        self.reader().count(formula, &step.context(self.rules, self.state())).map(|count| count as usize)
    }

    #[inline(never)]
    fn changed_count(&self, rule: RuleName, step: StepCall) -> Result<usize, Fault> {
        let key = (RuleKey::Named(rule), step.context(self.rules, self.state()).owner);
        Ok(self.reader().rule(key, self.rules.named_rules[rule].value, None)?.get() as usize)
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
            *wanted = if can_take_fewer { self.room(to.pile)?.min(*wanted) } else { *wanted };
        }
        let mut selection = self.work.spans.borrow();
        let result = self.search_and_deliver((take, from, wanted), destination, step, &mut selection);
        self.work.spans.give_back(selection);
        result
    }

    /// Moves the cards at once, if they lie side by side and there are enough of them, and room. Returns whether it has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn move_along(
        &mut self,
        route: &Route,
        (take, insertion): (&Take, Insertion),
        step: StepCall<'a, '_>,
    ) -> ExecResult<bool> {
        let (first, hero) = self.state().deck_of(&self.rules.zones, step.call.hero(self.state()));
        if !self.state().is_viewers(Some(hero)) {
            return Ok(false);
        }
        let pile = |(zone, position)| Pile { index: first + position, zone, owner: Some(hero) };
        let (to, wanted) = (pile(route.to), self.wanted(&take.count, Some(pile(route.to)), step)?);
        let Some(run) = self.find_run(take, route.from.map(pile), wanted, step) else { return Ok(false) };
        if wanted.is_some_and(|wanted| wanted != run.count) || self.state().cards(to).len() + run.count > route.capacity
        {
            return Ok(false);
        }
        if run.count > 0 {
            let is_from_top = matches!(take.pick, Pick::Top);
            if is_from_top && wanted.is_some() && route.steps.needs(MoveSteps::HIDDEN_ORDER) {
                self.writer.look_at(Spot { pile: run.pile, position: 0 });
            }
            // A named card may lie anywhere.
            let is_elsewhere =
                run.pile.owner != Some(hero) || (route.from.is_none() && !step.rule.lowered.is_decided_by_tags);
            let steps = if is_elsewhere { MoveSteps::all() } else { route.steps };
            self.transfer(
                &[run],
                Some(Arrival { pile: to, insertion }),
                step.cause(""),
                (is_from_top && wanted.is_none(), steps),
            )?;
        }
        Ok(true)
    }

    /// The step's candidates, if they can be seen to lie side by side: the top of a pile, or one named card.
    #[inline(always)]
    fn find_run(&self, take: &Take, from: Option<Pile>, wanted: Option<usize>, step: StepCall) -> Option<Span> {
        let (state, filter) = (self.state(), &take.filter);
        // A what-if has yet to decide where hidden cards lie, and a preview notes each card that it looks at.
        let is_real = !self.writer.space.dice.is_hypothetical() && self.work.memory.relevance.is_none();
        if !are_passes_on() || !is_real || (filter.is_selective && !step.rule.lowered.is_decided_by_tags) {
            return None;
        }
        let passes = |card: &Card| filter.tags.passes(&self.rules.card(card).action.tags);
        match (&take.pick, step.call.instances) {
            (Pick::Explicit(_), Some(&[id])) => {
                let spot = state.find_in(from.or(step.call.likely_pile)?, id)?;
                Some(Span { count: usize::from(!filter.is_selective || passes(state.card(spot))), ..spot.into() })
            }
            (Pick::Top, _) => {
                let (pile, cards) = (from?, state.cards(from?));
                let top = &cards[..cards.len().min(wanted.unwrap_or(usize::MAX))];
                if self.work.resolving.iter().any(|id| top.iter().any(|card| card.id == *id)) {
                    return None;
                }
                let passing = match filter.is_selective && !state.passes_all_cards(&filter.tags) {
                    true => top.iter().filter(|card| passes(card)).count(),
                    false => top.len(),
                };
                let is_run = passing == top.len() || (passing == 0 && wanted.is_none());

                is_run.then_some(Span { pile, start: 0, count: passing })
            }
            _ => None,
        }
    }

    /// Finds the candidates, narrows them down and delivers them. If they are too few, it may fall back and try again.
    #[inline]
    fn search_and_deliver(
        &mut self,
        (take, from, mut wanted): (&'a Take, Option<Pile>, Option<usize>),
        destination: &Destination,
        step: StepCall<'a, '_>,
        selection: &mut Vec<Span>,
    ) -> ExecResult {
        let (mut phase, mut has_fallen_back) = ("", false);
        loop {
            selection.clear();
            match self.find_run(take, from, wanted, step) {
                Some(run) if run.count == 0 => {}
                Some(run) => {
                    if wanted.is_some() && matches!(take.pick, Pick::Top) {
                        self.writer.look_at(Spot { pile: run.pile, position: 0 });
                    }
                    selection.push(run);
                }
                None => self.find_candidates(take, from, wanted, step, selection)?,
            }
            let found = count_of(selection);
            let fallback = match (wanted.filter(|wanted| *wanted > found && !has_fallen_back), take.shortage) {
                // A choice asks for what there is, unless a fallback can bring more.
                (Some(wanted), Shortage::Reject) if !matches!(take.pick, Pick::Choice { .. }) => {
                    fail!(FlowFailed, "the step takes {wanted} cards, and there are only {found}")
                }
                (Some(_), Shortage::Fallback { flow, retries, takes_available_first }) => {
                    Some((flow, retries, takes_available_first))
                }
                _ => None,
            };
            let mut taken = 0;
            if found > 0 && fallback.is_none_or(|(.., takes_available_first)| takes_available_first) {
                taken = self.narrow(take, wanted.map_or(found, |wanted| wanted.min(found)), step.call, selection)?;
            }
            if taken > 0 {
                let is_wholesale = wanted.is_none() && matches!(take.pick, Pick::Top);
                if let Some(keep) = &take.keep {
                    self.keep_back(keep, step, selection)?;
                }
                if self.may_intercept_moves() {
                    self.intercept_moves(selection, destination, step.call, is_wholesale)?;
                }
                if !selection.is_empty() {
                    let phase = if fallback.is_some() { ".available" } else { phase };
                    self.deliver(selection, destination, (step, phase), is_wholesale)?;
                }
            }
            let Some((flow, retries, _)) = fallback else {
                return match (from, wanted.unwrap_or(0).saturating_sub(found), &take.pick) {
                    (Some(pile), missing @ 1.., Pick::Top | Pick::Bottom | Pick::Random) => {
                        self.raise_shortage(pile, missing, step)
                    }
                    _ => Ok(()),
                };
            };
            self.run_flow(flow, &FlowCall { is_output: false, ..*step.call })?;
            if !retries {
                return Ok(());
            }
            (wanted, phase, has_fallen_back) = (wanted.map(|wanted| wanted - taken), ".retry", true);
        }
    }

    #[inline]
    fn passes(&self, filter: &CardFilter, spot: Spot, step: StepCall) -> Result<bool, Fault> {
        match step.rule.lowered.is_decided_by_tags && are_passes_on() && self.work.memory.relevance.is_none() {
            _ if !filter.is_selective => Ok(true),
            true => Ok(filter.tags.passes(&self.rules.card(self.state().card(spot)).action.tags)),
            false => self.passes_each_test(filter, spot, step),
        }
    }

    #[inline(never)]
    fn passes_each_test(&self, filter: &CardFilter, spot: Spot, step: StepCall) -> Result<bool, Fault> {
        self.reader().card_passes(
            filter,
            self.state().card(spot),
            Some(spot.pile),
            &step.context(self.rules, self.state()),
        )
    }

    /// Selects, in the pile's order, the cards that the step may take; from an end, only as many as it wants.
    #[inline(never)]
    fn find_candidates(
        &mut self,
        take: &Take,
        from: Option<Pile>,
        wanted: Option<usize>,
        step: StepCall,
        selection: &mut Vec<Span>,
    ) -> ExecResult {
        let (pile, from_an_end) = match (&take.pick, from) {
            (Pick::Explicit(written), _) => {
                return self.find_explicit(take, from, step.call.instances.unwrap_or(written), step, selection);
            }
            (_, None) => return Ok(()),
            (Pick::Top | Pick::Bottom, Some(pile)) => (pile, wanted),
            (Pick::Choice { from_top, .. }, Some(pile)) => {
                (pile, from_top.as_ref().map(|count| self.whole_count(count, step)).transpose()?)
            }
            (Pick::Random, Some(pile)) => (pile, None),
        };
        let (length, is_upward) = (self.state().cards(pile).len(), matches!(take.pick, Pick::Bottom));
        let reads_order = from_an_end.is_some() && self.state().hides_order(self.rules, pile);
        // A choice looks at so many cards; the others look until they have so many.
        let (is_choice, mut counted) = (matches!(take.pick, Pick::Choice { .. }), 0);
        for depth in 0..length {
            if Some(counted) == from_an_end {
                break;
            }
            let spot = Spot { pile, position: if is_upward { length - 1 - depth } else { depth } };
            if reads_order {
                self.writer.look_at(spot);
            }
            if !self.work.resolving.contains(&self.state().card(spot).id) {
                let passes = self.passes(&take.filter, spot, step)?;
                counted += usize::from(passes || is_choice);
                if passes {
                    add_card(selection, spot, !matches!(take.pick, Pick::Top));
                }
            }
        }
        self.note_search(pile, !matches!(take.pick, Pick::Random | Pick::Choice { from_top: None, .. }));
        if is_upward {
            selection.reverse();
        }
        Ok(())
    }

    fn find_explicit(
        &mut self,
        take: &Take,
        from: Option<Pile>,
        ids: &[u32],
        step: StepCall,
        selection: &mut Vec<Span>,
    ) -> ExecResult {
        if self.writer.space.dice.is_hypothetical() {
            self.note_explicit(ids, step.call);
        }
        for (index, &id) in ids.iter().enumerate() {
            let Some(spot) =
                from.map_or_else(|| self.state().find_card(self.rules, id), |pile| self.state().find_in(pile, id))
            else {
                fail!(FlowFailed, "card {id} is not in the zone that the step takes from");
            };
            if ids[..index].contains(&id) {
                fail!(FlowFailed, "card {id} is named twice");
            }
            if self.passes(&take.filter, spot, step)? {
                add_card(selection, spot, false);
            }
        }
        Ok(())
    }

    /// Cuts the candidates, of which there are some, down to at most `count`. Returns how many are left.
    #[inline(always)]
    fn narrow(
        &mut self,
        take: &'a Take,
        count: usize,
        call: &FlowCall,
        selection: &mut Vec<Span>,
    ) -> ExecResult<usize> {
        match &take.pick {
            Pick::Top | Pick::Bottom => return Ok(count),
            Pick::Explicit(_) => {}
            Pick::Random if self.merge_random_pick(selection.iter().flat_map(Span::spots).map(Some), count) => {}
            Pick::Random => self.writer.roll(|dice, streams| dice.draw_to_front(streams, selection, count)),
            Pick::Choice { minimum, from_top, prompt } => {
                let size = minimum.map_or(count, |minimum| count.min(minimum as usize))..=count;
                self.choose_among(selection, size, (from_top.is_some(), prompt.as_ref()), call.source)?;
            }
        }
        keep_first(selection, count);
        Ok(count_of(selection))
    }

    /// Takes the cards that their owner keeps out of the selection, which is not empty.
    #[inline(never)]
    fn keep_back(&mut self, keep: &'a Keep, step: StepCall, selection: &mut Vec<Span>) -> ExecResult {
        let most = self.whole_count(&keep.most, step)?;
        if most >= count_of(selection) {
            selection.clear();
        } else if most > 0 {
            let mut all = self.work.spans.borrow();
            all.extend_from_slice(selection);
            self.choose_among(selection, 0..=most, (false, keep.prompt.as_ref()), step.call.source)?;
            selection.clear();
            let is_going = |spot: &Spot| !self.work.choice.picked.contains(&self.state().card(*spot).id);
            all.iter().flat_map(Span::spots).filter(is_going).for_each(|spot| add_card(selection, spot, false));
            self.work.spans.give_back(all);
        }
        Ok(())
    }

    /// Replaces the selection with those of its cards that are picked.
    #[inline(never)]
    fn choose_among(
        &mut self,
        selection: &mut Vec<Span>,
        size: RangeInclusive<usize>,
        (in_pile_order, prompt): (bool, Option<&Name>),
        source: ActorId,
    ) -> ExecResult {
        let pile = selection[0].pile;
        let chooser = self.chooser(pile.owner.unwrap_or(source), source);
        let mut choice = self.new_choice(ChoiceKind::Cards { in_pile_order }, chooser, prompt);
        let cards = selection.iter().flat_map(|span| self.state().cards_in(span));
        choice.candidates.extend(cards.map(|card| card.id));
        if !in_pile_order && self.state().hides_order_from(self.rules, pile, chooser) {
            choice.candidates.sort_unstable();
        }
        self.writer.space.knowledge.reveal_if(!self.state().shows_contents(self.rules, pile));
        self.choose(choice, size)?;
        selection.clear();
        for spot in self.work.choice.picked.iter().filter_map(|id| self.writer.state().find_in(pile, *id)) {
            add_card(selection, spot, false);
        }
        Ok(())
    }
}
