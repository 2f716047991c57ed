//! Drawing from reward pools, and opening offers.

use smallvec::SmallVec;

use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::{ActorId, Offer, OfferItem};

/// The items in one offer, or the cards in one discovery.
const MAX_DRAWN: usize = 256;

impl<'a, O: Observer> Executor<'a, O> {
    /// Up to `count` different entries, by weight. The fallback pools supply what the first lacks.
    pub(crate) fn draw_rewards(
        &mut self,
        first: PoolId,
        count: usize,
        only_cards: bool,
    ) -> Result<SmallVec<[&'a PoolEntry; 8]>, Fault> {
        if count > MAX_DRAWN {
            fail!(LimitExceeded, "at most {MAX_DRAWN} rewards are drawn at once, not {count}");
        }
        let mut drawn = SmallVec::<[&PoolEntry; 8]>::new();
        let (mut candidates, mut weights) = (self.work.numbers.borrow(), self.work.weights.borrow());
        for pool in self.rules.pool_with_fallbacks(first) {
            if drawn.len() < count {
                self.list_rewards(pool, (&drawn, only_cards), &mut candidates)?;
            }
            while drawn.len() < count && !candidates.is_empty() {
                self.reader().count_work(|| candidates.len() / 2);
                weights.clear();
                for index in &candidates {
                    weights.push(self.weight_of(&pool.entries[*index as usize])?);
                }
                let picked = self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &weights));
                let entry = &pool.entries[candidates[picked] as usize];
                candidates.retain(|index| pool.entries[*index as usize].reward != entry.reward);
                drawn.push(entry);
            }
        }
        self.work.numbers.give_back(candidates);
        self.work.weights.give_back(weights);
        Ok(drawn)
    }

    #[inline]
    pub(crate) fn weight_of(&self, entry: &PoolEntry) -> Result<f64, Fault> {
        self.reader().weight(&entry.weight, &Context::of(ActorId::RUN_OWNER))
    }

    /// Adds the index of each entry that can be drawn after those already `drawn`.
    pub(crate) fn list_rewards(
        &self,
        pool: &RewardPool,
        (drawn, only_cards): (&[&PoolEntry], bool),
        candidates: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        let (reader, context) = (self.reader(), &Context::of(ActorId::RUN_OWNER));
        reader.count_work(|| pool.entries.len());
        for (entry, index) in pool.entries.iter().zip(0..) {
            let is_barred = self.state().progress.excluded.binary_search(&entry.reward).is_ok()
                || (only_cards && !matches!(entry.reward, Reward::Card(_)))
                || drawn.iter().any(|earlier| earlier.reward == entry.reward)
                || (entry.is_unique && reader.is_owned(entry.reward));
            if !is_barred && reader.holds(&entry.condition, context)? && self.weight_of(entry)? > 0.0 {
                candidates.push(index);
            }
        }
        Ok(())
    }

    pub(crate) fn offered_price(
        &self,
        rule: &OfferRule,
        entry: &PoolEntry,
        context: &Context,
    ) -> Result<Prices, Fault> {
        let priced = rule.price.iter().flat_map(|formula| entry.prices.iter().map(move |price| (formula, price)));
        let price = priced.map(|(formula, &(resource, list_price))| {
            let price = self.reader().evaluate(formula, &Context { list_price, ..*context })?;
            let price =
                self.reader().rule((RuleKey::Price(rule.pool), ActorId::RUN_OWNER), price, None)?.max(Magnitude::ZERO);
            // A discount on whole coins leaves whole coins.
            Ok((resource, if list_price.is_whole() { price.floor() } else { price }))
        });
        price.collect()
    }

    #[inline(never)]
    pub(crate) fn make_offer(
        &mut self,
        rule: &OfferRule,
        context: &Context,
        card_count: Option<i32>,
    ) -> ExecResult<Change> {
        let size = match &rule.size {
            Some(size) => self.reader().whole(size, context)?,
            None => card_count.unwrap_or(1).unsigned_abs(),
        };
        let size = self.reader().rule_count((RuleKey::Choices(rule.pool), ActorId::RUN_OWNER), size, None)?;
        let mut items = Vec::new();
        for entry in self.draw_offered(rule, size as usize, context)? {
            items.push(OfferItem {
                reward: entry.reward,
                price: self.offered_price(rule, entry, context)?,
                is_claimed: false,
                is_unique: entry.is_unique,
            });
        }
        self.writer.close_offer(rule.name);
        if !items.is_empty() {
            let picks_left = rule.picks.unwrap_or(u32::MAX).min(items.len() as u32);
            self.writer.open_offer(Offer { name: rule.name, items, picks_left });
        }
        Ok(Change::default())
    }
}
