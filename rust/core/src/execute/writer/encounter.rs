//! The count of encounters, rounds and turns, and the counters that run with them.

use super::Writer;
use crate::definitions::Period;
use crate::execute::Observer;
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, CounterKey, Encounter, Outcome};

impl<O: Observer> Writer<'_, O> {
    /// Puts the encounter's actors on a clear field.
    pub(crate) fn begin_encounter(&mut self, id: EncounterId) {
        self.state.clear_field(self.rules);
        self.state.note_entry();
        let EncounterRule { participants, line_up, .. } = &self.rules.encounters[id];
        for participant in if line_up.is_empty() { &participants[..] } else { &[] } {
            self.add_actor(participant, &self.rules.entities[participant.entity].pools);
        }
        for RolledPlace { candidates, chance } in line_up {
            let odds = [*chance, 1.0 - *chance];
            let is_taken = *chance >= 1.0
                || *chance > 0.0 && self.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &odds)) == 0;
            if is_taken {
                let participant = &participants[candidates.start + self.roll_below(Purpose::Rewards, candidates.len())];
                self.add_actor(participant, &self.rules.entities[participant.entity].pools);
            }
        }
        self.lay_out_board();
        let head = &mut self.state.head;
        (head.encounters, head.is_preparing) = (head.encounters.saturating_add(1), false);
        head.encounter = Some(Encounter {
            rule: id,
            began_at: head.commands,
            round: 0,
            activations: 0,
            player_turns: 0,
            active: head.leader,
            outcome: None,
            ending: None,
        });
        self.state.note_encounter(self.rules);
    }

    /// Once its actors are ready.
    #[inline]
    pub(crate) fn tell_of_encounter(&mut self, id: EncounterId) {
        self.emit(|writer| EventKind::EncounterStarted {
            encounter: writer.rules.names.encounters[id].clone(),
            actors: writer.state.lineup.iter().map(|actor| writer.state.actor_ref(writer.rules, *actor)).collect(),
        });
    }

    /// Decides the encounter, unless it has been decided.
    #[inline]
    pub(crate) fn set_outcome(&mut self, outcome: Outcome, ending: Option<EndingName>) {
        if let Some(fight) = self.state.fight_mut() {
            (fight.outcome, fight.ending) = (Some(outcome), ending);
        }
    }

    /// Closes an encounter that has its outcome. The field stays on view.
    pub(crate) fn end_encounter(&mut self) {
        let Some(Encounter { rule, outcome: Some(outcome), ending, .. }) = self.state.head.encounter else { return };
        self.settle_course(outcome);
        self.emit(|writer| EventKind::EncounterEnded {
            encounter: writer.rules.names.encounters[rule].clone(),
            outcome,
            ending: ending.map(|id| writer.rules.names.endings[id].clone()),
            winner: writer.state.winner().map(|side| writer.rules.names.sides[side].clone()),
        });
    }

    /// Clears away a finished encounter, before the run goes on.
    pub(crate) fn leave_field(&mut self) {
        if self.state.has_finished_fight() {
            self.state.clear_field(self.rules);
            self.emit(|_| EventKind::FieldCleared);
        }
    }

    /// Gives the run's owner back all that it entered the encounter with.
    pub(crate) fn return_to_entry(&mut self) {
        self.state.return_to_entry();
        self.state.prune_unseen(self.rules);
        self.state.clear_field(self.rules);
        self.state.summarise(self.rules);
        self.emit(|_| EventKind::FieldCleared);
        self.emit(|_| EventKind::StateReset);
    }

    #[inline]
    pub(crate) fn begin_round(&mut self) {
        let Some(fight) = self.state.fight_mut() else { return };
        fight.round = fight.round.saturating_add(1);
        let round = fight.round;
        if self.state.head.in_play.has_stale_hooks {
            self.state.collect_hooks(self.rules);
        }
        if round > 1 && !self.state.history.is_empty() {
            self.state.start_history_round(self.rules);
        }
        self.reset_limits(Period::Round);
        self.emit(|_| EventKind::RoundStarted { round });
    }

    /// Gives everyone a turn. Turns that are granted or taken away from here on count for the next round.
    #[inline]
    pub(crate) fn renew_turns(&mut self) {
        self.state
            .actors
            .iter_mut()
            .for_each(|actor| actor.turns_left = (actor.controller != crate::definitions::Controller::Hero).into());
    }

    /// Returns whether it is the actor's first turn of the encounter.
    #[inline]
    pub(crate) fn begin_turn(&mut self, actor: ActorId) -> bool {
        if !self.state.history.is_empty()
            && let Some(previous) = self.state.fight().filter(|fight| fight.activations > 0).map(|fight| fight.active)
        {
            self.state.start_history_turn(self.rules, previous);
        }
        let leader = self.state.leader();
        if let Some(fight) = self.state.fight_mut() {
            (fight.active, fight.activations) = (actor, fight.activations.saturating_add(1));
            fight.player_turns = fight.player_turns.saturating_add(u32::from(actor == leader));
        }
        self.state.follow_turn();
        self.state[actor].turns_left -= 1;
        self.reset_limits(Period::Turn);
        self.emit(|writer| EventKind::TurnStarted { actor: writer.name(actor) });
        std::mem::take(&mut self.state[actor].is_new)
    }

    #[inline]
    fn reset_limits(&mut self, period: Period) {
        if self.state.counters.is_empty() {
            return;
        }
        self.state.counters.retain(|(key, _)| match key {
            CounterKey::Fired { per, .. } | CounterKey::CardFired { per, .. } => *per != period,
            CounterKey::Cooldown { .. } | CounterKey::Used { .. } => true,
        });
    }

    /// As the actor's turn ends.
    #[inline]
    pub(crate) fn tick_cooldowns(&mut self, actor: ActorId) {
        if self.state.counters.is_empty() {
            return;
        }
        self.state.counters.retain_mut(|(key, left)| {
            *left -= u32::from(matches!(key, CounterKey::Cooldown { actor: user, .. } if *user == actor));
            *left > 0
        });
    }

    /// Starts the action's cooldown and takes a charge, if it has them. Between fights it has neither.
    #[inline]
    pub(crate) fn count_action(&mut self, actor: ActorId, id: ActionId, action: &Action) {
        if action.cooldown > 0 && self.state.fight().is_some() {
            // The turn in which it is used ends too, and does not count.
            self.state.set_counter(CounterKey::Cooldown { actor, action: id }, action.cooldown.saturating_add(1));
        }
        if action.charges.is_some() && self.state.fight().is_some() {
            self.count(CounterKey::Used { actor, action: id });
        }
    }

    pub(crate) fn count(&mut self, key: CounterKey) {
        self.state.set_counter(key, self.state.counter(key) + 1);
    }

    #[inline]
    pub(crate) fn count_command(&mut self) {
        self.state.head.commands = self.state.head.commands.saturating_add(1);
    }
}
