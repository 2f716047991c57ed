//! Conditions, as what follows "if": "the enemy is Vulnerable".

use super::actors::Who;
use super::cards::handles_one_card;
use super::quantity::Cause;
use super::scope::Scope;
use super::sum::{Expr, comparison, is_short};
use super::tags::{Agreement, Labels};
use super::words::{AND, OR, one, words};
use crate::Magnitude;
use crate::formula::{Binary, Unary};
use crate::rules::*;

const HAS: [&str; 2] = ["you have {things}", "{actor} has {things}"];
const IS: [[&str; 2]; 2] =
    [["you are not {state}", "{actor} is not {state}"], ["you are {state}", "{actor} is {state}"]];

fn counted_query(expression: &Expr) -> Option<&CardQuery> {
    match expression {
        Expr::Variable(Variable::Cards(_, query, None)) => Some(query),
        Expr::Variable(Variable::Collection(value)) => match &**value {
            CollectionValue::Count(Collection::Cards(query)) => Some(query),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Scope<'a> {
    /// A condition without words is a gap, and the text then says only that there is one.
    pub(super) fn condition(self, formula: &Formula) -> Words {
        self.test(&formula.expression, false).unwrap_or_else(|| self.unworded_condition(formula))
    }

    pub(super) fn unworded_condition(self, formula: &Formula) -> Words {
        self.gap(format_args!("the condition `{}`", formula.text));
        words!("a certain condition is met")
    }

    pub(super) fn test(self, condition: &Expr, is_negated: bool) -> Option<Words> {
        match condition {
            _ if !is_short(condition) => None,
            Expr::Unary(Unary::Not, inner) => self.test(inner, !is_negated),
            Expr::Binary(operator @ (Binary::And | Binary::Or), sides) => {
                // Words have no brackets, so "and" and "or" do not mix.
                let is_mixed = |side: &Expr| match side {
                    Expr::Binary(other @ (Binary::And | Binary::Or), _) => other != operator,
                    Expr::Unary(Unary::Not, inner) => matches!(**inner, Expr::Binary(Binary::And | Binary::Or, _)),
                    _ => false,
                };
                let template = if (*operator == Binary::And) != is_negated { AND } else { OR };
                let [first, last] = [self.test(&sides[0], is_negated)?, self.test(&sides[1], is_negated)?];
                (!sides.iter().any(is_mixed)).then(|| words!(template, first = first, last = last))
            }
            _ => self.simple_test(condition, is_negated).or_else(|| self.compared_amounts(condition, is_negated)),
        }
    }

    fn simple_test(self, condition: &Expr, is_negated: bool) -> Option<Words> {
        let (subject, relation, number) = comparison(condition, is_negated)?;
        let presence = relation.presence(number).or((relation == Binary::Equal && number == 1.0).then_some(true));
        if let Expr::Variable(Variable::Actor(role, value)) = *subject
            && let Some(state) = self.state(self.role(role)?, value, (relation, number), presence)
        {
            return Some(state);
        }
        if let Some((role, things)) = self.possession(condition, is_negated) {
            return Some(self.about(self.role(role)?, HAS).with("things", things));
        }
        if let Some(deed) = self.past_deed(subject, relation, number) {
            return Some(deed);
        }
        if let Some(last) = relation.presence(number).and_then(|holds| self.last_event(subject, holds)) {
            return Some(last);
        }
        if let (Expr::Binary(Binary::Remainder, sides), Some(has_rest)) = (subject, relation.presence(number)) {
            let template =
                if has_rest { "{value} is not a multiple of {count}" } else { "{value} is a multiple of {count}" };
            let value = Self { names_counters: true, ..self }.quantity(&sides[0])?;
            return Some(words!(template, value = value, count = self.figure(&sides[1])?));
        }
        if let (Expr::Variable(Variable::Stacks), None) = (subject, self.worded_stacks) {
            let things = self.how_many(relation, number, &|agreement| Some(agreement.noun(["stack", "stacks"])))?;
            return Some(words!("this has {things}", things = things));
        }
        if let Some(range) = self.range(subject, false) {
            return Some(words!("a roll of {range} is {bound}", range = range, bound = relation.bound(number.into())));
        }
        if let Some(change) = self.change(subject) {
            return self.outcome(change, relation, number);
        }
        let card = |role| {
            let kind = self.described_cards(Labels::default(), &[], &[condition], &Agreement::One)?;
            let template = if is_negated { "{card} is not {kind}" } else { "{card} is {kind}" };
            Some(words!(template, card = self.card(role), kind = one(kind)))
        };
        match subject {
            Expr::Variable(Variable::Card(_)) => card(CardRole::Current),
            Expr::Variable(Variable::EventCard(_)) => card(CardRole::Event),
            _ if counted_query(subject).is_some_and(|query| self.handler(query).is_some_and(handles_one_card)) => {
                let query = counted_query(subject)?;
                let template = if presence? { "{card} is {kind}" } else { "{card} is not {kind}" };
                let kind = one(self.card_noun(query, &Agreement::One)?);
                Some(words!(template, card = words!("that card"), kind = kind))
            }
            Expr::Variable(Variable::Round) => {
                let (template, round) = match relation {
                    Binary::Equal => ("it is round {round}", number),
                    Binary::NotEqual => ("it is not round {round}", number),
                    Binary::Greater => ("it is round {round} or later", number.floor() + Magnitude::ONE),
                    Binary::GreaterOrEqual => ("it is round {round} or later", number),
                    Binary::Less => ("it is round {round} or earlier", number.ceil() - Magnitude::ONE),
                    _ => ("it is round {round} or earlier", number),
                };
                Some(words!(template, round = round))
            }
            Expr::Variable(Variable::EventIsCopy) => {
                Some(words!(if presence? { "it is a copy" } else { "it is not a copy" }))
            }
            Expr::Variable(Variable::Collection(value)) if !matches!(**value, CollectionValue::Count(_)) => {
                match **value {
                    CollectionValue::InZone(role, zone) => {
                        let template = if presence? { "{card} is in {zone}" } else { "{card} is not in {zone}" };
                        Some(words!(template, card = self.card(role), zone = self.zone(zone, Who::Owner)))
                    }
                    CollectionValue::Position(role) if number == 0.0 && relation == Binary::Equal => {
                        Some(words!("{card} is leftmost", card = self.card(role)))
                    }
                    _ => None,
                }
            }
            Expr::Variable(Variable::EventIsSelfInflicted) => {
                Some(words!(if presence? { "it is self-inflicted" } else { "it is not self-inflicted" }))
            }
            _ => {
                let noun = |agreement: &Agreement| match agreement {
                    Agreement::With(_) if number == 1.0 => self.countable(subject, &Agreement::One),
                    _ => self.countable(subject, agreement),
                };
                let things = self.how_many(relation, number, &noun)?;
                let is_one = number == 1.0 && relation.presence(number) != Some(false) || presence == Some(true);
                Some(words!(if is_one { "there is {things}" } else { "there are {things}" }, things = things))
            }
        }
    }

    /// What an actor is or is not.
    fn state(self, who: Who, value: ActorValue, test: (Binary, Magnitude), holds: Option<bool>) -> Option<Words> {
        let is = |holds: bool, state: Argument| Some(self.about(who, IS[usize::from(holds)]).with("state", state));
        match value {
            ActorValue::Stacks(status) | ActorValue::Instances(status)
                if self.rules.attachments[status].is_adjective =>
            {
                is(test.0.presence(test.1)?, self.status_name(status, who).into())
            }
            ActorValue::Stacks(status) if self.rules.attachments[status].group.is_some() => {
                is(test.0.presence(test.1)?, words!("in {name}", name = self.status_name(status, who)).into())
            }
            ActorValue::HasTag(tag) => is(holds?, (&self.tag_name(tag)).into()),
            ActorValue::Alive => is(holds?, words!("alive").into()),
            ActorValue::IsEntity(entity) => is(holds?, one(&self.rules.entities[entity].name).into()),
            ActorValue::Position => is(!test.0.presence(test.1)?, words!("in front").into()),
            ActorValue::HasIntent(tag) => {
                let template = if holds? { "{actor} intends {kind}" } else { "{actor} does not intend {kind}" };
                Some(words!(template, actor = self.actor(who), kind = self.intended(tag)))
            }
            _ => None,
        }
    }

    /// "an Attack".
    pub(super) fn intended(self, tag: cardwright_tags::TagId) -> Words {
        let labels = Labels { required: vec![tag], excluded: Vec::new() };
        one(self.labelled(&labels, ["move", "moves"], &Agreement::One))
    }

    /// For a condition on what an actor has: who, and what follows "has", such as "no Block".
    pub(super) fn possession(self, condition: &Expr, is_negated: bool) -> Option<(Role, Words)> {
        let (subject, relation, number) = comparison(condition, is_negated)?;
        let Expr::Variable(variable) = subject else { return None };
        let presence = relation.presence(number);
        let (role, value) = match *variable {
            Variable::Actor(role, ActorValue::Instances(status) | ActorValue::Duration(status))
                if presence.is_some() =>
            {
                (role, ActorValue::Stacks(status))
            }
            Variable::Cards(_, ref query, None) if self.handler(query).is_some() => return None,
            Variable::Actor(role, ActorValue::ZoneCount(_)) | Variable::Cards(role, _, None) => {
                return Some((role, self.how_many(relation, number, &|agreement| self.countable(subject, agreement))?));
            }
            Variable::Collection(ref value) => {
                let CollectionValue::Count(Collection::Cards(query)) = &**value else { return None };
                let things = self.how_many(relation, number, &|agreement| self.countable(subject, agreement))?;
                return (query.source == CardSource::Zones).then_some((query.holder.unwrap_or(Role::Owner), things));
            }
            Variable::Actor(role, value) => (role, value),
            _ => return None,
        };
        let things = match (value, presence) {
            (ActorValue::ResourcePercent(resource), _) if number == 100.0 && relation == Binary::GreaterOrEqual => {
                words!("full {name}", name = self.resource_name(resource))
            }
            (ActorValue::ResourcePercent(resource), _) => {
                let bound = relation.bound(words!("{number}%", number = number).into());
                words!("{bound} {things}", bound = bound, things = self.resource_name(resource))
            }
            (_, Some(true)) => self.stock(role, value)?,
            (_, Some(false)) => words!("no {things}", things = self.stock(role, value)?),
            (_, None) => {
                words!("{bound} {things}", bound = relation.bound(number.into()), things = self.stock(role, value)?)
            }
        };
        Some((role, things))
    }

    /// "no cards", "a card" or "at least 3 cards".
    pub(super) fn how_many(
        self,
        relation: Binary,
        number: Magnitude,
        noun: &dyn Fn(&Agreement) -> Option<Words>,
    ) -> Option<Words> {
        Some(match relation.presence(number) {
            Some(true) => one(noun(&Agreement::One)?),
            Some(false) => words!("no {things}", things = noun(&Agreement::Many)?),
            None => {
                let bound = match relation {
                    Binary::Less => words!("fewer than {number}", number = number),
                    _ => relation.bound(number.into()),
                };
                words!("{bound} {things}", bound = bound, things = noun(&Agreement::With(number.into()))?)
            }
        })
    }

    /// What an earlier effect, or the event, did.
    fn outcome(
        self,
        change: (ChangeField, Cause, Option<&Effect>),
        relation: Binary,
        number: Magnitude,
    ) -> Option<Words> {
        let (field, cause, effect) = change;
        let is_zero = |relations: &[Binary]| number == 0.0 && relations.contains(&relation);
        Some(match (field, cause) {
            (ChangeField::Defeats, _) => {
                let who = effect.map_or(self.event_target, |effect| self.aimed(effect.aim, None));
                let actor = match who {
                    _ if !who.is_new() => self.actor(who),
                    _ if self.parent.is_some() => words!("it"),
                    _ => words!("anyone"),
                };
                let template =
                    if relation.presence(number)? { "this defeats {actor}" } else { "this does not defeat {actor}" };
                words!(template, actor = actor)
            }
            (ChangeField::Applied, Cause::Damage) if is_zero(&[Binary::Less, Binary::NotEqual]) => {
                words!("any damage is unblocked")
            }
            (ChangeField::Applied, Cause::Damage) if is_zero(&[Binary::Equal, Binary::GreaterOrEqual]) => {
                words!("all the damage is blocked")
            }
            (ChangeField::Absorbed, Cause::Damage) => {
                words!(if relation.presence(number)? { "any damage is blocked" } else { "no damage is blocked" })
            }
            (ChangeField::Cards, _)
                if effect.zip(self.parent).is_some_and(|(cause, parent)| cause.node == parent.node) =>
            {
                words!(if relation.presence(number)? { "you do" } else { "you do not" })
            }
            (ChangeField::Cards, _) => {
                words!(if relation.presence(number)? { "any card is affected" } else { "no card is affected" })
            }
            _ => return None,
        })
    }

    /// "your Block is more than the enemy's Health".
    fn compared_amounts(self, condition: &Expr, is_negated: bool) -> Option<Words> {
        // "If 0 is at least 3" would be true to the moment, and tell nothing.
        if !self.names_counters && condition.reads(|_| true) && self.figure(condition).is_some() {
            return Self { names_counters: true, ..self }.compared_amounts(condition, is_negated);
        }
        let zero = Expr::Number(Magnitude::ZERO);
        let (left, relation, right) = match condition {
            Expr::Binary(relation, sides) if relation.opposite().is_some() => (&sides[0], *relation, &sides[1]),
            _ => (condition, Binary::Greater, &zero),
        };
        let (mut relation, mut sums) =
            (if is_negated { relation.opposite()? } else { relation }, [self.sum(left)?, self.sum(right)?]);
        // Damage is read as a negative change, so `change <= -5` is "at least 5".
        if sums[0].terms.iter().any(|(scale, _)| scale.sample() < 0.0) && sums[0].terms.len() == 1 {
            (relation, sums) = (relation.mirrored(), sums.map(|sum| sum.times(-1)));
        }
        let bound = relation.bound(self.summed(&sums[1])?.into());
        Some(words!("{value} is {bound}", value = self.summed(&sums[0])?, bound = bound))
    }
}
