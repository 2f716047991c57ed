//! The effects on statuses, modifiers and relics.

use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(super) fn apply_status(&mut self, at: &Place, fields: &ApplyStatusEffect) -> Option<Mutation> {
        self.diagnostics.ensure_duration(&at.field("statusDuration"), fields.status_duration);
        let attachment = self.needed_attachment(at, EffectType::ApplyStatus, Store::Status, &fields.status_id)?;
        self.check_stacks(&at.field("statusStacks"), attachment, fields.status_stacks.unwrap_or(1))?;
        let has_two_formulas = fields.stacks_formula.is_some() && fields.count_formula.is_some();
        self.diagnostics.refuse_unused(at, "an effect that has a count", &[("countFormula", has_two_formulas)]);
        Some(Mutation::Attach { attachment, holder: HolderRule::Target })
    }

    pub(super) fn remove_status(&mut self, at: &Place, fields: &RemoveStatusEffect) -> Option<Mutation> {
        if fields.status_id.as_deref() == Some("THIS") && self.names.require_attachment(Store::Status, "THIS").is_err()
        {
            let is_in_status = self.own_values.as_ref().is_some_and(|own| own.kind == SourceKind::Status);
            self.diagnostics.ensure(
                is_in_status,
                &at.field("statusId"),
                "`THIS` names a status only in its own triggers",
            )?;
            let attachment = self.attachment_id(at, Store::Status, at.id())?;
            return Some(Mutation::Detach { attachment, holder: HolderRule::ThisInstance });
        }
        let attachment = self.needed_attachment(at, EffectType::RemoveStatus, Store::Status, &fields.status_id)?;
        Some(Mutation::Detach { attachment, holder: HolderRule::Target })
    }

    pub(super) fn apply_modifier(&mut self, at: &Place, fields: &ApplyModifierEffect) -> Option<Mutation> {
        self.diagnostics.ensure_duration(&at.field("modifierDuration"), fields.modifier_duration);
        let holder = self.holder(&at.field("modifierOwner"), fields.modifier_owner.as_ref());
        let attachment = self.needed_attachment(at, EffectType::ApplyModifier, Store::Modifier, &fields.modifier_id)?;
        Some(Mutation::Attach { attachment, holder: holder? })
    }

    pub(super) fn remove_modifier(&mut self, at: &Place, fields: &RemoveModifierEffect) -> Option<Mutation> {
        let holder = self.holder(&at.field("modifierOwner"), fields.modifier_owner.as_ref());
        let attachment =
            self.needed_attachment(at, EffectType::RemoveModifier, Store::Modifier, &fields.modifier_id)?;
        Some(Mutation::Detach { attachment, holder: holder? })
    }

    pub(super) fn gain_relic(&mut self, at: &Place, fields: &RelicEffect) -> Option<Mutation> {
        let attachment = self.needed_attachment(at, EffectType::GainRelic, Store::Relic, &fields.relic_id)?;
        Some(Mutation::Attach { attachment, holder: HolderRule::Run })
    }

    pub(super) fn remove_relic(&mut self, at: &Place, fields: &RemoveRelicEffect) -> Option<Mutation> {
        let attachment = self.needed_attachment(at, EffectType::RemoveRelic, Store::Relic, &fields.relic_id)?;
        Some(Mutation::Detach { attachment, holder: HolderRule::Run })
    }

    pub(super) fn dispel_status(&mut self, at: &Place, fields: &DispelStatusEffect) -> Option<Mutation> {
        let (at, dispel) = (&at.field("dispel"), fields.dispel.clone().unwrap_or_default());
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

    pub(super) fn condense_stacks(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        fields: &CondenseStacksEffect,
    ) -> Option<Mutation> {
        let unused = [
            ("repeat", effect.repeat.is_some_and(|repeat| repeat > 1)),
            ("repeatFormula", effect.repeat_formula.is_some()),
            ("chainedEffects", !effect.chained_effects.is_empty()),
            ("randomInputs", !effect.random_inputs.is_empty()),
            ("executionScope", effect.execution_scope == ExecutionScope::OncePerParentProc),
            ("executionGroupId", effect.execution_group_id.is_some()),
        ];
        self.diagnostics.refuse_unused(at, "CONDENSE_STACKS, which runs once in an action", &unused);
        let id = self.diagnostics.require(
            fields.condensation_recipe_id.as_ref(),
            at,
            "CONDENSE_STACKS needs a `condensationRecipeId`",
        )?;
        let definition = self.find_recipe(&at.field("condensationRecipeId"), id)?;
        let recipe = self.recipe(&Place::of(kind::RECIPES, definition), definition.value.as_ref()?)?;
        Some(Mutation::Condense(Box::new(recipe)))
    }

    /// Resolves the effect's `statusId`, `modifierId` or `relicId`.
    fn needed_attachment(
        &mut self,
        at: &Place,
        effect_type: EffectType,
        store: Store,
        id: &Option<String>,
    ) -> Option<AttachmentId> {
        let field = ["statusId", "modifierId", "relicId"][store as usize];
        let id =
            self.diagnostics.require(id.as_ref(), at, format_args!("{} needs a `{field}`", effect_type.as_str()))?;
        self.attachment_id(&at.field(field), store, id)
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
                self.diagnostics.refuse_unused(at, format_args!("the kind {kind:?}"), &[("id", id.is_some())]);
                if *kind == OwnerKind::Run { HolderRule::Run } else { HolderRule::Global }
            }
        })
    }

    pub(super) fn is_helpful_attachment(&self, store: Store, id: &Option<String>) -> bool {
        let tags = id.as_ref().and_then(|id| self.attachment_tags(store, id));
        tags.is_some_and(|tags| self.has_any_tag(tags, &self.mode.helpful_tags))
    }

    pub(super) fn is_harmful_status(&self, id: &str) -> bool {
        self.attachment_tags(Store::Status, id).is_some_and(|tags| self.has_any_tag(tags, &self.mode.harmful_tags))
    }

    pub(super) fn dispels_only_harm(&self, dispel: &Dispel) -> bool {
        self.has_any_tag(&dispel.required_tags, &self.mode.harmful_tags)
            || (!dispel.status_ids.is_empty() && dispel.status_ids.iter().all(|id| self.is_harmful_status(id)))
    }

    fn attachment_tags(&self, store: Store, id: &str) -> Option<&[String]> {
        let id = self.names.attachments[store as usize].id(id)?;
        Some(&self.catalog.outlines[self.names.attachment_id(store, id)].tags)
    }
}
