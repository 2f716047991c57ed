//! What a rule notes as it looks at a card or an intent. Outside a preview, each of these is one test.

use std::sync::atomic::Ordering;

use parking_lot::MutexGuard;

use super::{Distinctions, FORMULA_WORK, Notes, Relevance};
use crate::query::Reader;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile};

impl Relevance {
    /// A card is made after this one.
    pub(crate) fn note_copy(&self, original: &Card) {
        let Notes { distinctions, merges, .. } = &mut *self.notes();
        distinctions.all_definitions |= merges.includes(original.id);
    }
}

impl<'s> Reader<'_, 's> {
    /// Counts the work of a query towards the cap of a preview.
    #[inline]
    pub(crate) fn count_work(&self, work: impl FnOnce() -> usize) {
        if let Some(relevance) = &self.memory.relevance {
            relevance.count_work(work());
        }
    }

    /// Present in a preview that merges outcomes.
    #[inline]
    pub(crate) fn notes(&self) -> Option<MutexGuard<'s, Notes>> {
        self.memory.relevance.as_deref().filter(|relevance| relevance.can_merge).map(Relevance::notes)
    }

    /// The preview's notes, if this execution has merged any cards.
    #[inline]
    pub(crate) fn merged_cards(&self) -> Option<MutexGuard<'s, Notes>> {
        let relevance = self.memory.relevance.as_deref()?;
        relevance.has_merged_cards.load(Ordering::Relaxed).then(|| relevance.notes())
    }

    #[inline]
    fn if_merged(&self, card: &Card, note: impl FnOnce(&mut Distinctions)) {
        if let Some(mut notes) = self.merged_cards().filter(|notes| notes.merges.includes(card.id)) {
            note(&mut notes.distinctions);
        }
    }

    /// A rule depends on what the card is, as when it plays it.
    #[inline]
    pub(crate) fn note_card_read(&self, card: &Card) {
        self.if_merged(card, |distinctions| distinctions.all_definitions = true);
    }

    /// A rule looks for a card that it has met before.
    #[inline]
    pub(crate) fn note_card_sought(&self, card: u32) {
        if let Some(mut notes) = self.merged_cards().filter(|notes| notes.merges.lost.contains(&card)) {
            notes.distinctions.tell_all_cards_apart();
        }
    }

    #[inline]
    pub(crate) fn note_upgrade_tried(&self, card: &Card) {
        self.count_work(|| 4 * FORMULA_WORK + self.rules.upgrades.len() / 4);
        self.note_card_read(card);
    }

    #[inline]
    pub(crate) fn note_value_read(&self, card: &Card, value: CardValue) {
        self.count_work(|| FORMULA_WORK);
        self.if_merged(card, |distinctions| match value {
            CardValue::HasTag(tag) => distinctions.tags.insert(tag),
            _ => distinctions.all_definitions = true,
        });
    }

    /// Each card of the pile is tested by the filter.
    #[inline]
    pub(crate) fn note_tags_read(&self, pile: Pile, filter: &TagFilter) {
        if let Some(mut notes) = self.merged_cards()
            && self.state.cards(pile).iter().any(|card| notes.merges.includes(card.id))
        {
            notes.distinctions.add_filter(filter);
        }
    }

    /// A rule asks whether the player owns a card of this definition.
    #[inline]
    pub(crate) fn note_ownership_read(&self, definition: CardRuleId) {
        if let Some(mut notes) = self.merged_cards() {
            notes.distinctions.definitions.insert(definition);
        }
    }

    /// The card is tested by the filter, apart from the filter's query.
    #[inline]
    pub(crate) fn note_filter(&self, card: &Card, filter: &CardFilter) {
        if self.memory.relevance.is_some() {
            self.note_filter_in_preview(card, filter);
        }
    }

    #[inline(never)]
    fn note_filter_in_preview(&self, card: &Card, filter: &CardFilter) {
        self.count_work(|| if filter.condition.is_some() { FORMULA_WORK } else { 1 });
        let Some(mut notes) = self.merged_cards() else { return };
        // A card that joins the deck can push any other out of it.
        if filter.set.is_some() {
            notes.distinctions.tell_all_cards_apart();
        } else if notes.merges.includes(card.id) {
            notes.distinctions.add_filter(&filter.tags);
            notes.distinctions.definitions.extend(&filter.definitions);
            notes.distinctions.all_definitions |= filter.condition.is_some();
        }
    }

    /// A rule reads the actor's intent, or what it has chosen before.
    #[inline]
    pub(crate) fn note_intent_read(&self, actor: ActorId) {
        if self.state.hides_intent(self.rules, actor) {
            self.knowledge.note_secret_read();
        }
        if let Some(mut notes) = self.notes() {
            let Notes { distinctions, merges, .. } = &mut *notes;
            let merged = merges.decisions.iter().enumerate().filter(|(_, decision)| **decision == (actor, true));
            distinctions.decisions.extend(merged.map(|(number, _)| number));
        }
    }
}
