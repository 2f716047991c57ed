//! Reward pools, offers and choices.

use std::collections::BTreeMap;

use cardwright_tags::TagMask;

use super::deck::Cards;
use crate::Magnitude;
use crate::compile::compiler::{Compiler, name};
use crate::compile::formula::sight::{Sees, Sight};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Table;

/// What pools draw on.
pub(crate) struct Stock<'a> {
    pub cards: &'a Cards,
    pub attachments: &'a Table<AttachmentId, Option<AttachmentRule>>,
}

impl Stock<'_> {
    fn listed(&self, reward: Reward) -> Option<(&TagMask, Rarity, &Prices)> {
        match reward {
            Reward::Card(id) => self.cards[id].as_ref().map(|card| (&card.action.tags, card.rarity, &card.base_prices)),
            Reward::Relic(id) => self.attachments[id]
                .as_ref()
                .filter(|own| own.store == Store::Relic)
                .map(|own| (&own.tags, own.rarity, &own.base_prices)),
            Reward::Action(_) => None,
        }
    }
}

impl Compiler {
    /// Amounts by resource, as written at `at`.
    pub(crate) fn prices(&mut self, at: &Place, written: &BTreeMap<String, Magnitude>) -> Prices {
        let prices = written.iter().filter_map(|(id, amount)| {
            self.ensure(*amount >= 0.0, &at.field(id), "the amount cannot be negative")?;
            Some((self.resource(&at.field(id), id)?, *amount))
        });
        prices.collect()
    }

    pub(crate) fn number_or_formula(&mut self, at: &Place, written: &NumberOrFormula, sight: Sight) -> Option<Amount> {
        Some(match written {
            NumberOrFormula::Number(flat) => Amount { flat: *flat, formula: None },
            NumberOrFormula::Formula(text) => {
                Amount { flat: Magnitude::ZERO, formula: Some(self.formula(at, text, sight)?) }
            }
        })
    }

    fn pool_id(&mut self, at: &Place, id: &str) -> Option<PoolId> {
        self.find(at, "reward pool", |names| &names.pools, id)
    }

    pub(crate) fn reward_pool(&mut self, at: &Place, pool: &RewardPoolDefinition, stock: &Stock) -> Option<RewardPool> {
        let entries =
            self.each(at, "entries", &pool.entries, |compiler, at, entry| compiler.pool_entry(at, entry, stock));
        let fallback = self.optional(at, "fallbackPoolId", pool.fallback_pool_id.as_deref(), Self::pool_id);
        let mut entries = entries?;
        let written: Vec<_> = entries.iter().map(|entry| entry.reward).collect();
        let cards: Vec<_> = stock.cards.iter().map(|(id, _)| Reward::Card(id)).collect();
        let relics: Vec<_> = stock.attachments.iter().map(|(id, _)| Reward::Relic(id)).collect();
        for (field, query, all) in [("cards", &pool.cards, cards), ("relics", &pool.relics, relics)] {
            let Some(query) = query else { continue };
            let filter = self.tag_filter(&at.field(field), &query.required_tags, &query.excluded_tags);
            entries.extend(all.into_iter().filter(|reward| !written.contains(reward)).filter_map(|reward| {
                let (tags, rarity, prices) = stock.listed(reward)?;
                let weight = query
                    .rarity_weights
                    .map_or(1.0, |own| [own.common, own.uncommon, own.rare, own.legendary][rarity as usize]);
                (weight > 0.0 && filter.passes(tags)).then(|| PoolEntry {
                    reward,
                    weight,
                    prices: prices.clone(),
                    condition: None,
                    is_unique: false,
                })
            }));
        }
        if entries.is_empty() && !self.problems.iter().any(crate::Problem::is_error) {
            self.warn(at, "empty_pool", "nothing can be drawn from this pool");
        }
        entries.iter_mut().for_each(|entry| entry.is_unique = pool.exclude_owned);
        Some(RewardPool { entries, fallback: fallback? })
    }

    fn pool_entry(&mut self, at: &Place, entry: &PoolEntryDefinition, stock: &Stock) -> Option<PoolEntry> {
        self.ensure(entry.weight > 0.0, &at.field("weight"), "a weight must be above zero");
        let condition = self.optional_formula(at, ("condition", &entry.condition), Sees::GENERAL);
        let prices = entry.prices.as_ref().map(|prices| self.prices(&at.field("prices"), prices));
        let reward = match (&entry.card_id, &entry.relic_id, &entry.action_id) {
            (Some(id), None, None) => Reward::Card(self.card_id(&at.field("cardId"), id)?),
            (None, Some(id), None) => Reward::Relic(self.attachment_id(&at.field("relicId"), Store::Relic, id)?),
            (None, None, Some(id)) => Reward::Action(self.action_id(&at.field("actionId"), id)?),
            _ => {
                return self.refuse(at, "an entry takes exactly one of `cardId`, `relicId` and `actionId`");
            }
        };
        let prices = prices.or_else(|| stock.listed(reward).map(|(.., prices)| prices.clone())).unwrap_or_default();
        Some(PoolEntry { reward, weight: entry.weight, prices, condition: condition?, is_unique: false })
    }

