//! Deck composition: which of the cards that a player owns go into fights.

use super::{FreeForm, definition, keywords};

keywords! {
    /// When the deck may be edited. It can never be edited during a fight.
    #[derive(PartialOrd, Eq, Ord)]
    pub(crate) enum EditWindow {
        /// At any time between fights.
        OutsideCombat,
        /// Only during a preparation step, which the course or the game opens.
        Preparation,
    }

    /// Whether a saved run may move to changed content.
    pub(crate) enum RevisionMigration {
        /// A run may move to this revision if its whole selection is still valid.
        RebindCompatible,
    }
}

definition! {
    /// The rules by which the player builds a deck from the cards that it owns.
    pub(crate) struct DeckPolicyDefinition {
        /// The parts of the deck. There are 1 to 32, and their maxima add up to at most 512.
        pub groups: Vec<GroupDefinition>,
        pub edit_windows: Vec<EditWindow>,
        /// The most copies of one card in all groups together.
        #[schemars(range(min = 1))]
        pub max_copies: Option<u32>,
        /// The same for the cards with each of these tags, in place of `maxCopies`. The lowest that applies holds.
        #[serde(default)]
        pub max_copies_by_tag: std::collections::BTreeMap<String, u32>,
        /// Lets a saved run move to this revision of the content. Without it, the run keeps the content in its save.
        pub revision_migration: Option<RevisionMigration>,
    }

    /// One part of a deck, with a quota and a catalog of the cards that it takes. The catalog comes from exactly one of
    /// `cardIds`, `catalog` and `moduleIds`.
    pub(crate) struct GroupDefinition {
        pub group_id: String,
        pub display_name: Option<String>,
        /// The fewest cards that it must hold.
        #[schemars(range(max = 512))]
        pub minimum: u32,
        /// The most cards that it may hold.
        #[schemars(range(max = 512))]
        pub maximum: u32,
        /// Whether it may hold several copies of one card.
        pub allow_duplicate_definitions: bool,
        /// The cards that it takes, as a list.
        pub card_ids: Option<Vec<String>>,
        /// The modules that the player picks one of. The group takes the cards of that module.
        pub module_ids: Option<Vec<String>>,
        /// The cards that it takes, by their tags.
        pub catalog: Option<TagCatalog>,
        /// What it holds at first. Group by group, each id claims the oldest unused copy among the run's
        /// `startingCards`.
        pub starting_card_ids: Option<Vec<String>>,
        pub starting_module_id: Option<String>,
        /// Whether new cards join it. A card joins the first such group that takes it and has room. If the group has no
        /// starting list, the run's starting cards join it too.
        #[serde(default)]
        pub adds_gained_cards: bool,
        /// A card with one of these tags joins the group when it is gained. It can be destroyed, but not taken out or
        /// left out of a starting loadout.
        #[serde(default)]
        pub locked_tags: Vec<String>,
        /// Whether the minimum drops to what the group and the reserve can supply.
        #[serde(default)]
        pub waives_minimum: bool,
        /// Whether its cards are not dealt. They still count against `maxCopies`.
        #[serde(default)]
        pub is_sideboard: bool,
    }

    /// Every card that passes these filters.
    pub(crate) struct TagCatalog {
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    /// A set of cards, such as a school of magic, that the player can choose for a deck group.
    pub(crate) struct ModuleDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        pub description: Option<String>,
        /// The cards that the group takes while this module is chosen.
        pub card_ids: Vec<String>,
        /// What the group holds just after the module is chosen. They must meet the group's quota.
        pub starting_card_ids: Vec<String>,
        pub metadata: FreeForm,
    }
}
