//! The effects that put something before the player.

use crate::definitions::{ChoiceDefinition, OfferDefinition, partial_definition};

partial_definition! {
    pub(crate) struct OfferEffect {
        pub offer: Option<Box<OfferDefinition>>,
        /// How many items the offer has, in place of its `size`.
        #[schemars(range(min = 1, max = 4096))]
        pub card_count: Option<i32>,
    }

    pub(crate) struct ChooseEffect {
        pub choice: Option<Box<ChoiceDefinition>>,
        /// For a choice of cards: the flow that creates the chosen one.
        pub card_zone_flow_id: Option<String>,
        /// For a choice of cards: how many are shown. The default is 3, or 1 if the choice is `random`.
        #[schemars(range(min = 1, max = 4096))]
        pub card_count: Option<i32>,
    }
}
