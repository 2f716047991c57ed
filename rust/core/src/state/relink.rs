//! Moving a state to another generation of card variants.

use super::{Card, CardEdit, State};
use crate::rules::{ActionRef, Rules, VariantId};

impl State {
    /// Looks up each card's variant in `rules`, whatever generation its id came from. Nothing that is hashed changes.
    pub(crate) fn relink_variants(&mut self, rules: &Rules) {
        self.piles.iter_mut().flatten().for_each(|card| relink(card, &self.card_edits, rules));
        self.entry.cards.iter_mut().for_each(|(_, card)| relink(card, &self.entry.card_edits, rules));
        for channel in &mut self.channels {
            if let ActionRef::Card(card, variant) = &mut channel.action {
                *variant = rules.alter(*card, &channel.alterations).unwrap_or((*card).into());
            }
        }
    }
}

/// `edits` are those of all cards, sorted by card.
fn relink(card: &mut Card, edits: &[CardEdit], rules: &Rules) {
    let unaltered = VariantId::from(card.rule);
    if card.variant != unaltered {
        let edits = &edits[edits.partition_point(|edit| edit.card < card.id)..];
        card.variant =
            rules.edited(card.rule, edits.iter().take_while(|edit| edit.card == card.id)).unwrap_or(unaltered);
    }
}
