//! How cards come, go and change piles, and who is told of it.

use smallvec::SmallVec;

use super::flow_call::FlowCall;
use super::occurrence::Occurrence;
use super::resources::Edit;
use super::{Executor, Observer, Run};
use crate::Magnitude;
use crate::compile::MAX_CARDS;
use crate::definitions::{Insertion, InsertionStrategy, On, ResourceOperation};
use crate::error::fail;
use crate::record::{CardMove, ChangeReason, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Spot};

/// No card has this id, so it marks those that are leaving a pile.
const LEAVING: u32 = 0;

pub(super) struct Destination {
    pub pile: Pile,
    pub insertion: Insertion,
    pub overflow: Overflow,
}

/// What a new card is made after.
#[derive(Clone, Copy)]
pub(super) enum Model {
    Definition(CardRuleId),
    Instance(Card),
}

impl From<CardRuleId> for Model {
    fn from(card: CardRuleId) -> Self {
        Self::Definition(card)
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn room(&self, pile: Pile) -> usize {
        self.rules.zones.zones[pile.zone].capacity.saturating_sub(self.reader().pile_size(pile))
    }

    /// Moves as many of the cards as the overflow policy allows. `is_wholesale` says that their order played no part in picking them.
    #[inline]
    pub(super) fn deliver(
        &mut self,
        spots: &[Spot],
        destination: Option<&Destination>,
        call: &FlowCall,
        is_wholesale: bool,
    ) -> Run {
        if spots.is_empty() {
            return Ok(());
        }
        let room = destination.filter(|own| !self.is_homecoming(own)).map_or(usize::MAX, |own| self.room(own.pile));
        if is_wholesale && spots.len() > room {
            spots.iter().for_each(|spot| self.look_at(*spot));
        }
        self.is_effect_move = call.is_output;
        if call.is_output {
            let first = self.work.memory.cards.len();
            spots.iter().take(room).for_each(|spot| self.note_handled(*self.state.card(*spot)));
            if is_wholesale && self.state.hides_order(self.rules, spots[0].pile) {
                self.work.memory.cards[first..].sort_unstable_by_key(|own| own.card.id);
            }
        }
        let Some(destination) = destination else {
            let paying =
                spots.iter().filter(|_| call.grants_rewards).map(|spot| &self.rules.cards[self.state.card(*spot).rule]);
            let rewards: Vec<_> = paying.flat_map(|card| &card.decompose_rewards).collect();
            self.transfer(spots, None, call.source, is_wholesale)?;
            return rewards.into_iter().try_for_each(|&(resource, amount)| {
                let edit = Edit::current(resource, ResourceOperation::Add, amount);
                self.change_resource(ActorId::RUN_OWNER, edit, ChangeReason::Reward, call.source).map(drop)
            });
        };
        let to = Some((destination.pile, destination.insertion));
        if spots.len() <= room {
            return self.transfer(spots, to, call.source, is_wholesale);
        }
        let excess: SmallVec<[u32; 16]> = spots[room..].iter().map(|spot| self.state.card(*spot).id).collect();
        if let Overflow::Reject = destination.overflow {
            fail!(
                FlowFailed,
                "zone `{}` has room for {room} more cards, not {}",
                self.rules.names.zones[destination.pile.zone],
                spots.len()
            );
        }
        self.transfer(&spots[..room], to, call.source, false)?;
        match destination.overflow {
            Overflow::Redirect(flow) => self.run_flow(
                flow,
                &FlowCall { instances: Some(&excess), count: excess.len() as u32, is_output: false, ..*call },
            ),
            _ => Ok(()),
        }
    }

    /// Takes the cards out of their piles and puts them into another, or nowhere.
    pub(super) fn transfer(
        &mut self,
        spots: &[Spot],
        to: Option<(Pile, Insertion)>,
        source: ActorId,
        is_wholesale: bool,
    ) -> Run {
        self.note_secrets(spots, to);
        let is_unseen = is_wholesale && self.carry_unseen(spots, to);
        let mut moving = std::mem::take(&mut self.work.moving);
        moving.clear();
        match (spots.first(), spots.last()) {
            (Some(first), Some(last))
                if spots.is_sorted_by(|a, b| (a.pile.index, a.position + 1) == (b.pile.index, b.position)) =>
            {
                let held = &mut self.state.piles[first.pile.index];
                moving.extend_from_slice(&held[first.position..=last.position]);
                held.drain(first.position..=last.position);
            }
            _ => {
                for spot in spots {
                    moving.push(*self.state.card(*spot));
                    self.state.piles[spot.pile.index][spot.position].id = LEAVING;
                }
                for same_pile in spots.chunk_by(|a, b| a.pile.index == b.pile.index) {
                    self.state.piles[same_pile[0].pile.index].retain(|card| card.id != LEAVING);
                }
            }
        }
        moving.iter().for_each(|card| _ = self.work.memory.end_play(card.id));
        if !is_unseen && self.work.dice.is_hypothetical() {
            moving.iter_mut().for_each(|card| card.is_undecided = false);
        }
        self.arrive((&moving, spots), to, source, is_unseen)?;
        self.work.moving = moving;
        Ok(())
    }

    pub(super) fn create_cards(
        &mut self,
        models: impl ExactSizeIterator<Item = Model>,
        (pile, insertion): (Pile, Insertion),
        lifetime: CardLifetime,
        is_output: bool,
    ) -> Run {
        let (count, room) = (models.len(), self.room(pile));
        if count > room {
            fail!(
                FlowFailed,
                "zone `{}` has room for {room} more cards, not {count}",
                self.rules.names.zones[pile.zone]
            );
        }
        let existing: usize = self.state.piles.iter().map(Vec::len).sum();
        if count > MAX_CARDS.saturating_sub(existing) || self.state.head.last_card.checked_add(count as u32).is_none() {
            fail!(LimitExceeded, "there are at most {MAX_CARDS} cards at a time");
        }
        self.is_effect_move = is_output;
        let mut moving = std::mem::take(&mut self.work.moving);
        moving.clear();
        for model in models {
            let (Model::Definition(rule) | Model::Instance(Card { rule, .. })) = model;
            let mut card = self.state.new_card(rule, lifetime);
            if let Model::Instance(original) = &model {
                self.copy_marks(original, &mut card);
            }
            moving.push(card);
            if is_output {
                self.note_handled(card);
            }
        }
        if is_output {
            self.note_unseen_creation(&moving, pile);
        }
        self.arrive((&moving, &[]), Some((pile, insertion)), pile.owner.unwrap_or(ActorId::RUN_OWNER), false)?;
        self.work.moving = moving;
        Ok(())
    }

    /// `left` has the spot that each card came from, or is empty for new cards.
    #[inline]
    fn arrive(
        &mut self,
        (moving, left): (&[Card], &[Spot]),
        to: Option<(Pile, Insertion)>,
        source: ActorId,
        is_unseen: bool,
    ) -> Run {
        if moving.is_empty() {
            return Ok(());
        }
        if let Some((pile, insertion)) = to {
            self.insert(moving, pile, insertion)?;
        } else if !self.state.card_edits.is_empty() {
            self.state.card_edits.retain(|mark| moving.iter().all(|card| card.id != mark.card));
        }
        let (from, into) = (|index: usize| left.get(index).map(|spot| spot.pile), to.map(|(pile, _)| pile));
        if O::EVENTS || self.is_awaited(On::CardMoved) {
            let mut order: SmallVec<[usize; 64]> = (0..moving.len()).collect();
            if is_unseen {
                // The order of the events must not give away the order in which the cards lay.
                order.sort_unstable_by_key(|index| moving[*index].id);
            }
            order.into_iter().for_each(|index| self.tell_of_move(&moving[index], from(index), into, source));
        }
        if self.rules.deck.is_some() {
            moving.iter().enumerate().for_each(|(index, card)| self.reconcile_deck(card, from(index), into));
        }
        match to {
            Some((pile, Insertion { strategy: InsertionStrategy::ShuffleAfterInsert, .. })) => self.shuffle(pile),
            Some((pile, Insertion { strategy: InsertionStrategy::CreationOrder, .. })) => {
                self.tell_of_order(pile, false)
            }
            _ => {}
        }
        Ok(())
    }

    fn tell_of_move(&mut self, card: &Card, from: Option<Pile>, to: Option<Pile>, source: ActorId) {
        self.emit(|executor| {
            let (rules, state) = (executor.rules, &*executor.state);
            let zone = |pile: Option<Pile>| pile.map(|pile| rules.names.zones[pile.zone].clone());
            let owner = |pile: Option<Pile>| pile?.owner.map(|owner| executor.name(owner));
            let is_visible = from.into_iter().chain(to).any(|pile| state.shows_contents(rules, pile));
            let in_sight = to.filter(|pile| state.shows_contents(rules, *pile) && !state.hides_order(rules, *pile));
            let moved = CardMove {
                card: is_visible.then(|| rules.card_ref(card)),
                from: zone(from),
                from_owner: owner(from),
                to: zone(to),
                to_owner: owner(to),
                index: in_sight.and_then(|pile| state.find_in(pile, card.id)).map(|spot| spot.position as u32),
                step: executor.flow_step.map(|(id, phase)| format!("{id}{phase}").into()),
            };
            match (from, to) {
                (None, _) => EventKind::CardCreated(moved),
                (_, None) => EventKind::CardDestroyed(moved),
                _ => EventKind::CardMoved(moved),
            }
        });
        if self.is_awaited(On::CardMoved) {
            let subject = to.or(from).and_then(|pile| pile.owner).unwrap_or(source);
            let (from_zone, to_zone) = (from.map(|pile| pile.zone), to.map(|pile| pile.zone));
            let occurrence = Occurrence {
                from_zone,
                to_zone,
                by_effect: self.is_effect_move,
                amount: Magnitude::ONE,
                card: Some(*card),
                ..Occurrence::between(source, subject)
            };
            self.raise(On::CardMoved, subject, &occurrence, &self.rules.card(card).action.tags);
        }
    }
}
