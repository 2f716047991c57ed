//! Queries, which find cards and actors for effects, formulas and flows.

use super::{NumberOrFormula, TargetSide, definition, keywords};

keywords! {
    #[derive(Default)]
    pub(crate) enum CardPick {
        #[default]
        All,
        Top,
        Bottom,
        Random,
        /// The player picks.
        Choice,
    }
}

/// A collection of cards, such as `THIS`, `hand where card.cost == 0` or an id in `card-queries`; or a query in full.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum CardQueryUse {
    Named(String),
    Written(Box<CardQueryDefinition>),
}

/// A collection of actors, such as `enemies where candidate.position > 0` or an id in `actor-queries`; or a query in full.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum ActorQueryUse {
    Named(String),
    Written(ActorQueryDefinition),
}

definition! {
    /// Finds cards.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct CardQueryDefinition {
        /// The collection that it looks in, such as `hand`, `PARENT` or another query: the `zoneIds` unless given.
        pub from: Option<String>,
        /// Instead of `from`: the cards that an earlier effect with this `outputId` handled.
        pub output_id: Option<String>,
        /// Every zone if empty.
        pub zone_ids: Vec<String>,
        /// Any card if empty.
        pub definition_ids: Vec<String>,
        pub required_tags: Vec<String>,
        pub excluded_tags: Vec<String>,
        /// A formula over `card.*`.
        pub condition: Option<String>,
        /// A formula over `card.*`, by which an effect sorts the matches. The lowest is the top.
        pub order_by: Option<String>,
        /// The highest is the top.
        pub descending: bool,
        /// Which of the matches an effect takes.
        pub pick: CardPick,
        /// How many it takes at most: 1 unless given.
        pub count: Option<NumberOrFormula>,
        /// For `Choice`: the fewest that can be picked; the count unless given.
        pub minimum: Option<u32>,
        /// For `Choice`: what the player is asked.
        pub prompt: Option<String>,
    }

    /// Finds living actors, in seat order unless it says otherwise.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct ActorQueryDefinition {
        /// Seen from the owner.
        pub side: TargetSide,
        /// The owner itself can be among its allies.
        pub allow_self: bool,
        /// A formula over `candidate.*`.
        pub condition: Option<String>,
        /// A formula over `candidate.*`. The lowest comes first, and ties go to the earlier seat.
        pub order_by: Option<String>,
        /// The highest comes first.
        pub descending: bool,
        /// Draws them at random, without repeats.
        pub random: bool,
        /// How many at most: all unless given, or 1 if `random`.
        #[schemars(range(min = 1))]
        pub count: Option<u32>,
    }
}
