//! Pipelines, their bindings, and influences.

use std::sync::Arc;

use super::compiler::Compiler;
use super::formula::Sees;
use super::place::Place;
use crate::calculation::{Bucket, Conversion, Operation, Pipeline, PipelineId, SetConflict, Stage, StageSet};
use crate::definitions::*;
use crate::rules::*;
use crate::table::Id;

/// Pipelines and influences serve every calculation, so what they read is checked as each one runs.
const SEES: Sees = Sees::ANY_ROLL;

/// The name by which formulas know a stat.
pub(super) fn stat_name(component: &Option<String>, value: &str) -> String {
    match component.as_deref() {
        None | Some(STATS_COMPONENT) => value.to_owned(),
        Some(component) => format!("{component}.{value}"),
    }
}

impl Compiler {
    pub(super) fn pipeline(
        &mut self,
        at: &Place,
        (id, fingerprint): (PipelineId, u64),
        definition: &PipelineDefinition,
    ) -> Option<Arc<PipelineRule>> {
        let PipelineDefinition { stages, buckets, .. } = definition;
        let (resources, stats) = (&definition.resource_influence_bindings, &definition.stat_influence_bindings);
        let checks = [
            self.require(buckets.first(), &at.field("buckets"), "a pipeline needs at least one bucket").map(drop),
            self.ensure(stages.len() <= StageSet::CAPACITY, &at.field("stages"), "a pipeline has at most 64 stages"),
            self.ensure_distinct(at, ("stages", "stageId"), stages.iter().map(|stage| Some(&stage.stage_id))),
            self.ensure_distinct(at, ("buckets", "bucketId"), buckets.iter().map(|bucket| Some(&bucket.bucket_id))),
            self.ensure_distinct(at, ("buckets", "order"), buckets.iter().map(|bucket| Some(bucket.order))),
            self.ensure_distinct(
                at,
                ("resourceInfluenceBindings", "bindingId"),
                resources.iter().map(|b| Some(&b.binding_id)),
            ),
            self.ensure_distinct(at, ("statInfluenceBindings", "bindingId"), stats.iter().map(|b| Some(&b.binding_id))),
        ];
        let compiled = self.each(at, "buckets", buckets, |compiler, at, bucket| {
            Some((bucket.order, compiler.bucket(at, bucket, stages)?))
        });
        let resources = self.each(at, "resourceInfluenceBindings", resources, |compiler, at, binding| {
            compiler.resource_binding(at, binding, definition)
        });
        let stats = self.each(at, "statInfluenceBindings", stats, |compiler, at, binding| {
            compiler.stat_binding(at, binding, definition)
        });
        let mut compiled = compiled?;
        compiled.sort_by_key(|(order, _)| *order);
        let mut buckets: Vec<_> = compiled.into_iter().map(|(_, bucket)| bucket).collect();
        let stages = self.order_stages(at, stages, &mut buckets)?;
        checks.into_iter().collect::<Option<()>>()?;
        let names = &mut self.names;
        let mut buckets_by_name = Vec::new();
        for (bucket, index) in buckets.iter().zip(0..) {
            let name = names.buckets.intern(&bucket.name).index();
            buckets_by_name.resize(buckets_by_name.len().max(name + 1), None);
            buckets_by_name[name] = Some(index);
        }
        Some(Arc::new(PipelineRule {
            channel: names.channels.intern(&definition.channel),
            buckets_by_name,
            bindings: resources?.into_iter().chain(stats?).map(Arc::new).collect(),
            math: Pipeline {
                id,
                name: at.id().into(),
                fingerprint,
                unit: names.units.intern(definition.unit_id.as_deref().unwrap_or(SCALAR_UNIT)),
                stages,
                buckets,
            },
        }))
    }

    /// Lists the stages in the order in which their buckets run, and renumbers the buckets to match.
    fn order_stages(
        &mut self,
        at: &Place,
        declared: &[StageDefinition],
        buckets: &mut [Bucket<Formula>],
    ) -> Option<Vec<Stage>> {
        if declared.is_empty() {
            return Some(Vec::new());
        }
        let mut running: Vec<usize> = buckets.iter().map(|bucket| bucket.stage).collect();
        running.dedup();
        self.each(at, "stages", declared.iter().enumerate(), |compiler, at, (index, stage)| {
            let (id, runs) = (&stage.stage_id, running.iter().filter(|own| **own == index).count());
            compiler.require((runs > 0).then_some(()), at, format_args!("stage `{id}` has no bucket"))?;
            compiler.ensure(runs == 1, at, format_args!("another stage's bucket runs between those of stage `{id}`"))
        })?;
        for bucket in buckets {
            bucket.stage = running.iter().position(|stage| *stage == bucket.stage)?;
        }
        let stages = running.into_iter().map(|index| &declared[index]).map(|stage| Stage {
            id: self.names.stages.intern(&stage.stage_id),
            name: stage.stage_id.as_str().into(),
            scope: stage.scope,
        });
        Some(stages.collect())
    }

