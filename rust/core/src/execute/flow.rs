//! Runs zone flows, step by step.

use super::flow_call::{FlowCall, Input};
use super::transfer::Model;
use super::{Executor, Observer, Origin, Run, Scene};
use crate::definitions::{
    FlowOwnerBinding, Insertion, ParticipantDistribution, ParticipantOrder, Participants, Relationship,
};
use crate::error::{Fault, fail};
use crate::rules::*;
use crate::state::{ActorId, Actors, Pile, Spot};
use crate::table::Id;

impl<'a, O: Observer> Executor<'a, O> {
    /// Destroys the cards that expire at a boundary, then runs its flows, each as an action of its own.
    #[inline(always)]
    pub(super) fn pass_zone_boundary(
        &mut self,
        boundary: BoundaryId,
        active: Option<ActorId>,
        input: &[CardRuleId],
    ) -> Run {
        let idle = self.rules.zones.idle_boundaries[usize::from(active.is_some_and(|own| own != ActorId::RUN_OWNER))];
        if idle.checked_shr(boundary.index() as u32).is_none_or(|bits| bits & 1 == 0) {
            return self.run_zone_boundary(boundary, active, input);
        }
        if cfg!(debug_assertions) {
            let steps = self.work.steps_taken;
            let done = self.run_zone_boundary(boundary, active, input);
            assert!(done.is_ok() && self.work.steps_taken == steps, "the boundary is not idle");
        }
        Ok(())
    }

    fn run_zone_boundary(&mut self, boundary: BoundaryId, active: Option<ActorId>, input: &[CardRuleId]) -> Run {
        let zones = &self.rules.zones;
        // The turns of others concern a run owner's system only in the flows that ask for them.
        let is_foreign =
            zones.owner_binding == FlowOwnerBinding::RunOwner && active.is_some_and(|own| own != ActorId::RUN_OWNER);
        let owner = match (zones.owner_binding, active) {
            (FlowOwnerBinding::ActiveActor, Some(active)) => active,
            _ => ActorId::RUN_OWNER,
        };
        if zones.boundary_expires[boundary] && !is_foreign {
            self.guarded(Origin { label: Some(&zones.lifetime_label), actor: None }, |executor| {
                executor.expire_cards(boundary)
            })?;
        }
        let was_fighting = self.state.fight().is_some();
        for &flow in &zones.boundary_flows[boundary] {
            if was_fighting && self.state.fight().is_none() {
                break;
            }
            if is_foreign && matches!(zones.flows[flow].eligible, Eligible::Any | Eligible::Player) {
                continue;
            }
            let count = if input.is_empty() { 1 } else { input.len() as u32 };
            let call = FlowCall {
                input: Input::List(input),
                count,
                active,
                ..FlowCall::new(owner, active.unwrap_or(owner), None)
            };
            self.guarded(Origin { label: Some(&zones.flows[flow].label), actor: Some(owner) }, |executor| {
                executor.run_flow(flow, &call)
            })?;
        }
        Ok(())
    }

    fn expire_cards(&mut self, boundary: BoundaryId) -> Run {
        if self.state.piles.iter().flatten().all(|card| card.lifetime != CardLifetime::Until(boundary)) {
            return Ok(());
        }
        let mut spots = self.work.spare_spots.pop().unwrap_or_default();
        spots.clear();
        for pile in self.state.all_piles(self.rules) {
            let expiring = self
                .state
                .cards(pile)
                .iter()
                .enumerate()
                .filter(|(_, card)| card.lifetime == CardLifetime::Until(boundary));
            spots.extend(expiring.map(|(position, _)| Spot { pile, position }));
        }
        (self.flow_step, self.is_effect_move) = (None, false);
        self.transfer(&spots, None, ActorId::RUN_OWNER, true)?;
        self.work.spare_spots.push(spots);
        Ok(())
    }

    pub(super) fn run_effect_flow(
        &mut self,
        flow: FlowId,
        scene: &Scene,
        count: Option<i32>,
        (card, instances): (Option<CardRuleId>, Option<&[u32]>),
    ) -> Run {
        let count = count.map_or(instances.map_or(1, <[u32]>::len), |count| count as usize);
        if let Some(instances) = instances.filter(|instances| instances.len() != count) {
            fail!(FlowFailed, "the card count is {count}, but {} card ids are given", instances.len());
        }
        let (owner, input) = (scene.pile_owner(), card.map_or(Input::None, Input::Copies));
        self.start_flow(
            flow,
            &FlowCall {
                count: count as u32,
                input,
                instances,
                is_output: true,
                ..FlowCall::new(owner, scene.source, scene.target)
            },
        )
    }

    /// Runs a flow that no other has called, so its steps are counted afresh.
    #[inline(always)]
    pub(super) fn start_flow(&mut self, flow: FlowId, call: &FlowCall) -> Run {
        self.flow_steps = 0;
        self.run_flow(flow, call)
    }

