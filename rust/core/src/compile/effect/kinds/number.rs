//! The effects that change a resource or a stat.

use crate::compile::compiler::Compiler;
use crate::compile::effect::implied::Implied;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(crate) fn change_resource(
        &mut self,
        at: &Place,
        effect_type: EffectType,
        fields: &ResourceEffect,
    ) -> Option<Mutation> {
        let operation = if effect_type == EffectType::Damage {
            ResourceOperation::Subtract
        } else if effect_type == EffectType::Heal {
            ResourceOperation::Add
        } else {
            fields.operation.unwrap_or_default()
        };
        let resource = self.resource_or(at, ("targetResource", &fields.target_resource), self.mode.target_resource)?;
        Some(Mutation::Resource { resource, field: fields.resource_field.unwrap_or_default(), operation })
    }

    pub(super) fn modify_attribute(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        fields: &ModifyAttributeEffect,
    ) -> Option<Mutation> {
        self.diagnostics.require(effect.parameters.first(), at, "MODIFY_ATTRIBUTE needs an `Amount` parameter");
        let written = self.diagnostics.require(
            fields.attribute_mutation.as_ref(),
            at,
            "MODIFY_ATTRIBUTE needs an `attributeMutation`",
        )?;
        let name = stat_name(&written.component_id, &written.value_id);
        let stat = match self.mode.is_provisional {
            true => self.names.stats.intern(&name),
            false => self.find(&at.field("attributeMutation").field("valueId"), "stat", |names| &names.stats, &name)?,
        };
        Some(Mutation::Stat {
            stat,
            operation: written.operation,
            is_for_run: written.lifetime == AttributeLifetime::RunBase,
        })
    }

    pub(crate) fn resource_of(&self, fields: &ResourceEffect) -> Option<ResourceId> {
        fields.target_resource.as_ref().map_or(self.mode.target_resource, |id| self.names.resources.id(id))
    }

    pub(super) fn is_helpful_gain(&self, effect: &EffectDefinition, fields: &ResourceEffect) -> bool {
        let Some(resource) = self.resource_of(fields) else { return false };
        let is_gain = match fields.operation.unwrap_or_default() {
            ResourceOperation::Add => !self.adds_a_loss(effect),
            ResourceOperation::Subtract => false,
            ResourceOperation::Set => self.reads_owners_pool(effect, &self.names.resources[resource]),
        };
        let gain = Implied::Change(resource, fields.resource_field.unwrap_or_default(), Some(ResourceOperation::Add));
        let is_helpful = |implied: Implied| self.has_any_tag(&implied.names(self), &self.mode.helpful_tags);
        is_gain && (is_helpful(Implied::Type(effect.effect_type())) || is_helpful(gain))
    }
}
