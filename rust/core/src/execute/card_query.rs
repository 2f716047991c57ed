//! Finds the cards that a query means.

use smallvec::SmallVec;

use super::memory::Handled;
use super::{Choice, ChoiceKind, Executor, Observer, Reader, Run, Scene};
use crate::Magnitude;
use crate::definitions::{CardPick, CardSource};
use crate::error::Fault;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Spot};
use crate::table::Id;

/// Each with where it lies. Only the card of the effect or of its event can be found once it lies nowhere.
pub(super) type Found = SmallVec<[(Card, Option<Spot>); 16]>;

impl CardFilter {
    /// Apart from its query, which has a filter of its own.
    fn tells_cards_apart(&self) -> bool {
        !self.definitions.is_empty() || !self.tags.is_empty() || self.set.is_some() || self.condition.is_some()
    }
}

impl Reader<'_, '_> {
    pub(super) fn card_value(&self, variant: VariantId, value: CardValue, payer: ActorId) -> Result<Magnitude, Fault> {
        let card = self.rules.variant(variant);
        Ok(match value {
            CardValue::Cost => self.total_cost(payer, &card.action)?,
            CardValue::BaseCost => card.action.cost_options[0]
                .costs
                .iter()
                .fold(Magnitude::ZERO, |sum, cost| sum + cost.amount.flat.max(Magnitude::ZERO)),
            CardValue::Upgrades => Magnitude::from(card.upgrades().count()),
            CardValue::Rarity => Magnitude::from(card.rarity as u8),
            CardValue::HasTag(tag) => Magnitude::from(card.action.tags.contains(tag)),
            CardValue::HasUpgrade(upgrade) => Magnitude::from(card.upgrades().any(|own| own == upgrade)),
            CardValue::CanUpgrade(upgrade) => Magnitude::from(self.can_upgrade(card, upgrade)),
            CardValue::Is(id) => Magnitude::from(card.action.label.id == self.rules.names.cards[id]),
        })
    }

    /// The part of a filter that needs no formula.
    pub(super) fn is_of_kind(&self, filter: &CardFilter, card: &Card, pile: Option<Pile>) -> bool {
        (filter.definitions.is_empty() || filter.definitions.contains(&card.rule))
            && filter.set.is_none_or(|set| pile.is_some_and(|pile| self.state.is_in_set(set, card, pile)))
            && filter.tags.passes(&self.rules.card(card).action.tags)
    }

    pub(super) fn card_passes(
        &self,
        filter: &CardFilter,
        card: &Card,
        pile: Option<Pile>,
        scene: &Scene,
    ) -> Result<bool, Fault> {
        Ok(pile.is_none_or(|pile| !filter.tells_cards_apart() || self.may_read(pile))
            && self.is_of_kind(filter, card, pile)
            && (filter.condition.is_none()
                || self.holds(&filter.condition, &Scene { card: Some(card.variant), ..*scene })?)
            && filter.query.as_ref().map_or(Ok(true), |query| self.card_matches(query, card, pile, scene))?)
    }

    fn card_matches(&self, query: &CardQuery, card: &Card, pile: Option<Pile>, scene: &Scene) -> Result<bool, Fault> {
        let is_in_zone = query.zones.is_empty() || pile.is_some_and(|pile| query.zones.contains(&pile.zone));
        Ok(is_in_zone && self.card_passes(&query.filter, card, pile, scene)?)
    }

    /// The piles that a query of zones looks through. `actor` decides only where each actor has a pile.
    fn queried_piles(&self, query: &CardQuery, actor: ActorId) -> SmallVec<[Pile; 8]> {
        let zones = &self.rules.zones;
        let all = (0..zones.zones.len()).map(ZoneId::from_index).filter(|_| query.zones.is_empty());
        let mut piles = SmallVec::new();
        for pile in all.chain(query.zones.iter().copied()).map(|zone| zones.pile(zone, actor)) {
            piles.extend((!piles.contains(&pile)).then_some(pile));
        }
        piles
    }

