//! Nouns for what formulas read: "your Block", and after "for each", "Skill in your hand".

use super::actors::Who;
use super::scope::Scope;
use super::sum::{Expr, Sum};
use super::tags::{Agreement, CARD};
use super::words::{named, words};
use crate::Magnitude;
use crate::definitions::{CardPick, ResourceField, ResourceOperation};
use crate::formula::{Binary, Unary};
use crate::rules::*;

/// What a change that a formula reads was a change of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Damage,
    Gain(ResourceId),
    Loss(ResourceId),
    Stacks { is_removal: bool },
    Cards,
    Other,
}

impl Cause {
    pub(super) fn of(effect: &Effect) -> Self {
        match effect.mutation {
            _ if effect.kind == crate::definitions::EffectType::Damage => Self::Damage,
            Mutation::Resource { resource, operation: ResourceOperation::Add, .. } => Self::Gain(resource),
            Mutation::Resource { resource, operation: ResourceOperation::Subtract, .. } => Self::Loss(resource),
            Mutation::Attach { .. } => Self::Stacks { is_removal: false },
            Mutation::Detach { .. } | Mutation::Dispel(_) | Mutation::Condense(_) => Self::Stacks { is_removal: true },
            Mutation::Flow { .. } | Mutation::Cards(_) | Mutation::DrawFromPool(..) => Self::Cards,
            _ => Self::Other,
        }
    }
}

