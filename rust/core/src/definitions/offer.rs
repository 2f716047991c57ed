//! Reward pools, the offers drawn from them, and choices within an effect.

use std::collections::BTreeMap;

use super::{EffectDefinition, NumberOrFormula, TargetSide, definition, keywords};
use crate::Magnitude;

/// How many cards a choice draws from its pool unless `cardCount` says.
pub(crate) fn cards_shown(is_random: bool) -> i32 {
    if is_random { 1 } else { 3 }
}

keywords! {
    pub(crate) enum ChoiceType {
        /// One of `options`, whose effects then run.
        Option,
        /// An actor, who becomes the children's `TARGET`.
        Target,
        /// A whole number from `minimum` to `maximum`, which children read as `parent.choice`.
        Number,
        /// One of `cardCount` cards drawn from `poolId`, which the effect's `cardZoneFlowId` then creates.
        Card,
    }
}

/// A number, or a formula that is evaluated for each pick.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum WeightDefinition {
    Number(f64),
    Formula(String),
}

definition! {
    /// What rewards are drawn from, by weight and without repeats.
    pub(crate) struct RewardPoolDefinition {
        #[serde(default)]
        pub entries: Vec<PoolEntryDefinition>,
        /// Also every card that matches.
        pub cards: Option<PoolQuery>,
        /// Also every relic that matches.
        pub relics: Option<PoolQuery>,
        /// Leaves out the cards and relics that the player has.
        #[serde(default)]
        pub exclude_owned: bool,
        /// Supplies the rest when this pool runs out.
        pub fallback_pool_id: Option<String>,
    }

    /// Names exactly one card, relic or run action.
    pub(crate) struct PoolEntryDefinition {
        pub card_id: Option<String>,
        pub relic_id: Option<String>,
        /// Claiming it runs the action's effects.
        pub action_id: Option<String>,
        /// 1 unless given. The entry is not drawn while a formula gives zero or less.
        pub weight: Option<WeightDefinition>,
        /// By resource: the card's or relic's `basePrices` unless given.
        pub prices: Option<BTreeMap<String, Magnitude>>,
        /// It can be drawn only while this formula is above zero.
        pub condition: Option<String>,
    }

    pub(crate) struct PoolQuery {
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// The weight of one match of each rarity; a rarity that is left out is not drawn. All 1 unless given.
        pub rarity_weights: Option<RarityWeights>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct RarityWeights {
        pub common: Option<WeightDefinition>,
        pub uncommon: Option<WeightDefinition>,
        pub rare: Option<WeightDefinition>,
        pub legendary: Option<WeightDefinition>,
    }

    /// Rolled once and kept in the state, until it is used up, dismissed, or the next encounter starts.
    pub(crate) struct OfferDefinition {
        /// Commands name it by this. It replaces an open offer of the same id.
        pub offer_id: String,
        pub pool_id: String,
        /// How many items it has: the effect's `cardCount` unless given.
        pub size: Option<NumberOrFormula>,
        /// How many may be claimed: all unless given.
        #[schemars(range(min = 1))]
        pub picks: Option<u32>,
        /// Makes it a shop. A formula over `list_price`, for each of an item's prices: `list_price` itself is the usual.
        pub price: Option<String>,
    }

    pub(crate) struct ChoiceDefinition {
        pub kind: ChoiceType,
        /// What the player is asked.
        pub prompt: Option<String>,
        #[serde(default)]
        pub options: Vec<OptionDefinition>,
        /// For a target: enemies unless given.
        pub side: Option<TargetSide>,
        /// For a number: 0 unless given.
        pub minimum: Option<NumberOrFormula>,
        /// For a number: at most 1,000.
        pub maximum: Option<NumberOrFormula>,
        pub pool_id: Option<String>,
        /// The player may decline.
        #[serde(default)]
        pub optional: bool,
        /// Chance decides, and nobody is asked.
        #[serde(default)]
        pub random: bool,
    }

    pub(crate) struct OptionDefinition {
        pub label: String,
        /// It is offered only while this formula is above zero.
        pub condition: Option<String>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
    }
}
