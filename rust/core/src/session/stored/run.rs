//! The stored form of a run's deck, offers and data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::journey::StoredJourney;
use super::{ensure, is_default, stored};
use crate::Magnitude;
use crate::rules::*;
use crate::state::*;
use crate::{Error, Name};

stored! {
    #[derive(Default)]
    pub(super) struct StoredGroup {
        module: Option<Name>,
        cards: Vec<u32>,
        /// Those with which the present encounter began.
        entered: Vec<u32>,
    }

    pub(super) enum StoredReward {
        Card(Name),
        Relic(Name),
        Action(Name),
    }

    pub(super) struct StoredItem {
        pub reward: StoredReward,
        pub price: Vec<(Name, Magnitude)>,
        pub is_claimed: bool,
        #[serde(default)]
        is_unique: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pool: Option<Name>,
        #[serde(default, skip_serializing_if = "is_default")]
        is_on_sale: bool,
    }

    pub(super) struct StoredOffer {
        pub id: Name,
        pub items: Vec<StoredItem>,
        pub picks_left: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        is_for_fight: bool,
    }

    pub(super) struct StoredProgress {
        pub offers: Vec<StoredOffer>,
        pub excluded: Vec<StoredReward>,
        pub data: GameData,
        #[serde(default, skip_serializing_if = "is_default")]
        pub journey: StoredJourney,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub misses: Vec<(Name, [u32; 4])>,
    }
}

pub(super) type StoredDeck = BTreeMap<Name, StoredGroup>;

pub(super) fn spell_prices(rules: &Rules, prices: &[(ResourceId, Magnitude)]) -> Vec<(Name, Magnitude)> {
    prices.iter().map(|(resource, amount)| (rules.names.resources[*resource].clone(), *amount)).collect()
}

pub(super) fn restore_prices(rules: &Rules, prices: &[(Name, Magnitude)]) -> Result<Prices, Error> {
    ensure(prices.iter().all(|(_, amount)| amount.is_finite()), "a price is not a finite number")?;
    prices
        .iter()
        .map(|(resource, amount)| Ok((rules.names.resources.require("resource", resource)?, *amount)))
        .collect()
}

pub(super) fn store_deck(rules: &Rules, state: &State) -> StoredDeck {
    let Some(policy) = &rules.deck else { return StoredDeck::new() };
    let groups = policy.groups.iter().zip(&state.deck.modules).zip(0..).map(|((group, module), index)| {
        let cards = |members: &[Member]| {
            members.iter().filter(|member| member.group == index).map(|member| member.card).collect()
        };
        let module = module.map(|module| policy.modules[module].id.clone());
        (
            group.id.clone(),
            StoredGroup { module, cards: cards(&state.deck.members), entered: cards(&state.entry.members) },
        )
    });
    groups.collect()
}

pub(super) fn restore_deck(stored: &StoredDeck, rules: &Rules, state: &mut State) -> Result<(), Error> {
    let empty = StoredGroup::default();
    let policy = rules.deck.as_ref().filter(|_| !state.has_several_heroes());
    for (group, index) in policy.into_iter().flat_map(|policy| &policy.groups).zip(0..) {
        let saved = stored.get(&group.id).unwrap_or(&empty);
        state
            .deck
            .modules
            .push(saved.module.as_ref().map(|module| rules.names.modules.require("deck module", module)).transpose()?);
        state.deck.members.extend(saved.cards.iter().map(|card| Member { card: *card, group: index }));
        state.entry.members.extend(saved.entered.iter().map(|card| Member { card: *card, group: index }));
    }
    for members in [&mut state.deck.members, &mut state.entry.members] {
        members.sort_unstable();
        ensure(members.is_sorted_by(|a, b| a.card < b.card), "a card is in the deck twice")?;
    }
    Ok(())
}

impl StoredReward {
    fn of(rules: &Rules, reward: Reward) -> Self {
        let id = rules.reward_label(reward).id.clone();
        match reward {
            Reward::Card(_) => Self::Card(id),
            Reward::Relic(_) => Self::Relic(id),
            Reward::Action(_) => Self::Action(id),
        }
    }

    fn restore(&self, rules: &Rules) -> Result<Reward, Error> {
        match self {
            Self::Card(id) => rules.names.cards.require("card", id).map(Reward::Card),
            Self::Relic(id) => rules.names.require_attachment(Store::Relic, id).map(Reward::Relic),
            Self::Action(id) => rules.names.actions.require("action", id).map(Reward::Action),
        }
    }
}

impl StoredProgress {
    pub(super) fn of(rules: &Rules, progress: &Progress) -> Self {
        let item = |item: &OfferItem| StoredItem {
            reward: StoredReward::of(rules, item.reward),
            price: spell_prices(rules, &item.price),
            is_claimed: item.is_claimed,
            is_unique: item.is_unique,
            pool: item.pool.map(|pool| rules.names.pools[pool].clone()),
            is_on_sale: item.is_on_sale,
        };
        let offer = |offer: &Offer| StoredOffer {
            id: rules.names.offers[offer.name].clone(),
            items: offer.items.iter().map(item).collect(),
            picks_left: offer.picks_left,
            is_for_fight: offer.is_for_fight,
        };
        Self {
            offers: progress.offers.iter().map(offer).collect(),
            excluded: progress.excluded.iter().map(|reward| StoredReward::of(rules, *reward)).collect(),
            data: progress.data.clone(),
            journey: StoredJourney::of(&rules.names, &progress.journey),
            misses: progress.misses.iter().map(|(pool, misses)| (rules.names.pools[*pool].clone(), *misses)).collect(),
        }
    }

    pub(super) fn restore(&self, rules: &Rules, run: RunId) -> Result<Progress, Error> {
        let pool = |id: &Name| rules.names.pools.require("reward pool", id);
        let item = |item: &StoredItem| {
            Ok(OfferItem {
                reward: item.reward.restore(rules)?,
                price: restore_prices(rules, &item.price)?,
                is_claimed: item.is_claimed,
                is_unique: item.is_unique,
                pool: item.pool.as_ref().map(pool).transpose()?,
                is_on_sale: item.is_on_sale,
            })
        };
        let offer = |offer: &StoredOffer| {
            ensure(offer.picks_left > 0, "an offer has no pick left")?;
            let items = offer.items.iter().map(item).collect::<Result<_, Error>>()?;
            Ok(Offer {
                name: rules.names.offers.require("offer", &offer.id)?,
                items,
                picks_left: offer.picks_left,
                is_for_fight: offer.is_for_fight,
            })
        };
        let mut excluded = self.excluded.iter().map(|reward| reward.restore(rules)).collect::<Result<Vec<_>, _>>()?;
        excluded.sort_unstable();
        Ok(Progress {
            offers: self.offers.iter().map(offer).collect::<Result<_, Error>>()?,
            excluded,
            data: self.data.clone(),
            unseen: Unseen::default(),
            journey: self.journey.restore(rules, run)?,
            misses: self.misses.iter().map(|(id, misses)| Ok((pool(id)?, *misses))).collect::<Result<_, Error>>()?,
        })
    }
}
