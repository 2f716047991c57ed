//! Puts an amount into a clause: as a number, "equal to" something, "for each" of something, or as one of two.

use super::scope::Scope;
use super::sum::{Expr, Sum};
use super::tags::Agreement;
use super::words::words;
use crate::formula::{Binary, Unary};
use crate::rules::*;

/// How a clause shows its numbers.
#[derive(Clone, Copy)]
pub(super) struct Frame<'f> {
    /// The clause with an unfilled `{amount}`, given whether the amount is negative. It is then filled without a sign.
    pub clause: &'f dyn Fn(bool) -> Words,
    /// The placeholder, if it is not `amount`.
    pub key: &'f str,
    pub live: Option<&'f Figure>,
    pub is_percent: bool,
}

impl<'f> Frame<'f> {
    pub(super) fn of(clause: &'f dyn Fn(bool) -> Words) -> Self {
        Self { clause, key: "amount", live: None, is_percent: false }
    }

    fn shown(&self, figure: Figure, sign: i32) -> Argument {
        if self.is_percent {
            words!("{number}%", number = figure.times(sign)).into()
        } else {
            figure.times(sign).into()
        }
    }

    fn say(&self, figure: Figure, sign: i32) -> Words {
        (self.clause)(sign < 0).with(self.key, self.shown(figure, sign))
    }

    fn equal(&self, value: Words, sign: i32) -> Words {
        let clause = (self.clause)(sign < 0);
        equal_to(clause.clone(), self.key, value.clone()).unwrap_or_else(|| {
            let effect = clause.with(self.key, words!(if self.is_percent { "N%" } else { "N" }));
            words!("{effect}, where N is {value}", effect = effect, value = value)
        })
    }

    /// Adds what the amount comes to now.
    fn with_total(&self, effect: Words, sign: i32) -> Words {
        let Some(live) = self.live else { return effect };
        // After "for each Block you have", a bare number would seem to be that Block.
        let is_count = effect.template.contains("{each}");
        words!(
            if is_count { "{effect} ({amount} in all)" } else { "{effect} ({amount})" },
            effect = effect,
            amount = live.clone().times(sign)
        )
        .aside()
    }
}

/// Rewrites "Deal {amount} damage" as "Deal damage equal to {value}", if the template has such a form.
fn equal_to(mut clause: Words, key: &str, value: Words) -> Option<Words> {
    let (before, after) = clause.template.split_once(&format!("{{{key}}}"))?;
    let template = match after {
        _ if after.contains(&format!("{{{key}:")) || before.ends_with('-') => return None,
        _ if before.ends_with(" by ") || before.ends_with(" to ") => return Some(clause.with(key, value)),
        "" => format!("{before}an amount equal to {{value}}"),
        _ if after.starts_with(" damage") || after.starts_with(" {name}") => {
            format!("{before}{} equal to {{value}}", &after[1..])
        }
        _ => return None,
    };
    clause.template = template.into();
    Some(clause.with("value", value))
}

fn sign_of(figures: &[&Figure]) -> i32 {
    let samples = || figures.iter().map(|figure| figure.sample());
    if samples().all(|sample| sample <= 0.0) && samples().any(|sample| sample < 0.0) { -1 } else { 1 }
}

impl<'a> Scope<'a> {
    /// The clause with its amount. A formula without words is a gap, and the clause then says "some".
    pub(super) fn sized(self, sum: Option<Sum<'a>>, formula: Option<&Formula>, frame: Frame) -> Words {
        sum.and_then(|sum| self.try_sized(&sum, frame)).unwrap_or_else(|| {
            self.gap(format_args!("the amount `{}`", formula.map_or("", |formula| &formula.text)));
            let clause = (frame.clause)(false);
            let is_noun = clause.template.contains(&format!("{{{}}} ", frame.key));
            frame.with_total(clause.with(frame.key, words!(if is_noun { "some" } else { "a certain amount" })), 1)
        })
    }

