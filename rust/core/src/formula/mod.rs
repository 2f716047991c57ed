//! Infix arithmetic. What a name means is the caller's business.

mod parse;
#[cfg(test)]
mod tests;

pub(crate) use parse::{
    AGGREGATES, ARITHMETIC, Reference, Resolve, SyntaxError, group_left_to_right, is_name_character, parse, split_where,
};

use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;

/// The segments of the engine's variables that an id follows.
pub(crate) const COLLECTIONS: &[&str] = &["resources", "statuses", "modifiers", "relics", "zones"];

/// A formula over variables of type `V`.
#[derive(Clone, Debug)]
pub(crate) enum Expression<V> {
    Number(Magnitude),
    Variable(V),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    If(Box<[Self; 3]>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Negate,
    Not,
    Floor,
    Ceil,
    Round,
    Abs,
    Sqrt,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Min,
    Max,
    Pow,
}

impl<V> Expression<V> {
    /// `if`, `&&` and `||` leave the side that they do not need unevaluated, so they can guard a division.
    #[inline(always)]
    pub(crate) fn evaluate(&self, read: &impl Fn(&V) -> Result<Magnitude, Fault>) -> Result<Magnitude, Fault> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Variable(variable) => read(variable),
            _ => self.operate(read),
        }
    }

    /// Apart from `evaluate`, so that a number or a variable costs no call.
    fn operate(&self, read: &impl Fn(&V) -> Result<Magnitude, Fault>) -> Result<Magnitude, Fault> {
        let value = match self {
            Self::Number(value) => *value,
            Self::Variable(variable) => read(variable)?,
            Self::If(parts) => return parts[if parts[0].evaluate(read)? > 0.0 { 1 } else { 2 }].evaluate(read),
            Self::Unary(operator, operand) => operator.apply(operand.evaluate(read)?),
            Self::Binary(operator, operands) => match (operator, operands[0].evaluate(read)?) {
                (Binary::And, left) if left <= 0.0 => Magnitude::ZERO,
                (Binary::Or, left) if left > 0.0 => Magnitude::ONE,
                (Binary::And | Binary::Or, _) => return Ok(Magnitude::from(operands[1].evaluate(read)? > 0.0)),
                (Binary::Greater, left) => return Ok(Magnitude::from(left > operands[1].evaluate(read)?)),
                (_, left) => operator.apply(left, operands[1].evaluate(read)?)?,
            },
        };
        if value.is_finite() { Ok(value) } else { Err(unusable(value)) }
    }

    /// Calls `visit` on every part, this one included.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Variable(_) => {}
            Self::Unary(_, operand) => operand.walk(visit),
            Self::Binary(_, operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            Self::If(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }

    pub(crate) fn reads(&self, mut wanted: impl FnMut(&V) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= matches!(part, Self::Variable(variable) if wanted(variable)));
        found
    }
}

#[cold]
fn unusable(result: Magnitude) -> Fault {
    let what = if result.get().is_nan() { "not a finite number" } else { PAST_THE_LIMIT };
    crate::error::fault(crate::ErrorCode::FormulaFailed, format_args!("the result is {what}"))
}

impl Unary {
    fn apply(self, x: Magnitude) -> Magnitude {
        match self {
            Self::Negate => -x,
            Self::Not => Magnitude::from(x <= 0.0),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
        }
    }
}

impl Binary {
    fn apply(self, a: Magnitude, b: Magnitude) -> Result<Magnitude, Fault> {
        Ok(match self {
            Self::Divide | Self::Remainder if b == 0.0 => fail!(FormulaFailed, "{a} is divided by zero"),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Less => Magnitude::from(a < b),
            Self::LessOrEqual => Magnitude::from(a <= b),
            Self::Greater => Magnitude::from(a > b),
            Self::GreaterOrEqual => Magnitude::from(a >= b),
            Self::Equal => Magnitude::from(a == b),
            Self::NotEqual => Magnitude::from(a != b),
            Self::And => Magnitude::from(a > 0.0 && b > 0.0),
            Self::Or => Magnitude::from(a > 0.0 || b > 0.0),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => a.pow(b),
        })
    }
}
