//! Reads weights, and what `random` has drawn.

use super::{Context, Reader};
use crate::Magnitude;
use crate::calculation::BucketInputs;
use crate::error::Fault;
use crate::rules::*;

impl Reader<'_, '_> {
    #[inline]
    pub(crate) fn weight(&self, weight: &Weight, context: &Context) -> Result<f64, Fault> {
        match weight {
            Weight::Fixed(weight) => Ok(*weight),
            Weight::Computed(formula) => self.evaluate(formula, context).map(Magnitude::get),
        }
    }

    /// The least number that the draw can give, and how many there are.
    pub(crate) fn range_of(&self, draw: &Draw, context: &Context) -> Result<(Magnitude, usize), Fault> {
        let read = |variable: &Variable| self.read(variable, context, &BucketInputs::default());
        Draw::range(draw.ends[0].evaluate(&read)?, draw.ends[1].evaluate(&read)?)
    }

    /// A draw that the formula did not reach when it was rolled, and reaches now that rules have run, gives its least.
    #[inline(never)]
    pub(super) fn drawn(&self, draw: &Draw, context: &Context) -> Result<Magnitude, Fault> {
        match self.memory.draws.iter().find(|(key, _)| *key == draw.key()) {
            Some((_, number)) => Ok(*number),
            None => self.range_of(draw, context).map(|(least, _)| least),
        }
    }
}
