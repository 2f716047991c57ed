//! The fields that depend on an effect's type.

mod control;

use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::EffectType::*;
use crate::definitions::*;
use crate::rules::*;

impl Compiler {
    pub(crate) fn ensure_duration(&mut self, at: &Place, duration: Option<i32>) -> Option<()> {
        let is_valid = duration.is_none_or(|duration| duration > 0 || duration == PERMANENT);
        self.ensure(is_valid, at, "a duration is above zero, or -1 for permanent")
    }

    fn refuse_foreign_fields(&mut self, at: &Place, effect: &EffectDefinition) {
        let (kind, resource) = (effect.kind, effect.kind.changes_resource());
        let status = matches!(kind, ApplyStatus | RemoveStatus);
        let modifier = matches!(kind, ApplyModifier | RemoveModifier);
        let fields = [
            ("flatValue", effect.flat_value.is_some() && !resource),
            ("formulaValue", effect.formula_value.is_some() && !resource),
            ("calculationChannel", effect.calculation_channel.is_some() && !resource),
            ("calculationPipelineId", effect.calculation_pipeline_id.is_some() && !resource),
            ("targetResource", effect.target_resource.is_some() && !resource),
            ("resourceField", effect.resource_field.is_some() && !resource),
            ("operation", effect.operation.is_some() && !resource),
            ("statusId", effect.status_id.is_some() && !status),
            ("statusStacks", effect.status_stacks.is_some() && !status),
            ("statusDuration", effect.status_duration.is_some() && kind != ApplyStatus),
            ("dispel", effect.dispel.is_some() && kind != DispelStatus),
            ("modifierId", effect.modifier_id.is_some() && !modifier),
            ("modifierStacks", effect.modifier_stacks.is_some() && !modifier),
            ("modifierOwner", effect.modifier_owner.is_some() && !modifier),
            ("modifierDuration", effect.modifier_duration.is_some() && kind != ApplyModifier),
            ("relicId", effect.relic_id.is_some() && !matches!(kind, GainRelic | RemoveRelic)),
            ("cardZoneFlowId", effect.card_zone_flow_id.is_some() && !matches!(kind, CardZoneFlow | Choose)),
            ("cardCount", effect.card_count.is_some() && !kind.takes(Parameter::CardCount)),
            ("payloadBindings", !effect.payload_bindings.is_empty() && !matches!(kind, ApplyStatus | ApplyModifier)),
            ("condensationRecipeId", effect.condensation_recipe_id.is_some() && kind != CondenseStacks),
            ("attributeMutation", effect.attribute_mutation.is_some() && kind != ModifyAttribute),
            ("offer", effect.offer.is_some() && kind != Offer),
            ("choice", effect.choice.is_some() && kind != Choose),
            ("cardDefinitionId", effect.card_definition_id.is_some() && kind != CardZoneFlow),
            ("cardInstanceIds", effect.card_instance_ids.is_some() && kind != CardZoneFlow),
            ("countFormula", effect.count_formula.is_some() && !(status || modifier || kind == CardZoneFlow)),
            ("cards", effect.cards.is_some() && !matches!(kind, CardZoneFlow | UpgradeCard | ModifyCard | PlayCard)),
            ("upgradeId", effect.upgrade_id.is_some() && kind != UpgradeCard),
            ("replacesInSlot", effect.replaces_in_slot && kind != UpgradeCard),
            ("cardChange", effect.card_change.is_some() && kind != ModifyCard),
            ("lifetime", effect.lifetime.is_some() && !matches!(kind, UpgradeCard | ModifyCard)),
            ("play", effect.play.is_some() && kind != PlayCard),
            ("actionId", effect.action_id.is_some() && !matches!(kind, ActNow | SetIntent)),
            ("summon", effect.summon.is_some() && kind != EffectType::Summon),
            ("position", effect.position.is_some() && !matches!(kind, EffectType::Summon | MoveActor)),
            ("ending", effect.ending.is_some() && kind != EndEncounter),
        ];
        self.refuse_unused(at, kind.as_str(), &fields);
    }

