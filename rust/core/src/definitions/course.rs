//! A run's course: what comes in which order.

use super::{FreeForm, definition};

definition! {
    /// One stop of a course, or one of a stop's `options`. An option with neither a fight nor an action lets the player
    /// walk on.
    pub(crate) struct StopDefinition {
        /// The name that players see. The default is the name of its encounter or action.
        pub display_name: Option<String>,
        /// A fight, which must be won.
        pub encounter_id: Option<String>,
        /// Several fights, in place of `encounterId`. One of them is rolled as the player enters.
        #[serde(default)]
        pub encounter_ids: Vec<String>,
        /// A `RUN` action in place of a fight, such as a rest or a shop. It has its usual cost.
        pub action_id: Option<String>,
        /// `RUN` actions that follow, such as a fight's rewards. Each takes an `advance` of its own.
        #[serde(default)]
        pub then: Vec<String>,
        /// Whether a preparation step opens at its end. The step lasts until the next `advance`.
        #[serde(default)]
        pub opens_preparation: bool,
        /// Makes the stop a fork, at which the player takes one of these. Such a stop has nothing else but a name and
        /// `metadata`.
        #[serde(default)]
        pub options: Vec<StopDefinition>,
        pub metadata: FreeForm,
    }
}
