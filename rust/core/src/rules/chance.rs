//! Chance that formulas decide: `random(a, b)` and weights.

use std::sync::Arc;

use super::{Formula, Variable};
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::formula::Expression;

const MAX_OUTCOMES: f64 = 1e9;

/// One `random(a, b)` in a formula.
#[derive(Debug)]
pub(crate) struct Draw {
    pub ends: [Expression<Variable>; 2],
}

impl Draw {
    /// The least whole number between the ends, and how many there are.
    pub(crate) fn range(low: Magnitude, high: Magnitude) -> Result<(Magnitude, usize), Fault> {
        let outcomes = high.floor().get() - low.ceil().get() + 1.0;
        if outcomes < 1.0 {
            fail!(FormulaFailed, "`random` finds no whole number from {low} to {high}");
        } else if outcomes > MAX_OUTCOMES {
            fail!(FormulaFailed, "`random` picks among at most {MAX_OUTCOMES} numbers, and {low} to {high} has more");
        }
        Ok((low.ceil(), outcomes as usize))
    }

    /// Tells it from every other draw of the rules. It means nothing beyond the running command.
    pub(crate) fn key(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

impl Formula {
    pub(crate) fn each_draw(&self, mut visit: impl FnMut(&Draw)) {
        self.expression.walk(&mut |part| {
            if let Expression::Variable(Variable::Random(draw)) = part {
                visit(draw);
            }
        });
    }
}

/// How likely an AI's move or a pool's entry is, beside the others. At zero or below, it is left out.
#[derive(Clone, Debug)]
pub(crate) enum Weight {
    Fixed(f64),
    Computed(Arc<Formula>),
}
