//! Effects on turns and on who is on the field.

use smallvec::SmallVec;

use super::{Change, Executor, Observer, Run, Scene};
use crate::compile::MAX_ACTORS;
use crate::error::fail;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Life};
use crate::table::Id;

impl<'a, O: Observer> Executor<'a, O> {
    /// A summon's change holds the new actor as its choice.
    #[inline(never)]
    pub(super) fn change_field(&mut self, change: &'a FieldChange, scene: &Scene, target: ActorId) -> Run<Change> {
        let Some(fight) = self.state.head.encounter else { fail!(NotInEncounter, "the effect needs an encounter") };
        if fight.outcome.is_some() {
            return Ok(Change::default());
        }
        match *change {
            FieldChange::EndTurn if self.is_in_turn && target == fight.active => self.is_turn_over = true,
            FieldChange::EndTurn => self.state[target].turns_left = self.state[target].turns_left.saturating_sub(1),
            FieldChange::GrantTurn => self.state[target].turns_left = self.state[target].turns_left.saturating_add(1),
            FieldChange::ActNow(action) => self.as_guest(|executor| executor.act_now(target, action))?,
            FieldChange::SetIntent(action) => self.replace_intent(target, action)?,
            FieldChange::Summon(ref summon) => {
                let choice = Some(self.summon(summon, scene, target)?.index() as u32);
                return Ok(Change { choice, ..Change::default() });
            }
            FieldChange::Remove => self.dismiss(target)?,
            FieldChange::Move(ref position) => {
                let position = self.reader().whole(position, scene)? as usize;
                if self.state.is_alive(target) && self.reseat(target, position) {
                    self.emit(|own| EventKind::ActorMoved {
                        actor: own.name(target),
                        seats: own.names(&own.state.lineup),
                    });
                }
            }
            FieldChange::End(ending) => {
                self.ending.get_or_insert(ending);
                self.has_field_changed = true;
            }
        }
        Ok(Change::default())
    }

    fn summon(&mut self, summon: &Summon, scene: &Scene, summoner: ActorId) -> Run<ActorId> {
        let mut taken: SmallVec<[_; 16]> = self.state.actor_ids().map(|actor| self.state[actor].name).collect();
        taken.sort_unstable();
        let name = summon.names.iter().find(|name| taken.binary_search(name).is_err());
        let Some(&name) = name.filter(|_| self.state.actors.len() < MAX_ACTORS) else {
            fail!(LimitExceeded, "an encounter has at most {MAX_ACTORS} actors, the fallen included")
        };
        let position = summon.position.as_ref().map(|own| self.reader().whole(own, scene)).transpose()?;
        let Summon { entity, controller, .. } = *summon;
        let participant = Participant { name, entity, side: self.state[summoner].side, controller };
        let actor = self.state.add_actor(self.rules, &participant, &self.rules.entities[entity].pools);
        // Between rounds, the round to come is already the next one.
        self.state[actor].turns_left = (summon.acts_this_round || !self.is_in_turn).into();
        self.reseat(actor, position.map_or(usize::MAX, |position| position as usize));
        self.state.recount_tags(self.rules, actor);
        self.emit(|executor| EventKind::ActorJoined {
            actor: executor.state.actor_ref(executor.rules, actor),
            seats: executor.names(&executor.state.lineup),
        });
        self.attach_innate_statuses(actor)?;
        self.replace_intent(actor, None).map(|()| actor)
    }

    fn dismiss(&mut self, actor: ActorId) -> Run {
        if actor == ActorId::RUN_OWNER {
            fail!(InvalidTarget, "the run's player cannot leave the field; use END_ENCOUNTER");
        } else if self.state.is_alive(actor) {
            (self.state[actor].life, self.state[actor].ai.intent) = (Life::Gone, None);
            self.has_field_changed = true;
            self.emit(|executor| EventKind::ActorLeft { actor: executor.name(actor) });
            self.drop_channels(actor);
        }
        Ok(())
    }

    /// Seats the actor before the living ally at `position`, or else after its last ally. Says whether its position changed.
    fn reseat(&mut self, actor: ActorId, position: usize) -> bool {
        let (before, state) = (self.state.position(actor), &mut *self.state);
        let Some(from) = state.lineup.iter().position(|seat| *seat == actor) else { return false };
        state.lineup.remove(from);
        let allies = || state.lineup.iter().enumerate().filter(|(_, seat)| !state.are_enemies(actor, **seat));
        let ahead_of = allies().filter(|(_, seat)| state.is_alive(**seat)).nth(position).map(|(index, _)| index);
        let seat = ahead_of.or_else(|| allies().next_back().map(|(index, _)| index + 1)).unwrap_or(from);
        state.lineup.insert(seat, actor);
        state.position(actor) != before
    }
}
