//! Stores and restores the state as a whole.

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
    pub(in crate::session) fn of(rules: &Rules, state: &State) -> Self {
        let (names, head) = (&rules.names, &state.head);
        let name = |actor: ActorId| state.name_of(rules, actor).clone();
        let attachment = |attachment| StoredAttachment::of(rules, state, attachment);
        let cards = state.piles.iter().zip(0..).flat_map(|(pile, index)| pile.iter().map(move |card| (index, *card)));
        let unseen = &state.progress.unseen;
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
            actors: state.actor_ids().map(|actor| StoredActor::of(rules, state, actor)).collect(),
            seats: state.lineup.iter().copied().map(name).collect(),
            attachments: state.attachments.iter().map(attachment).collect(),
            lots: state.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            entry_lots: state.entry.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            deck: store_deck(rules, state),
            history: store_history(rules, state, &state.history),
            entry_history: store_history(rules, state, &state.entry.history),
            value_changes: store_values(rules, state, &state.value_changes),
            entry_value_changes: store_values(rules, state, &state.entry.value_changes),
            entry_resources: spell_pools(rules, |id| *state.entry.pools.get(id.index())?),
            entry_stats: spell_stats(rules, |id| *state.entry.stats.get(id.index())?),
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

    pub(in crate::session) fn restore(&self, rules: &Rules) -> Result<State, Error> {
        let mut state = State::empty(rules, rules.names.runs.require("run", &self.run)?, 0);
        let head = &mut state.head;
        (head.streams, head.commands, head.last_attachment, head.last_card) =
            (self.streams, self.commands, self.last_attachment, self.last_card);
        (head.encounters, head.is_preparing) = (self.encounters, self.is_preparing);
        (head.last_edit, head.entry_edit) = (self.last_mark, self.entry_mark);
        ensure(
            self.last_attachment.max(self.last_card).max(self.last_mark) <= MAX_INSTANCE,
            "an instance number is out of range",
        )?;
        ensure((1..=MAX_ACTORS).contains(&self.actors.len()), "it has no actor, or too many")?;
        self.actors.iter().try_for_each(|actor| actor.add_to(rules, &mut state))?;
        let unseated = state.clone();
        let find = |id: &Name| Viewer { rules, state: &unseated }.find_actor(id);
        state.lineup = self.seats.iter().map(find).collect::<Result<_, _>>()?;
        let distinct_actors = state.lineup.iter().collect::<BTreeSet<_>>().len();
        ensure(
            distinct_actors == state.lineup.len() && distinct_actors == self.actors.len(),
            "its seats do not match its actors",
        )?;
        for (id, actor) in unseated.actor_ids().zip(&self.actors) {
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
            state.entry.pools = restore_pools(rules, &self.entry_resources)?;
            state.entry.stats = rules.names.stats.iter().map(|(_, name)| self.entry_stats.get(name).copied()).collect();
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
}
