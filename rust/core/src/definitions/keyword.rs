//! The words that players know tags by.

use super::{definition, keywords};

keywords! {
    /// Where the generated text of a card with the tag prints the keyword.
    #[derive(Default)]
    pub(crate) enum Placement {
        First,
        #[default]
        Last,
        None,
    }
}

definition! {
    /// How texts speak of the tag with this id.
    pub(crate) struct KeywordDefinition {
        pub display_name: Option<String>,
        /// It makes the keyword a noun, as in "an Attack" and "2 Attacks".
        pub plural: Option<String>,
        /// Its explanation, for tooltips.
        pub description: Option<String>,
        /// Where the generated text of a card with the tag prints it: `Last`, or `None` for a noun, unless given.
        pub placement: Option<Placement>,
    }

    /// How a trigger on cards that enter the zone reads, if it has just these filters.
    pub(crate) struct ArrivalDefinition {
        /// The zone that the cards leave.
        pub source_zone_id: Option<String>,
        /// Whether an effect moves them.
        pub by_effect: Option<bool>,
        /// What follows "Whenever", with `{name}` for the card: `you draw {name}`.
        pub description: String,
    }
}
