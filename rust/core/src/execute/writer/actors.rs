//! Who is on the field, where, and what each means to do.

use super::Writer;
use crate::definitions::On;
use crate::execute::Observer;
use crate::query::Occurrence;
use crate::record::{ActorRef, EventKind, PoolView};
use crate::rules::*;
use crate::state::{ActorId, Intent, Life, State};

impl State {
    pub(crate) fn actor_ref(&self, rules: &Rules, actor: ActorId) -> ActorRef {
        let pools = rules.names.resources.iter().filter_map(|(id, name)| {
            let Pool { current, minimum, maximum, .. } = *self.pool(actor, id)?;
            Some((name.clone(), PoolView { current, minimum, maximum }))
        });
        let name = self.entity_of(rules, actor).map(|entity| entity.name.clone()).unwrap_or_default();
        ActorRef {
            id: self.name_of(rules, actor).clone(),
            entity: self[actor].entity.map(|entity| rules.names.entities[entity].clone()).unwrap_or_default(),
            name_key: name.clone(),
            name,
            side: rules.names.sides[self[actor].side].clone(),
            row: self[actor]
                .cell
                .zip(rules.mode.board.as_ref())
                .map(|(cell, board)| board.rows[usize::from(cell.row)].id.clone()),
            position: self.position(actor) as u32,
            resources: pools.collect(),
        }
    }
}

