//! The board, the units that cards become, and the auras and bonuses of statuses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::formula::environment::Visible;
use super::{Compiler, MAX_ACTORS, Place};
use crate::Magnitude;
use crate::definitions::*;
use crate::json::Step;
use crate::package::{Definition, Stored};
use crate::problem::Report;
use crate::rules::*;
use crate::table::Id;

/// Adds an entity for each card that has a `unit`, and a status for the triggers and auras of that.
pub(super) fn add_units(
    cards: &[Arc<Stored>],
    entities: &mut Vec<Definition<EntityDefinition>>,
    statuses: &mut Vec<Definition<AttachmentDefinition>>,
    report: &mut Report,
) {
    let (written_entities, written_statuses) = (entities.len(), statuses.len());
    for card in cards.iter().filter(|card| card.mentions("unit")) {
        let card = card.definition::<CardDefinition>(&mut Vec::new());
        let Some((written, unit)) = card.value.as_ref().and_then(|card| Some((card, card.unit.clone()?))) else {
            continue;
        };
        let (origin, status_id) = (card.origin.child(Step::Field("unit")), format!("{}.rules", card.id));
        let UnitDefinition { extends, row_id, statuses: mut held, abilities, triggers, auras, ai } = *unit;
        let is_taken = entities[..written_entities].binary_search_by(|entity| entity.id.cmp(&card.id)).is_ok()
            || statuses[..written_statuses].binary_search_by(|status| status.id.cmp(&status_id)).is_ok();
        if is_taken {
            let message =
                format!("the unit needs the entity id `{}` and the status id `{status_id}`, and one is taken", card.id);
            report.add(|| origin.problem(&[], "duplicate_id", message));
            continue;
        }
        let display_name = written.display_name.clone().or(Some(card.id.clone()));
        let mut values = written.values.clone();
        values.retain(|_, value| matches!(value, NumberOrFormula::Number(_)));
        if !(triggers.is_empty() && auras.is_empty())
            && let Ok(blank) = serde_json::from_str::<AttachmentDefinition>("{}")
        {
            let (display_name, values) = (display_name.clone(), values.clone());
            let status = AttachmentDefinition { display_name, triggers, auras, values, ..blank };
            statuses.push(card.part(status_id.clone(), origin.clone(), status));
            held.insert(status_id, 1);
        }
        let entity = EntityDefinition {
            extends: extends.or(Some(USUAL_UNIT.to_owned())),
            unit: Some(UnitOfCard { row_id, values }),
            display_name,
            art: written.art.clone(),
            tags: written.tags.clone(),
            statuses: held,
            abilities,
            ai,
            metadata: written.metadata.clone(),
            ..EntityDefinition::default()
        };
        entities.push(card.part(card.id.clone(), origin, entity));
    }
}

