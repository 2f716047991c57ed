//! Turns definitions into [`Rules`], refusing whatever can be known to be wrong before play.

mod card;
mod compiler;
mod effect;
mod formula;
mod game;
mod inherit;
mod number;
mod place;
mod redirects;
mod references;
mod sources;
mod specialise;
mod status;
mod tags;
mod zone;

use std::collections::HashSet;

pub(crate) use game::{MAX_ACTORS, MAX_CARDS};

use self::compiler::Compiler;
use self::formula::RESERVED;
use self::formula::sight::Sees;
use self::place::Place;
use self::sources::{Sources, table};
use crate::Problem;
use crate::definitions::*;
use crate::package::{Definition, Library};
use crate::problem::{Report, add_bounded, is_full, warn_bounded};
use crate::rules::*;
use crate::table::Name;

/// The rules under each mode that is in use, unless there was an error, and every problem.
pub(crate) fn compile(library: &Library) -> (Vec<(Name, Rules)>, Vec<Problem>) {
    let mut report = Report { problems: library.problems().to_vec() };
    let sources = Sources::read(library, &mut report);
    redirects::check(library, &mut report);
    let (mut problems, declared) = (report.problems, Compiler::declaring(&sources, library));
    let mut compiled = Vec::new();
    let modes = sources.modes_in_use();
    for &mode in &modes {
        let mut compiler = declared.clone();
        let rules = compiler.rules(&sources, library, mode);
        compiled.push(mode.map(|mode| Name::from(mode.id.as_str())).zip(rules));
        let is_hopeless = is_full(&compiler.problems);
        problems.append(&mut compiler.problems);
        if is_hopeless {
            break;
        }
    }
    // What no run uses must be sound too, apart from how the cards would fare under it.
    for mode in sources.modes.iter().filter(|mode| !modes.iter().flatten().any(|used| used.id == mode.id)) {
        let mut compiler = declared.clone();
        compiler.foundation(&sources, library, Some(mode));
        problems.append(&mut compiler.problems);
    }
    let is_used = |id| {
        sources
            .modes
            .iter()
            .any(|mode| mode.value.as_ref().is_some_and(|own| own.card_zone_system_id.as_ref() == Some(id)))
    };
    for system in sources.zone_systems.iter().filter(|system| !is_used(&system.id)) {
        let mut compiler = declared.clone();
        if let Some(definition) = &system.value {
            compiler.mode.is_detached = true;
            compiler.declare_zones(definition);
            compiler.zone_system(&Place::of(kind::ZONE_SYSTEMS, system), definition);
            problems.append(&mut compiler.problems);
        }
    }
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    let is_sound = !problems.iter().any(Problem::is_error);
    (compiled.into_iter().flatten().filter(|_| is_sound).collect(), problems)
}

impl Compiler {
    /// Compiles what the other kinds rest on: the pipelines, the mode and its zones.
    fn foundation(
        &mut self,
        sources: &Sources,
        library: &Library,
        mode: Option<&Definition<ModeDefinition>>,
    ) -> Option<(Mode, ZoneSystem)> {
        let mode = mode.and_then(|mode| Some((Place::of(kind::MODES, mode), mode.value.as_ref()?)));
        let system = mode.and_then(|(at, mode)| {
            let id = self.require(mode.card_zone_system_id.as_ref(), &at, "a mode needs a `cardZoneSystemId`")?;
            let system =
                self.find_definition(&at.field("cardZoneSystemId"), "zone system", &sources.zone_systems, id)?;
            Some((Place::of(kind::ZONE_SYSTEMS, system), system.value.as_ref()?))
        });
        match system {
            Some((_, system)) => self.declare_zones(system),
            None => self.mode.is_broken = true,
        }
        self.pipelines = table(self, kind::PIPELINES, &sources.pipelines, |compiler, at, pipeline| {
            let id = compiler.names.pipelines.id(at.id())?;
            let canonical = library.value(kind::PIPELINES, at.id())?.to_string();
            let fingerprint = u64::from_le_bytes(*blake3::hash(canonical.as_bytes()).as_bytes().first_chunk()?);
            compiler.pipeline(at, (id, fingerprint), pipeline)
        });
        let policy = mode.and_then(|(at, mode)| Some((at, mode.deck_composition_policy_id.as_ref()?)));
        if let Some((at, id)) = policy {
            let policy =
                self.find_definition(&at.field("deckCompositionPolicyId"), "deck policy", &sources.deck_policies, id);
            let groups = policy.and_then(|policy| policy.value.as_ref()).map(|policy| &policy.groups);
            self.mode.deck_groups = groups.map(|groups| groups.iter().map(|group| group.group_id.clone()).collect());
            self.mode.is_detached = groups.is_none();
        }
        let zones = system.and_then(|(at, system)| self.zone_system(&at, system));
        if let Some((at, _)) = policy.filter(|_| zones.is_some() && !self.mode.reads_deck) {
            let message = "no flow has an `instanceSetId`, so the deck's composition has no effect on play";
            self.warn(&at.field("deckCompositionPolicyId"), "unread_deck_policy", message);
        }
        let mode = mode.and_then(|(at, mode)| self.enter_mode(&at, mode, sources));
        self.mode.is_broken |= mode.is_none();
        mode.zip(zones)
    }

