//! All definitions of a library.

use std::sync::Arc;

use cardwright_tags::{TagDefinition, TagRuleDefinition};
use serde::de::DeserializeOwned;

use super::compiler::Compiler;
use super::place::Place;
use crate::definitions::*;
use crate::json::Step;
use crate::package::{Definition, Library, Stored};
use crate::problem::Report;
use crate::rules::Store;
use crate::table::Table;

pub(super) struct Sources {
    pub actions: Vec<Definition<ActionDefinition>>,
    pub actor_queries: Arc<[Definition<ActorQueryDefinition>]>,
    pub bundles: Arc<[Definition<BundleDefinition>]>,
    /// They are many and large, so each is read only while it is compiled.
    pub cards: Arc<[Arc<Stored>]>,
    pub card_queries: Arc<[Definition<CardQueryDefinition>]>,
    pub compartment_policies: Vec<Definition<CompartmentPolicyDefinition>>,
    pub compartment_profiles: Vec<Definition<CompartmentProfileDefinition>>,
    pub upgrades: Arc<[Definition<UpgradeDefinition>]>,
    pub deck_modules: Vec<Definition<ModuleDefinition>>,
    pub deck_policies: Vec<Definition<DeckPolicyDefinition>>,
    pub reward_pools: Vec<Definition<RewardPoolDefinition>>,
    pub encounters: Vec<Definition<EncounterDefinition>>,
    pub encounter_tables: Vec<Definition<EncounterTableDefinition>>,
    pub entities: Vec<Definition<EntityDefinition>>,
    pub events: Arc<[Definition<EventDefinition>]>,
    pub formulas: Vec<Definition<NamedFormula>>,
    pub keywords: Vec<Definition<KeywordDefinition>>,
    pub histories: Arc<[Definition<HistoryDefinition>]>,
    pub maps: Vec<Definition<MapDefinition>>,
    pub modes: Vec<Definition<ModeDefinition>>,
    pub modifiers: Vec<Definition<AttachmentDefinition>>,
    /// Every page of every story.
    pub pages: Vec<Definition<StoryDefinition>>,
    pub pipelines: Vec<Definition<PipelineDefinition>>,
    pub relics: Vec<Definition<AttachmentDefinition>>,
    pub recipes: Arc<[Definition<RecipeDefinition>]>,
    pub resources: Vec<Definition<ResourceDefinition>>,
    pub rooms: Vec<Definition<StopDefinition>>,
    pub rules: Vec<Definition<NamedRule>>,
    pub runs: Vec<Definition<RunDefinition>>,
    pub statistics: Vec<Definition<StatisticDefinition>>,
    pub unlocks: Vec<Definition<UnlockDefinition>>,
    pub statuses: Vec<Definition<AttachmentDefinition>>,
    pub tags: Vec<Definition<TagDefinition>>,
    pub tag_rules: Vec<Definition<TagRuleDefinition>>,
    pub zone_systems: Vec<Definition<ZoneSystemDefinition>>,
}

pub(super) fn read<T: DeserializeOwned + Send>(
    library: &Library,
    kind: &str,
    report: &mut Report,
) -> Vec<Definition<T>> {
    library.stored(kind).map(|stored| stored.definition(&mut report.problems)).collect()
}

pub(super) fn readable<T>(definitions: &[Definition<T>]) -> impl Iterator<Item = &T> {
    definitions.iter().filter_map(|definition| definition.value.as_ref())
}

/// Adds each card's own `upgrade`, as `<cardId>+`. Those come first, since they are what upgrading a card means.
fn with_short_upgrades(
    named: Vec<Definition<UpgradeDefinition>>,
    cards: &[Arc<Stored>],
    report: &mut Report,
) -> Vec<Definition<UpgradeDefinition>> {
    let mut upgrades = Vec::new();
    for card in cards.iter().filter(|card| card.mentions("upgrade")) {
        let card = card.definition::<CardDefinition>(&mut Vec::new());
        let Some(upgrade) = card.value.as_ref().and_then(|card| card.upgrade.as_deref()) else { continue };
        let (id, origin) = (format!("{}+", card.id), card.origin.child(Step::Field("upgrade")));
        if !upgrade.card_definition_ids.is_empty() {
            let message = "`cardDefinitionIds` means nothing to a card's own upgrade".to_owned();
            report.add(|| origin.problem(&[Step::Field("cardDefinitionIds")], "unused_field", message));
        }
        if named.binary_search_by(|other| other.id.cmp(&id)).is_ok() {
            report.add(|| origin.problem(&[], "duplicate_id", format!("`{}` also defines `{id}`", kind::UPGRADES)));
            continue;
        }
        let name_suffix = upgrade.name_suffix.clone().or(Some("+".to_owned()));
        // The suffix serves as its name. The id, which is the usual fallback, would add a text to translate for each
        // card.
        let display_name = upgrade.display_name.clone().or(name_suffix.clone());
        let card_definition_ids = vec![card.id.clone()];
        let value = Some(UpgradeDefinition { card_definition_ids, display_name, name_suffix, ..upgrade.clone() });
        upgrades.push(Definition { id, value, is_whole: card.is_whole, is_inline: card.is_inline, origin });
    }
    upgrades.extend(named);
    upgrades
}

