//! Claiming from an offer.

use crate::error::{Fault, refuse};
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::message::{self, Message};
use crate::query::{Listing, Order, Reader, Refusal, RunOrder};
use crate::rules::*;
use crate::state::{ActorId, Offer, OfferItem};

impl<'s> Reader<'_, 's> {
    pub(crate) fn open_offer(&self, name: OfferName) -> Result<&'s Offer, Fault> {
        self.ensure_between_encounters()?;
        let Some(offer) = self.state.offer(name) else {
            refuse!(
                OfferUnavailable,
                Message::new(message::OFFER_CLOSED).value("offer", &self.rules.names.offers[name])
            )
        };
        Ok(offer)
    }

    pub(crate) fn check_claim(&self, name: OfferName, index: u32) -> Result<&'s OfferItem, Fault> {
        let Some(item) = self.open_offer(name)?.items.get(index as usize).filter(|item| !item.is_claimed) else {
            refuse!(OfferUnavailable, Message::new(message::ITEM_GONE).value("item", index));
        };
        if item.is_unique && self.is_owned(item.reward) {
            let name = &self.rules.reward_label(item.reward).name;
            refuse!(OfferUnavailable, Message::new(message::ALREADY_HAD).name("name", name));
        }

        let reader = Reader { state: &self.state.onward(self.rules), ..*self };
        let owner = ActorId::RUN_OWNER;
        let checked = (0..item.price.len())
            .try_for_each(|index| reader.check_amount(owner, item.price[index], &item.price[..index], false))
            .and_then(|()| match item.reward {
                Reward::Action(action) => {
                    reader.check_conditions(owner, reader.with_checks(owner, &self.rules.actions[action]), &[])
                }
                Reward::Card(_) | Reward::Relic(_) => Ok(()),
            });
        checked.map_err(|refusal| self.refused(refusal))?;
        if reader.is_futile(item.reward, &item.price) {
            return Err(self.refused(Refusal::NoEffect(self.rules.reward_label(item.reward))));
        }
        Ok(item)
    }

    pub(crate) fn legal_claims(&self, orders: &mut impl Listing) {
        for offer in &self.state.progress.offers {
            let claimable = (0..offer.items.len() as u32).filter(|item| self.check_claim(offer.name, *item).is_ok());
            claimable.for_each(|item| orders.add(Order::Run(Box::new(RunOrder::Claim(offer.name, item)))));
        }
    }

    pub(crate) fn is_owned(&self, reward: Reward) -> bool {
        match reward {
            Reward::Card(id) => {
                self.note_ownership_read(id);
                self.state.owned_cards(self.rules).any(|card| card.rule == id)
            }
            Reward::Relic(relic) => self.state.attachments.iter().any(|held| held.rule == relic),
            Reward::Action(_) => false,
        }
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn claim(&mut self, name: OfferName, index: u32) -> ExecResult {
        let OfferItem { reward, price, .. } = self.reader().check_claim(name, index)?.clone();
        let (label, owner) = (self.rules.reward_label(reward), ActorId::RUN_OWNER);
        self.writer.set_origin(Origin::new(label, owner));
        self.writer.claim_item(name, index, label);
        if self.work.denial.is_some() {
            return self.deny(owner, label, &price);
        }
        self.pay(owner, &price)?;
        self.give(reward, &price)
    }
}
