//! Text to [`Expression`], by precedence climbing.

mod aggregate;
mod left_to_right;

pub(crate) use aggregate::{AGGREGATES, split_where};
pub(crate) use left_to_right::group_left_to_right;

use super::{Binary, Expression, Unary};
use crate::Magnitude;
use crate::problem::nearest;

const MAX_LENGTH: usize = 4096;
/// Bounds the recursion of parsing, evaluating and dropping a formula.
const MAX_DEPTH: usize = 128;
const MAX_BRACKETS: usize = 64;
/// Named formulas are written out in place, so a few short ones could otherwise make a huge one.
const MAX_PARTS: usize = 4096;

/// Longer spellings come before their prefixes. The number is the binding strength.
const OPERATORS: [(&str, Binary, u8); 13] = [
    ("||", Binary::Or, 1),
    ("&&", Binary::And, 2),
    ("==", Binary::Equal, 3),
    ("!=", Binary::NotEqual, 3),
    ("<=", Binary::LessOrEqual, 4),
    (">=", Binary::GreaterOrEqual, 4),
    ("<", Binary::Less, 4),
    (">", Binary::Greater, 4),
    ("+", Binary::Add, 5),
    ("-", Binary::Subtract, 5),
    ("*", Binary::Multiply, 6),
    ("/", Binary::Divide, 6),
    ("%", Binary::Remainder, 6),
];
pub(crate) const ARITHMETIC: [&str; 11] =
    ["random", "min", "max", "clamp", "floor", "ceil", "round", "abs", "sqrt", "pow", "if"];

/// A dotted name, or a string, as its segments.
pub(crate) type Reference<'t> = Vec<&'t str>;

#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub message: String,
    pub suggestion: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), suggestion: None }
    }

    pub(crate) fn suggesting(mut self, suggestion: Option<&str>) -> Self {
        self.suggestion = suggestion.map(str::to_owned);
        self
    }
}

/// Gives names their meaning.
pub(crate) trait Resolve {
    type Variable;
    /// Functions whose arguments are names and strings, not numbers.
    const LOOKUPS: &[&str];
    /// Segments that an id and then a field always follow, so that a hyphen in that id cannot be a minus.
    const COLLECTIONS: &[&str];

    /// How many operands are open. A name may stand for another formula, whose own count on from there.
    fn nesting(&mut self) -> &mut usize;
    fn name(&mut self, path: &[&str]) -> Result<Expression<Self::Variable>, SyntaxError>;
    /// `random(a, b)`.
    fn random(&mut self, _ends: [Expression<Self::Variable>; 2]) -> Result<Expression<Self::Variable>, SyntaxError> {
        Err(SyntaxError::new("there is no function `random`"))
    }
    fn lookup(&mut self, function: &str, arguments: &[Reference]) -> Result<Expression<Self::Variable>, SyntaxError>;

    /// A call over a collection, with its arguments as written. None if it is no such call.
    fn aggregate(&mut self, _function: &str, _arguments: &[&str]) -> Option<Parsed<Self>> {
        None
    }
}

pub(crate) fn parse<R: Resolve>(text: &str, resolver: &mut R) -> Parsed<R> {
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError::new(format!("a formula is at most {MAX_LENGTH} bytes long")));
    }
    let mut parser = Parser { text, rest: text, resolver };
    let expression = parser.expression(0)?;
    parser.rest = parser.rest.trim_start();
    match parser.rest.chars().next() {
        None => {}
        Some('^') => return Err(parser.error("`^` is not an operator: write pow(a, b)")),
        Some('=') => return Err(parser.error("write `==` to compare")),
        Some(_) => return Err(parser.error("expected an operator")),
    }
    let mut parts = 0;
    expression.walk(&mut |_| parts += 1);
    if parts > MAX_PARTS {
        return Err(SyntaxError::new(format!("a formula has at most {MAX_PARTS} parts, named formulas included")));
    }
    Ok(expression)
}

type Parsed<R> = Result<Expression<<R as Resolve>::Variable>, SyntaxError>;

struct Parser<'t, 'r, R> {
    text: &'t str,
    rest: &'t str,
    resolver: &'r mut R,
}

fn depth<V>(expression: &Expression<V>) -> usize {
    let deepest = |parts: &[Expression<V>]| parts.iter().map(depth).max().unwrap_or(0);
    1 + match expression {
        Expression::Number(_) | Expression::Variable(_) => 0,
        Expression::Unary(_, operand) => depth(operand),
        Expression::Binary(_, operands) => deepest(&operands[..]),
        Expression::If(parts) => deepest(&parts[..]),
    }
}

pub(crate) fn is_name_character(character: char) -> bool {
    // Everything beyond ASCII counts, so that scripts with combining marks work.
    character.is_ascii_alphanumeric() || character == '_' || !(character.is_ascii() || character.is_whitespace())
}

