//! One use of a pipeline: which it is, the stages that run, and the influences that are known before play.

use std::sync::Arc;

use cardwright_tags::TagMask;
use smallvec::SmallVec;

use crate::calculation::{StageScope, StageSet};
use crate::compile::compiler::Compiler;
use crate::compile::effect::implied::Implied;
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::EffectType;
use crate::definitions::*;
use crate::rules::*;

/// What the calculations of one effect share.
#[derive(Clone, Copy)]
pub(crate) struct CalculationSite<'a> {
    pub tags: &'a TagMask,
    pub card_influences: &'a [Arc<Influence>],
    pub inputs: &'a [crate::compile::status::recipe::NamedInput],
    pub env: Environment<'a>,
}

impl CalculationSite<'_> {
    /// Hides the variables that differ from impact to impact, for a number that several impacts share.
    pub(crate) fn before_any_impact(self) -> Self {
        let hidden = Visible::TARGET | Visible::INDICES | Visible::RESULTS | Visible::PARENT | Visible::PARENT_RESOURCE;
        Self { env: Environment { visible: self.env.visible.without(hidden), ..self.env }, ..self }
    }
}

impl Compiler<'_> {
    pub(crate) fn choose_pipeline(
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
                self.diagnostics.ensure(
                    is_enabled,
                    at,
                    format_args!("the mode's `calculationPipelineIds` does not enable `{name}`"),
                )?;
                let pipeline = self.mode.pipelines[id].clone()?;
                let actual = self.names.channels[pipeline.channel].clone();
                self.diagnostics.ensure(
                    *actual == *channel,
                    at,
                    format_args!("pipeline `{name}` has the channel `{actual}`, not `{channel}`"),
                )?;
                pipeline
            }
            None => self.pipeline_of_channel(at, field, channel)?,
        };
        if *self.names.units[pipeline.math.unit] == *unit {
            return Some(pipeline);
        }
        let (name, actual) = (&pipeline.math.name, self.names.units[pipeline.math.unit].clone());
        self.diagnostics
            .refuse(&at.field("unitId"), format_args!("pipeline `{name}` works in the unit `{actual}`, not `{unit}`"))
    }

    fn pipeline_of_channel(&mut self, at: &Place, id_field: &str, channel: &str) -> Option<Arc<PipelineRule>> {
        let (wanted, mode) = (self.names.channels.id(channel), &self.mode);
        let on_channel = |pipeline: &Arc<PipelineRule>| Some(pipeline.channel) == wanted;
        let mut found = SmallVec::<[_; 2]>::new();
        for &id in &mode.enabled_pipelines {
            found.extend(Some(self.mode.pipelines[id].as_ref()?).filter(|pipeline| on_channel(pipeline)));
        }
        if found.is_empty() && mode.is_provisional {
            found.extend(
                self.mode
                    .pipelines
                    .iter()
                    .filter_map(|(_, pipeline)| pipeline.as_ref())
                    .find(|pipeline| on_channel(pipeline)),
            );
        }
        let (message, nearest) = match found[..] {
            [only] => return Some(only.clone()),
            [] if mode.is_broken || self.catalog.is_partial => return None,
            [] => (format!("no enabled pipeline has the channel `{channel}`"), self.names.channels.nearest(channel)),
            _ => (format!("several enabled pipelines have the channel `{channel}`; name one in `{id_field}`"), None),
        };
        let meant = nearest.filter(|near| *near != channel);
        self.diagnostics.add(|| at.problem("unknown_reference", message).suggesting(meant));
        None
    }

    /// The positions of the stages that `list` names.
    pub(crate) fn stage_positions(
        &mut self,
        at: &Place,
        list: &str,
        ids: &[String],
        pipeline: &PipelineRule,
    ) -> Option<Vec<usize>> {
        let stages = &pipeline.math.stages;
        self.each(at, list, ids.iter().enumerate(), |compiler, at, (index, id)| {
            compiler.diagnostics.ensure(!ids[..index].contains(id), at, format_args!("stage `{id}` is named twice"))?;
            stages.iter().position(|stage| *stage.name == **id).or_else(|| {
                compiler.diagnostics.unknown(
                    at,
                    &format!("`{}` stage", pipeline.math.name),
                    id,
                    stages.iter().map(|stage| &*stage.name),
                )
            })
        })
    }

    pub(crate) fn calculation(
        &mut self,
        at: &Place,
        pipeline: Arc<PipelineRule>,
        positions: &[usize],
        site: CalculationSite,
    ) -> Option<Calculation> {
        let stages = if positions.is_empty() { StageSet::ALL } else { positions.iter().copied().collect() };
        let key = site.card_influences.is_empty().then(|| (pipeline.math.id, stages, site.tags.clone()));
        if let Some(known) = key.as_ref().and_then(|key| self.cache.calculations.get(key)) {
            return Some(known.clone());
        }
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
                    return self.diagnostics.refuse(at, message);
                }
            }
        }
        let tags = site.tags.clone();
        let is_of_kind = |kind| self.names.tags.id(&Implied::type_tag(kind)).is_some_and(|tag| tags.contains(tag));
        let is_signed = !is_of_kind(EffectType::Damage) && !is_of_kind(EffectType::Heal);
        let calculation = Calculation {
            rounds: pipeline.rounds(&tags),
            is_signed,
            pipeline,
            stages,
            tags,
            fixed: fixed.into(),
            plan: Arc::default(),
            conversion: None,
            capture_only: false,
        };

        self.remember(|cache| cache.calculations.extend(key.map(|key| (key, calculation.clone()))));
        Some(calculation)
    }

    /// Refuses a calculation that is made once for several impacts, but would need one of them.
    pub(crate) fn ensure_targetless(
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
        } else if let Some((_, binding)) = calculation.fixed.iter().find(|(_, influence)| is_target_binding(influence))
        {
            format!("binding `{}` reads the target", binding.id)
        } else if let Some(formula) = calculation.formulas().find(|formula| formula.expression.reads(is_per_impact)) {
            format!("the formula `{}` differs from impact to impact", formula.text)
        } else {
            return Some(());
        };
        self.diagnostics.ensure(false, at, format_args!("{what} cannot depend on an impact, but {culprit}"))
    }
}
