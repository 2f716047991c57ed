//! Modes, encounters and runs.

mod actor;
pub(crate) mod deck;
mod hero;
pub(super) mod history;
mod profile;
pub(crate) mod reward_pool;

use std::sync::Arc;

use super::compiler::{Compiler, art, label, shared};
use super::formula::environment::Visible;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;

pub(super) use actor::Resources;

/// The actors in one encounter, the player included.
pub(crate) const MAX_ACTORS: usize = 256;
/// The cards that exist at one time.
pub(crate) const MAX_CARDS: usize = 65_536;

/// A participant, and where it was written.
pub(super) struct Entrant {
    list: &'static str,
    index: usize,
    pub fields: ParticipantFields,
    /// The one of its `entityIds` that this stands for.
    pub entity_id: String,
    pub actor_id: String,
    pub side: String,
}

impl Entrant {
    /// Whether both stand for one place, which only one of them takes.
    fn is_rival_of(&self, other: &Self) -> bool {
        (self.list, self.index) == (other.list, other.index)
    }
}

/// Empty if nothing is left to chance.
fn line_up(entrants: &[Entrant]) -> Vec<RolledPlace> {
    let mut end = 0;
    let place = |rivals: &[Entrant]| {
        end += rivals.len();
        RolledPlace { candidates: end - rivals.len()..end, chance: rivals[0].fields.chance.unwrap_or(1.0) }
    };
    let places: Vec<_> = entrants.chunk_by(Entrant::is_rival_of).map(place).collect();
    if places.iter().any(|place| place.candidates.len() > 1 || place.chance < 1.0) { places } else { Vec::new() }
}

impl EncounterDefinition {
    /// Everyone who may come, in order of position, each with its actor id.
    pub(super) fn entrants(&self, player_ids: &[&str]) -> Vec<Entrant> {
        let lists = [("allies", &self.allies, PLAYER_SIDE), ("enemies", &self.enemies, ENEMY_SIDE)];
        let mut entrants = Vec::new();
        for (list, participants, usual_side) in lists {
            for (index, participant) in participants.iter().take(MAX_ACTORS).enumerate() {
                let fields = match participant {
                    ParticipantDefinition::Entity(id) => {
                        ParticipantFields { entity_id: Some(id.clone()), ..Default::default() }
                    }
                    ParticipantDefinition::Fields(fields) => fields.clone(),
                };
                let side = side_name(fields.side.as_deref().unwrap_or(usual_side)).to_owned();
                // One that names no entity stays in, for its error.
                let none = (fields.entity_id.is_none() && fields.entity_ids.is_empty()).then(String::new);
                let ids = fields.entity_id.iter().chain(&fields.entity_ids).chain(&none).cloned();
                for entity_id in ids.take((MAX_ACTORS + 1).saturating_sub(entrants.len())) {
                    let (fields, side) = (fields.clone(), side.clone());
                    entrants.push(Entrant { list, index, fields, entity_id, actor_id: String::new(), side });
                }
            }
        }
        for position in 0..entrants.len() {
            let (entity_id, actor_id) = (&entrants[position].entity_id, &entrants[position].fields.actor_id);
            let namesakes = |entrants: &[Entrant]| {
                entrants
                    .iter()
                    .filter(|entrant| entrant.fields.actor_id.is_none() && entrant.entity_id == *entity_id)
                    .count()
            };
            entrants[position].actor_id = match actor_id {
                Some(id) => id.clone(),
                None if namesakes(&entrants) == 1 && !player_ids.contains(&entity_id.as_str()) => entity_id.clone(),
                None => format!("{entity_id}_{}", namesakes(&entrants[..=position])),
            };
        }
        entrants
    }
}

