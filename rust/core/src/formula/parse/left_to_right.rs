//! Writes a formula that is meant strictly left to right so that the usual precedence gives it that meaning.

use super::{Expression, MAX_LENGTH, OPERATORS, Parser, Reference, Resolve, SyntaxError};

/// Only the parser's tokens are needed here.
struct NoNames(usize);

impl Resolve for NoNames {
    type Variable = ();
    const LOOKUPS: &[&str] = &[];
    const COLLECTIONS: &[&str] = crate::formula::COLLECTIONS;

    fn nesting(&mut self) -> &mut usize {
        &mut self.0
    }

    fn name(&mut self, _: &[&str]) -> Result<Expression<()>, SyntaxError> {
        Ok(Expression::Variable(()))
    }

    fn lookup(&mut self, _: &str, _: &[Reference]) -> Result<Expression<()>, SyntaxError> {
        Ok(Expression::Variable(()))
    }
}

/// Operands and operators within one pair of parentheses, or one argument.
struct Chain {
    start: usize,
    /// That of its last operator.
    strength: u8,
}

impl Parser<'_, '_, NoNames> {
    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn chain(&mut self) -> Chain {
        self.rest = self.rest.trim_start();
        Chain { start: self.position(), strength: u8::MAX }
    }

    /// Reads up to the end of a number or a name, opening a chain for each parenthesis on the way.
    fn pass_operand(&mut self, open: &mut Vec<Chain>) -> Option<()> {
        loop {
            while ["-", "!", "+"].into_iter().any(|sign| self.eat(sign)) {}
            if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
                return self.number().ok().map(drop);
            }
            if !self.rest.starts_with('(') {
                self.reference().ok()?;
            }
            if !self.rest.trim_start().starts_with('(') {
                return Some(());
            }
            self.eat("(");
            open.push(self.chain());
        }
    }
}

/// The text with the fewest parentheses added. None if it is malformed: its fault is then told of it as written.
pub(crate) fn group_left_to_right(text: &str) -> Option<String> {
    let mut parser = Parser { text, rest: text, resolver: &mut NoNames(0) };
    let (mut open, mut added) = (vec![parser.chain()], Vec::new());
    while text.len() <= MAX_LENGTH {
        parser.pass_operand(&mut open)?;
        let mut end = parser.position();
        while open.len() > 1 && parser.eat(")") {
            end = parser.position();
            open.pop();
        }
        if open.len() > 1 && parser.eat(",") {
            *open.last_mut()? = parser.chain();
        } else if let Some((.., strength)) = OPERATORS.into_iter().find(|(token, ..)| parser.eat(token)) {
            let chain = open.last_mut()?;
            if strength > std::mem::replace(&mut chain.strength, strength) {
                added.extend([(chain.start, '('), (end, ')')]);
            }
        } else {
            let mut grouped = (open.len() == 1 && parser.rest.is_empty()).then(|| text.to_owned())?;
            added.sort_unstable();
            added.into_iter().rev().for_each(|(position, parenthesis)| grouped.insert(position, parenthesis));
            return Some(grouped);
        }
    }
    None
}