    pub(crate) fn mutation(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        sight: crate::compile::formula::sight::Sight,
    ) -> Option<Mutation> {
        self.refuse_foreign_fields(at, effect);
        self.ensure_duration(&at.field("statusDuration"), effect.status_duration);
        self.ensure_duration(&at.field("modifierDuration"), effect.modifier_duration);
        let (store, field, id, holder) = match effect.kind {
            Damage | Heal | ModifyResource => return self.resource_mutation(at, effect),
            DispelStatus => return self.dispel(&at.field("dispel"), &effect.dispel.clone().unwrap_or_default()),
            CardZoneFlow if effect.cards.is_none() => return self.flow_mutation(at, effect),
            CardZoneFlow | UpgradeCard | ModifyCard | PlayCard => return self.card_work(at, effect, sight),
            EndTurn | GrantTurn | ActNow | SetIntent | EffectType::Summon | RemoveActor | MoveActor | EndEncounter => {
                return self.field_change(at, effect, sight);
            }
            CondenseStacks => return self.condensation(at, effect),
            Cue => return Some(Mutation::Cue),
            ModifyAttribute => return self.stat_mutation(at, effect),
            Offer => return self.offer(at, effect, sight),
            Choose => return self.choice(at, effect, sight),
            ApplyStatus | RemoveStatus => (Store::Status, "statusId", &effect.status_id, Some(HolderRule::Target)),
            GainRelic | RemoveRelic => (Store::Relic, "relicId", &effect.relic_id, Some(HolderRule::Run)),
            ApplyModifier | RemoveModifier => {
                let holder = self.holder(&at.field("modifierOwner"), effect.modifier_owner.as_ref());
                (Store::Modifier, "modifierId", &effect.modifier_id, holder)
            }
        };
        let id = self.require(id.as_ref(), at, format_args!("{} needs a `{field}`", effect.kind.as_str()))?;
        let (attachment, holder) = (self.attachment_id(&at.field(field), store, id)?, holder?);
        Some(match effect.kind {
            ApplyStatus | ApplyModifier | GainRelic => Mutation::Attach { attachment, holder },
            _ => Mutation::Detach { attachment, holder },
        })
    }

    pub(crate) fn resource_mutation(&mut self, at: &Place, effect: &EffectDefinition) -> Option<Mutation> {
        Some(Mutation::Resource {
            resource: self.resource_or(at, ("targetResource", &effect.target_resource), self.mode.target_resource)?,
            field: effect.resource_field.unwrap_or_default(),
            operation: match effect.kind {
                Damage => ResourceOperation::Subtract,
                Heal => ResourceOperation::Add,
                _ => effect.operation.unwrap_or_default(),
            },
        })
    }

    fn stat_mutation(&mut self, at: &Place, effect: &EffectDefinition) -> Option<Mutation> {
        self.require(effect.parameters.first(), at, "MODIFY_ATTRIBUTE needs an `Amount` parameter");
        let written =
            self.require(effect.attribute_mutation.as_ref(), at, "MODIFY_ATTRIBUTE needs an `attributeMutation`")?;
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

    pub(crate) fn holder(&mut self, at: &Place, owner: Option<&ModifierOwner>) -> Option<HolderRule> {
        let Some(ModifierOwner { kind, id }) = owner else { return Some(HolderRule::Target) };
        let in_id = &at.field("id");
        Some(match (kind, id) {
            (OwnerKind::Entity, None) => HolderRule::Target,
            (OwnerKind::Entity, Some(id)) => HolderRule::Actor(self.actor_name(in_id, id)?),
            (OwnerKind::Side, None) => HolderRule::TargetSide,
            (OwnerKind::Side, Some(id)) => HolderRule::Side(self.find(in_id, "side", |names| &names.sides, id)?),
            (OwnerKind::Run | OwnerKind::Global, _) => {
                self.refuse_unused(at, format_args!("the kind {kind:?}"), &[("id", id.is_some())]);
                if *kind == OwnerKind::Run { HolderRule::Run } else { HolderRule::Global }
            }
        })
    }

    fn dispel(&mut self, at: &Place, dispel: &Dispel) -> Option<Mutation> {
        let statuses = self.each(at, "statusIds", &dispel.status_ids, |compiler, at, id| {
            compiler.attachment_id(at, Store::Status, id)
        });
        let source = self.optional(at, "sourceEntityId", dispel.source_entity_id.as_deref(), Self::actor_name);
        Some(Mutation::Dispel(Box::new(DispelRule {
            required_tags: self.asked_tags(at, "requiredTags", &dispel.required_tags),
            statuses: statuses?,
            source: source?,
            maximum: dispel.maximum_instances.map_or(usize::MAX, |maximum| maximum as usize),
            order: dispel.order,
        })))
    }

    pub(crate) fn effect_flow(&mut self, at: &Place, effect: &EffectDefinition) -> Option<FlowId> {
        let id = self.require(effect.card_zone_flow_id.as_ref(), at, "the effect needs a `cardZoneFlowId`")?;
        self.invocable_flow(&at.field("cardZoneFlowId"), id, Invocation::Effect)
    }

    fn flow_mutation(&mut self, at: &Place, effect: &EffectDefinition) -> Option<Mutation> {
        let card = self.optional(at, "cardDefinitionId", effect.card_definition_id.as_deref(), Self::card_id);
        let flow = self.effect_flow(at, effect)?;
        Some(Mutation::Flow { flow, card: card?, instances: effect.card_instance_ids.clone() })
    }
}
