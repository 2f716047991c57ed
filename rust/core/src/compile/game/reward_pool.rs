//! Reward pools and prices.

use std::collections::BTreeMap;

use cardwright_tags::TagMask;

use super::deck::Cards;
use crate::Magnitude;
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Table;

/// The compiled cards and relics that pools draw from.
pub(crate) struct RewardSources<'a> {
    pub cards: &'a Cards,
    pub attachments: &'a Table<AttachmentId, Option<AttachmentRule>>,
}

impl RewardSources<'_> {
    fn listed(&self, reward: Reward) -> Option<(&TagMask, Rarity, &Prices)> {
        match reward {
            Reward::Card(id) => self.cards[id].as_ref().map(|card| (&card.action.tags, card.rarity, &card.base_prices)),
            Reward::Relic(id) => self.attachments[id]
                .as_ref()
                .filter(|relic| relic.store == Store::Relic)
                .map(|relic| (&relic.tags, relic.rarity, &relic.base_prices)),
            Reward::Action(_) => None,
        }
    }

    fn slot(&self, reward: Reward) -> Option<RuleName> {
        if let Reward::Relic(id) = reward { self.attachments[id].as_ref()?.slot } else { None }
    }

    fn all(&self) -> [Vec<Reward>; 2] {
        let cards = self.cards.iter().map(|(id, _)| Reward::Card(id)).collect();
        [cards, self.attachments.iter().map(|(id, _)| Reward::Relic(id)).collect()]
    }
}

