//! Pools that reset or refill by themselves, and what a reset must not wipe.

use smallvec::SmallVec;

use super::Falls;
use crate::Magnitude;
use crate::definitions::{Bound, Boundary, RegenerationTiming, ResourceOperation};
use crate::execute::halt::ExecResult;
use crate::execute::writer::{Origin, PoolEdit};
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::record::ChangeReason;
use crate::rules::*;
use crate::state::ActorId;

/// What the start of a round added to a pool that is reset as its owner's turn starts.
pub(crate) struct RoundGain {
    pub actor: ActorId,
    resource: ResourceId,
    amount: Magnitude,
}

pub(crate) type RoundGains = SmallVec<[RoundGain; 16]>;

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(crate) fn regenerate(
        &mut self,
        actor: ActorId,
        timing: RegenerationTiming,
        is_first_turn: bool,
        gains: &[RoundGain],
    ) -> ExecResult {
        match &self.rules.regenerating[timing as usize][..] {
            [] => Ok(()),
            due => self.regenerate_each(actor, due, is_first_turn, gains),
        }
    }

    /// Runs the start of a round, and notes what it changed that a reset would wipe before it could be of use: any pool of
    /// the actor who goes first, and those that fill up for a player.
    #[inline]
    pub(crate) fn pass_round_start(&mut self, gains: &mut RoundGains) -> ExecResult {
        gains.clear();
        if self.state().is_hooked(Hooks::boundary(Boundary::StartRound)) {
            self.visit_round_start(gains)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn visit_round_start(&mut self, gains: &mut RoundGains) -> ExecResult {
        for actor in self.state().living() {
            for &resource in &self.rules.regenerating[RegenerationTiming::StartTurn as usize] {
                gains.extend(self.state().pool(actor, resource).map(|pool| RoundGain {
                    actor,
                    resource,
                    amount: -pool.current,
                }));
            }
        }
        self.pass_boundary(Boundary::StartRound, None)?;
        let first = self.next_to_act()?;
        gains.retain_mut(|gain| {
            let Some(pool) = self.state().pool(gain.actor, gain.resource) else { return false };
            let reset_to = self.rules.resources[gain.resource].regeneration.as_ref().and_then(|rule| rule.reset_to);
            let is_players = self.state().seat_of(gain.actor).is_some();
            gain.amount += pool.current;
            gain.amount != 0.0 && (Some(gain.actor) == first || (is_players && reset_to == Some(Bound::Maximum)))
        });
        Ok(())
    }

    fn regenerate_each(
        &mut self,
        actor: ActorId,
        due: &[ResourceId],
        is_first_turn: bool,
        gains: &[RoundGain],
    ) -> ExecResult {
        for &id in due {
            let resource = &self.rules.resources[id];
            let (Some(rule), Some(pool)) = (&resource.regeneration, self.state().pool(actor, id)) else { continue };
            let reset = rule.reset_to.map(|bound| match bound {
                _ if is_first_turn || !gains.is_empty() => {
                    self.reset_keeping_gains((actor, id), pool, bound, is_first_turn, gains)
                }
                Bound::Minimum => pool.minimum,
                Bound::Maximum => pool.maximum,
            });
            let (reset, adds) = (
                reset.filter(|value| *value != pool.current),
                rule.amount.flat != 0.0 || rule.amount.formula.is_some(),
            );
            if (reset.is_none() && !adds)
                || !self.state().is_alive(actor)
                || self.state().tags_of(actor).mask().intersects(&rule.excluded_tags)
            {
                continue;
            }
            self.guarded(Origin::new(&resource.label, actor), |executor| {
                if let Some(value) = reset {
                    let edit = PoolEdit::current(id, ResourceOperation::Set, value);
                    executor.change_resource_aside([actor; 2], edit, ChangeReason::Regeneration, Falls::AtOnce)?;
                }
                if adds { executor.refill(actor, id, &rule.amount) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    #[inline(never)]
    fn reset_keeping_gains(
        &self,
        (actor, id): (ActorId, ResourceId),
        pool: &Pool,
        bound: Bound,
        is_first_turn: bool,
        gains: &[RoundGain],
    ) -> Magnitude {
        let gain = gains.iter().find(|gain| (gain.actor, gain.resource) == (actor, id));
        match (bound, is_first_turn) {
            (Bound::Minimum, false) => {
                gain.map_or(pool.minimum, |gain| pool.minimum + gain.amount.max(Magnitude::ZERO))
            }
            (Bound::Maximum, false) => gain.map_or(pool.maximum, |gain| pool.maximum + gain.amount),
            // What was gained or lost as the encounter began would otherwise be wiped before its owner could act.
            (Bound::Minimum, true) => pool.current,
            (Bound::Maximum, true) => {
                let arrival = self.state().arrival_pool(self.rules, actor, id).unwrap_or(*pool);
                pool.maximum + (pool.current - arrival.current.min(arrival.maximum))
            }
        }
    }

    #[inline(never)]
    fn refill(&mut self, actor: ActorId, id: ResourceId, amount: &Amount) -> ExecResult {
        let place = || format!("resources.{}.regeneration", self.rules.names.resources[id]);
        let amount = self.reader().amount(amount, &Context::of(actor).aimed(Some(actor)));
        let edit = PoolEdit::current(id, ResourceOperation::Add, amount.map_err(|fault| Box::new(fault.at(&place())))?);
        self.change_resource_aside([actor; 2], edit, ChangeReason::Regeneration, Falls::AtOnce)
    }
}
