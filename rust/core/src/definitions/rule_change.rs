//! The numbers that a game's rules rest on, and the changes that statuses, relics and cards make to them.

use std::collections::BTreeMap;

use super::{NumberOrFormula, Subject, definition};
use crate::Magnitude;

/// A number that formulas read as `<actor>.rules.<id>`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum NamedRule {
    Value(Magnitude),
    Described(DescribedRule),
}

impl NamedRule {
    pub(crate) fn value(&self) -> Magnitude {
        let (Self::Value(value) | Self::Described(DescribedRule { value, .. })) = self;
        *value
    }
}

/// By the rule's name: an entry of the kind `rules`, `x`, `shows_intent`, or one of `capacity`, `shows_contents`,
/// `shows_order`, `count`, `choices`, `price`, `influence` and `constraint` with a dot and an id.
pub(crate) type RuleChanges = BTreeMap<String, RuleChangeDefinition>;

definition! {
    pub(crate) struct DescribedRule {
        /// What it is while nothing changes it.
        pub value: Magnitude,
pub display_name: Option<String>,
/// A change to the player's rule, in generated text. `{change}` stands for "2 more", "2 fewer" or "2".
pub description: Option<String>,
    }

    /// All additions apply first, and then all multiplications. A `set` overrides both, and of several the least holds.
    pub(crate) struct RuleChangeDefinition {
        /// A number counts once for each stack, and a formula as it is.
        pub add: Option<NumberOrFormula>,
        /// A factor for the rule's value.
        pub multiply: Option<NumberOrFormula>,
        /// The value that the rule has instead.
        pub set: Option<NumberOrFormula>,
        /// Whose rule it changes: the bearer's unless given.
        #[serde(default)]
        pub subject: Subject,
        /// A formula. It holds above zero.
        pub condition: Option<String>,
        /// For `x`, `count`, `influence` and `constraint`: the card, action or effect must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// On a card: where that must lie. The zones that cards are played from, if empty.
        #[serde(default)]
        pub zone_ids: Vec<String>,
    }
}
