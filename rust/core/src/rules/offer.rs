//! Compiled reward pools, offers and choices.

use serde::Serialize;

use super::{
    ActionId, Amount, AttachmentId, CardRuleId, FlowId, Formula, Label, OfferName, PoolId, ResourceId, Rules,
    TargetChoice,
};
use crate::Magnitude;
use crate::table::Name;

pub(crate) type Prices = Vec<(ResourceId, Magnitude)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Reward {
    Card(CardRuleId),
    Relic(AttachmentId),
    Action(ActionId),
}

impl Rules {
    pub(crate) fn pool_with_fallbacks(&self, first: PoolId) -> impl Iterator<Item = &RewardPool> {
        let pools = std::iter::successors(Some(&self.pools[first]), |pool| pool.fallback.map(|next| &self.pools[next]));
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
}

#[derive(Clone, Debug)]
pub(crate) struct PoolEntry {
    pub reward: Reward,
    pub weight: super::Weight,
    pub prices: Prices,
    pub condition: Option<Formula>,
    /// It is left out while the player has it.
    pub is_unique: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct OfferRule {
    pub name: OfferName,
    pub pool: PoolId,
    pub size: Option<Amount>,
    pub picks: Option<u32>,
    pub price: Option<Formula>,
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
