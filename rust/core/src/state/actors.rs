//! Actors, their order on the field, resources and stats.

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
    pub(crate) const RUN_OWNER: Self = Self(0);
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
    /// None for a stand-in.
    pub entity: Option<EntityId>,
    pub side: SideId,
    pub controller: Controller,
    pub life: Life,
    /// In this round.
    pub turns_left: u16,
    /// Its first turn of the encounter is still to come.
    pub is_new: bool,
    pub ai: AiMemory,
    /// Part of the summary of what is in play: the hooks of what it alone bears.
    #[serde(skip)]
    pub hooks: Hooks,
}

impl Actor {
    #[inline(always)]
    pub(crate) fn is_alive(&self) -> bool {
        matches!(self.life, Life::Alive | Life::Falling)
    }

    fn new(name: ActorName, entity: Option<EntityId>, side: SideId, controller: Controller) -> Self {
        Self {
            name,
            entity,
            side,
            controller,
            life: Life::Alive,
            turns_left: 1,
            is_new: true,
            ai: AiMemory::default(),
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
        self.pools.extend_from_slice(pools);
        self.stats.extend_from_slice(&rules.entities[entity].stats);
        let id = self.push_actor(rules, Actor::new(name, Some(entity), side, controller));
        self.lineup.push(id);
        id
    }

    /// An actor off the field, with every resource at its default, every stat at zero, and no status.
    pub(crate) fn add_stand_in(&mut self, rules: &Rules, side: SideId) -> ActorId {
        self.pools.extend(rules.resources.iter().map(|(_, resource)| Some(resource.default_pool)));
        self.stats.extend(std::iter::repeat_n(Some(Magnitude::ZERO), self.head.stats_per_actor));
        self.push_actor(rules, Actor::new(ActorName::NOBODY, None, side, Controller::Ai))
    }

    fn push_actor(&mut self, rules: &Rules, actor: Actor) -> ActorId {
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

    /// Leaves the player alone, without what lasts only an encounter. What it has gained since the last one stays, for
    /// the next.
    pub(crate) fn clear_field(&mut self, rules: &Rules) {
        let has_fought = self.head.encounter.take().is_some();
        self.actors.truncate(1);
        self.actors.iter_mut().for_each(|player| (player.turns_left, player.is_new) = (1, true));

        self.lineup.retain(|other| *other == ActorId::RUN_OWNER);
        self.pools.truncate(self.head.resources_per_actor);
        self.stats.truncate(self.head.stats_per_actor);
        self.piles.truncate(rules.zones.shared.len() + rules.zones.personal.len());
        self.counters.clear();
        if !self.card_edits.is_empty() && !rules.zones.personal.is_empty() {
            let piles = &self.piles;
            self.card_edits.retain(|edit| piles.iter().flatten().any(|card| card.id == edit.card));
        }
        let run = &rules.runs[self.head.run];
        for (index, (pool, start)) in self.pools.iter_mut().zip(&run.pools).enumerate() {
            if !run.lasting[ResourceId::from_index(index)] {
                let between_fights = if has_fought { self.entry.pools.get(index).copied().flatten() } else { *pool };
                *pool = start.map(|start| between_fights.map_or(start, |kept| kept.renewed(start, !has_fought)));
            }
        }
        self.entry.members.clear();
        self.entry.pools.clear();
        self.stats.iter_mut().zip(self.entry.stats.drain(..)).for_each(|(stat, entered)| *stat = entered);
        self.entry.attachments.clear();
        self.entry.lots.clear();
        self.entry.cards.clear();
        self.entry.card_edits.clear();
        self.channels.clear();
        self.timers.truncate(1);
        self.timers.iter_mut().for_each(|timers| timers.clear());
        self.attachments.retain_mut(|attachment| {
            attachment.source = attachment.source.filter(|source| *source == ActorId::RUN_OWNER);
            let is_others = matches!(attachment.holder, Holder::Actor(actor) if actor != ActorId::RUN_OWNER);
            !is_others && (!has_fought || rules.attachments[attachment.rule].store != Store::Status)
        });
        self.lots.retain_mut(|lot| {
            lot.source = lot.source.filter(|source| *source == ActorId::RUN_OWNER);
            if let super::LotValue::Fixed(quantity) = &mut lot.value {
                // The next fight's actors take these numbers, and the stages were not run for them.
                let contexts = quantity.receipts.iter_mut().filter_map(|receipt| receipt.context.as_mut());
                contexts.filter(|context| **context != 0).for_each(|context| *context |= DEPARTED);
            }
            self.attachments.iter().any(|attachment| attachment.id == lot.attachment)
        });
        if !self.value_changes.is_empty() {
            self.prune_value_changes(has_fought);
        }
        self.entry.value_changes.0.clear();
        self.keep_run_history(rules);
        self.entry.history.clear();
        self.recount_tags(rules, ActorId::RUN_OWNER);
        if has_fought {
            self.summarise_cards(rules);
        }
        self.summarise_field(rules);
    }

    /// To be called on a clear field.
    pub(crate) fn note_entry(&mut self) {
        self.head.entry_edit = self.head.last_edit;
        self.entry.members.extend_from_slice(&self.deck.members);
        self.entry.pools.extend_from_slice(&self.pools[..self.head.resources_per_actor]);
        self.entry.stats.extend_from_slice(&self.stats[..self.head.stats_per_actor]);
        self.entry.attachments.extend_from_slice(&self.attachments);
        self.entry.lots.extend_from_slice(&self.lots);
        self.entry.value_changes.0.extend_from_slice(&self.value_changes.0);
        self.entry.history.extend_from_slice(&self.history);
        self.note_entry_cards();
    }

    /// Revives the player as it entered. The field is still to be cleared.
    pub(crate) fn return_to_entry(&mut self) {
        self.pools.iter_mut().zip(&self.entry.pools).for_each(|(pool, entered)| *pool = *entered);
        self.attachments.clone_from(&self.entry.attachments);
        self.lots.clone_from(&self.entry.lots);
        self.value_changes.0.clone_from(&self.entry.value_changes.0);
        self.history.clone_from(&self.entry.history);
        self.return_entry_cards();
        self.head.encounter = None;
        self[ActorId::RUN_OWNER].life = Life::Alive;
    }

    pub(crate) fn actor_ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len()).map(ActorId::from_index)
    }