    fn try_sized(self, sum: &Sum<'a>, frame: Frame) -> Option<Words> {
        let scales: Vec<_> = sum.terms.iter().map(|(scale, _)| scale).chain([&sum.base]).collect();
        let sign = sign_of(&scales);
        let (scale, term) = match &sum.terms[..] {
            [] => return Some(frame.say(frame.live.unwrap_or(&sum.base).clone(), sign)),
            [(scale, term)] => (scale.clone().times(sign), *term),
            _ => return Some(frame.with_total(self.as_whole(sum, sign, frame)?, sign)),
        };
        if let Some((condition, [then, otherwise])) = self.alternatives(sum) {
            return self.either(condition, then, otherwise, frame);
        }
        if let Some(symbol) = self.symbol(&sum.clone().times(sign)) {
            let clause = (frame.clause)(sign < 0);
            let is_of_stuff =
                matches!(self.change(term), Some((ChangeField::Cards, ..))) && !clause.template.contains(":plural:");
            return Some(clause.with(frame.key, if is_of_stuff { words!("that much").into() } else { symbol }));
        }
        let is_alone = sum.base.is(0.0);
        if let (Expr::Binary(Binary::Min, sides), true) = (term, is_alone)
            && let Some(limit) = (0..2).find(|side| self.figure(&sides[*side]).is_some())
            && let (Some(inner), true) = (self.sum(&sides[1 - limit]), scale.is(1.0) && sign > 0)
        {
            let effect = self.try_sized(&inner, Frame { live: None, ..frame })?;
            let limit = frame.shown(self.figure(&sides[limit])?, 1);
            return Some(frame.with_total(words!("{effect}, up to {limit}", effect = effect, limit = limit), 1));
        }
        let is_fraction = scale.fixed().is_some_and(|scale| !scale.is_whole()) && !frame.is_percent;
        let is_in_steps = matches!(term, Expr::Unary(Unary::Floor, _));
        let is_equal = is_alone && scale.is(1.0) && !is_in_steps && self.countable(term, &Agreement::One).is_none();
        let equal = || equal_to((frame.clause)(sign < 0), frame.key, self.summed(&sum.clone().times(sign))?);
        let each = || {
            let each = self.for_each(term)?;
            if is_alone {
                return Some(words!(
                    "{effect} {each}",
                    effect = frame.say(scale.clone().times(sign), sign),
                    each = each
                ));
            }
            let is_less = scale.sample() < 0.0;
            if sum.base.clone().times(sign).sample() < 0.0 {
                return None;
            }
            let template = if is_less { "{effect}, minus {bonus} {each}" } else { "{effect}, plus {bonus} {each}" };
            let bonus = frame.shown(scale.clone(), if is_less { -1 } else { 1 });
            Some(words!(template, effect = frame.say(sum.base.clone(), sign), bonus = bonus, each = each))
        };
        let words = match () {
            () if is_fraction => None,
            () if is_equal => equal().or_else(each),
            () => each(),
        };
        Some(frame.with_total(words.or_else(|| self.as_whole(sum, sign, frame))?, sign))
    }

    fn as_whole(self, sum: &Sum<'a>, sign: i32, frame: Frame) -> Option<Words> {
        Some(frame.equal(self.summed(&sum.clone().times(sign))?, sign))
    }

    /// Whether one number can tell, before the action, what the sum will come to.
    pub(super) fn is_foreseeable(self, sum: Option<&Sum>) -> bool {
        let has_selection = self.action.is_some_and(|action| action.select.is_some());
        let follows_cards = self.parent.is_some_and(|parent| !parent.mutation.is_measured());
        let is_open = |variable: &Variable| match variable {
            Variable::Parent(field) | Variable::Result { field, .. } => *field != ChangeField::StackDelta,
            Variable::Collection(_) | Variable::Cards(..) => has_selection || self.is_in_card_loop || follows_cards,
            _ => self.is_in_card_loop,
        };
        sum.is_none_or(|sum| sum.terms.iter().all(|(_, term)| !term.reads(is_open)))
    }

    /// The clause with an amount that is this noun.
    pub(super) fn sized_by(self, value: Words, frame: Frame) -> Words {
        frame.with_total(frame.equal(value, 1), 1)
    }

    /// "for each Skill in your hand", or "for every 3 cards in your hand".
    pub(super) fn for_each(self, term: &Expr) -> Option<Words> {
        if let Expr::Unary(Unary::Floor, quotient) = term
            && let Expr::Binary(Binary::Divide, sides) = &**quotient
        {
            let count = self.figure(&sides[1])?;
            let things = self.unit(&sides[0], &Agreement::With(count.clone().into()))?;
            return Some(words!("for every {count} {things}", count = count, things = things));
        }
        Some(words!("for each {thing}", thing = self.unit(term, &Agreement::One)?))
    }

