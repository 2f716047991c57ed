//! `extends`, for entities, modes, runs and zone systems. A definition's own entries come first, so problems point at the right ones.

use crate::definitions::{ModeDefinition, RunDefinition, ZoneSystemDefinition};
use crate::json::Step;
use crate::package::Definition;
use crate::problem::Report;
use std::collections::BTreeMap;

pub(super) trait Extends: Clone {
    fn base(&mut self) -> &mut Option<String>;
    fn inherit(&mut self, base: &Self);
}

impl Extends for ModeDefinition {
    fn base(&mut self) -> &mut Option<String> {
        &mut self.extends
    }

    fn inherit(&mut self, base: &Self) {
        let (defaults, theirs) = (&mut self.defaults, base.defaults.clone());
        defaults.cost_resource = defaults.cost_resource.take().or(theirs.cost_resource);
        defaults.target_resource = defaults.target_resource.take().or(theirs.target_resource);
        defaults.card_zone_resolution_flow_id =
            defaults.card_zone_resolution_flow_id.take().or(theirs.card_zone_resolution_flow_id);
        defaults.actor_resources.extend(theirs.actor_resources);
        defaults.helpful_tags.extend(theirs.helpful_tags);
        defaults.harmful_tags.extend(theirs.harmful_tags);
        self.calculation_pipeline_ids.extend_from_slice(&base.calculation_pipeline_ids);
        add_missing(&mut self.influences, &base.influences, |influence| influence.influence_id.as_ref());
        self.card_zone_system_id = self.card_zone_system_id.take().or_else(|| base.card_zone_system_id.clone());
        self.deck_composition_policy_id =
            self.deck_composition_policy_id.take().or_else(|| base.deck_composition_policy_id.clone());
        self.on_rule_error = self.on_rule_error.or(base.on_rule_error);
        self.deck_compartment_policy_id =
            self.deck_compartment_policy_id.take().or_else(|| base.deck_compartment_policy_id.clone());
        add_missing(&mut self.action_constraints, &base.action_constraints, |constraint| {
            constraint.constraint_id.as_ref()
        });
        self.defeat_when = self.defeat_when.or(base.defeat_when);
        self.turn_order = self.turn_order.take().or_else(|| base.turn_order.clone());
        self.board = self.board.take().or_else(|| base.board.clone());
        self.simultaneous_defeat = self.simultaneous_defeat.or(base.simultaneous_defeat);
    }
}

impl Extends for crate::definitions::EntityDefinition {
    fn base(&mut self) -> &mut Option<String> {
        &mut self.extends
    }

    fn inherit(&mut self, base: &Self) {
        fn lay_over<T>(own: &mut BTreeMap<String, T>, mut theirs: BTreeMap<String, T>) {
            theirs.append(own);
            *own = theirs;
        }
        let base = base.clone();
        self.art = self.art.take().or(base.art);
        self.metadata = self.metadata.take().or(base.metadata);
        self.ai = self.ai.take().or(base.ai);
        add_missing(&mut self.tags, &base.tags, |tag| Some(tag));
        add_missing(&mut self.abilities, &base.abilities, |action| Some(action));
        self.components.extend(base.components);
        lay_over(&mut self.resources, base.resources);
        lay_over(&mut self.statuses, base.statuses);
        // Stats and values share their names, so either takes the place of the other.
        let is_new = |name: &String| !self.stats.contains_key(name) && !self.values.contains_key(name);
        let stats = base.stats.into_iter().filter(|(name, _)| is_new(name)).collect();
        let values = base.values.into_iter().filter(|(name, _)| is_new(name)).collect();
        lay_over(&mut self.stats, stats);
        lay_over(&mut self.values, values);
    }
}

impl Extends for RunDefinition {
    fn base(&mut self) -> &mut Option<String> {
        &mut self.extends
    }

