//! Effects on turns and on who is on the field.

use smallvec::SmallVec;

use crate::compile::MAX_ACTORS;
use crate::definitions::EndingOutcome;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::rules::*;
use crate::state::ActorId;
use crate::table::Id;

impl<'a, O: Observer> Executor<'a, O> {
    /// A summon's change holds the new actor as its choice.
    #[inline(never)]
    pub(crate) fn change_field(
        &mut self,
        change: &'a FieldChange,
        context: &Context,
        target: ActorId,
    ) -> ExecResult<Change> {
        let Some(fight) = self.state().head.encounter else { fail!(NotInEncounter, "the effect needs an encounter") };
        if fight.outcome.is_some() {
            return Ok(Change::default());
        }
        match *change {
            FieldChange::EndTurn if self.frame.is_in_turn && target == fight.active => self.frame.is_turn_over = true,
            FieldChange::EndTurn => self.writer.add_turns(target, -1),
            FieldChange::GrantTurn => self.writer.add_turns(target, 1),
            FieldChange::ActNow(action) => self.nested_action(|executor| executor.act_now(target, action))?,
            FieldChange::SetIntent(action) => self.replace_intent(target, action)?,
            FieldChange::Summon(ref summon) => {
                let choice = self.summon(summon, context, target)?.map(|actor| actor.index() as u32);
                self.update_auras()?;
                return Ok(Change { choice, ..Change::default() });
            }
            FieldChange::Remove(flow) => self.dismiss(target, flow)?,
            FieldChange::Transform(entity) => self.transform_unit(target, entity)?,
            FieldChange::TakeControl => self.take_control(target, context.source),
            FieldChange::Move(ref position, row) => {
                let position = self.reader().whole(position, context)? as usize;
                if self.state().is_alive(target) && self.state().is_unit(target) {
                    self.writer.move_unit(target, row, position);
                } else if self.state().is_alive(target) {
                    self.writer.move_actor(target, position);
                }
            }
            FieldChange::End(Ending { outcome: EndingOutcome::Escape, .. }) if !self.state().can_escape(self.rules) => {
            }
            FieldChange::End(ending) => {
                self.frame.ending.get_or_insert(ending);
                self.frame.has_field_changed = true;
            }
        }
        self.update_auras().map(|()| Change::default())
    }

    #[inline(never)]
    fn summon(&mut self, summon: &Summon, context: &Context, summoner: ActorId) -> ExecResult<Option<ActorId>> {
        let position = summon.position.as_ref().map(|position| self.reader().whole(position, context)).transpose()?;
        if let Some(unit) = &self.rules.entities[summon.entity].unit {
            let arrival = super::board::UnitArrival {
                entity: summon.entity,
                row: unit.row,
                beside: summoner,
                position,
                card: None,
            };
            return self.summon_unit(&arrival, summon.acts_this_round);
        }
        let mut taken: SmallVec<[_; 64]> = self.state().actor_ids().map(|actor| self.state()[actor].name).collect();
        taken.sort_unstable();
        let name = summon.names.iter().find(|name| taken.binary_search(name).is_err());
        let Some(&name) = name.filter(|_| self.state().has_room_for_actor()) else {
            fail!(LimitExceeded, "an encounter has at most {MAX_ACTORS} actors at a time")
        };
        let Summon { entity, controller, .. } = *summon;
        let participant = Participant { name, entity, side: self.state()[summoner].side, controller };
        // Between rounds, the round to come is already the next one.
        let acts_this_round = summon.acts_this_round || !self.frame.is_in_turn;
        let actor = self.writer.summon(
            &participant,
            (summoner, position.map_or(usize::MAX, |position| position as usize)),
            acts_this_round,
        );
        self.work_out_actor(actor)?;
        self.writer.tell_of_summon(actor);
        self.attach_innate_statuses(actor)?;
        self.writer.announce_arrival(actor);
        self.replace_intent(actor, None).map(|()| Some(actor))
    }

    fn dismiss(&mut self, actor: ActorId, flow: Option<crate::rules::FlowId>) -> ExecResult {
        if self.state().is_hero(actor) {
            fail!(InvalidTarget, "the run's player cannot leave the field; use END_ENCOUNTER");
        } else if self.state().is_alive(actor) && !self.state().is_slot(actor) {
            self.writer.dismiss(actor);
            self.frame.has_field_changed = true;
            self.release_card(actor, flow)?;
        }
        Ok(())
    }
}