impl<'a> Scope<'a> {
    /// The effect with this output, unless a later one of its kind could be mistaken for it.
    pub(super) fn output_effect(self, output: OutputId) -> Option<&'a Effect> {
        let mut earlier = flatten(self.roots);
        earlier.retain(|effect| self.effect.is_some_and(|current| effect.node < current.node));
        let named = earlier.iter().rposition(|effect| effect.output == Some(output))?;
        let is_clear = earlier[named + 1..].iter().all(|later| Cause::of(later) != Cause::of(earlier[named]));
        is_clear.then_some(earlier[named])
    }

    /// For `parent.*`, `results.*` and `event.*`: which number, of what, and the effect that made it.
    pub(super) fn change(self, expression: &Expr) -> Option<(ChangeField, Cause, Option<&'a Effect>)> {
        let (field, effect) = match *expression {
            Expr::Variable(Variable::Parent(field)) => (field, self.parent?),
            Expr::Variable(Variable::Result { output, field, .. }) => (field, self.output_effect(output)?),
            Expr::Variable(Variable::Event(field)) => return Some((field, self.event_cause()?, None)),
            _ => return None,
        };
        Some((field, Cause::of(effect), Some(effect)))
    }

    pub(super) fn is_negative_change(self, expression: &Expr) -> bool {
        use ChangeField::*;
        matches!(
            self.change(expression),
            Some((Requested | Applied | Limited, Cause::Damage | Cause::Loss(_), _))
                | Some((StackDelta, Cause::Stacks { is_removal: true }, _))
        )
    }

    /// Whether it is what the card calls X: all that was paid, a local, or a number that the player chose.
    pub(super) fn is_x(self, expression: &Expr) -> bool {
        match *expression {
            Expr::Variable(Variable::Paid(resource)) => self.action.is_some_and(|action| {
                action.cost_options[0].costs.iter().any(|cost| cost.is_all && cost.resource == resource)
            }),
            Expr::Variable(Variable::Local(local)) => self.is_local_x(local),
            Expr::Variable(Variable::Stacks) => self.worded_stacks.is_some_and(|(_, is_x)| *is_x),
            Expr::Variable(Variable::Parent(ChangeField::Choice)) => matches!(
                self.parent.map(|parent| &parent.mutation),
                Some(Mutation::Choose(rule)) if matches!(rule.subject, ChoiceSubject::Number { .. })
            ),
            _ => false,
        }
    }

    /// Things that are counted one by one, such as "cards in your hand".
    pub(super) fn countable(self, expression: &Expr, agreement: &Agreement) -> Option<Words> {
        if let Some((field, cause, _)) = self.change(expression) {
            let (template, forms) = match (field, cause) {
                (ChangeField::Cards, _) => ("{things} affected", CARD),
                (ChangeField::Defeats, _) => ("{things} defeated", ["enemy", "enemies"]),
                (ChangeField::Applications, Cause::Damage) => ("{things} landed", ["hit", "hits"]),
                (ChangeField::StackDelta, Cause::Stacks { is_removal: true }) => {
                    ("{things} removed", ["stack", "stacks"])
                }
                (ChangeField::StackDelta, Cause::Stacks { .. }) => ("{things} applied", ["stack", "stacks"]),
                _ => return None,
            };
            return Some(words!(template, things = agreement.noun(forms)));
        }
        let Expr::Variable(variable) = expression else { return None };
        match variable {
            Variable::Actor(role, ActorValue::ZoneCount(zone)) => self.counted_cards(
                &CardQuery { zones: vec![*zone], ..CardQuery::default() },
                self.role(*role)?,
                agreement,
            ),
            Variable::Cards(role, query, None) => self.counted_cards(query, self.role(*role)?, agreement),
            Variable::Actors(Role::Owner | Role::Source, query) if query.choice.maximum == u32::MAX => {
                self.counted_actors(query, !matches!(agreement, Agreement::One))
            }
            Variable::Card(CardValue::Upgrades) => {
                let things = agreement.noun(["upgrade", "upgrades"]);
                Some(words!("{things} of {card}", things = things, card = self.card(CardRole::Current)))
            }
            Variable::Collection(value) => match &**value {
                CollectionValue::Count(collection) => self.members_of(collection, agreement),
                _ => None,
            },
            Variable::Actor(_, ActorValue::History(_)) => self.past_events(expression, agreement, false),
            Variable::RepeatIndex => Some(agreement.noun(["earlier hit", "earlier hits"])),
            Variable::TargetIndex => Some(agreement.noun(["earlier target", "earlier targets"])),
            _ => None,
        }
    }

    pub(super) fn members_of(self, collection: &Collection, agreement: &Agreement) -> Option<Words> {
        match collection {
            Collection::Cards(query) if query.pick == CardPick::All => self.counted_cards(query, Who::Owner, agreement),
            Collection::Cards(query) => {
                Some(words!("one of {cards}", cards = self.picked_cards(query, Who::Owner, false)))
            }
            Collection::Actors(query) if query.choice.maximum == u32::MAX => {
                self.counted_actors(query, !matches!(agreement, Agreement::One))
            }
            Collection::Actors(_) => None,
        }
    }

    /// "the highest cost among the cards in your hand".
    fn aggregate(self, aggregate: Aggregate, collection: &Collection, of_each: &Expr) -> Option<Words> {
        let name = match (collection, of_each) {
            (Collection::Actors(_), Expr::Variable(Variable::Actor(Role::Candidate, value))) => {
                self.stock(Role::Candidate, *value)?
            }
            (Collection::Actors(_), _) => return None,
            (Collection::Cards(_), _) => self.card_number(of_each).filter(|(role, _)| *role == CardRole::Current)?.1,
        };
        let template = match aggregate {
            Aggregate::Sum => "the total {name} of all {things}",
            Aggregate::Minimum => "the lowest {name} among {things}",
            Aggregate::Maximum => "the highest {name} among {things}",
            Aggregate::Distinct => "the number of different values of {name} among {things}",
            Aggregate::LargestGroup(0) => "the largest set of one {name} among {things}",
            Aggregate::LargestGroup(1) => "the second largest set of one {name} among {things}",
            Aggregate::LargestGroup(_) => return None,
            Aggregate::LongestRun => "the longest run of {name} among {things}",
        };
        Some(words!(template, name = name, things = self.members_of(collection, &Agreement::Many)?))
    }

    /// What follows "for each": something countable, or a point of something.
    pub(super) fn unit(self, expression: &Expr, agreement: &Agreement) -> Option<Words> {
        if let Some(things) = self.countable(expression, agreement) {
            return Some(things);
        }
        match *expression {
            Expr::Variable(Variable::Actor(_, ActorValue::History(_))) => self.changed(expression),
            Expr::Variable(Variable::Actor(role, value)) => {
                let (who, name) = (self.role(role)?, self.stock(role, value)?);
                Some(self.about(who, ["{name} you have", "{name} {actor} has"]).with("name", name))
            }
            Expr::Variable(Variable::Paid(resource)) => {
                Some(words!("{name} spent", name = self.resource_name(resource)))
            }
            _ => self.changed(expression),
        }
    }

    /// The name of what an actor has an amount of.
    pub(super) fn stock(self, role: Role, value: ActorValue) -> Option<Words> {
        Some(match value {
            ActorValue::Resource(id, ResourceField::Current) => named(self.resource_name(id)),
            ActorValue::Resource(id, ResourceField::Maximum) => words!("maximum {name}", name = self.resource_name(id)),
            ActorValue::Resource(id, ResourceField::Minimum) => words!("minimum {name}", name = self.resource_name(id)),
            ActorValue::Stat(stat) | ActorValue::Value(stat) => named(&self.rules.names.stats[stat]),
            ActorValue::Stacks(status) => named(self.status_name(status, self.role(role)?)),
            ActorValue::AttachmentValue(status, name) => {
                let status = self.status_name(status, self.role(role)?);
                words!("{actor}'s {thing}", actor = status, thing = &self.rules.names.values[name])
            }
            ActorValue::Rule(rule) => named(&self.rules.named_rules[rule].name),
            ActorValue::TagCount(tag) => named(&self.tag_name(tag)),
            _ => return None,
        })
    }

    fn changed(self, expression: &Expr) -> Option<Words> {
        let Some((field, cause, _)) = self.change(expression) else {
            return self.past_events(expression, &Agreement::Many, true);
        };
        Some(match (field, cause) {
            (ChangeField::Applied | ChangeField::Requested, Cause::Damage) => words!("unblocked damage"),
            (ChangeField::Absorbed, Cause::Damage) => words!("blocked damage"),
            (ChangeField::Limited, Cause::Damage) => words!("excess damage"),
            (ChangeField::Applied, Cause::Gain(id)) => words!("{name} gained", name = self.resource_name(id)),
            (ChangeField::Limited, Cause::Gain(id)) => words!("excess {name}", name = self.resource_name(id)),
            (ChangeField::Applied, Cause::Loss(id)) => words!("{name} lost", name = self.resource_name(id)),
            _ => return None,
        })
    }

    /// One term as an amount: "your Block", or "the number of cards in your hand".
    pub(super) fn quantity(self, expression: &'a Expr) -> Option<Words> {
        if let Some(things) = self.countable(expression, &Agreement::Many) {
            return Some(words!("the number of {things}", things = things));
        }
        if let Some(thing) = self.changed(expression) {
            return Some(words!("the {thing}", thing = thing));
        }
        if let Some((role, name)) = self.card_number(expression) {
            return Some(words!("{actor}'s {thing}", actor = self.card(role), thing = name));
        }
        let operand = |operand: &'a Expr| self.summed(&self.sum(operand)?);
        // A sum within a product would need brackets.
        let factor = |factor: &'a Expr| {
            let sum = self.sum(factor)?;
            self.summed(&sum).filter(|_| sum.terms.len() + usize::from(!sum.base.is(0.0)) == 1)
        };
        Some(match expression {
            _ if self.is_x(expression) => words!("X"),
            Expr::Variable(Variable::Random(draw)) => {
                words!(
                    "a random number from {low} to {high}",
                    low = operand(&draw.ends[0])?,
                    high = operand(&draw.ends[1])?
                )
            }
            Expr::Variable(variable) => self.variable(variable)?,
            Expr::Unary(Unary::Floor, inner) => factor(inner)?,
            Expr::Unary(Unary::Ceil, inner) => words!("{value}, rounded up", value = operand(inner)?),
            Expr::Unary(Unary::Round, inner) => words!("{value}, rounded", value = operand(inner)?),
            Expr::Binary(operator, sides) => {
                let template = match operator {
                    Binary::Multiply => "{left} times {right}",
                    Binary::Divide => "{left} divided by {right}",
                    Binary::Min => "the lower of {left} and {right}",
                    Binary::Max => "the higher of {left} and {right}",
                    _ => return None,
                };
                words!(template, left = factor(&sides[0])?, right = factor(&sides[1])?)
            }
            _ => return None,
        })
    }

    fn variable(self, variable: &Variable) -> Option<Words> {
        let cost = |value: &CardValue| matches!(value, CardValue::Cost | CardValue::BaseCost);
        Some(match variable {
            Variable::Actor(role, ActorValue::Duration(status)) => {
                let who = self.role(*role)?;
                words!("the turns left of {thing}", thing = self.owned(who, self.status_name(*status, who)))
            }
            Variable::Actor(role, value) => self.owned(self.role(*role)?, self.stock(*role, *value)?),
            Variable::Stacks => {
                self.worded_stacks.map_or_else(|| words!("the number of its stacks"), |(words, _)| words.clone())
            }
            Variable::Value(value) => self.name_of_value(*value),
            Variable::Round => words!("the round's number"),
            Variable::Duration => words!("its turns left"),
            Variable::Paid(resource) => words!("the {name} spent", name = self.resource_name(*resource)),
            Variable::EventValue(index) => {
                words!("its {thing}", thing = self.rules.events[self.trigger?.event?].values.get(*index)?)
            }
            Variable::Collection(value) => match &**value {
                CollectionValue::Aggregate(aggregate, collection, formula) => {
                    self.aggregate(*aggregate, collection, &formula.expression)?
                }
                _ => return None,
            },
            Variable::EventAmount => self.event_amount()?,
            Variable::Cards(role, query, Some(value)) if cost(value) => {
                let cards = self.counted_cards(query, self.role(*role)?, &Agreement::Many)?;
                words!("the total cost of the {cards}", cards = cards)
            }
            _ => return None,
        })
    }

    /// A whole sum as an amount: "half your Block plus 3".
    pub(super) fn summed(self, sum: &Sum<'a>) -> Option<Words> {
        if let Some((who, resource)) = self.missing(sum) {
            let missing = self.owned(who, words!("missing {name}", name = self.resource_name(resource)));
            let (scale, base) = (sum.terms[0].0.clone(), sum.base.clone());
            let scaled = multiple(if scale.sample() < 0.0 { scale.times(-1) } else { scale }, missing);
            return Some(if base.is(0.0) {
                scaled
            } else {
                words!("{left} plus {right}", left = base, right = scaled)
            });
        }
        let mut parts = Vec::new();
        for (scale, term) in &sum.terms {
            let is_negative = scale.sample() < 0.0;
            parts.push((
                is_negative,
                multiple(scale.clone().times(if is_negative { -1 } else { 1 }), self.quantity(term)?),
            ));
        }
        if !sum.base.is(0.0) || parts.is_empty() {
            let is_negative = sum.base.sample() < 0.0 && !parts.is_empty();
            parts.push((
                is_negative,
                words!("{number}", number = sum.base.clone().times(if is_negative { -1 } else { 1 })),
            ));
        }
        parts.sort_by_key(|(is_negative, _)| *is_negative);
        let mut parts = parts.into_iter();
        let (false, first) = parts.next()? else { return None };
        Some(parts.fold(first, |left, (is_negative, right)| {
            words!(if is_negative { "{left} minus {right}" } else { "{left} plus {right}" }, left = left, right = right)
        }))
    }

    /// Recognises a resource's maximum less its current value.
    fn missing(self, sum: &Sum) -> Option<(Who<'a>, ResourceId)> {
        let read = |(scale, term): &(Figure, &Expr)| match term {
            Expr::Variable(Variable::Actor(role, ActorValue::Resource(id, field))) => {
                Some((*role, *id, *field, scale.fixed()?))
            }
            _ => None,
        };
        let [most, now] = &sum.terms[..] else { return None };
        let (role, id, ResourceField::Maximum, scale) = read(most)? else { return None };
        (scale > 0.0 && read(now)? == (role, id, ResourceField::Current, -scale)).then_some((self.role(role)?, id))
    }
}

fn multiple(scale: Figure, value: Words) -> Words {
    match scale.fixed() {
        Some(scale) if scale == 1.0 => value,
        Some(scale) if scale == 2.0 => words!("twice {value}", value = value),
        Some(scale) if scale == 0.5 => words!("half {value}", value = value),
        Some(fixed) if (fixed.get() * 3.0 - 1.0).abs() < 1e-9 => words!("a third of {value}", value = value),
        Some(fixed) if fixed < 1.0 && !(fixed * 1000.into()).is_whole() && (Magnitude::ONE / fixed).is_whole() => {
            words!("{left} divided by {right}", left = value, right = Magnitude::ONE / fixed)
        }
        Some(fixed) if fixed < 1.0 => words!("{percent}% of {value}", percent = scale.times(100), value = value),
        _ => words!("{factor} times {value}", factor = scale, value = value),
    }
}
