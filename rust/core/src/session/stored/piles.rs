//! The stored form of piles of cards.

use std::collections::BTreeSet;

use super::{StoredCard, StoredPile, StoredState, ensure};
use crate::rules::Rules;
use crate::state::*;
use crate::{Error, Name};

/// Cards, each with the index of its pile.
type Placed = Vec<(u32, Card)>;

/// `edits` are by card, as the state has them.
pub(super) fn store_piles(rules: &Rules, state: &State, cards: &[(u32, Card)], edits: &[CardEdit]) -> Vec<StoredPile> {
    let edits_of =
        |card| &edits[edits.partition_point(|edit| edit.card < card)..edits.partition_point(|edit| edit.card <= card)];
    let stored = cards.chunk_by(|a, b| a.0 == b.0).filter_map(|entries| {
        let index = Some(entries[0].0 as usize).filter(|index| *index < state.piles.len())?;
        let pile = state.pile_at(rules, index);
        Some(StoredPile {
            zone: rules.names.zones[pile.zone].clone(),
            owner: pile.owner.map(|owner| state.name_of(rules, owner).clone()),
            cards: entries.iter().map(|(_, card)| StoredCard::of(rules, card, edits_of(card.id))).collect(),
        })
    });
    stored.collect()
}

impl StoredState {
    /// Restores the piles, those that the encounter was entered with, and the unseen cards.
    pub(super) fn restore_cards(
        &self,
        rules: &Rules,
        state: &mut State,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<(), Error> {
        let cards;
        (cards, state.card_edits) = self.restore_piles((rules, state), &self.piles, &find)?;
        cards.into_iter().for_each(|(pile, card)| state.piles[pile as usize].push(card));
        if self.encounter.is_some() {
            (state.entry.cards, state.entry.card_edits) =
                self.restore_piles((rules, state), &self.entry_piles, |id| {
                    Ok(find(id).ok().filter(|owner| state.is_hero(*owner)).unwrap_or_default())
                })?;
        }
        let (destroyed, _) = self.restore_piles((rules, state), &self.unseen_destroyed, &find)?;
        let drawn = self.unseen_drawn.iter().map(|(card, pool)| {
            Ok((*card, pool.as_ref().map(|pool| rules.names.pools.require("reward pool", pool)).transpose()?))
        });
        let unseen = Unseen { drawn: drawn.collect::<Result<_, Error>>()?, destroyed };
        ensure(unseen.drawn.len().max(unseen.destroyed.len()) <= MAX_UNSEEN, "it has too many unseen cards")?;
        state.progress_mut().unseen = unseen;
        Ok(())
    }

    fn restore_piles(
        &self,
        (rules, state): (&Rules, &State),
        piles: &[StoredPile],
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<(Placed, Vec<CardEdit>), Error> {
        let (mut cards, mut all_edits, mut instances) = (Vec::new(), Vec::new(), BTreeSet::new());
        for stored in piles {
            let owner = stored.owner.as_ref().map_or(Ok(ActorId::FIRST_HERO), &find)?;
            let pile = state.pile(&rules.zones, rules.names.zones.require("zone", &stored.zone)?, owner);
            for card in &stored.cards {
                ensure(
                    (1..=self.last_card).contains(&card.instance) && instances.insert(card.instance),
                    "a card instance is repeated or out of range",
                )?;
                let (card, edits) = card.restore(rules)?;
                cards.push((pile.index as u32, card));
                all_edits.extend(edits);
            }
        }
        all_edits.sort_by_key(|edit: &CardEdit| edit.card);
        ensure(all_edits.iter().all(|edit| edit.id <= self.last_mark), "a card's changes are out of range")?;
        Ok((cards, all_edits))
    }
}
