//! An effect's numbers: its amount, its parameters and their budgets.

pub(crate) mod calculation;
mod continuation;
mod influence;
mod pipeline;
mod roll;

use self::calculation::CalculationSite;
use super::compiler::Compiler;
use super::formula::environment::Environment;
use super::place::Place;
use crate::Magnitude;
use crate::calculation::{Conversion, StageScope};
use crate::definitions::*;
use crate::rules::*;

const DEFAULT_CHANNEL: &str = "effect_amount";
impl Compiler<'_> {
    pub(super) fn numbers(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        site: CalculationSite,
    ) -> Option<Vec<Number>> {
        let (kind, parameters, literals) = (effect.effect_type(), &effect.parameters, effect.kind.literals());
        let overrides = |parameter| parameters.iter().any(|written| written.parameter == parameter);
        self.diagnostics.ensure_distinct(
            at,
            ("parameters", "parameter"),
            parameters.iter().map(|written| Some(format!("{:?}", written.parameter))),
        );
        let replaced = literals.amount.filter(|_| overrides(Parameter::Amount));
        let is_replaced = |count| literals.count(count).is_some() && overrides(count);
        let rivals = [
            ("flatValue", replaced.is_some_and(|amount| amount.flat_value.is_some())),
            ("formulaValue", replaced.is_some_and(|amount| amount.formula_value.is_some())),
            ("calculationChannel", replaced.is_some_and(|amount| amount.calculation_channel.is_some())),
            ("calculationPipelineId", replaced.is_some_and(|amount| amount.calculation_pipeline_id.is_some())),
            ("statusStacks", is_replaced(Parameter::StatusStacks)),
            ("statusDuration", is_replaced(Parameter::StatusDuration)),
            ("modifierStacks", is_replaced(Parameter::ModifierStacks)),
            ("modifierDuration", is_replaced(Parameter::ModifierDuration)),
        ];
        self.diagnostics.refuse_unused(at, "an effect whose `parameters` give that number", &rivals);
        let counts = [Parameter::StatusStacks, Parameter::ModifierStacks, Parameter::CardCount];
        let is_counted = counts.into_iter().any(|count| literals.count(count).is_some() || overrides(count));
        self.diagnostics.refuse_unused(
            at,
            "an effect that has a count",
            &[(literals.count_field(), literals.count_formula.is_some() && is_counted)],
        );
        let numbers = self.each(at, "parameters", parameters, |compiler, at, definition| {
            let (parameter, name) = (definition.parameter, kind.as_str());
            compiler.diagnostics.ensure(
                kind.takes(parameter),
                &at.field("parameter"),
                format_args!("{name} has no {parameter:?}"),
            )?;
            compiler.parameter(at, definition, site, definition.distribution.is_none())
        });
        let plain = literals.amount.filter(|_| replaced.is_none()).map(|fields| self.plain_amount(at, fields, site));
        let mut numbers = numbers?;
        if let Some(plain) = plain {
            numbers.reserve_exact(1);
            numbers.push(plain?);
        }
        numbers.sort_by_key(|number| number.parameter);
        Some(numbers)
    }

    pub(super) fn amount(
        &mut self,
        at: &Place,
        flat: Option<Magnitude>,
        formula: (&str, &Option<String>),
        env: Environment,
    ) -> Option<Amount> {
        let formula = self.optional_formula(at, formula, env)?;
        Some(self.folded(Amount { flat: flat.unwrap_or(Magnitude::ZERO), formula }))
    }

    /// The base of an effect's number.
    fn base(
        &mut self,
        at: &Place,
        (flat, text): (Option<Magnitude>, &Option<String>),
        env: Environment,
        may_draw: bool,
    ) -> Option<Amount> {
        if !may_draw {
            return self.amount(at, flat, ("formulaValue", text), env);
        }
        let formula = self.optional_rolled_formula(at, ("formulaValue", text), env)?;
        Some(self.folded(Amount { flat: flat.unwrap_or(Magnitude::ZERO), formula }))
    }

    pub(crate) fn number_or_formula(
        &mut self,
        at: &Place,
        written: &NumberOrFormula,
        env: Environment,
    ) -> Option<Amount> {
        Some(match written {
            NumberOrFormula::Number(flat) => Amount { flat: *flat, formula: None },
            NumberOrFormula::Formula(text) => {
                let formula = Some(self.formula(at, text, env)?);
                self.folded(Amount { flat: Magnitude::ZERO, formula })
            }
        })
    }

    /// The amount of a resource effect that has no `Amount` parameter.
    fn plain_amount(&mut self, at: &Place, effect: &ResourceEffect, site: CalculationSite) -> Option<Number> {
        let base = self.base(at, (effect.flat_value, &effect.formula_value), site.env, true);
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

    pub(super) fn parameter(
        &mut self,
        at: &Place,
        definition: &ParameterDefinition,
        site: CalculationSite,
        may_draw: bool,
    ) -> Option<Number> {
        let ParameterDefinition { parameter, conversion, flat_value, .. } = *definition;
        let is_count = parameter != Parameter::Amount;
        let can_skip = matches!(parameter, Parameter::StatusStacks | Parameter::ModifierStacks | Parameter::CardCount);
        self.diagnostics.refuse_unused(
            at,
            format_args!("{parameter:?}"),
            &[("skipAtZero", definition.skip_at_zero && !can_skip)],
        );
        let has_base =
            (flat_value.is_some() || definition.formula_value.is_some() || definition.input_quantity_id.is_some())
                .then_some(());
        let input =
            self.optional(at, "inputQuantityId", definition.input_quantity_id.as_deref(), |compiler, at, id| {
                compiler.input(at, id, definition, site)
            });
        let checks = [
            self.diagnostics.require(has_base, at, "a parameter needs a `flatValue` or a `formulaValue`"),
            self.diagnostics.ensure_bounds(&at.field("conversion"), conversion.minimum, conversion.maximum),
            self.diagnostics.ensure(
                !is_count || conversion.require_integer,
                &at.field("conversion"),
                format_args!("{parameter:?} needs `conversion.requireInteger`"),
            ),
        ];
        let action_rolls: Vec<_> =
            site.env.rolls.iter().filter(|roll| roll.scope == RollScope::Action).cloned().collect();
        let env = match definition.distribution {
            Some(_) => Environment { rolls: &action_rolls, ..site.before_any_impact().env },
            None => site.env,
        };
        let base = self.base(at, (flat_value, &definition.formula_value), env, may_draw);
        let id = ("pipelineId", &definition.pipeline_id);
        let pipeline = self.choose_pipeline(at, id, &definition.channel, &definition.unit_id)?;
        let positions = self.stage_positions(at, "stageIds", &definition.stage_ids, &pipeline)?;
        let mut calculation = Calculation {
            conversion: Some(conversion).filter(|conversion| *conversion != Conversion::default()),
            capture_only: is_count || definition.capture_only,
            ..self.calculation(at, pipeline, &positions, site)?
        };
        calculation.rounds |= conversion.require_integer;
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
            budget: budget?.map(Box::new),
            skips_at_zero: definition.skip_at_zero,
        })
    }

    fn input(
        &mut self,
        at: &Place,
        id: &str,
        definition: &ParameterDefinition,
        site: CalculationSite,
    ) -> Option<Input> {
        let Some(&(_, input, is_count)) = site.inputs.iter().find(|(name, ..)| name == id) else {
            return self.diagnostics.unknown(
                at,
                "input here called",
                id,
                site.inputs.iter().map(|(name, ..)| name.as_str()),
            );
        };
        let has_base = definition.flat_value.is_some() || definition.formula_value.is_some();
        self.diagnostics.ensure(
            !has_base,
            at,
            "an input replaces the base, so give no `flatValue` or `formulaValue`",
        )?;
        self.diagnostics.ensure(
            !is_count || definition.unit_id == super::status::recipe::STACKS_UNIT,
            at,
            "a count of stacks has the unit `stacks`",
        )?;
        let is_divided_payload = matches!(input, Input::Payload(_)) && definition.distribution.is_some();
        self.diagnostics.ensure(!is_divided_payload, at, "a payload cannot be distributed").map(|()| input)
    }

    fn budget(
        &mut self,
        at: &Place,
        (parameter, distribution): (&ParameterDefinition, &Distribution),
        (impact, impact_stages): (&Calculation, &[usize]),
        site: CalculationSite,
    ) -> Option<Budget> {
        let (allocation, in_allocation) = (distribution.allocation, &at.field("allocation"));
        let (pipeline, in_stages) = (&impact.pipeline, &at.field("sourceStageIds"));
        let quantum = allocation.checked_quantum();
        let is_stacks = parameter.parameter != Parameter::Amount;
        let actor_stage = pipeline.math.selected(impact.stages).find(|stage| stage.scope == StageScope::Actor);
        let checks = [
            self.diagnostics.ensure(
                parameter.pipeline_id.is_some(),
                at,
                "a distributed parameter needs a `pipelineId`",
            ),
            self.diagnostics.ensure(quantum.is_ok(), in_allocation, quantum.err().unwrap_or_default()),
            self.diagnostics.ensure(
                !is_stacks || quantum == Ok(Some(Magnitude::ONE)),
                in_allocation,
                "stacks need the mode Quantized with quantum 1",
            ),
            self.diagnostics.ensure(
                !allocation.allow_target_scoped_input,
                in_allocation,
                "an effect's budget cannot depend on a target",
            ),
            self.diagnostics.ensure(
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
        self.diagnostics.ensure(
            is_split,
            in_stages,
            "`sourceStageIds` must name the pipeline's first stages, and `stageIds` all the rest",
        )?;
        let capture = self.calculation(at, pipeline.clone(), &source, site)?;
        self.ensure_targetless(in_stages, &capture, site.env.rolls, "a budget")?;
        checks.into_iter().collect::<Option<()>>()?;
        let capture = Calculation { conversion: impact.conversion, capture_only: true, ..capture };
        Some(Budget { scope: distribution.scope, capture, allocation })
    }
}
