//! The words that players know tags by.

use super::{definition, keywords};

keywords! {
    /// Where a card's generated text prints a keyword.
    #[derive(Default)]
    pub(crate) enum Placement {
        /// Before the card's effects.
        First,
        /// After the card's effects.
        #[default]
        Last,
        /// Nowhere.
        None,
    }
}

definition! {
    /// The word by which players know the tag with this id. It has no rule of its own.
    pub(crate) struct KeywordDefinition {
        pub display_name: Option<String>,
        /// Makes the keyword a noun, so that text says "a Spell" and "2 Spells" in place of "a spell card".
        pub plural: Option<String>,
        /// Its explanation, for tooltips.
        pub description: Option<String>,
        /// Where a card with the tag prints it. The default is `Last`, or `None` for a noun.
        pub placement: Option<Placement>,
    }

    /// The wording of a trigger on cards that enter the zone. It is used for a trigger that has exactly these filters.
    pub(crate) struct ArrivalDefinition {
        /// The zone that the cards leave.
        pub source_zone_id: Option<String>,
        /// Whether an effect moves them.
        pub by_effect: Option<bool>,
        /// The words that follow "Whenever", such as `you draw {name}`. `{name}` stands for the card.
        pub description: String,
    }
}
