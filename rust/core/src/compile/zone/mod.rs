//! Zone systems: zones, flows, and the calls between flows.

mod after_fight;
mod flow_step;
mod selection;

use super::compiler::{Compiler, label, name, shared};
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Table};

/// Bounds the recursion of running a flow.
const MAX_FLOW_NESTING: usize = 32;

pub(super) type Zones = Table<ZoneId, Zone>;

/// Whether the player cannot see a zone's cards. Listing or refusing plays from such a zone would reveal them.
fn is_secret(visibility: Visibility) -> bool {
    matches!(visibility.contents, ContentsVisibility::None | ContentsVisibility::ToolCapability)
}

impl Compiler<'_> {
    /// Makes the system's names known, so that formulas anywhere can use them.
    pub(super) fn declare_zones(&mut self, system: &ZoneSystemDefinition) {
        self.names.zones = system.zones.iter().map(|zone| zone.zone_id.as_str()).collect();
        self.names.flows = system.flows.iter().map(|flow| flow.flow_id.as_str()).collect();
        let first_named = |id: &str| system.flows.iter().find(|flow| flow.flow_id == id);
        let flows = self.names.flows.iter().filter_map(|(_, id)| first_named(id));
        self.mode.to_mut().flow_invocations = flows.map(|flow| flow.allowed_invocations.clone()).collect();
    }

    pub(super) fn ensure_zone_id(&mut self, at: &Place, id: &str) {
        let is_valid = id.starts_with(char::is_alphanumeric)
            && id.chars().all(|letter| {
                !letter.is_ascii() || letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_' | '-')
            });
        self.diagnostics.ensure(
            is_valid,
            at,
            "an id here is a letter or digit, then letters, digits, `.`, `_` and `-`",
        );
    }

    pub(super) fn zone_system(&mut self, at: &Place, system: &ZoneSystemDefinition) -> Option<ZoneSystem> {
        let has_zone =
            self.diagnostics.require(system.zones.first(), &at.field("zones"), "a zone system needs at least one zone");
        let distinct_zones = self.diagnostics.ensure_distinct(
            at,
            ("zones", "zoneId"),
            system.zones.iter().map(|zone| Some(&zone.zone_id)),
        );
        let distinct_flows = self.diagnostics.ensure_distinct(
            at,
            ("flows", "flowId"),
            system.flows.iter().map(|flow| Some(&flow.flow_id)),
        );
        let (mut shared_zones, mut personal) = (Vec::new(), Vec::new());
        let zones = self.each(at, "zones", system.zones.iter().enumerate(), |compiler, at, (index, zone)| {
            compiler.ensure_zone_id(&at.field("zoneId"), &zone.zone_id);
            let is_ordered = zone.ordering == ZoneOrdering::Ordered;
            let shows_order = zone.visibility.order == OrderVisibility::Visible;
            compiler.diagnostics.ensure(
                is_ordered || !shows_order,
                &at.field("visibility"),
                "an Unordered zone has no order to show",
            );
            compiler.diagnostics.ensure(
                shows_order || zone.triggers_in_order != Some(true),
                &at.field("triggersInOrder"),
                "cards can trigger in order only where that order is visible",
            );
            if zone.allows_card_play && is_secret(zone.visibility) {
                let message = "the player cannot see into this zone, so only an effect can play its cards";
                compiler.diagnostics.warn(&at.field("allowsCardPlay"), "secret_play_zone", message);
            }
            let group = if zone.owner_scope == OwnerScope::Actor { &mut personal } else { &mut shared_zones };
            group.push(ZoneId::from_index(index));
            Some(Zone {
                display_name: name(&zone.display_name),
                holds: compiler.asked_tags(at, "holds", zone.holds.as_slice()).iter().next(),
                arrivals: compiler.arrivals(at, zone)?,
                is_open: false,
                scope: zone.owner_scope,
                position: group.len() - 1,
                is_ordered,
                triggers_in_order: false,
                allows_card_play: zone.allows_card_play,
                capacity: system
                    .capacities
                    .get(&zone.zone_id)
                    .copied()
                    .or(zone.capacity)
                    .map_or(usize::MAX, |capacity| capacity as usize),
                visibility: zone.visibility,
                presentation: shared(&zone.presentation),
            })
        });
        for id in system.capacities.keys() {
            self.zone_id(&at.field("capacities").field(id), id);
        }
        has_zone.and(distinct_zones).and(distinct_flows)?;
        let mut zones: Zones = zones?.into_iter().collect();
        let flows = self.each(at, "flows", &system.flows, |compiler, at, flow| compiler.flow(at, flow, &zones))?;
        let flows: Table<FlowId, Flow> = flows.into_iter().collect();
        self.check_calls(at, &flows)?;
        let first_zone = system.first_zone.as_ref().and_then(|id| self.names.zones.id(id)).unwrap_or_default();
        let starting_zone = self.optional(at, "startingZoneId", system.starting_zone_id.as_deref(), Self::zone_id);
        let grant_flow =
            self.optional(at, "gameplayGrantFlowId", system.gameplay_grant_flow_id.as_deref(), |compiler, at, id| {
                compiler.invocable_flow(at, id, Invocation::GameplayCommand)
            });
        let (starting_zone, grant_flow) = (starting_zone?, grant_flow?);

        let operations = || flows.iter().flat_map(|(_, flow)| &flow.steps).map(|step| &step.operation);
        let boundaries = || self.names.boundaries.iter().map(|(boundary, _)| boundary);
        let boundary_flows: Table<BoundaryId, Vec<FlowId>> = boundaries()
            .map(|boundary| {
                let mut triggered: Vec<_> =
                    flows.iter().filter(|(_, flow)| flow.triggers.contains(&boundary)).collect();
                triggered.sort_by_key(|(_, flow)| (flow.priority, &flow.label.id));
                triggered.into_iter().map(|(id, _)| id).collect()
            })
            .collect();
        let expires_at = |boundary| {
            operations().any(|operation| matches!(operation, FlowOperation::Create { lifetime, .. } if *lifetime == CardLifetime::Until(boundary)))
        };
        let creates_input = creates_input(&flows, &boundary_flows[EngineBoundary::RunStarted.id()]);
        let after_fight =
            self::after_fight::roles(&system.zones, &flows, &boundary_flows[EngineBoundary::EncounterEnded.id()]);
        for ((zone, written), (_, role)) in zones.values_mut().zip(&system.zones).zip(after_fight.iter()) {
            let is_part_of_deck = zone.allows_card_play || *role == AfterFight::Collected;
            zone.triggers_in_order = written
                .triggers_in_order
                .unwrap_or(zone.visibility.order == OrderVisibility::Visible && !is_part_of_deck);
        }
        let exposed = zones.iter().filter(|(_, zone)| zone.allows_card_play || zone.triggers_in_order);
        self.mode.to_mut().exposed_zones = exposed.map(|(id, _)| id).collect();
        Some(ZoneSystem {
            owner_binding: system.flow_owner_binding.unwrap_or_default(),
            skips_first_activation: system.skips_first_activation.unwrap_or_default(),
            grant_flow,
            starting_zone: starting_zone.or((!creates_input).then_some(first_zone)),
            playable: zones
                .iter()
                .filter(|(_, zone)| zone.allows_card_play && !is_secret(zone.visibility))
                .map(|(id, _)| id)
                .collect(),
            boundary_expires: boundaries().map(expires_at).collect(),
            after_fight,
            boundary_has_work: Default::default(),
            lifetime_label: label(SourceKind::Flow, "$lifetime", &None),
            boundary_flows,
            shared: shared_zones,
            personal,
            zones,
            flows,
        })
    }

    pub(super) fn boundary(&mut self, at: &Place, name: &str) -> BoundaryId {
        if !EngineBoundary::NAMES.contains(&name)
            && let Some(nearest) = crate::problem::nearest(name, EngineBoundary::NAMES)
        {
            let problem = || at.problem("unknown_boundary", format!("the engine never raises `{name}`"));
            self.diagnostics.add_warning(|| problem().suggesting(Some(nearest)));
        }
        self.names.boundaries.intern(name)
    }

    fn flow(&mut self, at: &Place, flow: &FlowDefinition, zones: &Zones) -> Option<Flow> {
        self.ensure_zone_id(&at.field("flowId"), &flow.flow_id);
        let invocations = &flow.allowed_invocations;
        self.diagnostics.require(
            invocations.first(),
            &at.field("allowedInvocations"),
            "a flow must allow some invocation",
        );
        let can_invoke = !flow.player_invokable || invocations.contains(&Invocation::GameplayCommand);
        self.diagnostics.ensure(
            can_invoke,
            &at.field("playerInvokable"),
            "the flow must allow the invocation `GameplayCommand`",
        );
        let can_trigger = flow.triggers.is_empty() || invocations.contains(&Invocation::Boundary);
        self.diagnostics.ensure(
            can_trigger,
            &at.field("triggers"),
            "a flow with `triggers` must allow the invocation `Boundary`",
        );
        let triggers =
            self.each(at, "triggers", &flow.triggers, |compiler, at, name| Some(compiler.boundary(at, name)));
        let pairs = (flow.actor_scope == ActorScope::Explicit) != flow.eligible_actor_ids.is_empty();
        self.diagnostics.ensure(pairs, at, "the `actorScope` Explicit and `eligibleActorIds` go together");
        let named =
            self.each(at, "eligibleActorIds", &flow.eligible_actor_ids, |compiler, at, id| compiler.actor_name(at, id));
        self.diagnostics.require(flow.steps.first(), &at.field("steps"), "a flow needs at least one step");
        self.diagnostics.ensure_distinct(at, ("steps", "stepId"), flow.steps.iter().map(|step| Some(&step.step_id)));
        let steps = self.each(at, "steps", &flow.steps, |compiler, at, step| compiler.flow_step(at, step, zones))?;
        Some(Flow {
            label: label(SourceKind::Flow, &flow.flow_id, &None),
            description: name(&flow.description),
            priority: flow.priority,
            triggers: triggers?,
            invocations: invocations.clone(),
            is_player_invokable: flow.player_invokable,
            eligible: match flow.actor_scope {
                ActorScope::Any => Eligible::Any,
                ActorScope::RunPlayer => Eligible::Player,
                ActorScope::OtherActors => Eligible::Others,
                ActorScope::Explicit => Eligible::Named(named?),
            },
            steps,
        })
    }

    /// Checks that calls between flows do not loop, and that a callee allows every invocation that its caller does.
    fn check_calls(&mut self, at: &Place, flows: &Table<FlowId, Flow>) -> Option<()> {
        let heights = call_heights(flows);
        let problems = self.diagnostics.count();
        for (id, flow) in flows.iter() {
            let in_flow = at.item("flows", id.index());
            for (index, step) in flow.steps.iter().enumerate() {
                let in_step = in_flow.item("steps", index);
                for (field, callee) in step.operation.callees() {
                    let (at, name) = (&in_step.field(field), &flows[callee].label.id);
                    let ends = heights[callee.index()] < MAX_FLOW_NESTING;
                    self.diagnostics.ensure(
                        ends,
                        at,
                        format_args!("calls through `{name}` loop, or nest more than {MAX_FLOW_NESTING} deep"),
                    );
                    for invocation in
                        flow.invocations.iter().filter(|invocation| !flows[callee].invocations.contains(invocation))
                    {
                        self.diagnostics.ensure(
                            false,
                            at,
                            format_args!("flow `{name}` must allow `{invocation:?}`, as its caller does"),
                        );
                    }
                }
            }
        }
        (self.diagnostics.count() == problems).then_some(())
    }
}

fn callees(flow: &Flow) -> impl Iterator<Item = FlowId> {
    flow.steps.iter().flat_map(|step| step.operation.callees()).map(|(_, callee)| callee)
}

/// The longest chain of calls from each flow. One that reaches a loop grows to the limit.
fn call_heights(flows: &Table<FlowId, Flow>) -> Vec<usize> {
    let mut heights = vec![0; flows.len()];
    for _ in 0..MAX_FLOW_NESTING {
        let height = |flow| callees(flow).map(|callee| heights[callee.index()] + 1).max().unwrap_or(0);
        heights = flows.iter().map(|(_, flow)| height(flow)).collect();
    }
    heights
}

/// Whether these flows, or any that they call, create the caller's cards.
fn creates_input(flows: &Table<FlowId, Flow>, roots: &[FlowId]) -> bool {
    let mut reached = roots.to_vec();
    let mut next = 0;
    while let Some(&flow) = reached.get(next) {
        next += 1;
        for callee in callees(&flows[flow]) {
            if !reached.contains(&callee) {
                reached.push(callee);
            }
        }
    }
    let mut steps = reached.iter().flat_map(|flow| &flows[*flow].steps);
    steps.any(|step| matches!(step.operation, FlowOperation::Create { card: None, .. }))
}