    /// What can stand where a number would: "X", "2X+1" or "that many".
    pub(super) fn symbol(self, sum: &Sum) -> Option<Argument> {
        let [(scale, term)] = &sum.terms[..] else { return sum.terms.is_empty().then(|| sum.base.clone().into()) };
        if let Some((ChangeField::Cards, _, Some(cause))) = self.change(term) {
            let is_adjacent = self.previous.or(self.parent).is_some_and(|last| last.node == cause.node);
            return (is_adjacent && scale.is(1.0) && sum.base.is(0.0)).then(|| words!("that many").into());
        }
        let x = match scale.fixed().filter(|scale| self.is_x(term) && scale.is_whole() && *scale > 0.0)? {
            scale if scale == 1.0 => words!("X"),
            scale => words!("{factor}X", factor = scale),
        };
        Some(Argument::from(match sum.base.sample() {
            _ if sum.base.is(0.0) => x,
            base if base < 0.0 => words!("{value}-{number}", value = x, number = sum.base.clone().times(-1)),
            _ => words!("{value}+{number}", value = x, number = sum.base.clone()),
        }))
    }

    /// An amount that needs no words around it.
    pub(super) fn plain_size(self, amount: &Amount) -> Option<Argument> {
        self.symbol(&self.amount_sum(amount)?)
    }

    /// For a sum that is one of two numbers: the condition, and the number if it holds and if not.
    pub(super) fn alternatives(self, sum: &Sum<'a>) -> Option<(&'a Expr, [Figure; 2])> {
        let [(_, term)] = sum.terms[..] else { return None };
        let (condition, values) = match term {
            Expr::If(parts) => (&parts[0], [self.figure(&parts[1])?, self.figure(&parts[2])?]),
            _ if is_test(term) => (term, [Figure::of(1), Figure::of(0)]),
            _ => return None,
        };
        Some((condition, values.map(|value| sum.at(value))))
    }

    fn either(self, condition: &'a Expr, then: Figure, otherwise: Figure, frame: Frame) -> Option<Words> {
        let sign = sign_of(&[&then, &otherwise]);
        if let Expr::Variable(Variable::Roll(name, RollValue::Success)) = condition {
            let roll = self.effect?.rolls.iter().find(|roll| roll.name == *name)?;
            let (chance, more) = (self.odds(roll)?, then.clone().combine(Binary::Subtract, otherwise.clone()));
            let effect = frame.say(frame.live.unwrap_or(&otherwise).clone(), sign);
            let template = match more.fixed() {
                Some(more) if otherwise.fixed() == Some(more) => "{effect}, with a {chance}% chance of double",
                _ if more.clone().times(sign).sample() > 0.0 => "{effect}, with a {chance}% chance of {bonus} more",
                _ => return None,
            };
            return Some(words!(template, effect = effect, chance = chance, bonus = frame.shown(more, sign)));
        }
        let words = if otherwise.is(0.0) || then.is(0.0) {
            let (condition, amount) =
                (self.test(condition, then.is(0.0))?, if then.is(0.0) { otherwise } else { then });
            words!("{effect} if {condition}", effect = frame.say(amount, sign), condition = condition)
        } else {
            words!(
                "{effect}, or {other} if {condition}",
                effect = frame.say(otherwise, sign),
                other = frame.shown(then, sign),
                condition = self.test(condition, false)?
            )
        };
        Some(frame.with_total(words, sign))
    }

    /// A roll's chance in percent, before any influence.
    pub(super) fn odds(self, roll: &RollRule) -> Option<Figure> {
        match &roll.odds {
            Odds::Fixed(chance) => Some(Figure::Number(*chance).times(100)),
            Odds::Calculated { probability, .. } => {
                let (base, buckets) = (&probability.base, &probability.calculation.pipeline.math.buckets);
                let is_plain = base.formula.is_none() && buckets.iter().all(|bucket| bucket.formula.is_none());
                is_plain.then(|| Figure::Number(base.flat).times(100))
            }
        }
    }
}

/// Whether it can only be 0 or 1.
fn is_test(expression: &Expr) -> bool {
    match expression {
        Expr::Unary(operator, _) => matches!(operator, Unary::Not),
        Expr::Binary(operator, _) => operator.opposite().is_some() || matches!(operator, Binary::And | Binary::Or),
        Expr::Variable(Variable::Actor(_, value)) => {
            matches!(
                value,
                ActorValue::HasTag(_) | ActorValue::HasIntent(_) | ActorValue::IsEntity(_) | ActorValue::Alive
            )
        }
        Expr::Variable(variable) => matches!(variable, Variable::Roll(_, RollValue::Success)),
        Expr::Number(_) | Expr::If(_) => false,
    }
}
