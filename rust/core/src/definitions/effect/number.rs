//! The effects that change a number of their target: a resource or a stat.

use crate::Magnitude;
use crate::definitions::{AttributeMutation, ContinuationDefinition, keywords, partial_definition};

keywords! {
    /// Whether the amount is added to the resource, is subtracted from it or replaces it.
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default, Eq, Hash)]
    pub(crate) enum ResourceOperation {
        #[default]
        Add,
        Subtract,
        Set,
    }

    /// Which of a resource's numbers is meant: its current value, or one of its bounds.
    #[derive(Default, Eq, Hash)]
    pub(crate) enum ResourceField {
        #[default]
        Current,
        Minimum,
        Maximum,
    }
}

partial_definition! {
    pub(crate) struct ResourceEffect {
        /// The fixed part of the base amount.
        pub flat_value: Option<Magnitude>,
        /// A formula whose value is added to the base amount.
        pub formula_value: Option<String>,
        /// The channel of the pipeline that calculates the amount. The default is `effect_amount`.
        pub calculation_channel: Option<String>,
        /// The pipeline to use. It is needed only when several enabled pipelines have the channel.
        pub calculation_pipeline_id: Option<String>,
        /// The resource to change. The default is the mode's target resource, which in `standard` is `health`.
        pub target_resource: Option<String>,
        /// Whether it changes the current value, which is the default, or a bound.
        pub resource_field: Option<ResourceField>,
        /// For `MODIFY_RESOURCE`: how the amount changes the resource. The default is `ADD`.
        pub operation: Option<ResourceOperation>,
        /// Passes what is left of a killing blow on to another enemy. The effect needs an `Amount` parameter and one
        /// target.
        pub continuation: Option<Box<ContinuationDefinition>>,
    }

    pub(crate) struct ModifyAttributeEffect {
        /// The stat, and what the effect's `Amount` parameter does to it.
        pub attribute_mutation: Option<Box<AttributeMutation>>,
    }
}
