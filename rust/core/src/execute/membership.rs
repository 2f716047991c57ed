//! Keeps the deck's groups in step with the cards that the player owns.

use super::{Executor, Observer, Run};
use crate::deck::{Loadout, Planner, accepts, lock_starting, owned_in};
use crate::record::EventKind;
use crate::rules::DeckPolicy;
use crate::state::{Card, Member, Pile, group_of};

impl<O: Observer> Executor<'_, O> {
    pub(super) fn compose_deck(&mut self, loadout: Option<&Loadout>) -> Run {
        let Some(policy) = &self.rules.deck else { return Ok(()) };
        let mut owned = owned_in(self.rules, policy, self.state);
        if loadout.is_some() {
            lock_starting(self.rules, policy, &mut owned);
        }
        let planner = Planner { rules: self.rules, policy, owned: &owned };
        self.state.deck =
            loadout.map_or_else(|| planner.commit(&planner.starting()), |loadout| planner.commit(loadout))?;
        Ok(())
    }

    /// Keeps the deck in step with a card that the player has come to own, or owns no more.
    #[inline]
    pub(super) fn reconcile_deck(&mut self, card: &Card, from: Option<Pile>, to: Option<Pile>) {
        let Some(policy) = self.rules.deck.as_ref().filter(|_| !self.state.deck.modules.is_empty()) else { return };
        let [was_owned, is_owned] = [from, to].map(|pile| pile.is_some_and(|pile| card.is_owned(pile)));
        match self.state.deck.members.binary_search_by_key(&card.id, |member| member.card) {
            // A card that is only lent to another pile in a fight keeps its place until the fight ends.
            Ok(index) if !is_owned && (to.is_none() || self.state.head.encounter.is_none()) => {
                self.state.deck.members.remove(index);
            }
            Err(index) if is_owned && !was_owned => {
                let Some(group) = (0..policy.groups.len()).find(|group| self.takes_gained(policy, *group, card)) else {
                    return;
                };
                self.state.deck.members.insert(index, Member { card: card.id, group: group as u32 });
            }
            _ => return,
        }
        self.emit(|_| EventKind::DeckChanged);
    }

    fn takes_gained(&self, policy: &DeckPolicy, index: usize, card: &Card) -> bool {
        let (rules, state, group) = (self.rules, &*self.state, &policy.groups[index]);
        let is_member = |other: &Card| group_of(&state.deck.members, other.id) == Some(index as u32);
        let is_alike = |other: &Card| other.rule == card.rule;
        group.adds_gained_cards
            && accepts(rules, policy, group, state.deck.modules[index], card.rule)
            && state.deck.members.iter().filter(|member| member.group as usize == index).count() < group.maximum
            && (group.allows_duplicates
                || !state.piles.iter().flatten().any(|other| is_member(other) && is_alike(other)))
    }

    /// Drops from the deck what a fight has left in others' piles.
    pub(super) fn drop_lost_members(&mut self) {
        let (rules, state) = (self.rules, &*self.state);
        let is_member = |card: &&Card| group_of(&state.deck.members, card.id).is_some();
        if !state.deck.members.is_empty()
            && state.owned_cards(rules).filter(is_member).count() < state.deck.members.len()
        {
            let owned: Vec<u32> = state.owned_cards(rules).map(|card| card.id).collect();
            self.state.deck.members.retain(|member| owned.contains(&member.card));
            self.emit(|_| EventKind::DeckChanged);
        }
    }
}
