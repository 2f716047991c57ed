//! Compiled reward pools, offers and choices.

use serde::Serialize;

use super::{
    ActionId, Amount, AttachmentId, CardRuleId, FlowId, Formula, Label, OfferName, PoolId, ResourceId, Rules,
    TargetChoice, Weight,
};
use crate::Magnitude;
use crate::definitions::Rarity;
use crate::table::Name;

pub(crate) type Prices = Vec<(ResourceId, Magnitude)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Reward {
    Card(CardRuleId),
    Relic(AttachmentId),
    Action(ActionId),
}

impl Rules {
    pub(crate) fn pool_with_fallbacks(&self, first: PoolId) -> impl Iterator<Item = (PoolId, &RewardPool)> {
        let pools = std::iter::successors(Some(first), |id| self.pools[*id].fallback).map(|id| (id, &self.pools[id]));
        // Taking no more pools than there are ends a loop of fallbacks.
        pools.take(self.pools.len())
    }

    pub(crate) fn reward_label(&self, reward: Reward) -> &Label {
        match reward {
            Reward::Card(card) => &self.cards[card].action.label,
            Reward::Relic(relic) => &self.attachments[relic].label,
            Reward::Action(action) => &self.actions[action].label,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RewardPool {
    pub entries: Vec<PoolEntry>,
    pub fallback: Option<PoolId>,
    pub rarity_odds: Option<Box<RarityOdds>>,
}

/// Each has an entry for each rarity.
#[derive(Clone, Debug)]
pub(crate) struct RarityOdds {
    pub base: [Option<Weight>; 4],
    /// What each miss adds.
    pub pity: [Option<Weight>; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct PoolEntry {
    pub reward: Reward,
    pub weight: Weight,
    pub rarity: Rarity,
    pub prices: Prices,
    pub condition: Option<Formula>,
    /// It is left out while the player has it.
    pub is_unique: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct OfferRule {
    pub name: OfferName,
    /// Without a size, a slot has the effect's card count.
    pub slots: Vec<(PoolId, Option<Amount>)>,
    pub picks: Option<u32>,
    pub price: Option<Formula>,
    pub price_spread: Magnitude,
    pub sales: u32,
    pub sale_factor: Magnitude,
    /// Its condition, if it may restock.
    pub restocks: Option<Option<Formula>>,
    pub buys: Option<Formula>,
    pub is_for_fight: bool,
    pub flow: Option<FlowId>,
}

impl OfferRule {
    /// Whether it is still needed once the offer is open.
    pub(crate) fn is_lasting(&self) -> bool {
        self.stays_open() || self.flow.is_some()
    }

    /// Whether it has a use when it has sold out.
    pub(crate) fn stays_open(&self) -> bool {
        self.restocks.is_some() || self.buys.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ChoiceRule {
    pub prompt: Option<Name>,
    pub is_optional: bool,
    pub is_random: bool,
    pub subject: ChoiceSubject,
}

#[derive(Clone, Debug)]
pub(crate) enum ChoiceSubject {
    /// Each option's label and condition.
    Option(Vec<(Name, Option<Formula>)>),
    Target(TargetChoice),
    Number {
        minimum: Amount,
        maximum: Amount,
    },
    Card {
        pool: PoolId,
        flow: FlowId,
    },
}