    pub(crate) fn offer(&mut self, at: &Place, effect: &EffectDefinition, sight: Sight) -> Option<Mutation> {
        let offer = self.require(effect.offer.as_ref(), at, "OFFER needs an `offer`")?;
        let is_sized_twice = offer.size.is_some() && (effect.card_count.is_some() || !effect.parameters.is_empty());
        let at = &at.field("offer");
        self.ensure(!is_sized_twice, &at.field("size"), "give `size` or a card count, not both");
        let size = self.optional(at, "size", offer.size.as_ref(), |compiler, at, size| {
            compiler.number_or_formula(at, size, sight)
        });
        let price =
            self.optional_formula(at, ("price", &offer.price), Sight { sees: sight.sees | Sees::PRICE, ..sight });
        let (name, pool) =
            (self.names.offers.intern(&offer.offer_id), self.pool_id(&at.field("poolId"), &offer.pool_id)?);
        Some(Mutation::Offer(Box::new(OfferRule { name, pool, size: size?, picks: offer.picks, price: price? })))
    }

    pub(crate) fn choice(&mut self, in_effect: &Place, effect: &EffectDefinition, sight: Sight) -> Option<Mutation> {
        let choice = self.require(effect.choice.as_ref(), in_effect, "CHOOSE needs a `choice`")?;
        let (kind, at) = (choice.kind, &in_effect.field("choice"));
        let unused = [
            ("options", !choice.options.is_empty() && kind != ChoiceType::Option),
            ("side", choice.side.is_some() && kind != ChoiceType::Target),
            ("minimum", choice.minimum.is_some() && kind != ChoiceType::Number),
            ("maximum", choice.maximum.is_some() && kind != ChoiceType::Number),
            ("poolId", choice.pool_id.is_some() && kind != ChoiceType::Card),
        ];
        self.refuse_unused(at, format_args!("the kind {kind:?}"), &unused);
        let for_players = [("optional", choice.optional), ("prompt", choice.prompt.is_some())];
        self.refuse_unused(
            at,
            "a random choice",
            &for_players.map(|(field, is_given)| (field, is_given && choice.random)),
        );
        let for_cards = [
            ("cardZoneFlowId", effect.card_zone_flow_id.is_some()),
            ("cardCount", effect.card_count.is_some()),
            ("parameters", !effect.parameters.is_empty()),
        ];
        self.refuse_unused(
            in_effect,
            format_args!("the kind {kind:?}"),
            &for_cards.map(|(field, is_given)| (field, is_given && kind != ChoiceType::Card)),
        );
        let subject = match kind {
            ChoiceType::Option => {
                self.require(choice.options.first(), at, "the choice needs `options`")?;
                ChoiceSubject::Option(self.each(at, "options", &choice.options, |compiler, at, option| {
                    Some((
                        option.label.as_str().into(),
                        compiler.optional_formula(at, ("condition", &option.condition), sight)?,
                    ))
                })?)
            }
            ChoiceType::Target => {
                let side = choice.side.unwrap_or_default();
                ChoiceSubject::Target(TargetChoice {
                    minimum: 1,
                    maximum: 1,
                    side,
                    allows_self: side != TargetSide::Enemies,
                })
            }
            ChoiceType::Number => {
                let minimum = self.number_or_formula(
                    &at.field("minimum"),
                    choice.minimum.as_ref().unwrap_or(&NumberOrFormula::Number(Magnitude::ZERO)),
                    sight,
                );
                let maximum = self.require(choice.maximum.as_ref(), at, "the choice needs a `maximum`")?;
                ChoiceSubject::Number {
                    maximum: self.number_or_formula(&at.field("maximum"), maximum, sight)?,
                    minimum: minimum?,
                }
            }
            ChoiceType::Card => {
                let flow = self.effect_flow(in_effect, effect);
                let pool = self.require(choice.pool_id.as_ref(), at, "the choice needs a `poolId`")?;
                ChoiceSubject::Card { pool: self.pool_id(&at.field("poolId"), pool)?, flow: flow? }
            }
        };
        Some(Mutation::Choose(Box::new(ChoiceRule {
            prompt: name(&choice.prompt),
            is_optional: choice.optional,
            is_random: choice.random,
            subject,
        })))
    }
}
