//! An effect's parameters, budgets and random inputs: each use of a pipeline.

use std::sync::Arc;

use cardwright_tags::TagMask;

use super::compiler::{Compiler, RollUse};
use super::formula::{Sees, Sight};
use super::place::Place;
use crate::calculation::{Conversion, Operation, StageScope, StageSet};
use crate::definitions::*;
use crate::rules::*;

const DEFAULT_CHANNEL: &str = "effect_amount";
const PROBABILITY_UNIT: &str = "probability";
const MAX_CAPTURES: usize = 8;

/// What the calculations of one effect share.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub tags: &'a TagMask,
    pub card_influences: &'a [Arc<Influence>],
    pub inputs: &'a [super::recipe::NamedInput],
    pub sight: Sight<'a>,
}

impl Site<'_> {
    /// For a number that several impacts share.
    fn before_any_impact(self) -> Self {
        let hidden = Sees::TARGET | Sees::INDICES | Sees::RESULTS | Sees::PARENT | Sees::PARENT_RESOURCE;
        Self { sight: Sight { sees: self.sight.sees.without(hidden), ..self.sight }, ..self }
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Compiler {
    pub(super) fn choose_pipeline(
        &mut self,
        at: &Place,
        (field, id): (&str, &Option<String>),
        channel: &str,
        unit: &str,
    ) -> Option<Arc<PipelineRule>> {
        let pipeline = match id {
            Some(name) => {
                let at = &at.field(field);
                let id = self.find(at, "pipeline", |names| &names.pipelines, name)?;
                let is_enabled =
                    self.mode.enabled_pipelines.contains(&id) || self.mode.is_provisional || self.mode.is_broken;
                self.ensure(
                    is_enabled,
                    at,
                    format_args!("the mode's `calculationPipelineIds` does not enable `{name}`"),
                )?;
                let pipeline = self.pipelines[id].clone()?;
                let own = self.names.channels[pipeline.channel].clone();
                self.ensure(
                    *own == *channel,
                    at,
                    format_args!("pipeline `{name}` has the channel `{own}`, not `{channel}`"),
                )?;
                pipeline
            }
            None => self.pipeline_of_channel(at, field, channel)?,
        };
        let (name, own) = (&pipeline.math.name, self.names.units[pipeline.math.unit].clone());
        let message = format_args!("pipeline `{name}` works in the unit `{own}`, not `{unit}`");
        self.ensure(*own == *unit, &at.field("unitId"), message).map(|()| pipeline.clone())
    }

    fn pipeline_of_channel(&mut self, at: &Place, id_field: &str, channel: &str) -> Option<Arc<PipelineRule>> {
        let (wanted, mode) = (self.names.channels.id(channel), &self.mode);
        let on_channel = |pipeline: &Arc<PipelineRule>| Some(pipeline.channel) == wanted;
        let enabled = mode.enabled_pipelines.iter().map(|id| self.pipelines[*id].as_ref());
        let mut found: Vec<_> =
            enabled.collect::<Option<Vec<_>>>()?.into_iter().filter(|own| on_channel(own)).collect();
        if found.is_empty() && mode.is_provisional {
            found.extend(self.pipelines.iter().filter_map(|(_, own)| own.as_ref()).find(|own| on_channel(own)));
        }
        let (message, nearest) = match found[..] {
            [only] => return Some(only.clone()),
            [] if mode.is_broken || self.is_library_partial => return None,
            [] => (format!("no enabled pipeline has the channel `{channel}`"), self.names.channels.nearest(channel)),
            _ => (format!("several enabled pipelines have the channel `{channel}`; name one in `{id_field}`"), None),
        };
        let problem = at.problem("unknown_reference", message).suggesting(nearest.filter(|near| *near != channel));
        self.problems.push(problem);
        None
    }

    /// The positions of the stages that `list` names.
    pub(super) fn stage_positions(
        &mut self,
        at: &Place,
        list: &str,
        ids: &[String],
        pipeline: &PipelineRule,
    ) -> Option<Vec<usize>> {
        let stages = &pipeline.math.stages;
        self.each(at, list, ids.iter().enumerate(), |compiler, at, (index, id)| {
            compiler.ensure(!ids[..index].contains(id), at, format_args!("stage `{id}` is named twice"))?;
            stages.iter().position(|stage| *stage.name == **id).or_else(|| {
                let nearest = crate::problem::nearest(id, stages.iter().map(|stage| &*stage.name)).map(str::to_owned);
                compiler.unknown(at, &format!("`{}` stage", pipeline.math.name), id, nearest)
            })
        })
    }

    pub(super) fn calculation(
        &mut self,
        at: &Place,
        pipeline: Arc<PipelineRule>,
        positions: &[usize],
        site: Site,
    ) -> Option<Calculation> {
        let stages = if positions.is_empty() { StageSet::ALL } else { positions.iter().copied().collect() };
        let mut fixed = Vec::new();
        for influence in pipeline.bindings.iter().chain(&self.mode.influences).chain(site.card_influences) {
            if influence.channel != pipeline.channel || !influence.filter.passes(site.tags) {
                continue;
            }
            match pipeline.bucket(influence.bucket) {
                Some(bucket) if stages.contains(pipeline.math.buckets[bucket].stage) => {
                    fixed.push((bucket, influence.clone()))
                }
                Some(_) => {}
                None => {
                    let (name, bucket) = (&pipeline.math.name, self.names.buckets[influence.bucket].clone());
                    let source = influence.source.id.clone();
                    let message =
                        format_args!("pipeline `{name}` has no bucket `{bucket}`, which `{source}` influences");
                    return self.ensure(false, at, message).and(None);
                }
            }
        }
        let tags = site.tags.clone();
        let mut calculation =
            Calculation { pipeline, stages, tags, fixed, plan: None, conversion: None, capture_only: false };
        calculation.plan = calculation.find_plan();
        Some(calculation)
    }

    /// Refuses a calculation that is made once for several impacts, but would need one of them.
    fn ensure_targetless(
        &mut self,
        at: &Place,
        calculation: &Calculation,
        rolls: &[RollRule],
        what: &str,
    ) -> Option<()> {
        let is_late_roll = |name| rolls.iter().any(|roll| roll.name == name && roll.scope != RollScope::Action);
        let is_per_impact = |variable: &Variable| match variable {
            Variable::Roll(name, _) => is_late_roll(*name),
            other => other.is_per_impact(),
        };
        let is_target_binding = |influence: &Influence| {
            influence.scope == InfluenceScope::Target && matches!(influence.value, InfluenceValue::Bound { .. })
        };
        let mut stages = calculation.pipeline.math.selected(calculation.stages);
        let culprit = if let Some(stage) = stages.find(|stage| stage.scope == StageScope::Target) {
            format!("stage `{}` has the scope Target", stage.name)
        } else if let Some((_, binding)) = calculation.fixed.iter().find(|(_, own)| is_target_binding(own)) {
            format!("binding `{}` reads the target", binding.id)
        } else if let Some(formula) = calculation.formulas().find(|own| own.expression.reads(is_per_impact)) {
            format!("the formula `{}` differs from impact to impact", formula.text)
        } else {
            return Some(());
        };
        self.ensure(false, at, format_args!("{what} cannot depend on an impact, but {culprit}"))
    }

    pub(super) fn amount(
        &mut self,
        at: &Place,
        flat: Option<f32>,
        formula: (&str, &Option<String>),
        sight: Sight,
    ) -> Option<Amount> {
        Some(Amount { flat: flat.unwrap_or(0.0), formula: self.optional_formula(at, formula, sight)? })
    }

    /// The amount of a resource effect that has no `Amount` parameter.
    pub(super) fn plain_amount(&mut self, at: &Place, effect: &EffectDefinition, site: Site) -> Option<Number> {
        let base = self.amount(at, effect.flat_value, ("formulaValue", &effect.formula_value), site.sight);
        let channel = effect.calculation_channel.as_deref().unwrap_or(DEFAULT_CHANNEL);
        let id = ("calculationPipelineId", &effect.calculation_pipeline_id);
        let pipeline = self.choose_pipeline(at, id, channel, SCALAR_UNIT)?;
        let calculation = self.calculation(at, pipeline, &[], site)?;
        Some(Number {
            parameter: Parameter::Amount,
            base: base?,
            input: None,
            calculation,
            budget: None,
            skips_at_zero: false,
        })
    }

    pub(super) fn parameter(&mut self, at: &Place, definition: &ParameterDefinition, site: Site) -> Option<Number> {
        let ParameterDefinition { parameter, conversion, flat_value, .. } = *definition;
        let is_count = parameter != Parameter::Amount;
        let can_skip = matches!(parameter, Parameter::StatusStacks | Parameter::ModifierStacks | Parameter::CardCount);
        self.refuse_unused(at, format_args!("{parameter:?}"), &[("skipAtZero", definition.skip_at_zero && !can_skip)]);
        let has_base =
            (flat_value.is_some() || definition.formula_value.is_some() || definition.input_quantity_id.is_some())
                .then_some(());
        let input =
            self.optional(at, "inputQuantityId", definition.input_quantity_id.as_deref(), |compiler, at, id| {
                compiler.input(at, id, definition, site)
            });
        let checks = [
            self.require(has_base, at, "a parameter needs a `flatValue` or a `formulaValue`"),
            self.ensure_bounds(&at.field("conversion"), conversion.minimum, conversion.maximum),
            self.ensure(
                !is_count || conversion.require_integer,
                &at.field("conversion"),
                format_args!("{parameter:?} needs `conversion.requireInteger`"),
            ),
        ];
        let action_rolls: Vec<_> =
            site.sight.rolls.iter().filter(|roll| roll.scope == RollScope::Action).cloned().collect();
        let sight = match definition.distribution {
            Some(_) => Sight { rolls: &action_rolls, ..site.before_any_impact().sight },
            None => site.sight,
        };
        let base = self.amount(at, flat_value, ("formulaValue", &definition.formula_value), sight);
        let id = ("pipelineId", &definition.pipeline_id);
        let pipeline = self.choose_pipeline(at, id, &definition.channel, &definition.unit_id)?;
        let positions = self.stage_positions(at, "stageIds", &definition.stage_ids, &pipeline)?;
        let calculation = Calculation {
            conversion: Some(conversion).filter(|own| *own != Conversion::default()),
            capture_only: is_count || definition.capture_only,
            ..self.calculation(at, pipeline, &positions, site)?
        };
        let budget =
            self.optional(at, "distribution", definition.distribution.as_ref(), |compiler, at, distribution| {
                compiler.budget(at, (definition, distribution), (&calculation, &positions), site)
            });
        checks.into_iter().collect::<Option<()>>()?;
        Some(Number {
            parameter,
            base: base?,
            input: input?,
            calculation,
            budget: budget?,
            skips_at_zero: definition.skip_at_zero,
        })
    }

    fn input(&mut self, at: &Place, id: &str, definition: &ParameterDefinition, site: Site) -> Option<Input> {
        let Some(&(_, input, is_count)) = site.inputs.iter().find(|(own, ..)| own == id) else {
            let nearest =
                crate::problem::nearest(id, site.inputs.iter().map(|(own, ..)| own.as_str())).map(str::to_owned);
            return self.unknown(at, "input here called", id, nearest);
        };
        let has_base = definition.flat_value.is_some() || definition.formula_value.is_some();
        self.ensure(!has_base, at, "an input replaces the base, so give no `flatValue` or `formulaValue`")?;
        self.ensure(
            !is_count || definition.unit_id == super::recipe::STACKS_UNIT,
            at,
            "a count of stacks has the unit `stacks`",
        )?;
        let is_divided_payload = matches!(input, Input::Payload(_)) && definition.distribution.is_some();
        self.ensure(!is_divided_payload, at, "a payload cannot be distributed").map(|()| input)
    }

    fn budget(
        &mut self,
        at: &Place,
        (parameter, distribution): (&ParameterDefinition, &Distribution),
        (impact, impact_stages): (&Calculation, &[usize]),
        site: Site,
    ) -> Option<Budget> {
        let (allocation, in_allocation) = (distribution.allocation, &at.field("allocation"));
        let (pipeline, in_stages) = (&impact.pipeline, &at.field("sourceStageIds"));
        let quantum = allocation.checked_quantum();
        let is_stacks = parameter.parameter != Parameter::Amount;
        let actor_stage = pipeline.math.selected(impact.stages).find(|stage| stage.scope == StageScope::Actor);
        let checks = [
            self.ensure(parameter.pipeline_id.is_some(), at, "a distributed parameter needs a `pipelineId`"),
            self.ensure(quantum.is_ok(), in_allocation, quantum.err().unwrap_or_default()),
            self.ensure(
                !is_stacks || quantum == Ok(Some(1.0)),
                in_allocation,
                "stacks need the mode Quantized with quantum 1",
            ),
            self.ensure(
                !allocation.allow_target_scoped_input,
                in_allocation,
                "an effect's budget cannot depend on a target",
            ),
            self.ensure(
                actor_stage.is_none(),
                at,
                "`stageIds` must name the stages that each share runs, and none of scope Actor",
            ),
        ];
        let mut source = self.stage_positions(at, "sourceStageIds", &distribution.source_stage_ids, pipeline)?;
        let mut rest = impact_stages.to_vec();
        source.sort_unstable();
        rest.sort_unstable();
        let is_split = !source.is_empty()
            && !rest.is_empty()
            && source.iter().chain(&rest).copied().eq(0..pipeline.math.stages.len());
        self.ensure(
            is_split,
            in_stages,
            "`sourceStageIds` must name the pipeline's first stages, and `stageIds` all the rest",
        )?;
        let capture = self.calculation(at, pipeline.clone(), &source, site)?;
        self.ensure_targetless(in_stages, &capture, site.sight.rolls, "a budget")?;
        checks.into_iter().collect::<Option<()>>()?;
        let capture = Calculation { conversion: impact.conversion, capture_only: true, ..capture };
        Some(Budget { scope: distribution.scope, capture, allocation })
    }

    pub(super) fn odds(&mut self, at: &Place, input: &RandomInput, site: Site) -> Option<Odds> {
        let Some(definition) = &input.probability else { return Some(Odds::Fixed(input.chance.unwrap_or(1.0))) };
        let is_alone = self.ensure(input.chance.is_none(), at, "give `chance` or `probability`, not both");
        let at = &at.field("probability");
        let sees_target =
            input.scope == RollScope::Impact || definition.shared_context_capture == SharedContext::FirstEligibleImpact;
        let site = if sees_target { site } else { site.before_any_impact() };
        let is_few =
            self.ensure(definition.captures.len() <= MAX_CAPTURES, &at.field("captures"), "at most 8 captures");
        let captures: Vec<_> = (definition.captures.iter())
            .map(|(name, capture)| {
                let in_captures = at.field("captures");
                let at = &in_captures.field(name);
                let is_plain = capture.parameter == Parameter::Amount && capture.distribution.is_none();
                self.ensure(is_plain, at, "a capture is an `Amount` parameter without `distribution`")?;
                self.ensure(is_identifier(name), at, "a capture's id is 1 to 64 letters, digits and underscores")?;
                Some((self.names.captures.intern(name), self.probability_part(at, capture, site, sees_target)?))
            })
            .collect();
        let names: Vec<_> = definition.captures.keys().map(|name| self.names.captures.intern(name)).collect();
        self.declared_rolls.extend(names.iter().map(|name| RollUse::Capture(*name)));
        let unit = definition.unit_id.as_deref().unwrap_or(PROBABILITY_UNIT);
        self.ensure(unit == PROBABILITY_UNIT, &at.field("unitId"), "the unit must be `probability`")?;
        let as_parameter = ParameterDefinition {
            parameter: Parameter::Amount,
            flat_value: definition.flat_value,
            formula_value: definition.formula_value.clone(),
            input_quantity_id: None,
            channel: definition.channel.clone(),
            unit_id: unit.to_owned(),
            pipeline_id: definition.pipeline_id.clone(),
            stage_ids: definition.stage_ids.clone(),
            conversion: definition.conversion,
            capture_only: true,
            skip_at_zero: false,
            distribution: None,
        };
        let site = Site { sight: Sight { captures: &names, ..site.sight }, ..site };
        let probability = Box::new(self.probability_part(at, &as_parameter, site, sees_target)?);
        is_alone.and(is_few)?;
        Some(Odds::Calculated { probability, captures: captures.into_iter().collect::<Option<_>>()?, sees_target })
    }

    fn probability_part(
        &mut self,
        at: &Place,
        definition: &ParameterDefinition,
        site: Site,
        sees_target: bool,
    ) -> Option<Number> {
        let mut number = self.parameter(at, definition, Site { inputs: &[], ..site })?;
        let calculation = &mut number.calculation;
        calculation.capture_only = true;
        let mut buckets =
            calculation.pipeline.math.buckets.iter().filter(|bucket| calculation.stages.contains(bucket.stage));
        let spends = buckets.any(|bucket| bucket.operation == Operation::ConsumeCapacity)
            || calculation.fixed.iter().any(|(_, influence)| influence.settlement().is_some());
        self.ensure(!spends, at, "a probability's pipeline may have no settlement and no ConsumeCapacity bucket")?;
        if !sees_target {
            self.ensure_targetless(at, calculation, &[], "without `FirstEligibleImpact`, a shared probability")?;
        }
        Some(number)
    }
}
