//! What a profile counts and unlocks across runs.

use super::{FreeForm, definition, keywords};

keywords! {
    /// How a statistic combines its runs.
    #[derive(Default)]
    pub(crate) enum Combine {
        /// It is their total.
        #[default]
        Sum,
        /// It is the greatest of them.
        Best,
    }
}

definition! {
    /// A number that a profile keeps across runs.
    pub(crate) struct StatisticDefinition {
        pub display_name: Option<String>,
        /// What one run counts for: a formula about the player as the run ends.
        pub value: String,
        #[serde(default)]
        pub combine: Combine,
        /// Only these runs count. By default, all do.
        #[serde(default)]
        pub run_ids: Vec<String>,
    }

    /// Something to earn. What it names is locked until then. One that names nothing is an achievement.
    pub(crate) struct UnlockDefinition {
        pub display_name: Option<String>,
        /// How to earn it, for the player.
        pub description: Option<String>,
        /// A formula that is tested as each run ends. It reads the player, and also `profile.runs`, `profile.wins` and
        /// `profile.<statistic>`, which already include that run.
        pub condition: String,
        /// Cards that no reward pool gives until then.
        #[serde(default)]
        pub card_ids: Vec<String>,
        /// Relics that no reward pool gives until then.
        #[serde(default)]
        pub relic_ids: Vec<String>,
        /// Runs, such as another character's, that cannot be chosen until then.
        #[serde(default)]
        pub run_ids: Vec<String>,
        pub metadata: FreeForm,
    }
}
