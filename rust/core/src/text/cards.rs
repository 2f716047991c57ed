//! How a text refers to cards and zones.

use super::actors::Who;
use super::scope::Scope;
use super::sum::{Expr, comparison, conjuncts};
use super::tags::{Agreement, CARD, Labels};
use super::words::{AND, OR, list, named, one, words};
use crate::definitions::{CardPick, OwnerScope};
use crate::formula::{Binary, Unary};
use crate::rules::*;

/// More names than this are no help on a card.
const MAX_NAMES: usize = 4;
/// A choice of up to so many cards is meant to have no limit.
const AS_GOOD_AS_ALL: f64 = 99.0;
/// Larger pools are not searched for what their cards have in common.
const MAX_SEARCHED_POOL: usize = 512;

fn card_value(expression: &Expr) -> Option<&CardValue> {
    match expression {
        Expr::Variable(Variable::Card(value) | Variable::EventCard(value)) => Some(value),
        _ => None,
    }
}

/// The tags of `has_tag(card, "a") || has_tag(card, "b")`.
fn any_of_tags(test: &Expr) -> Option<Vec<cardwright_tags::TagId>> {
    match (test, card_value(test)) {
        (_, Some(CardValue::HasTag(tag))) => Some(vec![*tag]),
        (Expr::Binary(Binary::Or, sides), _) => Some([any_of_tags(&sides[0])?, any_of_tags(&sides[1])?].concat()),
        _ => None,
    }
}

impl<'a> Scope<'a> {
    /// "your hand", "the enemy's draw pile" or "the market".
    pub(super) fn zone(self, id: ZoneId, owner: Who) -> Words {
        self.zones(&[id], owner, AND)
    }

    /// No zones stand for all of them.
    pub(super) fn zones(self, zones: &[ZoneId], owner: Who, joiner: &str) -> Words {
        let name = |id: &ZoneId| match (&self.rules.zones.zones[*id], &self.rules.names.zones[*id]) {
            (Zone { display_name: Some(name), .. }, _) => named(name),
            (zone, id) if zone.allows_card_play || zone.scope == OwnerScope::Global => named(id),
            (_, id) => named(&format!("{id} pile").into()),
        };
        let scope = |id: &ZoneId| self.rules.zones.zones[*id].scope;
        let of_one_owner = zones.chunk_by(|a, b| scope(a) == scope(b)).filter_map(|zones| {
            let names = list(joiner, zones.iter().map(name).collect())?;
            Some(match scope(&zones[0]) {
                OwnerScope::Global => words!("the {thing}", thing = names),
                OwnerScope::RunOwner => self.owned(Who::Player, names),
                OwnerScope::Actor => self.owned(owner, names),
            })
        });
        list(joiner, of_one_owner.collect()).unwrap_or_else(|| self.owned(owner, words!("deck")))
    }

    /// "Skill", or "upgraded cards costing 2 or more".
    pub(super) fn card_noun(self, query: &CardQuery, agreement: &Agreement) -> Option<Words> {
        let labels = Labels { required: self.held_tag(&query.zones).into_iter().collect(), excluded: Vec::new() };
        let (mut labels, mut definitions, mut tests) = (labels, &[][..], Vec::new());
        // A query that looks in a collection keeps that one's filter within its own.
        for filter in std::iter::successors(Some(&query.filter), |filter| Some(&filter.query.as_ref()?.filter)) {
            let is_told = |base: &CardQuery| base.zones.is_empty() || base.zones == query.zones;
            if filter.set.is_some()
                || !filter.query.as_deref().is_none_or(is_told)
                || !(definitions.is_empty() || filter.definitions.is_empty())
            {
                return None;
            }
            labels.required.extend(filter.tags.required.iter());
            labels.excluded.extend(filter.tags.excluded.iter());
            definitions = if definitions.is_empty() { &filter.definitions } else { definitions };
            tests.extend(filter.condition.iter().flat_map(|condition| conjuncts(&condition.expression)));
        }
        labels.required.dedup();
        self.described_cards(labels, definitions, &tests, agreement)
    }

