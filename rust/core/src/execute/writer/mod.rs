//! The one door through which the state changes.
//!
//! Each method makes one change, keeps the summary of what is in play up to date, emits the change's events and queues
//! the reactions to it. It never runs a rule: that is the executor's job.

mod actors;
mod attachments;
mod board;
mod card_edits;
mod cards;
mod channels;
mod deck;
mod duration;
mod encounter;
mod hidden;
mod history;
mod listeners;
mod pile_order;
mod progress;
mod resources;
mod savepoint;
mod tags;
mod undecided;
mod values;

pub(crate) use attachments::Application;
pub(crate) use cards::{Arrival, Model, MoveCause};
pub(crate) use hidden::WhatIf;
pub(crate) use history::Happening;
pub(crate) use listeners::{Host, Link, Reaction};
pub(crate) use pile_order::shuffle_by_rank;
pub(crate) use resources::PoolEdit;
pub(crate) use savepoint::Savepoint;
pub(crate) use values::MAX_VALUE_CHANGES;

use cardwright_tags::TagCounts;

use crate::Name;
use crate::execute::observe::{EventAudience, Recorder};
use crate::execute::{Observer, Spare};
use crate::query::Knowledge;
use crate::random::{Dice, Purpose, Streams};
use crate::record::{Cause, Event, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Audience, Card, Pile, State};

/// What is running, for the events that it causes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    pub label: Option<&'a Label>,
    pub actor: Option<ActorId>,
    /// The instance whose trigger it is, or else 0.
    pub card: u32,
}

impl<'a> Origin<'a> {
    #[inline(always)]
    pub(crate) fn new(label: &'a Label, actor: ActorId) -> Self {
        Self { label: Some(label), actor: Some(actor), card: 0 }
    }
}

/// The writer's part of the workspace.
#[derive(Clone, Debug, Default)]
pub(crate) struct WriterSpace {
    pub recorder: Recorder,
    pub knowledge: Knowledge,
    pub dice: Dice,
    pub what_if: WhatIf,
    /// The triggers that events have woken, and that have yet to run.
    reactions: Vec<Reaction>,
    /// The cards that are on the move, each with the pile that it has left.
    moving: Spare<Vec<(Card, Option<Pile>)>>,
    spare_tags: Spare<TagCounts>,
    /// What the formulas of histories read beside the state.
    history_memory: crate::query::Memory,
    /// The innermost play, until histories have counted it.
    uncounted_play: Option<crate::query::Occurrence>,
}

pub(crate) struct Writer<'a, O> {
    pub space: &'a mut WriterSpace,
    rules: &'a Rules,
    state: &'a mut State,
    origin: Origin<'a>,
    /// No trigger hears of anything for now.
    is_muted: bool,
    /// The card that is being played face down, and who may know of it.
    secret: Option<(&'a Label, Audience)>,
    observer: std::marker::PhantomData<O>,
}

