//! Card transformations: upgrades with their patches and rules, and bundles of components.

use std::collections::BTreeMap;

use super::{
    AttributeOperation, CardComponent, ContinuationDefinition, EffectType, FreeForm, Parameter, definition, keywords,
    one,
};
use crate::Magnitude;

/// In a rule's `effectBindings`, the effect that the rule matched.
pub(crate) const ANCHOR: &str = "$anchor";

keywords! {
    #[derive(Default)]
    pub(crate) enum UpgradeCategory {
        #[default]
        Base,
        Affinity,
        Behavior,
    }

    #[derive(Default)]
    pub(crate) enum EffectAttribute {
        #[default]
        FlatValue,
        Chance,
        Repeat,
        StatusStacks,
        StatusDuration,
        ModifierStacks,
        ModifierDuration,
        CardCount,
    }

    pub(crate) enum TargetingAttribute {
        MinimumTargets,
        MaximumTargets,
    }

    #[derive(Default)]
    pub(crate) enum PartOperation {
        #[default]
        Add,
        Remove,
        Replace,
    }

    /// What a rule makes of its bundle's effects.
    #[derive(Default)]
    pub(crate) enum CompositionScope {
        /// Children of each anchor.
        #[default]
        AfterImpact,
        /// Children that run before each anchor's impact.
        BeforeImpact,
        /// Children that run once for each repeat of the anchor, however many targets it has.
        OncePerProc,
        /// The card's first effects.
        BeforeSequence,
        /// The card's last effects.
        AfterSequence,
    }
}

#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Patch {
    EffectNumeric(EffectPatch),
    EffectParameterNumeric(ParameterPatch),
    CostAmount(CostPatch),
    InfluenceNumeric(InfluencePatch),
    TargetingNumeric(TargetingPatch),
    EffectContinuation(ContinuationPatch),
    Disposition(DispositionPatch),
    Tags(TagsPatch),
    Component(ComponentPatch),
    Bundle(BundlePatch),
}