    /// The noun for cards with these tags and definitions, of which all the tests hold.
    pub(super) fn described_cards(
        self,
        mut labels: Labels,
        definitions: &[CardRuleId],
        tests: &[&Expr],
        agreement: &Agreement,
    ) -> Option<Words> {
        let (mut definitions, mut qualities) = (definitions.to_vec(), Vec::new());
        let mut either = Vec::new();
        for test in tests {
            if let (Some(tags @ [_, _, ..]), true) = (any_of_tags(test).as_deref(), either.is_empty()) {
                either = tags.to_vec();
                continue;
            }
            let (test, is_negated) =
                if let Expr::Unary(Unary::Not, inner) = test { (&**inner, true) } else { (*test, false) };
            let (subject, relation, number) = comparison(test, is_negated)?;
            let presence = relation.presence(number);
            if let (Some((_, name)), None) = (self.card_number(subject), card_value(subject)) {
                let bound = if relation == Binary::Equal {
                    number.into()
                } else {
                    Argument::from(relation.bound(number.into()))
                };
                qualities.push(words!("{thing} with {name} {bound}", name = name, bound = bound));
                continue;
            }
            match (card_value(subject)?, presence) {
                (CardValue::HasTag(tag), Some(true)) => labels.required.push(*tag),
                (CardValue::HasTag(tag), Some(false)) => labels.excluded.push(*tag),
                (CardValue::Is(card), Some(true)) if definitions.is_empty() => definitions.push(*card),
                (CardValue::Is(card), Some(false)) => qualities
                    .push(words!("{thing} other than {name}", name = &self.rules.cards[*card].action.label.name)),
                (CardValue::CostsX, Some(true)) => qualities.push(words!("X-cost {thing}")),
                (CardValue::CostsX, Some(false)) => qualities.push(words!("non-X {thing}")),
                (CardValue::Upgrades, Some(true)) => qualities.push(words!("upgraded {thing}")),
                (CardValue::Upgrades, Some(false)) => qualities.push(words!("unupgraded {thing}")),
                (CardValue::CanUpgrade(None), Some(true)) => qualities.push(words!("upgradable {thing}")),
                (CardValue::Cost | CardValue::BaseCost, _) if relation == Binary::Equal => {
                    qualities.push(words!("{thing} costing {cost}", cost = number));
                }
                (CardValue::Cost | CardValue::BaseCost, _) if relation == Binary::NotEqual => {
                    qualities.push(words!("{thing} not costing {cost}", cost = number));
                }
                (CardValue::Cost | CardValue::BaseCost, _) => {
                    qualities.push(words!("{thing} costing {cost}", cost = relation.bound(number.into())));
                }
                (CardValue::Rarity, _) if relation == Binary::Equal => {
                    let names = ["common {thing}", "uncommon {thing}", "rare {thing}", "legendary {thing}"];
                    qualities.push(words!(*names.get(number.get() as usize)?));
                }
                _ => return None,
            }
        }
        let noun = match (self.card_names(&definitions), agreement) {
            _ if definitions.len().max(either.len()) > MAX_NAMES => return None,
            (Some(_), _) if !either.is_empty() => return None,
            (None, _) if !either.is_empty() => {
                let noun = |tag| Labels { required: [&[tag], &labels.required[..]].concat(), ..labels.clone() };
                list(OR, either.into_iter().map(|tag| self.labelled(&noun(tag), CARD, agreement)).collect())?
            }
            (None, _) => self.labelled(&labels, CARD, agreement),
            (Some(names), Agreement::One) => self.qualified(&labels, names),
            (Some(names), _) => {
                self.qualified(&labels, words!("{tag} {thing}", tag = names, thing = agreement.noun(CARD)))
            }
        };
        Some(qualities.into_iter().fold(noun, |thing, quality| quality.with("thing", thing)))
    }

