//! The numbers that a game's rules rest on, and the changes that statuses, relics and cards make to them.

use std::collections::BTreeMap;

use super::{NumberOrFormula, Subject, definition};
use crate::Magnitude;

/// A number that the game's rules rest on, which statuses, relics and cards can change. Formulas read it as
/// `<actor>.rules.<id>`.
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
    /// A rule with words for generated text.
    pub(crate) struct DescribedRule {
        /// The rule's value while nothing changes it.
        pub value: Magnitude,
        pub display_name: Option<String>,
        /// How generated text tells of a change to the player's rule. `{change}` stands for "2 more", "2 fewer" or "2".
        pub description: Option<String>,
    }

    /// A change to one rule. All additions apply first, and then all multiplications. A `set` overrides both, and the
    /// lowest `set` wins.
    pub(crate) struct RuleChangeDefinition {
        /// What to add. A number counts once for each stack, and a formula counts once.
        pub add: Option<NumberOrFormula>,
        /// A factor for the rule's value.
        pub multiply: Option<NumberOrFormula>,
        /// The value that the rule has instead.
        pub set: Option<NumberOrFormula>,
        /// Whose rule it changes, as seen from the bearer.
        #[serde(default)]
        pub subject: Subject,
        /// A formula that must be above zero for the change to apply. Here and in the value, `owner` is the bearer and
        /// `target` is whoever has the rule.
        pub condition: Option<String>,
        /// For `x`, `count`, `influence` and `constraint`: it applies only to a card, action or effect with all of
        /// these tags.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// It does not apply to a card, action or effect with any of these tags.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// On a card: the zones in which the card must lie. If it is empty, they are those that cards are played from.
        /// It does nothing from a secret pile.
        #[serde(default)]
        pub zone_ids: Vec<String>,
    }
}
