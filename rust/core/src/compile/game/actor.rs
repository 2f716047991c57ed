//! Resources, entities and their AI.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Magnitude;
use crate::compile::compiler::{Compiler, art, label, name, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Table};

const DEFAULT_MAXIMUM: Magnitude = Magnitude::new(100.0);

pub(in crate::compile) type Resources = Table<ResourceId, Option<Resource>>;

impl EntityDefinition {
    /// Each stat, by the name that formulas know it by.
    pub(crate) fn all_stats(&self) -> impl Iterator<Item = (String, Magnitude)> {
        let components = self.components.iter().filter_map(|component| match component {
            EntityComponent::Stats(stats) => Some((&stats.component_id, &stats.values)),
            _ => None,
        });
        let groups = [(&None, &self.stats)].into_iter().chain(components);
        let stats = groups
            .flat_map(|(component, values)| values.iter().map(move |(id, value)| (stat_name(component, id), *value)));
        stats.chain(self.values.iter().map(|(name, value)| match value {
            NumberOrFormula::Number(number) => (name.clone(), *number),
            NumberOrFormula::Formula(_) => (name.clone(), Magnitude::ZERO),
        }))
    }
}

impl Compiler<'_> {
    pub(crate) fn resource_rule(&mut self, at: &Place, definition: &ResourceDefinition) -> Option<Resource> {
        let ResourceDefinition { default_min: minimum, default_max, default_current, .. } = *definition;
        let maximum = default_max.unwrap_or(DEFAULT_MAXIMUM.max(default_current.unwrap_or(Magnitude::ZERO)));
        let policies = &definition.threshold_policies;
        self.diagnostics.ensure_distinct(
            at,
            ("thresholdPolicies", "policyId"),
            policies.iter().map(|policy| Some(&policy.policy_id)),
        );
        self.each(at, "thresholdPolicies", policies, |compiler, at, policy| {
            let pairs = (policy.threshold_source == ThresholdSource::Constant) == policy.threshold_value.is_some();
            compiler.diagnostics.ensure(pairs, at, "the `thresholdSource` Constant and a `thresholdValue` go together")
        });
        let mut thresholds = policies.clone();
        thresholds.sort_by_key(|policy| (Reverse(policy.priority), policy.policy_id.clone()));
        let regeneration =
            self.optional(at, "regeneration", definition.regeneration.as_ref(), |compiler, at, written| {
                let excluded_tags = compiler.asked_tags(at, "excludedTags", &written.excluded_tags);
                if written.reset_to == Some(Bound::Minimum) && written.timing == RegenerationTiming::StartTurn {
                    compiler.mode.to_mut().pool_keeping_tags.union_with(&excluded_tags);
                }
                let amount = compiler.amount(
                    at,
                    Some(written.amount_per_turn),
                    ("formula", &written.formula),
                    Visible::TARGET.into(),
                )?;
                Some(written.enabled.then_some(RegenerationRule {
                    timing: written.timing,
                    reset_to: written.reset_to,
                    amount,
                    excluded_tags,
                }))
            });
        let defeating = || policies.iter().filter(|policy| policy.consequence == Consequence::DefeatOwner);
        let is_at_minimum = |policy: &ThresholdDefinition| {
            (policy.threshold_source, policy.tolerance) == (ThresholdSource::Minimum, Magnitude::ZERO)
                && matches!(policy.comparison, Comparison::LessThan | Comparison::LessThanOrEqual | Comparison::Equal)
        };
        let is_open = default_max.is_none()
            && definition
                .regeneration
                .as_ref()
                .is_none_or(|regeneration| regeneration.reset_to != Some(Bound::Maximum))
            && policies.iter().all(|policy| policy.threshold_source != ThresholdSource::Maximum);
        let resource = Resource {
            label: label(SourceKind::Resource, at.id(), &definition.display_name),
            short_name: name(&definition.short_name),
            category: name(&definition.category),
            art: art(&definition.art, &definition.metadata),
            metadata: shared(&definition.metadata),
            default_pool: Pool { current: default_current.unwrap_or(maximum), minimum, maximum, is_open },
            starts_full: !is_open || default_current.is_none(),
            can_be_negative: definition.can_be_negative,
            can_exceed_max: definition.can_exceed_max,
            is_persistent: definition.persistent,
            cost_multiplier: definition.cost_multiplier,
            tags: self.carried_tags(at, "tags", &definition.tags),
            regeneration: regeneration?.flatten(),
            is_safe_above_minimum: defeating().all(is_at_minimum),
            can_defeat: defeating().next().is_some(),
            thresholds,
        };
        self.ensure_pool(at, &resource, resource.default_pool).map(|()| resource)
    }

    fn ensure_pool(&mut self, at: &Place, resource: &Resource, pool: Pool) -> Option<()> {
        resource.check_pool(pool).map_or_else(|fault| self.diagnostics.refuse(at, fault), Some)
    }

    /// Lays the pools written at `at` over `pools`. Gives those that are formulas, which it leaves missing.
    pub(crate) fn add_pools(
        &mut self,
        at: &Place,
        written: &BTreeMap<String, PoolDefinition>,
        resources: &Resources,
        pools: &mut [Option<Pool>],
    ) -> Vec<(EntityNumber, Formula)> {
        let mut formulas = Vec::new();
        for (id, definition) in written {
            let at = &at.field(id);
            let Some(id) = self.resource(at, id) else { continue };
            let Some(resource) = &resources[id] else { continue };
            let pool = match definition {
                PoolDefinition::Full(amount) => Some(resource.pool_of(*amount)),
                PoolDefinition::Fields(fields) => Some(resource.pool(*fields)),
                PoolDefinition::Formula(text) => {
                    let formula = self.rolled_formula(at, text, Visible::GENERAL);
                    formulas.extend(formula.map(|formula| (EntityNumber::Resource(id), formula)));
                    None
                }
            };
            pool.and_then(|pool| self.ensure_pool(at, resource, pool));
            pools[id.index()] = pool;
        }
        formulas
    }

    fn value_rules(&mut self, at: &Place, component: &StatsComponent) -> Vec<(StatId, ValueRule)> {
        let rules = component.value_rules.iter().filter_map(|(id, rule)| {
            let at = &at.field(id);
            self.diagnostics.ensure_bounds(at, rule.minimum, rule.maximum);
            if !component.values.contains_key(id) {
                return self.diagnostics.unknown(at, "stat in this component called", id, []);
            }
            Some((self.names.stats.id(&stat_name(&component.component_id, id))?, *rule))
        });
        rules.collect()
    }

    pub(crate) fn entity(&mut self, at: &Place, entity: &EntityDefinition, resources: &Resources) -> Option<Entity> {
        self.check_value_names(at, &entity.values);
        self.with_values((at, SourceKind::Entity, &entity.values), |compiler| {
            compiler.whole_entity(at, entity, resources)
        })
    }

    fn whole_entity(&mut self, at: &Place, entity: &EntityDefinition, resources: &Resources) -> Option<Entity> {
        let mut pools = vec![None; resources.len()];
        for id in &self.mode.actor_resources {
            pools[id.index()] = resources[*id].as_ref().map(|resource| resource.default_pool);
        }
        let of_values =
            self.value_formulas(at, Visible::GENERAL, |names, name| names.stats.id(name).map(EntityNumber::Stat));
        let mut of_pools = self.add_pools(&at.field("resources"), &entity.resources, resources, &mut pools);
        let mut ai = self.optional(at, "ai", entity.ai.as_ref(), Self::ai);
        let mut abilities =
            self.each(at, "abilities", &entity.abilities, |compiler, at, id| compiler.ability_id(at, id));
        let (mut value_rules, mut compartment_profile) = (Vec::new(), None);
        let ids = entity.components.iter().map(|component| match component {
            EntityComponent::Resources(fields) => fields.component_id.as_ref(),
            EntityComponent::Stats(fields) => fields.component_id.as_ref(),
            EntityComponent::Ai(fields) => fields.component_id.as_ref(),
            EntityComponent::Abilities(fields) => fields.component_id.as_ref(),
            EntityComponent::DeckCompartments(fields) => fields.component_id.as_ref(),
        });
        self.diagnostics.ensure_distinct(at, ("components", "componentId"), ids);
        for (index, component) in entity.components.iter().enumerate() {
            let at = &at.item("components", index);
            match component {
                EntityComponent::Resources(fields) => {
                    of_pools.extend(self.add_pools(&at.field("pools"), &fields.pools, resources, &mut pools))
                }
                EntityComponent::Stats(fields) => value_rules.extend(self.value_rules(&at.field("valueRules"), fields)),
                EntityComponent::Abilities(fields) => {
                    let more = self
                        .each(at, "abilityIds", &fields.ability_ids, |compiler, at, id| compiler.ability_id(at, id));
                    abilities = abilities.zip(more).map(|lists| <[_; 2]>::from(lists).concat());
                }
                EntityComponent::DeckCompartments(CompartmentsComponent { profile_id: id, .. }) => {
                    let is_first = compartment_profile.replace(id.as_str().into()).is_none();
                    self.diagnostics.ensure(is_first, at, "an entity has at most one profile of compartments");
                    if self.catalog.compartment_profiles.id(id).is_none() {
                        let known = &self.catalog.compartment_profiles;
                        self.diagnostics.unknown::<()>(
                            &at.field("profileId"),
                            "compartment profile",
                            id,
                            known.texts(),
                        );
                    }
                }
                EntityComponent::Ai(fields) => {
                    self.diagnostics.ensure(!matches!(ai, Some(Some(_))), at, "an entity has at most one AI");
                    ai = self.ai(at, fields).map(Some);
                }
            }
        }
        let mut stats = vec![None; self.names.stats.len()];
        for (name, value) in entity.all_stats() {
            let is_new = stats[self.names.stats.id(&name)?.index()].replace(value).is_none();
            self.diagnostics.ensure(is_new, at, format_args!("the stat `{name}` is given twice"));
        }
        let in_statuses = at.field("statuses");
        let statuses: Vec<_> = (entity.statuses.iter())
            .map(|(id, stacks)| {
                let status = self.attachment_id(&in_statuses.field(id), Store::Status, id)?;
                self.check_stacks(&in_statuses.field(id), status, *stacks).map(|()| (status, *stacks))
            })
            .collect();
        let mut compiled = Entity {
            unit: None,
            name: entity.display_name.as_deref().unwrap_or(at.id()).into(),
            tags: self.tag_ids(at, "tags", &entity.tags),
            pools,
            stats,
            formulas: of_values?.into_iter().chain(of_pools).collect(),
            value_rules,
            statuses: statuses.into_iter().collect::<Option<_>>()?,
            ai: ai?,
            abilities: abilities?,
            compartment_profile,
            art: art(&entity.art, &entity.metadata),
            metadata: shared(&entity.metadata),
        };
        if let Some(unit) = &entity.unit {
            compiled.unit = Some(self.unit(at, unit, &mut compiled, resources)?);
        }
        Some(compiled)
    }

    fn ai(&mut self, at: &Place, ai: &AiDefinition) -> Option<Ai> {
        let opening = self
            .each(at, "opening", &ai.opening, |compiler, at, written| compiler.ai_move(at, written, Strategy::Cycle));
        let moves =
            self.each(at, "moves", &ai.moves, |compiler, at, written| compiler.ai_move(at, written, ai.strategy));
        Some(Ai {
            strategy: ai.strategy,
            opening_length: ai.opening.len(),
            moves: opening?.into_iter().chain(moves?).collect(),
        })
    }

    fn ai_move(&mut self, at: &Place, definition: &MoveDefinition, strategy: Strategy) -> Option<AiMove> {
        let fields = match definition {
            MoveDefinition::Action(id) => &MoveFields { action_id: id.clone(), ..MoveFields::default() },
            MoveDefinition::Fields(fields) => fields,
        };
        let unused = [
            ("weight", fields.weight.is_some() && strategy != Strategy::Weighted),
            ("priority", fields.priority.is_some() && strategy == Strategy::Cycle),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the strategy {strategy:?}"), &unused);
        let weight = self.weight(&at.field("weight"), fields.weight.as_ref(), Visible::TARGET);
        let condition = self.optional_formula(at, ("condition", &fields.condition), Visible::TARGET);
        let aim = self.aim(at, fields.target.unwrap_or_default(), &fields.selection_resource_id, Visible::GENERAL);
        let is_unranked = fields.selection_resource_id.is_some() && !matches!(aim, None | Some(Aim::Ranked { .. }));
        self.diagnostics.refuse_unused(at, "a selector that does not rank", &[("selectionResourceId", is_unranked)]);
        self.diagnostics.ensure(
            !aim.is_some_and(Aim::is_group),
            &at.field("target"),
            "a move picks one target; aim the action's effects at a group",
        );
        let in_id = if let MoveDefinition::Action(_) = definition { *at } else { at.field("actionId") };
        Some(AiMove {
            action: self.action_id(&in_id, &fields.action_id)?,
            condition: condition?,
            priority: fields.priority.unwrap_or(0),
            weight: weight?,
            max_consecutive: fields.max_consecutive.unwrap_or(u32::MAX),
            aim: aim?,
        })
    }
}
