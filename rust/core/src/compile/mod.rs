//! Turns definitions into [`Rules`], refusing whatever can be known to be wrong before play.

mod board;
mod card;
mod catalog;
mod compiler;
mod course;
mod diagnostics;
mod effect;
mod event;
mod formula;
mod frozen;
mod game;
mod inherit;
mod number;
mod place;
mod redirects;
mod references;
mod sources;

mod status;
mod tags;
mod values;
mod vocabulary;
mod zone;

use std::sync::Arc;

use foldhash::HashSet;

pub(crate) use game::{MAX_ACTORS, MAX_CARDS};

use self::catalog::Catalog;
use self::compiler::Compiler;
use self::formula::RESERVED;
use self::formula::environment::Visible;
use self::frozen::FrozenCompiler;
use self::place::Place;
use self::sources::{Sources, table};
use crate::Problem;
use crate::definitions::*;
use crate::package::{Definition, Library};
use crate::problem::Report;
use crate::rules::*;
use crate::table::Name;

/// The rules under each mode that is in use, unless there was an error, and every problem.
pub(crate) fn compile(library: &Library) -> (Vec<(Name, Rules)>, Vec<Problem>) {
    let mut report = Report { problems: library.problems().to_vec() };
    let sources = Sources::read(library, &mut report);
    redirects::check(library, &mut report);
    let catalog = Arc::new(Catalog::new(&sources, library));
    let (mut problems, declared) = (report.problems, catalog.compiler(&sources));
    let mut compiled = Vec::new();
    let modes = sources.modes_in_use();
    for &mode in &modes {
        let mut compiler = declared.clone();
        let rules = compiler.rules(&catalog, &sources, library, mode).map(Rules::lowered);
        compiled.push(mode.map(|mode| Name::from(mode.id.as_str())).zip(rules));
        let is_hopeless = compiler.diagnostics.is_full();
        problems.append(&mut compiler.diagnostics.problems);
        if is_hopeless {
            break;
        }
    }
    // Modes and zone systems that no run uses are checked too, though the cards are not compiled under them.
    for mode in sources.modes.iter().filter(|mode| !modes.iter().flatten().any(|used| used.id == mode.id)) {
        let mut compiler = declared.clone();
        compiler.foundation(&sources, library, Some(mode));
        problems.append(&mut compiler.diagnostics.problems);
    }
    let is_used = |id| {
        sources
            .modes
            .iter()
            .any(|mode| mode.value.as_ref().is_some_and(|mode| mode.card_zone_system_id.as_ref() == Some(id)))
    };
    for system in sources.zone_systems.iter().filter(|system| !is_used(&system.id)) {
        let mut compiler = declared.clone();
        if let Some(definition) = &system.value {
            compiler.mode.to_mut().is_detached = true;
            compiler.declare_zones(definition);
            compiler.zone_system(&Place::of(kind::ZONE_SYSTEMS, system), definition);
            problems.append(&mut compiler.diagnostics.problems);
        }
    }
    let mut seen = HashSet::default();
    problems.retain(|problem| seen.insert(problem.clone()));
    problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    let is_sound = !problems.iter().any(Problem::is_error);
    (compiled.into_iter().flatten().filter(|_| is_sound).collect(), problems)
}

