//! The order of an encounter: its start, its rounds and its turns.

use super::regeneration::{RoundGain, RoundGains};
use super::{Executor, Observer, Refusal, Run};
use crate::definitions::{Boundary, ChangeLifetime, Controller, FlowOwnerBinding, On, Period, RegenerationTiming};
use crate::record::{ActorRef, EventKind, PoolView};
use crate::rules::*;
use crate::state::{ActorId, CounterKey, Encounter, Holder, Outcome, State};

/// A fight that goes this many rounds with no turn that waits for a command is a draw.
const MAX_UNATTENDED_ROUNDS: u32 = 1000;
/// So is one in which granted turns keep a round from ending, or whose turns would use up the command's steps.
const MAX_TURNS_IN_ROUND: u32 = 4096;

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

impl<O: Observer> Executor<'_, O> {
    pub(super) fn start_encounter(&mut self, id: EncounterId) -> Run {
        self.reader().check_start()?;
        self.close_all_offers();
        self.seat(id);
        self.emit(|executor| EventKind::EncounterStarted {
            encounter: executor.rules.names.encounters[id].clone(),
            actors: executor
                .state
                .lineup
                .iter()
                .map(|actor| executor.state.actor_ref(executor.rules, *actor))
                .collect(),
        });
        self.state.actor_ids().try_for_each(|actor| self.attach_innate_statuses(actor))?;
        // Everyone has arrived and the cards are dealt before a starting status does anything.
        let gains = self.take_reactions();
        self.engine_boundary(EngineBoundary::EncounterStarted, None)?;
        self.run_each_alone(gains)?;
        self.pass_boundary(Boundary::StartEncounter, None)?;
        self.has_field_changed = true;
        self.decide_outcome()?;
        self.state.actor_ids().try_for_each(|actor| self.plan(actor))?;
        // Everyone keeps what came before its first turn in any case.
        self.start_round()?;
        self.advance()
    }

    /// Puts the encounter's actors on a clear field.
    pub(super) fn seat(&mut self, id: EncounterId) {
        self.state.clear_field(self.rules);
        self.state.note_entry();
        (self.state.head.encounters, self.state.head.is_preparing) =
            (self.state.head.encounters.saturating_add(1), false);
        for participant in &self.rules.encounters[id].participants {
            let actor = self.state.add_actor(self.rules, participant, &self.rules.entities[participant.entity].pools);
            self.state.recount_tags(self.rules, actor);
        }
        let active = ActorId::RUN_OWNER;
        self.state.head.encounter = Some(Encounter {
            rule: id,
            began_at: self.state.head.commands,
            round: 0,
            activations: 0,
            player_turns: 0,
            active,
            outcome: None,
            ending: None,
        });
    }

    /// They are how the actor arrives, so only their own `Gained` triggers are queued.
    pub(super) fn attach_innate_statuses(&mut self, actor: ActorId) -> Run {
        let raised_from = self.work.reactions.len();
        for &(status, stacks) in self.state.entity_of(self.rules, actor).into_iter().flat_map(|entity| &entity.statuses)
        {
            self.attach(status, Holder::Actor(actor), actor, Some(stacks), None)?;
        }
        self.keep_only_reactions(raised_from, On::Gained);
        Ok(())
    }

    #[inline]
    pub(super) fn first_side(&self) -> SideId {
        self.state.head.encounter.map_or(SideId::PLAYER, |encounter| self.rules.encounters[encounter.rule].first_side)
    }

    #[inline]
    fn fight_mut(&mut self) -> Option<&mut Encounter> {
        self.state.head.encounter.as_mut().filter(|encounter| encounter.outcome.is_none())
    }

    #[inline(always)]
    fn engine_boundary(&mut self, boundary: EngineBoundary, active: Option<ActorId>) -> Run {
        if self.state.fight().is_some() { self.pass_zone_boundary(boundary.id(), active, &[]) } else { Ok(()) }
    }

    #[inline]
    fn reset_limits(&mut self, period: Period) {
        if !self.state.counters.is_empty() {
            self.state.counters.retain(|(key, _)| match key {
                CounterKey::Fired { per, .. } | CounterKey::CardFired { per, .. } => *per != period,
                CounterKey::Cooldown { .. } | CounterKey::Used { .. } => true,
            });
        }
    }

    fn start_round(&mut self) -> Run<RoundGains> {
        let Some(fight) = self.fight_mut() else { return Ok(RoundGains::new()) };
        fight.round = fight.round.saturating_add(1);
        let round = fight.round;
        self.reset_limits(Period::Round);
        self.emit(|_| EventKind::RoundStarted { round });
        self.decide_outcome()?;
        self.engine_boundary(EngineBoundary::RoundStarted, None)?;
        self.pass_round_start()
    }

    fn end_round(&mut self, round: u32) -> Run {
        // Turns that are granted or taken away from here on count for the next round.
        self.state.actors.iter_mut().for_each(|actor| actor.turns_left = 1);
        self.pass_boundary(Boundary::EndRound, None)?;
        self.engine_boundary(EngineBoundary::RoundEnded, None)?;
        self.emit(|_| EventKind::RoundEnded { round });
        Ok(())
    }

    fn start_turn(&mut self, actor: ActorId, gains: &[RoundGain]) -> Run {
        let Some(fight) = self.fight_mut() else { return Ok(()) };
        let (is_first, previous) = (fight.activations == 0, fight.active);
        (fight.active, fight.activations) = (actor, fight.activations.saturating_add(1));
        fight.player_turns = fight.player_turns.saturating_add(u32::from(actor == ActorId::RUN_OWNER));
        self.state[actor].turns_left -= 1;
        let is_new = std::mem::take(&mut self.state[actor].is_new);
        (self.is_in_turn, self.is_turn_over) = (true, false);
        self.reset_limits(Period::Turn);
        self.emit(|executor| EventKind::TurnStarted { actor: executor.name(actor) });
        self.regenerate(actor, RegenerationTiming::StartTurn, is_new, gains)?;
        let zones = &self.rules.zones;
        // Only the player's turns deal a run owner's hand, so it is the first of those that has one already.
        let is_dealt =
            is_first || (is_new && actor == ActorId::RUN_OWNER && zones.owner_binding == FlowOwnerBinding::RunOwner);
        if !(is_dealt && zones.skips_first_activation) {
            self.engine_boundary(EngineBoundary::ActivationStarted, Some(actor))?;
        }
        self.pass_boundary(Boundary::StartActivation, Some(actor))?;
        self.count_turn(actor, is_first || self.state.are_enemies(previous, actor));
        self.is_turn_open = self.state[actor].controller == Controller::Player;
        self.advance_channels(actor)
    }

    fn finish_turn(&mut self, actor: ActorId) -> Run {
        self.is_turn_open = false;
        if self.state.fight().is_none() {
            return Ok(());
        }
        self.pass_boundary(Boundary::EndActivation, Some(actor))?;
        if self.state.fight().is_some() {
            self.regenerate(actor, RegenerationTiming::EndTurn, false, &[])?;
        }
        self.engine_boundary(EngineBoundary::ActivationEnded, Some(actor))?;
        let rules = self.rules;
        self.unmark("expired", |state, mark| {
            let owner = || state.find_card(rules, mark.card).and_then(|spot| spot.pile.owner);
            mark.lifetime == ChangeLifetime::Turn && owner().is_none_or(|owner| owner == actor)
        });
        if !self.state.counters.is_empty() {
            self.state.counters.retain_mut(|(key, left)| {
                *left -= u32::from(matches!(key, CounterKey::Cooldown { actor: own, .. } if *own == actor));
                *left > 0
            });
        }
        self.plan(actor)?;
        self.emit(|executor| EventKind::TurnEnded { actor: executor.name(actor) });
        self.is_in_turn = false;
        Ok(())
    }

    pub(super) fn end_turn(&mut self) -> Run {
        let Some(fight) = self.state.fight() else { return Err(self.refuse(Refusal::NotInEncounter)) };
        self.finish_turn(fight.active)?;
        self.advance()
    }

    /// After a play: an actor that fell in its own turn, or whose turn an effect ended, is not asked to end it.
    #[inline]
    pub(super) fn end_turn_if_over(&mut self) -> Run {
        if self.state.fight().is_some_and(|fight| self.is_turn_over || !self.state.is_alive(fight.active)) {
            self.end_turn()
        } else {
            Ok(())
        }
    }

    /// Plays turns until one needs a command, or the fight is decided.
    fn advance(&mut self) -> Run {
        let (mut rounds, mut turns, mut gains) = (0, 0, RoundGains::new());
        while let Some(&Encounter { round, .. }) = self.state.fight() {
            let next = self.state.next_to_act(self.first_side());
            let Some(actor) = next.filter(|_| turns < MAX_TURNS_IN_ROUND && !self.is_running_long()) else {
                self.end_round(round)?;
                (rounds, turns) = (rounds + 1, 0);
                if let Some(fight) = self.fight_mut().filter(|_| rounds >= MAX_UNATTENDED_ROUNDS || next.is_some()) {
                    fight.outcome = Some(Outcome::Draw);
                }
                gains = self.start_round()?;
                continue;
            };
            turns += 1;
            self.start_turn(actor, &gains)?;
            gains.retain(|gain| gain.actor != actor);
            if self.state.fight().is_some() && self.state.is_alive(actor) && !self.is_turn_over {
                if self.state[actor].controller == Controller::Player {
                    break;
                }
                self.act(actor)?;
            }
            self.finish_turn(actor)?;
        }
        Ok(())
    }
}