    pub(crate) fn actor_named(&self, name: ActorName) -> Option<ActorId> {
        self.actors.iter().position(|actor| actor.name == name).map(ActorId::from_index)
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

    /// Its place among the living of its side.
    pub(crate) fn position(&self, actor: ActorId) -> usize {
        let earlier = self.lineup.iter().take_while(|other| **other != actor);
        earlier.filter(|other| self.is_alive(**other) && !self.are_enemies(actor, **other)).count()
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
        let pools = if actor == ActorId::RUN_OWNER { &self.entry.pools } else { &self.entity_of(rules, actor)?.pools };
        *pools.get(resource.index())?
    }

    /// With the changes to its value, which also give it to an actor that lacked it.
    #[inline]
    pub(crate) fn stat(&self, actor: ActorId, stat: StatId) -> Option<Magnitude> {
        let (base, key) = (self.base_stat(actor, stat), super::ValueKey::Stat(actor, stat));
        match self.value_changes.is_empty() || self.value_changes.of(key).is_empty() {
            true => base,
            false => Some(self.value_changes.applied_to(key, base.unwrap_or_default())),
        }
    }

    pub(crate) fn base_stat(&self, actor: ActorId, stat: StatId) -> Option<Magnitude> {
        self.stats[actor.index() * self.head.stats_per_actor + stat.index()]
    }

    pub(crate) fn stat_slot(&mut self, actor: ActorId, stat: StatId) -> &mut Option<Magnitude> {
        &mut self.stats[actor.index() * self.head.stats_per_actor + stat.index()]
    }
}