    pub(super) fn ensure_bounds(&mut self, at: &Place, minimum: Option<f32>, maximum: Option<f32>) -> Option<()> {
        let is_ordered = minimum.zip(maximum).is_none_or(|(minimum, maximum)| minimum <= maximum);
        self.ensure(is_ordered, &at.field("minimum"), "`minimum` is above `maximum`")
    }

    fn bucket(&mut self, at: &Place, bucket: &BucketDefinition, stages: &[StageDefinition]) -> Option<Bucket<Formula>> {
        let BucketDefinition { operation, minimum, maximum, rounding, midpoint_rounding, set_conflict, .. } = *bucket;
        let bounds = self.ensure_bounds(at, minimum, maximum);
        let formula =
            self.optional_formula(at, ("formula", &bucket.formula), SEES | Sees::TARGET | Sees::INDICES | Sees::BUCKET);
        let unused = [
            ("formula", bucket.formula.is_some() && operation != Operation::Formula),
            ("setConflict", set_conflict != SetConflict::default() && operation != Operation::Set),
        ];
        self.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
        let has_formula = (operation != Operation::Formula || bucket.formula.is_some()).then_some(());
        let has_formula = self.require(has_formula, at, "the operation Formula needs a `formula`");
        let stage = match &bucket.stage_id {
            None if stages.is_empty() => Some(0),
            None => self.require(None, at, "the pipeline has stages, so the bucket needs a `stageId`"),
            Some(id) => stages.iter().position(|stage| stage.stage_id == *id).or_else(|| {
                let nearest = crate::problem::nearest(id, stages.iter().map(|stage| &*stage.stage_id));
                self.unknown(&at.field("stageId"), "stage", id, nearest.map(str::to_owned))
            }),
        };
        bounds.and(has_formula)?;
        Some(Bucket {
            is_inert: operation != Operation::Formula
                && minimum.is_none()
                && maximum.is_none()
                && rounding == Default::default(),
            name: bucket.bucket_id.as_str().into(),
            stage: stage?,
            operation,
            formula: formula?,
            set_conflict,
            finish: Conversion { minimum, maximum, rounding, midpoint_rounding, ..Conversion::default() },
        })
    }

    fn binding_address(
        &mut self,
        at: &Place,
        (channel, bucket): (&str, &str),
        pipeline: &PipelineDefinition,
    ) -> Option<(ChannelId, BucketName)> {
        let own = &pipeline.channel;
        let agrees =
            self.ensure(channel == own, &at.field("channel"), format_args!("the pipeline's channel is `{own}`"));
        let buckets = || pipeline.buckets.iter().map(|bucket| &*bucket.bucket_id);
        if !buckets().any(|known| known == bucket) {
            let nearest = crate::problem::nearest(bucket, buckets()).map(str::to_owned);
            return self.unknown(&at.field("bucket"), "bucket", bucket, nearest);
        }
        agrees.map(|()| (self.names.channels.intern(channel), self.names.buckets.intern(bucket)))
    }

    fn resource_binding(
        &mut self,
        at: &Place,
        binding: &ResourceBinding,
        pipeline: &PipelineDefinition,
    ) -> Option<Influence> {
        let ResourceBinding { priority, scope, field, scale, offset, missing_resource: missing, settlement, .. } =
            *binding;
        let address = self.binding_address(at, (&binding.channel, &binding.bucket), pipeline);
        let filter = self.tag_filter(at, &binding.required_tags, &binding.excluded_tags);
        if settlement.is_some() && filter.is_empty() {
            let message =
                "with no tag filter, this also absorbs heals and gains; require `effect.damage` to avoid that";
            self.warn(at, "unfiltered_settlement", message);
        }
        let resource = self.resource(&at.field("resourceId"), &binding.resource_id)?;
        let (channel, bucket) = address?;
        let (id, name) = (self.names.resources[resource].clone(), self.resource_names[resource].clone());
        Some(Influence {
            id: binding.binding_id.as_str().into(),
            rank: 0,
            has_order_key: true,
            source: Label { kind: SourceKind::Resource, id, name },
            channel,
            bucket,
            priority,
            filter,
            scope,
            value: InfluenceValue::Bound {
                to: BoundValue::Resource(resource, field),
                scale,
                offset,
                missing,
                settlement,
            },
        })
    }

