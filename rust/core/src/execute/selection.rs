//! Which cards a step takes, and what it does when there are too few.

use super::flow_call::FlowCall;
use super::transfer::Destination;
use super::{Choice, ChoiceKind, Executor, Observer, Run};
use crate::error::{Fault, fail};
use crate::rules::Overflow;
use crate::rules::*;
use crate::state::{Pile, Spot};

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(always)]
    pub(super) fn whole_count(&self, whole: &Whole, call: &FlowCall) -> Result<usize, Fault> {
        match whole {
            Whole::Fixed(count) => Ok(*count as usize),
            Whole::Computed(formula) => self.reader().count(formula, &call.scene()).map(|count| count as usize),
        }
    }

    /// How many cards a count asks for; none for all that there are.
    #[inline]
    pub(super) fn wanted(
        &self,
        count: &Count,
        destination: Option<&Destination>,
        call: &FlowCall,
    ) -> Result<Option<usize>, Fault> {
        let whole = |whole| self.whole_count(whole, call);
        Ok(match count {
            Count::Every => None,
            Count::Exactly(count) => Some(whole(count)?),
            Count::FillTo(size) => {
                Some(whole(size)?.saturating_sub(destination.map_or(0, |own| self.reader().pile_size(own.pile))))
            }
        })
    }

    /// Moves cards to `destination`, or destroys them.
    pub(super) fn take_cards(&mut self, take: &'a Take, destination: Option<&Destination>, call: &FlowCall) -> Run {
        let from = take.from.map(|from| self.pile(from, call)).transpose()?;
        let mut wanted = self.wanted(&take.count, destination, call)?;
        // Cards that would not fit are not looked for, so a full hand reshuffles nothing and is asked for nothing.
        let can_take_fewer = match take.pick {
            Pick::Explicit(_) => false,
            Pick::Choice { .. } => true,
            Pick::Top | Pick::Bottom | Pick::Random => !matches!(take.shortage, Shortage::Reject),
        };
        if let Some(own) = destination.filter(|own| can_take_fewer && matches!(own.overflow, Overflow::Partial)) {
            wanted = wanted.map(|wanted| wanted.min(self.room(own.pile)));
        }
        if wanted.is_none()
            && !matches!(take.pick, Pick::Explicit(_))
            && from.is_some_and(|from| self.state.cards(from).is_empty())
        {
            return Ok(());
        }
        let mut spots = self.work.spare_spots.pop().unwrap_or_default();
        self.find_candidates(take, from, wanted, call, &mut spots)?;
        // A choice asks for what there is, unless a fallback can bring more.
        let is_choice = matches!(take.pick, Pick::Choice { .. });
        match (wanted.filter(|wanted| *wanted > spots.len()), take.shortage) {
            (None, _) | (_, Shortage::Partial) => {}
            (_, Shortage::Reject) if is_choice => {}
            (Some(wanted), Shortage::Reject) => {
                fail!(FlowFailed, "the step takes {wanted} cards, and there are only {}", spots.len())
            }
            (Some(all), Shortage::Fallback { flow, retries, takes_available_first }) => {
                let step = self.flow_step;
                let phase = |suffix| step.map(|(id, _)| (id, suffix));
                if takes_available_first {
                    self.flow_step = phase(".available");
                    self.narrow(take, wanted, call, &mut spots)?;
                    wanted = Some(all - spots.len());
                    self.deliver(&spots, destination, call, false)?;
                }
                self.run_flow(flow, &FlowCall { grants_rewards: false, is_output: false, ..*call })?;
                self.flow_step = phase(".retry");
                spots.clear();
                if retries {
                    self.find_candidates(take, from, wanted, call, &mut spots)?;
                }
            }
        }
        self.narrow(take, wanted, call, &mut spots)?;
        self.deliver(&spots, destination, call, wanted.is_none() && matches!(take.pick, Pick::Top))?;
        self.work.spare_spots.push(spots);
        Ok(())
    }

    #[inline(always)]
    fn passes(&self, filter: &CardFilter, spot: Spot, call: &FlowCall) -> Result<bool, Fault> {
        if filter.is_selective { self.passes_each_test(filter, spot, call) } else { Ok(true) }
    }

    fn passes_each_test(&self, filter: &CardFilter, spot: Spot, call: &FlowCall) -> Result<bool, Fault> {
        self.reader().card_passes(filter, self.state.card(spot), Some(spot.pile), &call.scene())
    }

    /// Lists, in the pile's order, the cards that the step may take; from an end, only as many as it wants.
    #[inline]
    fn find_candidates(
        &mut self,
        take: &Take,
        from: Option<Pile>,
        wanted: Option<usize>,
        call: &FlowCall,
        spots: &mut Vec<Spot>,
    ) -> Run {
        spots.clear();
        let (pile, from_an_end) = match (&take.pick, from) {
            (Pick::Explicit(written), _) => {
                return self.find_explicit(take, from, call.instances.unwrap_or(written), call, spots);
            }
            (_, None) => return Ok(()),
            (Pick::Top | Pick::Bottom, Some(pile)) => (pile, wanted),
            (Pick::Choice { from_top, .. }, Some(pile)) => {
                (pile, from_top.as_ref().map(|count| self.whole_count(count, call)).transpose()?)
            }
            (Pick::Random, Some(pile)) => (pile, None),
        };
        let (length, is_upward) = (self.state.cards(pile).len(), matches!(take.pick, Pick::Bottom));
        let reads_order = from_an_end.is_some() && self.state.hides_order(self.rules, pile);
        let is_plain = !take.filter.is_selective && self.work.resolving.is_empty() && !self.work.dice.is_hypothetical();
        if is_plain && !is_upward {
            // Every card passes and none is veiled, so only the number matters.
            spots.extend((0..length.min(from_an_end.unwrap_or(length))).map(|position| Spot { pile, position }));
            spots.first().filter(|_| reads_order).into_iter().for_each(|spot| self.look_at(*spot));
            return Ok(());
        }
        // A choice looks at so many cards; the others look until they have so many.
        let (is_choice, mut looked_at) = (matches!(take.pick, Pick::Choice { .. }), 0);
        for step in 0..length {
            if Some(if is_choice { looked_at } else { spots.len() }) == from_an_end {
                break;
            }
            let spot = Spot { pile, position: if is_upward { length - 1 - step } else { step } };
            if reads_order {
                self.look_at(spot);
            }
            if !self.work.resolving.contains(&self.state.card(spot).id) {
                looked_at += 1;
                if self.passes(&take.filter, spot, call)? {
                    spots.push(spot);
                }
            }
        }
        if is_upward {
            spots.reverse();
        }
        Ok(())
    }

    fn find_explicit(
        &self,
        take: &Take,
        from: Option<Pile>,
        ids: &[u32],
        call: &FlowCall,
        spots: &mut Vec<Spot>,
    ) -> Run {
        for (index, &id) in ids.iter().enumerate() {
            let Some(spot) =
                from.map_or_else(|| self.state.find_card(self.rules, id), |pile| self.state.find_in(pile, id))
            else {
                fail!(FlowFailed, "card {id} is not in the zone that the step takes from");
            };
            if ids[..index].contains(&id) {
                fail!(FlowFailed, "card {id} is named twice");
            }
            if self.passes(&take.filter, spot, call)? {
                spots.push(spot);
            }
        }
        Ok(())
    }

    /// Cuts the candidates down to those that are taken.
    #[inline]
    fn narrow(&mut self, take: &'a Take, wanted: Option<usize>, call: &FlowCall, spots: &mut Vec<Spot>) -> Run {
        let count = wanted.map_or(spots.len(), |wanted| wanted.min(spots.len()));
        match &take.pick {
            Pick::Top | Pick::Bottom | Pick::Explicit(_) => {}
            Pick::Random => self.work.dice.draw_to_front(&mut self.state.head.streams, spots, count),
            Pick::Choice { minimum, from_top, prompt } => {
                let Some(pile) = spots.first().map(|spot| spot.pile) else { return Ok(()) };
                let mut candidates: Vec<u32> = spots.iter().map(|spot| self.state.card(*spot).id).collect();
                if from_top.is_none() && self.state.hides_order(self.rules, pile) {
                    candidates.sort_unstable();
                }
                self.work.dice.has_revealed |= !self.state.shows_contents(self.rules, pile);
                let (kind, minimum) = (
                    ChoiceKind::Cards { in_pile_order: from_top.is_some() },
                    minimum.map_or(count, |own| count.min(own as usize)),
                );
                let picked = self.choose(Choice::new(
                    kind,
                    self.chooser(pile.owner.unwrap_or(call.source), call.source),
                    prompt.clone(),
                    candidates,
                    minimum..=count,
                ))?;
                spots.clear();
                spots.extend(picked.into_iter().filter_map(|id| self.state.find_in(pile, id)));
            }
        }
        spots.truncate(count);
        Ok(())
    }
}
