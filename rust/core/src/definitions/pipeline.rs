//! Pipelines, and the influences that feed them.

use super::{ResourceField, ResourceOperation, definition, keywords, one, yes};
use crate::Magnitude;
use crate::calculation::{MidpointRounding, Operation, Rounding, SetConflict, StageScope};

pub(crate) const SCALAR_UNIT: &str = "scalar";

keywords! {
    /// Whose influence it is.
    #[derive(Default)]
    pub(crate) enum InfluenceScope {
        /// The effect's source.
        #[default]
        Actor,
        /// The effect's target.
        Target,
    }

    /// What a binding does when the actor lacks the value.
    #[derive(Default)]
    pub(crate) enum Missing {
        /// It contributes nothing.
        #[default]
        Ignore,
        /// It contributes its `offset`.
        Zero,
        /// The action fails.
        Error,
    }
}

definition! {
    /// Turns a base number into a result, through ordered buckets of influences.
    pub(crate) struct PipelineDefinition {
        /// Effects and influences find the pipeline by this name.
        pub channel: String,
        /// The unit of what goes in and comes out: `scalar` unless given.
        pub unit_id: Option<String>,
        /// Named runs of buckets that can be calculated apart.
        #[serde(default)]
        pub stages: Vec<StageDefinition>,
        pub buckets: Vec<BucketDefinition>,
        /// No bucket takes a number past zero: a penalty leaves nothing of a gain, and a bonus nothing of a loss.
        #[serde(default)]
        pub keeps_sign: bool,
        /// The buckets round an amount only if its effect has one of these tags. If there are none, they always do.
        #[serde(default)]
        pub rounds_only: Vec<String>,
        /// Influences read from an actor's resources.
        #[serde(default)]
        pub resource_influence_bindings: Vec<ResourceBinding>,
        /// Influences read from an actor's stats.
        #[serde(default)]
        pub stat_influence_bindings: Vec<StatBinding>,
    }

    pub(crate) struct StageDefinition {
        pub stage_id: String,
        #[serde(default)]
        pub scope: StageScope,
    }

    /// One operation, applied for each influence that names the bucket; then bounds; then rounding.
    pub(crate) struct BucketDefinition {
        pub bucket_id: String,
        /// Required once the pipeline declares stages.
        pub stage_id: Option<String>,
        /// Buckets run in ascending order. No two may share one.
        #[serde(default)]
        pub order: i32,
        #[serde(default)]
        pub operation: Operation,
        /// For the `Formula` operation.
        pub formula: Option<String>,
        pub minimum: Option<Magnitude>,
        pub maximum: Option<Magnitude>,
        #[serde(default)]
        pub rounding: Rounding,
        #[serde(default)]
        pub midpoint_rounding: MidpointRounding,
        #[serde(default)]
        pub set_conflict: SetConflict,
    }

    /// Contributes `resource * scale + offset`.
    pub(crate) struct ResourceBinding {
        pub binding_id: String,
        pub channel: String,
        pub bucket: String,
        /// Higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// The calculation must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The calculation must carry none of these.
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

    /// Contributes `stat * scale + offset`.
    pub(crate) struct StatBinding {
        pub binding_id: String,
        pub channel: String,
        pub bucket: String,
        /// Higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// The calculation must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The calculation must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        #[serde(default)]
        pub scope: InfluenceScope,
        /// The entity's stats component: `stats` unless given.
        pub component_id: Option<String>,
        pub value_id: String,
        #[serde(default = "one::<Magnitude>")]
        pub scale: Magnitude,
        #[serde(default)]
        pub offset: Magnitude,
        #[serde(default)]
        pub missing_value: Missing,
    }

    /// Changes the bound resource by `contribution * scale + offset`, before the effect's own change.
    #[derive(Copy)]
    pub(crate) struct Settlement {
        /// `SUBTRACT` unless given.
        pub operation: Option<ResourceOperation>,
        #[serde(default)]
        pub field: ResourceField,
        /// Use what a capacity absorbed, not all that it offered.
        #[serde(default = "yes")]
        pub use_effective_value: bool,
        #[serde(default = "one::<Magnitude>")]
        pub scale: Magnitude,
        #[serde(default)]
        pub offset: Magnitude,
    }

    /// A number offered to a bucket of every calculation that passes the filters.
    pub(crate) struct InfluenceDefinition {
        /// Breaks ties in order, and names the influence in traces.
        pub influence_id: Option<String>,
        pub channel: String,
        pub bucket: String,
        /// Higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// The calculation must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The calculation must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Whether it applies to what the holder does, or to what is done to it.
        #[serde(default)]
        pub scope: InfluenceScope,
        /// Give this or `formula`.
        pub value: Option<Magnitude>,
        /// Its result is not multiplied by stacks.
        pub formula: Option<String>,
        /// Multiply `value` by the holder's stacks.
        #[serde(default = "yes")]
        pub per_stack: bool,
    }
}