    pub(super) fn run_flow(&mut self, flow: FlowId, call: &FlowCall) -> Run {
        let flow = &self.rules.zones.flows[flow];
        if matches!(flow.eligible, Eligible::Any) || self.is_eligible_for(flow, call) {
            for step in &flow.steps {
                self.run_step(step, call).map_err(|stop| stop.at(&step.place))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn is_eligible_for(&self, flow: &Flow, call: &FlowCall) -> bool {
        let actor = call.iteration.or(call.active).unwrap_or(call.owner);
        match &flow.eligible {
            Eligible::Any => true,
            Eligible::Player => actor == ActorId::RUN_OWNER,
            Eligible::Others => actor != ActorId::RUN_OWNER,
            Eligible::Named(names) => names.contains(&self.state[actor].name),
        }
    }

    #[inline(always)]
    fn run_step(&mut self, step: &'a FlowStep, call: &FlowCall) -> Run {
        self.flow_steps += 1;
        if self.flow_steps > MAX_FLOW_STEPS {
            fail!(LimitExceeded, "the flow ran more than {MAX_FLOW_STEPS} steps");
        }
        // Another actor's flow that moves the player's cards reads the player as their owner.
        let is_foreign = call.owner != ActorId::RUN_OWNER && call.active.is_none();
        let call = &FlowCall {
            pile_owner: (is_foreign && self.rules.zones.is_on_players_piles(step)).then_some(ActorId::RUN_OWNER),
            ..*call
        };
        if step.condition.is_none() && self.run_plain_move(step, call)? {
            Ok(())
        } else {
            self.run_operation(step, call)
        }
    }

    #[inline(never)]
    fn run_operation(&mut self, step: &'a FlowStep, call: &FlowCall) -> Run {
        if let Some(condition) = &step.condition
            && self.reader().evaluate(condition, &call.scene())? == 0.0
        {
            return Ok(());
        }
        self.flow_step = Some((&step.id, ""));
        match &step.operation {
            FlowOperation::Move { take, to, insertion, overflow } => {
                let destination = super::transfer::Destination {
                    pile: self.pile(*to, call)?,
                    insertion: *insertion,
                    overflow: *overflow,
                };
                self.take_cards(take, Some(&destination), call)
            }
            FlowOperation::Destroy { take, grants_rewards } => {
                self.take_cards(take, None, &FlowCall { grants_rewards: *grants_rewards, ..*call })
            }
            FlowOperation::Create { card, count, to, insertion, lifetime, stops_when_full } => {
                let count = count.as_ref().map(|count| self.wanted(count, None, call)).transpose()?.flatten();
                let pile = self.pile(*to, call)?;
                let most = if *stops_when_full { self.room(pile) } else { usize::MAX };
                self.run_create((*card, count, most), (pile, *insertion), *lifetime, call)
            }
            FlowOperation::Shuffle(pile) => {
                self.shuffle(self.pile(*pile, call)?);
                Ok(())
            }
            FlowOperation::Reorder { pile, pick: Pick::Explicit(written) } => {
                self.reorder(self.pile(*pile, call)?, call.instances.unwrap_or(written))
            }
            // All of a pile, in its own order, is the permutation that changes nothing.
            FlowOperation::Reorder { pile, .. } => Ok(self.pile(*pile, call).map(drop)?),
            FlowOperation::Execute(flow) => self.run_flow(*flow, call),
            FlowOperation::ForEach { flow, participants } => self.run_for_each(*flow, participants, call),
        }
    }

    /// Without a card or a count, the caller's decide.
    fn run_create(
        &mut self,
        (card, count, most): (Option<CardRuleId>, Option<usize>, usize),
        to: (Pile, Insertion),
        lifetime: CardLifetime,
        call: &FlowCall,
    ) -> Run {
        let (input, given) = match (card, call.input) {
            (Some(card), _) => (Input::Copies(card), count.unwrap_or(1)),
            (None, Input::Copies(_)) => (call.input, call.count as usize),
            (None, Input::List(cards)) => (call.input, cards.len()),
            (None, Input::CopiesOf(cards, copies)) => (call.input, cards.len().saturating_mul(copies as usize)),
            (None, Input::None) => fail!(FlowFailed, "the step creates `$input`, but its caller names no card"),
        };
        if count.is_some_and(|count| count != given) {
            fail!(FlowFailed, "the step's count differs from the {given} cards given");
        }
        let model = |index: usize| match input {
            Input::List(cards) => cards[index].into(),
            Input::CopiesOf(cards, copies) => Model::Instance(cards[index / copies as usize]),
            Input::Copies(card) => card.into(),
            Input::None => CardRuleId::default().into(),
        };
        self.create_cards((0..given.min(most)).map(model), to, lifetime, call.is_output)
    }

    fn run_for_each(&mut self, flow: FlowId, participants: &Participants, call: &FlowCall) -> Run {
        let is_related = |actor: &ActorId| match participants.relationship {
            None => true,
            Some(Relationship::Itself) => *actor == call.owner,
            Some(Relationship::Ally) => !self.state.are_enemies(*actor, call.owner),
            Some(Relationship::Enemy) => self.state.are_enemies(*actor, call.owner),
        };
        let mut actors: Actors = self.state.living().filter(is_related).collect();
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

    #[inline]
    pub(super) fn pile(&self, rule: PileRule, call: &FlowCall) -> Result<Pile, Fault> {
        let owner = match rule.owner {
            PileOwner::Player => Some(ActorId::RUN_OWNER),
            PileOwner::Flow => Some(call.owner),
            PileOwner::Source => Some(call.source),
            PileOwner::Target => call.target,
            PileOwner::Iteration => call.iteration,
            PileOwner::Active => self.state.head.encounter.map(|encounter| encounter.active),
            PileOwner::Named(name) => Some(self.reader().named_actor(name)?),
        };
        let Some(owner) = owner else {
            fail!(
                FlowFailed,
                "nobody here fits the owner that the step names for zone `{}`",
                self.rules.names.zones[rule.zone]
            );
        };
        Ok(self.rules.zones.pile(rule.zone, owner))
    }
}
