//! Drawing from reward pools.

use smallvec::SmallVec;

use crate::error::{Fault, fail};
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::random::Purpose;
use crate::rules::*;

/// The items in one offer, or the cards in one discovery.
pub(super) const MAX_DRAWN: usize = 256;

impl<'a, O: Observer> Executor<'a, O> {
    /// Up to `count` different entries, by weight, that are not among those `had`. The fallback pools supply what the
    /// first lacks.
    pub(crate) fn draw_rewards(
        &mut self,
        first: PoolId,
        count: usize,
        (had, only_cards): (&[Reward], bool),
    ) -> Result<SmallVec<[&'a PoolEntry; 8]>, Fault> {
        if count > MAX_DRAWN {
            fail!(LimitExceeded, "at most {MAX_DRAWN} rewards are drawn at once, not {count}");
        }
        let mut drawn = SmallVec::<[&PoolEntry; 8]>::new();
        let (mut candidates, mut weights) = (self.work.numbers.borrow(), self.work.weights.borrow());
        for (id, pool) in self.rules.pool_with_fallbacks(first) {
            if drawn.len() < count {
                let had: SmallVec<[_; 16]> =
                    had.iter().copied().chain(drawn.iter().map(|entry| entry.reward)).collect();
                self.list_rewards(pool, (&had, only_cards), &mut candidates)?;
            }
            while drawn.len() < count && !candidates.is_empty() {
                self.reader().count_work(|| candidates.len() / 2);
                let rarity = match &pool.rarity_odds {
                    None => None,
                    Some(odds) => match self.roll_rarity((id, odds), &candidates)? {
                        None => break,
                        rolled => rolled,
                    },
                };
                let entries = || {
                    let all = candidates.iter().map(|index| &pool.entries[*index as usize]);
                    all.filter(|entry| rarity.is_none_or(|rarity| entry.rarity as usize == rarity))
                };
                weights.clear();
                for entry in entries() {
                    weights.push(self.weight_of(entry)?);
                }
                let picked = self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &weights));
                let Some(entry) = entries().nth(picked) else { break };
                if pool.rarity_odds.as_ref().is_some_and(|odds| odds.pity.iter().any(Option::is_some)) {
                    self.writer.count_misses(id, entry.rarity as usize);
                }
                candidates.retain(|index| pool.entries[*index as usize].reward != entry.reward);
                drawn.push(entry);
            }
        }
        self.work.numbers.give_back(candidates);
        self.work.weights.give_back(weights);
        Ok(drawn)
    }

    /// One of the rarities that the `candidates` have; none if those have no odds.
    fn roll_rarity(&mut self, (id, odds): (PoolId, &RarityOdds), candidates: &[u32]) -> Result<Option<usize>, Fault> {
        let misses = self.state().progress.misses.iter().find(|(pool, _)| *pool == id).map_or([0; 4], |(_, all)| *all);
        let (reader, context, entries) =
            (self.reader(), &Context::of(self.state().acting_hero()), &self.rules.pools[id].entries);
        let read = |weight: &Option<Weight>| weight.as_ref().map_or(Ok(0.0), |weight| reader.weight(weight, context));
        let (mut rarities, mut weights) = (SmallVec::<[usize; 4]>::new(), SmallVec::<[f64; 4]>::new());
        for (rarity, misses) in misses.into_iter().enumerate() {
            let weight = read(&odds.base[rarity])? + read(&odds.pity[rarity])? * f64::from(misses);
            if weight > 0.0 && candidates.iter().any(|index| entries[*index as usize].rarity as usize == rarity) {
                rarities.push(rarity);
                weights.push(weight);
            }
        }
        Ok(rarities.get(self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &weights))).copied())
    }

    #[inline]
    pub(crate) fn weight_of(&self, entry: &PoolEntry) -> Result<f64, Fault> {
        self.reader().weight(&entry.weight, &Context::of(self.state().acting_hero()))
    }

    /// Adds the index of each entry that can be drawn beside those `had`.
    pub(crate) fn list_rewards(
        &self,
        pool: &RewardPool,
        (had, only_cards): (&[Reward], bool),
        candidates: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        let (reader, context) = (self.reader(), &Context::of(self.state().acting_hero()));
        reader.count_work(|| pool.entries.len());
        for (entry, index) in pool.entries.iter().zip(0..) {
            let is_barred = self.state().progress.excluded.binary_search(&entry.reward).is_ok()
                || (only_cards && !matches!(entry.reward, Reward::Card(_)))
                || had.contains(&entry.reward)
                || (entry.is_unique && reader.is_owned(entry.reward));
            if !is_barred && reader.holds(&entry.condition, context)? && self.weight_of(entry)? > 0.0 {
                candidates.push(index);
            }
        }
        Ok(())
    }
}
