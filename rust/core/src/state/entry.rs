//! How the heroes entered the present encounter: for the flows' sets, for putting cards away, and for a retry.

use serde::Serialize;

use super::{ActorId, Attachment, Card, CardEdit, Lot, Member, Pile, State};
use crate::Magnitude;
use crate::rules::*;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Entry {
    pub members: Vec<Member>,
    pub pools: Vec<Option<Pool>>,
    /// The player also gets these back when the encounter is over.
    pub stats: Vec<Option<Magnitude>>,
    pub attachments: Vec<Attachment>,
    pub lots: Vec<Lot>,
    /// Each with the index of its pile, in the piles' order.
    pub cards: Vec<(u32, Card)>,
    pub card_edits: Vec<CardEdit>,
    #[serde(skip_serializing_if = "super::ValueChanges::is_empty")]
    pub value_changes: super::ValueChanges,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<super::Tally>,
    #[serde(skip_serializing_if = "super::is_default")]
    pub leader: ActorId,
    /// A bit for each hero who had fallen already.
    #[serde(skip_serializing_if = "super::is_default")]
    pub fallen: u8,
}

impl State {
    /// Where the system would have put a card of this pile as a fight ends, if it takes them all.
    pub(crate) fn collects_into(&self, zones: &ZoneSystem, pile: Pile) -> Option<Pile> {
        let hero =
            pile.owner.filter(|owner| zones.after_fight[pile.zone] == AfterFight::Collected && self.is_hero(*owner))?;
        let (home, _) = zones.after_fight.iter().find(|(_, fate)| **fate == AfterFight::Home)?;
        Some(self.pile(zones, home, hero))
    }

    /// To be called on a clear field.
    pub(super) fn note_entry_cards(&mut self) {
        for (pile, index) in self.piles.iter().zip(0..) {
            self.entry.cards.extend(pile.iter().map(|card| (index, Card { is_undecided: false, ..*card })));
        }
        self.entry.card_edits.extend_from_slice(&self.card_edits);
    }

    pub(super) fn return_entry_cards(&mut self) {
        self.piles.iter_mut().for_each(Vec::clear);
        self.entry.cards.iter().for_each(|(pile, card)| self.piles[*pile as usize].push(*card));
        self.card_edits.clone_from(&self.entry.card_edits);
        self.deck.members.clone_from(&self.entry.members);
    }

    /// For a fight whose start was not seen: supposes that the player's lasting cards came from where they would be
    /// put away.
    pub(crate) fn assume_entry_cards(&mut self, rules: &Rules) {
        let is_early = |edit: &&CardEdit| edit.id <= self.head.entry_edit;
        let mut cards = Vec::new();
        for pile in self.all_piles(rules).filter(|pile| pile.owner.is_none_or(|owner| self.is_hero(owner))) {
            let origin = self.collects_into(&rules.zones, pile).unwrap_or(pile);
            cards.extend(self.cards(pile).iter().filter(|card| card.outlasts_fight()).map(|card| {
                let variant = rules.edited(card.rule, self.edits_of(card.id).iter().filter(is_early));
                (origin, Card { variant: variant.unwrap_or(card.rule.into()), ..*card })
            }));
        }
        cards.sort_by_key(|(pile, card)| (pile.index, (!rules.zones.zones[pile.zone].is_ordered).then_some(card.id)));
        let is_kept = |edit: &&CardEdit| is_early(edit) && cards.iter().any(|(_, card)| card.id == edit.card);
        self.entry.card_edits = self.card_edits.iter().filter(is_kept).copied().collect();
        self.entry.cards = cards.into_iter().map(|(pile, card)| (pile.index as u32, card)).collect();
    }
}