    /// Calls `found` with each match, whatever the query's pick.
    pub(super) fn each_card(
        &self,
        query: &CardQuery,
        actor: ActorId,
        scene: &Scene,
        mut found: impl FnMut(&Card, Option<Spot>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut offer =
            |card: &Card, spot: Option<Spot>| match self.card_matches(query, card, spot.map(|own| own.pile), scene)? {
                true => found(card, spot),
                false => Ok(()),
            };
        let mut offer_as_it_is_now = |known: &Card| {
            let spot = self.state.find_card(self.rules, known.id);
            offer(spot.map_or(known, |spot| self.state.card(spot)), spot)
        };
        let handled = match (query.output, query.source) {
            (Some(_), _) => &self.memory.cards[scene.first_card as usize..],
            (_, CardSource::Parent) => &self.memory.cards[scene.parent.map_or(0..0, |parent| parent.handled())],
            (_, CardSource::This) => return scene.this_card.map_or(Ok(()), offer_as_it_is_now),
            (_, CardSource::Event) => {
                return scene.event.and_then(|event| event.card.as_ref()).map_or(Ok(()), offer_as_it_is_now);
            }
            (_, CardSource::Zones) => {
                return self.queried_piles(query, actor).into_iter().try_for_each(|pile| {
                    let is_hand = !query.zones.is_empty() && self.rules.zones.are_hands(&query.zones);
                    let is_there = |card: &Card| !(is_hand && self.memory.is_in_play(card.id, pile));
                    let mut cards = self.state.cards(pile).iter().enumerate().filter(|(_, card)| is_there(card));
                    cards.try_for_each(|(position, card)| offer(card, Some(Spot { pile, position })))
                });
            }
        };
        let is_meant = |own: &Handled| query.output.is_none() || own.output == query.output;
        let is_first = |index: usize, id| !handled[..index].iter().any(|own| own.card.id == id && is_meant(own));
        let meant = handled.iter().enumerate().filter(|(index, own)| is_meant(own) && is_first(*index, own.card.id));
        meant.into_iter().try_for_each(|(_, own)| offer_as_it_is_now(&own.card))
    }
}

impl<O: Observer> Executor<'_, O> {
    /// The cards that an effect takes, among those that are `usable`. A search of zones passes over those in play.
    pub(super) fn pick_cards(
        &mut self,
        query: &CardQuery,
        actor: ActorId,
        scene: &Scene,
        usable: impl Fn(&Self, &Card, Option<Spot>) -> bool,
    ) -> Run<Found> {
        let count = self.reader().whole(&query.count, scene)? as usize;
        let is_search = query.source == CardSource::Zones && query.output.is_none();
        let is_eligible = |executor: &Self, card: &Card, spot: Option<Spot>| {
            spot.inspect(|spot| _ = executor.reader().may_read(spot.pile));
            !(is_search && executor.work.resolving.contains(&card.id)) && usable(executor, card, spot)
        };
        let mut found = Found::new();
        if is_search && matches!(query.pick, CardPick::Top | CardPick::Bottom) {
            let (piles, is_upward) = (self.reader().queried_piles(query, actor), query.pick == CardPick::Bottom);
            for pile in piles {
                let length = self.state.cards(pile).len();
                for step in 0..length {
                    if found.len() == count {
                        break;
                    }
                    let spot = Spot { pile, position: if is_upward { length - 1 - step } else { step } };
                    self.look_at(spot);
                    let card = self.state.card(spot);
                    if self.reader().card_matches(query, card, Some(pile), scene)?
                        && is_eligible(self, card, Some(spot))
                    {
                        found.push((*card, Some(spot)));
                    }
                }
            }
            return Ok(found);
        }
        self.reader().each_card(query, actor, scene, |card, spot| {
            found.extend(is_eligible(self, card, spot).then_some((*card, spot)));
            Ok(())
        })?;
        let lies =
            |found: &Found, test: &dyn Fn(Pile) -> bool| found.iter().filter_map(|own| own.1).any(|own| test(own.pile));
        if is_search && lies(&found, &|pile| self.state.hides_order(self.rules, pile)) {
            found.sort_unstable_by_key(|(card, _)| card.id);
        }
        let count = count.min(found.len());
        match query.pick {
            CardPick::All => return Ok(found),
            CardPick::Top => {}
            CardPick::Bottom => found.reverse(),
            CardPick::Random => self.work.dice.draw_to_front(&mut self.state.head.streams, &mut found, count),
            CardPick::Choice => {
                found.retain(|(_, spot)| spot.is_some());
                return self.choose_cards(query, self.chooser(actor, scene.owner), count.min(found.len()), &found);
            }
        }
        found.truncate(count);
        Ok(found)
    }

    fn choose_cards(&mut self, query: &CardQuery, chooser: ActorId, count: usize, among: &Found) -> Run<Found> {
        let (kind, ids) = (ChoiceKind::Cards { in_pile_order: false }, among.iter().map(|(card, _)| card.id).collect());
        let minimum = query.minimum.map_or(count, |own| count.min(own as usize));
        let picked = self.choose(Choice::new(kind, chooser, query.prompt.clone(), ids, minimum..=count))?;
        Ok(picked.into_iter().filter_map(|id| among.iter().find(|(card, _)| card.id == id).copied()).collect())
    }
}