    fn stat_binding(&mut self, at: &Place, binding: &StatBinding, pipeline: &PipelineDefinition) -> Option<Influence> {
        let StatBinding { priority, scope, scale, offset, missing_value: missing, .. } = *binding;
        let filter = self.tag_filter(at, &binding.required_tags, &binding.excluded_tags);
        let name = stat_name(&binding.component_id, &binding.value_id);
        let nearest = self.names.stats.nearest(&name).map(str::to_owned);
        let stat = self.names.stats.intern(&name);
        if stat.index() >= self.declared_stats && !self.mode.is_provisional {
            let problem = at.field("valueId").problem("unused_binding", format!("no entity has the stat `{name}`"));
            self.problems.push(problem.suggesting(nearest.as_deref()).into_warning());
        }
        let (channel, bucket) = self.binding_address(at, (&binding.channel, &binding.bucket), pipeline)?;
        Some(Influence {
            id: binding.binding_id.as_str().into(),
            rank: 0,
            has_order_key: true,
            source: super::compiler::label(SourceKind::Stat, &name, &None),
            channel,
            bucket,
            priority,
            filter,
            scope,
            value: InfluenceValue::Bound { to: BoundValue::Stat(stat), scale, offset, missing, settlement: None },
        })
    }

    /// Some pipeline of the channel must have the bucket; whether the one that runs does is checked in play.
    fn influence_address(&mut self, at: &Place, channel: &str, bucket: &str) -> Option<(ChannelId, BucketName)> {
        let nearest_channel = self.names.channels.nearest(channel).map(str::to_owned);
        let address = (self.names.channels.intern(channel), self.names.buckets.intern(bucket));
        let Some(pipelines) = self.pipelines.iter().map(|(_, pipeline)| pipeline.as_ref()).collect::<Option<Vec<_>>>()
        else {
            return Some(address);
        };
        let on_channel = pipelines.into_iter().filter(|pipeline| pipeline.channel == address.0);
        let buckets: Vec<&str> = on_channel.flat_map(|pipeline| &pipeline.math.buckets).map(|own| &*own.name).collect();
        if buckets.is_empty() {
            let problem =
                at.field("channel").problem("unused_influence", format!("no pipeline has the channel `{channel}`"));
            self.problems
                .push(problem.suggesting(nearest_channel.as_deref().filter(|near| *near != channel)).into_warning());
        } else if !buckets.contains(&bucket) {
            let nearest = crate::problem::nearest(bucket, buckets).map(str::to_owned);
            return self.unknown(&at.field("bucket"), &format!("`{channel}` bucket"), bucket, nearest);
        }
        Some(address)
    }

    pub(super) fn influence(
        &mut self,
        at: &Place,
        definition: &InfluenceDefinition,
        source: &Label,
        sees: Sees,
    ) -> Option<Influence> {
        let address = self.influence_address(at, &definition.channel, &definition.bucket);
        let filter = self.tag_filter(at, &definition.required_tags, &definition.excluded_tags);
        let sees = sees | SEES | Sees::TARGET | Sees::INDICES;
        let value = match (definition.value, self.optional_formula(at, ("formula", &definition.formula), sees)?) {
            (Some(value), None) => InfluenceValue::Literal { value, per_stack: definition.per_stack },
            (None, Some(formula)) => InfluenceValue::Formula(formula),
            (None, None) => self.require(None, at, "an influence needs a `value` or a `formula`")?,
            (Some(_), Some(_)) => return self.ensure(false, at, "give `value` or `formula`, not both").and(None),
        };
        let (channel, bucket) = address?;
        Some(Influence {
            id: definition.influence_id.as_deref().unwrap_or_default().into(),
            rank: 0,
            has_order_key: source.kind == SourceKind::Card,
            source: source.clone(),
            channel,
            bucket,
            priority: definition.priority,
            filter,
            scope: definition.scope,
            value,
        })
    }

    pub(super) fn influences(
        &mut self,
        at: &Place,
        definitions: &[InfluenceDefinition],
        source: &Label,
        sees: Sees,
    ) -> Option<Vec<Influence>> {
        self.ensure_distinct(
            at,
            ("influences", "influenceId"),
            definitions.iter().map(|own| own.influence_id.as_ref()),
        );
        self.each(at, "influences", definitions, |compiler, at, influence| {
            compiler.influence(at, influence, source, sees)
        })
    }
}
