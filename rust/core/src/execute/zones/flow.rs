//! Runs zone flows, step by step.

use super::flow_call::StepCall;
use super::transfer::Destination;
use super::{FlowCall, FlowInput};
use crate::definitions::{Insertion, On, ParticipantDistribution, ParticipantOrder, Participants, Relationship};
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::writer::{Arrival, Model};
use crate::execute::{Executor, Observer};
use crate::query::Occurrence;
use crate::rules::*;
use crate::state::{ActorId, Actors, Pile};

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs a flow that no other has called, so its steps are counted afresh.
    #[inline(always)]
    pub(crate) fn start_flow(&mut self, flow: FlowId, call: &FlowCall) -> ExecResult {
        self.frame.flow_steps = 0;
        self.run_flow(flow, call)
    }

    pub(crate) fn run_flow(&mut self, flow: FlowId, call: &FlowCall) -> ExecResult {
        let flow = &self.rules.zones.flows[flow];
        if matches!(flow.eligible, Eligible::Any) || self.is_eligible_for(flow, call) {
            for step in &flow.steps {
                self.run_step(StepCall { rule: step, call }).map_err(|halt| halt.at(&step.place))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn is_eligible_for(&self, flow: &Flow, call: &FlowCall) -> bool {
        let actor = call.iteration.or(call.active).unwrap_or(call.owner);
        match &flow.eligible {
            Eligible::Any => true,
            Eligible::Player => self.state().is_hero(actor),
            Eligible::Others => !self.state().is_hero(actor),
            Eligible::Named(names) => names.contains(&self.state()[actor].name),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_step(&mut self, step: StepCall<'a, '_>) -> ExecResult {
        self.frame.flow_steps += 1;
        if self.frame.flow_steps > MAX_FLOW_STEPS {
            fail!(LimitExceeded, "the flow ran more than {MAX_FLOW_STEPS} steps");
        }
        if step.rule.lowered.needed_tags.as_ref().is_some_and(|tags| self.state().lacks_some_card_tag(tags)) {
            return Ok(());
        }
        if let (Some(route), FlowOperation::Move { take, insertion, .. }) =
            (&step.rule.lowered.route, &step.rule.operation)
            && !self.state().is_hooked_with_cards(Hooks::DETOURS)
            && self.move_along(route, (take, *insertion), step)?
        {
            return Ok(());
        }
        self.run_operation(step)
    }

    #[inline(never)]
    fn run_operation(&mut self, step: StepCall<'a, '_>) -> ExecResult {
        if let Some(condition) = &step.rule.condition
            && !self.meets(condition, step)?
        {
            return Ok(());
        }
        self.operate(step)?;
        if self.state().is_hooked(Hooks::SHUFFLED) { self.raise_shuffle(step) } else { Ok(()) }
    }

    #[inline(always)]
    fn operate(&mut self, step: StepCall<'a, '_>) -> ExecResult {
        let call = step.call;
        let (take, destination) = match &step.rule.operation {
            FlowOperation::Move { take, to, insertion, overflow } => {
                (take, Destination::Pile(Arrival { pile: self.pile(*to, call)?, insertion: *insertion }, *overflow))
            }
            FlowOperation::Destroy { take, grants_rewards } => {
                (take, Destination::Nowhere { grants_rewards: *grants_rewards })
            }
            FlowOperation::Create { card, count, to, insertion, lifetime, overflow } => {
                return self.run_create((*card, count.as_ref(), *overflow), (*to, *insertion, *lifetime), step);
            }
            FlowOperation::Shuffle(pile) => return Ok(self.pile(*pile, call).map(|pile| self.writer.shuffle(pile))?),
            FlowOperation::Reorder { pile, pick: Pick::Explicit(written) } => {
                self.note_named(call.instances.unwrap_or(written));
                return Ok(self.writer.reorder(self.pile(*pile, call)?, call.instances.unwrap_or(written))?);
            }
            // All of a pile, in its own order, is the permutation that changes nothing.
            FlowOperation::Reorder { pile, .. } => return Ok(self.pile(*pile, call).map(drop)?),
            FlowOperation::Execute(flow) => return self.run_flow(*flow, call),
            FlowOperation::ForEach { flow, participants } => return self.run_for_each(*flow, participants, call),
        };
        self.take_cards(take, &destination, step)
    }

    #[inline(never)]
    pub(super) fn raise_shortage(&mut self, pile: Pile, missing: usize, step: StepCall) -> ExecResult {
        let subject = pile.owner.unwrap_or(step.call.owner);
        if self.writer.is_awaited(On::PileEmpty, None, subject) {
            self.spend(missing.min(MAX_FLOW_STEPS as usize) as u32)?;
            let occurrence = &Occurrence {
                from_zone: Some(pile.zone),
                amount: 1.into(),
                ..Occurrence::between(step.call.source, subject)
            };
            (0..missing.min(MAX_FLOW_STEPS as usize))
                .for_each(|_| self.writer.raise(On::PileEmpty, subject, occurrence, &Default::default()));
        }
        Ok(())
    }

    /// Queues the reactions to the step's shuffle, if it has one. It counts however few cards took part.
    #[inline(never)]
    fn raise_shuffle(&mut self, step: StepCall) -> ExecResult {
        let Some((pile, from_zone)) = step.rule.operation.shuffled() else { return Ok(()) };
        let pile = self.pile(pile, step.call)?;
        let (subject, amount) = (pile.owner.unwrap_or(step.call.owner), self.state().cards(pile).len().into());
        let between = Occurrence::between(step.call.source, subject);
        let occurrence = Occurrence { from_zone, to_zone: Some(pile.zone), amount, ..between };
        self.writer.raise(On::Shuffled, subject, &occurrence, &Default::default());
        Ok(())
    }

    #[inline(never)]
    fn meets(&self, condition: &Formula, step: StepCall) -> Result<bool, Fault> {
        Ok(self.reader().evaluate(condition, &step.context(self.rules, self.state()))? != 0.0)
    }

    /// Without a card or a count, the caller's decide.
    #[inline(never)]
    fn run_create(
        &mut self,
        (card, count, overflow): (Option<CardRuleId>, Option<&Count>, Overflow),
        (to, insertion, lifetime): (PileRule, Insertion, CardLifetime),
        step: StepCall<'a, '_>,
    ) -> ExecResult {
        let (call, count) = (step.call, count.map(|count| self.wanted(count, None, step)).transpose()?.flatten());
        let to = &Arrival { pile: self.pile(to, call)?, insertion };

        let (input, given) = match (card, call.input) {
            (Some(card), _) => (FlowInput::Copies(card), count.unwrap_or(1)),
            (None, FlowInput::Copies(_)) => (call.input, call.count as usize),
            (None, FlowInput::List(cards)) => (call.input, cards.len()),
            (None, FlowInput::CopiesOf(cards, copies)) => (call.input, cards.len().saturating_mul(copies as usize)),
            (None, FlowInput::None) => fail!(FlowFailed, "the step creates `$input`, but its caller names no card"),
        };
        if count.is_some_and(|count| count != given) {
            fail!(FlowFailed, "the step's count differs from the {given} cards given");
        }
        let model = |index: usize| match input {
            FlowInput::List(cards) => cards[index].into(),
            FlowInput::CopiesOf(cards, copies) => Model::Instance(cards[index / copies as usize]),
            FlowInput::Copies(card) => card.into(),
            FlowInput::None => CardRuleId::default().into(),
        };

        let cause = &step.cause("");
        match overflow {
            Overflow::PushOut(flow) if given > self.room(to.pile)? => {
                for index in 0..given {
                    if !self.make_room(to, flow, (cause, call))? {
                        break;
                    }
                    self.create_cards([model(index)].into_iter(), (to, lifetime), cause)?;
                }
                Ok(())
            }
            Overflow::Partial => {
                self.create_cards((0..given.min(self.room(to.pile)?)).map(model), (to, lifetime), cause)
            }
            _ => self.create_cards((0..given).map(model), (to, lifetime), cause),
        }
    }

    #[inline(never)]
    fn run_for_each(&mut self, flow: FlowId, participants: &Participants, call: &FlowCall) -> ExecResult {
        let is_related = |actor: &ActorId| match participants.relationship {
            None => true,
            Some(Relationship::Itself) => *actor == call.owner,
            Some(Relationship::Ally) => !self.state().are_enemies(*actor, call.owner),
            Some(Relationship::Enemy) => self.state().are_enemies(*actor, call.owner),
        };
        let mut actors: Actors = self.state().living().filter(is_related).collect();
        if participants.order == ParticipantOrder::Ordinal {
            actors.sort_unstable();
        }
        let repetitions = participants.repetitions as usize;
        (0..actors.len() * repetitions).try_for_each(|turn| {
            let actor = match participants.distribution {
                ParticipantDistribution::BatchPerActor => actors[turn / repetitions],
                ParticipantDistribution::RoundRobin => actors[turn % actors.len()],
            };
            self.run_flow(flow, &FlowCall { iteration: Some(actor), ..*call })
        })
    }

    #[inline(always)]
    pub(super) fn pile(&self, rule: PileRule, call: &FlowCall) -> Result<Pile, Fault> {
        let owner = match rule.owner {
            PileOwner::Flow if self.rules.zones.zones[rule.zone].scope == crate::definitions::OwnerScope::Actor => {
                call.owner
            }
            PileOwner::Player | PileOwner::Flow => call.hero(self.state()),
            _ => self.named_owner(rule, call)?,
        };
        Ok(self.state().pile(&self.rules.zones, rule.zone, owner))
    }

    #[inline(never)]
    fn named_owner(&self, rule: PileRule, call: &FlowCall) -> Result<ActorId, Fault> {
        let owner = match rule.owner {
            PileOwner::Player => Some(call.hero(self.state())),
            PileOwner::Flow => Some(call.owner),
            PileOwner::Source => Some(call.source),
            PileOwner::Target => call.target,
            PileOwner::Iteration => call.iteration,
            PileOwner::Active => self.state().head.encounter.map(|encounter| encounter.active),
            PileOwner::Named(name) => Some(self.reader().named_actor(name)?),
        };
        let Some(owner) = owner else {
            fail!(
                FlowFailed,
                "nobody here fits the owner that the step names for zone `{}`",
                self.rules.names.zones[rule.zone]
            );
        };
        Ok(owner)
    }
}
