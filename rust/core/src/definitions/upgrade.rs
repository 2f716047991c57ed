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
    /// The sort of an upgrade. A slot can be limited to some sorts.
    #[derive(Default)]
    pub(crate) enum UpgradeCategory {
        #[default]
        Base,
        Affinity,
        Behavior,
    }

    /// Which number of an effect a patch changes.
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

    /// Which limit on the targets a patch changes.
    pub(crate) enum TargetingAttribute {
        MinimumTargets,
        MaximumTargets,
    }

    /// Whether the part is added, removed or replaced.
    #[derive(Default)]
    pub(crate) enum PartOperation {
        #[default]
        Add,
        Remove,
        Replace,
    }

    /// When the bundle's effects run.
    #[derive(Default)]
    pub(crate) enum CompositionScope {
        /// They run after each impact of each anchor, as its children.
        #[default]
        AfterImpact,
        /// They run before each impact of each anchor, as its children.
        BeforeImpact,
        /// They run once for each repeat of an anchor, however many targets it has.
        OncePerProc,
        /// They run once, as the card's first effects.
        BeforeSequence,
        /// They run once, as the card's last effects.
        AfterSequence,
    }
}

/// One edit that an upgrade makes to a card. Its `type` decides which other fields it has.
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
                /// The `componentId` or `effectId` of the part to change. The default is the first part that fits.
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
    /// Changes a literal number of an effect. It is refused if a parameter calculates that number.
    EffectPatch {
        #[serde(default)]
        pub attribute: EffectAttribute,
    }

    /// Changes the `flatValue` of an effect's parameter. It is refused if the parameter has an input.
    ParameterPatch {
        pub parameter: Parameter,
    }

    /// Changes the card's usual cost. Exactly one of its costs must be in the resource.
    CostPatch {
        /// The resource that the cost is paid in. The default is the mode's cost resource.
        pub resource_id: Option<String>,
    }

    /// Changes an influence that has a literal `value`.
    InfluencePatch {}

    /// Changes how many targets are chosen.
    TargetingPatch {
        pub attribute: TargetingAttribute,
    }
}

definition! {
    /// A change to one copy of a card.
    pub(crate) struct UpgradeDefinition {
        pub display_name: Option<String>,
        /// What it does, for a menu of upgrades.
        pub description: Option<String>,
        /// Text that follows the card's name, such as `+`.
        pub name_suffix: Option<String>,
        /// Replaces the card's `description`. Without it, the effects that it adds are described after the card's own
        /// text.
        pub card_description: Option<String>,
        #[serde(default)]
        pub category: UpgradeCategory,
        /// The one of the card's `transformationSlots` in which it takes a place.
        pub slot_id: Option<String>,
        /// How often one card can have it.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 1024))]
        pub max_applications: u32,
        /// The cards that can take it, or any if it is empty. A listed card that cannot take it is an error, unless the
        /// upgrade requires a tag or a capability.
        #[serde(default)]
        pub card_definition_ids: Vec<String>,
        /// What the card must be like before it is upgraded.
        #[serde(default)]
        pub requirements: CardRequirements,
        /// The card's new cost.
        #[schemars(range(min = 0))]
        pub cost: Option<Magnitude>,
        /// New numbers for these `values` of the card.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// Edits to the card, which apply in this order.
        #[serde(default)]
        pub patches: Vec<Patch>,
        /// Rules that add effects around the card's own. They apply after the patches of all the card's upgrades.
        #[serde(default)]
        pub composition_rules: Vec<CompositionRule>,
        pub metadata: FreeForm,
    }

    /// A test of a card. It sees the card's own tags and those of earlier upgrades, but not those from `MODIFY_CARD` or
    /// a compartment.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct CardRequirements {
        pub required_tags: Vec<String>,
        pub excluded_tags: Vec<String>,
        /// The card must have all of these. A capability is one of a component's `capabilityIds`, or the type of a root
        /// effect, as in `effect.DAMAGE`.
        pub required_capabilities: Vec<String>,
        pub excluded_capabilities: Vec<String>,
    }

    /// Room on a card for the upgrades that name it.
    pub(crate) struct SlotDefinition {
        pub slot_id: String,
        /// How many upgrades it holds.
        #[serde(default = "one::<u32>")]
        pub capacity: u32,
        /// The sorts of upgrade that it takes, or any if it is empty.
        #[serde(default)]
        pub allowed_categories: Vec<UpgradeCategory>,
    }

    /// Gives an effect overflow, or takes it away.
    pub(crate) struct ContinuationPatch {
        /// The effect to change. The default is the first that has an `Amount` parameter.
        pub component_id: Option<String>,
        /// The effect's new overflow. Null takes it away.
        pub continuation: Option<ContinuationDefinition>,
    }

    /// Changes where the card goes once played.
    pub(crate) struct DispositionPatch {
        /// The component to change. The default is the card's disposition, whether or not it is written out.
        pub component_id: Option<String>,
        pub card_zone_resolution_flow_id: String,
    }

    /// Changes the card's tags.
    pub(crate) struct TagsPatch {
        /// The tags to add. The card must not have them yet.
        #[serde(default)]
        pub add: Vec<String>,
        /// The tags to remove. The card must have them.
        #[serde(default)]
        pub remove: Vec<String>,
    }

    /// Adds, removes or replaces one component.
    pub(crate) struct ComponentPatch {
        #[serde(default)]
        pub operation: PartOperation,
        /// The component's id. The default is the `componentId` within `component`.
        pub component_id: Option<String>,
        pub component: Option<CardComponent>,
    }

    /// Adds, removes or replaces a bundle of components.
    pub(crate) struct BundlePatch {
        #[serde(default)]
        pub operation: PartOperation,
        pub namespace: String,
        pub bundle_id: Option<String>,
        /// For each of the bundle's `effectComponentParameters`, an effect of the card.
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    /// Adds a bundle's effects around those root effects of the card that `selector` matches, which are called its
    /// anchors.
    pub(crate) struct CompositionRule {
        pub rule_id: String,
        /// Within an upgrade, rules with a lower priority apply first.
        #[serde(default)]
        pub priority: i32,
        /// Goes before the ids of the bundle's members, to keep them apart. The default is the rule's id.
        pub namespace: Option<String>,
        pub bundle_id: String,
        #[serde(default)]
        pub scope: CompositionScope,
        /// What the card must be like, after all patches, for the rule to apply.
        #[serde(default)]
        pub when: CardRequirements,
        #[serde(default)]
        pub selector: AnchorSelector,
        /// For each of the bundle's `effectComponentParameters`, `$anchor` or an effect of the card.
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    /// Which effects of the card are anchors. An anchor must pass every list that is given.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct AnchorSelector {
        pub effect_types: Vec<EffectType>,
        pub component_ids: Vec<String>,
        pub required_effect_tags: Vec<String>,
    }

    /// Components that several cards, upgrades or compartments can share.
    pub(crate) struct BundleDefinition {
        /// Its components, of which there are up to 64.
        pub components: Vec<CardComponent>,
        /// Names for effects of the card, which its payload bindings write as `$name`. Each use of the bundle says
        /// which effects they are, in `effectBindings`.
        #[serde(default)]
        pub effect_component_parameters: Vec<String>,
    }

    /// A bundle whose components the card takes.
    pub(crate) struct BundleUse {
        pub bundle_id: String,
        /// Its members become `<namespace>.<id>`, and their outputs `<namespace>__<id>`. The default is the bundle's
        /// id.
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
