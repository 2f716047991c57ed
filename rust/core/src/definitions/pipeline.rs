//! Pipelines, and the influences that feed them.

use super::{ResourceField, ResourceOperation, definition, keywords, one, yes};
use crate::Magnitude;
use crate::calculation::{MidpointRounding, Operation, Rounding, SetConflict, StageScope};

pub(crate) const SCALAR_UNIT: &str = "scalar";

keywords! {
    /// Whose influence it is.
    #[derive(Default)]
    pub(crate) enum InfluenceScope {
        /// It applies to what its holder does.
        #[default]
        Actor,
        /// It applies to what is done to its holder.
        Target,
    }

    /// What a binding does when the actor lacks the resource or the stat.
    #[derive(Default)]
    pub(crate) enum Missing {
        /// It offers nothing.
        #[default]
        Ignore,
        /// It offers its `offset`.
        Zero,
        /// The action fails.
        Error,
    }
}

definition! {
    /// The steps that turn a base number into a result, such as a card's damage into the health that is lost.
    pub(crate) struct PipelineDefinition {
        /// The name by which effects and influences find the pipeline.
        pub channel: String,
        /// The unit of its numbers, which must be that of the effect too. The default is `scalar`.
        pub unit_id: Option<String>,
        /// Up to 64 named runs of buckets that can be calculated separately.
        #[serde(default)]
        pub stages: Vec<StageDefinition>,
        pub buckets: Vec<BucketDefinition>,
        /// Whether the buckets stop at zero, so that a penalty cannot turn a hit into healing, or a bonus turn a loss
        /// into a gain.
        #[serde(default)]
        pub keeps_sign: bool,
        /// The buckets round an amount only if its effect has one of these tags. If it is empty, they always round.
        #[serde(default)]
        pub rounds_only: Vec<String>,
        /// Influences that come from an actor's resources, as block does.
        #[serde(default)]
        pub resource_influence_bindings: Vec<ResourceBinding>,
        /// Influences that come from an actor's stats.
        #[serde(default)]
        pub stat_influence_bindings: Vec<StatBinding>,
    }

    /// A run of neighbouring buckets that can be calculated separately from the others.
    pub(crate) struct StageDefinition {
        pub stage_id: String,
        #[serde(default)]
        pub scope: StageScope,
    }

    /// One step of a pipeline. It applies its operation for each influence that names it, then its bounds, then its
    /// rounding.
    pub(crate) struct BucketDefinition {
        pub bucket_id: String,
        /// The stage that it belongs to. It is required once the pipeline has stages.
        pub stage_id: Option<String>,
        /// Its place in the pipeline, lowest first. No two buckets may share one.
        #[serde(default)]
        pub order: i32,
        #[serde(default)]
        pub operation: Operation,
        /// For the operation `Formula`: the new value. It is evaluated once, even if there is no influence.
        pub formula: Option<String>,
        /// A lower result is raised to this, even if there is no influence.
        pub minimum: Option<Magnitude>,
        /// A higher result is lowered to this, even if there is no influence.
        pub maximum: Option<Magnitude>,
        /// How the result is rounded. The bounds are not checked again afterwards.
        #[serde(default)]
        pub rounding: Rounding,
        #[serde(default)]
        pub midpoint_rounding: MidpointRounding,
        #[serde(default)]
        pub set_conflict: SetConflict,
    }

    /// Offers one of an actor's resources to a bucket, as `resource * scale + offset`.
    pub(crate) struct ResourceBinding {
        pub binding_id: String,
        pub channel: String,
        pub bucket: String,
        /// Within a bucket, higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// It applies only to effects that carry all of these tags.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It does not apply to effects that carry any of these tags.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        #[serde(default)]
        pub scope: InfluenceScope,
        pub resource_id: String,
        #[serde(default)]
        pub field: ResourceField,
        #[serde(default = "one::<Magnitude>")]
        pub scale: Magnitude,
        #[serde(default)]
        pub offset: Magnitude,
        #[serde(default)]
        pub missing_resource: Missing,
        /// Changes the resource by what it contributed, as when block is used up.
        pub settlement: Option<Settlement>,
    }

    /// Offers one of an actor's stats to a bucket, as `stat * scale + offset`.
    pub(crate) struct StatBinding {
        pub binding_id: String,
        pub channel: String,
        pub bucket: String,
        /// Within a bucket, higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// It applies only to effects that carry all of these tags.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It does not apply to effects that carry any of these tags.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        #[serde(default)]
        pub scope: InfluenceScope,
        /// The name of the entity's stats component. The default is `stats`.
        pub component_id: Option<String>,
        pub value_id: String,
        #[serde(default = "one::<Magnitude>")]
        pub scale: Magnitude,
        #[serde(default)]
        pub offset: Magnitude,
        #[serde(default)]
        pub missing_value: Missing,
    }

    /// Changes a bound resource by `contribution * scale + offset`, before the effect's own change.
    #[derive(Copy)]
    pub(crate) struct Settlement {
        /// How the resource changes. The default is `SUBTRACT`.
        pub operation: Option<ResourceOperation>,
        #[serde(default)]
        pub field: ResourceField,
        /// Whether a capacity's contribution is what it absorbed. If not, it is all that it offered.
        #[serde(default = "yes")]
        pub use_effective_value: bool,
        #[serde(default = "one::<Magnitude>")]
        pub scale: Magnitude,
        #[serde(default)]
        pub offset: Magnitude,
    }

    /// A bonus or a penalty: a number that is offered to one bucket of every calculation that passes its filters.
    pub(crate) struct InfluenceDefinition {
        /// Names the influence in traces, and breaks ties in the order of influences.
        pub influence_id: Option<String>,
        pub channel: String,
        pub bucket: String,
        /// Within a bucket, higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// It applies only to effects that carry all of these tags.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It does not apply to effects that carry any of these tags.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Whether it applies to what the holder does, or to what is done to it.
        #[serde(default)]
        pub scope: InfluenceScope,
        /// The number to offer. Give either this or `formula`.
        pub value: Option<Magnitude>,
        /// A formula for the number to offer. Its result is not multiplied by the stacks.
        pub formula: Option<String>,
        /// Whether `value` is multiplied by the holder's stacks.
        #[serde(default = "yes")]
        pub per_stack: bool,
    }
}
