//! Builds a scenario's content and its opening state.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Scenario;
use super::file::{Seed, StagedActor, StagedPool, StagedStatus, StatusFields, card_with_upgrades};
use crate::definitions::{
    ChangeLifetime, ENEMY_SIDE, ModeDefinition, PLAYER_SIDE, PipelineDefinition, PoolFields, STANDARD_MODE,
    ZoneSystemDefinition, kind, side_name,
};
use crate::execute::Engine;
use crate::json::{Origin, Step};
use crate::package::{Library, join};
use crate::rules::*;
use crate::state::{ActorId, Attachment, Holder, MarkKind, State};
use crate::view::Viewer;
use crate::{Content, Error, ErrorCode, Problem, Session, StartOptions};

/// The id of the run and of the encounter that staged actors play in.
const STAGED: &str = "$scenario";

struct Seat<'a> {
    id: String,
    side: &'a str,
    actor: &'a StagedActor,
    origin: Origin,
}

pub(super) fn problem(origin: &Origin, error: Error) -> Problem {
    origin.problem(&[], error.code.as_str(), error.to_string())
}

impl<'a> Scenario<'a> {
    pub(super) fn content(&self) -> Content {
        let mut loader = Content::loader();
        let dir = self.path.rsplit_once(['/', '\\']).map_or(".", |(dir, _)| if dir.is_empty() { "/" } else { dir });
        for package in self.file.packages.as_deref().unwrap_or(&[STANDARD_MODE.to_owned()]) {
            if package == STANDARD_MODE {
                loader.add_standard()
            } else {
                loader.add_folder(self.files, &join(dir, package))
            };
        }
        for part in self.parts().filter(|part| part.case.content.is_some()) {
            loader.add_inline(&part.origin.child(Step::Field("content")));
        }
        let mut library = loader.finish();
        self.enable_inline_rules(&mut library);
        self.generate_encounter(&mut library);
        Content::compile(library)
    }

    /// Makes every mode use the inline pipelines and, if there is just one, the inline zone system.
    fn enable_inline_rules(&self, library: &mut Library) {
        let pipelines = library.definitions::<PipelineDefinition>(kind::PIPELINES);
        let channel = |id: &str| Some(&pipelines.iter().find(|own| own.id == id)?.value.as_ref()?.channel);
        let inline: Vec<_> = pipelines.iter().filter(|own| own.is_inline).map(|own| own.id.as_str()).collect();
        let mut systems = library.definitions::<ZoneSystemDefinition>(kind::ZONE_SYSTEMS);
        systems.retain(|system| system.is_inline);
        // One that redefines a package's own system already has its modes, and may not suit the others.
        let is_system_bound = library.definitions::<ModeDefinition>(kind::MODES).into_iter().any(|mode| {
            let named = mode.value.and_then(|own| own.card_zone_system_id);
            !mode.is_inline && systems.iter().any(|system| Some(&system.id) == named.as_ref())
        });
        for mode in library.definitions::<ModeDefinition>(kind::MODES) {
            let (Some(definition), Some(mut value)) = (mode.value, library.value(kind::MODES, &mode.id).cloned())
            else {
                continue;
            };
            let written = value.clone();
            let is_displaced = |id: &str| inline.iter().any(|own| channel(own) == channel(id));
            if !inline.is_empty() {
                let kept =
                    definition.calculation_pipeline_ids.iter().map(String::as_str).filter(|id| !is_displaced(id));
                value["calculationPipelineIds"] = kept.chain(inline.iter().copied()).collect();
            }
            let base = library.value(kind::MODES, &mode.id).and_then(|own| own.get("extends"));
            if let ([system], false, None, false) = (&systems[..], mode.is_inline, base, is_system_bound) {
                value["cardZoneSystemId"] = system.id.as_str().into();
                let flows = system.value.iter().flat_map(|system| &system.flows);
                let is_kept = system.value.as_ref().is_some_and(|system| system.extends.is_some())
                    || flows
                        .into_iter()
                        .any(|flow| Some(&flow.flow_id) == definition.defaults.card_zone_resolution_flow_id.as_ref());
                if let Some(defaults) = value.get_mut("defaults").and_then(Value::as_object_mut).filter(|_| !is_kept) {
                    defaults.remove("cardZoneResolutionFlowId");
                }
            }
            if value != written {
                library.insert_generated(kind::MODES, &mode.id, value, mode.origin);
            }
        }
    }

