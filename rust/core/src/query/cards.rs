//! Finds the cards that a query means.

use smallvec::SmallVec;

use super::{CollectionScope, Context, Handled, Reader};
use crate::Magnitude;
use crate::error::Fault;
use crate::record::CardRef;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Spot};
use crate::table::Id;

type Piles = SmallVec<[Pile; 8]>;

impl CardFilter {
    /// Apart from its query, which has a filter of its own.
    fn tells_cards_apart(&self) -> bool {
        !self.definitions.is_empty() || !self.tags.is_empty() || self.set.is_some() || self.condition.is_some()
    }
}

impl Reader<'_, '_> {
    pub(crate) fn card_value(&self, instance: &Card, value: CardValue, payer: ActorId) -> Result<Magnitude, Fault> {
        let card = self.rules.card(instance);
        Ok(match value {
            CardValue::Cost => self.about_card(instance.id).total_cost(payer, &card.action)?,
            CardValue::BaseCost => card.action.cost_options[0]
                .costs
                .iter()
                .fold(Magnitude::ZERO, |sum, cost| sum + cost.amount.flat.max(Magnitude::ZERO)),
            CardValue::CostsX => card.action.cost_options[0].costs.iter().any(|cost| cost.is_all).into(),
            CardValue::Upgrades => Magnitude::from(card.upgrades().count()),
            CardValue::Rarity => Magnitude::from(card.rarity as u8),
            CardValue::HasTag(tag) => Magnitude::from(card.action.tags.contains(tag)),
            CardValue::HasUpgrade(upgrade) => Magnitude::from(card.upgrades().any(|held| held == upgrade)),
            CardValue::CanUpgrade(upgrade) => Magnitude::from(self.can_upgrade(card, upgrade)),
            CardValue::Is(id) => Magnitude::from(card.action.label.id == self.rules.names.cards[id]),
        })
    }

    /// The part of a filter that needs no formula.
    pub(crate) fn is_of_kind(&self, filter: &CardFilter, card: &Card, pile: Option<Pile>) -> bool {
        (filter.definitions.is_empty() || filter.definitions.contains(&card.rule))
            && filter.set.is_none_or(|set| pile.is_some_and(|pile| self.state.is_in_set(self.rules, set, card, pile)))
            && filter.tags.passes(&self.rules.card(card).action.tags)
    }

    pub(crate) fn card_passes(
        &self,
        filter: &CardFilter,
        card: &Card,
        pile: Option<Pile>,
        context: &Context,
    ) -> Result<bool, Fault> {
        self.note_filter(card, filter);
        Ok(pile.is_none_or(|pile| !filter.tells_cards_apart() || self.may_read(pile))
            && self.is_of_kind(filter, card, pile)
            && (filter.condition.is_none()
                || self.holds(&filter.condition, &Context { card: Some(card), ..*context })?)
            && filter.query.as_ref().map_or(Ok(true), |query| self.card_matches(query, card, pile, context))?)
    }

    pub(crate) fn card_matches(
        &self,
        query: &CardQuery,
        card: &Card,
        pile: Option<Pile>,
        context: &Context,
    ) -> Result<bool, Fault> {
        let is_in_zone = query.zones.is_empty() || pile.is_some_and(|pile| query.zones.contains(&pile.zone));
        Ok(is_in_zone && self.card_passes(&query.filter, card, pile, context)?)
    }

    /// The piles that a query of zones looks through. `actor` decides only where each actor has a pile, and the query
    /// names none.
    pub(crate) fn queried_piles(&self, query: &CardQuery, actor: ActorId, context: &Context) -> Result<Piles, Fault> {
        let (zones, actor) = (&self.rules.zones, query.holder.map_or(Ok(actor), |role| self.actor(role, context))?);
        let all = (0..zones.zones.len()).map(ZoneId::from_index).filter(|_| query.zones.is_empty());
        let mut piles = Piles::new();
        for pile in all.chain(query.zones.iter().copied()).map(|zone| self.state.pile(zones, zone, actor)) {
            piles.extend((!piles.contains(&pile)).then_some(pile));
        }
        Ok(piles)
    }

    pub(crate) fn size_of_piles(&self, piles: &[Pile]) -> usize {
        piles.iter().map(|pile| self.state.cards(*pile).len()).sum()
    }

