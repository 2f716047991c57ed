//! Opening offers, and restocking them.

use smallvec::SmallVec;

use super::reward::MAX_DRAWN;
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::{Offer, OfferItem};

/// A price's spread is rolled in this many steps to either side.
const SPREAD_STEPS: i32 = 100;

impl<O: Observer> Executor<'_, O> {
    #[inline(never)]
    pub(crate) fn make_offer(
        &mut self,
        rule: &OfferRule,
        context: &Context,
        card_count: Option<i32>,
    ) -> ExecResult<Change> {
        let mut items = Vec::new();
        for (pool, size) in &rule.slots {
            let size = match size {
                Some(size) => self.reader().whole(size, context)?,
                None => card_count.unwrap_or(1).unsigned_abs(),
            };
            let size =
                self.reader().rule_count((RuleKey::Choices(*pool), self.state().acting_hero()), size, None)? as usize;
            if !items.is_empty() && items.len() + size > MAX_DRAWN {
                fail!(LimitExceeded, "an offer has at most {MAX_DRAWN} items");
            }
            let had: SmallVec<[_; 16]> = items.iter().map(|item: &OfferItem| item.reward).collect();
            items.extend(self.draw_items((rule, *pool), size, &had, context)?);
        }
        self.roll_unread(|executor| executor.start_sales(rule, &mut items));
        self.writer.close_offer(rule.name);
        if !items.is_empty() {
            let most = if rule.stays_open() { u32::MAX } else { items.len() as u32 };
            let is_for_fight = rule.is_for_fight && self.state().fight().is_some();
            self.writer.open_offer(Offer {
                name: rule.name,
                items,
                picks_left: rule.picks.unwrap_or(most).min(most),
                is_for_fight,
            });
        }
        Ok(Change::default())
    }

    /// Puts a new item in the place of one that is being bought, if the shop does so.
    pub(crate) fn restock(&mut self, name: OfferName, index: u32) -> Result<(), Fault> {
        let (Some(rule), Some(offer)) = (&self.rules.shops[name], self.state().offer(name)) else { return Ok(()) };
        let context = &Context::of(self.state().acting_hero());
        // What costs nothing could be taken without end.
        let sold = offer.items.get(index as usize).filter(|sold| sold.is_claimed && sold.is_for_sale());
        if let Some((pool, condition)) = sold.and_then(|sold| sold.pool).zip(rule.restocks.as_ref())
            && self.reader().holds(condition, context)?
        {
            let had: SmallVec<[_; 16]> =
                offer.items.iter().filter(|item| !item.is_claimed).map(|item| item.reward).collect();
            if let Some(item) = self.draw_items((rule, pool), 1, &had, context)?.pop() {
                self.writer.restock(name, index, item);
            }
        }
        Ok(())
    }

    fn draw_items(
        &mut self,
        (rule, pool): (&OfferRule, PoolId),
        count: usize,
        had: &[Reward],
        context: &Context,
    ) -> Result<Vec<OfferItem>, Fault> {
        let mut items = Vec::new();
        for entry in self.draw_offered((rule, pool), count, had, context)? {
            let mut factor = Magnitude::ONE;
            if rule.price_spread > 0.0 {
                let roll =
                    |executor: &mut Self| executor.writer.roll_below(Purpose::Rewards, 2 * SPREAD_STEPS as usize + 1);
                let steps = Magnitude::from(self.roll_unread(roll) as i32 - SPREAD_STEPS);
                factor += rule.price_spread * steps / SPREAD_STEPS.into();
            }
            items.push(OfferItem {
                reward: entry.reward,
                price: self.reader().priced(rule.price.as_ref(), &entry.prices, factor, context)?,
                is_claimed: false,
                is_unique: entry.is_unique,
                pool: rule.price.as_ref().map(|_| pool),
                is_on_sale: false,
            });
        }
        Ok(items)
    }

    fn start_sales(&mut self, rule: &OfferRule, items: &mut [OfferItem]) {
        if rule.sales == 0 {
            return;
        }
        let mut candidates: Vec<_> = items.iter_mut().filter(|item| item.is_for_sale()).collect();
        for _ in 0..candidates.len().min(rule.sales as usize) {
            let item = candidates.swap_remove(self.writer.roll_below(Purpose::Rewards, candidates.len()));
            item.is_on_sale = true;
            item.price.iter_mut().for_each(|(_, amount)| *amount = (*amount * rule.sale_factor).floor_like(*amount));
        }
    }
}