    fn rules(
        &mut self,
        sources: &Sources,
        library: &Library,
        mode: Option<&Definition<ModeDefinition>>,
    ) -> Option<Rules> {
        let foundation = self.foundation(sources, library, mode);
        self.check_named_formulas(sources);
        self.check_named_queries();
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
        let stock = game::reward_pool::Stock { cards: &cards, attachments: &attachments };
        let pools = table(self, kind::REWARD_POOLS, &sources.reward_pools, |compiler, at, pool| {
            compiler.reward_pool(at, pool, &stock)
        });
        let modules = table(self, kind::DECK_MODULES, &sources.deck_modules, Self::module);
        let policies = sources.deck_policies.iter().filter_map(|policy| {
            self.deck_policy(&Place::of(kind::DECK_POLICIES, policy), policy.value.as_ref()?, &modules, &cards)
        });
        let policy_id = mode.and_then(|mode| mode.value.as_ref()?.deck_composition_policy_id.as_deref());
        let deck = policies.filter(|policy| Some(&*policy.id) == policy_id).last().map(std::sync::Arc::new);
        let players = sources.player_ids();
        let encounters = table(self, kind::ENCOUNTERS, &sources.encounters, |compiler, at, own| {
            compiler.encounter(at, own, &players)
        });
        let runs = table(self, kind::RUNS, &sources.runs, |compiler, at, run| {
            let mode = run.mode_id.as_deref().unwrap_or(STANDARD_MODE);
            compiler.find_definition(&at.field("modeId"), "mode", &sources.modes, mode);
            let course = compiler.course(at, &run.course, &actions);
            Some(RunRule { course: course.unwrap_or_default(), ..compiler.run(at, run, &resources, &entities)? })
        });
        self.try_upgrades(sources, &upgrades);
        self.check_wanted_rolls();
        let tag_rules = self.tag_rules(&sources.tag_rules)?;
        let ((mode, mut zones), cards) = (foundation?, cards.complete()?);
        zones.specialise(&cards, &self.names);
        let has_endings = encounters.iter().any(|(_, own)| own.as_ref().is_some_and(|own| !own.endings.is_empty()));
        let (resources, mut attachments) = (resources.complete()?, attachments.complete()?);
        specialise::rank_influences(&mut attachments);
        let regenerating =
            [RegenerationTiming::StartTurn, RegenerationTiming::EndTurn, RegenerationTiming::OutOfCombat].map(
                |timing| {
                    let is_due =
                        |resource: &Resource| resource.regeneration.as_ref().is_some_and(|own| own.timing == timing);
                    resources.iter().filter(|(_, resource)| is_due(resource)).map(|(id, _)| id).collect()
                },
            );
        let kept = card::variant::KeptCompiler {
            compiler: Self { problems: Vec::new(), ..self.clone() }.into(),
            cards: sources.cards.clone(),
            origin: sources.modes.first()?.origin.clone(),
        };
        Some(Rules {
            revision: library.revision(),
            redirects: redirects::table(library),
            mode,
            zones,
            tag_rules,
            variants: Variants::new(Box::new(kept)),
            upgrades: upgrades.complete()?,
            compartments,
            pipeline_fingerprints: self
                .pipelines
                .iter()
                .map(|(_, own)| Some(own.as_ref()?.math.fingerprint))
                .collect::<Option<_>>()?,
            resources,
            regenerating,
            attachments,
            pools: pools.complete()?,
            deck,
            card_moments: self.card_moments,
            cards,
            actions: actions.complete()?,
            entities: entities.complete()?,
            has_endings,
            encounters: encounters.complete()?,
            runs: runs.complete()?,
            names: std::mem::take(&mut self.names),
        })
    }

    fn check_named_formulas(&mut self, sources: &Sources) {
        for definition in &sources.formulas {
            let (at, id) = (&Place::of(kind::FORMULAS, definition), &definition.id);
            let root = id.split('.').next().unwrap_or(id);
            let is_free = !RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(root));
            self.ensure(is_free, at, format_args!("the name `{root}` is reserved"));
            if let Some(text) = self.named_formulas[id].clone() {
                self.formula(at, &text, Sees::DEFERRED);
            }
        }
    }

    /// A misspelt roll in a pipeline would otherwise read as zero for ever.
    fn check_wanted_rolls(&mut self) {
        let is_certain = !self.mode.is_provisional && !self.problems.iter().any(Problem::is_error);
        for (wanted, problem) in std::mem::take(&mut self.wanted_rolls) {
            if !self.declared_rolls.contains(&wanted) {
                match is_certain {
                    true => add_bounded(&mut self.problems, || problem),
                    false => warn_bounded(&mut self.problems, || problem),
                }
            }
        }
    }
}
