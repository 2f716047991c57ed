//! How units come, change and go, and what becomes of their cards.

use crate::Magnitude;
use crate::compile::MAX_ACTORS;
use crate::definitions::SlotKind;
use crate::error::fail;
use crate::execute::choice::ChoiceKind;
use crate::execute::halt::ExecResult;
use crate::execute::writer::MoveCause;
use crate::execute::zones::FlowCall;
use crate::execute::{Executor, Observer};
use crate::message;
use crate::query::Occurrence;
use crate::rules::*;
use crate::state::Life;
use crate::state::{ActorId, Card};
use crate::table::Id;

/// A unit that is about to arrive.
pub(super) struct UnitArrival<'c> {
    pub entity: EntityId,
    pub row: u8,
    /// It joins this actor's side. If that is a slot or a unit of its row, it stands there or as near as it can.
    pub beside: ActorId,
    pub position: Option<u32>,
    pub card: Option<&'c Card>,
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Makes the card's sacrifice, and brings its unit. Gives the targets of its effects, and the unit, which is their source.
    #[inline(never)]
    pub(crate) fn play_onto_board<'t>(
        &mut self,
        (action, play): (&'a Action, &'a BoardPlay),
        card: &Card,
        (actor, targets): (&'t ActorId, &'t [ActorId]),
    ) -> ExecResult<(&'t [ActorId], Option<ActorId>)> {
        let (first_reaction, mut beside, mut unit) = (self.writer.reactions().len(), *actor, None);
        if let Some(sacrifice) = &play.sacrifice {
            beside = self.sacrifice(*actor, (action, sacrifice))?.unwrap_or(beside);
        }
        if let Some((entity, row)) = play.unit {
            let slot = targets
                .first()
                .copied()
                .filter(|target| self.state().is_slot(*target) && !self.state().are_enemies(*actor, *target));
            let slot = if slot.is_none() && beside == *actor { self.choose_slot(*actor, row)? } else { slot };
            let arrival = UnitArrival { entity, row, beside: slot.unwrap_or(beside), position: None, card: Some(card) };
            unit = Some(self.summon_unit(&arrival, false)?.unwrap_or(*actor));
        }
        self.update_auras()?;
        self.react(first_reaction)?;
        Ok((if play.takes_slot { std::slice::from_ref(actor) } else { targets }, unit))
    }

    /// Gives one of the fallen, whose place the card's unit takes. On a full row, that one is chosen first.
    fn sacrifice(
        &mut self,
        actor: ActorId,
        (action, sacrifice): (&'a Action, &Sacrifice),
    ) -> ExecResult<Option<ActorId>> {
        let row = action.board.as_ref().and_then(|play| play.unit).map(|(_, row)| row);
        let (mut left, mut fallen) = (self.reader().victims(actor, sacrifice)?, crate::state::Actors::new());
        let is_in_row = |executor: &Self, unit: ActorId| executor.state()[unit].cell.map(|cell| cell.row) == row;
        let is_full = row.is_some_and(|row| self.writer.free_cell(self.state()[actor].side, row, 0).is_none());
        if is_full && !left.iter().all(|unit| is_in_row(self, *unit)) {
            let of_row: Vec<_> = left.iter().copied().filter(|unit| is_in_row(self, *unit)).collect();
            fallen = self.choose_actors(actor, (&of_row, 1), message::SACRIFICE)?;
            left.retain(|unit| !fallen.contains(unit));
        }
        fallen.extend(self.choose_actors(actor, (&left, sacrifice.count - fallen.len()), message::SACRIFICE)?);
        fallen.iter().try_for_each(|unit| self.defeat(&Occurrence::between(actor, *unit)))?;
        Ok(fallen.into_iter().find(|unit| is_in_row(self, *unit)))
    }

    /// For a card whose target is not its slot. None unless the row has an empty one.
    #[inline]
    fn choose_slot(&mut self, actor: ActorId, row: u8) -> ExecResult<Option<ActorId>> {
        if !self.rules.mode.board.as_ref().is_some_and(|board| board.rows[usize::from(row)].has_slots) {
            return Ok(None);
        }
        let mut slots = self.reader().slots_of_kind((SlotKind::Empty, Some(row)));
        slots.retain(|slot| !self.state().are_enemies(actor, *slot));
        Ok(self.choose_actors(actor, (&slots, 1), message::CHOOSE_SLOT)?.first().copied())
    }

    fn choose_actors(
        &mut self,
        actor: ActorId,
        (units, count): (&[ActorId], usize),
        prompt: &str,
    ) -> ExecResult<crate::state::Actors> {
        if units.len() <= count {
            return Ok(units.into());
        }
        let mut choice = self.new_choice(ChoiceKind::Targets, actor, Some(&prompt.into()));
        choice.candidates.extend(units.iter().map(|unit| unit.index() as u32));
        choice.labels.extend(units.iter().map(|unit| self.writer.name(*unit)));
        self.choose(choice, count..=count)?;
        Ok(self.work.choice.picked.iter().map(|unit| ActorId::from_index(*unit as usize)).collect())
    }

    /// For a scenario: a unit with its card, as if that had been played.
    pub(crate) fn stage_unit(&mut self, master: ActorId, entity: EntityId) -> ExecResult {
        let (Some(board), Some(Unit { card, row, .. })) = (&self.rules.mode.board, &self.rules.entities[entity].unit)
        else {
            return Ok(());
        };
        let Some(unit) =
            self.summon_unit(&UnitArrival { entity, row: *row, beside: master, position: None, card: None }, true)?
        else {
            fail!(LimitExceeded, "the row has no room for `{}`", self.rules.names.entities[entity])
        };
        self.give_card(unit, *card, board)
    }

    /// Makes a card for a unit that has none, for the rest of the fight.
    fn give_card(&mut self, unit: ActorId, card: CardRuleId, board: &Board) -> ExecResult {
        let Some(zone) = self.rules.zones.destination(board.unit_flow) else { return Ok(()) };
        let to = self.state().pile(&self.rules.zones, zone, self.state().master_of(unit));
        let lifetime = CardLifetime::Until(EngineBoundary::EncounterEnded.id());
        self.create_cards([card.into()].into_iter(), (&to.into(), lifetime), &MoveCause::ENGINE)?;
        self.writer.link_card(unit, self.state().head.last_card);
        Ok(())
    }

    /// None if its row is full.
    pub(super) fn summon_unit(&mut self, arrival: &UnitArrival, acts_this_round: bool) -> ExecResult<Option<ActorId>> {
        let &UnitArrival { entity, row, beside, position, card } = arrival;
        let state = self.state();
        let near = state[beside]
            .cell
            .filter(|cell| cell.row == row)
            .map(|cell| state.position(beside) + usize::from(cell.slot.is_none() && state.is_alive(beside)));
        let (wanted, master) = (position.map(|position| position as usize).or(near), state.master_of(beside));
        let Some(cell) = self.writer.free_cell(state[beside].side, row, wanted.unwrap_or(0)) else { return Ok(None) };
        // A slot belongs to a whole side, and the card to one of its heroes.
        let master = card.filter(|_| state.is_slot(beside)).and_then(|card| self.player_of(card)).unwrap_or(master);
        let acts_this_round = acts_this_round || !self.frame.is_in_turn;
        let Some(unit) = self.writer.add_unit(entity, (master, cell, wanted), acts_this_round) else {
            fail!(LimitExceeded, "an encounter has at most {MAX_ACTORS} actors at a time")
        };
        if position.is_none() && cell.slot.is_none() && near.is_some() && !self.state().is_alive(beside) {
            self.writer.stand_beside(unit, beside);
        }
        self.work_out_actor(unit)?;
        // A copy of a card's effects makes a unit that has no card.
        let is_own = |card: &&Card| self.work.memory.being_played.iter().any(|(played, _)| *played == card.id);
        self.writer.link_card(unit, card.filter(is_own).map_or(0, |card| card.id));
        card.into_iter().try_for_each(|card| self.take_numbers_of(card, unit))?;
        self.writer.tell_of_summon(unit);
        self.attach_innate_statuses(unit)?;
        self.writer.announce_arrival(unit);
        self.replace_intent(unit, None).map(|()| Some(unit))
    }

    fn player_of(&self, card: &Card) -> Option<ActorId> {
        self.state().find_card(self.rules, card.id)?.pile.owner
    }

    /// Gives the unit the numbers that upgrades and effects have made of its card's values.
    fn take_numbers_of(&mut self, card: &Card, unit: ActorId) -> ExecResult {
        let rule = self.state().entity_of(self.rules, unit).and_then(|entity| entity.unit.as_ref());
        let is_changed = card.variant != card.rule.into() || !self.state().value_changes.is_empty();
        for &(name, number) in
            rule.filter(|rule| is_changed && rule.card == card.rule).into_iter().flat_map(|rule| &rule.numbers)
        {
            let value = self.reader().value_of_card(card, name)?;
            self.writer.prepare_actor(unit, |state| match number {
                EntityNumber::Stat(stat) => *state.stat_slot(unit, stat) = Some(value),
                EntityNumber::Resource(id) => {
                    let resource = &self.rules.resources[id];
                    // It would otherwise stand with nothing left, since only a change makes an actor fall.
                    let least = resource.default_pool.minimum + Magnitude::from(resource.can_defeat);
                    *state.pool_slot(unit, id) = Some(resource.pool_of(value.max(least)));
                }
            });
        }
        Ok(())
    }

    /// Sends on the card of a unit that has fallen or left. One that had none gets one, if an effect names the flow.
    #[inline]
    pub(crate) fn release_card(&mut self, unit: ActorId, flow: Option<FlowId>) -> ExecResult {
        let Some(board) = self.rules.mode.board.as_ref().filter(|_| self.state().is_unit(unit)) else { return Ok(()) };
        let rule = self.state().entity_of(self.rules, unit).and_then(|entity| entity.unit.as_ref());
        if let (0, Some(_), Some(rule)) = (self.state()[unit].card, flow, rule) {
            self.give_card(unit, rule.card, board)?;
        }
        let (card, master) = (self.state()[unit].card, self.state().master_of(unit));
        // Another effect may have taken the card since, or made a new unit of it.
        let (zones, state) = (&self.rules.zones, self.state());
        let usual = zones.destination(board.unit_flow).and_then(|zone| state.own_pile(zones, zone, master));
        let spot = usual.and_then(|pile| state.find_in(pile, card));
        let Some(spot) = spot.or_else(|| (card != 0).then(|| state.find_card(self.rules, card)).flatten()) else {
            return Ok(());
        };
        let call =
            FlowCall { instances: Some(&[card]), likely_pile: Some(spot.pile), ..FlowCall::new(master, unit, None) };
        self.start_flow(flow.unwrap_or(board.fallen_flow), &call)
    }

    /// Without an entity, a face-down unit becomes that of its own card.
    pub(super) fn transform_unit(&mut self, unit: ActorId, entity: Option<EntityId>) -> ExecResult {
        let (rules, state) = (self.rules, self.state());
        let Some(board) = rules.mode.board.as_ref().filter(|_| state.is_unit(unit) && state.is_alive(unit)) else {
            return Ok(());
        };
        let spot = state.find_card(rules, state[unit].card);
        let card = spot
            .filter(|_| entity.is_none() && state[unit].entity == board.face_down_unit)
            .map(|spot| *state.card(spot));
        if entity.is_none() && state[unit].entity == board.face_down_unit {
            // What it really is may be a secret.
            self.writer.space.knowledge.note_secret_read();
        }
        let of_card = card.and_then(|card| rules.names.entities.id(&rules.names.cards[card.rule]));
        let Some(new) = entity.or(of_card).filter(|entity| rules.entities[*entity].unit.is_some()) else {
            return Ok(());
        };
        if let Some(card) = &card {
            let call =
                FlowCall { instances: Some(&[card.id]), ..FlowCall::new(self.state().master_of(unit), unit, None) };
            self.start_flow(board.unit_flow, &call)?;
        } else {
            self.release_card(unit, None)?;
            self.writer.link_card(unit, 0);
        }
        let kept = match card {
            Some(_) => self.writer.turn_face_up(unit, new),
            None => {
                self.writer.transform(unit, new);
                Vec::new()
            }
        };
        self.work_out_actor(unit)?;
        card.iter().try_for_each(|card| self.take_numbers_of(card, unit))?;
        self.writer.keep_changes(unit, &kept);
        self.writer.tell_of_unit(unit, "transformed");
        self.attach_innate_statuses(unit)?;
        self.fell_if_spent(unit, unit)?;
        self.replace_intent(unit, None)
    }

    /// Defeats an actor that a penalty, or a change of its nature, has left without a resource which it lives by.
    #[inline(never)]
    pub(crate) fn fell_if_spent(&mut self, source: ActorId, actor: ActorId) -> ExecResult {
        let is_spent = |(id, resource): (ResourceId, &Resource)| {
            let is_low = |pool: &Pool| pool.maximum.min(pool.current) <= pool.minimum;
            resource.can_defeat && self.state().pool(actor, id).is_some_and(is_low)
        };
        let spent = self.rules.resources.iter().find(|resource| is_spent(*resource));
        match spent.filter(|_| self.state()[actor].life == Life::Alive && self.state().fight().is_some()) {
            Some((id, _)) => self.defeat(&Occurrence { resource: Some(id), ..Occurrence::between(source, actor) }),
            None => Ok(()),
        }
    }

    pub(super) fn take_control(&mut self, unit: ActorId, taker: ActorId) {
        let (state, master) = (self.state(), self.state().master_of(taker));
        let Some(from) = state[unit]
            .cell
            .filter(|_| state.is_unit(unit) && state.is_alive(unit) && state[unit].master != Some(master))
        else {
            return;
        };
        let is_ally = !state.are_enemies(unit, master);
        let to = if is_ally {
            Some(from)
        } else {
            self.writer.free_cell(state[master].side, from.row, state.position(unit))
        };
        if let Some(cell) = to {
            self.writer.hand_over(unit, master, cell);
        }
    }
}