    /// In written order.
    fn seats(&self) -> Vec<Seat<'a>> {
        let Some((actors, origin)) = self.setting("actors", |case| &case.actors) else { return Vec::new() };
        let has_player = actors.values().any(|actor| actor.side.as_deref().map(side_name) == Some(PLAYER_SIDE));
        let seats = origin.keys().enumerate().filter_map(|(index, id)| {
            let actor = actors.get(id)?;
            let usual_side = if index == 0 && !has_player { PLAYER_SIDE } else { ENEMY_SIDE };
            Some(Seat {
                id: id.to_owned(),
                side: side_name(actor.side.as_deref().unwrap_or(usual_side)),
                actor,
                origin: origin.child(Step::Field(id)),
            })
        });
        seats.collect()
    }

    fn generate_encounter(&self, library: &mut Library) {
        let seats = self.seats();
        let Some(player) = seats.iter().find(|seat| seat.side == PLAYER_SIDE) else { return };
        let base = |seat: &Seat| library.value(kind::ENTITIES, seat.actor.entity.as_ref()?).cloned();
        let bases: Vec<_> = seats.iter().map(base).collect();
        let mut others = Vec::new();
        for (Seat { id, side, actor, origin }, base) in seats.iter().zip(bases) {
            let mut entity = base.clone().unwrap_or_else(|| json!({}));
            actor.stats.iter().for_each(|(stat, value)| entity["stats"][stat] = json!(value));
            if !actor.tags.is_empty() {
                entity["tags"] = json!(actor.tags);
            }
            if !actor.abilities.is_empty() {
                entity["abilities"] = json!(actor.abilities);
            }
            if !actor.actions.is_empty() {
                entity["ai"] = json!({ "moves": actor.actions });
            }
            // One that changes nothing of its entity is that entity, also to `is_entity`.
            let is_unchanged = |own: &&str| base.as_ref() == Some(&entity) && seats.iter().all(|seat| seat.id != *own);
            let entity_id = actor.entity.as_deref().filter(is_unchanged).unwrap_or(id);
            library.insert_generated(kind::ENTITIES, id, entity, origin.clone());
            if *id != player.id {
                others.push(
                    json!({ "entityId": entity_id, "actorId": id, "side": side, "controller": actor.controller }),
                );
            }
        }
        let modes: Vec<_> = library.ids(kind::MODES).collect();
        let (mode, origin) = match (self.setting("mode", |case| &case.mode), &modes[..]) {
            (Some((mode, origin)), _) => (mode.as_str(), origin),
            (None, [only]) => (*only, player.origin.clone()),
            (None, _) => (STANDARD_MODE, player.origin.clone()),
        };
        library.insert_generated(kind::RUNS, STAGED, json!({ "modeId": mode, "playerId": player.id }), origin);
        library.insert_generated(kind::ENCOUNTERS, STAGED, json!({ "enemies": others }), player.origin.clone());
    }

    pub(super) fn open(&self, content: &Content) -> Result<Session, Vec<Problem>> {
        let invalid =
            |origin: &Origin, message: &str| vec![origin.problem(&[], "invalid_scenario", message.to_owned())];
        let seed = match self.setting("seed", |case| &case.seed) {
            None => 0,
            Some((Seed::Number(seed), _)) => *seed,
            Some((Seed::Text(text), origin)) => {
                text.trim().parse().map_err(|_| invalid(&origin, "a seed is a whole number from 0 to 2^64 - 1"))?
            }
        };
        let seats = self.seats();
        match (self.setting("run", |case| &case.run), seats.iter().any(|seat| seat.side == PLAYER_SIDE)) {
            (Some((run, origin)), _) if seats.is_empty() => {
                let options = self.setting("options", |case| &case.options).map(|(options, origin)| {
                    StartOptions::deserialize(options).map_err(|error| invalid(&origin, &error.to_string()))
                });
                Session::start_with(content, run, seed, &options.transpose()?.unwrap_or_default())
                    .map_err(|error| vec![problem(&origin, error)])
            }
            (Some((_, origin)), _) => Err(invalid(&origin, "give `run` or `actors`, not both")),
            (None, false) => {
                Err(invalid(self.origin(), "a scenario needs a `run`, or `actors` with one on the side `player`"))
            }
            (None, true) => {
                let mut problems = Vec::new();
                let engine = content.run(STAGED).and_then(|(rules, run)| {
                    let encounter = rules.names.encounters.require("encounter", STAGED)?;
                    Engine::staged(rules.clone(), run, encounter, seed, |rules, state| {
                        Stager { rules, state, problems: &mut problems }.arrange(&seats)
                    })
                });
                match engine {
                    Ok(engine) if problems.is_empty() => Ok(Session::around(content, engine)),
                    Ok(_) => Err(problems),
                    Err(error) => Err(vec![problem(self.origin(), error)]),
                }
            }
        }
    }
}

struct Stager<'a> {
    rules: &'a Rules,
    state: &'a mut State,
    problems: &'a mut Vec<Problem>,
}

