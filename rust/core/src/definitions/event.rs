//! Content's own events.

use std::collections::BTreeMap;

use super::{CardQueryUse, NumberOrFormula, On, definition, partial_definition};
use crate::Magnitude;

/// One of the engine's events, or the id of one in the kind `events`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum EventUse {
    Engine(On),
    Own(String),
}

impl EventUse {
    pub(crate) fn kind(&self) -> On {
        match self {
            Self::Engine(event) => *event,
            Self::Own(_) => On::Own,
        }
    }
}

definition! {
    /// An event that effects raise, and that triggers react `on`.
    pub(crate) struct EventDefinition {
        /// What follows "Whenever" in generated text, with `{name}` for its card: `{name} scores`.
        pub description: Option<String>,
        /// The numbers that it carries, each with its default. Triggers read them as `event.values.<name>`.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 16))]
        pub values: BTreeMap<String, Magnitude>,
    }
}

partial_definition! {
    pub(crate) struct RaiseEventEffect {
        /// An entry of the kind `events`.
        pub event_id: Option<String>,
        /// The event is raised once for each of these cards.
        pub cards: Option<Box<CardQueryUse>>,
        /// By name: what the event carries instead of its defaults.
        #[serde(default)]
        pub event_values: BTreeMap<String, NumberOrFormula>,
    }
}
