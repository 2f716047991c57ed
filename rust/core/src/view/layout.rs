//! What each resource and zone is for, so that a screen can lay out a game that it knows nothing about.

use serde::Serialize;

use super::Viewer;
use crate::Name;
use crate::definitions::{Bound, OrderVisibility};
use crate::record::Translate;
use crate::rules::*;

/// The parts that a run's resources, zones and flows play. It follows from the rules, and never changes during a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LayoutView {
    /// Every resource, except the mode's cost resource if nothing is paid with it.
    pub resources: Vec<ResourceRole>,
    /// Every zone.
    pub zones: Vec<ZoneRole>,
    /// The flows that the player can run.
    pub flows: Vec<FlowView>,
    /// The rows that each side has, if the mode has a board.
    pub rows: Vec<RowView>,
    /// Whether any encounter has an opponent.
    pub has_enemies: bool,
}

/// What a resource is for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ResourceRole {
    /// The resource.
    pub id: Name,
    /// The first that fits: `health` takes damage, `lasting` outlasts a fight, `cost` pays for a card or an ability, and
    /// `guard` is emptied each turn. Anything else is `other`.
    pub role: &'static str,
}

/// What a zone is for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ZoneRole {
    /// The zone.
    pub id: Name,
    /// Its `displayName`.
    pub name: Option<Name>,
    /// The first that fits: cards are played from a `hand`, rest in the `deck` between fights, lie in an unknown order
    /// in a `draw` pile, and wait in a `discard` pile once used. Any other zone, and one with a capacity or that is
    /// persistent, is on the `table`.
    pub role: &'static str,
}

/// A `playerInvokable` flow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FlowView {
    /// The flow.
    pub id: Name,
    /// Its `description`.
    pub description: Option<Name>,
    /// Whether the command names `cards`.
    pub takes_cards: bool,
    /// The zone that those must lie in, if there is one.
    pub zone: Option<Name>,
    /// Whether they are that zone's new order.
    pub reorders: bool,
}

/// A row of the board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RowView {
    /// Its `rowId`.
    pub id: Name,
    /// How many units it holds.
    pub size: u32,
    /// Whether its units stand in slots. Otherwise they close ranks.
    pub has_slots: bool,
}

impl LayoutView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        let names = self.zones.iter_mut().flat_map(|zone| &mut zone.name);
        let descriptions = self.flows.iter_mut().flat_map(|flow| &mut flow.description);
        names.chain(descriptions).for_each(|text| *text = translate(text).into());
    }
}

impl Viewer<'_> {
    pub(crate) fn layout(&self) -> LayoutView {
        let (names, system) = (&self.rules.names, &self.rules.zones);
        let resources = (self.rules.resources.iter()).filter_map(|(id, _)| {
            Some(ResourceRole { id: names.resources[id].clone(), role: self.resource_role(id)? })
        });
        let zones = system.zones.iter().map(|(id, zone)| ZoneRole {
            id: names.zones[id].clone(),
            name: zone.display_name.clone(),
            role: self.zone_role(id),
        });
        let flows = system.flows.iter().filter(|(_, flow)| flow.is_player_invokable).map(|(_, flow)| self.flow(flow));
        LayoutView {
            resources: resources.collect(),
            zones: zones.collect(),
            flows: flows.collect(),
            rows: (self.rules.mode.board.iter().flat_map(|board| &board.rows))
                .map(|row| RowView { id: row.id.clone(), size: row.size.into(), has_slots: row.has_slots })
                .collect(),
            has_enemies: self.rules.encounters.iter().any(|(_, encounter)| !encounter.is_solo)
                || self.state.heroes().any(|hero| self.state.are_enemies(hero, self.state.leader())),
        }
    }

    fn resource_role(&self, id: ResourceId) -> Option<&'static str> {
        let rules = self.rules;
        let cards = rules.cards.iter().map(|(_, card)| &card.action);
        let actions = cards.chain(rules.actions.iter().map(|(_, action)| action));
        let mut costs = actions.flat_map(|action| &action.cost_options).flat_map(|option| &option.costs);
        let reset = rules.resources[id].regeneration.as_ref().and_then(|regeneration| regeneration.reset_to);
        if rules.mode.target_resource == Some(id) {
            Some("health")
        } else if rules.runs[self.state.head.run].heroes[0].lasting[id] {
            Some("lasting")
        } else if costs.any(|cost| cost.resource == id) {
            Some("cost")
        } else if reset == Some(Bound::Minimum) {
            Some("guard")
        } else {
            (rules.vocabulary.cost_resource != Some(id)).then_some("other")
        }
    }

    fn zone_role(&self, id: ZoneId) -> &'static str {
        let (rules, system) = (self.rules, &self.rules.zones);
        let zone = &system.zones[id];
        let fills = |flow: FlowId| {
            let mut steps = system.flows[flow].steps.iter();
            steps.any(|step| matches!(step.operation, FlowOperation::Move { to, .. } if to.zone == id))
        };
        // Where no card is played by itself, the hand is what a turn begins by filling.
        let is_dealt = || system.boundary_flows[EngineBoundary::ActivationStarted.id()].iter().copied().any(fills);
        if zone.allows_card_play || (system.playable.is_empty() && is_dealt()) {
            "hand"
        } else if system.after_fight[id] == AfterFight::Home {
            "deck"
        } else if zone.is_ordered && zone.visibility.order != OrderVisibility::Visible {
            "draw"
        } else if system.after_fight[id] == AfterFight::Kept || zone.capacity != usize::MAX {
            "table"
        } else if system.after_fight[id] == AfterFight::Collected || rules.mode.disposition.is_some_and(fills) {
            "discard"
        } else {
            "table"
        }
    }

    fn flow(&self, flow: &Flow) -> FlowView {
        let is_named = |pick: &Pick| matches!(pick, Pick::Explicit(cards) if cards.is_empty());
        let named = flow.steps.iter().find_map(|step| match &step.operation {
            FlowOperation::Move { take, .. } | FlowOperation::Destroy { take, .. } if is_named(&take.pick) => {
                Some((take.from, false))
            }
            FlowOperation::Reorder { pile, pick } if is_named(pick) => Some((Some(*pile), true)),
            _ => None,
        });
        let (pile, reorders) = named.unwrap_or_default();
        FlowView {
            id: flow.label.id.clone(),
            description: flow.description.clone(),
            takes_cards: named.is_some(),
            zone: pile.map(|pile| self.rules.names.zones[pile.zone].clone()),
            reorders,
        }
    }
}
