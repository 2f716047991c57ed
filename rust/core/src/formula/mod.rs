//! Infix arithmetic in `f32`. What a name means is the caller's business.

mod parse;
#[cfg(test)]
mod tests;

pub(crate) use parse::{Reference, Resolve, SyntaxError, group_left_to_right, parse};

use crate::error::{Fault, fail};

/// The segments of the engine's variables that an id follows.
pub(crate) const COLLECTIONS: &[&str] = &["resources", "statuses", "modifiers", "relics", "zones"];

/// A formula over variables of type `V`.
#[derive(Clone, Debug)]
pub(crate) enum Expression<V> {
    Number(f32),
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

pub(crate) fn truth(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// `f32::min` may return either zero for `0` and `-0`, which would make hashes differ between processors.
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl<V> Expression<V> {
    /// `if`, `&&` and `||` leave the side that they do not need unevaluated, so they can guard a division.
    pub(crate) fn evaluate(&self, read: &impl Fn(&V) -> Result<f32, Fault>) -> Result<f32, Fault> {
        let value = match self {
            Self::Number(value) => return Ok(*value),
            Self::Variable(variable) => return read(variable),
            Self::If(parts) => return parts[if parts[0].evaluate(read)? > 0.0 { 1 } else { 2 }].evaluate(read),
            Self::Unary(operator, operand) => operator.apply(operand.evaluate(read)?),
            Self::Binary(operator, operands) => match (operator, operands[0].evaluate(read)?) {
                (Binary::And, left) if left <= 0.0 => 0.0,
                (Binary::Or, left) if left > 0.0 => 1.0,
                (_, left) => operator.apply(left, operands[1].evaluate(read)?)?,
            },
        };
        if !value.is_finite() {
            fail!(FormulaFailed, "the result is not a finite number");
        }
        Ok(value)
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

impl Unary {
    fn apply(self, x: f32) -> f32 {
        match self {
            Self::Negate => -x,
            Self::Not => truth(x <= 0.0),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round_ties_even(),
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
        }
    }
}

impl Binary {
    fn apply(self, a: f32, b: f32) -> Result<f32, Fault> {
        Ok(match self {
            Self::Divide | Self::Remainder if b == 0.0 => fail!(FormulaFailed, "{a} is divided by zero"),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => libm::fmodf(a, b),
            Self::Less => truth(a < b),
            Self::LessOrEqual => truth(a <= b),
            Self::Greater => truth(a > b),
            Self::GreaterOrEqual => truth(a >= b),
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::And => truth(a > 0.0 && b > 0.0),
            Self::Or => truth(a > 0.0 || b > 0.0),
            Self::Min => lesser(a, b),
            Self::Max => greater(a, b),
            Self::Pow => libm::powf(a, b),
        })
    }
}
