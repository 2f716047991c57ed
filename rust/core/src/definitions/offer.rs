//! Reward pools, the offers drawn from them, and choices within an effect.

use std::collections::BTreeMap;

use super::{EffectDefinition, NumberOrFormula, TargetSide, definition, keywords};
use crate::Magnitude;

/// How many cards a choice draws from its pool unless `cardCount` says.
pub(crate) fn cards_shown(is_random: bool) -> i32 {
    if is_random { 1 } else { 3 }
}

keywords! {
    /// What the player chooses.
    pub(crate) enum ChoiceType {
        /// One of `options`, whose effects then run.
        Option,
        /// An actor, who becomes the `TARGET` of the effect's children.
        Target,
        /// A whole number from `minimum` to `maximum`, which the effect's children read as `parent.choice`.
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

/// `true`, `false`, or a formula that must be above zero.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum FlagOrFormula {
    Flag(bool),
    Formula(String),
}

definition! {
    /// What rewards and shops draw from. Draws go by weight, and never repeat an entry.
    pub(crate) struct RewardPoolDefinition {
        /// Cards, relics and actions that are listed one by one.
        #[serde(default)]
        pub entries: Vec<PoolEntryDefinition>,
        /// Adds every card that passes these filters.
        pub cards: Option<PoolQuery>,
        /// Adds every relic that passes these filters.
        pub relics: Option<PoolQuery>,
        /// Whether it leaves out the cards and relics that the player has. An item that is already on offer cannot be
        /// claimed once the player has it.
        #[serde(default)]
        pub exclude_owned: bool,
        /// Another pool, which supplies the rest when this one runs out.
        pub fallback_pool_id: Option<String>,
        /// The odds of each rarity as a whole, however many entries it has. A draw then rolls a rarity first, and one of its
        /// entries next. A rarity that is left out is not drawn, and an action is common.
        pub rarity_odds: Option<RarityWeights>,
        /// What is added to a rarity's odds for each draw from this pool since the run last drew that rarity.
        pub pity: Option<RarityWeights>,
    }

    /// One entry of a pool. It names exactly one card, relic or action.
    pub(crate) struct PoolEntryDefinition {
        pub card_id: Option<String>,
        pub relic_id: Option<String>,
        /// An action, such as a shop's service. Claiming the entry runs the action's effects.
        pub action_id: Option<String>,
        /// Its odds against the other entries: a number, or a formula about the run's player. The default is 1, and at
        /// zero or below it is not drawn.
        pub weight: Option<WeightDefinition>,
        /// What a shop asks for it, by resource. The default is the card's or relic's `basePrices`.
        pub prices: Option<BTreeMap<String, Magnitude>>,
        /// A formula that must be above zero for it to be drawn.
        pub condition: Option<String>,
    }

    /// The cards or relics that a pool takes by their tags.
    pub(crate) struct PoolQuery {
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// For `relics`: takes those with this `slot`, such as potions. By default it takes those that have none.
        pub slot: Option<String>,
        /// The weight of one match of each rarity. A rarity that it leaves out is not drawn. By default, all weigh 1.
        pub rarity_weights: Option<RarityWeights>,
    }

    /// A weight for each rarity: a number, or a formula about the run's player.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct RarityWeights {
        pub common: Option<WeightDefinition>,
        pub uncommon: Option<WeightDefinition>,
        pub rare: Option<WeightDefinition>,
        pub legendary: Option<WeightDefinition>,
    }

    /// A reward or a shop. It is rolled once, and stays open until its picks are used, it is dismissed or the next
    /// fight starts.
    pub(crate) struct OfferDefinition {
        /// The name by which commands refer to it. It replaces an open offer with the same id.
        pub offer_id: String,
        pub pool_id: Option<String>,
        /// How many items it has: a number or a formula, up to 256. The default is the effect's `cardCount`.
        pub size: Option<NumberOrFormula>,
        /// Items from several pools, in place of `poolId` and `size`. Nothing is on offer twice.
        #[serde(default)]
        #[schemars(length(max = 64))]
        pub slots: Vec<OfferSlotDefinition>,
        /// How many items may be claimed. By default, all may.
        #[schemars(range(min = 1))]
        pub picks: Option<u32>,
        /// Makes it a shop. This formula gives each price from the item's own, `list_price`, as the offer opens.
        /// Without it, the items are free.
        pub price: Option<String>,
        /// Each price is rolled up to this share above or below, so 0.1 gives 90% to 110%.
        #[schemars(range(min = 0, max = 1))]
        pub price_spread: Option<Magnitude>,
        /// How many of its cards and relics, picked at random, are on sale.
        #[serde(default)]
        pub sales: u32,
        /// What a price is multiplied by in a sale. The default is 0.5.
        #[schemars(range(min = 0, max = 1))]
        pub sale_factor: Option<Magnitude>,
        /// Whether a card or a relic that is bought is replaced by a new draw from its pool. A formula is about the player.
        pub restocks: Option<FlagOrFormula>,
        /// Lets the player sell cards and relics here. This formula gives what one fetches from its own `basePrices`,
        /// `list_price`.
        pub buys: Option<String>,
        /// Whether its items are claimed during the fight that opens it. It then closes as that fight ends.
        #[serde(default)]
        pub during_fight: bool,
        /// The flow that creates a claimed card, such as `add-to-hand`. By default the card joins the player's collection.
        pub card_zone_flow_id: Option<String>,
    }

    /// Some of an offer's items.
    pub(crate) struct OfferSlotDefinition {
        pub pool_id: String,
        /// How many: a number or a formula. The default is 1.
        pub size: Option<NumberOrFormula>,
    }

    /// A question for the player. The effect's children run only if something is picked.
    pub(crate) struct ChoiceDefinition {
        pub kind: ChoiceType,
        /// What the player is asked.
        pub prompt: Option<String>,
        #[serde(default)]
        pub options: Vec<OptionDefinition>,
        /// For the kind `Target`: who can be picked. The default is `Enemies`.
        pub side: Option<TargetSide>,
        /// For the kind `Number`: the lowest answer. The default is 0.
        pub minimum: Option<NumberOrFormula>,
        /// For the kind `Number`: the highest answer, which is at most 1,000 above the lowest.
        pub maximum: Option<NumberOrFormula>,
        /// For the kind `Card`: the reward pool that the cards are drawn from.
        pub pool_id: Option<String>,
        /// Whether the player may decline.
        #[serde(default)]
        pub optional: bool,
        /// Whether chance decides, so that nobody is asked.
        #[serde(default)]
        pub random: bool,
    }

    /// One answer to a choice.
    pub(crate) struct OptionDefinition {
        pub label: String,
        /// A formula that must be above zero for it to be offered.
        pub condition: Option<String>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
    }
}