impl Compiler<'_> {
    /// Reads what the mode says of pipelines and resources. Its flow is resolved once the zones are known.
    pub(super) fn enter_mode(&mut self, at: &Place, mode: &ModeDefinition, sources: &super::Sources) -> Option<Mode> {
        let enabled = self.each(at, "calculationPipelineIds", &mode.calculation_pipeline_ids, |compiler, at, id| {
            compiler.find(at, "pipeline", |names| &names.pipelines, id)
        });
        let influences =
            self.influences(at, &mode.influences, &label(SourceKind::Mode, at.id(), &None), Visible::GENERAL);
        let constraints = self.constraints(at, &mode.action_constraints, Visible::GENERAL);
        let (field, id) = ("deckCompartmentPolicyId", mode.deck_compartment_policy_id.as_deref());
        let compartment_policy = self.optional(at, field, id, |compiler, at, id| {
            compiler
                .diagnostics
                .find_definition(at, "compartment policy", &sources.compartment_policies, id)?
                .value
                .clone()
        });
        let (defaults, whole, at) = (&mode.defaults, at, &at.field("defaults"));
        let cost = self.optional(at, "costResource", defaults.cost_resource.as_deref(), Self::resource);
        let target = self.optional(at, "targetResource", defaults.target_resource.as_deref(), Self::resource);
        let common =
            self.each(at, "actorResources", &defaults.actor_resources, |compiler, at, id| compiler.resource(at, id));
        let disposition = self.optional(
            at,
            "cardZoneResolutionFlowId",
            defaults.card_zone_resolution_flow_id.as_deref(),
            |compiler, at, id| compiler.invocable_flow(at, id, Invocation::CardResolution),
        );
        let turn_order = self.optional_formula(whole, ("turnOrder", &mode.turn_order), Visible::GENERAL);
        let board = self.optional(whole, "board", mode.board.as_ref(), Self::board);
        let helpful_tags = self.asked_tags(at, "helpfulTags", &defaults.helpful_tags);
        let harmful_tags = self.asked_tags(at, "harmfulTags", &defaults.harmful_tags);
        let context = self.mode.to_mut();
        context.enabled_pipelines = enabled?;
        context.enabled_pipelines.sort_unstable();
        context.enabled_pipelines.dedup();
        context.constraints = constraints?;
        (context.helpful_tags, context.harmful_tags) = (helpful_tags, harmful_tags);
        context.influences = influences?.into_iter().map(Arc::new).collect();
        (context.cost_resource, context.target_resource) = (cost?, target?);
        (context.actor_resources, context.disposition) = (common?, disposition?);
        context.board = board?;
        Some(Mode {
            turn_order: turn_order?,
            board: context.board.clone(),
            influences: context.influences.clone(),
            on_rule_error: mode.on_rule_error.unwrap_or_default(),
            defeat_when: mode.defeat_when.unwrap_or_default(),
            simultaneous_defeat: mode.simultaneous_defeat.unwrap_or_default(),
            target_resource: target?,
            disposition: disposition?,
            compartment_policy: compartment_policy?,
        })
    }

    pub(super) fn encounter(
        &mut self,
        at: &Place,
        encounter: &EncounterDefinition,
        (player_ids, hero_sides): (&[&str], &[&str]),
    ) -> Option<EncounterRule> {
        let entrants = encounter.entrants(player_ids);
        let has_no_enemy = entrants.iter().all(|entrant| entrant.side == PLAYER_SIDE);
        if has_no_enemy
            && encounter.endings.is_empty()
            && !at.is_partial
            && hero_sides.iter().all(|side| *side == PLAYER_SIDE)
        {
            self.diagnostics.warn(
                &at.field("enemies"),
                "no_enemy",
                "with no enemy and no `endings`, the encounter is won as it starts",
            );
        }
        let is_sure =
            |entrant: &Entrant| entrant.side != PLAYER_SIDE && entrant.fields.chance.is_none_or(|chance| chance >= 1.0);
        let message = "one enemy must have no `chance`, or the fight could begin with none";
        self.diagnostics.ensure(has_no_enemy || entrants.iter().any(is_sure), &at.field("enemies"), message);
        if entrants.len() >= MAX_ACTORS {
            self.diagnostics.report(at, "limit_exceeded", format_args!("an encounter has at most {MAX_ACTORS} actors"));
        }
        let participants: Vec<_> = (entrants.iter().enumerate())
            .map(|(position, entrant)| {
                let (at, id) = (&at.item(entrant.list, entrant.index), entrant.actor_id.as_str());
                let is_namesake = |other: &Entrant| other.actor_id == id && !other.is_rival_of(entrant);
                let (has_one, has_several) =
                    (entrant.fields.entity_id.is_some(), !entrant.fields.entity_ids.is_empty());
                self.diagnostics.require(
                    (has_one || has_several).then_some(()),
                    at,
                    "give an `entityId` or `entityIds`",
                )?;
                self.diagnostics.ensure(!(has_one && has_several), at, "give `entityId` or `entityIds`, not both");
                if player_ids.contains(&id) || entrants[..position].iter().any(is_namesake) {
                    self.diagnostics.report(
                        at,
                        "duplicate_id",
                        format_args!("another actor already has the id `{id}`"),
                    );
                }
                Some(Participant {
                    entity: self.entity_id(at, &entrant.entity_id)?,
                    name: self.names.actors.intern(id),
                    side: self.names.sides.intern(&entrant.side),
                    controller: self.own_controller(at, entrant.fields.controller)?,
                })
            })
            .collect();
        let first_side = side_name(encounter.first_side.as_deref().unwrap_or(PLAYER_SIDE));
        let is_present = first_side == PLAYER_SIDE
            || hero_sides.contains(&first_side)
            || entrants.iter().any(|entrant| entrant.side == first_side);
        self.diagnostics.ensure(
            is_present,
            &at.field("firstSide"),
            format_args!("nobody is on the side `{first_side}`"),
        );
        let endings = self.each(at, "endings", &encounter.endings, |compiler, at, ending| {
            let condition = compiler.formula(&at.field("condition"), &ending.condition, Visible::ACTOR_IDS)?;
            Some((condition, compiler.ending(ending.outcome, &ending.ending_id)))
        });
        let objective = self.objective(at, &encounter.objective, Visible::ACTOR_IDS);
        Some(EncounterRule {
            objective,
            name: encounter.display_name.as_deref().unwrap_or(at.id()).into(),
            participants: participants.into_iter().collect::<Option<_>>()?,
            first_side: self.names.sides.id(first_side)?,
            endings: endings?,
            description: encounter.description.as_deref().map(Into::into),
            line_up: line_up(&entrants),
            can_escape: encounter.can_escape,
            can_end_turn: encounter.can_end_turn,
            is_solo: has_no_enemy && !encounter.endings.is_empty(),
            art: art(&encounter.art, &encounter.metadata),
            metadata: shared(&encounter.metadata),
        })
    }

    fn objective(&mut self, at: &Place, written: &Option<String>, visible: Visible) -> Option<Formula> {
        self.formula(&at.field("objective"), written.as_ref()?, visible)
    }
}