    fn card_names(self, cards: &[CardRuleId]) -> Option<Words> {
        list(OR, cards.iter().take(MAX_NAMES).map(|card| named(&self.rules.cards[*card].action.label.name)).collect())
    }

    /// "Skill in your hand": the cards that a formula counts.
    pub(super) fn counted_cards(self, query: &CardQuery, owner: Who, agreement: &Agreement) -> Option<Words> {
        let cards = self.card_noun(query, agreement)?;
        let owner = query.holder.map_or(Some(owner), |role| self.role(role))?;
        match query.source {
            CardSource::Selection if query.zones.is_empty() => Some(words!("selected {thing}", thing = cards)),
            CardSource::Beside(role, side) if query.zones.is_empty() => {
                let template = match side {
                    Beside::Left => "{cards} to the left of {card}",
                    Beside::Right => "{cards} to the right of {card}",
                    Beside::Both | Beside::Opposite | Beside::Within => "{cards} next to {card}",
                };
                Some(words!(template, cards = cards, card = self.card(role)))
            }
            CardSource::Zones if self.held_tag(&query.zones).is_some() && self.is_you(owner) => Some(cards),
            CardSource::Zones => {
                let zone = self.zones(&query.zones, owner, if matches!(agreement, Agreement::One) { OR } else { AND });
                Some(words!("{cards} in {zone}", cards = cards, zone = zone))
            }
            _ if query.zones.is_empty() => {
                self.handler(query).map(|_| words!("{cards} among those cards", cards = cards))
            }
            _ => None,
        }
    }

