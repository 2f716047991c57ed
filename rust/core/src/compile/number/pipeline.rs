//! Pipelines, with their stages and buckets.

use std::sync::Arc;

use super::influence::SHARED_VARIABLES;
use crate::calculation::{Bucket, Conversion, Operation, Pipeline, PipelineId, SetConflict, Stage, StageSet};
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Id;

impl Compiler<'_> {
    pub(crate) fn pipeline(
        &mut self,
        at: &Place,
        (id, fingerprint): (PipelineId, u64),
        definition: &PipelineDefinition,
    ) -> Option<Arc<PipelineRule>> {
        let PipelineDefinition { stages, buckets, .. } = definition;
        let (resources, stats) = (&definition.resource_influence_bindings, &definition.stat_influence_bindings);
        let checks = [
            self.diagnostics
                .require(buckets.first(), &at.field("buckets"), "a pipeline needs at least one bucket")
                .map(drop),
            self.diagnostics.ensure(
                stages.len() <= StageSet::CAPACITY,
                &at.field("stages"),
                "a pipeline has at most 64 stages",
            ),
            self.diagnostics.ensure_distinct(
                at,
                ("stages", "stageId"),
                stages.iter().map(|stage| Some(&stage.stage_id)),
            ),
            self.diagnostics.ensure_distinct(
                at,
                ("buckets", "bucketId"),
                buckets.iter().map(|bucket| Some(&bucket.bucket_id)),
            ),
            self.diagnostics.ensure_distinct(at, ("buckets", "order"), buckets.iter().map(|bucket| Some(bucket.order))),
            self.diagnostics.ensure_distinct(
                at,
                ("resourceInfluenceBindings", "bindingId"),
                resources.iter().map(|b| Some(&b.binding_id)),
            ),
            self.diagnostics.ensure_distinct(
                at,
                ("statInfluenceBindings", "bindingId"),
                stats.iter().map(|b| Some(&b.binding_id)),
            ),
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
        let rounds_only = self.asked_tags(at, "roundsOnly", &definition.rounds_only);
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
            rounds_only,
            bindings: resources?.into_iter().chain(stats?).map(Arc::new).collect(),
            math: Pipeline {
                id,
                name: at.id().into(),
                fingerprint,
                unit: names.units.intern(definition.unit_id.as_deref().unwrap_or(SCALAR_UNIT)),
                stages,
                buckets,
                keeps_sign: definition.keeps_sign,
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
            let (id, runs) = (&stage.stage_id, running.iter().filter(|running| **running == index).count());
            compiler.diagnostics.require((runs > 0).then_some(()), at, format_args!("stage `{id}` has no bucket"))?;
            compiler.diagnostics.ensure(
                runs == 1,
                at,
                format_args!("another stage's bucket runs between those of stage `{id}`"),
            )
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

    fn bucket(&mut self, at: &Place, bucket: &BucketDefinition, stages: &[StageDefinition]) -> Option<Bucket<Formula>> {
        let BucketDefinition { operation, minimum, maximum, rounding, midpoint_rounding, set_conflict, .. } = *bucket;
        let bounds = self.diagnostics.ensure_bounds(at, minimum, maximum);
        let formula = self.optional_formula(
            at,
            ("formula", &bucket.formula),
            SHARED_VARIABLES | Visible::TARGET | Visible::INDICES | Visible::BUCKET,
        );
        let unused = [
            ("formula", bucket.formula.is_some() && operation != Operation::Formula),
            ("setConflict", set_conflict != SetConflict::default() && operation != Operation::Set),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
        let has_formula = (operation != Operation::Formula || bucket.formula.is_some()).then_some(());
        let has_formula = self.diagnostics.require(has_formula, at, "the operation Formula needs a `formula`");
        let stage = match &bucket.stage_id {
            None if stages.is_empty() => Some(0),
            None => self.diagnostics.require(None, at, "the pipeline has stages, so the bucket needs a `stageId`"),
            Some(id) => stages.iter().position(|stage| stage.stage_id == *id).or_else(|| {
                self.diagnostics.unknown(&at.field("stageId"), "stage", id, stages.iter().map(|stage| &*stage.stage_id))
            }),
        };
        bounds.and(has_formula)?;
        Some(Bucket {
            name: bucket.bucket_id.as_str().into(),
            stage: stage?,
            operation,
            formula: formula?,
            set_conflict,
            finish: Conversion { minimum, maximum, rounding, midpoint_rounding, ..Conversion::default() },
        })
    }
}
