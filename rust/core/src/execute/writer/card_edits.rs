//! Changing a card instance: its upgrades, compartment, tags and costs.

use smallvec::SmallVec;

use super::Writer;
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::execute::observe::EventAudience;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{Card, CardEdit, CardEditKind, Spot, State, active_upgrades};

impl CardEditKind {
    /// Whether it leaves nothing of an earlier edit that lasts as long.
    fn overrides(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Tag(tag, _), Self::Tag(other, _)) => tag == other,
            (Self::Cost(resource, CostOperation::Set, _), Self::Cost(other, ..)) => resource == other,
            _ => false,
        }
    }
}

impl<O: Observer> Writer<'_, O> {
    /// `is_played` says that the card is being played.
    pub(crate) fn edit_card(
        &mut self,
        spot: Spot,
        (kind, lifetime): (CardEditKind, ChangeLifetime),
        is_played: bool,
    ) -> Result<(), Fault> {
        let card = *self.state.card(spot);
        // What the card entered the encounter with stays, for a retry.
        let oldest = if self.state.head.encounter.is_some() { self.state.head.entry_edit } else { 0 };
        let is_overridden =
            |edit: &CardEdit| edit.id > oldest && edit.lifetime == lifetime && kind.overrides(edit.kind);
        self.state.card_edits.retain(|edit| edit.card != card.id || !is_overridden(edit));
        match self.state.try_edit(self.rules, &card, kind, lifetime) {
            Ok(variant) => self.state.set_variant(self.rules, spot, variant),
            Err(reason) => {
                fail!(InvalidTransformation, "{} cannot be changed so: {reason}", self.rules.names.cards[card.rule])
            }
        }
        self.state.push_edit(card.id, kind, lifetime);
        // A play uses up only the changes from before it, so those stay apart from the ones that it makes.

        self.state.merge_costs(card.id, |edit| {
            edit.id > oldest && !(is_played && edit.lifetime == ChangeLifetime::UntilPlayed)
        });
        match kind {
            CardEditKind::Apply(upgrade) | CardEditKind::Replace(_, upgrade) => {
                self.tell_of_change(spot, "upgraded", Some(upgrade))
            }
            CardEditKind::Remove(_) => self.tell_of_change(spot, "downgraded", None),
            CardEditKind::Lend(_) => self.tell_of_change(spot, "placed", None),
            CardEditKind::Tag(..) => self.tell_of_change(spot, "retagged", None),
            CardEditKind::Cost(..) => self.tell_of_change(spot, "recosted", None),
        }
        Ok(())
    }

    pub(super) fn tell_of_change(&mut self, spot: Spot, change: &'static str, upgrade: Option<UpgradeId>) {
        if O::EVENTS {
            let card = self.state.contents_audience(self.rules, spot.pile);
            self.emit_to(EventAudience { card, ..EventAudience::EVERYONE }, |writer| EventKind::CardChanged {
                card: writer.rules.card_ref(writer.state.card(spot)),
                change,
                upgrade: upgrade.map(|id| writer.rules.names.upgrades[id].clone()),
            });
        }
    }

    /// Undoes each edit that `is_over`, oldest card first. `change` is what the events call that.
    #[inline]
    pub(crate) fn undo_edits(&mut self, change: &'static str, is_over: impl Fn(&State, &CardEdit) -> bool) {
        if self.state.card_edits.iter().any(|edit| is_over(self.state, edit)) {
            self.undo_each_edit(change, &is_over);
        }
    }

    fn undo_each_edit(&mut self, change: &'static str, is_over: &dyn Fn(&State, &CardEdit) -> bool) {
        let (mut edits, mut cards) = (std::mem::take(&mut self.state.card_edits), SmallVec::<[u32; 64]>::new());
        edits.retain(|edit| {
            let goes = is_over(self.state, edit);
            cards.extend((goes && cards.last() != Some(&edit.card)).then_some(edit.card));
            !goes
        });
        self.state.card_edits = edits;
        for card in cards {
            if let Some(spot) = self.state.find_card(self.rules, card) {
                self.state.rebuild_card(self.rules, spot);
                self.tell_of_change(spot, change, None);
            }
        }
    }

    /// A new card like `original`, with what has been done to it. Its place in a compartment is its own.
    pub(crate) fn copy_edits(&mut self, original: &Card, copy: &mut Card) {
        self.space.what_if.relevance.iter().for_each(|relevance| relevance.note_copy(original));
        self.copy_values(original.id, copy.id);
        let edits: SmallVec<[CardEdit; 8]> = match self.state.find_card(self.rules, original.id) {
            Some(_) => self.state.edits_of(original.id).into(),
            // Its edits went with it, but its variant tells what they came to.
            None => {
                self.rules.card(original).alterations.iter().map(|change| CardEdit::standing_for(*change)).collect()
            }
        };
        let upgrades =
            active_upgrades(edits.iter()).into_iter().map(|(edit, id)| (CardEditKind::Apply(id), edit.lifetime));
        let others = edits.iter().filter(|edit| matches!(edit.kind, CardEditKind::Tag(..) | CardEditKind::Cost(..)));
        for (kind, lifetime) in upgrades.chain(others.map(|edit| (edit.kind, edit.lifetime))) {
            if let Ok(variant) = self.state.try_edit(self.rules, copy, kind, lifetime) {
                self.state.push_edit(copy.id, kind, lifetime);
                copy.variant = variant;
            }
        }
    }
}
