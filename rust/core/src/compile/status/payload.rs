//! Payload parameters, and the bindings that applications give them.

use std::sync::Arc;

use cardwright_tags::TagMask;
use serde_json::json;

use crate::Magnitude;
use crate::Name;
use crate::compile::compiler::Compiler;
use crate::compile::effect::ActionScope;
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::number::calculation::CalculationSite;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

const MAX_PAYLOADS: usize = 16;

impl Compiler<'_> {
    pub(crate) fn payloads(
        &mut self,
        at: &Place,
        definitions: &[PayloadDefinition],
        tags: &TagMask,
    ) -> Option<Vec<PayloadRule>> {
        self.diagnostics.ensure(
            definitions.len() <= MAX_PAYLOADS,
            &at.field("payloadParameters"),
            "there are at most 16 payloads",
        );
        self.diagnostics.ensure_distinct(
            at,
            ("payloadParameters", "parameterId"),
            definitions.iter().map(|payload| Some(&payload.parameter_id)),
        );
        self.each(at, "payloadParameters", definitions, |compiler, at, payload| {
            let (numeric, in_numeric) = (&payload.numeric, &at.field("numeric"));
            let is_plain = numeric.parameter == Parameter::Amount
                && numeric.distribution.is_none()
                && numeric.pipeline_id.is_some();
            compiler.diagnostics.ensure(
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
            let site = CalculationSite { tags, card_influences: &[], inputs: &[], env: Visible::TARGET.into() };
            let Number { base, calculation, .. } = compiler.parameter(in_numeric, &numeric, site, false)?;
            compiler.diagnostics.ensure(
                !calculation.pipeline.math.stages.is_empty(),
                in_numeric,
                "a payload's pipeline needs stages",
            )?;
            let PayloadDefinition { evaluation, missing_source, .. } = *payload;
            let name = compiler.names.payloads.intern(&payload.parameter_id);
            Some(PayloadRule { name, evaluation, missing_source, base, calculation })
        })
    }

    pub(crate) fn payload_bindings(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        attachment: Option<AttachmentId>,
        (action, env): (&ActionScope, Environment),
    ) -> Option<PayloadBindings> {
        let bindings = effect.kind.literals().payload_bindings;
        self.diagnostics.ensure_distinct(
            at,
            ("payloadBindings", "parameterId"),
            bindings.iter().map(|binding| Some(&binding.parameter_id)),
        );
        let Some(attachment) = attachment else { return Some(Vec::new()) };
        let declared = &self.catalog.outlines[attachment].payloads;
        if declared.is_empty() && bindings.is_empty() {
            return Some(Vec::new());
        }
        let mut tags = self.carried_tags(at, "tags", &effect.tags);
        tags.union_with(&action.tags);
        let mut bound = self.each(at, "payloadBindings", bindings, |compiler, at, binding| {
            let id = &binding.parameter_id;
            let Some((_, evaluation)) = declared.iter().find(|(name, _)| name == id) else {
                return compiler.diagnostics.unknown(
                    &at.field("parameterId"),
                    "payload",
                    id,
                    declared.iter().map(|(name, _)| name.as_str()),
                );
            };
            // A dynamic payload is calculated long after this action is over.
            let env = if *evaluation == Evaluation::Dynamic { Visible::TARGET.into() } else { env };
            let base = compiler.bound_base(at, binding, (action, &tags), env)?;
            let mut formulas = base.amount.iter().flat_map(|amount| &amount.formula);
            let reads_instance =
                formulas.any(|formula| formula.expression.reads(|read| matches!(read, Variable::Value(_))));
            let message = "a dynamic payload outlasts what applied it, so it cannot read a value that may change";
            compiler.diagnostics.ensure(!reads_instance || *evaluation != Evaluation::Dynamic, at, message)?;
            Some((compiler.names.payloads.intern(id), base))
        })?;
        for (id, _) in declared.iter().filter(|(id, _)| bindings.iter().all(|binding| binding.parameter_id != *id)) {
            bound.push((self.names.payloads.intern(id), self.keyed(None, tags.clone(), action.influences.clone())));
        }
        Some(bound)
    }

    fn bound_base(
        &mut self,
        at: &Place,
        binding: &PayloadBinding,
        (action, tags): (&ActionScope, &TagMask),
        env: Environment,
    ) -> Option<Arc<BoundBase>> {
        let (mut flat, mut formula, mut tags) = (binding.flat_value, &binding.formula_value, tags.clone());
        let is_written = flat.is_some() || formula.is_some();
        self.diagnostics.ensure(
            is_written != binding.card_effect_component_id.is_some(),
            at,
            "give a value, or else a `cardEffectComponentId`",
        )?;
        if let (Some(id), Some(parameters)) = (&binding.card_effect_component_id, &action.fragment) {
            if let Some(name) = id.strip_prefix('$').filter(|name| parameters.iter().all(|declared| declared != name)) {
                return self.diagnostics.unknown(
                    &at.field("cardEffectComponentId"),
                    "parameter of the bundle called",
                    name,
                    [],
                );
            }
        } else if let Some(id) = &binding.card_effect_component_id {
            let Some((_, effect)) = action.named_effects.iter().find(|(name, _)| name == id) else {
                let known = action.named_effects.iter().map(|(name, _)| name.as_str());
                return self.diagnostics.unknown(&at.field("cardEffectComponentId"), "effect component", id, known);
            };
            let Some(fields) = effect.kind.literals().amount else {
                return self.diagnostics.refuse(at, format_args!("`{id}` has no amount"));
            };
            let amount = effect.parameters.iter().find(|amount| amount.parameter == Parameter::Amount);
            (flat, formula) = amount.map_or((fields.flat_value, &fields.formula_value), |amount| {
                (amount.flat_value, &amount.formula_value)
            });
            let mutation = self.change_resource(at, effect.effect_type(), fields);
            tags = self.effect_tags(at, effect, mutation.as_ref(), &action.tags);
        }
        let amount = self.amount(at, flat, ("formulaValue", formula), env)?;
        Some(self.keyed(Some(amount), tags, action.influences.clone()))
    }

    fn keyed(&self, amount: Option<Amount>, tags: TagMask, influences: Vec<Arc<Influence>>) -> Arc<BoundBase> {
        let names = |tags: &TagMask| {
            let mut names: Vec<_> = tags.iter().map(|tag| self.names.tags.name(tag)).collect();
            names.sort_unstable();
            names
        };
        let written = |influence: &Arc<Influence>| {
            let (value, formula) = match &influence.value {
                InfluenceValue::Literal { value, .. } => (Some(value), None),
                InfluenceValue::Formula(formula) => (None, Some(&formula.text)),
                InfluenceValue::Bound { .. } => (None, None),
            };
            json!([influence.source.id, influence.source.name, {
            "influenceId": influence.id, "channel": self.names.channels[influence.channel], "bucket": self.names.buckets[influence.bucket],
            "priority": influence.priority, "value": value, "formula": formula,
            "requiredTags": names(&influence.filter.required), "excludedTags": names(&influence.filter.excluded),
            }])
        };
        let formula = amount.as_ref().and_then(|amount| Some(&amount.formula.as_ref()?.text));
        let written: Vec<_> = influences.iter().map(written).collect();
        let has_formula = formula.is_some() || !written.is_empty();
        let mut key =
            vec![json!(amount.as_ref().map(|amount| amount.flat)), json!(formula), json!(names(&tags)), json!(written)];
        key.extend(
            self.own_values.iter().filter(|own| has_formula && !own.written.is_empty()).map(|own| json!(own.written)),
        );
        let key = json!(key).to_string().into();
        Arc::new(BoundBase { key, amount, tags, influences, calculation: Default::default() })
    }

    /// Recompiles the base of a dynamic payload from the key by which a save names it.
    pub(crate) fn bound_base_of_key(&mut self, at: &Place, key: &str) -> Option<Arc<BoundBase>> {
        let parts: Key = serde_json::from_str(key).ok()?;
        self.with_values((at, SourceKind::Card, &parts.4.clone()), |compiler| {
            compiler.bound_base_of_parts(at, key, parts)
        })
    }

    fn bound_base_of_parts(&mut self, at: &Place, key: &str, parts: Key) -> Option<Arc<BoundBase>> {
        let Key(flat, formula, names, written, _) = parts;
        let (mut tags, known_tags) = (TagMask::default(), self.names.tags.len());
        for name in names {
            tags.insert(self.names.tags.id(&name)?);
        }
        let amount = self.amount(at, flat, ("formulaValue", &formula), Visible::TARGET.into())?;
        let influences = written.into_iter().map(|(id, name, influence)| {
            self.influence(at, &influence, &Label { kind: SourceKind::Card, id, name }, Visible::PAID).map(Arc::new)
        });
        let influences = influences.collect::<Option<_>>()?;
        let is_sound = self.names.tags.len() == known_tags && !self.mode.is_provisional;
        is_sound.then(|| {
            Arc::new(BoundBase {
                key: key.into(),
                amount: flat.map(|_| amount),
                tags,
                influences,
                calculation: Default::default(),
            })
        })
    }
}

/// A binding as saves name it: its literal base, its formula, its tags, each influence after its card's id and name,
/// and the values that those formulas may read.
#[derive(serde::Deserialize)]
struct Key(
    Option<Magnitude>,
    Option<String>,
    Vec<String>,
    #[serde(default)] Vec<(Name, Name, InfluenceDefinition)>,
    #[serde(default)] ValuesDefinition,
);
