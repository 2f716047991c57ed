//! Stores and restores the state as a whole.

use crate::state::Life;
use std::collections::BTreeSet;

use super::history::{restore_history, store_history};
use super::lots::StoredLot;
use super::parts::{restore_pools, spell_pools, spell_stats};
use super::piles::store_piles;
use super::run::{StoredProgress, restore_deck, store_deck};
use super::values::store_values;
use super::{StoredActor, StoredAttachment, StoredChannel, StoredCounter, StoredEncounter, StoredState, ensure};
use crate::compile::MAX_ACTORS;
use crate::rules::*;
use crate::state::*;
use crate::table::Id;
use crate::view::Viewer;
use crate::{Error, Name};

/// The highest instance number that a save may hold. No run gets this far, and later numbers still fit.
const MAX_INSTANCE: u32 = u32::MAX / 2;

impl StoredState {
    pub(crate) fn of(rules: &Rules, state: &State) -> Self {
        let (names, head) = (&rules.names, &state.head);
        let name = |actor: ActorId| state.name_of(rules, actor).clone();
        let attachment = |attachment| StoredAttachment::of(rules, state, attachment);
        let cards = state.piles.iter().zip(0..).flat_map(|(pile, index)| pile.iter().map(move |card| (index, *card)));
        let unseen = &state.progress.unseen;
        let is_retired = |actor: &ActorId| state[*actor].life == Life::Retired;
        let unless_first = |hero: ActorId| (hero != ActorId::FIRST_HERO).then(|| name(hero));
        let entered = |hero: ActorId| {
            let pools =
                spell_pools(rules, |id| *state.entry.pools.get(hero.index() * rules.resources.len() + id.index())?);
            (pools, spell_stats(rules, |id| *state.entry.stats.get(hero.index() * names.stats.len() + id.index())?))
        };
        let (entry_resources, entry_stats) = entered(ActorId::FIRST_HERO);
        Self {
            run: names.runs[head.run].clone(),
            streams: head.streams,
            commands: head.commands,
            encounters: head.encounters,
            is_preparing: head.is_preparing,
            last_attachment: head.last_attachment,
            last_card: head.last_card,
            last_mark: head.last_edit,
            entry_mark: head.entry_edit,
            encounter: head.encounter.map(|encounter| StoredEncounter::of(rules, state, encounter)),
            actors: state
                .actor_ids()
                .filter(|actor| !is_retired(actor))
                .map(|actor| StoredActor::of(rules, state, actor))
                .collect(),
            retired: state.actor_ids().filter(is_retired).map(|actor| actor.index() as u8).collect(),
            next_unit: head.next_unit,
            leader: unless_first(head.leader),
            entry_leader: unless_first(state.entry.leader),
            entry_fallen: state.entry.fallen,
            entry_heroes: state.heroes().skip(1).filter(|_| head.encounter.is_some()).map(entered).collect(),
            seats: state.lineup.iter().copied().map(name).collect(),
            attachments: state.attachments.iter().map(attachment).collect(),
            lots: state.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            entry_lots: state.entry.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            deck: store_deck(rules, state),
            history: store_history(rules, state, &state.history),
            entry_history: store_history(rules, state, &state.entry.history),
            value_changes: store_values(rules, state, &state.value_changes),
            entry_value_changes: store_values(rules, state, &state.entry.value_changes),
            entry_resources,
            entry_stats,
            entry_attachments: state.entry.attachments.iter().map(attachment).collect(),
            progress: StoredProgress::of(rules, &state.progress),
            piles: store_piles(rules, state, &cards.collect::<Vec<_>>(), &state.card_edits),
            entry_piles: store_piles(rules, state, &state.entry.cards, &state.entry.card_edits),
            unseen_drawn: unseen
                .drawn
                .iter()
                .map(|(card, pool)| (*card, pool.map(|pool| names.pools[pool].clone())))
                .collect(),
            unseen_destroyed: store_piles(rules, state, &unseen.destroyed, &[]),
            counters: state
                .counters
                .iter()
                .map(|&(key, value)| (StoredCounter::of(rules, state, key), value))
                .collect(),
            channels: state.channels.iter().map(|channel| StoredChannel::of(rules, state, channel)).collect(),
            timers: state.timers.clone(),
        }
    }