/// Declares the patches that change one number of one component.
macro_rules! numeric_patches {
    ($($(#[$doc:meta])* $name:ident { $($fields:tt)* })*) => {
        definition! {$(
            $(#[$doc])*
            pub(crate) struct $name {
                /// A `componentId` or an `effectId`. Unless given, the first part of the card that has this number.
                pub component_id: Option<String>,
                #[serde(default)]
                pub operation: AttributeOperation,
                pub value: Magnitude,
                $($fields)*
            }
        )*}
    };
}

numeric_patches! {
    /// Changes a literal number of an effect.
    EffectPatch {
        #[serde(default)]
        pub attribute: EffectAttribute,
    }

    /// Changes the `flatValue` of an effect's parameter.
    ParameterPatch {
        pub parameter: Parameter,
    }

    /// Changes a usual cost.
    CostPatch {
        /// The mode's cost resource unless given.
        pub resource_id: Option<String>,
    }

    /// Changes the `value` of an influence.
    InfluencePatch {}

    /// Changes how many targets are chosen.
    TargetingPatch {
        pub attribute: TargetingAttribute,
    }
}

definition! {
    /// A change to one card instance.
    pub(crate) struct UpgradeDefinition {
        pub display_name: Option<String>,
        /// What it does, for a menu of upgrades.
        pub description: Option<String>,
        /// Follows the card's name, such as `+`.
        pub name_suffix: Option<String>,
        /// Replaces the card's `description`. Without it, added effects are told of after the card's own text.
        pub card_description: Option<String>,
        #[serde(default)]
        pub category: UpgradeCategory,
        /// One of the card's `transformationSlots`, in which it takes a place.
        pub slot_id: Option<String>,
        /// How often one card can have it.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 1024))]
        pub max_applications: u32,
        /// The cards that can take it: any if empty.
        #[serde(default)]
        pub card_definition_ids: Vec<String>,
        /// What the card must be like before it.
        #[serde(default)]
        pub requirements: CardRequirements,
        /// Sets these values of the card.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// Applied in this order.
        #[serde(default)]
        pub patches: Vec<Patch>,
        /// Applied after the patches of all the card's upgrades.
        #[serde(default)]
        pub composition_rules: Vec<CompositionRule>,
        pub metadata: FreeForm,
    }

    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct CardRequirements {
        pub required_tags: Vec<String>,
        pub excluded_tags: Vec<String>,
        /// A component's `capabilityIds`, or `effect.<TYPE>` for the type of a root effect.
        pub required_capabilities: Vec<String>,
        pub excluded_capabilities: Vec<String>,
    }

    /// Room on a card for the upgrades that name it.
    pub(crate) struct SlotDefinition {
        pub slot_id: String,
        #[serde(default = "one::<u32>")]
        pub capacity: u32,
        /// Any if empty.
        #[serde(default)]
        pub allowed_categories: Vec<UpgradeCategory>,
    }

    /// Gives an effect overflow, or takes it away.
    pub(crate) struct ContinuationPatch {
        /// Unless given, the first effect with an `Amount` parameter.
        pub component_id: Option<String>,
        pub continuation: Option<ContinuationDefinition>,
    }

    /// Changes where the card goes once played.
    pub(crate) struct DispositionPatch {
        /// Unless given, the card's disposition, whether or not it is written.
        pub component_id: Option<String>,
        pub card_zone_resolution_flow_id: String,
    }

    pub(crate) struct TagsPatch {
        /// The card must lack these.
        #[serde(default)]
        pub add: Vec<String>,
        /// The card must have these.
        #[serde(default)]
        pub remove: Vec<String>,
    }

    pub(crate) struct ComponentPatch {
        #[serde(default)]
        pub operation: PartOperation,
        /// That of `component` unless given.
        pub component_id: Option<String>,
        pub component: Option<CardComponent>,
    }

    pub(crate) struct BundlePatch {
        #[serde(default)]
        pub operation: PartOperation,
        pub namespace: String,
        pub bundle_id: Option<String>,
        /// For each of the bundle's `effectComponentParameters`, an effect of the card.
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    /// Adds a bundle's effects around the root effects that `selector` matches, which are its anchors.
    pub(crate) struct CompositionRule {
        pub rule_id: String,
        /// Within an upgrade, lower priorities apply first.
        #[serde(default)]
        pub priority: i32,
        /// The rule's id unless given.
        pub namespace: Option<String>,
        pub bundle_id: String,
        #[serde(default)]
        pub scope: CompositionScope,
        /// What the card must be like after all patches.
        #[serde(default)]
        pub when: CardRequirements,
        #[serde(default)]
        pub selector: AnchorSelector,
        /// For each of the bundle's `effectComponentParameters`, `$anchor` or an effect of the card.
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    /// An anchor must pass every list that is given.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct AnchorSelector {
        pub effect_types: Vec<EffectType>,
        pub component_ids: Vec<String>,
        pub required_effect_tags: Vec<String>,
    }

    /// Components that cards, upgrades and compartments use under a namespace.
    pub(crate) struct BundleDefinition {
        pub components: Vec<CardComponent>,
        /// Effects of the card that payload bindings name as `$name`.
        #[serde(default)]
        pub effect_component_parameters: Vec<String>,
    }

    pub(crate) struct BundleUse {
        pub bundle_id: String,
        /// Its members become `<namespace>.<id>`, and their outputs `<namespace>__<id>`. The bundle's id unless given.
        pub namespace: Option<String>,
        /// For each of the bundle's `effectComponentParameters`, an effect of the card.
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }
}

/// Where an effect of a card variant came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// Where it was written.
    pub place: String,
    pub namespace: Option<String>,
    /// The card's written description does not cover it, so a sentence is generated for it.
    pub is_undescribed: bool,
}
