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
        let is_sized_twice = offer.size.is_some() && (fields.card_count.is_some() || !effect.parameters.is_empty());
        let at = &at.field("offer");
        self.diagnostics.ensure(!is_sized_twice, &at.field("size"), "give `size` or a card count, not both");
        let size = self
            .optional(at, "size", offer.size.as_ref(), |compiler, at, size| compiler.number_or_formula(at, size, env));
        let price = self.optional_formula(
            at,
            ("price", &offer.price),
            Environment { visible: env.visible | Visible::PRICE, ..env },
        );
        let (name, pool) =
            (self.names.offers.intern(&offer.offer_id), self.pool_id(&at.field("poolId"), &offer.pool_id)?);
        Some(Mutation::Offer(Box::new(OfferRule { name, pool, size: size?, picks: offer.picks, price: price? })))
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
