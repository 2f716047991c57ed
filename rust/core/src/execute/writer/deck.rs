//! Keeps the deck's groups in step with the cards that the player owns.

use super::Writer;
use crate::deck::{Loadout, Planner, accepts, lock_starting, locks, owned_in};
use crate::error::Fault;
use crate::execute::Observer;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{Card, Composition, Member, Pile, group_of};

impl<O: Observer> Writer<'_, O> {
    pub(crate) fn compose_deck(&mut self, loadout: Option<&Loadout>) -> Result<(), Fault> {
        let Some(policy) = self.rules.deck.as_ref().filter(|_| !self.state.has_several_heroes()) else { return Ok(()) };
        let mut owned = owned_in(self.rules, policy, self.state);
        lock_starting(self.rules, policy, &mut owned);
        let planner = Planner { rules: self.rules, policy, owned: &owned };
        self.state.deck = loadout.map_or_else(
            || planner.commit(&planner.starting()),
            |loadout| planner.commit(&planner.renamed(loadout.clone())),
        )?;
        Ok(())
    }

    pub(crate) fn set_deck(&mut self, composition: &Composition) {
        self.state.deck.clone_from(composition);
        self.emit(|_| EventKind::DeckChanged);
    }

    /// Keeps the deck in step with a card that the player has come to own, or owns no more.
    #[inline]
    pub(crate) fn reconcile_deck(&mut self, card: &Card, from: Option<Pile>, to: Option<Pile>) {
        let Some(policy) = self.rules.deck.as_ref().filter(|_| !self.state.deck.modules.is_empty()) else { return };
        let [was_owned, is_owned] = [from, to].map(|pile| pile.is_some_and(|pile| self.state.owns(card, pile)));
        match self.state.deck.members.binary_search_by_key(&card.id, |member| member.card) {
            // A card that is only lent to another pile in a fight keeps its place until the fight ends.
            Ok(index) if !is_owned && (to.is_none() || self.state.head.encounter.is_none()) => {
                self.state.deck.members.remove(index);
            }
            Err(_) if is_owned && !was_owned => {
                let Some(group) = self.group_for_gained(policy, card) else { return };
                if self.state.deck.size_of(group) >= policy.groups[group].maximum {
                    self.make_room(policy, group as u32);
                }
                let members = &mut self.state.deck.members;
                members.insert(
                    members.partition_point(|member| member.card < card.id),
                    Member { card: card.id, group: group as u32 },
                );
            }
            _ => return,
        }
        self.emit(|_| EventKind::DeckChanged);
    }

    /// A card that a group locks cannot be dodged, so it joins even one that has no room for it.
    fn group_for_gained(&self, policy: &DeckPolicy, card: &Card) -> Option<usize> {
        let (rules, state) = (self.rules, &*self.state);
        let takers = (0..policy.groups.len())
            .filter(|index| accepts(rules, policy, &policy.groups[*index], state.deck.modules[*index], card.rule));
        let has_room = |index: &usize| {
            let is_copy = |other: &Card| {
                other.rule == card.rule && group_of(&state.deck.members, other.id) == Some(*index as u32)
            };
            let is_selected_copy =
                |other: &&Card| other.rule == card.rule && group_of(&state.deck.members, other.id).is_some();
            state.deck.size_of(*index) < policy.groups[*index].maximum
                && state.piles.iter().flatten().filter(is_selected_copy).count()
                    < policy.copy_limit(&rules.cards[card.rule])
                && (policy.groups[*index].allows_duplicates || !state.piles.iter().flatten().any(is_copy))
        };
        let mut locking = takers.clone().filter(|index| locks(rules, policy, *index as u32, card.rule));
        let mut adding = takers.filter(|index| policy.groups[*index].adds_gained_cards);
        locking.clone().find(has_room).or_else(|| locking.next()).or_else(|| adding.find(has_room))
    }

    /// Sends the group's newest card that is not locked to the reserve, if it has one.
    fn make_room(&mut self, policy: &DeckPolicy, group: u32) {
        let (rules, state) = (self.rules, &*self.state);
        let is_free = |member: &Member| {
            let is_unlocked = |spot| !locks(rules, policy, group, state.card(spot).rule);
            member.group == group && state.find_card(rules, member.card).is_some_and(is_unlocked)
        };
        if let Some(newest) = state.deck.members.iter().rposition(is_free) {
            self.state.deck.members.remove(newest);
        }
    }

    /// Drops from the deck what a fight has left in others' piles.
    pub(crate) fn drop_lost_members(&mut self) {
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