    fn inherit(&mut self, base: &Self) {
        fn or<T>(own: &mut Vec<T>, theirs: Vec<T>) {
            if own.is_empty() {
                *own = theirs;
            }
        }
        let mut base = base.clone();
        self.mode_id = self.mode_id.take().or(base.mode_id);
        self.objective = self.objective.take().or(base.objective);
        self.metadata = self.metadata.take().or(base.metadata);
        if self.player_id.is_empty() && self.heroes.is_empty() {
            (self.player_id, self.heroes) = (base.player_id, base.heroes);
        }
        self.shares_deck = self.shares_deck.or(base.shares_deck.filter(|_| self.heroes.len() > 1));
        or(&mut self.starting_cards, base.starting_cards);
        or(&mut self.starting_relics, base.starting_relics);
        or(&mut self.course, base.course);
        or(&mut self.difficulties, base.difficulties);
        or(&mut self.excluded_tags, base.excluded_tags);
        base.resources.append(&mut self.resources);
        self.resources = base.resources;
    }
}

impl Extends for ZoneSystemDefinition {
    fn base(&mut self) -> &mut Option<String> {
        &mut self.extends
    }

    fn inherit(&mut self, base: &Self) {
        // The base's first zone stays the default starting zone, although the new zones are listed before it.
        self.first_zone = base.first_zone.clone().or_else(|| base.zones.first().map(|zone| zone.zone_id.clone()));
        self.starting_zone_id = self.starting_zone_id.take().or_else(|| base.starting_zone_id.clone());
        self.flow_owner_binding = self.flow_owner_binding.or(base.flow_owner_binding);
        self.skips_first_activation = self.skips_first_activation.or(base.skips_first_activation);
        self.gameplay_grant_flow_id =
            self.gameplay_grant_flow_id.take().or_else(|| base.gameplay_grant_flow_id.clone());
        for (id, capacity) in
            base.capacities.iter().filter(|(id, _)| self.zones.iter().all(|zone| zone.zone_id != **id))
        {
            self.capacities.entry(id.clone()).or_insert(*capacity);
        }
        add_missing(&mut self.zones, &base.zones, |zone| Some(&zone.zone_id));
        add_missing(&mut self.flows, &base.flows, |flow| Some(&flow.flow_id));
    }
}

fn add_missing<T: Clone>(items: &mut Vec<T>, base: &[T], id: impl Fn(&T) -> Option<&String>) {
    let missing: Vec<T> = base
        .iter()
        .filter(|theirs| id(theirs).is_none() || items.iter().all(|item| id(item) != id(theirs)))
        .cloned()
        .collect();
    items.extend(missing);
}

/// Completes each definition from its bases. One whose base is missing, or leads back to it, becomes unreadable.
pub(super) fn resolve<T: Extends>(mut definitions: Vec<Definition<T>>, report: &mut Report) -> Vec<Definition<T>> {
    let base_of = |definition: &mut Definition<T>| definition.value.as_mut().and_then(|value| value.base().clone());
    let mut has_progressed = true;
    while std::mem::take(&mut has_progressed) {
        for index in 0..definitions.len() {
            let Some(wanted) = base_of(&mut definitions[index]) else { continue };
            let Some(base) = definitions.iter_mut().find(|definition| definition.id == wanted) else { continue };
            if base_of(base).is_none() {
                let (base, derived) = (base.value.clone(), &mut definitions[index].value);
                *derived = derived.take().zip(base).map(|(mut derived, base)| {
                    derived.inherit(&base);
                    *derived.base() = None;
                    derived
                });
                has_progressed = true;
            }
        }
    }
    let ids: Vec<String> = definitions.iter().map(|definition| definition.id.clone()).collect();
    for definition in &mut definitions {
        let Some(wanted) = base_of(definition) else { continue };
        let problem = |code, message| definition.origin.problem(&[Step::Field("extends")], code, message);
        report.add(|| match ids.contains(&wanted) {
            true => problem(
                "invalid_definition",
                format!("`{wanted}` cannot be extended: its own bases loop or are missing"),
            ),
            false => problem("unknown_reference", format!("there is no `{wanted}` to extend"))
                .suggesting(crate::problem::nearest(&wanted, ids.iter().map(String::as_str))),
        });
        definition.value = None;
    }
    definitions
}
