//! `random(a, b)`, and the places that may use it.

use std::sync::Arc;

use super::environment::{Environment, Visible};
use super::{Resolved, Resolver};
use crate::Magnitude;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::NumberOrFormula;
use crate::formula::{Expression, SyntaxError};
use crate::rules::*;

const MAX_DRAWS: usize = 8;
/// A walk over a formula does not enter the ends of a draw, so they have a limit of their own.
const MAX_PARTS_OF_ENDS: usize = 256;

impl Compiler<'_> {
    /// A formula that may use `random`. The executor must call `draw_for` before each time that it is evaluated.
    pub(crate) fn rolled_formula<'a>(
        &mut self,
        at: &Place,
        text: &str,
        env: impl Into<Environment<'a>>,
    ) -> Option<Formula> {
        self.formula_with(at, text, env.into(), true)
    }

    pub(crate) fn optional_rolled_formula<'a>(
        &mut self,
        at: &Place,
        (field, text): (&str, &Option<String>),
        env: impl Into<Environment<'a>>,
    ) -> Option<Option<Formula>> {
        self.optional(at, field, text.as_deref(), |compiler, at, text| compiler.rolled_formula(at, text, env))
    }

    pub(crate) fn rolled_amount(&mut self, at: &Place, written: &NumberOrFormula, env: Environment) -> Option<Amount> {
        let NumberOrFormula::Formula(text) = written else { return self.number_or_formula(at, written, env) };
        let formula = Some(self.rolled_formula(at, text, env)?);
        Some(self.folded(Amount { flat: Magnitude::ZERO, formula }))
    }
}

impl Resolver<'_, '_> {
    pub(super) fn draw(&mut self, ends: [Expression<Variable>; 2]) -> Resolved<Expression<Variable>> {
        self.draws += 1;
        let mut parts = 0;
        ends.iter().for_each(|end| end.walk(&mut |_| parts += 1));
        if let [Expression::Number(low), Expression::Number(high)] = ends {
            Draw::range(low, high).map_err(|fault| SyntaxError::new(fault.message))?;
        }
        let refusal = if !self.may_draw && !self.env.visible.has(Visible::DEFERRED) {
            "`random` cannot be used here, since reading this formula must not roll anything. Use it in an effect's \
             numbers or condition, a trigger's condition, a value or an entity's resource"
                .to_owned()
        } else if self.draws > MAX_DRAWS {
            format!("a formula uses `random` at most {MAX_DRAWS} times")
        } else if parts > MAX_PARTS_OF_ENDS {
            format!("the ends of `random` have at most {MAX_PARTS_OF_ENDS} parts")
        } else {
            return Ok(Expression::Variable(Variable::Random(Arc::new(Draw { ends }))));
        };
        Err(SyntaxError::new(refusal))
    }

    /// Refuses a `random` that lies where the executor would not come upon it.
    pub(super) fn check_draws(&self, expression: &Expression<Variable>) -> Resolved<()> {
        let mut in_reach = 0;
        if self.draws > 0 {
            expression
                .walk(&mut |part| in_reach += usize::from(matches!(part, Expression::Variable(Variable::Random(_)))));
        }
        let refusal = || {
            SyntaxError::new("`random` cannot be used within a collection or another `random`; put it in a local first")
        };
        (in_reach == self.draws).then_some(()).ok_or_else(refusal)
    }
}
