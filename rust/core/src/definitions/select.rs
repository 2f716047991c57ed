//! The cards that a card or an ability takes as it is ordered.

use std::collections::BTreeMap;

use super::{NumberOrFormula, definition};

definition! {
    /// The command names the cards, in order. Effects and formulas read them as `selection`.
    pub(crate) struct SelectDefinition {
        /// The collection that they are picked from, such as `hand where has_tag(card, 'coin')`.
        pub from: String,
        /// Exactly so many, instead of `minimum` and `maximum`. With none of the three, it takes one card.
        pub count: Option<NumberOrFormula>,
        /// 1 unless given.
        pub minimum: Option<NumberOrFormula>,
        /// At most 64, which it is unless given.
        pub maximum: Option<NumberOrFormula>,
        /// A formula over the whole `selection`. It holds above zero.
        pub condition: Option<String>,
        /// Shown to the player when it does not.
        pub failure_reason: Option<String>,
        /// By resource: what the `selection` costs, on top of the usual costs.
        #[serde(default)]
        pub price: BTreeMap<String, NumberOrFormula>,
        /// What the player is asked.
        pub prompt: Option<String>,
    }
}
