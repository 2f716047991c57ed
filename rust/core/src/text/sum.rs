//! Taking formulas apart into the shapes that have words.

use super::scope::Scope;
use super::words::words;
use crate::Magnitude;
use crate::formula::{Binary, Expression, Unary};
use crate::rules::*;

pub(super) type Expr = Expression<Variable>;

/// A longer formula would not fit on a card in any words.
const MAX_PARTS: usize = 48;

pub(super) fn is_short(expression: &Expr) -> bool {
    let mut parts = 0;
    expression.walk(&mut |_| parts += 1);
    parts <= MAX_PARTS
}

impl Figure {
    pub(super) fn of(number: i32) -> Self {
        Self::Number(number.into())
    }

    pub(super) fn fixed(&self) -> Option<Magnitude> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(super) fn is(&self, number: f64) -> bool {
        self.fixed().is_some_and(|fixed| fixed == number)
    }

    /// Its value if each live number were 1 and each roll average, which decides between words such as "more" and "less".
    pub(super) fn sample(&self) -> Magnitude {
        let sample = |live: &Live| match *live {
            Live::Between(one, other) => Ok((one + other) / Magnitude::from(2)),
            _ => Ok(Magnitude::ONE),
        };
        self.evaluate(&sample).unwrap_or(Magnitude::ZERO)
    }

    pub(super) fn combine(self, operator: Binary, other: Self) -> Self {
        match operator {
            Binary::Add if self.is(0.0) => other,
            Binary::Multiply if self.is(1.0) => other,
            Binary::Multiply if self.is(0.0) || other.is(0.0) => Self::of(0),
            _ => Self::Binary(operator, Box::new([self, other])).folded(),
        }
    }

    pub(super) fn times(self, factor: i32) -> Self {
        Self::of(factor).combine(Binary::Multiply, self)
    }

    fn folded(self) -> Self {
        if self.reads(|_| true) { self } else { self.evaluate(&|_| Ok(Magnitude::ZERO)).map_or(self, Self::Number) }
    }
}

/// A number, plus multiples of what only words can stand for.
#[derive(Clone)]
pub(super) struct Sum<'a> {
    pub base: Figure,
    pub terms: Vec<(Figure, &'a Expr)>,
}

impl Sum<'_> {
    pub(super) fn of(base: Figure) -> Self {
        Self { base, terms: Vec::new() }
    }

    pub(super) fn times(self, factor: i32) -> Self {
        let terms = self.terms.into_iter().map(|(scale, term)| (scale.times(factor), term)).collect();
        Self { base: self.base.times(factor), terms }
    }

    /// Where it is printed as one number that has a fraction, such as half of a status's stacks, that is dropped.
    pub(super) fn rounded_down(self) -> Self {
        let is_range = self.base.reads(|live| matches!(live, Live::Between(..)));
        let has_fraction = self.base.sample() > 0.0 && !self.base.sample().is_whole();
        if !self.terms.is_empty() || is_range || !has_fraction {
            return self;
        }
        Self { base: Figure::Unary(Unary::Floor, Box::new(self.base)).folded(), ..self }
    }

    pub(super) fn plus(self, number: Magnitude) -> Self {
        Self { base: self.base.combine(Binary::Add, Figure::Number(number)), ..self }
    }

    /// Its value where its only term comes to `value`.
    pub(super) fn at(&self, value: Figure) -> Figure {
        let scaled = self.terms.iter().map(|(scale, _)| scale.clone().combine(Binary::Multiply, value.clone()));
        scaled.fold(self.base.clone(), |sum, term| sum.combine(Binary::Add, term))
    }
}

impl<'a> Scope<'a> {
    /// The formula as a number to print, if it reads only what a text shows as a number.
    pub(super) fn figure(self, expression: &Expr) -> Option<Figure> {
        let figure = match expression {
            Expr::Number(number) => Figure::Number(*number),
            Expr::Variable(_) if self.names_counters => return None,
            Expr::Variable(Variable::Stacks) if self.worded_stacks.is_some() => return None,
            Expr::Variable(Variable::Stacks) => self.counters?[0].clone(),
            Expr::Variable(Variable::Value(value)) => self.own_value(*value)?,
            Expr::Variable(_) => return None,
            Expr::Unary(operator, operand) => Figure::Unary(*operator, Box::new(self.figure(operand)?)),
            Expr::Binary(operator, sides) => {
                Figure::Binary(*operator, Box::new([self.figure(&sides[0])?, self.figure(&sides[1])?]))
            }
            Expr::If(parts) => {
                Figure::If(Box::new([self.figure(&parts[0])?, self.figure(&parts[1])?, self.figure(&parts[2])?]))
            }
        };
        Some(figure.folded())
    }

