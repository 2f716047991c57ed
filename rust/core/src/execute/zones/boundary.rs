//! What happens to the cards at a boundary.

use super::{FlowCall, FlowInput};
use crate::definitions::FlowOwnerBinding;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::rules::*;
use crate::state::{ActorId, Card};

impl<O: Observer> Executor<'_, O> {
    /// Destroys the cards that expire at a boundary, then runs its flows, each as an action of its own.
    #[inline(always)]
    pub(crate) fn pass_zone_boundary(
        &mut self,
        boundary: BoundaryId,
        active: Option<ActorId>,
        input: &[CardRuleId],
    ) -> ExecResult {
        if self.has_zone_work(boundary, active) { self.run_zone_boundary(boundary, active, input) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn has_zone_work(&self, boundary: BoundaryId, active: Option<ActorId>) -> bool {
        let is_others_turn = active.is_some_and(|actor| !self.state().is_hero(actor));
        self.rules.zones.boundary_has_work[boundary][usize::from(is_others_turn)] || !are_passes_on()
    }

    pub(crate) fn run_zone_boundary(
        &mut self,
        boundary: BoundaryId,
        active: Option<ActorId>,
        input: &[CardRuleId],
    ) -> ExecResult {
        let zones = &self.rules.zones;
        let state = self.state();
        match (zones.owner_binding, active) {
            (FlowOwnerBinding::ActiveActor, Some(active)) => {
                self.run_boundary_flows(boundary, active, Some(active), input)
            }
            (FlowOwnerBinding::RunOwner, None) if state.head.party.decks > 1 => {
                let is_fighting = state.fight().is_some();
                let heroes: crate::state::Actors =
                    state.heroes().filter(|hero| !is_fighting || state.is_alive(*hero)).collect();
                heroes.into_iter().try_for_each(|hero| self.run_boundary_flows(boundary, hero, None, input))
            }
            _ => self.run_boundary_flows(boundary, state.acting_hero(), active, input),
        }
    }

    #[inline]
    pub(crate) fn run_boundary_flows(
        &mut self,
        boundary: BoundaryId,
        owner: ActorId,
        active: Option<ActorId>,
        input: &[CardRuleId],
    ) -> ExecResult {
        let zones = &self.rules.zones;
        // The turns of others concern a hero's system only in the flows that ask for them.
        let is_foreign = zones.owner_binding == FlowOwnerBinding::RunOwner
            && active.is_some_and(|actor| !self.state().is_hero(actor));
        if zones.boundary_expires[boundary] && !is_foreign {
            self.guarded(Origin { label: Some(&zones.lifetime_label), ..Origin::default() }, |executor| {
                executor.expire_cards(boundary)
            })?;
        }
        let was_fighting = self.state().fight().is_some();
        for &flow in &zones.boundary_flows[boundary] {
            if was_fighting && self.state().fight().is_none() {
                break;
            }
            if is_foreign && !zones.flows[flow].eligible.asks_for_others() {
                continue;
            }
            let count = if input.is_empty() { 1 } else { input.len() as u32 };
            let call = FlowCall {
                input: FlowInput::List(input),
                count,
                active,
                ..FlowCall::new(owner, active.unwrap_or(owner), None)
            };
            self.guarded(Origin::new(&zones.flows[flow].label, owner), |executor| executor.run_flow(flow, &call))?;
        }
        Ok(())
    }

    fn expire_cards(&mut self, boundary: BoundaryId) -> ExecResult {
        let expires = |card: &Card| card.lifetime == CardLifetime::Until(boundary);
        if self.state().piles.iter().flatten().any(expires) {
            self.sweep(None, |_, card| expires(card))
        } else {
            Ok(())
        }
    }
}
