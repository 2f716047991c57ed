//! What a library declares, whatever the mode. It is gathered first, so definitions can name each other in any order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::compiler::{Compiler, ModeContext};
use super::sources::{Sources, readable};
use super::status::outline::Outline;
use crate::definitions::*;
use crate::package::{Definition, Library, Stored};
use crate::rules::*;
use crate::table::{Id, Name, Names, Table};

/// What compiling one definition needs to know of the others. It never changes.
pub(super) struct Catalog {
    /// A file was unreadable, so some definitions are missing.
    pub is_partial: bool,
    pub cards: Arc<[Arc<Stored>]>,
    /// The text of each, or `None` if it is unreadable.
    pub named_formulas: BTreeMap<String, Option<String>>,
    pub resource_names: Table<ResourceId, Name>,
    pub resource_tags: Table<ResourceId, Vec<String>>,
    /// The stats that entities have. Bindings may name further ones.
    pub stats: Names<StatId>,
    pub changed_values: super::values::catalog::ChangedValues,
    pub outlines: Table<AttachmentId, Outline>,
    pub histories: Arc<[Definition<HistoryDefinition>]>,
    pub recipes: Arc<[Definition<RecipeDefinition>]>,
    pub events: Arc<[Definition<EventDefinition>]>,
    pub named_rules: Table<RuleName, crate::Magnitude>,
    pub bundles: Arc<[Definition<BundleDefinition>]>,
    pub upgrades: Arc<[Definition<UpgradeDefinition>]>,
    pub compartments: Table<CompartmentId, CompartmentDefinition>,
    pub compartment_profiles: Names<CompartmentId>,
    pub card_queries: Arc<[Definition<CardQueryDefinition>]>,
    pub actor_queries: Arc<[Definition<ActorQueryDefinition>]>,
    /// Whether each action has a `select`.
    pub action_selects: Table<ActionId, bool>,
    /// Whether each entity is the unit of a card.
    pub is_unit: Table<EntityId, bool>,
}

fn ids<I: Id, T>(definitions: &[Definition<T>]) -> Names<I> {
    definitions.iter().map(|definition| definition.id.as_str()).collect()
}

impl Catalog {
    pub(super) fn new(sources: &Sources, library: &Library) -> Self {
        let formula_text = |formula: &NamedFormula| match formula {
            NamedFormula::Text(text) | NamedFormula::Described(DescribedFormula { expression: text, .. }) => {
                text.clone()
            }
        };
        let resource_name = |resource: &Definition<ResourceDefinition>| {
            Name::from(resource.value.as_ref().and_then(|value| value.display_name.as_deref()).unwrap_or(&resource.id))
        };
        let resource_tags = |resource: &Definition<ResourceDefinition>| {
            resource.value.as_ref().map(|value| value.tags.clone()).unwrap_or_default()
        };
        let (formulas, attachments) = (sources.formulas.iter(), sources.attachments().into_iter());
        Self {
            is_partial: !library.is_complete(),
            is_unit: sources
                .entities
                .iter()
                .map(|entity| entity.value.as_ref().is_some_and(|entity| entity.unit.is_some()))
                .collect(),
            cards: sources.cards.clone(),
            named_formulas: formulas
                .map(|formula| (formula.id.clone(), formula.value.as_ref().map(formula_text)))
                .collect(),
            resource_names: sources.resources.iter().map(resource_name).collect(),
            resource_tags: sources.resources.iter().map(resource_tags).collect(),
            stats: readable(&sources.entities).flat_map(EntityDefinition::all_stats).map(|(stat, _)| stat).collect(),
            changed_values: super::values::catalog::ChangedValues::of(library),
            outlines: attachments
                .flat_map(|(store, _, all)| all.iter().map(move |one| Outline::of(store, one)))
                .collect(),
            histories: sources.histories.clone(),
            recipes: sources.recipes.clone(),
            events: sources.events.clone(),
            named_rules: sources
                .rules
                .iter()
                .map(|rule| rule.value.as_ref().map(NamedRule::value).unwrap_or_default())
                .collect(),
            bundles: sources.bundles.clone(),
            upgrades: sources.upgrades.clone(),
            compartments: readable(&sources.compartment_profiles)
                .flat_map(|profile| profile.compartments.clone())
                .collect(),
            compartment_profiles: ids(&sources.compartment_profiles),
            card_queries: sources.card_queries.clone(),
            actor_queries: sources.actor_queries.clone(),
            action_selects: (sources.actions.iter())
                .map(|action| action.value.as_ref().is_some_and(|action| action.select.is_some()))
                .collect(),
        }
    }

    /// A compiler that knows every declared id, and has yet to be given a mode.
    pub(super) fn compiler(&self, sources: &Sources) -> Compiler<'_> {
        let (players, payloads) =
            (sources.player_ids(), self.outlines.iter().flat_map(|(_, outline)| &outline.payloads));
        let mut names = Symbols {
            actions: ids(&sources.actions),
            actors: [""].iter().chain(&players).copied().collect(),
            attachments: sources.attachments().map(|(_, _, definitions)| ids(definitions)),
            boundaries: EngineBoundary::NAMES.into_iter().collect(),
            cards: sources.cards.iter().map(|card| card.id.clone()).collect(),
            encounters: ids(&sources.encounters),
            entities: ids(&sources.entities),
            events: ids(&sources.events),
            constraints: sources.constraint_ids().collect(),
            rules: ids(&sources.rules),
            maps: ids(&sources.maps),
            pages: ids(&sources.pages),
            rooms: ids(&sources.rooms),
            statistics: ids(&sources.statistics),
            tables: ids(&sources.encounter_tables),
            unlocks: ids(&sources.unlocks),
            modules: ids(&sources.deck_modules),
            payloads: payloads.map(|(id, _)| id.as_str()).collect(),
            pipelines: ids(&sources.pipelines),
            pools: ids(&sources.reward_pools),
            resources: ids(&sources.resources),
            runs: ids(&sources.runs),
            sides: [PLAYER_SIDE, ENEMY_SIDE].into_iter().chain(sources.hero_sides()).collect(),
            stats: self.stats.clone(),
            upgrades: ids(&sources.upgrades),
            values: super::values::catalog::value_names(sources),
            ..Symbols::default()
        };
        for entrant in readable(&sources.encounters).flat_map(|encounter| encounter.entrants(&players)) {
            names.actors.intern(&entrant.actor_id);
            names.sides.intern(&entrant.side);
        }
        let mode = ModeContext { is_provisional: sources.runs.is_empty(), ..ModeContext::default() };
        let mut compiler = Compiler::new(self, Cow::Owned(mode), Cow::default(), names);
        compiler.declare_tags(&sources.tags);
        compiler
    }
}
