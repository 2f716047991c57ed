//! Open rewards and shops.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Viewer;
use crate::Magnitude;
use crate::query::{Reader, Ware};
use crate::record::Translate;
use crate::rules::{Amounts, Effect, Mutation, flatten};
use crate::state::Offer;
use crate::{Error, Name, SourceKind};

/// An open reward or shop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OfferView {
    /// Its `offerId`.
    pub id: Name,
    /// The action that opens it, unless none or several do.
    pub action: Option<Name>,
    /// How many more items may be claimed; no more than it has.
    pub picks_left: u32,
    /// A claim names an item by its position here.
    pub items: Vec<OfferItemView>,
    /// What the player can sell to it.
    pub sales: Vec<SaleView>,
}

/// A card or a relic that an offer buys.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SaleView {
    /// A card or a relic.
    pub kind: SourceKind,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// A card's instance; 0 for a relic.
    pub card: u32,
    /// What it fetches, by resource.
    pub price: BTreeMap<Name, Magnitude>,
}

/// One thing on offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OfferItemView {
    /// A card, a relic or an action.
    pub kind: SourceKind,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// By resource; empty if it is free.
    pub price: BTreeMap<Name, Magnitude>,
    /// Its price has been cut by a sale.
    pub is_on_sale: bool,
    /// It has been taken.
    pub is_claimed: bool,
    /// Why it cannot be claimed now.
    pub refusal: Option<Error>,
}

impl OfferView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.sales.iter_mut().for_each(|sale| sale.name = translate(&sale.name).into());
        for item in &mut self.items {
            item.name = translate(&item.name).into();
            item.refusal.iter_mut().for_each(|refusal| refusal.localize(translate));
        }
    }
}

impl Viewer<'_> {
    pub(crate) fn offer(&self, offer: &Offer) -> OfferView {
        let (rules, reader) = (self.rules, Reader::new(self.rules, self.state));
        let items = offer.items.iter().zip(0..).map(|(item, index)| {
            let label = rules.reward_label(item.reward).clone();
            OfferItemView {
                kind: label.kind,
                id: label.id,
                name: label.name,
                price: self.prices(&reader.price_of(item).unwrap_or_else(|_| item.price.clone())),
                is_on_sale: item.is_on_sale,
                is_claimed: item.is_claimed,
                refusal: reader.check_claim(offer.name, index).err().map(|fault| *fault),
            }
        });
        let opens = |effect: &&Effect| matches!(&effect.mutation, Mutation::Offer(rule) if rule.name == offer.name);
        let mut openers = rules.actions.iter().filter(|(_, action)| flatten(&action.effects).iter().any(opens));
        let action = openers.next().filter(|_| openers.next().is_none()).map(|(_, action)| action.label.id.clone());
        OfferView {
            id: rules.names.offers[offer.name].clone(),
            action,
            picks_left: offer.picks_left.min(offer.items.iter().filter(|item| !item.is_claimed).count() as u32),
            items: items.collect(),
            sales: self.sales(offer),
        }
    }

    fn prices(&self, prices: &Amounts) -> BTreeMap<Name, Magnitude> {
        prices.iter().map(|(resource, amount)| (self.rules.names.resources[*resource].clone(), *amount)).collect()
    }

    fn sales(&self, offer: &Offer) -> Vec<SaleView> {
        let (rules, state) = (self.rules, self.state);
        if rules.shops[offer.name].as_ref().is_none_or(|shop| shop.buys.is_none()) {
            return Vec::new();
        }
        let mut cards: Vec<_> = state.owned_cards(rules).map(|card| card.id).collect();
        cards.sort_unstable();
        let mut relics: Vec<_> = state.attachments.iter().map(|held| held.rule).collect();
        relics.sort_unstable();
        relics.dedup();
        let wares = cards.into_iter().map(Ware::Card).chain(relics.into_iter().map(Ware::Relic));
        let sale = |ware| {
            let (label, price) = Reader::new(rules, state).check_sale(offer.name, ware).ok()?;
            let card = if let Ware::Card(card) = ware { card } else { 0 };
            Some(SaleView {
                kind: label.kind,
                id: label.id.clone(),
                name: label.name.clone(),
                card,
                price: self.prices(&price),
            })
        };
        wares.filter_map(sale).collect()
    }
}
