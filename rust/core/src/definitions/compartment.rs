//! Compartments, which lend components and tags to the cards in them.

use std::collections::BTreeMap;

use super::definition;

definition! {
    /// Lets the player place cards in compartments between fights. A mode names it as its `deckCompartmentPolicyId`.
    pub(crate) struct CompartmentPolicyDefinition {
        /// Whether cards can be placed only during a preparation step.
        #[serde(default)]
        pub preparation_only: bool,
    }

    /// The compartments of a character.
    pub(crate) struct CompartmentProfileDefinition {
        pub compartments: Vec<CompartmentDefinition>,
    }

    /// A place that lends components and tags to the cards that are put in it.
    pub(crate) struct CompartmentDefinition {
        pub compartment_id: String,
        pub display_name: Option<String>,
        /// How many cards it holds.
        #[schemars(range(max = 256))]
        pub capacity: u32,
        #[serde(default)]
        pub grants: Vec<GrantDefinition>,
        /// Tags that a card has while it is here.
        #[serde(default)]
        pub granted_tags: Vec<String>,
        /// A card must have all of these tags to be placed here.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// A card with any of these tags cannot be placed here.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    /// A bundle of components that a compartment lends to its cards.
    pub(crate) struct GrantDefinition {
        /// The grant's name, which is also the namespace of the bundle's members.
        pub grant_id: String,
        pub bundle_id: String,
        /// Grants with a lower priority come first. All of them come after the card's own components.
        #[serde(default)]
        pub priority: i32,
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    /// Gives the entity deck compartments.
    pub(crate) struct CompartmentsComponent {
        pub component_id: Option<String>,
        pub profile_id: String,
    }
}
