//! Claiming from an offer, and selling to one.

use crate::definitions::ResourceOperation;
use crate::error::{Fault, refuse};
use crate::execute::halt::ExecResult;
use crate::execute::turn::Falls;
use crate::execute::writer::{Origin, PoolEdit};
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer};
use crate::message::{self, Message};
use crate::query::{Listing, Order, Reader, Refusal, RunOrder, Ware};
use crate::record::{ChangeReason, EventKind};
use crate::rules::*;

impl Reader<'_, '_> {
    /// Gives the item, and what it costs.
    pub(crate) fn check_claim(&self, name: OfferName, index: u32) -> Result<(Reward, Prices), Fault> {
        let Some(item) = self.open_offer(name)?.items.get(index as usize).filter(|item| !item.is_claimed) else {
            refuse!(OfferUnavailable, Message::new(message::ITEM_GONE).value("item", index));
        };
        if item.is_unique && self.is_owned(item.reward) {
            let name = &self.rules.reward_label(item.reward).name;
            refuse!(OfferUnavailable, Message::new(message::ALREADY_HAD).name("name", name));
        }

        let reader = Reader { state: &self.state.onward(self.rules), ..*self };
        let owner = self.state.acting_hero();
        let price = reader.price_of(item)?;
        let checked = (0..price.len())
            .try_for_each(|index| reader.check_amount(owner, price[index], &price[..index], false))
            .and_then(|()| match item.reward {
                Reward::Action(action) => {
                    reader.check_conditions(owner, reader.with_checks(owner, &self.rules.actions[action]), &[])
                }
                Reward::Card(_) | Reward::Relic(_) => Ok(()),
            });
        checked.map_err(|refusal| self.refused(refusal))?;
        if let Reward::Relic(relic) = item.reward
            && let Some((held, size)) =
                self.rules.attachments[relic].slot.map(|slot| reader.slots(slot, owner)).transpose()?
            && held >= size
        {
            refuse!(
                OfferUnavailable,
                Message::new(message::NO_SLOT).name("name", &self.rules.attachments[relic].label.name)
            );
        }
        if self.state.fight().is_none() && reader.is_futile(item.reward, &price) {
            return Err(self.refused(Refusal::NoEffect(self.rules.reward_label(item.reward))));
        }
        Ok((item.reward, price))
    }

    #[inline(never)]
    pub(crate) fn legal_claims(&self, orders: &mut impl Listing) {
        for offer in
            self.state.progress.offers.iter().filter(|offer| offer.is_for_fight || self.state.fight().is_none())
        {
            let claimable = (0..offer.items.len() as u32).filter(|item| self.check_claim(offer.name, *item).is_ok());
            claimable.for_each(|item| orders.add(Order::Run(Box::new(RunOrder::Claim(offer.name, item)))));
        }
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn claim(&mut self, name: OfferName, index: u32) -> ExecResult {
        let (reward, price) = self.reader().check_claim(name, index)?;
        let (label, owner) = (self.rules.reward_label(reward), self.state().acting_hero());
        self.writer.set_origin(Origin::new(label, owner));
        self.writer.claim_item(name, index, label);
        if self.work.denial.is_some() {
            return self.deny(owner, label, &price);
        }
        self.pay(owner, &price)?;
        match (reward, self.rules.shops[name].as_ref().and_then(|shop| shop.flow)) {
            (Reward::Card(card), Some(flow)) => {
                self.run_flow(flow, &FlowCall { input: FlowInput::Copies(card), ..FlowCall::new(owner, owner, None) })?;
            }
            _ => self.give(reward, &price)?,
        }
        Ok(self.restock(name, index)?)
    }

    pub(super) fn sell(&mut self, name: OfferName, ware: Ware) -> ExecResult {
        let ((label, price), owner) = (self.reader().check_sale(name, ware)?, self.state().acting_hero());
        self.writer.set_origin(Origin::new(label, owner));
        let (kind, id) = (label.kind, label.id.clone());
        self.writer.emit(|_| EventKind::OfferSold { offer: self.rules.names.offers[name].clone(), kind, id });
        match ware {
            Ware::Card(sold) => self.sweep(None, |_, card| card.id == sold)?,
            Ware::Relic(relic) => _ = self.writer.lessen(self.reader().held_relic(relic)?, 1, 0, owner),
        }
        for (resource, amount) in price {
            let edit = PoolEdit::current(resource, ResourceOperation::Add, amount);
            self.change_resource([owner; 2], edit, ChangeReason::Reward, Falls::AtOnce)?;
        }
        Ok(())
    }

    pub(super) fn discard_relic(&mut self, relic: AttachmentId) -> ExecResult {
        self.writer.set_origin(Origin::new(&self.rules.attachments[relic].label, self.state().acting_hero()));
        self.writer.lessen(self.reader().check_discard(relic)?, 1, 0, self.state().acting_hero());
        Ok(())
    }
}
