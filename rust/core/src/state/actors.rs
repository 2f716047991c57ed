//! Actors, their order on the field, resources and stats.

use super::{SeatId, is_default};
use crate::rules::Cell;
use std::ops::{Index, IndexMut};

use cardwright_tags::TagCounts;
use serde::Serialize;
use smallvec::SmallVec;

use super::{Holder, State};
use crate::Magnitude;
use crate::definitions::Controller;
use crate::rules::*;
use crate::table::{Id, typed_ids};

typed_ids! {
    /// An actor's place in the state. It does not change when positions do.
    ActorId,
}

impl ActorId {
    pub(crate) const FIRST_HERO: Self = Self(0);
}

/// Marks a receipt's context as an actor of an earlier encounter.
const DEPARTED: u32 = 1 << 31;

pub(crate) type Actors = SmallVec<[ActorId; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Life {
    Alive,
    /// Only while interceptors decide on its defeat.
    Falling,
    Defeated,
    /// It left the field undefeated.
    Gone,
    /// Nothing refers to it any more, and the next actor takes its place in the state.
    Retired,
}

/// What an AI has announced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Intent {
    pub action: ActionId,
    /// None where an effect named the action.
    pub ai_move: Option<u32>,
    pub target: Option<ActorId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct AiMemory {
    pub intent: Option<Intent>,
    /// Where the opening, and then a cycle, goes on.
    pub next_move: u32,
    pub last_action: Option<ActionId>,
    /// How many times in a row that action was picked.
    pub streak: u32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Actor {
    pub name: ActorName,
    /// None for a slot or a stand-in.
    pub entity: Option<EntityId>,
    pub side: SideId,
    pub controller: Controller,
    pub life: Life,
    /// In this round.
    pub turns_left: u16,
    /// Its first turn of the encounter is still to come.
    pub is_new: bool,
    pub ai: AiMemory,
    /// Who commands it, if its controller is `Player`.
    #[serde(skip_serializing_if = "is_default")]
    pub seat: SeatId,
    /// Whom a unit, a slot or a summon belongs to. That actor has no master itself.
    #[serde(skip_serializing_if = "is_default")]
    pub master: Option<ActorId>,
    /// Set for a unit and for a slot.
    #[serde(skip_serializing_if = "is_default")]
    pub cell: Option<Cell>,
    /// The instance that a unit was played as, or 0.
    #[serde(skip_serializing_if = "is_default")]
    pub card: u32,
    /// Part of the summary of what is in play: the hooks of what it alone bears.
    #[serde(skip)]
    pub hooks: Hooks,
}

impl Actor {
    #[inline(always)]
    pub(crate) fn is_alive(&self) -> bool {
        matches!(self.life, Life::Alive | Life::Falling)
    }

    pub(super) fn new(name: ActorName, entity: Option<EntityId>, side: SideId, controller: Controller) -> Self {
        Self {
            name,
            entity,
            side,
            controller,
            life: Life::Alive,
            turns_left: (controller != Controller::Hero).into(),
            is_new: true,
            ai: AiMemory::default(),
            seat: SeatId(0),
            master: None,
            cell: None,
            card: 0,
            hooks: Hooks::NONE,
        }
    }
}

impl Index<ActorId> for State {
    type Output = Actor;

    #[inline]
    fn index(&self, id: ActorId) -> &Actor {
        &self.actors[id.index()]
    }
}

impl IndexMut<ActorId> for State {
    #[inline]
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.actors[id.index()]
    }
}

impl Pool {
    /// A pool that lasts one fight, as the next one finds it: `start`, within the bounds that it was given between fights.
    fn renewed(self, start: Self, keeps_gain: bool) -> Self {
        let current = match start.current == start.maximum && !start.is_open {
            true => self.maximum,
            false => start.current.max(self.minimum),
        };
        if keeps_gain && self.current > current {
            return self;
        }
        if (self.minimum, self.maximum, self.is_open) == (start.minimum, start.maximum, start.is_open) {
            return start;
        }
        Self { current: if self.is_open { current } else { current.min(self.maximum) }, ..self }
    }
}

impl State {
    /// Puts an actor last on the field. Its tags are still to be counted.
    pub(crate) fn add_actor(&mut self, rules: &Rules, participant: &Participant, pools: &[Option<Pool>]) -> ActorId {
        let Participant { name, entity, side, controller } = *participant;
        let id = self.new_actor(rules, Actor::new(name, Some(entity), side, controller));
        self.set_numbers(id, pools, &rules.entities[entity].stats);
        if self.has_several_heroes() {
            let heroes = &rules.runs[self.head.run].heroes;
            let hero = heroes.get(id.index()).or_else(|| heroes.iter().find(|hero| hero.participant.side == side));
            self[id].seat = SeatId(hero.map_or(0, |hero| hero.seat));
        }
        self.lineup.push(id);
        id
    }

    pub(crate) fn set_numbers(&mut self, actor: ActorId, pools: &[Option<Pool>], stats: &[Option<Magnitude>]) {
        self.pools[actor.index() * pools.len()..][..pools.len()].copy_from_slice(pools);
        self.stats[actor.index() * stats.len()..][..stats.len()].copy_from_slice(stats);
    }

    /// An actor that has no entity, resource or stat, and is not in the line-up.
    pub(crate) fn add_blank_actor(&mut self, rules: &Rules, name: ActorName, side: SideId) -> ActorId {
        self.new_actor(rules, Actor::new(name, None, side, Controller::Hero))
    }

    /// An actor off the field, with every resource at its default, every stat at zero, and no status.
    pub(crate) fn add_stand_in(&mut self, rules: &Rules, side: SideId) -> ActorId {
        let id = self.new_actor(rules, Actor::new(ActorName::NOBODY, None, side, Controller::Ai));
        rules.resources.iter().for_each(|(resource, rule)| *self.pool_slot(id, resource) = Some(rule.default_pool));
        rules.names.stats.iter().for_each(|(stat, _)| *self.stat_slot(id, stat) = Some(Magnitude::ZERO));
        id
    }

    /// It has no resource or stat yet.
    fn new_actor(&mut self, rules: &Rules, actor: Actor) -> ActorId {
        if let Some(index) = self.actors.iter().position(|other| other.life == Life::Retired) {
            self.actors[index] = actor;
            return ActorId::from_index(index);
        }
        self.pools.resize(self.pools.len() + self.head.resources_per_actor, None);
        self.stats.resize(self.stats.len() + self.head.stats_per_actor, None);
        self.actors.push(actor);
        match self.tags.get_mut(self.actors.len() - 1) {
            Some(spare) => spare.clear(),
            None => self.tags.push(TagCounts::default()),
        }
        if !rules.tag_rules.is_empty() {
            self.timers.push(Default::default());
        }
        self.piles.resize_with(self.piles.len() + rules.zones.personal.len(), Vec::new);
        ActorId::from_index(self.actors.len() - 1)
    }

    /// Leaves the heroes alone, without what lasts only an encounter. What they have gained since the last one stays, for
    /// the next.
    pub(crate) fn clear_field(&mut self, rules: &Rules) {
        let has_fought = self.head.encounter.take().is_some();
        let heroes = usize::from(self.head.party.heroes);
        let is_hero = |actor: &ActorId| actor.index() < heroes;
        self.actors.truncate(heroes);
        self.actors.iter_mut().for_each(|hero| (hero.turns_left, hero.is_new) = (1, true));
        self.lineup.retain(is_hero);
        self.head.next_unit = 0;
        self.follow_turn();
        self.pools.truncate(heroes * self.head.resources_per_actor);
        self.stats.truncate(heroes * self.head.stats_per_actor);
        self.stat_bonuses.clear();
        self.piles.truncate(self.deck_piles(&rules.zones) + heroes * rules.zones.personal.len());
        self.counters.clear();
        if !self.card_edits.is_empty() && !rules.zones.personal.is_empty() {
            let piles = &self.piles;
            self.card_edits.retain(|edit| piles.iter().flatten().any(|card| card.id == edit.card));
        }
        let run = &rules.runs[self.head.run];
        let starts = run.heroes.iter().flat_map(|hero| hero.pools.iter().zip(hero.lasting.iter()));
        for (index, (pool, (start, (_, lasts)))) in self.pools.iter_mut().zip(starts).enumerate() {
            if !lasts {
                let between_fights = if has_fought { self.entry.pools.get(index).copied().flatten() } else { *pool };
                *pool = start.map(|start| between_fights.map_or(start, |kept| kept.renewed(start, !has_fought)));
            }
        }
        if has_fought && rules.has_bonuses {
            self.drop_pool_bonuses(rules);
        }
        (self.entry.leader, self.entry.fallen) = Default::default();
        self.entry.members.clear();
        self.entry.pools.clear();
        self.stats.iter_mut().zip(self.entry.stats.drain(..)).for_each(|(stat, entered)| *stat = entered);
        self.entry.attachments.clear();
        self.entry.lots.clear();
        self.entry.cards.clear();
        self.entry.card_edits.clear();
        self.channels.clear();
        self.timers.truncate(heroes);
        self.timers.iter_mut().for_each(|timers| timers.clear());
        self.attachments.retain_mut(|attachment| {
            attachment.source = attachment.source.filter(is_hero);
            let is_others = matches!(attachment.holder, Holder::Actor(actor) if !is_hero(&actor));
            !is_others && (!has_fought || rules.attachments[attachment.rule].store != Store::Status)
        });
        self.lots.retain_mut(|lot| {
            lot.source = lot.source.filter(is_hero);
            if let super::LotValue::Fixed(quantity) = &mut lot.value {
                // The next fight's actors take these numbers, and the stages were not run for them.
                let contexts = quantity.receipts.iter_mut().filter_map(|receipt| receipt.context.as_mut());
                contexts.filter(|context| **context >= heroes as u32).for_each(|context| *context |= DEPARTED);
            }
            self.attachments.iter().any(|attachment| attachment.id == lot.attachment)
        });
        if !self.value_changes.is_empty() {
            self.prune_value_changes(has_fought);
        }
        self.entry.value_changes.0.clear();
        self.keep_run_history(rules);
        self.entry.history.clear();
        self.heroes().for_each(|hero| self.recount_tags(rules, hero));
        if has_fought {
            self.summarise_cards(rules);
        }
        self.summarise_field(rules);
    }

    /// To be called on a clear field.
    pub(crate) fn note_entry(&mut self) {
        self.head.entry_edit = self.head.last_edit;
        self.entry.members.extend_from_slice(&self.deck.members);
        self.entry.pools.extend_from_slice(&self.pools);
        self.entry.stats.extend_from_slice(&self.stats);
        let fallen = self.heroes().filter(|hero| !self.is_alive(*hero)).map(|hero| 1 << hero.index());
        (self.entry.leader, self.entry.fallen) = (self.leader(), fallen.sum());
        self.entry.attachments.extend_from_slice(&self.attachments);
        self.entry.lots.extend_from_slice(&self.lots);
        self.entry.value_changes.0.extend_from_slice(&self.value_changes.0);
        self.entry.history.extend_from_slice(&self.history);
        self.note_entry_cards();
    }

    /// Revives the heroes as they entered. The field is still to be cleared.
    pub(crate) fn return_to_entry(&mut self) {
        self.pools.iter_mut().zip(&self.entry.pools).for_each(|(pool, entered)| *pool = *entered);
        self.attachments.clone_from(&self.entry.attachments);
        self.lots.clone_from(&self.entry.lots);
        self.value_changes.0.clone_from(&self.entry.value_changes.0);
        self.history.clone_from(&self.entry.history);
        self.return_entry_cards();
        self.head.encounter = None;
        self.head.leader = self.entry.leader;
        for hero in self.heroes().filter(|hero| self.entry.fallen >> hero.index() & 1 == 0).collect::<Actors>() {
            self[hero].life = Life::Alive;
        }
    }

    pub(crate) fn actor_ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len()).map(ActorId::from_index)
    }

    pub(crate) fn actor_named(&self, name: ActorName) -> Option<ActorId> {
        self.actors.iter().position(|actor| actor.name == name && actor.life != Life::Retired).map(ActorId::from_index)
    }

    pub(crate) fn name_of<'r>(&self, rules: &'r Rules, actor: ActorId) -> &'r crate::Name {
        &rules.names.actors[self[actor].name]
    }

    /// The fault of reading or changing a resource or a stat that the actor does not have.
    #[cold]
    pub(crate) fn lacks(&self, rules: &Rules, actor: ActorId, noun: &str, id: &str) -> crate::error::Fault {
        let actor = self.name_of(rules, actor);
        crate::error::fault(crate::ErrorCode::MissingValue, format_args!("`{actor}` has no {noun} `{id}`"))
    }

    #[inline]
    pub(crate) fn entity_of<'r>(&self, rules: &'r Rules, actor: ActorId) -> Option<&'r Entity> {
        self[actor].entity.map(|entity| &rules.entities[entity])
    }

    #[inline]
    pub(crate) fn is_alive(&self, actor: ActorId) -> bool {
        self[actor].is_alive()
    }

    #[inline]
    pub(crate) fn are_enemies(&self, a: ActorId, b: ActorId) -> bool {
        self[a].side != self[b].side
    }

    /// In their order on the field.
    #[inline]
    pub(crate) fn living(&self) -> impl Iterator<Item = ActorId> {
        self.lineup.iter().copied().filter(|actor| self.is_alive(*actor))
    }

    #[inline]
    pub(crate) fn living_enemies(&self, of: ActorId) -> impl Iterator<Item = ActorId> {
        self.living().filter(move |actor| self.are_enemies(of, *actor))
    }

    /// Its place among the living of its side. That of a unit or a slot is counted within its row.
    pub(crate) fn position(&self, actor: ActorId) -> usize {
        if let Some(Cell { slot: Some(slot), .. }) = self[actor].cell {
            return slot.into();
        }
        let earlier = self.lineup.iter().take_while(|other| **other != actor);
        earlier.filter(|other| self.is_alive(**other) && self.are_in_line(actor, **other)).count()
    }

    /// The living in the order of their turns: the side that goes first, then the others, each by position.
    #[inline]
    pub(crate) fn activation_order(&self, first_side: SideId) -> impl Iterator<Item = ActorId> {
        let first = self.living().filter(move |actor| self[*actor].side == first_side);
        first.chain(self.living().filter(move |actor| self[*actor].side != first_side))
    }

    /// The first in that order who has a turn left.
    #[inline]
    pub(crate) fn next_to_act(&self, first_side: SideId) -> Option<ActorId> {
        let mut of_other_side = None;
        for &id in &self.lineup {
            let actor = &self[id];
            if actor.turns_left > 0 && actor.is_alive() {
                if actor.side == first_side {
                    return Some(id);
                }
                of_other_side.get_or_insert(id);
            }
        }
        of_other_side
    }

    #[inline]
    pub(crate) fn pool(&self, actor: ActorId, resource: ResourceId) -> Option<&Pool> {
        self.pools[actor.index() * self.head.resources_per_actor + resource.index()].as_ref()
    }

    #[inline]
    pub(crate) fn pool_slot(&mut self, actor: ActorId, resource: ResourceId) -> &mut Option<Pool> {
        &mut self.pools[actor.index() * self.head.resources_per_actor + resource.index()]
    }

    /// The pool as it was when the actor joined the encounter.
    pub(crate) fn arrival_pool(&self, rules: &Rules, actor: ActorId, resource: ResourceId) -> Option<Pool> {
        match self.is_hero(actor) {
            true => *self.entry.pools.get(actor.index() * self.head.resources_per_actor + resource.index())?,
            false => self.entity_of(rules, actor)?.pools[resource.index()],
        }
    }

    /// With the changes to its value, which also give it to an actor that lacked it, and then its bonuses.
    #[inline]
    pub(crate) fn stat(&self, actor: ActorId, stat: StatId) -> Option<Magnitude> {
        let base = self.base_stat(actor, stat);
        let changed = if self.value_changes.is_empty() { base } else { self.changed_stat(actor, stat, base) };
        match self.stat_bonuses.get(actor.index() * self.head.stats_per_actor + stat.index()) {
            Some(bonus) if *bonus != 0.0 => Some(changed.unwrap_or_default() + *bonus),
            _ => changed,
        }
    }

    #[inline(never)]
    fn changed_stat(&self, actor: ActorId, stat: StatId, base: Option<Magnitude>) -> Option<Magnitude> {
        let key = super::ValueKey::Stat(actor, stat);
        if self.value_changes.of(key).is_empty() {
            base
        } else {
            Some(self.value_changes.applied_to(key, base.unwrap_or_default()))
        }
    }

    #[inline]
    pub(crate) fn base_stat(&self, actor: ActorId, stat: StatId) -> Option<Magnitude> {
        self.stats[actor.index() * self.head.stats_per_actor + stat.index()]
    }

    pub(crate) fn stat_slot(&mut self, actor: ActorId, stat: StatId) -> &mut Option<Magnitude> {
        &mut self.stats[actor.index() * self.head.stats_per_actor + stat.index()]
    }
}
