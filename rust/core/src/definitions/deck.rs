//! Deck composition: which of the cards that a player owns go into fights.

use super::{FreeForm, definition, keywords};

keywords! {
    /// When the deck may be edited. Neither is open during an encounter.
    #[derive(PartialOrd, Eq, Ord)]
    pub(crate) enum EditWindow {
        OutsideCombat,
        /// Only in a preparation step, which the game opens and closes.
        Preparation,
    }

    pub(crate) enum RevisionMigration {
        /// A run may move to this revision if its whole selection is still valid.
        RebindCompatible,
    }
}

definition! {
    pub(crate) struct DeckPolicyDefinition {
        /// 1 to 32, whose maxima total at most 512.
        pub groups: Vec<GroupDefinition>,
        pub edit_windows: Vec<EditWindow>,
        /// Without it, a run under this policy stays with its revision.
        pub revision_migration: Option<RevisionMigration>,
    }

    /// Takes its catalog from exactly one of `cardIds`, `moduleIds` and `catalog`.
    pub(crate) struct GroupDefinition {
        pub group_id: String,
        pub display_name: Option<String>,
        #[schemars(range(max = 512))]
        pub minimum: u32,
        #[schemars(range(max = 512))]
        pub maximum: u32,
        /// Whether it may hold several copies of one card.
        pub allow_duplicate_definitions: bool,
        pub card_ids: Option<Vec<String>>,
        /// The player picks one of these modules, and its cards are the catalog.
        pub module_ids: Option<Vec<String>>,
        /// Every card with these tags.
        pub catalog: Option<TagCatalog>,
        /// Each claims the oldest unused copy among the run's `startingCards`.
        pub starting_card_ids: Option<Vec<String>>,
        pub starting_module_id: Option<String>,
        /// Cards that the player gains join it while it has room; without a starting list, so do the starting cards.
        #[serde(default)]
        pub adds_gained_cards: bool,
        /// A card with one of these cannot be taken out.
        #[serde(default)]
        pub locked_tags: Vec<String>,
        /// The minimum drops to what the owned cards can meet.
        #[serde(default)]
        pub waives_minimum: bool,
    }

    pub(crate) struct TagCatalog {
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
    }

    pub(crate) struct ModuleDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        pub description: Option<String>,
        pub card_ids: Vec<String>,
        /// What the group holds when the module is chosen.
        pub starting_card_ids: Vec<String>,
        pub metadata: FreeForm,
    }
}
