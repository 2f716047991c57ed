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
    pub(crate) fn summon(&mut self, participant: &Participant, position: usize, acts_this_round: bool) -> ActorId {
        let actor = self.add_actor(participant, &self.rules.entities[participant.entity].pools);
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
        let allies = || state.lineup.iter().enumerate().filter(|(_, other)| !state.are_enemies(actor, **other));
        let ahead_of = allies().filter(|(_, other)| state.is_alive(**other)).nth(position).map(|(index, _)| index);
        let to = ahead_of.or_else(|| allies().next_back().map(|(index, _)| index + 1)).unwrap_or(from);
        state.lineup.insert(to, actor);
        state.position(actor) != before
    }

    /// Takes an actor off the field, undefeated.
    pub(crate) fn dismiss(&mut self, actor: ActorId) {
        (self.state[actor].life, self.state[actor].ai.intent) = (Life::Gone, None);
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
        }
    }

    /// Gives the actor more turns in this round, or fewer.
    pub(crate) fn add_turns(&mut self, actor: ActorId, turns: i16) {
        self.state[actor].turns_left = self.state[actor].turns_left.saturating_add_signed(turns);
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
