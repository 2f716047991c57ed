//! The numbers of an effect that go through a pipeline, and its rolls.

use std::collections::BTreeMap;

use super::{definition, keywords};
use crate::Magnitude;
use crate::calculation::{Allocation, Conversion};

keywords! {
    /// Which number of an effect is meant. The numbers are calculated in this order.
    #[derive(PartialOrd, Eq, Ord)]
    pub(crate) enum Parameter {
        Amount,
        StatusStacks,
        StatusDuration,
        ModifierStacks,
        ModifierDuration,
        CardCount,
    }

    /// Whose repeats share the budget.
    #[derive(Default)]
    pub(crate) enum DistributionScope {
        /// The effect's own repeats share it.
        #[default]
        Sequence,
        /// A child that does not repeat takes one share for each repeat of its parent. The budget is calculated on the
        /// state in which the parent began.
        ParentSequence,
    }

    /// How often a random input is rolled.
    #[derive(Default)]
    pub(crate) enum RollScope {
        /// It is rolled once in the action.
        #[default]
        Action,
        /// It is rolled once for each repeat of the parent or, if there is no parent, of the effect itself.
        ParentProc,
        /// It is rolled for each impact.
        Impact,
    }

    /// What a probability may read when several impacts share its roll.
    #[derive(Default)]
    pub(crate) enum SharedContext {
        /// It may read the effect's source, but no target.
        #[default]
        SourceOnly,
        /// It may also read the target of the first impact that needs it.
        FirstEligibleImpact,
    }
}

definition! {
    /// One number of an effect, which a pipeline calculates.
    pub(crate) struct ParameterDefinition {
        /// Which of the effect's numbers this is.
        pub parameter: Parameter,
        /// The fixed part of the base amount.
        pub flat_value: Option<Magnitude>,
        /// A formula whose value is added to the base amount.
        pub formula_value: Option<String>,
        /// Takes the base from stored stacks instead: `payload.<id>` in a trigger, or `condensation.<id>` in a recipe.
        pub input_quantity_id: Option<String>,
        pub channel: String,
        /// The number's unit, which must be that of the pipeline.
        pub unit_id: String,
        /// The pipeline to use. It is needed with `distribution`, and when several enabled pipelines have the channel.
        pub pipeline_id: Option<String>,
        /// The stages of the pipeline to run. If it is empty, all of them run.
        #[serde(default)]
        pub stage_ids: Vec<String>,
        /// How the result is clamped, rounded and checked. Counts and durations need `requireInteger`. A failed check
        /// fails the action.
        #[serde(default)]
        pub conversion: Conversion,
        /// Whether it is calculated without settlements, so that block lessens the amount but is not used up.
        #[serde(default)]
        pub capture_only: bool,
        /// For stacks or a card count: whether a result of zero skips the effect. If not, zero fails the action.
        #[serde(default)]
        pub skip_at_zero: bool,
        /// Divides one total among the repeats, in place of calculating each anew.
        pub distribution: Option<Distribution>,
    }

    /// How one total, the budget, is divided among an effect's repeats.
    pub(crate) struct Distribution {
        #[serde(default)]
        pub scope: DistributionScope,
        /// The pipeline's first stages, which run once on the whole budget. None may have the scope `Target`. The
        /// parameter's `stageIds` names all the others.
        pub source_stage_ids: Vec<String>,
        #[serde(default)]
        pub allocation: Allocation,
    }

    /// A roll that the effect's numbers can read, such as a critical hit.
    pub(crate) struct RandomInput {
        /// The name by which formulas read it, as `rolls.<inputId>`. It has 1 to 64 letters, digits and underscores.
        pub input_id: String,
        #[serde(default)]
        pub scope: RollScope,
        /// Inputs with the same group share one roll, and must be defined alike. The scope `Impact` cannot have a
        /// group.
        pub group_id: Option<String>,
        /// The probability of success. Give either this or `probability`; with neither, the roll always succeeds.
        #[schemars(range(min = 0, max = 1))]
        pub chance: Option<Magnitude>,
        /// A probability that a pipeline calculates.
        pub probability: Option<Probability>,
    }

    /// A probability that a pipeline calculates, with no settlement or capacity. A result outside 0 to 1 fails the
    /// action.
    pub(crate) struct Probability {
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        pub channel: String,
        pub pipeline_id: Option<String>,
        /// The unit, which can only be `probability`.
        pub unit_id: Option<String>,
        #[serde(default)]
        pub stage_ids: Vec<String>,
        #[serde(default)]
        pub conversion: Conversion,
        #[serde(default)]
        pub shared_context_capture: SharedContext,
        /// Up to 8 `Amount` parameters by id. They are calculated first, and formulas read them as `captures.<id>`.
        #[serde(default)]
        pub captures: BTreeMap<String, ParameterDefinition>,
    }
}
