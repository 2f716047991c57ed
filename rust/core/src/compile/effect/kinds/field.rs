//! The effects on turns, on who is on the field, and on how the encounter ends.

use crate::compile::MAX_ACTORS;
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Environment;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::definitions::{Controller, Invocation, RemoveActorEffect, TransformUnitEffect};
use crate::rules::*;

impl Compiler<'_> {
    pub(super) fn named_action(&mut self, at: &Place, fields: &ActionEffect) -> Option<Option<ActionId>> {
        self.optional(at, "actionId", fields.action_id.as_deref(), Self::action_id)
    }

    pub(super) fn summon(&mut self, at: &Place, fields: &SummonEffect, env: Environment) -> Option<FieldChange> {
        let position = self.optional(at, "position", fields.position.as_ref(), |compiler, at, position| {
            compiler.number_or_formula(at, position, env)
        })?;
        let summon = self.diagnostics.require(fields.summon.as_ref(), at, "SUMMON needs a `summon`")?;
        let SummonDefinition { ref entity_id, controller, acts_this_round } = **summon;
        let entity = self.entity_id(&at.field("summon").field("entityId"), entity_id)?;
        let controller = self.own_controller(&at.field("summon"), controller)?;
        let is_unit = self.catalog.is_unit[entity];
        let unused = [("controller", is_unit && controller != Controller::Ai)];
        self.diagnostics.refuse_unused(&at.field("summon"), "a unit", &unused);
        // Units take their names from the board.
        let names = (1..=if is_unit { 0 } else { MAX_ACTORS })
            .map(|number| self.names.actors.intern(&format!("{entity_id}_{number}")));
        Some(FieldChange::Summon(Summon { entity, names: names.collect(), controller, acts_this_round, position }))
    }

    pub(super) fn move_actor(&mut self, at: &Place, fields: &MoveActorEffect, env: Environment) -> Option<FieldChange> {
        let own =
            fields.row_id.as_ref().map(|_| crate::definitions::NumberOrFormula::Formula("target.position".to_owned()));
        let position = fields.position.as_ref().or(own.as_ref());
        let position = self.diagnostics.require(position, at, "MOVE_ACTOR needs a `position`")?;
        let row = fields.row_id.as_deref().map_or(Some(None), |id| self.row(at, Some(id)).map(Some));
        Some(FieldChange::Move(self.number_or_formula(&at.field("position"), position, env)?, row?))
    }

    pub(super) fn remove_actor(&mut self, at: &Place, fields: &RemoveActorEffect) -> Option<FieldChange> {
        let flow = self.optional(at, "cardZoneFlowId", fields.card_zone_flow_id.as_deref(), |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::Effect)
        });
        flow.map(FieldChange::Remove)
    }

    pub(super) fn transform_unit(&mut self, at: &Place, fields: &TransformUnitEffect) -> Option<FieldChange> {
        self.optional(at, "cardDefinitionId", fields.card_definition_id.as_deref(), Self::unit_id)
            .map(FieldChange::Transform)
    }

    pub(super) fn end_encounter(&mut self, at: &Place, fields: &EndEncounterEffect) -> Option<FieldChange> {
        let ending = self.diagnostics.require(fields.ending.as_ref(), at, "END_ENCOUNTER needs an `ending`")?;
        Some(FieldChange::End(self.ending(ending.outcome, &ending.ending_id)))
    }

    pub(crate) fn ending(&mut self, outcome: EndingOutcome, id: &Option<String>) -> Ending {
        Ending { outcome, name: id.as_ref().map(|id| self.names.endings.intern(id)) }
    }
}
