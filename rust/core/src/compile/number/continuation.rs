//! Overflow: the calculation of what is left, and the effect that carries it on.

use super::calculation::CalculationSite;
use crate::Magnitude;
use crate::calculation::StageScope;
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    /// Target stages of `pipeline`, as `list` names them.
    fn target_stages(
        &mut self,
        at: &Place,
        (list, ids): (&str, &[String]),
        pipeline: &std::sync::Arc<PipelineRule>,
        site: CalculationSite,
    ) -> Option<Calculation> {
        let positions = self.stage_positions(at, list, ids, pipeline)?;
        let is_targeted = !positions.is_empty()
            && positions.iter().all(|position| pipeline.math.stages[*position].scope == StageScope::Target);
        self.diagnostics.ensure(
            is_targeted,
            &at.field(list),
            "name at least one stage, and only stages of scope Target",
        )?;
        self.calculation(at, pipeline.clone(), &positions, site)
    }

    pub(crate) fn continuation(
        &mut self,
        at: &Place,
        written: &ContinuationDefinition,
        effect: &Effect,
        site: CalculationSite,
    ) -> Option<Continuation> {
        let selector = written.selector.unwrap_or(Selector::RandomEnemy);
        let aim = self.aim(at, selector, &written.selection_resource_id, Visible::GENERAL)?;
        let is_single = matches!(aim, Aim::RandomEnemy | Aim::Ranked { .. });
        self.diagnostics.ensure(is_single, &at.field("selector"), "it must be RANDOM_ENEMY or a ranked selector");
        let is_unranked = written.selection_resource_id.is_some() && aim == Aim::RandomEnemy;
        self.diagnostics.refuse_unused(at, "a selector that does not rank", &[("selectionResourceId", is_unranked)]);

        let amount = effect.numbers.first()?;
        let (impact, unit) =
            (&amount.calculation.pipeline, self.names.units[amount.calculation.pipeline.math.unit].clone());
        let hop = self.target_stages(at, ("impactStageIds", &written.impact_stage_ids), impact, site);
        let pipeline = self.choose_pipeline(
            at,
            ("overflowPipelineId", &written.overflow_pipeline_id),
            &written.overflow_channel,
            &unit,
        )?;
        let overflow = self.target_stages(at, ("overflowStageIds", &written.overflow_stage_ids), &pipeline, site)?;
        let is_apart = pipeline
            .math
            .selected(overflow.stages)
            .all(|stage| impact.math.stages.iter().all(|other| other.id != stage.id));
        self.diagnostics.ensure(
            is_apart,
            &at.field("overflowStageIds"),
            "these stages must not occur in the amount's pipeline",
        )?;

        let Calculation { conversion, capture_only, .. } = amount.calculation;
        let calculation = Calculation { conversion, capture_only, ..hop? };
        let mut hop = effect.clone();
        hop.numbers = vec![Number {
            input: Some(Input::Overflow),
            base: Amount::default(),
            calculation,
            budget: None,
            ..amount.clone()
        }];
        hop.rolls.retain(|roll| written.roll_impact_inputs && roll.scope == RollScope::Impact);
        hop.condition = hop.condition.filter(|_| written.retest_condition);
        (hop.chance, hop.chance_scope) =
            (if written.retest_chance { hop.chance } else { Magnitude::ONE }, ChanceScope::PerTarget);
        (hop.aim, hop.on_loss, hop.retarget) = (Aim::Selected, LossPolicy::Skip, None);
        (hop.query, hop.outlasts_target) = (None, false);
        if !written.carry_children {
            (hop.before, hop.after) = Default::default();
        }
        Some(Continuation {
            maximum_hops: written.maximum_hops as usize,
            aim,
            overflow: Calculation { capture_only: true, ..overflow },
            hop,
        })
    }
}
