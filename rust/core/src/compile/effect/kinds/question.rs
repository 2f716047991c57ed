//! The effects that put something before the player: offers and choices.

use crate::Magnitude;
use crate::compile::compiler::{Compiler, name};
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl EffectDefinition {
    pub(crate) fn choice(&self) -> Option<&ChoiceDefinition> {
        if let EffectKind::Choose(fields) = &self.kind { fields.choice.as_deref() } else { None }
    }
}

impl Compiler<'_> {
    pub(super) fn offer(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        fields: &OfferEffect,
        env: Environment,
    ) -> Option<Mutation> {
        let offer = self.diagnostics.require(fields.offer.as_ref(), at, "OFFER needs an `offer`")?;
        let has_count = fields.card_count.is_some() || !effect.parameters.is_empty();
        let at = &at.field("offer");
        self.diagnostics.ensure(
            offer.size.is_none() || !has_count,
            &at.field("size"),
            "give `size` or a card count, not both",
        );
        let slots = match (&offer.pool_id, &offer.slots[..]) {
            (Some(pool), []) => self.offer_slot(at, pool, offer.size.as_ref(), env).map(|slot| vec![slot]),
            (None, slots @ [_, ..]) => {
                self.diagnostics.ensure(
                    offer.size.is_none() && !has_count,
                    at,
                    "with `slots`, each has its own `size`",
                );
                self.each(at, "slots", slots, |compiler, at, slot| {
                    compiler.offer_slot(at, &slot.pool_id, slot.size.as_ref(), env)
                })
            }
            _ => self.diagnostics.refuse(at, "an offer takes either a `poolId` or `slots`"),
        };
        let restocks = match &offer.restocks {
            None | Some(FlagOrFormula::Flag(false)) => Some(None),
            Some(FlagOrFormula::Flag(true)) => Some(Some(None)),
            Some(FlagOrFormula::Formula(text)) => {
                self.formula(&at.field("restocks"), text, Visible::GENERAL).map(|formula| Some(Some(formula)))
            }
        };
        let for_shops = [
            ("priceSpread", offer.price_spread.is_some()),
            ("sales", offer.sales > 0),
            ("restocks", offer.restocks.is_some()),
        ];
        let unused = for_shops.map(|(field, is_given)| (field, is_given && offer.price.is_none()));
        self.diagnostics.refuse_unused(at, "an offer without a `price`", &unused);
        let unused = [("saleFactor", offer.sale_factor.is_some() && offer.sales == 0)];
        self.diagnostics.refuse_unused(at, "an offer without `sales`", &unused);
        // What is worked out after the effect has ended knows only the player.
        let later = Environment::from(Visible::GENERAL | Visible::PRICE);
        let now = Environment { visible: env.visible | Visible::PRICE, ..env };
        let price =
            self.optional_formula(at, ("price", &offer.price), if offer.restocks.is_some() { later } else { now });
        let buys = self.optional_formula(at, ("buys", &offer.buys), later);
        let flow = self.optional(at, "cardZoneFlowId", offer.card_zone_flow_id.as_deref(), |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::Effect)
        });
        let rule = OfferRule {
            name: self.names.offers.intern(&offer.offer_id),
            slots: slots?,
            picks: offer.picks,
            price: price?,
            price_spread: offer.price_spread.unwrap_or_default(),
            sales: offer.sales,
            sale_factor: offer.sale_factor.unwrap_or(Magnitude::new(0.5)),
            restocks: restocks?,
            buys: buys?,
            is_for_fight: offer.during_fight,
            flow: flow?,
        };
        self.note_offer(at, offer, &rule);
        self.shop_pools.extend(rule.slots.iter().map(|slot| slot.0).filter(|_| rule.price.is_some()));
        Some(Mutation::Offer(Box::new(rule)))
    }

    fn offer_slot(
        &mut self,
        at: &Place,
        pool: &str,
        size: Option<&NumberOrFormula>,
        env: Environment,
    ) -> Option<(PoolId, Option<Amount>)> {
        let size = self.optional(at, "size", size, |compiler, at, size| compiler.number_or_formula(at, size, env));
        Some((self.pool_id(&at.field("poolId"), pool)?, size?))
    }

    /// An open offer finds its rule by its id, so one that needs the rule shares the id with no other.
    fn note_offer(&mut self, at: &Place, written: &OfferDefinition, rule: &OfferRule) {
        let own = (format!("{written:?}"), rule.is_lasting().then(|| rule.clone()));
        let first = self.offers.entry(rule.name).or_insert_with(|| own.clone());
        if first.0 != own.0 && (first.1.is_some() || own.1.is_some()) {
            let message = "another offer has this id; one that restocks, buys or has a flow needs an id of its own";
            self.diagnostics.report(&at.field("offerId"), "duplicate_id", message);
        }
    }

    pub(super) fn choose(
        &mut self,
        in_effect: &Place,
        effect: &EffectDefinition,
        fields: &ChooseEffect,
        env: Environment,
    ) -> Option<Mutation> {
        let choice = self.diagnostics.require(fields.choice.as_ref(), in_effect, "CHOOSE needs a `choice`")?;
        let (kind, at) = (choice.kind, &in_effect.field("choice"));
        let unused = [
            ("options", !choice.options.is_empty() && kind != ChoiceType::Option),
            ("side", choice.side.is_some() && kind != ChoiceType::Target),
            ("minimum", choice.minimum.is_some() && kind != ChoiceType::Number),
            ("maximum", choice.maximum.is_some() && kind != ChoiceType::Number),
            ("poolId", choice.pool_id.is_some() && kind != ChoiceType::Card),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the kind {kind:?}"), &unused);
        let for_players = [("optional", choice.optional), ("prompt", choice.prompt.is_some())];
        self.diagnostics.refuse_unused(
            at,
            "a random choice",
            &for_players.map(|(field, is_given)| (field, is_given && choice.random)),
        );
        let for_cards = [
            ("cardZoneFlowId", fields.card_zone_flow_id.is_some()),
            ("cardCount", fields.card_count.is_some()),
            ("parameters", !effect.parameters.is_empty()),
        ];
        self.diagnostics.refuse_unused(
            in_effect,
            format_args!("the kind {kind:?}"),
            &for_cards.map(|(field, is_given)| (field, is_given && kind != ChoiceType::Card)),
        );
        let subject = match kind {
            ChoiceType::Option => {
                self.diagnostics.require(choice.options.first(), at, "the choice needs `options`")?;
                ChoiceSubject::Option(self.each(at, "options", &choice.options, |compiler, at, option| {
                    Some((
                        option.label.as_str().into(),
                        compiler.optional_formula(at, ("condition", &option.condition), env)?,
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
                    env,
                );
                let maximum = self.diagnostics.require(choice.maximum.as_ref(), at, "the choice needs a `maximum`")?;
                ChoiceSubject::Number {
                    maximum: self.number_or_formula(&at.field("maximum"), maximum, env)?,
                    minimum: minimum?,
                }
            }
            ChoiceType::Card => {
                let flow = self.effect_flow(in_effect, &fields.card_zone_flow_id);
                let pool = self.diagnostics.require(choice.pool_id.as_ref(), at, "the choice needs a `poolId`")?;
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
