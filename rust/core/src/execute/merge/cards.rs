//! Notes the ways in which [merged cards](crate::query::Relevance) come to matter without a rule reading them: by their
//! triggers, their lifetimes and their ids.

use crate::definitions::{Boundary, InsertionStrategy, On};
use crate::execute::halt::ExecResult;
use crate::execute::writer::{Arrival, MoveCause};
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer};
use crate::query::Notes;
use crate::rules::*;
use crate::state::{Card, Pile, Span, Spot};

/// Whether the trigger answers a card's move between these piles, if that card has the right tags.
fn answers_move(trigger: &Trigger, from: Option<Pile>, to: Option<Pile>) -> bool {
    let matches = |zone: Option<ZoneId>, pile: Option<Pile>| zone.is_none() || zone == pile.map(|pile| pile.zone);
    let is_gain = matches!(trigger.moment, Moment::Event(On::CardGained | On::CardCreated)) && from.is_none();
    is_gain || (trigger.hears_moves() && matches(trigger.from_zone, from) && matches(trigger.to_zone, to))
}

impl<O: Observer> Executor<'_, O> {
    /// Moves the workspace's spans from `first` on, and notes what that depends on.
    #[cold]
    pub(crate) fn move_in_preview(
        &mut self,
        selection: &[Span],
        to: Option<Arrival>,
        cause: MoveCause,
        is_wholesale: bool,
    ) -> ExecResult {
        let spots = selection.iter().flat_map(Span::spots);
        let moving: Vec<_> = spots.map(|spot| (self.state().card(spot).id, Some(spot.pile))).collect();
        self.note_departures(&moving, to.as_ref(), &cause);
        // The move itself can merge cards, as it decides their order.
        self.writer.move_cards(selection, to, cause, (is_wholesale, MoveSteps::all()))?;
        self.note_arrivals(&moving, to.as_ref(), &cause);
        Ok(())
    }

    /// The cards after `last_card` have just been created.
    #[inline]
    pub(crate) fn note_creation(&self, last_card: u32, to: &Arrival, cause: &MoveCause) {
        if self.work.memory.relevance.is_some() {
            let created: Vec<_> = (last_card + 1..=self.state().head.last_card).map(|id| (id, None)).collect();
            self.note_departures(&created, Some(to), cause);
            self.note_arrivals(&created, Some(to), cause);
        }
    }

    /// `moving` has each card's id and the pile that it leaves.
    fn note_departures(&self, moving: &[(u32, Option<Pile>)], to: Option<&Arrival>, cause: &MoveCause) {
        let Some(mut notes) = self.reader().notes() else { return };
        for &(card, from) in moving {
            let gain = if from.is_none() {
                Hooks::raised_by(On::CardGained, None) | Hooks::raised_by(On::CardCreated, None)
            } else {
                Hooks::NONE
            };
            let hooks = Hooks::raised_by_move(from.map(|pile| pile.zone), to.map(|to| to.pile.zone)) | gain;
            let is_heard = self.state().is_hooked_with_cards(hooks);
            if is_heard || cause.by_effect {
                notes.merges.remembered.push(card);
            }
            // A running trigger does not answer the same card twice.
            if is_heard && !self.work.chain.is_empty() && notes.merges.lost.contains(&card) {
                notes.distinctions.tell_all_cards_apart();
            }
        }
    }

    fn note_arrivals(&self, moving: &[(u32, Option<Pile>)], to: Option<&Arrival>, cause: &MoveCause) {
        let Some(mut notes) = self.reader().merged_cards() else { return };
        if let Some(&Arrival { pile, insertion }) = to
            && (insertion.strategy == InsertionStrategy::CreationOrder || !self.rules.zones.zones[pile.zone].is_ordered)
            && self.state().cards(pile).iter().any(|card| notes.merges.includes(card.id))
        {
            notes.merges.sorted_piles.push(pile.index);
        }
        let (to, mut last_source) = (to.map(|to| to.pile), None);
        for &(card, from) in moving {
            if !notes.merges.includes(card) || last_source.replace(from) == Some(from) {
                continue;
            }
            match (cause.step, to) {
                // What is destroyed may pay out.
                (Some(_), None) => notes.distinctions.all_definitions = true,
                // Outside a step, cards expire, or each goes back to where it entered the fight.
                (None, None) => notes.distinctions.lifetimes = true,
                (None, Some(_)) => notes.distinctions.tell_all_cards_apart(),
                (Some(_), Some(_)) => {}
            }
            // Of two copies that wait to trigger, the first may move either itself or the other.
            let is_merged = |fired: &u32| notes.merges.includes(*fired);
            let is_moved_by_copy = !self.work.chain.is_empty() && notes.merges.fired.iter().any(is_merged);
            notes.distinctions.instances |= is_moved_by_copy;
            self.note_watchers(&mut notes, from, to);
            self.note_moved_triggers(&mut notes, from, to);
        }
    }

    /// Notes the tags that triggers in play ask of a card that moves so.
    fn note_watchers(&self, notes: &mut Notes, from: Option<Pile>, to: Option<Pile>) {
        let (rules, state) = (self.rules, self.state());
        let of_attachments = state.attachments.iter().flat_map(|held| &rules.attachments[held.rule].triggers);
        let of_cards = state.all_piles(rules).flat_map(|pile| {
            let triggers = state.cards(pile).iter().flat_map(|card| &rules.card(card).triggers);
            triggers.filter(move |held| held.listens_from(&rules.zones, Some(pile.zone))).map(|held| &held.trigger)
        });
        for trigger in of_attachments.chain(of_cards).filter(|trigger| answers_move(trigger, from, to)) {
            notes.distinctions.add_filter(&trigger.filter);
        }
    }

    /// Singles out each card whose triggers would work otherwise, had it been the one to move.
    fn note_moved_triggers(&self, notes: &mut Notes, from: Option<Pile>, to: Option<Pile>) {
        let Notes { distinctions, merges, .. } = notes;
        self.reader().count_work(|| merges.listeners.len());
        for &(definition, variant) in &merges.listeners {
            if !self.rules.variant(variant).rule_changes.is_empty() {
                distinctions.definitions.insert(definition);
            }
            for held in &self.rules.variant(variant).triggers {
                let bearer = |pile: Option<Pile>| {
                    pile.filter(|pile| held.listens_from(&self.rules.zones, Some(pile.zone))).map(|pile| pile.owner)
                };
                let is_affected = match held.zones {
                    Some(_) => bearer(from) != bearer(to),
                    None => answers_move(&held.trigger, from, to),
                };
                match held.trigger.moment {
                    _ if !is_affected => {}
                    Moment::Boundary(boundary) => merges.at_boundaries.push((boundary, definition)),
                    _ => _ = distinctions.definitions.insert(definition),
                }
            }
        }
    }

    /// To be called whether or not anything listens for the boundary.
    #[inline]
    pub(crate) fn note_boundary(&self, boundary: Boundary) {
        if let Some(mut notes) = self.reader().merged_cards() {
            let Notes { distinctions, merges, .. } = &mut *notes;
            let due = merges.at_boundaries.iter().filter(|(awaited, _)| *awaited == boundary);
            distinctions.definitions.extend(due.map(|(_, definition)| *definition));
        }
    }

    /// One of the card's triggers is about to run.
    #[inline]
    pub(crate) fn note_trigger(&self, card: &Card) {
        let Some(mut notes) = self.reader().notes() else { return };
        notes.merges.remembered.push(card.id);
        notes.merges.fired.push(card.id);
        if notes.merges.cards.is_empty() && notes.merges.created_after.is_none() {
            return;
        }
        if notes.merges.includes(card.id) {
            notes.distinctions.definitions.insert(card.rule);
        }
        // Cards trigger oldest first, which matters unless they are alike and lie together.
        let fired = (card.variant, self.state().find_card(self.rules, card.id).map(|spot| spot.pile.index));
        if *notes.merges.first_fired.get_or_insert(fired) != fired {
            notes.distinctions.instances = true;
        }
    }

    /// A rule has looked through the pile, passing over the cards that are being played.
    #[inline]
    pub(crate) fn note_search(&self, pile: Pile, is_in_order: bool) {
        if let Some(mut notes) = self.reader().merged_cards()
            && ((is_in_order && notes.merges.sorted_piles.contains(&pile.index))
                || self.work.resolving.iter().any(|card| notes.merges.includes(*card)))
        {
            notes.distinctions.tell_all_cards_apart();
        }
    }

    /// A query has found the cards. `is_by_age` says that it goes through them by id.
    #[inline]
    pub(crate) fn note_found(&self, found: &[(Card, Option<Spot>)], is_by_age: bool) {
        let Some(mut notes) = self.reader().notes() else { return };
        let Notes { distinctions, merges, .. } = &mut *notes;
        // A search passes over the cards that are being played.
        if self.work.resolving.iter().any(|card| merges.includes(*card)) {
            distinctions.tell_all_cards_apart();
        }
        for (card, spot) in found {
            let is_merged = merges.includes(card.id);
            merges.remembered.push(card.id);
            let is_sorted = spot.is_some_and(|spot| merges.sorted_piles.contains(&spot.pile.index));
            if found.len() > 1 && (is_sorted || is_merged && is_by_age) {
                distinctions.tell_all_cards_apart();
            }
        }
    }

    /// A step is about to take the cards with these ids.
    #[cold]
    pub(crate) fn note_explicit(&mut self, ids: &[u32], call: &FlowCall) {
        ids.iter().for_each(|id| self.writer.decide_place(*id));
        match call.instances.is_some() && matches!(call.input, FlowInput::CopiesOf(..)) {
            // A query has just found them.
            true => ids.iter().for_each(|id| self.reader().note_card_sought(*id)),
            false => self.note_named(ids),
        }
    }

    /// The content or the command names these ids, so the outcome depends on where those very cards lie.
    #[inline]
    pub(crate) fn note_named(&self, ids: &[u32]) {
        let reader = self.reader();
        if let Some(mut notes) = reader.merged_cards()
            && ids.iter().any(|id| notes.merges.includes(*id))
        {
            notes.distinctions.tell_all_cards_apart();
        }
        if let Some(deal) = self.writer.space.what_if.deal.as_ref().filter(|_| self.writer.space.dice.is_hypothetical())
        {
            let is_shown = |spot: Spot| self.state().shows_contents(self.rules, spot.pile);
            let is_known =
                |id: &u32| deal.known.contains(id) || self.state().find_card(self.rules, *id).is_some_and(is_shown);
            if self.work.memory.relevance.is_some() && !ids.iter().all(is_known) {
                self.writer.space.knowledge.note_secret_read();
            }
        }
    }
}