    /// The effect whose cards the query means, if "those cards" can mean no others.
    pub(super) fn handler(self, query: &CardQuery) -> Option<&'a Effect> {
        match query.source {
            CardSource::Output(output) => self.output_effect(output),
            CardSource::Parent => self.parent,
            _ => None,
        }
    }

    /// The cards that an effect takes. `leaves` is whether they leave their zone: "from your hand", not "in" it.
    pub(super) fn picked_cards(self, query: &CardQuery, owner: Who, leaves: bool) -> Words {
        self.picked(query, owner, leaves).unwrap_or_else(|| {
            self.gap(format_args!("its card query"));
            words!("certain cards")
        })
    }

    fn picked(self, query: &CardQuery, owner: Who, leaves: bool) -> Option<Words> {
        let CardQuery { source, holder, zones, filter, order_by, is_descending, pick, count, minimum, prompt: _ } =
            query;
        let owner = holder.map_or(Some(owner), |role| self.role(role))?;
        let place = match source {
            CardSource::Zones => self.zones(zones, owner, if *pick == CardPick::All { AND } else { OR }),
            _ if !zones.is_empty() => return None,
            CardSource::This => return self.if_matching(words!("this card"), query),
            CardSource::Event => return self.if_matching(words!("that card"), query),
            CardSource::Current => return self.if_matching(self.card(CardRole::Current), query),
            CardSource::Selection | CardSource::Beside(..) if *pick == CardPick::All => {
                let agreement = if self.is_one_card(query) { Agreement::One } else { Agreement::Many };
                return Some(words!("the {thing}", thing = self.counted_cards(query, owner, &agreement)?));
            }
            CardSource::Selection => words!("the selected cards"),
            _ if handles_one_card(self.handler(query)?) => return self.if_matching(words!("that card"), query),
            _ if *pick == CardPick::All && is_open(filter) => return Some(words!("those cards")),
            _ => words!("those cards"),
        };
        let is_one = count.formula.is_none() && count.flat == 1.0;
        let is_optional = minimum.is_some_and(|least| count.formula.is_some() || count.flat > f64::from(least));
        let is_unlimited = count.formula.is_none() && count.flat >= AS_GOOD_AS_ALL;
        let count = self.plain_size(count)?;
        let agreement = match pick {
            CardPick::All => Agreement::Many,
            _ if is_one => Agreement::One,
            _ => Agreement::With(count.clone()),
        };
        let cards = self.suitable_cards(query, &agreement);
        let is_held = *source == CardSource::Zones && self.held_tag(zones).is_some();
        let cards = match (pick, is_one) {
            (CardPick::All, _) if is_held => words!("all {cards}", cards = self.owned(owner, cards)),
            (CardPick::Top | CardPick::Bottom, true) if is_held && order_by.is_none() => self.owned(
                owner,
                words!(if *pick == CardPick::Top { "first {thing}" } else { "last {thing}" }, thing = cards),
            ),
            (CardPick::Choice, _) if is_unlimited && *minimum == Some(0) => {
                words!("any number of {cards}", cards = cards)
            }
            (CardPick::Top | CardPick::Bottom, _) if order_by.is_some() => {
                let cards = if is_one { cards } else { words!("{count} {cards}", count = count, cards = cards) };
                let template = match *is_descending == (*pick == CardPick::Top) {
                    true => "the {cards} with the highest {name}",
                    false => "the {cards} with the lowest {name}",
                };
                words!(template, cards = cards, name = self.card_number(&order_by.as_ref()?.expression)?.1)
            }
            (CardPick::All, _) => words!("all {cards}", cards = cards),
            (CardPick::Choice, _) if is_optional => match minimum {
                Some(least @ 1..) => words!("{least} to {count} {cards}", least = *least, count = count, cards = cards),
                _ => words!("up to {count} {cards}", count = count, cards = cards),
            },
            (CardPick::Choice, true) => one(cards),
            (CardPick::Choice, false) => words!("{count} {cards}", count = count, cards = cards),
            (CardPick::Random, true) => words!("a random {cards}", cards = cards),
            (CardPick::Random, false) => words!("{count} random {cards}", count = count, cards = cards),
            (CardPick::Top, true) => return Some(words!("the top {cards} of {zone}", cards = cards, zone = place)),
            (CardPick::Bottom, true) => {
                return Some(words!("the bottom {cards} of {zone}", cards = cards, zone = place));
            }
            (CardPick::Top, false) => {
                return Some(words!("the top {count} {cards} of {zone}", count = count, cards = cards, zone = place));
            }
            (CardPick::Bottom, false) => {
                return Some(words!(
                    "the bottom {count} {cards} of {zone}",
                    count = count,
                    cards = cards,
                    zone = place
                ));
            }
        };
        let template = match source {
            _ if is_held && (self.is_you(owner) || *pick == CardPick::All) => return Some(cards),
            CardSource::Zones if leaves && *pick != CardPick::All => "{cards} from {zone}",
            CardSource::Zones => "{cards} in {zone}",
            _ => "{cards} among {zone}",
        };
        Some(words!(template, cards = cards, zone = place))
    }

    pub(super) fn is_one_card(self, query: &CardQuery) -> bool {
        let is_one_selected = |rule: &SelectRule| rule.maximum.formula.is_none() && rule.maximum.flat == 1.0;
        match query.source {
            CardSource::Selection
                if self.action.and_then(|action| action.select.as_deref()).is_some_and(is_one_selected) =>
            {
                true
            }
            _ => takes_one_card(query) || self.handler(query).is_some_and(handles_one_card),
        }
    }

    pub(super) fn card(self, role: CardRole) -> Words {
        words!(if role == CardRole::Current && !self.is_in_card_loop { "this card" } else { "that card" })
    }

    /// For a number of a card, such as its cost or one of its values: which card, and the number's name.
    pub(super) fn card_number(self, expression: &Expr) -> Option<(CardRole, Words)> {
        let value = |name: &ValueName| named(&self.rules.names.values[*name]);
        Some(match expression {
            Expr::Variable(Variable::Card(CardValue::Cost | CardValue::BaseCost)) => {
                (CardRole::Current, words!("cost"))
            }
            Expr::Variable(Variable::EventCard(CardValue::Cost | CardValue::BaseCost)) => {
                (CardRole::Event, words!("cost"))
            }
            Expr::Variable(Variable::ValueOfCard(name)) => (CardRole::Current, value(name)),
            Expr::Variable(Variable::ValueOfEventCard(name)) => (CardRole::Event, value(name)),
            _ => return None,
        })
    }

    /// A filter without words is a gap, which leaves the rest of its query to be told.
    fn suitable_cards(self, query: &CardQuery, agreement: &Agreement) -> Words {
        self.card_noun(query, agreement).unwrap_or_else(|| {
            let inner = query.filter.query.as_ref().and_then(|base| base.filter.condition.as_ref());
            match query.filter.condition.as_ref().or(inner) {
                Some(test) => self.gap(format_args!("the card query `{}`", test.text)),
                None => self.gap(format_args!("its card query")),
            }
            words!("suitable {thing}", thing = self.labelled(&Labels::of(&query.filter.tags), CARD, agreement))
        })
    }

    fn if_matching(self, card: Words, query: &CardQuery) -> Option<Words> {
        if is_open(&query.filter) {
            return Some(card);
        }
        Some(words!("{card} (if it is {kind})", card = card, kind = one(self.suitable_cards(query, &Agreement::One))))
    }

    /// The tag by which the cards of the one zone are called, so that the zone needs no mention: "your Orbs".
    pub(super) fn held_tag(self, zones: &[ZoneId]) -> Option<cardwright_tags::TagId> {
        if let [zone] = zones { self.rules.zones.zones[*zone].holds } else { None }
    }

    /// What the cards of a pool are: their names if they are few, or else a tag that all have.
    pub(super) fn pool_noun(self, pool: PoolId, agreement: &Agreement) -> Words {
        let entries =
            self.rules.pool_with_fallbacks(pool).flat_map(|(_, pool)| &pool.entries).take(MAX_SEARCHED_POOL + 1);
        let card = |entry: &PoolEntry| if let Reward::Card(card) = entry.reward { Some(card) } else { None };
        let cards: Vec<_> = entries.filter_map(card).collect();
        let (mut labels, tags) = (Labels::default(), |card: &CardRuleId| &self.rules.cards[*card].action);
        if let (Some(first), MAX_NAMES..=MAX_SEARCHED_POOL) = (cards.first(), cards.len()) {
            let written = tags(first).tag_names.iter().filter_map(|name| self.rules.names.tags.id(name));
            labels
                .required
                .extend(written.filter(|tag| cards.iter().all(|card| tags(card).tags.contains(*tag))).take(1));
        }
        let few = if cards.len() < MAX_NAMES { &cards[..] } else { &[] };
        self.described_cards(labels, few, &[], agreement).unwrap_or_else(|| agreement.noun(CARD))
    }
}

pub(super) fn is_open(filter: &CardFilter) -> bool {
    filter.definitions.is_empty() && filter.tags.is_empty() && filter.condition.is_none() && filter.query.is_none()
}

pub(super) fn handles_one_card(effect: &Effect) -> bool {
    match &effect.mutation {
        Mutation::Choose(_) => true,
        Mutation::Flow { .. } | Mutation::DrawFromPool(..) => {
            effect.count_formula.is_none()
                && effect.numbers.is_empty()
                && effect.literals.card_count.is_none_or(|count| count == 1)
        }
        Mutation::Cards(work) => takes_one_card(&work.query),
        _ => false,
    }
}

fn takes_one_card(query: &CardQuery) -> bool {
    let is_single_pick = query.pick != CardPick::All && query.count.formula.is_none() && query.count.flat == 1.0;
    is_single_pick
        || matches!(
            query.source,
            CardSource::This
                | CardSource::Event
                | CardSource::Current
                | CardSource::Beside(_, Beside::Left | Beside::Right)
        )
}
