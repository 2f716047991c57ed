//! A run's course: what comes in which order.

use super::{FreeForm, definition};

definition! {
    /// One stop of a course, or one of a stop's `options`. With neither a fight nor an action, it is a way past.
    pub(crate) struct StopDefinition {
        /// By default, that of its encounter or action.
        pub display_name: Option<String>,
        /// The fight, which must be won.
        pub encounter_id: Option<String>,
        /// Instead of `encounterId`: the fight is one of these, at random.
        #[serde(default)]
        pub encounter_ids: Vec<String>,
        /// Instead of a fight: a `RUN` action, such as a rest or a shop.
        pub action_id: Option<String>,
        /// `RUN` actions that follow, one at a time, such as a fight's rewards.
        #[serde(default)]
        pub then: Vec<String>,
        /// Opens a preparation step at its end, which lasts until the player goes on.
        #[serde(default)]
        pub opens_preparation: bool,
        /// Instead of all but the name and `metadata`: the player takes one of these.
        #[serde(default)]
        pub options: Vec<StopDefinition>,
        pub metadata: FreeForm,
    }
}
