//! Actors that play themselves: each announces an intent a turn ahead, then carries it out.

use smallvec::SmallVec;

use super::{Executor, Observer, Origin, Refusal, Run, Scene};
use crate::definitions::{Controller, Strategy};
use crate::error::Fault;
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::Price;
use crate::state::{ActorId, Actors, Intent, State};

impl AiMove {
    /// Unless the move says otherwise, healing goes to the actor itself and all else to its first enemy.
    #[inline]
    fn aim(&self, rules: &Rules) -> Aim {
        match (self.aim, rules.actions[self.action].targeting) {
            (Aim::Selected, Targeting::Chosen(choice)) if choice.allows_self => Aim::Owner,
            (Aim::Selected, _) => Aim::FirstEnemy,
            (aim, _) => aim,
        }
    }
}

impl State {
    pub(crate) fn ai_of<'r>(&self, rules: &'r Rules, actor: ActorId) -> Option<&'r Ai> {
        self.entity_of(rules, actor)?.ai.as_ref().filter(|_| self[actor].controller == Controller::Ai)
    }

    pub(crate) fn intended<'r>(&self, rules: &'r Rules, actor: ActorId) -> Option<(&'r AiMove, Option<ActorId>)> {
        let intent = self[actor].ai.intent?;
        Some((&self.ai_of(rules, actor)?.moves[intent.ai_move as usize], intent.target))
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Gives a living AI that has no intent and channels nothing its next one.
    #[inline]
    pub(super) fn plan(&mut self, actor: ActorId) -> Run {
        let Some(ai) = self.state.ai_of(self.rules, actor) else { return Ok(()) };
        let is_channelling = self.state.channels.iter().any(|channel| channel.actor == actor);
        if is_channelling
            || self.state[actor].ai.intent.is_some()
            || !self.state.is_alive(actor)
            || self.state.fight().is_none()
        {
            return Ok(());
        }
        self.guarded(Origin { label: None, actor: Some(actor) }, |executor| {
            let picked = executor.pick_move(actor, ai).map_err(|fault| {
                let entity = executor.state[actor].entity.map_or("", |entity| &executor.rules.names.entities[entity]);
                Box::new(fault.at(&format!("entities.{entity}.ai")))
            })?;
            if picked.is_none() {
                // Passing breaks a streak, or a move at its limit would be barred for good.
                executor.state[actor].ai.last_action = None;
            }
            picked.map_or(Ok(()), |index| executor.intend(actor, ai, index))
        })?;
        self.emit(|executor| {
            let intended = executor.state.intended(executor.rules, actor);
            EventKind::IntentChanged {
                actor: executor.name(actor),
                action: intended.map(|(own, _)| executor.rules.names.actions[own.action].clone()),
                target: intended.and_then(|(_, target)| target).map(|target| executor.name(target)),
            }
        });
        Ok(())
    }

    fn intend(&mut self, actor: ActorId, ai: &Ai, index: usize) -> Run {
        let chosen = &ai.moves[index];
        let is_aimed = matches!(self.rules.actions[chosen.action].targeting, Targeting::Chosen(_));
        let target =
            if is_aimed { self.select(chosen.aim(self.rules), &Scene::of(actor), &[])?.first().copied() } else { None };
        let memory = &mut self.state[actor].ai;
        memory.streak = if memory.last_action == Some(chosen.action) { memory.streak.saturating_add(1) } else { 1 };
        (memory.last_action, memory.next_move) = (Some(chosen.action), index as u32 + 1);
        memory.intent = Some(Intent { ai_move: index as u32, target });
        Ok(())
    }

    fn is_eligible(&self, actor: ActorId, candidate: &AiMove) -> Result<bool, Fault> {
        let (reader, memory) = (self.reader(), &self.state[actor].ai);
        let is_overused = memory.last_action == Some(candidate.action) && memory.streak >= candidate.max_consecutive;
        if is_overused || reader.check_readiness(actor, candidate.action).is_err() {
            return Ok(false);
        }
        match &candidate.condition {
            None => Ok(true),
            condition => reader.holds(condition, &Scene::of(actor).aimed(self.state.living_enemies(actor).next())),
        }
    }

    fn pick_move(&mut self, actor: ActorId, ai: &Ai) -> Result<Option<usize>, Fault> {
        let next = self.state[actor].ai.next_move as usize;
        let (opening, all) = (ai.opening_length, ai.moves.len());
        let in_turn = match ai.strategy {
            Strategy::Cycle => (next..all).chain(opening..next.min(all)),
            Strategy::Priority | Strategy::Weighted => (next..opening).chain(0..0),
        };
        for index in in_turn {
            if self.is_eligible(actor, &ai.moves[index])? {
                return Ok(Some(index));
            }
        }
        let mut best = SmallVec::<[usize; 16]>::new();
        for (index, candidate) in ai.moves.iter().enumerate().skip(opening).filter(|_| ai.strategy != Strategy::Cycle) {
            let priority = best.first().map(|best| ai.moves[*best].priority);
            if priority <= Some(candidate.priority) && self.is_eligible(actor, candidate)? {
                if priority < Some(candidate.priority) {
                    best.clear();
                }
                best.push(index);
            }
        }
        let weighed = best.iter().filter(|_| ai.strategy == Strategy::Weighted);
        let weights: SmallVec<[f32; 16]> = weighed.map(|index| ai.moves[*index].weight).collect();
        Ok(best.get(self.work.dice.weighted(&mut self.state.head.streams, Purpose::Ai, &weights)).copied())
    }

    /// Carries out the intent. One that is only hindered is kept for the next turn; any other is used up.
    pub(super) fn act(&mut self, actor: ActorId) -> Run {
        let Some((chosen, target)) = self.state.intended(self.rules, actor) else { return Ok(()) };
        let action = &self.rules.actions[chosen.action];
        let (intent, mut is_kept) = (self.state[actor].ai.intent.take(), false);
        self.guarded(Origin { label: Some(&action.label), actor: Some(actor) }, |executor| {
            let (mut price, aimed) = (Price::new(), executor.aim_action(actor, chosen, target)?);
            match executor.check_action(actor, action, &aimed, &mut price) {
                Ok(()) => executor.take_action(actor, chosen.action, &price, &aimed),
                Err(Refusal::Failed(fault)) => Err(fault.into()),
                Err(refusal) => {
                    is_kept = refusal.is_hindrance();
                    executor.emit(|executor| EventKind::ActionDenied {
                        actor: executor.name(actor),
                        action: action.label.id.clone(),
                        error: refusal.explain(executor.rules, executor.state),
                    });
                    Ok(())
                }
            }
        })?;
        if is_kept {
            self.state[actor].ai.intent = intent;
        }
        Ok(())
    }

    /// The announced target, or another if that one has fallen.
    fn aim_action(&mut self, actor: ActorId, chosen: &AiMove, target: Option<ActorId>) -> Run<Actors> {
        match (self.rules.actions[chosen.action].targeting, target) {
            (Targeting::None | Targeting::Automatic(_), _) => Ok(Actors::new()),
            (Targeting::Chosen(choice), _) if choice.maximum > 1 && chosen.aim(self.rules) != Aim::Owner => {
                self.select(Aim::AllEnemies, &Scene::of(actor), &[])
            }
            (_, Some(target)) if self.state.is_alive(target) => Ok(Actors::from_slice(&[target])),
            _ => self.select(chosen.aim(self.rules), &Scene::of(actor), &[]),
        }
    }

    /// The move's own selector stands in for the targeting rules. It pays in the first way that it can.
    fn check_action(
        &self,
        actor: ActorId,
        action: &'a Action,
        targets: &[ActorId],
        price: &mut Price,
    ) -> Result<(), Refusal<'a>> {
        let reader = self.reader();
        reader.check_constraints(actor, action)?;
        if matches!(action.targeting, Targeting::Chosen(_)) && targets.is_empty() {
            return Err(Refusal::TargetCount(action, 0));
        }
        reader.check_conditions(actor, action, targets)?;
        reader.first_affordable(actor, action, 0, price)
    }
}
