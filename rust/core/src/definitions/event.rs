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
    /// An event of your own, which effects raise and triggers react to.
    pub(crate) struct EventDefinition {
        /// The words that follow "Whenever" in generated text, such as `{name} scores`. `{name}` stands for its card.
        pub description: Option<String>,
        /// The numbers that it carries, each with its default. Triggers read them as `event.values.<name>`.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 16))]
        pub values: BTreeMap<String, Magnitude>,
    }
}

partial_definition! {
    pub(crate) struct RaiseEventEffect {
        /// The event to raise, from the kind `events`.
        pub event_id: Option<String>,
        /// Raises the event once for each of these cards, which triggers read as `event.card`.
        pub cards: Option<Box<CardQueryUse>>,
        /// Numbers or formulas, by name, that the event carries in place of its defaults.
        #[serde(default)]
        pub event_values: BTreeMap<String, NumberOrFormula>,
    }
}
