//! Payload parameters, and the bindings that applications give them.

use std::sync::Arc;

use cardwright_tags::TagMask;

use super::calculation::Site;
use super::compiler::Compiler;
use super::effect::ActionScope;
use super::place::Place;
use super::sight::{Sees, Sight};
use crate::Magnitude;
use crate::definitions::*;
use crate::rules::*;

const MAX_PAYLOADS: usize = 16;

impl Compiler {
    pub(super) fn payloads(
        &mut self,
        at: &Place,
        definitions: &[PayloadDefinition],
        tags: &TagMask,
    ) -> Option<Vec<PayloadRule>> {
        self.ensure(definitions.len() <= MAX_PAYLOADS, &at.field("payloadParameters"), "there are at most 16 payloads");
        self.ensure_distinct(
            at,
            ("payloadParameters", "parameterId"),
            definitions.iter().map(|own| Some(&own.parameter_id)),
        );
        self.each(at, "payloadParameters", definitions, |compiler, at, payload| {
            let (numeric, in_numeric) = (&payload.numeric, &at.field("numeric"));
            let is_plain = numeric.parameter == Parameter::Amount
                && numeric.distribution.is_none()
                && numeric.pipeline_id.is_some();
            compiler.ensure(
                is_plain,
                in_numeric,
                "a payload is an `Amount` with a `pipelineId` and no `distribution`",
            )?;
            // Applications may bind the base, so it can be left out.
            let numeric = ParameterDefinition {
                flat_value: Some(numeric.flat_value.unwrap_or(Magnitude::ZERO)),
                capture_only: true,
                ..numeric.clone()
            };
            let site = Site { tags, card_influences: &[], inputs: &[], sight: Sees::TARGET.into() };
            let Number { base, calculation, .. } = compiler.parameter(in_numeric, &numeric, site)?;
            compiler.ensure(
                !calculation.pipeline.math.stages.is_empty(),
                in_numeric,
                "a payload's pipeline needs stages",
            )?;
            let PayloadDefinition { evaluation, missing_source, .. } = *payload;
            let name = compiler.names.payloads.intern(&payload.parameter_id);
            Some(PayloadRule { name, evaluation, missing_source, base, calculation })
        })
    }

    pub(super) fn payload_bindings(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        attachment: Option<AttachmentId>,
        (action, sight): (&ActionScope, Sight),
    ) -> Option<PayloadBindings> {
        let bindings = &effect.payload_bindings;
        self.ensure_distinct(
            at,
            ("payloadBindings", "parameterId"),
            bindings.iter().map(|own| Some(&own.parameter_id)),
        );
        let Some(attachment) = attachment.filter(|_| !bindings.is_empty()) else { return Some(Vec::new()) };
        let declared = self.outlines[attachment].payloads.clone();
        self.each(at, "payloadBindings", bindings, |compiler, at, binding| {
            let id = &binding.parameter_id;
            let Some((_, evaluation)) = declared.iter().find(|(own, _)| own == id) else {
                return compiler.unknown(
                    &at.field("parameterId"),
                    "payload",
                    id,
                    declared.iter().map(|(own, _)| own.as_str()),
                );
            };
            // A dynamic payload is calculated long after this action is over.
            let sight = if *evaluation == Evaluation::Dynamic { Sees::TARGET.into() } else { sight };
            Some((compiler.names.payloads.intern(id), compiler.bound_base(at, binding, action, sight)?))
        })
    }

    fn bound_base(
        &mut self,
        at: &Place,
        binding: &PayloadBinding,
        action: &ActionScope,
        sight: Sight,
    ) -> Option<Arc<BoundBase>> {
        let (mut flat, mut formula, mut tags) = (binding.flat_value, &binding.formula_value, TagMask::default());
        let is_written = flat.is_some() || formula.is_some();
        self.ensure(
            is_written != binding.card_effect_component_id.is_some(),
            at,
            "give a value, or else a `cardEffectComponentId`",
        )?;
        if let (Some(id), Some(parameters)) = (&binding.card_effect_component_id, &action.fragment) {
            if let Some(name) = id.strip_prefix('$').filter(|name| parameters.iter().all(|own| own != name)) {
                return self.unknown(&at.field("cardEffectComponentId"), "parameter of the bundle called", name, []);
            }
        } else if let Some(id) = &binding.card_effect_component_id {
            let Some((_, effect)) = action.named_effects.iter().find(|(own, _)| own == id) else {
                let known = action.named_effects.iter().map(|(own, _)| own.as_str());
                return self.unknown(&at.field("cardEffectComponentId"), "effect component", id, known);
            };
            self.ensure(effect.kind.changes_resource(), at, format_args!("`{id}` has no amount"))?;
            let amount = effect.parameters.iter().find(|own| own.parameter == Parameter::Amount);
            (flat, formula) =
                amount.map_or((effect.flat_value, &effect.formula_value), |own| (own.flat_value, &own.formula_value));
            let mutation = self.resource_mutation(at, effect);
            tags = self.effect_tags(at, effect, mutation.as_ref(), &action.tags);
        }
        let amount = self.amount(at, flat, ("formulaValue", formula), sight)?;
        let mut tag_names: Vec<_> = tags.iter().map(|tag| self.names.tags.name(tag)).collect();
        tag_names.sort_unstable();
        let key = serde_json::json!([amount.flat, formula, tag_names]).to_string().into();
        Some(Arc::new(BoundBase { key, amount, tags }))
    }

    /// The dynamic base that a save names.
    pub(super) fn bound_base_of_key(&mut self, at: &Place, key: &str) -> Option<Arc<BoundBase>> {
        let (flat, formula, names): (Magnitude, Option<String>, Vec<String>) = serde_json::from_str(key).ok()?;
        let (mut tags, known_tags) = (TagMask::default(), self.names.tags.len());
        for name in names {
            tags.insert(self.names.tags.id(&name)?);
        }
        let amount = self.amount(at, Some(flat), ("formulaValue", &formula), Sees::TARGET.into())?;
        let is_sound = flat.is_finite() && self.names.tags.len() == known_tags && !self.mode.is_provisional;
        is_sound.then(|| Arc::new(BoundBase { key: key.into(), amount, tags }))
    }
}