impl Compiler<'_> {
    /// Compiles what the other kinds rest on: the pipelines, the mode and its zones.
    fn foundation(
        &mut self,
        sources: &Sources,
        library: &Library,
        mode: Option<&Definition<ModeDefinition>>,
    ) -> Option<(Mode, ZoneSystem)> {
        let mode = mode.and_then(|mode| Some((Place::of(kind::MODES, mode), mode.value.as_ref()?)));
        let system = mode.and_then(|(at, mode)| {
            let id = self.diagnostics.require(
                mode.card_zone_system_id.as_ref(),
                &at,
                "a mode needs a `cardZoneSystemId`",
            )?;
            let system = self.diagnostics.find_definition(
                &at.field("cardZoneSystemId"),
                "zone system",
                &sources.zone_systems,
                id,
            )?;
            Some((Place::of(kind::ZONE_SYSTEMS, system), system.value.as_ref()?))
        });
        match system {
            Some((_, system)) => self.declare_zones(system),
            None => self.mode.to_mut().is_broken = true,
        }
        self.mode.to_mut().pipelines = table(self, kind::PIPELINES, &sources.pipelines, |compiler, at, pipeline| {
            let id = compiler.names.pipelines.id(at.id())?;
            let canonical = library.value(kind::PIPELINES, at.id())?.to_string();
            let fingerprint = u64::from_le_bytes(*blake3::hash(canonical.as_bytes()).as_bytes().first_chunk()?);
            compiler.pipeline(at, (id, fingerprint), pipeline)
        });
        let policy = mode.and_then(|(at, mode)| Some((at, mode.deck_composition_policy_id.as_ref()?)));
        if let Some((at, id)) = policy {
            let policy = self.diagnostics.find_definition(
                &at.field("deckCompositionPolicyId"),
                "deck policy",
                &sources.deck_policies,
                id,
            );
            let groups = policy.and_then(|policy| policy.value.as_ref()).map(|policy| &policy.groups);
            self.mode.to_mut().deck_groups =
                groups.map(|groups| groups.iter().map(|group| group.group_id.clone()).collect());
            self.mode.to_mut().is_detached = groups.is_none();
        }
        let zones = system.and_then(|(at, system)| self.zone_system(&at, system));
        if let Some((at, _)) = policy.filter(|_| zones.is_some() && !self.mode.reads_deck) {
            let message = "no flow has an `instanceSetId`, so the deck's composition has no effect on play";
            self.diagnostics.warn(&at.field("deckCompositionPolicyId"), "unread_deck_policy", message);
        }
        let mode = mode.and_then(|(at, mode)| self.enter_mode(&at, mode, sources));
        self.mode.to_mut().is_broken |= mode.is_none();
        mode.zip(zones)
    }

    fn rules(
        &mut self,
        catalog: &Arc<Catalog>,
        sources: &Sources,
        library: &Library,
        mode: Option<&Definition<ModeDefinition>>,
    ) -> Option<Rules> {
        let foundation = self.foundation(sources, library, mode);
        self.check_named_formulas(sources);
        self.check_named_queries();
        let events = table(self, kind::EVENTS, &sources.events, Self::event);
        let named_rules = table(self, kind::RULES, &sources.rules, Self::named_rule);
        let resources = table(self, kind::RESOURCES, &sources.resources, Self::resource_rule);
        let mut attachments = Vec::new();
        for (store, kind, definitions) in sources.attachments() {
            attachments.extend(
                definitions
                    .iter()
                    .map(|definition| self.attachment(&Place::of(kind, definition), store, definition.value.as_ref()?)),
            );
        }
        self.check_recipes();
        let cards: game::deck::Cards = sources.cards.iter().map(|card| self.stored_card(card)).collect();
        table::<CardRuleId, _, _>(self, kind::BUNDLES, &sources.bundles, Self::check_bundle);
        let upgrades = table(self, kind::UPGRADES, &sources.upgrades, Self::upgrade);
        let compartments = self.compartments(sources);
        let actions = table(self, kind::ACTIONS, &sources.actions, Self::action);
        let entities = table(self, kind::ENTITIES, &sources.entities, |compiler, at, entity| {
            compiler.entity(at, entity, &resources)
        });
        let attachments = attachments.into_iter().collect();
        let rewards = game::reward_pool::RewardSources { cards: &cards, attachments: &attachments };
        let pools = table(self, kind::REWARD_POOLS, &sources.reward_pools, |compiler, at, pool| {
            compiler.reward_pool(at, pool, &rewards)
        });
        for ((id, pool), source) in pools.iter().zip(&sources.reward_pools) {
            if let Some(pool) = pool.as_ref().filter(|_| self.shop_pools.contains(&id)) {
                self.warn_of_free_items(&Place::of(kind::REWARD_POOLS, source), pool, &rewards);
            }
        }
        let modules = table(self, kind::DECK_MODULES, &sources.deck_modules, Self::module);
        let policies = sources.deck_policies.iter().filter_map(|policy| {
            self.deck_policy(&Place::of(kind::DECK_POLICIES, policy), policy.value.as_ref()?, &modules, &cards)
        });
        let policy_id = mode.and_then(|mode| mode.value.as_ref()?.deck_composition_policy_id.as_deref());
        let deck = policies.filter(|policy| Some(&*policy.id) == policy_id).last().map(Arc::new);
        let (players, sides) = (sources.player_ids(), sources.hero_sides());
        let encounters = table(self, kind::ENCOUNTERS, &sources.encounters, |compiler, at, encounter| {
            compiler.encounter(at, encounter, (&players, &sides))
        });
        let mut parts = self.course_parts(sources, &actions);
        let runs = table(self, kind::RUNS, &sources.runs, |compiler, at, run| {
            let mode = run.mode_id.as_deref().unwrap_or(STANDARD_MODE);
            compiler.diagnostics.find_definition(&at.field("modeId"), "mode", &sources.modes, mode);
            let course = compiler.course(at, &run.course, &mut parts);
            let excluded = compiler.excluded_rewards(at, &run.excluded_tags, &rewards);
            Some(RunRule {
                course: course.unwrap_or_default(),
                excluded,
                ..compiler.run(at, run, &resources, &entities)?
            })
        });
        let (courses, profile) = (self.finish_courses(sources, parts), self.profile_rules(sources));
        self.try_upgrades(sources, &upgrades);
        let histories = self.histories();
        self.diagnostics.check_wanted_rolls(!self.mode.is_provisional);
        let tag_rules = self.tag_rules(&sources.tag_rules)?;
        let ((mode, zones), cards) = (foundation?, cards.complete()?);
        let (resources, attachments) = (resources.complete()?, attachments.complete()?);
        let regenerating =
            [RegenerationTiming::StartTurn, RegenerationTiming::EndTurn, RegenerationTiming::OutOfCombat].map(
                |timing| {
                    let is_due =
                        |resource: &Resource| resource.regeneration.as_ref().is_some_and(|rule| rule.timing == timing);
                    resources.iter().filter(|(_, resource)| is_due(resource)).map(|(id, _)| id).collect()
                },
            );
        let has_bonuses = attachments.iter().any(|(_, rule)| !rule.bonuses.is_empty());
        let frozen = FrozenCompiler::new(catalog.clone(), self, sources.modes.first()?.origin.clone());
        Some(Rules {
            revision: library.revision(),
            redirects: redirects::table(library),
            mode,
            zones,
            tag_rules,
            variants: Variants::new(Box::new(frozen), cards.len()),
            upgrades: upgrades.complete()?,
            compartments,
            pipeline_fingerprints: self
                .mode
                .pipelines
                .iter()
                .map(|(_, pipeline)| Some(pipeline.as_ref()?.math.fingerprint))
                .collect::<Option<_>>()?,
            resources,
            regenerating,
            attachments,
            pools: pools.complete()?,
            deck,
            cards_hear_moves: self.cards_hear_moves,
            has_bonuses,
            cards,
            actions: actions.complete()?,
            entities: entities.complete()?,
            histories: histories?,
            events: events.complete()?,
            named_rules: named_rules.complete()?,
            vocabulary: Arc::new(self.vocabulary(&sources.keywords)),
            lowering: Default::default(),
            encounters: encounters.complete()?,
            runs: runs.complete()?,
            courses: courses?,
            profile: profile?,
            shops: self.names.offers.iter().map(|(name, _)| self.offers.remove(&name)?.1).collect(),
            names: std::mem::take(&mut self.names),
        })
    }

    fn check_named_formulas(&mut self, sources: &Sources) {
        for definition in &sources.formulas {
            let (at, id) = (&Place::of(kind::FORMULAS, definition), &definition.id);
            let root = id.split('.').next().unwrap_or(id);
            let is_free = !RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(root));
            self.diagnostics.ensure(is_free, at, format_args!("the name `{root}` is reserved"));
            if let Some(text) = &self.catalog.named_formulas[id] {
                self.formula(at, text, Visible::DEFERRED);
            }
        }
    }
}