    pub(super) fn amount_sum(self, amount: &'a Amount) -> Option<Sum<'a>> {
        let Some(formula) = &amount.formula else { return Some(Sum::of(Figure::Number(amount.flat))) };
        Some(self.sum(&formula.expression)?.plus(amount.flat))
    }

    pub(super) fn sum(self, expression: &'a Expr) -> Option<Sum<'a>> {
        let mut sum = Sum::of(Figure::of(0));
        is_short(expression).then(|| self.add_terms(without_floor_of_zero(expression), Figure::of(1), &mut sum))?;
        Some(sum)
    }

    /// Whether it divides something countable, and so reads "for every 4 cards" once it is rounded down.
    fn is_count_in_steps(self, quotient: &Expr) -> bool {
        let Expr::Binary(Binary::Divide, sides) = quotient else { return false };
        self.figure(&sides[1]).is_some() && self.countable(&sides[0], &super::tags::Agreement::One).is_some()
    }

    fn add_terms(self, expression: &'a Expr, scale: Figure, sum: &mut Sum<'a>) {
        if let Some(figure) = self.figure(expression).or_else(|| self.range(expression, scale.sample() < 0.0)) {
            sum.base = sum.base.clone().combine(Binary::Add, scale.combine(Binary::Multiply, figure));
            return;
        }
        match expression {
            Expr::Unary(Unary::Negate, operand) => return self.add_terms(operand, scale.times(-1), sum),
            // Games round down without saying so.
            Expr::Unary(Unary::Floor, operand) if scale.is(1.0) && !self.is_count_in_steps(operand) => {
                return self.add_terms(operand, scale, sum);
            }
            Expr::Binary(operator, sides) => match (operator, self.figure(&sides[0]), self.figure(&sides[1])) {
                (Binary::Add | Binary::Subtract, ..) => {
                    self.add_terms(&sides[0], scale.clone(), sum);
                    return self.add_terms(&sides[1], scale.times(if *operator == Binary::Add { 1 } else { -1 }), sum);
                }
                (Binary::Multiply, Some(factor), _) => {
                    return self.add_terms(&sides[1], scale.combine(Binary::Multiply, factor), sum);
                }
                (Binary::Multiply | Binary::Divide, _, Some(factor)) => {
                    return self.add_terms(&sides[0], scale.combine(*operator, factor), sum);
                }
                _ => {}
            },
            _ => {}
        }
        // Damage is a negative change, and its words are for the positive number.
        sum.terms.push((if self.is_negative_change(expression) { scale.times(-1) } else { scale }, expression));
    }
}

/// Games do not say that an amount stops at zero.
fn without_floor_of_zero(expression: &Expr) -> &Expr {
    let Expr::Binary(Binary::Max, sides) = expression else { return expression };
    match &**sides {
        [Expr::Number(floor), amount] | [amount, Expr::Number(floor)] if *floor == 0.0 => amount,
        _ => expression,
    }
}

/// The parts of `a && b && c`.
pub(super) fn conjuncts(expression: &Expr) -> Vec<&Expr> {
    match expression {
        Expr::Binary(Binary::And, sides) => sides.iter().flat_map(conjuncts).collect(),
        _ => vec![expression],
    }
}

/// Reads a condition as something compared with a number. Any other is compared with zero, as the engine does.
pub(super) fn comparison(condition: &Expr, is_negated: bool) -> Option<(&Expr, Binary, Magnitude)> {
    let (subject, relation, number) = match condition {
        Expr::Unary(Unary::Not, inner) => return comparison(inner, !is_negated),
        Expr::Binary(relation, sides) if relation.opposite().is_some() => match &**sides {
            [subject, Expr::Number(number)] => (subject, *relation, *number),
            [Expr::Number(number), subject] => (subject, relation.mirrored(), *number),
            _ => return None,
        },
        _ => (condition, Binary::Greater, Magnitude::ZERO),
    };
    Some((subject, if is_negated { relation.opposite()? } else { relation }, number))
}

impl Binary {
    /// None unless it is a comparison.
    pub(super) fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            _ => return None,
        })
    }

    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            other => other,
        }
    }

    /// Whether the comparison asks for any at all or for none, if it asks no more than that of a count.
    pub(super) fn presence(self, number: Magnitude) -> Option<bool> {
        match self {
            Self::Greater | Self::NotEqual if number == 0.0 => Some(true),
            Self::GreaterOrEqual if number == 1.0 => Some(true),
            Self::Equal | Self::LessOrEqual if number == 0.0 => Some(false),
            Self::Less if number == 1.0 => Some(false),
            _ => None,
        }
    }

    /// "at least 3".
    pub(super) fn bound(self, number: Argument) -> Words {
        let template = match self {
            Self::Less => "less than {number}",
            Self::LessOrEqual => "at most {number}",
            Self::Greater => "more than {number}",
            Self::GreaterOrEqual => "at least {number}",
            Self::NotEqual => "other than {number}",
            _ => "exactly {number}",
        };
        words!(template, number = number)
    }
}
