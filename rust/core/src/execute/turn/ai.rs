//! Actors that play themselves: each announces an intent a turn ahead, then carries it out.

use smallvec::SmallVec;

use crate::definitions::{Controller, Strategy};
use crate::error::Fault;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::query::{Checked, Context, Refusal};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Actors, Intent, Price, State};

impl State {
    pub(crate) fn ai_of<'r>(&self, rules: &'r Rules, actor: ActorId) -> Option<&'r Ai> {
        self.entity_of(rules, actor)?.ai.as_ref().filter(|_| self[actor].controller == Controller::Ai)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Unless its move says otherwise, healing goes to the actor itself and all else to its first enemy.
    #[inline]
    fn intent_aim(&self, actor: ActorId, intent: &Intent) -> Aim {
        let written =
            intent.ai_move.and_then(|index| Some(self.state().ai_of(self.rules, actor)?.moves[index as usize].aim));
        match (written.unwrap_or(Aim::Selected), self.rules.actions[intent.action].targeting) {
            (Aim::Selected, Targeting::Chosen(choice)) if choice.allows_self => Aim::Owner,
            (Aim::Selected, _) => Aim::FirstEnemy,
            (aim, _) => aim,
        }
    }

    /// Gives a living AI that has no intent and channels nothing its next one.
    #[inline]
    pub(crate) fn plan(&mut self, actor: ActorId) -> ExecResult {
        let Some(ai) = self.planner(actor).filter(|_| self.state()[actor].ai.intent.is_none()) else { return Ok(()) };
        self.guarded(Origin { actor: Some(actor), ..Origin::default() }, |executor| executor.decide(actor, ai))?;
        self.writer.tell_of_intent(actor);
        Ok(())
    }

    #[inline]
    fn planner(&self, actor: ActorId) -> Option<&'a Ai> {
        self.state().ai_of(self.rules, actor).filter(|_| {
            self.state().is_alive(actor)
                && self.state().fight().is_some()
                && self.state().channels.iter().all(|channel| channel.actor != actor)
        })
    }

    /// With this action, or else with the AI's next pick. An actor that the player controls has no intent.
    pub(crate) fn replace_intent(&mut self, actor: ActorId, action: Option<ActionId>) -> ExecResult {
        match (action, self.planner(actor)) {
            (Some(action), _) if self.state()[actor].controller == Controller::Ai && self.state().is_alive(actor) => {
                let intent = self.aimed_intent(actor, action, None)?;
                self.writer.replace_intent(actor, Some(intent));
            }
            (None, Some(ai)) => {
                self.writer.replace_intent(actor, None);
                self.decide(actor, ai)?;
            }
            _ => return Ok(()),
        }
        self.writer.tell_of_intent(actor);
        Ok(())
    }

    fn decide(&mut self, actor: ActorId, ai: &Ai) -> ExecResult {
        self.roll_intent(actor, ai, |executor| executor.pick_intent(actor, ai))
    }

    fn pick_intent(&mut self, actor: ActorId, ai: &Ai) -> ExecResult {
        let picked = self.pick_move(actor, ai).map_err(|fault| {
            let entity = self.state()[actor].entity.map_or("", |entity| &self.rules.names.entities[entity]);
            Box::new(fault.at(&format!("entities.{entity}.ai")))
        })?;
        let intent =
            picked.map(|index| self.aimed_intent(actor, ai.moves[index].action, Some(index as u32))).transpose()?;
        self.writer.pick_move(actor, picked.map(|index| index as u32).zip(intent));
        Ok(())
    }

    #[inline(always)]
    fn aimed_intent(&mut self, actor: ActorId, action: ActionId, ai_move: Option<u32>) -> ExecResult<Intent> {
        let mut intent = Intent { action, ai_move, target: None };
        if let Targeting::Chosen(_) = self.rules.actions[action].targeting {
            intent.target = match self.intent_aim(actor, &intent) {
                _ if self.rules.actions[action].query.is_some() => self.aim_by_query(actor, &intent)?,
                Aim::FirstEnemy => self.state().living_enemies(actor).next(),
                aim => self.select(aim, &Context::of(actor))?.first().copied(),
            };
        }
        Ok(intent)
    }

    #[inline(always)]
    /// The target that it has announced, or else the one that its move selects, if the action's `targets` allow that.
    /// Otherwise the first that they do.
    fn aim_by_query(&mut self, actor: ActorId, intent: &Intent) -> ExecResult<Option<ActorId>> {
        let Some(query) = &self.rules.actions[intent.action].query else { return Ok(None) };
        let (eligible, mut wanted) = (self.reader().eligible_targets(actor, query)?, intent.target);
        if !wanted.is_some_and(|target| eligible.contains(&target)) {
            wanted = self.select(self.intent_aim(actor, intent), &Context::of(actor))?.first().copied();
        }
        Ok(wanted.filter(|target| eligible.contains(target)).or(eligible.first().copied()))
    }

    fn is_eligible(&self, actor: ActorId, candidate: &AiMove) -> Result<bool, Fault> {
        let (reader, memory) = (self.reader(), &self.state()[actor].ai);
        let is_overused = memory.last_action == Some(candidate.action) && memory.streak >= candidate.max_consecutive;
        if is_overused || reader.check_readiness(actor, candidate.action).is_err() {
            return Ok(false);
        }
        if candidate.condition.is_none() && matches!(candidate.weight, Weight::Fixed(_)) {
            Ok(true)
        } else {
            self.meets_condition(actor, candidate)
        }
    }

    #[inline(never)]
    fn meets_condition(&self, actor: ActorId, candidate: &AiMove) -> Result<bool, Fault> {
        let (reader, context) = (self.reader(), &self.planning(actor));
        Ok(reader.holds(&candidate.condition, context)? && reader.weight(&candidate.weight, context)? > 0.0)
    }

    /// What the formulas of an AI's moves see.
    fn planning(&self, actor: ActorId) -> Context<'static> {
        Context::of(actor).aimed(self.state().living_enemies(actor).next())
    }

    fn pick_move(&mut self, actor: ActorId, ai: &Ai) -> Result<Option<usize>, Fault> {
        let next = self.state()[actor].ai.next_move as usize;
        let (opening, all) = (ai.opening_length, ai.moves.len());
        let in_turn =
            if ai.strategy == Strategy::Cycle { [next..all, opening..next.min(all)] } else { [next..opening, 0..0] };
        for moves in in_turn {
            for index in moves {
                if self.is_eligible(actor, &ai.moves[index])? {
                    return Ok(Some(index));
                }
            }
        }
        if ai.strategy == Strategy::Cycle { Ok(None) } else { self.pick_by_priority(actor, ai) }
    }

    /// One of the eligible moves of the highest priority: the first, or one by weight.
    #[inline(never)]
    fn pick_by_priority(&mut self, actor: ActorId, ai: &Ai) -> Result<Option<usize>, Fault> {
        let mut best = SmallVec::<[usize; 16]>::new();
        for (index, candidate) in ai.moves.iter().enumerate().skip(ai.opening_length) {
            let priority = best.first().map(|best| ai.moves[*best].priority);
            if priority <= Some(candidate.priority) && self.is_eligible(actor, candidate)? {
                if priority < Some(candidate.priority) {
                    best.clear();
                }
                best.push(index);
            }
        }
        let mut weights = SmallVec::<[f64; 16]>::new();
        for index in best.iter().filter(|_| ai.strategy == Strategy::Weighted) {
            weights.push(match &ai.moves[*index].weight {
                Weight::Fixed(weight) => *weight,
                computed => self.reader().weight(computed, &self.planning(actor))?,
            });
        }
        Ok(best.get(self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Ai, &weights))).copied())
    }

    /// Carries out the intent, as the actor's turn.
    pub(crate) fn act(&mut self, actor: ActorId) -> ExecResult {
        self.reader().note_intent_read(actor);
        let Some(intent) = self.writer.replace_intent(actor, None) else { return Ok(()) };
        let origin = Origin::new(&self.rules.actions[intent.action].label, actor);
        self.guarded(origin, |executor| {
            // One that is only hindered is kept for the next turn; any other is used up.
            if !executor.carry_out_intent(actor, intent)? {
                executor.writer.replace_intent(actor, Some(intent));
            }
            Ok(())
        })
    }

    /// Takes `action`, or else carries out the intent and plans the next. Neither uses up a turn.
    pub(crate) fn act_now(&mut self, actor: ActorId, action: Option<ActionId>) -> ExecResult {
        self.reader().note_intent_read(actor);
        let intent = match action {
            Some(action) => Some(self.aimed_intent(actor, action, None)?),
            None => self.writer.replace_intent(actor, None),
        };
        let Some(intent) = intent.filter(|_| self.state().is_alive(actor)) else { return Ok(()) };
        self.writer.set_origin(Origin::new(&self.rules.actions[intent.action].label, actor));
        match (self.carry_out_intent(actor, intent)?, action) {
            (false, None) => _ = self.writer.replace_intent(actor, Some(intent)),
            (true, None) if self.state()[actor].ai.intent.is_none() => self.replace_intent(actor, None)?,
            _ => {}
        }
        Ok(())
    }

    /// Returns false if it was only hindered.
    fn carry_out_intent(&mut self, actor: ActorId, intent: Intent) -> ExecResult<bool> {
        let action = &self.rules.actions[intent.action];
        let (mut buffer, aimed) = (Price::new(), self.aim_action(actor, &intent)?);
        match self.check_action(actor, action, &aimed, &mut buffer) {
            Ok(price) => self.take_action(actor, intent.action, price, (&aimed, &[])).map(|()| true),
            Err(Refusal::Failed(fault)) => Err(fault.into()),
            Err(refusal) => {
                let is_used_up = !refusal.is_hindrance();
                self.tell_of_denial(actor, action, refusal);
                Ok(is_used_up)
            }
        }
    }

    pub(crate) fn tell_of_denial(&mut self, actor: ActorId, action: &Action, refusal: Refusal) {
        let rules = self.rules;
        self.writer.emit(|writer| EventKind::ActionDenied {
            actor: writer.name(actor),
            action: action.label.id.clone(),
            error: refusal.explain(rules, writer.state()),
        });
    }

    /// The announced target, or another if that one has fallen.
    #[inline(always)]
    fn aim_action(&mut self, actor: ActorId, intent: &Intent) -> ExecResult<Actors> {
        match (self.rules.actions[intent.action].targeting, intent.target) {
            (Targeting::None | Targeting::Automatic(_), _) => Ok(Actors::new()),
            (Targeting::Chosen(choice), _) if self.rules.actions[intent.action].query.is_some() => {
                match self.rules.actions[intent.action].query.as_ref().filter(|_| choice.maximum > 1) {
                    Some(query) => Ok(self.reader().eligible_targets(actor, query)?),
                    None => Ok(self.aim_by_query(actor, intent)?.into_iter().collect()),
                }
            }
            (Targeting::Chosen(choice), _) if choice.maximum > 1 && self.intent_aim(actor, intent) != Aim::Owner => {
                self.select(Aim::AllEnemies, &Context::of(actor))
            }
            (_, Some(target)) if self.state().is_alive(target) => Ok(Actors::from_buf_and_len([target; 8], 1)),
            _ => self.select(self.intent_aim(actor, intent), &Context::of(actor)),
        }
    }

    /// The move's own selector stands in for the targeting rules. It pays in the first way that it can.
    #[inline(always)]
    fn check_action<'p>(
        &self,
        actor: ActorId,
        action: &'a Action,
        targets: &[ActorId],
        buffer: &'p mut Price,
    ) -> Checked<'a, &'p Amounts>
    where
        'a: 'p,
    {
        let reader = self.reader();
        let due = reader.with_checks(actor, action);
        reader.check_constraints(actor, due)?;
        if matches!(action.targeting, Targeting::Chosen(_)) && targets.is_empty() {
            return Err(Refusal::TargetCount(action, 0));
        }
        reader.check_conditions(actor, due, targets)?;
        Ok(reader.price(actor, due, reader.first_affordable(actor, due, 0)?, buffer)?)
    }
}
