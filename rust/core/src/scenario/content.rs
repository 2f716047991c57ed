//! Builds a scenario's content: its packages, its inline definitions, and a run and an encounter for its actors.

use serde_json::{Value, json};

use super::Scenario;
use super::lineup::LineupEntry;
use crate::Content;
use crate::definitions::{ModeDefinition, PLAYER_SIDE, PipelineDefinition, STANDARD_MODE, ZoneSystemDefinition, kind};
use crate::json::Step;
use crate::package::{Library, join};

/// The id of the run and of the encounter that staged actors play in.
pub(super) const STAGED: &str = "$scenario";

impl Scenario<'_> {
    pub(super) fn content(&self) -> Content {
        let mut loader = Content::loader();
        let dir = self.path.rsplit_once(['/', '\\']).map_or(".", |(dir, _)| if dir.is_empty() { "/" } else { dir });
        for package in self.file.packages.as_deref().unwrap_or(&[STANDARD_MODE.to_owned()]) {
            let folder = &join(dir, package);
            if !((package == STANDARD_MODE || self.files.list(folder).is_err()) && loader.add_embedded(package)) {
                loader.add_folder(self.files, folder);
            }
        }
        for part in self.parts().filter(|part| part.case.content.is_some()) {
            loader.add_inline(&part.origin.child(Step::Field("content")));
        }
        self.compile(loader.finish()).tried()
    }

    pub(super) fn compile(&self, mut library: Library) -> Content {
        self.enable_inline_rules(&mut library);
        self.generate_encounter(&mut library);
        Content::compile(library)
    }

    /// Makes every mode use the inline pipelines and, if there is just one, the inline zone system.
    fn enable_inline_rules(&self, library: &mut Library) {
        let pipelines = library.definitions::<PipelineDefinition>(kind::PIPELINES);
        let channel = |id: &str| Some(&pipelines.iter().find(|pipeline| pipeline.id == id)?.value.as_ref()?.channel);
        let inline: Vec<_> =
            pipelines.iter().filter(|pipeline| pipeline.is_inline).map(|pipeline| pipeline.id.as_str()).collect();
        let mut systems = library.definitions::<ZoneSystemDefinition>(kind::ZONE_SYSTEMS);
        systems.retain(|system| system.is_inline);
        // One that redefines a package's own system already has its modes, and may not suit the others.
        let is_system_bound = library.definitions::<ModeDefinition>(kind::MODES).into_iter().any(|mode| {
            let named = mode.value.and_then(|mode| mode.card_zone_system_id);
            !mode.is_inline && systems.iter().any(|system| Some(&system.id) == named.as_ref())
        });
        for mode in library.definitions::<ModeDefinition>(kind::MODES) {
            let (Some(definition), Some(mut value)) = (mode.value, library.value(kind::MODES, &mode.id).cloned())
            else {
                continue;
            };
            let written = value.clone();
            let is_displaced = |id: &str| inline.iter().any(|inline_id| channel(inline_id) == channel(id));
            if !inline.is_empty() {
                let kept =
                    definition.calculation_pipeline_ids.iter().map(String::as_str).filter(|id| !is_displaced(id));
                value["calculationPipelineIds"] = kept.chain(inline.iter().copied()).collect();
            }
            let base = library.value(kind::MODES, &mode.id).and_then(|mode| mode.get("extends"));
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

    fn generate_encounter(&self, library: &mut Library) {
        let lineup = self.lineup();
        let Some(player) = lineup.iter().find(|staged| staged.side == PLAYER_SIDE) else { return };
        let base = |staged: &LineupEntry| library.value(kind::ENTITIES, staged.actor.entity.as_ref()?).cloned();
        let bases: Vec<_> = lineup.iter().map(base).collect();
        let (mut others, mut heroes) = (Vec::new(), Vec::new());
        for (LineupEntry { id, side, actor, origin }, base) in lineup.iter().zip(bases) {
            let mut entity = base.clone().unwrap_or_else(|| json!({}));
            actor.stats.iter().for_each(|(stat, value)| *stat_in(&mut entity, stat) = json!(value));
            if !actor.tags.is_empty() {
                entity["tags"] = json!(actor.tags);
            }
            if !actor.abilities.is_empty() {
                drop_components(&mut entity, "abilities");
                entity["abilities"] = json!(actor.abilities);
            }
            if !actor.actions.is_empty() {
                drop_components(&mut entity, "ai");
                entity["ai"] = json!({ "moves": actor.actions });
            }
            // One that changes nothing of its entity is that entity, also to `is_entity`.
            let is_unchanged =
                |name: &&str| base.as_ref() == Some(&entity) && lineup.iter().all(|staged| staged.id != *name);
            let entity_id = actor.entity.as_deref().filter(is_unchanged).unwrap_or(id);
            library.insert_generated(kind::ENTITIES, id, entity, origin.clone());
            if *id == player.id || actor.seat.is_some() {
                let hero = json!({ "entityId": id, "side": side, "seat": actor.seat });
                heroes.insert(if *id == player.id { 0 } else { heroes.len() }, hero);
            } else {
                others.push(
                    json!({ "entityId": entity_id, "actorId": id, "side": side, "controller": actor.controller }),
                );
            }
        }
        let basis = self.setting("basedOn", |case| &case.based_on).map(|(basis, _)| basis);
        let (run, encounter) = basis.map_or((&None, &None), |basis| (&basis.run, &basis.encounter));
        let has_run = run.is_some();
        let mut run = copy_without(
            library,
            kind::RUNS,
            run,
            &["startingCards", "startingRelics", "course", "playerId", "heroes", "sharesDeck"],
        );
        let mut encounter = copy_without(library, kind::ENCOUNTERS, encounter, &["allies", "firstSide"]);
        let modes: Vec<_> = library.ids(kind::MODES).collect();
        let has_board = library.value(kind::MODES, "board").is_some_and(|mode| mode.get("board").is_some());
        let (mode, origin) = match (self.setting("mode", |case| &case.mode), &modes[..]) {
            (Some((mode, origin)), _) => (mode.as_str(), origin),
            (None, [only]) if !has_run => (*only, player.origin.clone()),
            (None, _) if !has_run && has_board => ("board", player.origin.clone()),
            (None, _) => (run["modeId"].as_str().unwrap_or(STANDARD_MODE), player.origin.clone()),
        };
        (run["modeId"], encounter["enemies"]) = (json!(mode), json!(others));
        match lineup.iter().any(|staged| staged.actor.seat.is_some()) {
            true => run["heroes"] = json!(heroes),
            false => run["playerId"] = json!(player.id),
        }
        library.insert_generated(kind::RUNS, STAGED, run, origin);
        library.insert_generated(kind::ENCOUNTERS, STAGED, encounter, player.origin.clone());
    }
}

/// A definition without the fields that staging replaces, or an empty object if there is no such definition.
fn copy_without(library: &Library, kind: &str, id: &Option<String>, replaced: &[&str]) -> Value {
    let (mut fields, mut next) = (serde_json::Map::new(), id.as_deref());
    // What it `extends` would bring those fields back. A circle has been reported, and ends with the ids.
    for _ in library.ids(kind) {
        let Some(written) = next.and_then(|id| library.value(kind, id)?.as_object()) else { break };
        written.iter().for_each(|(field, value)| _ = fields.entry(field).or_insert_with(|| value.clone()));
        next = written.get("extends").and_then(Value::as_str);
    }
    fields.remove("extends");
    fields.retain(|field, _| !replaced.contains(&field.as_str()));
    fields.into()
}

/// Where the entity states a stat: in one of its components, or else in its short form.
fn stat_in<'e>(entity: &'e mut Value, stat: &str) -> &'e mut Value {
    let components = entity["components"].as_array().into_iter().flatten().enumerate();
    let found = components.filter(|(_, fields)| fields["type"] == "stats").find_map(|(index, fields)| {
        let component = fields["componentId"].as_str().map(str::to_owned);
        let id =
            fields["values"].as_object()?.keys().find(|id| crate::definitions::stat_name(&component, id) == stat)?;
        Some((index, id.clone()))
    });
    match found {
        Some((index, id)) => &mut entity["components"][index]["values"][id],
        None if entity["values"].get(stat).is_some() => &mut entity["values"][stat],
        None => &mut entity["stats"][stat],
    }
}

/// What is staged takes the place of the entity's own, in either of its forms.
fn drop_components(entity: &mut Value, kind: &str) {
    if let Some(components) = entity.get_mut("components").and_then(Value::as_array_mut) {
        components.retain(|component| component["type"] != kind);
    }
}