impl<O: Observer> Writer<'_, O> {
    /// Puts an actor last on the field, without telling anyone.
    pub(crate) fn add_actor(&mut self, participant: &Participant, pools: &[Option<Pool>]) -> ActorId {
        let actor = self.state.add_actor(self.rules, participant, pools);
        self.state.recount_tags(self.rules, actor);
        actor
    }

    /// Brings an actor into a fight, at a position among its allies.
    pub(crate) fn summon(
        &mut self,
        participant: &Participant,
        (summoner, position): (ActorId, usize),
        acts_this_round: bool,
    ) -> ActorId {
        let actor = self.add_actor(participant, &self.rules.entities[participant.entity].pools);
        if self.state.has_several_heroes() {
            let master = self.state.master_of(summoner);
            (self.state[actor].master, self.state[actor].seat) = (Some(master), self.state[master].seat);
        }
        self.state[actor].turns_left = acts_this_round.into();
        self.reposition(actor, position);
        actor
    }

    /// Runs `write`, which completes an actor that no event has told of yet.
    pub(crate) fn prepare_actor(&mut self, actor: ActorId, write: impl FnOnce(&mut State)) {
        write(self.state);
        self.state.recount_tags(self.rules, actor);
    }

    pub(crate) fn tell_of_summon(&mut self, actor: ActorId) {
        self.emit(|writer| EventKind::ActorJoined {
            actor: writer.state.actor_ref(writer.rules, actor),
            seats: writer.names(&writer.state.lineup),
        });
    }

    pub(crate) fn move_actor(&mut self, actor: ActorId, position: usize) {
        if self.reposition(actor, position) {
            self.emit(|writer| EventKind::ActorMoved {
                actor: writer.name(actor),
                seats: writer.names(&writer.state.lineup),
            });
        }
    }

    /// Puts the actor before the living ally at `position`, or else after its last ally. Says whether it has moved.
    fn reposition(&mut self, actor: ActorId, position: usize) -> bool {
        let (before, state) = (self.state.position(actor), &mut *self.state);
        let Some(from) = state.lineup.iter().position(|other| *other == actor) else { return false };
        state.lineup.remove(from);
        let allies = || state.lineup.iter().enumerate().filter(|(_, other)| state.are_in_line(actor, **other));
        let ahead_of = allies().filter(|(_, other)| state.is_alive(**other)).nth(position).map(|(index, _)| index);
        let to = ahead_of.or_else(|| allies().next_back().map(|(index, _)| index + 1)).unwrap_or(from);
        state.lineup.insert(to, actor);
        state.head.in_play.are_auras_due = true;
        state.position(actor) != before
    }

    /// Takes an actor off the field, undefeated.
    pub(crate) fn dismiss(&mut self, actor: ActorId) {
        (self.state[actor].life, self.state[actor].ai.intent) = (Life::Gone, None);
        self.note_departure(actor);
        self.emit(|writer| EventKind::ActorLeft { actor: writer.name(actor) });
        self.drop_channels(actor);
    }

    /// Marks an actor as falling, while interceptors decide on its defeat.
    pub(crate) fn begin_fall(&mut self, actor: ActorId) {
        self.state[actor].life = Life::Falling;
    }

    /// Puts the actor back on its feet, if it is falling.
    pub(crate) fn cancel_fall(&mut self, actor: ActorId) {
        if self.state[actor].life == Life::Falling {
            self.state[actor].life = Life::Alive;
        }
    }

    /// Defeats the event's target.
    pub(crate) fn defeat(&mut self, occurrence: &Occurrence) {
        let actor = occurrence.target;
        let tags = self.state.tags_of(actor).mask().clone();
        self.state[actor].ai.intent = None;
        self.defeat_unheard(actor);
        self.drop_channels(actor);
        if self.state.is_hooked_for(occurrence.hooks(On::Defeat), actor) {
            self.raise(On::Defeat, actor, occurrence, &tags);
        }
    }

    /// A defeat that ends the fight by decree, so that no trigger answers it.
    pub(crate) fn defeat_unheard(&mut self, actor: ActorId) {
        if self.state.is_alive(actor) {
            self.state[actor].life = Life::Defeated;
            self.emit(|writer| EventKind::ActorDefeated { actor: writer.name(actor) });
            self.note_departure(actor);
        }
    }

    pub(crate) fn defeat_heroes(&mut self, is_meant: impl Fn(&crate::state::Actor) -> bool) {
        for hero in self.state.heroes() {
            if is_meant(&self.state[hero]) {
                self.defeat_unheard(hero);
            }
        }
    }

    #[inline]
    fn note_departure(&mut self, actor: ActorId) {
        let is_unit = self.state.is_unit(actor);
        let in_play = &mut self.state.head.in_play;
        (in_play.are_auras_due, in_play.has_fallen_units) = (true, in_play.has_fallen_units || is_unit);
        if actor == self.state.leader()
            && let Some(heir) = self.state.next_leader()
        {
            self.set_leader(heir);
        }
    }

    /// The run's modifiers go with the lead.
    pub(crate) fn set_leader(&mut self, hero: ActorId) {
        let earlier = std::mem::replace(&mut self.state.head.leader, hero);
        self.state.follow_turn();
        self.state.collect_hooks(self.rules);
        self.emit(|writer| EventKind::LeaderChanged { actor: writer.name(hero) });
        [earlier, hero].into_iter().for_each(|actor| self.update_tags(actor, hero));
    }

    #[inline]
    pub(crate) fn turn_viewer(&mut self, seat: crate::state::SeatId) {
        self.state.turn_viewer(seat);
    }

    /// Gives the actor more turns in this round, or fewer.
    pub(crate) fn add_turns(&mut self, actor: ActorId, turns: i16) {
        if self.state[actor].controller != crate::definitions::Controller::Hero {
            self.state[actor].turns_left = self.state[actor].turns_left.saturating_add_signed(turns);
        }
    }

    /// Gives the earlier intent. The caller tells of the change, since an AI may go through several.
    #[inline]
    pub(crate) fn replace_intent(&mut self, actor: ActorId, intent: Option<Intent>) -> Option<Intent> {
        std::mem::replace(&mut self.state[actor].ai.intent, intent)
    }

    /// Has an AI mean to make the move with this index, or else pass.
    #[inline]
    pub(crate) fn pick_move(&mut self, actor: ActorId, picked: Option<(u32, Intent)>) {
        let memory = &mut self.state[actor].ai;
        // Passing breaks a streak, or a move at its limit would be barred for good.
        let last_action = std::mem::replace(&mut memory.last_action, picked.map(|(_, intent)| intent.action));
        if let Some((index, intent)) = picked {
            memory.streak = if last_action == Some(intent.action) { memory.streak.saturating_add(1) } else { 1 };
            (memory.next_move, memory.intent) = (index + 1, Some(intent));
        }
    }

    #[inline]
    pub(crate) fn tell_of_intent(&mut self, actor: ActorId) {
        self.emit(|writer| {
            let intent = writer.state[actor].ai.intent.filter(|_| !writer.state.hides_intent(writer.rules, actor));
            EventKind::IntentChanged {
                actor: writer.name(actor),
                action: intent.map(|intent| writer.rules.names.actions[intent.action].clone()),
                target: intent.and_then(|intent| intent.target).map(|target| writer.name(target)),
            }
        });
    }
}