/// Makes each relic's `use` the action `<relicId>.use`, which the relic lends at a stack for each use.
fn add_uses(relics: &mut [Definition<AttachmentDefinition>], actions: &mut Vec<Definition<ActionDefinition>>) {
    for relic in relics {
        let Some((written, own)) = relic.value.as_mut().and_then(|own| Some((own.r#use.take()?, own))) else {
            continue;
        };
        let action_id = format!("{}.use", relic.id);
        let display_name = written.display_name.clone().or(own.display_name.clone()).or(Some(relic.id.clone()));
        let action = ActionDefinition { display_name, art: written.art.clone().or(own.art.clone()), ..*written };
        own.abilities.push(AbilityDefinition { action_id: action_id.clone(), stack_cost: 1 });
        actions.push(relic.part(action_id, relic.origin.child(Step::Field("use")), action));
    }
}

/// Compiles every definition of a kind.
pub(super) fn table<'c, I, D, T>(
    compiler: &mut Compiler<'c>,
    kind: &str,
    definitions: &[Definition<D>],
    mut compile: impl FnMut(&mut Compiler<'c>, &Place, &D) -> Option<T>,
) -> Table<I, Option<T>> {
    definitions
        .iter()
        .map(|definition| compile(compiler, &Place::of(kind, definition), definition.value.as_ref()?))
        .collect()
}

impl Sources {
    pub(super) fn read(library: &Library, report: &mut Report) -> Self {
        let cards: Arc<[_]> = library.stored(kind::CARDS).cloned().collect();
        let (mut actions, mut relics) = (read(library, kind::ACTIONS, report), read(library, kind::RELICS, report));
        let pages = super::course::story::flatten(read(library, kind::STORIES, report), &mut actions);
        add_uses(&mut relics, &mut actions);
        let (mut entities, mut statuses) =
            (read(library, kind::ENTITIES, report), read(library, kind::STATUSES, report));
        super::board::add_units(&cards, &mut entities, &mut statuses, report);
        Self {
            actions,
            pages,
            relics,
            encounter_tables: read(library, kind::ENCOUNTER_TABLES, report),
            maps: read(library, kind::MAPS, report),
            rooms: read(library, kind::ROOMS, report),
            statistics: read(library, kind::STATISTICS, report),
            unlocks: read(library, kind::UNLOCKS, report),
            actor_queries: read(library, kind::ACTOR_QUERIES, report).into(),
            bundles: read(library, kind::BUNDLES, report).into(),
            upgrades: with_short_upgrades(read(library, kind::UPGRADES, report), &cards, report).into(),
            cards,
            card_queries: read(library, kind::CARD_QUERIES, report).into(),
            compartment_policies: read(library, kind::COMPARTMENT_POLICIES, report),
            compartment_profiles: read(library, kind::COMPARTMENT_PROFILES, report),
            deck_modules: read(library, kind::DECK_MODULES, report),
            deck_policies: read(library, kind::DECK_POLICIES, report),
            reward_pools: read(library, kind::REWARD_POOLS, report),
            encounters: read(library, kind::ENCOUNTERS, report),
            entities: super::inherit::resolve(entities, report),
            events: read(library, kind::EVENTS, report).into(),
            formulas: read(library, kind::FORMULAS, report),
            keywords: read(library, kind::KEYWORDS, report),
            histories: read(library, kind::HISTORIES, report).into(),
            modes: super::inherit::resolve(read(library, kind::MODES, report), report),
            modifiers: read(library, kind::MODIFIERS, report),
            pipelines: read(library, kind::PIPELINES, report),
            recipes: read(library, kind::RECIPES, report).into(),
            resources: read(library, kind::RESOURCES, report),
            rules: read(library, kind::RULES, report),
            runs: super::inherit::resolve(read(library, kind::RUNS, report), report),
            statuses,
            tags: read(library, kind::TAGS, report),
            tag_rules: read(library, kind::TAG_RULES, report),
            zone_systems: super::inherit::resolve(read(library, kind::ZONE_SYSTEMS, report), report),
        }
    }

    /// Statuses, modifiers and relics, in the order in which [`AttachmentId`](crate::rules::AttachmentId) numbers them.
    pub(super) fn attachments(&self) -> [(Store, &'static str, &[Definition<AttachmentDefinition>]); 3] {
        [
            (Store::Status, kind::STATUSES, &self.statuses),
            (Store::Modifier, kind::MODIFIERS, &self.modifiers),
            (Store::Relic, kind::RELICS, &self.relics),
        ]
    }

    pub(super) fn constraint_ids(&self) -> impl Iterator<Item = &str> {
        let attachments = self.attachments().into_iter().flat_map(|(_, _, all)| readable(all));
        let lists = attachments
            .map(|attachment| &attachment.action_constraints)
            .chain(readable(&self.modes).map(|mode| &mode.action_constraints));
        lists.flatten().filter_map(|constraint| constraint.constraint_id.as_deref())
    }

    pub(super) fn player_ids(&self) -> Vec<&str> {
        readable(&self.runs).flat_map(RunDefinition::hero_ids).collect()
    }

    pub(super) fn hero_sides(&self) -> Vec<&str> {
        readable(&self.runs).flat_map(|run| &run.heroes).map(HeroDefinition::side).collect()
    }

    /// The runs' modes. Content without runs is tried under its own modes, or else `standard`, or else none.
    pub(super) fn modes_in_use(&self) -> Vec<Option<&Definition<ModeDefinition>>> {
        let is_played =
            |id: &str| readable(&self.runs).any(|run| run.mode_id.as_deref().unwrap_or(STANDARD_MODE) == id);
        let choices: [&dyn Fn(&str) -> bool; 3] =
            [&is_played, &|id| id.split('.').next() != Some(STANDARD_MODE), &|id| id == STANDARD_MODE];
        let chosen =
            choices.map(|wanted| self.modes.iter().filter(|mode| wanted(&mode.id)).map(Some).collect::<Vec<_>>());
        chosen.into_iter().find(|modes| !modes.is_empty()).unwrap_or_else(|| vec![None])
    }
}
