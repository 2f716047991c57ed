//! Open rewards and shops.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Viewer;
use crate::Magnitude;
use crate::query::Reader;
use crate::record::Translate;
use crate::rules::{Effect, Mutation, flatten};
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
    /// How many more items may be claimed.
    pub picks_left: u32,
    /// A claim names an item by its position here.
    pub items: Vec<OfferItemView>,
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
    /// It has been taken.
    pub is_claimed: bool,
    /// Why it cannot be claimed now.
    pub refusal: Option<Error>,
}

impl OfferView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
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
                price: item
                    .price
                    .iter()
                    .map(|(resource, amount)| (rules.names.resources[*resource].clone(), *amount))
                    .collect(),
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
            picks_left: offer.picks_left,
            items: items.collect(),
        }
    }
}
