//! The effects that change a number of their target: a resource or a stat.

use crate::Magnitude;
use crate::definitions::{AttributeMutation, ContinuationDefinition, keywords, partial_definition};

keywords! {
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default, Eq, Hash)]
    pub(crate) enum ResourceOperation {
        #[default]
        Add,
        Subtract,
        Set,
    }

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
        /// The base amount is this plus `formulaValue`.
        pub flat_value: Option<Magnitude>,
        pub formula_value: Option<String>,
        /// `effect_amount` unless given.
        pub calculation_channel: Option<String>,
        /// Needed when several enabled pipelines have the channel.
        pub calculation_pipeline_id: Option<String>,
        /// The mode's target resource unless given.
        pub target_resource: Option<String>,
        pub resource_field: Option<ResourceField>,
        /// For `MODIFY_RESOURCE`: `ADD` unless given.
        pub operation: Option<ResourceOperation>,
        /// Needs an `Amount` parameter and one target.
        pub continuation: Option<Box<ContinuationDefinition>>,
    }

    pub(crate) struct ModifyAttributeEffect {
        /// The stat, and what the effect's `Amount` parameter does to it.
        pub attribute_mutation: Option<Box<AttributeMutation>>,
    }
}
