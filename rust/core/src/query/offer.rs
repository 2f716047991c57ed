//! What offers ask and pay, and what the player has room for.

use super::{Context, Reader};
use crate::Magnitude;
use crate::error::{Fault, refuse};
use crate::message::{self, Message};
use crate::rules::*;
use crate::state::{ActorId, Offer, OfferItem};

/// Something of the player's that can be sold.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) enum Ware {
    /// An instance.
    Card(u32),
    /// One stack of it.
    Relic(AttachmentId),
}

impl<'r, 's> Reader<'r, 's> {
    pub(crate) fn open_offer(&self, name: OfferName) -> Result<&'s Offer, Fault> {
        let offer = self.state.offer(name);
        if !offer.is_some_and(|offer| offer.is_for_fight) {
            self.ensure_between_encounters()?;
        }
        let Some(offer) = offer else {
            refuse!(
                OfferUnavailable,
                Message::new(message::OFFER_CLOSED).value("offer", &self.rules.names.offers[name])
            )
        };
        Ok(offer)
    }

    /// What a `formula` makes of `list_prices`, times a `factor`; nothing without one.
    pub(crate) fn priced(
        &self,
        formula: Option<&Formula>,
        list_prices: &Amounts,
        factor: Magnitude,
        context: &Context,
    ) -> Result<Prices, Fault> {
        let priced = formula.into_iter().flat_map(|formula| list_prices.iter().map(move |price| (formula, price)));
        let price = priced.map(|(formula, &(resource, list_price))| {
            let price = self.evaluate(formula, &Context { list_price, ..*context })? * factor;
            Ok((resource, price.max(Magnitude::ZERO).floor_like(list_price)))
        });
        price.collect()
    }

    /// What the item costs now, with the rules that change prices.
    pub(crate) fn price_of(&self, item: &OfferItem) -> Result<Prices, Fault> {
        let Some(pool) = item.pool else { return Ok(item.price.clone()) };
        let changed = |&(resource, marked): &(ResourceId, Magnitude)| {
            let change = |price, pool| self.rule((RuleKey::Price(pool), self.state.acting_hero()), price, None);
            Ok((resource, change(change(marked, Some(pool))?, None)?.max(Magnitude::ZERO).floor_like(marked)))
        };
        item.price.iter().map(changed).collect()
    }

    pub(crate) fn is_owned(&self, reward: Reward) -> bool {
        match reward {
            Reward::Card(id) => {
                self.note_ownership_read(id);
                self.state.owned_cards(self.rules).any(|card| card.rule == id)
            }
            Reward::Relic(relic) => self.state.borne_by(self.state.acting_hero()).any(|held| held.rule == relic),
            Reward::Action(_) => false,
        }
    }

    /// The stacks that the player holds of relics with this `slot`, and the most that it can.
    pub(crate) fn slots(&self, slot: RuleName, hero: ActorId) -> Result<(u32, u32), Fault> {
        let held = self.state.borne_by(hero).filter(|held| self.rules.attachments[held.rule].slot == Some(slot));
        let size = self.rule((RuleKey::Named(slot), hero), self.rules.named_rules[slot].value, None)?;
        Ok((held.map(|held| held.stacks.unsigned_abs()).fold(0, u32::saturating_add), size.get() as u32))
    }

    /// What it is, and what the offer pays for it.
    pub(crate) fn check_sale(&self, name: OfferName, ware: Ware) -> Result<(&'r Label, Prices), Fault> {
        self.open_offer(name)?;
        let (label, list_prices) = match ware {
            Ware::Card(card) => {
                let spot = self.owned_spot(card)?;
                if self.state.fight().is_some() && !self.state.shows_contents(self.rules, spot.pile) {
                    refuse!(OfferUnavailable, message::NOT_AT_HAND);
                }
                let card = self.rules.card(self.state.card(spot));
                (&card.action.label, &card.base_prices)
            }
            Ware::Relic(relic) => {
                self.held_relic(relic)?;
                (&self.rules.attachments[relic].label, &self.rules.attachments[relic].base_prices)
            }
        };
        let formula = self.rules.shops[name].as_ref().and_then(|shop| shop.buys.as_ref());
        let mut price = self.priced(formula, list_prices, Magnitude::ONE, &Context::of(self.state.acting_hero()))?;
        price.retain(|(resource, amount)| {
            *amount > 0.0 && self.state.pool(self.state.acting_hero(), *resource).is_some()
        });
        if price.is_empty() {
            refuse!(OfferUnavailable, Message::new(message::NOT_BOUGHT).name("name", &label.name));
        }
        Ok((label, price))
    }

    /// Its position among the attachments.
    pub(crate) fn held_relic(&self, relic: AttachmentId) -> Result<usize, Fault> {
        let Some(index) = self
            .state
            .attachments
            .iter()
            .position(|held| held.rule == relic && self.state.covers(held.holder, self.state.acting_hero()))
        else {
            refuse!(
                ActionUnavailable,
                Message::new(message::NOT_HELD).name("name", &self.rules.attachments[relic].label.name)
            )
        };
        Ok(index)
    }

    /// Only what takes a slot can be thrown away, since another relic may be a curse.
    pub(crate) fn check_discard(&self, relic: AttachmentId) -> Result<usize, Fault> {
        if self.state.fight().is_none() {
            self.ensure_between_encounters()?;
        }
        let (index, rule) = (self.held_relic(relic)?, &self.rules.attachments[relic]);
        if rule.slot.is_none() {
            refuse!(ActionUnavailable, Message::new(message::NOT_DISCARDABLE).name("name", &rule.label.name));
        }
        Ok(index)
    }
}