    pub(crate) fn restore(&self, rules: &Rules) -> Result<State, Error> {
        let mut state = State::empty(rules, Some(rules.names.runs.require("run", &self.run)?), 0);
        let head = &mut state.head;
        (head.streams, head.commands, head.last_attachment, head.last_card) =
            (self.streams, self.commands, self.last_attachment, self.last_card);
        (head.encounters, head.is_preparing) = (self.encounters, self.is_preparing);
        (head.last_edit, head.entry_edit) = (self.last_mark, self.entry_mark);
        ensure(
            self.last_attachment.max(self.last_card).max(self.last_mark) <= MAX_INSTANCE,
            "an instance number is out of range",
        )?;
        let ids = self.restore_actors(rules, &mut state)?;
        let unseated = state.clone();
        let find = |id: &Name| Viewer { rules, state: &unseated }.find_actor(id);
        state.lineup = self.seats.iter().map(find).collect::<Result<_, _>>()?;
        let distinct_actors = state.lineup.iter().collect::<BTreeSet<_>>().len();
        ensure(
            distinct_actors == state.lineup.len()
                && state.lineup.iter().all(|actor| !state.is_slot(*actor))
                && distinct_actors + state.slots().count() == self.actors.len(),
            "its seats do not match its actors",
        )?;
        let hero = |id: &Option<Name>| {
            let hero = id.as_ref().map_or(Ok(ActorId::FIRST_HERO), find)?;
            ensure(unseated.is_hero(hero), "its leader is no hero").map(|()| hero)
        };
        (state.head.leader, state.entry.leader, state.entry.fallen) =
            (hero(&self.leader)?, hero(&self.entry_leader)?, self.entry_fallen);
        state.head.next_unit = self.next_unit;
        for (id, actor) in ids.into_iter().zip(&self.actors) {
            state[id].master = actor.master.as_ref().map(find).transpose()?;
            ensure(state[id].master.is_some() || state[id].cell.is_none(), "a unit belongs to nobody")?;
            let Some((action, ai_move, target)) = &actor.intent else { continue };
            let (action, moves) =
                (rules.names.actions.require("action", action)?, state.ai_of(rules, id).map(|ai| &ai.moves));
            let is_own = |index: u32| {
                moves.and_then(|all| all.get(index as usize)).is_some_and(|candidate| candidate.action == action)
            };
            ensure(ai_move.is_none_or(is_own), "an intent is no move of its actor")?;
            state[id].ai.intent =
                Some(Intent { action, ai_move: *ai_move, target: target.as_ref().map(find).transpose()? });
        }
        state.head.encounter = self.encounter.as_ref().map(|encounter| encounter.restore(rules, find)).transpose()?;
        state.follow_turn();
        for (stored, attachments) in
            [(&self.attachments, &mut state.attachments), (&self.entry_attachments, &mut state.entry.attachments)]
        {
            *attachments = stored.iter().map(|attachment| attachment.restore(rules, find)).collect::<Result<_, _>>()?;
            let ages = || [0].into_iter().chain(attachments.iter().map(|attachment| attachment.id));
            ensure(
                ages().is_sorted_by(|a, b| a < b) && ages().all(|id| id <= self.last_attachment),
                "its status instances are out of order",
            )?;
        }
        if self.encounter.is_some() {
            ensure(
                self.entry_heroes.len() + 1 == state.heroes().count(),
                "it does not say how each hero entered the fight",
            )?;
            let others = self.entry_heroes.iter().map(|(pools, stats)| (pools, stats));
            for (pools, stats) in [(&self.entry_resources, &self.entry_stats)].into_iter().chain(others) {
                state.entry.pools.extend(restore_pools(rules, pools)?);
                state.entry.stats.extend(rules.names.stats.iter().map(|(_, name)| stats.get(name).copied()));
            }
        }
        for (stored, lots) in [(&self.lots, &mut state.lots), (&self.entry_lots, &mut state.entry.lots)] {
            *lots = stored.iter().map(|lot| lot.restore(rules, find)).collect::<Result<_, _>>()?;
        }
        state.value_changes = self.restore_values(rules, &self.value_changes, find)?;
        state.entry.value_changes = self.restore_values(rules, &self.entry_value_changes, find)?;
        state.history = restore_history(rules, &self.history, find)?;
        state.entry.history = restore_history(rules, &self.entry_history, find)?;
        restore_deck(&self.deck, rules, &mut state)?;
        state.progress = self.progress.restore(rules, state.head.run)?.into();
        ensure(state.has_sound_journey(rules), "the course lacks the way that the run has come")?;
        self.restore_cards(rules, &mut state, find)?;
        for (key, value) in &self.counters {
            ensure(
                (1..u32::MAX).contains(value) || matches!(key, StoredCounter::Cooldown { .. }) && *value > 0,
                "a counter is out of range",
            )?;
            state.counters.push((key.restore(rules, find)?, *value));
        }
        state.channels = self.channels.iter().map(|channel| channel.restore(rules, find)).collect::<Result<_, _>>()?;
        state.timers.iter_mut().zip(&self.timers).for_each(|(timers, stored)| timers.clone_from(stored));

        state.actor_ids().for_each(|actor| state.recount_tags(rules, actor));
        state.summarise(rules);
        Ok(state)
    }

    /// Gives the id that each has.
    fn restore_actors(&self, rules: &Rules, state: &mut State) -> Result<Vec<ActorId>, Error> {
        let (count, heroes) = (self.actors.len() + self.retired.len(), state.heroes().count());
        ensure(self.actors.len() >= heroes && count <= MAX_ACTORS, "it has no actor, or too many")?;
        let is_free = |index: &usize| *index >= heroes && self.retired.contains(&(*index as u8));
        ensure((0..count).filter(is_free).count() == self.retired.len(), "its retired actors are out of range")?;
        let (mut stored, mut ids) = (self.actors.iter(), Vec::new());
        for index in 0..count {
            match (!is_free(&index)).then(|| stored.next()).flatten() {
                Some(actor) => ids.push(actor.add_to(rules, state)?),
                None => _ = state.add_blank_actor(rules, crate::rules::ActorName::NOBODY, crate::rules::SideId::PLAYER),
            }
        }
        // Only now, since a new actor would take such a place.
        (0..count).filter(is_free).for_each(|index| state[ActorId::from_index(index)] = crate::state::Actor::retired());
        Ok(ids)
    }
}
