//! Where units and slots stand, and whose they are.

use super::Writer;
use crate::Magnitude;
use crate::definitions::{Controller, On};
use crate::execute::Observer;
use crate::query::Occurrence;
use crate::record::EventKind;
use crate::rules::ResourceId;
use crate::rules::{Cell, EntityId, Participant, SideId};
use crate::state::{ActorId, Actors, Life};

/// With more actors than this, the fallen summons are forgotten as units always are.
const CROWD: usize = 128;

impl<O: Observer> Writer<'_, O> {
    pub(crate) fn free_cell(&self, side: SideId, row: u8, wanted: usize) -> Option<Cell> {
        let rule = self.rules.mode.board.as_ref()?.rows.get(usize::from(row))?;
        self.state.free_cell(side, (row, rule), wanted)
    }

    /// Gives each side on the field its slots, which belong to the first of that side.
    pub(super) fn lay_out_board(&mut self) {
        let Some(board) = &self.rules.mode.board else { return };
        let mut firsts = Actors::new();
        for actor in self.state.living() {
            firsts.extend(firsts.iter().all(|first| self.state.are_enemies(*first, actor)).then_some(actor));
        }
        for master in firsts {
            let side = self.state[master].side;
            for &(name, cell) in &board.slots[side] {
                let slot = self.state.add_blank_actor(self.rules, name, side);
                (self.state[slot].master, self.state[slot].cell) = (Some(master), Some(cell));
            }
        }
    }

    /// Puts a unit on the board, without telling anyone. None if the state holds no more actors.
    pub(crate) fn add_unit(
        &mut self,
        entity: EntityId,
        (master, cell, position): (ActorId, Cell, Option<usize>),
        acts_this_round: bool,
    ) -> Option<ActorId> {
        let names = &self.rules.mode.board.as_ref().filter(|_| self.state.has_room_for_actor())?.unit_names;
        let turns = (0..names.len()).map(|turn| (usize::from(self.state.head.next_unit) + turn) % names.len());
        let index = turns.into_iter().find(|index| self.state.actor_named(names[*index]).is_none())?;
        self.state.head.next_unit = index as u16 + 1;
        let (rule, side) = (&self.rules.entities[entity], self.state[master].side);
        let controller = if rule.ai.is_some() { Controller::Ai } else { Controller::Hero };
        let unit = self.add_actor(&Participant { name: names[index], entity, side, controller }, &rule.pools);
        self.state[unit].master = Some(master);
        self.state[unit].turns_left &= u16::from(acts_this_round);
        self.place(unit, cell, position);
        Some(unit)
    }

    /// In a row without slots it goes before the unit at `position`, or else to the right end.
    fn place(&mut self, unit: ActorId, cell: Cell, position: Option<usize>) {
        let state = &mut *self.state;
        state.lineup.retain(|other| *other != unit);
        let side = state[unit].side;
        let ahead_of =
            position.filter(|_| cell.slot.is_none()).and_then(|position| state.units_in(side, cell.row).nth(position));
        let is_later = |other: &ActorId| {
            Some(*other) == ahead_of || (state[*other].side == side && state[*other].cell > Some(cell))
        };
        let after_allies = || {
            state
                .lineup
                .iter()
                .rposition(|other| state[*other].side == side)
                .map_or(state.lineup.len(), |last| last + 1)
        };
        let index = state.lineup.iter().position(is_later).unwrap_or_else(after_allies);
        state.lineup.insert(index, unit);
        (state[unit].cell, state.head.in_play.are_auras_due) = (Some(cell), true);
    }

    /// Takes the very place of a unit that has fallen, which keeps the order among others that fell with it.
    pub(crate) fn stand_beside(&mut self, unit: ActorId, fallen: ActorId) {
        let lineup = &mut self.state.lineup;
        if let [Some(from), Some(to)] = [unit, fallen].map(|actor| lineup.iter().position(|other| *other == actor)) {
            lineup.remove(from);
            lineup.insert(to, unit);
        }
    }

    pub(crate) fn link_card(&mut self, unit: ActorId, card: u32) {
        self.state[unit].card = card;
    }

    /// Lets triggers know of an actor who has joined the fight.
    pub(crate) fn announce_arrival(&mut self, actor: ActorId) {
        if self.is_awaited(On::Summoned, None, actor) {
            let tags = self.state.tags_of(actor).mask().clone();
            self.raise(On::Summoned, actor, &Occurrence::between(self.state.master_of(actor), actor), &tags);
        }
    }

    /// Within its row it changes places with a unit that has the slot. It goes to another only if there is room.
    pub(crate) fn move_unit(&mut self, unit: ActorId, row: Option<u8>, position: usize) {
        let (side, before) = (self.state[unit].side, (self.state[unit].cell, self.state.position(unit)));
        let (Some(from), Some(board)) = (before.0, &self.rules.mode.board) else { return };
        let last = usize::from(board.rows[usize::from(from.row)].size) - 1;
        let to = match row.filter(|row| *row != from.row) {
            Some(row) => self.free_cell(side, row, position),
            None => Some(Cell { slot: from.slot.map(|_| position.min(last) as u8), ..from }),
        };
        let Some(to) = to else { return };
        if let Some(other) = self.state.occupant(side, to).filter(|other| to.slot.is_some() && *other != unit) {
            self.place(other, from, None);
        }
        self.place(unit, to, Some(position));
        if (self.state[unit].cell, self.state.position(unit)) != before {
            self.emit(|writer| EventKind::ActorMoved {
                actor: writer.name(unit),
                seats: writer.names(&writer.state.lineup),
            });
        }
    }

    /// Makes the unit one of this entity, with none of its statuses, and tells only of their going.
    pub(crate) fn transform(&mut self, unit: ActorId, entity: EntityId) {
        let (rule, was_muted) = (&self.rules.entities[entity], std::mem::replace(&mut self.is_muted, true));
        let held = self.state.attachments.iter().filter(|held| held.holder == crate::state::Holder::Actor(unit));
        let instances: Vec<u32> = held.map(|held| held.id).collect();
        self.lessen_each(&instances, None, unit);
        self.is_muted = was_muted;
        self.drop_channels(unit);
        self.state.strip(unit);
        let controller = if rule.ai.is_some() { Controller::Ai } else { Controller::Hero };
        let actor = &mut self.state[unit];
        (actor.entity, actor.controller, actor.ai, actor.life) =
            (Some(entity), controller, Default::default(), Life::Alive);
        actor.is_new = true;
        actor.turns_left *= u16::from(controller == Controller::Ai);
        self.state.set_numbers(unit, &rule.pools, &rule.stats);
        self.state.recount_tags(self.rules, unit);
    }

    /// Gives a face-down unit its own entity. It stays the same unit, so this gives how far each pool's amount and maximum
    /// had come from their start, for [`Self::keep_changes`].
    pub(crate) fn turn_face_up(&mut self, unit: ActorId, entity: EntityId) -> Vec<(ResourceId, [Magnitude; 2])> {
        let (rules, rule) = (self.rules, &self.rules.entities[entity]);
        let Some(old) = self.state.entity_of(rules, unit) else { return Vec::new() };
        let is_innate = |held: &&crate::state::Attachment| {
            held.holder == crate::state::Holder::Actor(unit)
                && old.statuses.iter().any(|(status, _)| *status == held.rule)
        };
        let innate: Vec<u32> = self.state.attachments.iter().filter(is_innate).map(|held| held.id).collect();
        self.lessen_each(&innate, None, unit);
        let changes = rules.resources.iter().zip(&old.pools[..]).filter_map(|((id, _), start)| {
            let (now, start) = (self.state.pool(unit, id)?, start.as_ref()?);
            Some((id, [now.current - start.current, now.maximum - start.maximum]))
        });
        let changes = changes.collect();
        let actor = &mut self.state[unit];
        (actor.entity, actor.ai) = (Some(entity), Default::default());
        actor.controller = if rule.ai.is_some() { Controller::Ai } else { Controller::Hero };
        actor.turns_left *= u16::from(rule.ai.is_some());
        self.state.set_numbers(unit, &rule.pools, &rule.stats);
        self.state.recount_tags(rules, unit);
        changes
    }

    pub(crate) fn keep_changes(&mut self, unit: ActorId, changes: &[(ResourceId, [Magnitude; 2])]) {
        for &(id, [current, maximum]) in changes {
            if let Some(pool) = self.state.pool_slot(unit, id) {
                (pool.current, pool.maximum) = ((pool.current + current).max(pool.minimum), pool.maximum + maximum);
            }
        }
    }

    /// Makes the unit another's, to whom it is new.
    pub(crate) fn hand_over(&mut self, unit: ActorId, master: ActorId, cell: Cell) {
        (self.state[unit].master, self.state[unit].side) = (Some(master), self.state[master].side);
        self.state[unit].is_new = true;
        self.place(unit, cell, None);
        self.tell_of_unit(unit, "controlled");
        self.update_tags(unit, master);
    }

    /// As its hero's turn begins.
    #[inline]
    pub(crate) fn begin_units_turn(&mut self, unit: ActorId) {
        self.state[unit].is_new = false;
    }

    pub(crate) fn tell_of_unit(&mut self, unit: ActorId, change: &'static str) {
        self.emit(|writer| EventKind::ActorChanged {
            actor: writer.state.actor_ref(writer.rules, unit),
            change,
            seats: writer.names(&writer.state.lineup),
        });
    }

    /// Forgets who has fallen or left: the units as a command begins, and in a crowd all summons. No rule is running.
    #[inline(always)]
    pub(crate) fn retire_fallen(&mut self, is_new_command: bool) {
        if (is_new_command && self.state.head.in_play.has_fallen_units) || self.state.lineup.len() > CROWD {
            self.retire_each();
        }
    }

    #[inline(never)]
    fn retire_each(&mut self) {
        let (rules, state) = (self.rules, &*self.state);
        let Some(fight) = state.fight() else { return };
        // Formulas can name the encounter's own actors.
        let is_summon = |actor: ActorId| {
            !state.is_hero(actor)
                && rules.encounters[fight.rule].participants.iter().all(|entrant| entrant.name != state[actor].name)
                && state.actors.iter().all(|other| other.master != Some(actor))
        };
        let is_due = |actor: &ActorId| state.is_unit(*actor) || (state.lineup.len() > CROWD && is_summon(*actor));
        let fallen: Actors = state
            .lineup
            .iter()
            .copied()
            .filter(|actor| !state.is_alive(*actor) && *actor != fight.active)
            .filter(is_due)
            .collect();
        self.state.head.in_play.has_fallen_units = !state.is_alive(fight.active);
        fallen.into_iter().for_each(|actor| self.state.retire(rules, actor));
    }
}
