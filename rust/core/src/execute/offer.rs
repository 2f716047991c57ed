//! Drawing from reward pools, and opening, claiming and closing offers.

use super::{Executor, Observer, Order, Origin, Reader, Refusal, Run, RunOrder, Scene};
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Offer, OfferItem, Price};

/// The items in one offer, or the cards in one discovery.
const MAX_DRAWN: usize = 256;

impl<'s> Reader<'_, 's> {
    pub(super) fn open_offer(&self, name: OfferName) -> Result<&'s Offer, Fault> {
        self.ensure_between_encounters()?;
        let Some(offer) = self.state.offer(name) else {
            fail!(OfferUnavailable, "the offer `{}` is not open", self.rules.names.offers[name])
        };
        Ok(offer)
    }

    pub(crate) fn check_claim(&self, name: OfferName, index: u32) -> Result<&'s OfferItem, Fault> {
        let Some(item) = self.open_offer(name)?.items.get(index as usize).filter(|item| !item.is_claimed) else {
            fail!(OfferUnavailable, "the offer has no item {index} left");
        };
        if item.is_unique && self.is_owned(item.reward) {
            fail!(OfferUnavailable, "{} is had only once", self.rules.reward_label(item.reward).name);
        }
        let cost = |&(resource, flat)| Cost {
            resource,
            amount: Amount { flat, formula: None },
            is_all: false,
            allows_overdraft: false,
        };
        let costs: Vec<Cost> = item.price.iter().map(cost).collect();
        let reader = Reader { state: &self.state.onward(self.rules), ..*self };
        let checked = reader.check_amounts(ActorId::RUN_OWNER, &costs, &item.price).and_then(|()| match item.reward {
            Reward::Action(action) => reader.check_conditions(ActorId::RUN_OWNER, &self.rules.actions[action], &[]),
            Reward::Card(_) | Reward::Relic(_) => Ok(()),
        });
        checked.map_err(|refusal| self.refused(refusal))?;
        if reader.is_futile(item.reward, &item.price[..].into()) {
            return Err(self.refused(Refusal::NoEffect(self.rules.reward_label(item.reward))));
        }
        Ok(item)
    }

    pub(super) fn legal_claims(&self, orders: &mut Vec<Order>) {
        for offer in &self.state.progress.offers {
            let claimable = (0..offer.items.len() as u32).filter(|item| self.check_claim(offer.name, *item).is_ok());
            orders.extend(claimable.map(|item| Order::Run(Box::new(RunOrder::Claim(offer.name, item)))));
        }
    }

    fn is_owned(&self, reward: Reward) -> bool {
        match reward {
            Reward::Card(id) => self.state.owned_cards(self.rules).any(|card| card.rule == id),
            Reward::Relic(relic) => self.state.attachments.iter().any(|own| own.rule == relic),
            Reward::Action(_) => false,
        }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Up to `count` different entries, by weight. The fallback pools supply what the first lacks.
    pub(super) fn draw_rewards(
        &mut self,
        first: PoolId,
        count: usize,
        only_cards: bool,
    ) -> Result<Vec<&'a PoolEntry>, Fault> {
        if count > MAX_DRAWN {
            fail!(LimitExceeded, "at most {MAX_DRAWN} rewards are drawn at once, not {count}");
        }
        let mut drawn: Vec<&PoolEntry> = Vec::new();
        for pool in self.rules.pool_with_fallbacks(first) {
            let (reader, mut candidates) = (self.reader(), Vec::new());
            for entry in pool.entries.iter().take_while(|_| drawn.len() < count) {
                let is_barred = self.state.progress.excluded.binary_search(&entry.reward).is_ok()
                    || (only_cards && !matches!(entry.reward, Reward::Card(_)))
                    || drawn.iter().any(|own| own.reward == entry.reward)
                    || (entry.is_unique && reader.is_owned(entry.reward));
                if !is_barred && reader.holds(&entry.condition, &Scene::of(ActorId::RUN_OWNER))? {
                    candidates.push(entry);
                }
            }
            while drawn.len() < count && !candidates.is_empty() {
                let weights: Vec<f64> = candidates.iter().map(|entry| entry.weight).collect();
                let entry =
                    candidates[self.work.dice.weighted(&mut self.state.head.streams, Purpose::Rewards, &weights)];
                candidates.retain(|other| other.reward != entry.reward);
                drawn.push(entry);
            }
        }
        Ok(drawn)
    }

    pub(super) fn make_offer(&mut self, rule: &OfferRule, scene: &Scene, card_count: Option<i32>) -> Run {
        let size = match &rule.size {
            Some(size) => self.reader().whole(size, scene)?,
            None => card_count.unwrap_or(1).unsigned_abs(),
        };
        let mut items = Vec::new();
        for entry in self.draw_rewards(rule.pool, size as usize, false)? {
            let priced = rule.price.iter().flat_map(|formula| entry.prices.iter().map(move |price| (formula, price)));
            let price = priced.map(|(formula, &(resource, list_price))| {
                let price = self.reader().evaluate(formula, &Scene { list_price, ..*scene })?.max(Magnitude::ZERO);
                // A discount on whole coins leaves whole coins.
                Ok((resource, if list_price.is_whole() { price.floor() } else { price }))
            });
            items.push(OfferItem {
                reward: entry.reward,
                price: price.collect::<Result<_, Fault>>()?,
                is_claimed: false,
                is_unique: entry.is_unique,
            });
        }
        self.close_offer(rule.name);
        if !items.is_empty() {
            let picks_left = rule.picks.unwrap_or(u32::MAX).min(items.len() as u32);
            self.state.progress_mut().offers.push(Offer { name: rule.name, items, picks_left });
            self.emit(|executor| EventKind::OfferOpened { offer: executor.rules.names.offers[rule.name].clone() });
        }
        Ok(())
    }

    pub(super) fn close_offer(&mut self, name: OfferName) {
        if self.state.offer(name).is_some() {
            self.state.progress_mut().offers.retain(|offer| offer.name != name);
            self.emit(|executor| EventKind::OfferClosed { offer: executor.rules.names.offers[name].clone() });
        }
    }

    #[inline]
    pub(super) fn close_all_offers(&mut self) {
        while let Some(offer) = self.state.progress.offers.first() {
            self.close_offer(offer.name);
        }
    }

    pub(super) fn claim(&mut self, name: OfferName, index: u32) -> Run {
        let OfferItem { reward, price, .. } = self.reader().check_claim(name, index)?.clone();
        let (rules, player) = (self.rules, ActorId::RUN_OWNER);
        let label = rules.reward_label(reward);
        self.origin = Origin { label: Some(label), actor: Some(player) };
        self.emit(|_| EventKind::OfferClaimed {
            offer: rules.names.offers[name].clone(),
            item: index,
            kind: label.kind,
            id: label.id.clone(),
        });
        if let Some(offer) = self.state.progress_mut().offers.iter_mut().find(|offer| offer.name == name) {
            (offer.items[index as usize].is_claimed, offer.picks_left) = (true, offer.picks_left - 1);
            if offer.picks_left == 0 {
                self.close_offer(name);
            }
        }
        let price = Price::from_vec(price);
        if self.work.denial.is_some() {
            return self.deny(player, label, &price);
        }
        self.pay(player, &price)?;
        self.give(reward, &price)
    }
}
