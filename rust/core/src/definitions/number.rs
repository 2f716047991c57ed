//! The numbers of an effect that go through a pipeline, and its rolls.

use std::collections::BTreeMap;

use super::{definition, keywords};
use crate::Magnitude;
use crate::calculation::{Allocation, Conversion};

keywords! {
    /// In the order in which they are calculated.
    #[derive(PartialOrd, Eq, Ord)]
    pub(crate) enum Parameter {
        Amount,
        StatusStacks,
        StatusDuration,
        ModifierStacks,
        ModifierDuration,
        CardCount,
    }

    #[derive(Default)]
    pub(crate) enum DistributionScope {
        /// Among this effect's repeats.
        #[default]
        Sequence,
        /// Among the parent's repeats.
        ParentSequence,
    }

    /// How often a random input is rolled.
    #[derive(Default)]
    pub(crate) enum RollScope {
        /// Once in the action.
        #[default]
        Action,
        /// Once for each repeat of the parent; for a root effect, of itself.
        ParentProc,
        /// For each impact.
        Impact,
    }

    /// What a probability that several impacts share may read.
    #[derive(Default)]
    pub(crate) enum SharedContext {
        #[default]
        SourceOnly,
        /// Also the target of the first impact that needs it.
        FirstEligibleImpact,
    }
}

definition! {
    pub(crate) struct ParameterDefinition {
        pub parameter: Parameter,
        /// The base is this plus `formulaValue`.
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        /// Instead of a base: `payload.<id>` in a trigger, or `condensation.<id>` in a recipe.
        pub input_quantity_id: Option<String>,
        pub channel: String,
        /// Must be the pipeline's unit.
        pub unit_id: String,
        /// Needed when several enabled pipelines have the channel, and with `distribution`.
        pub pipeline_id: Option<String>,
        /// The stages to run: all if empty.
        #[serde(default)]
        pub stage_ids: Vec<String>,
        /// Counts and durations need `requireInteger`.
        #[serde(default)]
        pub conversion: Conversion,
        /// Calculate without settling: block lessens the amount but is not used up.
        #[serde(default)]
        pub capture_only: bool,
        /// For stacks or a card count: a result of zero skips the effect, instead of failing.
        #[serde(default)]
        pub skip_at_zero: bool,
        /// Divides one budget among the repeats.
        pub distribution: Option<Distribution>,
    }

    pub(crate) struct Distribution {
        #[serde(default)]
        pub scope: DistributionScope,
        /// The pipeline's first stages, run once on the whole budget. `stageIds` names the rest.
        pub source_stage_ids: Vec<String>,
        #[serde(default)]
        pub allocation: Allocation,
    }

    pub(crate) struct RandomInput {
        /// 1 to 64 letters, digits and underscores.
        pub input_id: String,
        #[serde(default)]
        pub scope: RollScope,
        /// Inputs in one group share a roll.
        pub group_id: Option<String>,
        /// Give this or `probability`. With neither, the roll succeeds.
        #[schemars(range(min = 0, max = 1))]
        pub chance: Option<Magnitude>,
        /// A calculated chance.
        pub probability: Option<Probability>,
    }

    pub(crate) struct Probability {
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        pub channel: String,
        pub pipeline_id: Option<String>,
        /// Must be `probability`.
        pub unit_id: Option<String>,
        #[serde(default)]
        pub stage_ids: Vec<String>,
        #[serde(default)]
        pub conversion: Conversion,
        #[serde(default)]
        pub shared_context_capture: SharedContext,
        /// Up to eight `Amount` parameters, calculated first and read as `captures.<id>`.
        #[serde(default)]
        pub captures: BTreeMap<String, ParameterDefinition>,
    }
}