impl Stager<'_> {
    fn attempt(&mut self, origin: &Origin, stage: impl FnOnce(&Rules, &mut State) -> Result<(), Error>) {
        self.problems.extend(stage(self.rules, self.state).err().map(|error| problem(origin, error)));
    }

    fn arrange(&mut self, seats: &[Seat]) {
        self.state.seats.clear();
        for seat in seats {
            match (Viewer { rules: self.rules, state: self.state }).find_actor(&seat.id) {
                Ok(id) => self.actor(id, seat),
                Err(error) => self.problems.push(problem(&seat.origin, error)),
            }
        }
    }

    fn actor(&mut self, id: ActorId, Seat { actor, origin, .. }: &Seat) {
        let at = |field: &str| origin.child(Step::Field(field));
        self.state.seats.push(id);
        if let Some(entity) = &actor.entity {
            self.attempt(&at("entity"), |rules, _| rules.names.entities.require("entity", entity).map(drop));
        }
        for (resource, pool) in &actor.resources {
            self.attempt(&at("resources").child(Step::Field(resource)), |rules, state| {
                stage_pool(rules, state, id, resource, pool)
            });
        }
        for (field, store, staged) in
            [("statuses", Store::Status, &actor.statuses), ("modifiers", Store::Modifier, &actor.modifiers)]
        {
            let list = at(field);
            for (name, status) in list.keys().filter_map(|name| staged.get_key_value(name)) {
                let fields = match *status {
                    StagedStatus::Stacks(stacks) => StatusFields { stacks: Some(stacks), duration: None },
                    StagedStatus::Fields(fields) => fields,
                };
                self.attempt(&list.child(Step::Field(name)), |rules, state| {
                    stage_attachment(rules, state, id, (store, name), fields)
                });
            }
        }
        for (index, relic) in actor.relics.iter().enumerate() {
            let fields = StatusFields { stacks: None, duration: None };
            self.attempt(&at("relics").child(Step::Index(index)), |rules, state| {
                stage_attachment(rules, state, id, (Store::Relic, relic), fields)
            });
        }
        let short = [
            ("hand", &actor.hand),
            ("draw", &actor.draw),
            ("discard", &actor.discard),
            ("exhaust", &actor.exhaust),
            ("collection", &actor.collection),
        ];
        let long = actor.zones.iter().map(|(zone, cards)| (zone.as_str(), cards, at("zones").child(Step::Field(zone))));
        for (zone, cards, origin) in short.into_iter().map(|(zone, cards)| (zone, cards, at(zone))).chain(long) {
            for (index, card) in cards.iter().enumerate() {
                self.attempt(&origin.child(Step::Index(index)), |rules, state| {
                    stage_card(rules, state, id, zone, card)
                });
            }
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidCommand, message)
}

fn stage_pool(rules: &Rules, state: &mut State, actor: ActorId, name: &str, staged: &StagedPool) -> Result<(), Error> {
    let id = rules.names.resources.require("resource", name)?;
    let (resource, held) = (&rules.resources[id], state.pool(actor, id).copied());
    let fields = match *staged {
        StagedPool::Current(current) => PoolFields { current: Some(current), ..PoolFields::default() },
        StagedPool::Fields(fields) => fields,
    };
    let room = fields.current.filter(|_| !resource.can_exceed_max).unwrap_or(f32::MIN);
    let (min, max) =
        (fields.min.or(held.map(|held| held.minimum)), fields.max.or(held.map(|held| held.maximum.max(room))));
    let pool = resource.pool(PoolFields { min, max, ..fields });
    resource.check_pool(pool).map_err(invalid)?;
    *state.pool_slot(actor, id) = Some(pool);
    Ok(())
}

fn stage_attachment(
    rules: &Rules,
    state: &mut State,
    actor: ActorId,
    (store, name): (Store, &str),
    fields: StatusFields,
) -> Result<(), Error> {
    let id = rules.names.require_attachment(store, name)?;
    let rule = &rules.attachments[id];
    let (stacks, duration) =
        (fields.stacks.unwrap_or(rule.default_stacks), fields.duration.unwrap_or(rule.default_duration));
    if !(0..=rule.max_stacks).contains(&stacks) || (duration <= 0 && duration != PERMANENT) {
        return Err(invalid(format!(
            "`{name}` takes up to {} stacks, and a duration above zero or -1",
            rule.max_stacks
        )));
    }
    let holder = if store == Store::Relic && actor == ActorId::PLAYER { Holder::Run } else { Holder::Actor(actor) };
    state.attachments.retain(|own| (own.rule, own.holder) != (id, holder));
    if stacks > 0 {
        state.head.last_attachment += 1;
        state.attachments.push(Attachment {
            id: state.head.last_attachment,
            rule: id,
            holder,
            source: Some(actor),
            stacks,
            duration,
        });
    }
    Ok(())
}

fn stage_card(rules: &Rules, state: &mut State, actor: ActorId, zone: &str, card: &str) -> Result<(), Error> {
    let pile = rules.zones.own_pile(rules.names.zones.require("zone", zone)?, actor);
    let pile = pile.ok_or_else(|| invalid(format!("only the player has the zone `{zone}`")))?;
    let (card, upgrades) = card_with_upgrades(rules, card);
    let mut card = state.new_card(rules.names.cards.require("card", card)?, CardLifetime::Run);
    for upgrade in upgrades.into_iter().flatten() {
        let kind = MarkKind::Apply(rules.names.upgrades.require("upgrade", upgrade)?);
        let variant = state.try_mark(rules, &card, kind, ChangeLifetime::Run);
        card.variant = variant.map_err(|reason| Error::new(ErrorCode::InvalidTransformation, &*reason))?;
        state.push_mark(card.id, kind, ChangeLifetime::Run);
        state.head.entry_mark = state.head.last_mark;
    }
    state.piles[pile.index].push(card);
    Ok(())
}
