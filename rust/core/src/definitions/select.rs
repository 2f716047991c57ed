//! The cards that a card or an ability takes as it is ordered.

use std::collections::BTreeMap;

use super::{NumberOrFormula, definition};

definition! {
    /// Cards that the player picks as part of the command. Effects and formulas read them, in order, as `selection`.
    pub(crate) struct SelectDefinition {
        /// The collection that they are picked from, such as `hand where has_tag(card, 'coin')`.
        pub from: String,
        /// An exact number of cards, in place of `minimum` and `maximum`. With none of the three, it takes one card.
        pub count: Option<NumberOrFormula>,
        /// The fewest cards that can be picked. The default is 1.
        pub minimum: Option<NumberOrFormula>,
        /// The most cards that can be picked. The default, and the limit, is 64.
        pub maximum: Option<NumberOrFormula>,
        /// A formula about the whole `selection`, which must be above zero.
        pub condition: Option<String>,
        /// What the player is told when the condition does not hold.
        pub failure_reason: Option<String>,
        /// What the `selection` costs, by resource, on top of the usual costs. No multiplier or status changes it.
        #[serde(default)]
        pub price: BTreeMap<String, NumberOrFormula>,
        /// What the player is asked.
        pub prompt: Option<String>,
    }
}
