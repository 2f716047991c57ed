//! Words for values, locals and `random`.

use super::amount::Frame;
use super::card_effects::lasting;
use super::scope::Scope;
use super::sum::Expr;
use super::words::{named, words};
use crate::definitions::{AttributeOperation, ChangeLifetime, EffectType, ResourceField, ResourceOperation};
use crate::rules::*;

impl<'a> Scope<'a> {
    /// One of the definition's own values, as a number to print.
    pub(super) fn own_value(self, value: OwnValue) -> Option<Figure> {
        match self.host.filter(|_| self.action.is_some() && !value.is_of_card) {
            // On a card, the status is not there yet to have changed it, or to have worked it out.
            Some(status) => self.rules.attachments[status].values.get(value.name).number.map(Figure::Number),
            None => Some(Figure::Variable(Live::Value(value.name))),
        }
    }

    /// A `random` between two numbers, as a range. `is_subtracted` swaps its ends, so that a sum's least comes first.
    pub(super) fn range(self, expression: &Expr, is_subtracted: bool) -> Option<Figure> {
        let Expr::Variable(Variable::Random(draw)) = expression else { return None };
        let (low, high) = (self.figure(&draw.ends[0])?.fixed()?.ceil(), self.figure(&draw.ends[1])?.fixed()?.floor());
        Some(Figure::Variable(if is_subtracted { Live::Between(high, low) } else { Live::Between(low, high) }))
    }

    /// Whether the text can call this local X: it is the only one, it is set once, and X means nothing else.
    pub(super) fn is_local_x(self, local: OutputId) -> bool {
        let effects = flatten(self.roots);
        let mut edits = effects.iter().filter_map(|effect| effect.local());
        let is_set_once =
            edits.next().is_some_and(|(id, edit)| id == local && edit.operation == AttributeOperation::Set);
        let asks_number = |effect: &&Effect| matches!(&effect.mutation, Mutation::Choose(rule) if matches!(rule.subject, ChoiceSubject::Number { .. }));
        let costs_x = self.action.is_some_and(|action| action.cost_options[0].costs.iter().any(|cost| cost.is_all));
        is_set_once && edits.next().is_none() && !costs_x && !effects.iter().any(asks_number)
    }

    pub(super) fn value_change(self, effect: &'a Effect, edit: &'a ValueEdit) -> Words {
        let name = self.changed_thing(effect, edit).unwrap_or_else(|| {
            self.gap(format_args!("the change to `{}`", edit.text));
            words!("a number")
        });
        let clause = |is_negative: bool| {
            let template = match (edit.operation, is_negative) {
                (AttributeOperation::Add, false) => "Raise {name} by {amount}",
                (AttributeOperation::Add, true) => "Lower {name} by {amount}",
                (AttributeOperation::Multiply, false) => "Multiply {name} by {amount}",
                (AttributeOperation::Multiply, true) => "Multiply {name} by -{amount}",
                (AttributeOperation::Set, false) => "Set {name} to {amount}",
                (AttributeOperation::Set, true) => "Set {name} to -{amount}",
            };
            words!(template, name = name.clone())
        };
        let scope = Self { is_in_card_loop: self.is_in_card_loop || edit.cards.is_some(), ..self };
        let live = self.live(Shown::Value).filter(|_| !scope.is_in_card_loop && effect.local().is_none());
        let frame = Frame { live: live.as_ref(), ..Frame::of(&clause) };
        let change = scope.sized(scope.amount_sum(&edit.amount), edit.amount.formula.as_ref(), frame);
        // What a card in play does to a card lasts the fight, and players expect to be told so.
        let is_on_card = matches!(edit.variable, Writable::Own(OwnValue { is_of_card: true, .. }) | Writable::Card(_));
        let is_in_fight = self.action.is_some_and(|action| !action.is_for_run);
        lasting(change, edit.lifetime.or((is_on_card && is_in_fight).then_some(ChangeLifetime::Encounter)))
    }

    fn changed_thing(self, effect: &'a Effect, edit: &'a ValueEdit) -> Option<Words> {
        let value = |name: ValueName| named(&self.rules.names.values[name]);
        let of_card = |role, thing: Words| words!("{actor}'s {thing}", actor = self.card(role), thing = thing);
        Some(match (edit.variable, &edit.cards) {
            (Writable::Card(name), Some(query)) => {
                let cards = self.picked_cards(query, self.pile_owner(effect), false);
                let card = query.filter.definitions.first().filter(|_| query.filter.definitions.len() == 1);
                let known = card.and_then(|card| self.use_of(name, &self.rules.cards[*card].action.effects));
                words!("the {thing} of {target}", thing = known.unwrap_or_else(|| value(name)), target = cards)
            }
            (Writable::Own(own), _) => self.name_of_value(own),
            (Writable::Card(name), None) => of_card(CardRole::Current, value(name)),
            (Writable::EventCard(name), _) => of_card(CardRole::Event, value(name)),
            (Writable::Stat(Role::Target, stat), _) => self.of_target(&self.rules.names.stats[stat]),
            (Writable::Stat(role, stat), _) => self.owned(self.role(role)?, &self.rules.names.stats[stat]),
            (Writable::Attachments(role, status, name), _) => {
                self.owned(self.role(role)?, self.stock(role, ActorValue::AttachmentValue(status, name))?)
            }
            (Writable::Local(id), _) => self.is_local_x(id).then(|| words!("X"))?,
        })
    }

    /// "this card's damage", or "its charge".
    pub(super) fn name_of_value(self, OwnValue { name, is_of_card, .. }: OwnValue) -> Words {
        let known = self.use_of(name, self.roots).or_else(|| self.use_of(name, &self.card?.effects));
        let thing = known.unwrap_or_else(|| named(&self.rules.names.values[name]));
        words!(if is_of_card { "this card's {thing}" } else { "its {thing}" }, thing = thing)
    }

    /// What a player knows a value as, if it is the whole amount of the one effect that reads it: "damage", or "Block".
    fn use_of(self, name: ValueName, roots: &[Effect]) -> Option<Words> {
        let is_it = |variable: &Variable| matches!(variable, Variable::Value(value) if value.name == name);
        let effects = flatten(roots);
        let mut readers =
            effects.iter().filter(|effect| effect.impact_formulas().any(|formula| formula.expression.reads(is_it)));
        let reader = readers.next().filter(|_| readers.next().is_none())?;
        let is_whole =
            reader.impact_formulas().all(|formula| matches!(&formula.expression, Expr::Variable(read) if is_it(read)));
        match reader.mutation {
            _ if !is_whole => None,
            _ if reader.kind == EffectType::Damage => Some(words!("damage")),
            Mutation::Resource { resource, field: ResourceField::Current, operation: ResourceOperation::Add } => {
                Some(named(self.resource_name(resource)))
            }
            _ => None,
        }
    }
}