impl<'a, O: Observer> Writer<'a, O> {
    #[inline(always)]
    pub(crate) fn new(rules: &'a Rules, state: &'a mut State, space: &'a mut WriterSpace) -> Self {
        space.reactions.clear();
        space.uncounted_play = None;
        space.knowledge.clear();
        space.dice.surprises = 0;
        if O::EVENTS {
            space.recorder.clear();
        }
        Self {
            space,
            rules,
            state,
            origin: Origin::default(),
            is_muted: false,
            secret: None,
            observer: std::marker::PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &State {
        self.state
    }

    #[inline(always)]
    pub(crate) fn origin(&self) -> Origin<'a> {
        self.origin
    }

    /// Sets the cause that is attached to events.
    #[inline(always)]
    pub(crate) fn set_origin(&mut self, origin: Origin<'a>) {
        if O::EVENTS {
            self.origin = origin;
        }
    }

    /// Records an event that everyone may know of. It is built only if someone is watching.
    #[inline(always)]
    pub(crate) fn emit(&mut self, event: impl FnOnce(&Self) -> EventKind) {
        if O::EVENTS {
            self.emit_to(EventAudience::EVERYONE, event);
        }
    }

    /// Never inlined, so that no event takes room in the frames of the executor's recursion.
    #[inline(never)]
    fn emit_to(&mut self, audience: EventAudience, event: impl FnOnce(&Self) -> EventKind) {
        let event = Event { kind: event(self), cause: self.cause() };
        let is_its = |(label, _): &(&Label, _)| self.origin.label.is_some_and(|origin| std::ptr::eq(origin, *label));
        let cause = match self.origin.card {
            0 => self.secret.filter(is_its).map_or(audience.cause, |(_, audience)| audience),
            card => self.audience_of(card),
        };
        self.space.recorder.push(event, EventAudience { cause, ..audience });
    }

    /// Records a play or a use. Its selection is told only to those who see all of those cards.
    #[inline(always)]
    pub(crate) fn emit_selecting(&mut self, selection: &[u32], event: impl FnOnce(&Self) -> EventKind) {
        if O::EVENTS {
            let card = selection.iter().fold(Audience::EVERYONE, |all, card| all.and(self.audience_of(*card)));
            self.emit_to(EventAudience { card, ..EventAudience::EVERYONE }, event);
        }
    }

    /// Who is told of a card that takes part in an action. Only a seat's cards stay secret, and never from that seat.
    fn audience_of(&self, card: u32) -> Audience {
        let pile = self.state.find_card(self.rules, card).map(|spot| spot.pile);
        match pile.and_then(|pile| Some((pile, self.state.seat_of(pile.owner?)?))) {
            Some((pile, seat)) => self.state.contents_audience(self.rules, pile).or(Audience::only(Some(seat))),
            None => Audience::EVERYONE,
        }
    }

    /// From now on, only the actor's seat is told that this card is behind what it causes.
    pub(crate) fn keep_secret(&mut self, card: &'a Label, actor: ActorId) {
        self.secret = Some((card, Audience::only(self.state.seat_of(actor))));
    }

    pub(crate) fn cause(&self) -> Cause {
        let (kind, id) = self.origin.label.map(|label| (label.kind, label.id.clone())).unwrap_or_default();
        Cause { kind, id, actor: self.origin.actor.map(|actor| self.name(actor)) }
    }

    pub(crate) fn name(&self, actor: ActorId) -> Name {
        self.state.name_of(self.rules, actor).clone()
    }

    pub(crate) fn card_refs(&self, cards: &[u32]) -> Vec<crate::record::CardRef> {
        let spots = cards.iter().filter_map(|card| self.state.find_card(self.rules, *card));
        spots.map(|spot| self.rules.card_ref(self.state.card(spot))).collect()
    }

    pub(crate) fn names(&self, actors: &[ActorId]) -> Vec<Name> {
        actors.iter().map(|actor| self.name(*actor)).collect()
    }

    /// Draws from the state's streams, in the player's sight.
    #[inline]
    pub(crate) fn roll<T>(&mut self, roll: impl FnOnce(&mut Dice, &mut Streams) -> T) -> T {
        let WriterSpace { dice, knowledge, .. } = self.space;
        let surprises = dice.surprises;
        let result = roll(dice, &mut self.state.head.streams);
        knowledge.reveal_if(dice.surprises > surprises);
        result
    }

    /// Uniform in `0..bound`.
    pub(crate) fn roll_below(&mut self, purpose: Purpose, bound: usize) -> usize {
        self.roll(|dice, streams| dice.below(streams, purpose, bound))
    }

    /// Jumps to the player's first turn, and lets a scenario alter the state as it likes, without events or reactions.
    pub(crate) fn stage(&mut self, arrange: impl FnOnce(&Rules, &mut State)) {
        let (rules, state) = (self.rules, &mut *self.state);
        self.space.reactions.clear();
        state.attachments.iter_mut().for_each(|held| held.fresh = Default::default());
        if let Some(fight) = state.fight_mut() {
            (fight.round, fight.activations, fight.player_turns) = (1, 1, 1);
        }
        state[ActorId::FIRST_HERO].turns_left = 0;
        state.actors.iter_mut().for_each(|actor| actor.is_new = false);
        arrange(rules, state);
        state.assume_entry_cards(rules);
        let groups = rules.deck.iter().filter(|_| !state.has_several_heroes()).flat_map(|policy| &policy.groups);
        state.deck.modules = groups.map(|group| group.starting_module()).collect();
        state.actor_ids().for_each(|actor| state.recount_tags(rules, actor));
        state.summarise(rules);
    }
}