impl<'t, R: Resolve> Parser<'t, '_, R> {
    fn error(&self, message: &str) -> SyntaxError {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        SyntaxError::new(format!("{message}, at character {column}"))
    }

    fn too_deep(&self) -> SyntaxError {
        self.error(&format!("a formula nests or chains at most {MAX_DEPTH} operations"))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        if self.eat(token) { Ok(()) } else { Err(self.error(&format!("expected `{token}`"))) }
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn join(&self, operator: Binary, left: Expression<R::Variable>, right: Expression<R::Variable>) -> Parsed<R> {
        let joined = Expression::Binary(operator, Box::new([left, right]));
        if depth(&joined) > MAX_DEPTH { Err(self.too_deep()) } else { Ok(joined) }
    }

    fn expression(&mut self, weaker: u8) -> Parsed<R> {
        let mut left = self.operand()?;
        loop {
            self.rest = self.rest.trim_start();
            match OPERATORS.into_iter().find(|(token, ..)| self.rest.starts_with(token)) {
                Some((token, operator, strength)) if strength > weaker => {
                    self.eat(token);
                    let right = self.expression(strength)?;
                    left = self.join(operator, left, right)?;
                }
                _ => return Ok(left),
            }
        }
    }

    fn operand(&mut self) -> Parsed<R> {
        *self.resolver.nesting() += 1;
        // The outermost operand lies in no bracket.
        let operand = if *self.resolver.nesting() > MAX_BRACKETS + 1 {
            return Err(self.error(&format!("a formula has at most {MAX_BRACKETS} levels of brackets and signs")));
        } else if self.eat("-") {
            Expression::Unary(Unary::Negate, Box::new(self.operand()?))
        } else if self.eat("!") {
            Expression::Unary(Unary::Not, Box::new(self.operand()?))
        } else if self.eat("+") {
            self.operand()?
        } else if self.eat("(") {
            let inner = self.expression(0)?;
            self.expect(")")?;
            inner
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?
        } else {
            match self.reference()?[..] {
                [function] if self.eat("(") => self.call(function)?,
                ref path => self.resolver.name(path)?,
            }
        };
        *self.resolver.nesting() -= 1;
        Ok(operand)
    }

    fn number(&mut self) -> Parsed<R> {
        let start = self.rest;
        self.take(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            self.rest = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            self.take(|c| c.is_ascii_digit());
        }
        let written = &start[..start.len() - self.rest.len()];
        match written.parse::<Magnitude>() {
            Ok(value) if value.is_finite() => Ok(Expression::Number(value)),
            _ => Err(SyntaxError::new(format!("`{written}` is not a finite number"))),
        }
    }

    fn reference(&mut self) -> Result<Reference<'t>, SyntaxError> {
        self.rest = self.rest.trim_start();
        let mut path = vec![self.segment(false)?];
        while let Some(rest) = self.rest.strip_prefix('.') {
            self.rest = rest;
            let is_id = path.last().is_some_and(|last| R::COLLECTIONS.contains(last));
            path.push(self.segment(is_id)?);
        }
        Ok(path)
    }

    fn segment(&mut self, allows_hyphen: bool) -> Result<&'t str, SyntaxError> {
        if let Some(quote) = self.rest.chars().next().filter(|c| matches!(c, '"' | '\'')) {
            let (quoted, rest) = self.rest[1..].split_once(quote).ok_or_else(|| self.error("unclosed quote"))?;
            self.rest = rest;
            return Ok(quoted);
        }
        match self.take(|c| is_name_character(c) || (allows_hyphen && c == '-')) {
            "" => Err(self.error("expected a number or a name")),
            name => Ok(name),
        }
    }

    fn arguments<T>(&mut self, one: impl Fn(&mut Self) -> Result<T, SyntaxError>) -> Result<Vec<T>, SyntaxError> {
        let mut arguments = vec![one(self)?];
        while self.eat(",") {
            arguments.push(one(self)?);
        }
        self.expect(")")?;
        Ok(arguments)
    }

    fn call(&mut self, written: &str) -> Parsed<R> {
        let function = &*written.to_ascii_lowercase();
        if R::LOOKUPS.contains(&function) {
            let arguments = self.arguments(Self::reference)?;
            return self.resolver.lookup(function, &arguments);
        }
        if AGGREGATES.contains(&function)
            && let Some(parsed) = self.aggregate(function)
        {
            return parsed;
        }
        if !ARITHMETIC.contains(&function) {
            let known = ARITHMETIC.iter().chain(&AGGREGATES).chain(R::LOOKUPS).copied();
            return Err(
                SyntaxError::new(format!("there is no function `{written}`")).suggesting(nearest(function, known))
            );
        }
        let arguments = self.arguments(|parser| parser.expression(0))?;
        let unary =
            |operator, arguments| exactly(function, arguments).map(|[x]| Expression::Unary(operator, Box::new(x)));
        match function {
            "floor" => unary(Unary::Floor, arguments),
            "ceil" => unary(Unary::Ceil, arguments),
            "round" => unary(Unary::Round, arguments),
            "abs" => unary(Unary::Abs, arguments),
            "sqrt" => unary(Unary::Sqrt, arguments),
            "if" => Ok(Expression::If(Box::new(exactly(function, arguments)?))),
            "random" => self.resolver.random(exactly(function, arguments)?),
            "pow" => exactly(function, arguments).and_then(|[base, power]| self.join(Binary::Pow, base, power)),
            "clamp" => {
                let [value, low, high] = exactly(function, arguments)?;
                self.join(Binary::Min, self.join(Binary::Max, value, low)?, high)
            }
            _ => {
                let operator = if function == "min" { Binary::Min } else { Binary::Max };
                let mut rest = arguments.into_iter();
                match (rest.next(), rest.len()) {
                    (Some(first), 1..) => rest.try_fold(first, |left, right| self.join(operator, left, right)),
                    _ => Err(SyntaxError::new(format!("`{function}` takes two or more arguments"))),
                }
            }
        }
    }
}

fn exactly<T, const N: usize>(function: &str, arguments: Vec<T>) -> Result<[T; N], SyntaxError> {
    let given = arguments.len();
    let plural = if N == 1 { "" } else { "s" };
    arguments.try_into().map_err(|_| SyntaxError::new(format!("`{function}` takes {N} argument{plural}, not {given}")))
}
