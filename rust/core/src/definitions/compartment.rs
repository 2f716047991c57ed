//! Compartments, which lend components and tags to the cards in them.

use std::collections::BTreeMap;

use super::definition;

definition! {
    /// Lets the player put cards into its compartments, between encounters.
    pub(crate) struct CompartmentPolicyDefinition {
        /// Only in a preparation step.
        #[serde(default)]
        pub preparation_only: bool,
    }

    /// The compartments of a character.
    pub(crate) struct CompartmentProfileDefinition {
        pub compartments: Vec<CompartmentDefinition>,
    }

    /// It lends components and tags to the cards that are placed in it.
    pub(crate) struct CompartmentDefinition {
        pub compartment_id: String,
        pub display_name: Option<String>,
        #[schemars(range(max = 256))]
        pub capacity: u32,
        #[serde(default)]
        pub grants: Vec<GrantDefinition>,
        #[serde(default)]
        pub granted_tags: Vec<String>,
        /// A card must have these to be placed in it.
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    pub(crate) struct GrantDefinition {
        /// Also the namespace of the bundle's members.
        pub grant_id: String,
        pub bundle_id: String,
        /// Lower priorities come first, all after the card's own components.
        #[serde(default)]
        pub priority: i32,
        #[serde(default)]
        pub effect_bindings: BTreeMap<String, String>,
    }

    pub(crate) struct CompartmentsComponent {
        pub component_id: Option<String>,
        pub profile_id: String,
    }
}
