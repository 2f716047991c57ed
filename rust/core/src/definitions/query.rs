//! Queries, which find cards and actors for effects, formulas and flows.

use super::{NumberOrFormula, TargetSide, definition, keywords};

keywords! {
    /// Which of the matching cards a query takes.
    #[derive(Default)]
    pub(crate) enum CardPick {
        /// All of them.
        #[default]
        All,
        /// The first `count` of them.
        Top,
        /// The last `count` of them.
        Bottom,
        /// Up to `count` of them, at random.
        Random,
        /// Up to `count` of them, which the player picks.
                Choice,
    }

    /// Which slots of the board are meant.
    pub(crate) enum SlotKind {
        /// Those in which no unit stands.
        Empty,
        /// All of them.
        All,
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
    /// Finds cards, for an effect, a formula or a flow.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct CardQueryDefinition {
        /// The collection to look in, such as `hand`, `THIS`, `EVENT`, `PARENT` or another query. By default it looks
        /// in `zoneIds`.
        pub from: Option<String>,
        /// Looks among the cards that an earlier effect with this `outputId` handled, in place of `from`.
        pub output_id: Option<String>,
        /// The zones to look in, or all if it is empty. Where each actor has a pile, it is that of the effect's target.
        pub zone_ids: Vec<String>,
        /// Only cards with these ids match. If it is empty, any card can.
        pub definition_ids: Vec<String>,
        pub required_tags: Vec<String>,
        pub excluded_tags: Vec<String>,
        /// A formula about `card`. Only cards for which it is above zero match.
        pub condition: Option<String>,
        /// A formula about `card` that sorts the matches, with the lowest on top. Ties keep their order.
        pub order_by: Option<String>,
        /// Whether the highest is on top instead.
        pub descending: bool,
        /// Which of the matches an effect takes.
        pub pick: CardPick,
        /// The most cards that `pick` takes. The default is 1.
        pub count: Option<NumberOrFormula>,
        /// For `Choice`: the fewest cards that can be picked. The default is the count.
        pub minimum: Option<u32>,
        /// For `Choice`: what the player is asked.
        pub prompt: Option<String>,
    }

    /// Finds living actors, in the order in which they stand unless it sorts them.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct ActorQueryDefinition {
        /// Which actors it looks among, as seen from the owner.
        pub side: TargetSide,
        /// Whether the owner itself can match.
        pub allow_self: bool,
        /// Finds the slots of the board, and not those who stand on it.
        pub slots: Option<SlotKind>,
        /// Only actors with all of these tags match.
        pub required_tags: Vec<String>,
        /// Actors with any of these tags do not match.
        pub excluded_tags: Vec<String>,
        /// Enemies with any of these tags do not match, as those in hiding do not.
pub excluded_enemy_tags: Vec<String>,
/// If some matches have one of these tags, only they match, as guards do.
        pub preferred_tags: Vec<String>,
        /// A formula about `candidate`. Only actors for whom it is above zero match.
        pub condition: Option<String>,
        /// A formula about `candidate` that sorts the matches, with the lowest first. Ties keep their order.
        pub order_by: Option<String>,
        /// Whether the highest comes first instead.
        pub descending: bool,
        /// Whether it draws the actors at random, without repeats.
        pub random: bool,
        /// The most actors that it takes. By default it takes all, or one if it is `random`.
        #[schemars(range(min = 1))]
        pub count: Option<u32>,
    }
}
