//! The functions of formulas whose arguments are names: tags, definitions and queries.

use super::environment::Visible;
use super::{Resolved, Resolver, find, keyword, shape};
use crate::formula::{Reference, SyntaxError};
use crate::rules::*;

impl Resolver<'_, '_> {
    /// The card that a path starts with, as the variable that reads it, and the rest of the path.
    #[allow(clippy::type_complexity, reason = "it is the counterpart of `role`")]
    pub(crate) fn card<'p, 't>(
        &self,
        path: &'p [&'t str],
    ) -> Resolved<Option<(fn(CardValue) -> Variable, &'p [&'t str])>> {
        let is =
            |position: usize, word: &str| path.get(position).is_some_and(|segment| segment.eq_ignore_ascii_case(word));
        if is(0, "card") {
            self.need(Visible::CARD, "card", "in the effects of a card, and in a condition over cards")?;
            return Ok(Some((Variable::Card, &path[1..])));
        } else if is(0, "event") && is(1, "card") {
            self.need(Visible::EVENT, "event", "in a reaction")?;
            return Ok(Some((Variable::EventCard, &path[2..])));
        }
        Ok(None)
    }

    pub(crate) fn card_value(&self, path: &[&str]) -> Resolved<CardValue> {
        let [field] = path else { return Err(shape("card.cost")) };
        let fields = [
            ("cost", CardValue::Cost),
            ("base_cost", CardValue::BaseCost),
            ("costs_x", CardValue::CostsX),
            ("upgrades", CardValue::Upgrades),
            ("upgradable", CardValue::CanUpgrade(None)),
            ("rarity", CardValue::Rarity),
        ];
        keyword(field, &fields).and_then(|value| self.outside_cost(value))
    }

    fn outside_cost(&self, value: CardValue) -> Resolved<CardValue> {
        if matches!(value, CardValue::Cost) && self.env.visible.has(Visible::IN_COST) {
            return Err(SyntaxError::new("a cost cannot depend on what cards cost; read `card.base_cost`"));
        }
        Ok(value)
    }

    pub(crate) fn look_up(&mut self, function: &str, arguments: &[Reference]) -> Resolved<Variable> {
        let subject = if matches!(function, "is_card" | "has_upgrade" | "can_upgrade") { "card" } else { "<actor>" };
        let usage = || shape(&format!("{function}({subject}, \"<id>\")"));
        let [subject, id] = arguments else { return Err(usage()) };
        let id = &id.join(".");
        if let Some((variable, rest)) = self.card(subject)? {
            let names = &self.compiler.names;
            return Ok(variable(match (function, rest) {
                ("is_card", []) => CardValue::Is(find(&names.cards, "card", id)?),
                ("has_upgrade", []) => CardValue::HasUpgrade(find(&names.upgrades, "upgrade", id)?),
                ("can_upgrade", []) => CardValue::CanUpgrade(Some(find(&names.upgrades, "upgrade", id)?)),
                ("has_tag", []) => CardValue::HasTag(self.tag(id)?),
                _ => return Err(usage()),
            }));
        }
        let Some((role, [])) = self.role(subject)? else { return Err(usage()) };
        let value = match function {
            "has_tag" => ActorValue::HasTag(self.tag(id)?),
            "tag_count" => ActorValue::TagCount(self.tag(id)?),
            "has_intent" => ActorValue::HasIntent(self.tag(id)?),
            "is_entity" => ActorValue::IsEntity(find(&self.compiler.names.entities, "entity", id)?),
            "card_count" | "card_cost" | "actor_count" => return self.query(function, role, id),
            _ => return Err(usage()),
        };
        Ok(Variable::Actor(role, value))
    }

    pub(super) fn tag(&mut self, name: &str) -> Resolved<cardwright_tags::TagId> {
        self.compiler.register_tag(name).map_err(|error| SyntaxError::new(error.message))
    }

    fn query(&mut self, function: &str, role: Role, id: &str) -> Resolved<Variable> {
        let (at, env) = (self.at, self.env);
        if function == "actor_count" {
            return Ok(Variable::Actors(role, self.compiled(id, |compiler| compiler.named_actor_query(at, id, env))?));
        }
        let summed = (function == "card_cost").then(|| self.outside_cost(CardValue::Cost)).transpose()?;
        Ok(Variable::Cards(role, self.compiled(id, |compiler| compiler.filtering_card_query(at, id, env))?, summed))
    }
}
