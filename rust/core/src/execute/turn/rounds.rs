//! The order of an encounter: its start, its rounds and its turns.

use super::regeneration::{RoundGain, RoundGains};
use crate::definitions::{Boundary, ChangeLifetime, FlowOwnerBinding, On, RegenerationTiming};
use crate::execute::halt::ExecResult;
use crate::execute::writer::Application;
use crate::execute::{Executor, Observer};
use crate::query::Refusal;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Encounter, Holder, Outcome};

/// A fight that goes this many rounds with no turn that waits for a command is a draw.
const MAX_UNATTENDED_ROUNDS: u32 = 1000;
/// So is one in which granted turns keep a round from ending, or whose turns would use up the command's steps.
const MAX_TURNS_IN_ROUND: u32 = 4096;

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn start_encounter(&mut self, id: EncounterId) -> ExecResult {
        self.reader().check_start()?;
        self.writer.close_all_offers();
        self.writer.begin_encounter(id);
        self.state()
            .actor_ids()
            .skip(self.state().heroes().count())
            .try_for_each(|actor| self.work_out_actor(actor))?;
        self.writer.tell_of_encounter(id);
        self.state().actor_ids().try_for_each(|actor| self.attach_innate_statuses(actor))?;
        // Everyone has arrived and the cards are dealt before a starting status does anything.
        let gains = self.take_reactions();
        self.engine_boundary(EngineBoundary::EncounterStarted, None)?;
        self.run_each_alone(gains)?;
        self.pass_boundary(Boundary::StartEncounter, None)?;
        self.frame.has_field_changed = true;
        self.decide_outcome()?;
        self.state().actor_ids().try_for_each(|actor| self.plan(actor))?;
        // Everyone keeps what came before its first turn in any case.
        self.start_round(&mut RoundGains::new())?;
        self.play_turns()
    }

    /// They are how the actor arrives, so only their own `Gained` triggers are queued.
    pub(crate) fn attach_innate_statuses(&mut self, actor: ActorId) -> ExecResult {
        if !self.state().is_alive(actor) {
            return Ok(());
        }
        let first_reaction = self.writer.reactions().len();
        for &(status, stacks) in
            self.state().entity_of(self.rules, actor).into_iter().flat_map(|entity| &entity.statuses)
        {
            let (holder, stacks) = (Holder::Actor(actor), Some(stacks));
            self.attach(Application { rule: status, holder, source: actor, stacks, duration: None })?;
        }
        self.keep_only_reactions(first_reaction, On::Gained);
        Ok(())
    }

    #[inline]
    pub(crate) fn first_side(&self) -> SideId {
        self.state().head.encounter.map_or(SideId::PLAYER, |encounter| self.rules.encounters[encounter.rule].first_side)
    }

    #[inline(always)]
    fn engine_boundary(&mut self, boundary: EngineBoundary, active: Option<ActorId>) -> ExecResult {
        match self.has_zone_work(boundary.id(), active) && self.state().fight().is_some() {
            true => self.run_zone_boundary(boundary.id(), active, &[]),
            false => Ok(()),
        }
    }

    #[inline]
    fn start_round(&mut self, gains: &mut RoundGains) -> ExecResult {
        if self.state().fight().is_none() {
            return Ok(());
        }
        self.writer.begin_round();
        self.decide_outcome()?;
        self.engine_boundary(EngineBoundary::RoundStarted, None)?;
        self.pass_round_start(gains)
    }

    #[inline]
    fn end_round(&mut self, round: u32) -> ExecResult {
        self.writer.renew_turns();
        self.pass_boundary(Boundary::EndRound, None)?;
        self.engine_boundary(EngineBoundary::RoundEnded, None)?;
        self.writer.emit(|_| EventKind::RoundEnded { round });
        Ok(())
    }

    /// Runs a part of a turn with the actor's units. It is compiled once more for no board, so that their steps vanish.
    #[inline(always)]
    fn with_followers(&mut self, actor: ActorId, part: impl Fn(&mut Self, &[ActorId]) -> ExecResult) -> ExecResult {
        match self.rules.mode.board {
            None => part(self, &[]),
            Some(_) => self.with_units(actor, &part),
        }
    }

    #[inline(never)]
    fn with_units(&mut self, actor: ActorId, part: &impl Fn(&mut Self, &[ActorId]) -> ExecResult) -> ExecResult {
        let followers = self.state().followers(self.rules, actor);
        part(self, &followers)
    }

    #[inline]
    fn start_turn(&mut self, actor: ActorId, gains: &[RoundGain]) -> ExecResult {
        let Some(fight) = self.state().fight() else { return Ok(()) };
        let (is_first, previous) = (fight.activations == 0, fight.active);
        self.writer.retire_fallen(false);
        let is_new = self.writer.begin_turn(actor);
        (self.frame.is_in_turn, self.frame.is_turn_over) = (true, false);
        self.regenerate(actor, RegenerationTiming::StartTurn, is_new, gains)?;
        self.with_followers(
            actor,
            #[inline(always)]
            |executor, followers| executor.open_turn((actor, followers), previous, [is_first, is_new]),
        )
    }

    #[inline(always)]
    fn open_turn(
        &mut self,
        (actor, followers): (ActorId, &[ActorId]),
        previous: ActorId,
        [is_first, is_new]: [bool; 2],
    ) -> ExecResult {
        for &unit in followers {
            self.writer.begin_units_turn(unit);
            self.regenerate(unit, RegenerationTiming::StartTurn, false, &[])?;
        }
        let zones = &self.rules.zones;
        // Only a hero's own turns deal its hand, so it is the first of those that has one already.
        let is_dealt =
            is_first || (is_new && self.state().is_hero(actor) && zones.owner_binding == FlowOwnerBinding::RunOwner);
        if !(is_dealt && zones.skips_first_activation) {
            self.engine_boundary(EngineBoundary::ActivationStarted, Some(actor))?;
        }
        self.pass_boundary(Boundary::StartActivation, Some(actor))?;
        for &unit in followers {
            self.pass_boundary(Boundary::StartActivation, Some(unit))?;
            self.writer.count_turn(unit, false);
        }
        self.writer.count_turn(actor, is_first || self.state().are_enemies(previous, actor));
        self.frame.is_turn_open = self.state().seat_of(actor).is_some();
        self.advance_channels(actor)?;
        followers.iter().try_for_each(|unit| self.advance_channels(*unit))
    }

    fn finish_turn(&mut self, actor: ActorId) -> ExecResult {
        self.frame.is_turn_open = false;
        if self.state().fight().is_none() {
            return Ok(());
        }
        self.with_followers(
            actor,
            #[inline(always)]
            |executor, followers| executor.close_turn(actor, followers),
        )
    }

    #[inline(always)]
    fn close_turn(&mut self, actor: ActorId, followers: &[ActorId]) -> ExecResult {
        let members =
            || (0..=followers.len()).map(|index| index.checked_sub(1).map_or(actor, |index| followers[index]));
        for member in members() {
            self.pass_boundary(Boundary::EndActivation, Some(member))?;
            if self.state().fight().is_some() {
                self.regenerate(member, RegenerationTiming::EndTurn, false, &[])?;
            }
        }
        self.engine_boundary(EngineBoundary::ActivationEnded, Some(actor))?;
        let rules = self.rules;
        self.writer.undo_edits("expired", |state, edit| {
            let owner = || state.find_card(rules, edit.card).and_then(|spot| spot.pile.owner);
            edit.lifetime == ChangeLifetime::Turn && owner().is_none_or(|owner| owner == actor)
        });
        for member in members() {
            if !self.state().value_changes.is_empty() {
                self.expire_turn_values(member)?;
            }
            self.writer.tick_cooldowns(member);
        }
        self.plan(actor)?;
        self.writer.emit(|writer| EventKind::TurnEnded { actor: writer.name(actor) });
        self.frame.is_in_turn = false;
        Ok(())
    }

    pub(crate) fn end_turn(&mut self) -> ExecResult {
        let Some(fight) = self.state().fight() else { return Err(self.refuse(Refusal::NotInEncounter)) };
        self.finish_turn(fight.active)?;
        self.play_turns()
    }

    /// After a play: an actor that fell in its own turn, or whose turn an effect ended, is not asked to end it.
    #[inline]
    pub(crate) fn end_turn_if_over(&mut self) -> ExecResult {
        if self.state().fight().is_some_and(|fight| self.frame.is_turn_over || !self.state().is_alive(fight.active)) {
            self.end_turn()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn next_to_act(&self) -> ExecResult<Option<ActorId>> {
        let Some(formula) = &self.rules.mode.turn_order else { return Ok(self.state().next_to_act(self.first_side())) };
        let mut next = None;
        for actor in
            self.state().activation_order(self.first_side()).filter(|actor| self.state()[*actor].turns_left > 0)
        {
            let rank = self
                .reader()
                .evaluate(formula, &crate::query::Context::of(actor))
                .map_err(|fault| Box::new(fault.at("turnOrder")))?;
            if next.is_none_or(|(_, best)| rank > best) {
                next = Some((actor, rank));
            }
        }
        Ok(next.map(|(actor, _)| actor))
    }

    /// Plays turns until one needs a command, or the fight is decided.
    fn play_turns(&mut self) -> ExecResult {
        let (mut rounds, mut turns) = (0, 0);
        let mut gains = RoundGains::new();
        while let Some(&Encounter { round, .. }) = self.state().fight() {
            let next = self.next_to_act()?;
            let Some(actor) = next.filter(|_| turns < MAX_TURNS_IN_ROUND && !self.is_running_long()) else {
                self.end_round(round)?;
                (rounds, turns) = (rounds + 1, 0);
                if rounds >= MAX_UNATTENDED_ROUNDS || next.is_some() {
                    self.writer.set_outcome(Outcome::Draw, None);
                }
                self.start_round(&mut gains)?;
                continue;
            };
            turns += 1;
            self.start_turn(actor, &gains)?;
            if !gains.is_empty() {
                gains.retain(|gain| gain.actor != actor);
            }
            if self.state().fight().is_some() && self.state().is_alive(actor) && !self.frame.is_turn_over {
                if self.state().seat_of(actor).is_some() {
                    break;
                }
                self.act(actor)?;
            }
            self.finish_turn(actor)?;
        }
        Ok(())
    }
}
