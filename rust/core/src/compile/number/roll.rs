//! An effect's random inputs, and their probabilities.

use super::calculation::CalculationSite;
use crate::Magnitude;
use crate::calculation::Operation;
use crate::compile::compiler::{Compiler, is_identifier};
use crate::compile::diagnostics::RollUse;
use crate::compile::formula::environment::Environment;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

const MAX_RANDOM_INPUTS: usize = 16;
const PROBABILITY_UNIT: &str = "probability";
const MAX_CAPTURES: usize = 8;

impl Compiler<'_> {
    pub(crate) fn rolls(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        slots: &[Slot],
        site: CalculationSite,
    ) -> Option<Vec<RollRule>> {
        let inputs = &definition.random_inputs;
        self.diagnostics.ensure(
            inputs.len() <= MAX_RANDOM_INPUTS,
            &at.field("randomInputs"),
            "an effect has at most 16 random inputs",
        );
        self.diagnostics.ensure_distinct(
            at,
            ("randomInputs", "inputId"),
            inputs.iter().map(|input| Some(&input.input_id)),
        );
        let mut rolls = self.each(at, "randomInputs", inputs.iter().zip(slots), |compiler, at, (input, slot)| {
            let is_valid = is_identifier(&input.input_id) && input.group_id.as_deref().is_none_or(is_identifier);
            compiler.diagnostics.ensure(
                is_valid,
                at,
                "`inputId` and `groupId` are 1 to 64 ASCII letters, digits and underscores",
            );
            let name = compiler.names.rolls.intern(&input.input_id);
            compiler.diagnostics.declared_rolls.insert(RollUse::Input(name));
            let roll = RollRule { name, scope: input.scope, slot: *slot, odds: compiler.odds(at, input, site)? };
            compiler.diagnostics.declared_rolls.extend(roll.details().filter_map(|detail| match detail {
                RollDetail::Checkpoint(stage) => Some(RollUse::Checkpoint(stage)),
                RollDetail::Capture(_) => None,
            }));
            Some(roll)
        })?;
        rolls.sort_by_key(|roll| &self.names.rolls[roll.name]);
        Some(rolls)
    }

    fn odds(&mut self, at: &Place, input: &RandomInput, site: CalculationSite) -> Option<Odds> {
        let Some(definition) = &input.probability else {
            return Some(Odds::Fixed(input.chance.unwrap_or(Magnitude::ONE)));
        };
        let is_alone = self.diagnostics.ensure(input.chance.is_none(), at, "give `chance` or `probability`, not both");
        let at = &at.field("probability");
        let sees_target =
            input.scope == RollScope::Impact || definition.shared_context_capture == SharedContext::FirstEligibleImpact;
        let site = if sees_target { site } else { site.before_any_impact() };
        let is_few = self.diagnostics.ensure(
            definition.captures.len() <= MAX_CAPTURES,
            &at.field("captures"),
            "at most 8 captures",
        );
        let captures: Vec<_> = (definition.captures.iter())
            .map(|(name, capture)| {
                let in_captures = at.field("captures");
                let at = &in_captures.field(name);
                let is_plain = capture.parameter == Parameter::Amount && capture.distribution.is_none();
                self.diagnostics.ensure(is_plain, at, "a capture is an `Amount` parameter without `distribution`")?;
                self.diagnostics.ensure(
                    is_identifier(name),
                    at,
                    "a capture's id is 1 to 64 letters, digits and underscores",
                )?;
                Some((self.names.captures.intern(name), self.probability_part(at, capture, site, sees_target)?))
            })
            .collect();
        let names: Vec<_> = definition.captures.keys().map(|name| self.names.captures.intern(name)).collect();
        self.diagnostics.declared_rolls.extend(names.iter().map(|name| RollUse::Capture(*name)));
        let unit = definition.unit_id.as_deref().unwrap_or(PROBABILITY_UNIT);
        self.diagnostics.ensure(unit == PROBABILITY_UNIT, &at.field("unitId"), "the unit must be `probability`")?;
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
        let site = CalculationSite { env: Environment { captures: &names, ..site.env }, ..site };
        let probability = Box::new(self.probability_part(at, &as_parameter, site, sees_target)?);
        is_alone.and(is_few)?;
        Some(Odds::Calculated { probability, captures: captures.into_iter().collect::<Option<_>>()?, sees_target })
    }

    fn probability_part(
        &mut self,
        at: &Place,
        definition: &ParameterDefinition,
        site: CalculationSite,
        sees_target: bool,
    ) -> Option<Number> {
        let mut number = self.parameter(at, definition, CalculationSite { inputs: &[], ..site }, false)?;
        let calculation = &mut number.calculation;
        calculation.capture_only = true;
        let mut buckets =
            calculation.pipeline.math.buckets.iter().filter(|bucket| calculation.stages.contains(bucket.stage));
        let spends = buckets.any(|bucket| bucket.operation == Operation::ConsumeCapacity)
            || calculation.fixed.iter().any(|(_, influence)| influence.settlement().is_some());
        self.diagnostics.ensure(
            !spends,
            at,
            "a probability's pipeline may have no settlement and no ConsumeCapacity bucket",
        )?;
        if !sees_target {
            self.ensure_targetless(at, calculation, &[], "without `FirstEligibleImpact`, a shared probability")?;
        }
        Some(number)
    }
}
