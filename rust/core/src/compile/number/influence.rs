//! What is offered to buckets: a pipeline's bindings, and the influences of modes, cards and attachments.

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::problem::nearest;
use crate::rules::*;

/// What pipelines and influences can read. They serve every calculation, so they may name any effect's rolls.
pub(crate) const SHARED_VARIABLES: Visible = Visible::ANY_ROLL;

impl Compiler<'_> {
    fn binding_address(
        &mut self,
        at: &Place,
        (channel, bucket): (&str, &str),
        pipeline: &PipelineDefinition,
    ) -> Option<(ChannelId, BucketName)> {
        let actual = &pipeline.channel;
        let agrees = self.diagnostics.ensure(
            channel == actual,
            &at.field("channel"),
            format_args!("the pipeline's channel is `{actual}`"),
        );
        let buckets = || pipeline.buckets.iter().map(|bucket| &*bucket.bucket_id);
        if !buckets().any(|known| known == bucket) {
            return self.diagnostics.unknown(&at.field("bucket"), "bucket", bucket, buckets());
        }
        agrees.map(|()| (self.names.channels.intern(channel), self.names.buckets.intern(bucket)))
    }

    pub(crate) fn resource_binding(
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
            self.diagnostics.warn(at, "unfiltered_settlement", message);
        }
        let resource = self.resource(&at.field("resourceId"), &binding.resource_id)?;
        let (channel, bucket) = address?;
        let (id, name) = (self.names.resources[resource].clone(), self.catalog.resource_names[resource].clone());
        Some(Influence {
            id: binding.binding_id.as_str().into(),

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

    pub(crate) fn stat_binding(
        &mut self,
        at: &Place,
        binding: &StatBinding,
        pipeline: &PipelineDefinition,
    ) -> Option<Influence> {
        let StatBinding { priority, scope, scale, offset, missing_value: missing, .. } = *binding;
        let filter = self.tag_filter(at, &binding.required_tags, &binding.excluded_tags);
        let name = stat_name(&binding.component_id, &binding.value_id);
        let stat = self.names.stats.intern(&name);
        if self.catalog.stats.id(&name).is_none() && !self.mode.is_provisional {
            self.diagnostics.add_warning(|| {
                let meant = self.catalog.stats.nearest(&name);
                at.field("valueId")
                    .problem("unused_binding", format!("no entity has the stat `{name}`"))
                    .suggesting(meant)
            });
        }
        let (channel, bucket) = self.binding_address(at, (&binding.channel, &binding.bucket), pipeline)?;
        Some(Influence {
            id: binding.binding_id.as_str().into(),

            has_order_key: true,
            source: crate::compile::compiler::label(SourceKind::Stat, &name, &None),
            channel,
            bucket,
            priority,
            filter,
            scope,
            value: InfluenceValue::Bound { to: BoundValue::Stat(stat), scale, offset, missing, settlement: None },
        })
    }

    /// Resolves a channel and a bucket. Some pipeline of the channel must have the bucket; play checks the one that
    /// runs.
    fn influence_address(&mut self, at: &Place, channel: &str, bucket: &str) -> Option<(ChannelId, BucketName)> {
        let address = (self.names.channels.intern(channel), self.names.buckets.intern(bucket));
        let Some(pipelines) =
            self.mode.pipelines.iter().map(|(_, pipeline)| pipeline.clone()).collect::<Option<Vec<_>>>()
        else {
            return Some(address);
        };
        let on_channel = pipelines.iter().filter(|pipeline| pipeline.channel == address.0);
        let buckets: Vec<&str> =
            on_channel.flat_map(|pipeline| &pipeline.math.buckets).map(|bucket| &*bucket.name).collect();
        if buckets.is_empty() {
            self.diagnostics.add_warning(|| {
                let meant = nearest(channel, pipelines.iter().map(|pipeline| &*self.names.channels[pipeline.channel]));
                let message = format!("no pipeline has the channel `{channel}`");
                at.field("channel").problem("unused_influence", message).suggesting(meant)
            });
        } else if !buckets.contains(&bucket) {
            return self.diagnostics.unknown(&at.field("bucket"), &format!("`{channel}` bucket"), bucket, buckets);
        }
        Some(address)
    }

    pub(crate) fn influence(
        &mut self,
        at: &Place,
        definition: &InfluenceDefinition,
        source: &Label,
        visible: Visible,
    ) -> Option<Influence> {
        let address = self.influence_address(at, &definition.channel, &definition.bucket);
        let filter = self.tag_filter(at, &definition.required_tags, &definition.excluded_tags);
        let visible = visible | SHARED_VARIABLES | Visible::TARGET | Visible::INDICES;
        let value = match (definition.value, self.optional_formula(at, ("formula", &definition.formula), visible)?) {
            (Some(value), None) => InfluenceValue::Literal { value, per_stack: definition.per_stack },
            (None, Some(formula)) => InfluenceValue::Formula(formula),
            (None, None) => self.diagnostics.require(None, at, "an influence needs a `value` or a `formula`")?,
            (Some(_), Some(_)) => return self.diagnostics.refuse(at, "give `value` or `formula`, not both"),
        };
        let (channel, bucket) = address?;
        Some(Influence {
            id: definition.influence_id.as_deref().unwrap_or_default().into(),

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

    pub(crate) fn influences(
        &mut self,
        at: &Place,
        definitions: &[InfluenceDefinition],
        source: &Label,
        visible: Visible,
    ) -> Option<Vec<Influence>> {
        self.diagnostics.ensure_distinct(
            at,
            ("influences", "influenceId"),
            definitions.iter().map(|influence| influence.influence_id.as_ref()),
        );
        self.each(at, "influences", definitions, |compiler, at, influence| {
            compiler.influence(at, influence, source, visible)
        })
    }
}