impl Compiler<'_> {
    pub(super) fn board(&mut self, at: &Place, board: &BoardDefinition) -> Option<Board> {
        self.diagnostics.require(board.rows.first(), &at.field("rows"), "a board needs a row");
        self.diagnostics.ensure_distinct(at, ("rows", "rowId"), board.rows.iter().map(|row| Some(&row.row_id)));
        let flow =
            |compiler: &mut Self, at: &Place, id: &str| compiler.invocable_flow(at, id, Invocation::CardResolution);
        let unit_flow = flow(self, &at.field("unitFlowId"), &board.unit_flow_id);
        let fallen_flow = flow(self, &at.field("fallenFlowId"), &board.fallen_flow_id);
        let face_down_flow = self.optional(at, "faceDownFlowId", board.face_down_flow_id.as_deref(), flow);
        let face_down_unit = self.optional(at, "faceDownCardId", board.face_down_card_id.as_deref(), Self::unit_id);
        let rows: Vec<Row> = board
            .rows
            .iter()
            .map(|row| Row { id: row.row_id.as_str().into(), size: row.size, has_slots: row.has_slots })
            .collect();
        let Symbols { actors, sides, .. } = &mut self.names;
        let slots = sides.iter().map(|(_, side)| {
            let cells = rows.iter().zip(0..).filter(|(rule, _)| rule.has_slots);
            let cells = cells.flat_map(|(rule, row)| (0..rule.size).map(move |slot| (rule, row, slot)));
            let name = |(rule, row, slot): (&Row, u8, u8)| {
                (actors.intern(&format!("{side}_{}_{slot}", rule.id)), Cell { row, slot: Some(slot) })
            };
            cells.map(name).collect()
        });
        let slots = Arc::new(slots.collect());
        Some(Board {
            unit_names: (1..=MAX_ACTORS).map(|number| actors.intern(&format!("unit_{number}"))).collect(),
            slots,
            rows,
            unit_flow: unit_flow?,
            fallen_flow: fallen_flow?,
            face_down_flow: face_down_flow?,
            face_down_unit: face_down_unit?,
        })
    }

    /// The entity of a card that has a `unit`.
    pub(super) fn unit_id(&mut self, at: &Place, card: &str) -> Option<EntityId> {
        self.card_id(at, card)?;
        let entity = self.names.entities.id(card).filter(|entity| self.catalog.is_unit[*entity]);
        entity.or_else(|| self.diagnostics.refuse(at, format_args!("the card `{card}` has no `unit`")))
    }

    fn modes_board(&mut self, at: &Place) -> Option<Board> {
        // A mode that is broken has been reported.
        (!self.mode.is_broken).then_some(())?;
        let message =
            "this needs a mode with a `board`; depend on the package `board`, and play under its mode `board`";
        self.mode.board.clone().or_else(|| self.diagnostics.refuse(at, message))
    }

    /// The first row, unless one is named.
    pub(super) fn row(&mut self, at: &Place, id: Option<&str>) -> Option<u8> {
        let (rows, Some(id)) = (self.modes_board(at)?.rows, id) else { return Some(0) };
        let found = rows.iter().position(|row| *row.id == *id).map(|row| row as u8);
        found.or_else(|| self.diagnostics.unknown(&at.field("rowId"), "row", id, rows.iter().map(|row| &*row.id)))
    }

    /// Only a unit can be without turns of its own, since only a unit has a hero.
    pub(super) fn own_controller(&mut self, at: &Place, controller: Controller) -> Option<Controller> {
        let message = "only the unit of a card has the controller Hero, and it has that by itself";
        self.diagnostics.ensure(controller != Controller::Hero, &at.field("controller"), message).map(|()| controller)
    }

    /// Sets the resources and stats that the card's values name.
    pub(super) fn unit(
        &mut self,
        at: &Place,
        unit: &UnitOfCard,
        entity: &mut Entity,
        resources: &super::game::Resources,
    ) -> Option<Unit> {
        let mut numbers = Vec::new();
        for (name, value) in &unit.values {
            let NumberOrFormula::Number(value) = *value else { continue };
            if let Some(stat) = self.names.stats.id(name) {
                entity.stats[stat.index()] = Some(value);
                numbers.push((self.names.values.id(name)?, EntityNumber::Stat(stat)));
            } else if let Some(id) = self.names.resources.id(name) {
                let resource = resources[id].as_ref()?;
                let is_sound =
                    resource.check_pool(resource.pool_of(value)).is_ok() && !resource.defeats(&resource.pool_of(value));
                self.diagnostics.ensure(is_sound, at, format_args!("a unit cannot arrive with a `{name}` of {value}"));
                entity.pools[id.index()] = Some(resource.pool_of(value));
                numbers.push((self.names.values.id(name)?, EntityNumber::Resource(id)));
            } else if let Some(meant) = self.names.stats.nearest(name).or_else(|| self.names.resources.nearest(name))
                && !unit.values.contains_key(meant)
                && meant.len().abs_diff(name.len()) <= 1
            {
                let message =
                    format!("the value `{name}` sets no stat or resource of the unit; did you mean `{meant}`?");
                self.diagnostics.warn(at, "unused_value", message);
            }
        }
        Some(Unit { card: self.names.cards.id(at.id())?, row: self.row(at, unit.row_id.as_deref())?, numbers })
    }

    /// What the card has to do with the board, and the flow that takes it for that reason.
    pub(super) fn board_play(
        &mut self,
        at: &Place,
        card: &CardDefinition,
    ) -> Option<(Option<Box<BoardPlay>>, Option<FlowId>)> {
        let fields =
            [("unit", card.unit.is_some()), ("sacrifice", card.sacrifice.is_some()), ("faceDown", card.face_down)];
        let Some((field, _)) = fields.into_iter().find(|(_, is_given)| *is_given) else { return Some((None, None)) };
        let board = self.modes_board(&at.field(field))?;
        let sacrifice = self.optional(at, "sacrifice", card.sacrifice.as_deref(), |compiler, at, written| {
            let targets = compiler.optional(at, "targets", written.targets.as_ref(), |compiler, at, query| {
                compiler.filtering_actor_query(at, query, Visible::GENERAL)
            });
            Some(Sacrifice { count: written.count as usize, targets: targets? })
        });
        let mut unit = self.optional(at, "unit", card.unit.as_deref(), |compiler, in_unit, unit| {
            Some((compiler.names.entities.id(at.id())?, compiler.row(in_unit, unit.row_id.as_deref())?))
        })?;
        let mut flow = unit.map(|_| board.unit_flow);
        if card.face_down {
            let at = &at.field("faceDown");
            let message = "a card that is played face down would give itself away by its `effects`; give it `triggers`";
            self.diagnostics.ensure(card.effects.is_empty() && card.channel.is_none(), at, message);
            flow = Some(self.diagnostics.require(board.face_down_flow, at, "the board has no `faceDownFlowId`")?);
            if let Some((entity, _)) = &mut unit {
                *entity = self.diagnostics.require(board.face_down_unit, at, "the board has no `faceDownCardId`")?;
            }
        }
        Some((
            Some(Box::new(BoardPlay { unit, sacrifice: sacrifice?, is_face_down: card.face_down, takes_slot: false })),
            flow,
        ))
    }

    /// A unit for a row with slots is aimed at an empty one, unless its card needs another target.
    pub(super) fn slot_targeting(&self, play: Option<&BoardPlay>) -> Option<(Targeting, Arc<ActorQuery>)> {
        let (_, row) = play.filter(|play| play.sacrifice.is_none())?.unit?;
        self.mode.board.as_ref().filter(|board| board.rows[usize::from(row)].has_slots)?;
        let query =
            ActorQuery { slots: Some((SlotKind::Empty, Some(row))), ..ActorQuery::of_side(TargetSide::Allies, false) };
        Some((Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, ..query.choice }), Arc::new(query)))
    }

    fn filtering_actor_query(
        &mut self,
        at: &Place,
        query: &ActorQueryUse,
        visible: Visible,
    ) -> Option<Arc<ActorQuery>> {
        let query = self.actor_query(at, query, visible.into())?;
        self.diagnostics
            .ensure(query.only_filters(), at, "this query cannot have an `orderBy`, a `count` or `random`")
            .map(|()| query)
    }

    pub(super) fn aura(&mut self, at: &Place, aura: &AuraDefinition) -> Option<Aura> {
        let status = self.attachment_id(&at.field("statusId"), Store::Status, &aura.status_id);
        let targets = self.filtering_actor_query(&at.field("targets"), &aura.targets, Visible::HOLDER);
        Some(Aura { status: status?, stacks: aura.stacks, targets: targets? })
    }

    pub(super) fn bonuses(
        &mut self,
        at: &Place,
        written: &BTreeMap<String, Magnitude>,
    ) -> Option<Vec<(EntityNumber, Magnitude)>> {
        let bonuses = written.iter().map(|(name, amount)| {
            let Symbols { stats, resources, .. } = &self.names;
            let number = stats.id(name).map(EntityNumber::Stat).or(resources.id(name).map(EntityNumber::Resource));
            let known = stats.texts().chain(resources.texts());
            Some((
                number.or_else(|| self.diagnostics.unknown(&at.field(name), "stat or resource", name, known))?,
                *amount,
            ))
        });
        bonuses.collect::<Vec<_>>().into_iter().collect()
    }
}