    /// The most cards that the query can have to test.
    pub(super) fn size_of_source(&self, query: &CardQuery, actor: ActorId, context: &Context) -> Result<usize, Fault> {
        Ok(match query.source {
            CardSource::Zones => self.size_of_piles(&self.queried_piles(query, actor, context)?),
            CardSource::This | CardSource::Event | CardSource::Current => 1,
            CardSource::Beside(..) => 2,
            CardSource::Selection => context.collections().selection.len(),
            CardSource::Parent | CardSource::Output(_) => self.handled(query.source, context).len(),
        })
    }

    fn handled(&self, source: CardSource, context: &Context) -> &[Handled] {
        match source {
            CardSource::Parent => &self.memory.cards[context.parent.map_or(0..0, |parent| parent.handled())],
            _ => &self.memory.cards[context.first_card as usize..],
        }
    }

    /// A card that lies nowhere any more is as it was known.
    pub(crate) fn card_as_it_is_now(&self, known: &Card) -> (Card, Option<Spot>) {
        self.note_card_sought(known.id);
        let spot = self.state.find_card(self.rules, known.id);
        (*spot.map_or(known, |spot| self.state.card(spot)), spot)
    }

    /// Calls `found` with each match, whatever the query's pick.
    pub(crate) fn each_card(
        &self,
        query: &CardQuery,
        actor: ActorId,
        context: &Context,
        mut found: impl FnMut(&Card, Option<Spot>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (scope, in_scope);
        let mut within = context;
        if query.filter.condition.is_some() || query.filter.query.is_some() {
            scope = CollectionScope::of_query(context, self.size_of_source(query, actor, context)?)?;
            in_scope = context.in_scope(&scope);
            within = &in_scope;
        }
        let mut offer = |card: &Card, spot: Option<Spot>| {
            if self.card_matches(query, card, spot.map(|spot| spot.pile), within)? { found(card, spot) } else { Ok(()) }
        };
        let mut offer_known = |known: &Card| {
            let (card, spot) = self.card_as_it_is_now(known);
            offer(&card, spot)
        };
        match query.source {
            CardSource::Zones => self.queried_piles(query, actor, context)?.into_iter().try_for_each(|pile| {
                let is_hand = !query.zones.is_empty() && self.rules.zones.are_hands(&query.zones);
                let is_there = |card: &Card| !(is_hand && self.memory.is_being_played(card.id, pile));
                let mut cards = self.state.cards(pile).iter().enumerate().filter(|(_, card)| is_there(card));
                cards.try_for_each(|(position, card)| offer(card, Some(Spot { pile, position })))
            }),
            CardSource::This => context.this_card.map_or(Ok(()), offer_known),
            CardSource::Current => context.card.map_or(Ok(()), offer_known),
            CardSource::Event => context.event.and_then(|event| event.card.as_ref()).map_or(Ok(()), offer_known),
            CardSource::Selection => context.collections().selection.iter().try_for_each(offer_known),
            CardSource::Beside(role, side) => {
                let mut spots = self.cards_beside(role, side, context).into_iter().flatten();
                spots.try_for_each(|spot| offer(self.state.card(spot), Some(spot)))
            }
            CardSource::Parent | CardSource::Output(_) => {
                let handled = self.handled(query.source, context);
                let is_meant = |entry: &Handled| match query.source {
                    CardSource::Output(output) => entry.output == Some(output),
                    _ => true,
                };
                let is_first = |index: usize, id| {
                    !handled[..index].iter().any(|earlier| earlier.card.id == id && is_meant(earlier))
                };
                let mut meant = (handled.iter().enumerate())
                    .filter(|(index, entry)| is_meant(entry) && is_first(*index, entry.card.id));
                meant.try_for_each(|(_, entry)| offer_known(&entry.card))
            }
        }
    }
}

impl Rules {
    pub(crate) fn card_ref(&self, card: &Card) -> CardRef {
        let CardRule { action: Action { label, .. }, name_suffix, .. } = self.card(card);
        let name =
            name_suffix.as_ref().map_or_else(|| label.name.clone(), |suffix| format!("{}{suffix}", label.name).into());
        CardRef { instance: card.id, id: label.id.clone(), name, name_suffix: name_suffix.clone() }
    }
}