impl Compiler<'_> {
    /// The cards and relics that have any of the `tags`, sorted.
    pub(crate) fn excluded_rewards(&mut self, at: &Place, tags: &[String], rewards: &RewardSources) -> Vec<Reward> {
        if tags.is_empty() {
            return Vec::new();
        }
        let filter = self.tag_filter(at, &[], tags);
        let is_excluded = |reward: &Reward| rewards.listed(*reward).is_some_and(|(tags, ..)| !filter.passes(tags));
        rewards.all().into_iter().flatten().filter(is_excluded).collect()
    }

    /// Amounts by resource, as written at `at`.
    pub(crate) fn prices(&mut self, at: &Place, written: &BTreeMap<String, Magnitude>) -> Prices {
        let prices = written.iter().filter_map(|(id, amount)| {
            self.diagnostics.ensure(*amount >= 0.0, &at.field(id), "the amount cannot be negative")?;
            Some((self.resource(&at.field(id), id)?, *amount))
        });
        prices.collect()
    }

    pub(crate) fn pool_id(&mut self, at: &Place, id: &str) -> Option<PoolId> {
        self.find(at, "reward pool", |names| &names.pools, id)
    }

    pub(crate) fn reward_pool(
        &mut self,
        at: &Place,
        pool: &RewardPoolDefinition,
        rewards: &RewardSources,
    ) -> Option<RewardPool> {
        let entries =
            self.each(at, "entries", &pool.entries, |compiler, at, entry| compiler.pool_entry(at, entry, rewards));
        let fallback = self.optional(at, "fallbackPoolId", pool.fallback_pool_id.as_deref(), Self::pool_id);
        let mut entries = entries?;
        let written: Vec<_> = entries.iter().map(|entry| entry.reward).collect();
        let [cards, relics] = rewards.all();
        for (field, query, all) in [("cards", &pool.cards, cards), ("relics", &pool.relics, relics)] {
            let Some(query) = query else { continue };
            let filter = self.tag_filter(&at.field(field), &query.required_tags, &query.excluded_tags);
            let unused = [("slot", query.slot.is_some() && field == "cards")];
            self.diagnostics.refuse_unused(&at.field(field), "cards", &unused);
            let slot = self.optional(&at.field(field), "slot", query.slot.as_deref(), Self::slot_rule)?;
            let weights = self.rarity_weights(&at.field(field).field("rarityWeights"), query.rarity_weights.as_ref());
            entries.extend(all.into_iter().filter(|reward| !written.contains(reward)).filter_map(|reward| {
                let (tags, rarity, prices) = rewards.listed(reward)?;
                let weight = weights[rarity as usize].clone()?;
                (filter.passes(tags) && rewards.slot(reward) == slot).then(|| PoolEntry {
                    reward,
                    weight,
                    rarity,
                    prices: prices.clone(),
                    condition: None,
                    is_unique: false,
                })
            }));
        }
        if entries.is_empty() && !self.diagnostics.has_error_since(0) {
            self.diagnostics.warn(at, "empty_pool", "nothing can be drawn from this pool");
        }
        entries.iter_mut().for_each(|entry| entry.is_unique = pool.exclude_owned);
        let unused = [("pity", pool.pity.is_some() && pool.rarity_odds.is_none())];
        self.diagnostics.refuse_unused(at, "a pool without `rarityOdds`", &unused);
        let rarity_odds = pool.rarity_odds.as_ref().map(|odds| {
            let pity = self.rarity_weights(&at.field("pity"), Some(pool.pity.as_ref().unwrap_or(&Default::default())));
            Box::new(RarityOdds { base: self.rarity_weights(&at.field("rarityOdds"), Some(odds)), pity })
        });
        Some(RewardPool { entries, fallback: fallback?, rarity_odds })
    }

    /// A price that is left out is more often forgotten than meant to be nothing.
    pub(crate) fn warn_of_free_items(&mut self, at: &Place, pool: &RewardPool, rewards: &RewardSources) {
        let id = |entry: &PoolEntry| match entry.reward {
            Reward::Card(id) => rewards.cards[id].as_ref().map(|card| &card.action.label.id),
            Reward::Relic(id) => rewards.attachments[id].as_ref().map(|relic| &relic.label.id),
            Reward::Action(_) => None,
        };
        if let Some(id) = pool.entries.iter().filter(|entry| entry.prices.is_empty()).find_map(id) {
            let message = format!(
                "a shop gives `{id}` away, since it has no `basePrices`; if that is meant, give it a price of 0"
            );
            self.diagnostics.warn(at, "free_item", message);
        }
    }

    /// 1 unless it is written.
    pub(crate) fn weight(
        &mut self,
        at: &Place,
        written: Option<&WeightDefinition>,
        visible: Visible,
    ) -> Option<Weight> {
        match written.unwrap_or(&WeightDefinition::Number(1.0)) {
            WeightDefinition::Number(weight) => self
                .diagnostics
                .ensure(*weight > 0.0, at, "a weight must be above zero")
                .map(|()| Weight::Fixed(*weight)),
            WeightDefinition::Formula(text) => Some(Weight::Computed(self.formula(at, text, visible)?.into())),
        }
    }

    /// By rarity. One that has none is not drawn.
    fn rarity_weights(&mut self, at: &Place, written: Option<&RarityWeights>) -> [Option<Weight>; 4] {
        let Some(RarityWeights { common, uncommon, rare, legendary }) = written else {
            return std::array::from_fn(|_| Some(Weight::Fixed(1.0)));
        };
        [("common", common), ("uncommon", uncommon), ("rare", rare), ("legendary", legendary)].map(|(field, weight)| {
            let weight = weight.as_ref().filter(|weight| !matches!(weight, WeightDefinition::Number(0.0)))?;
            self.weight(&at.field(field), Some(weight), Visible::GENERAL)
        })
    }

    fn pool_entry(&mut self, at: &Place, entry: &PoolEntryDefinition, rewards: &RewardSources) -> Option<PoolEntry> {
        let weight = self.weight(&at.field("weight"), entry.weight.as_ref(), Visible::GENERAL);
        let condition = self.optional_formula(at, ("condition", &entry.condition), Visible::GENERAL);
        let prices = entry.prices.as_ref().map(|prices| self.prices(&at.field("prices"), prices));
        let reward = match (&entry.card_id, &entry.relic_id, &entry.action_id) {
            (Some(id), None, None) => Reward::Card(self.card_id(&at.field("cardId"), id)?),
            (None, Some(id), None) => Reward::Relic(self.attachment_id(&at.field("relicId"), Store::Relic, id)?),
            (None, None, Some(id)) => Reward::Action(self.action_id(&at.field("actionId"), id)?),
            _ => {
                return self.diagnostics.refuse(at, "an entry takes exactly one of `cardId`, `relicId` and `actionId`");
            }
        };
        let prices = prices.or_else(|| rewards.listed(reward).map(|(.., prices)| prices.clone())).unwrap_or_default();
        let rarity = rewards.listed(reward).map(|(_, rarity, _)| rarity).unwrap_or_default();
        Some(PoolEntry { reward, weight: weight?, rarity, prices, condition: condition?, is_unique: false })
    }
}
