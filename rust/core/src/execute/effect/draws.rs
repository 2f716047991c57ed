//! Rolls the `random` of formulas.
//!
//! Reading a formula changes nothing, so its numbers are drawn beforehand and kept in memory. An impact that is
//! calculated again, after an interceptor, thus keeps its roll.

use std::cell::RefCell;

use smallvec::SmallVec;

use crate::Magnitude;
use crate::calculation::BucketInputs;
use crate::error::Fault;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::random::Purpose;
use crate::rules::*;

/// A description tries each number of a range this small, and otherwise only its ends.
const MAX_TRIED: usize = 20;

impl<O: Observer> Executor<'_, O> {
    /// To be called before a formula that may use `random` is evaluated.
    #[inline(always)]
    pub(crate) fn draw_for(&mut self, formula: Option<&Formula>, context: &Context) -> Result<(), Fault> {
        match formula {
            Some(formula) if formula.has_draws => self.draw_all(formula, context),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn holds_once_rolled(&mut self, condition: &Option<Formula>, context: &Context) -> Result<bool, Fault> {
        self.draw_for(condition.as_ref(), context)?;
        self.reader().holds(condition, context)
    }

    pub(crate) fn roll_formula(&mut self, formula: &Formula, context: &Context) -> Result<Magnitude, Fault> {
        self.draw_for(Some(formula), context)?;
        self.reader().evaluate(formula, context)
    }

    #[inline(never)]
    fn draw_all(&mut self, formula: &Formula, context: &Context) -> Result<(), Fault> {
        let drawn = match self.is_forecasting() {
            true => self.draw_extreme(formula, context),
            false => self.draw_with(formula, context, |executor, outcomes| match outcomes {
                1 => 0,
                _ => executor.writer.roll_below(Purpose::Chance, outcomes),
            }),
        };
        drawn.map(drop).map_err(|fault| formula.blame(fault))
    }

    /// Evaluates the formula, and has `pick` choose among the outcomes of each draw that it reaches.
    fn draw_with(
        &mut self,
        formula: &Formula,
        context: &Context,
        pick: impl FnMut(&mut Self, usize) -> usize,
    ) -> Result<Magnitude, Fault> {
        formula.each_draw(|draw| self.work.memory.draws.retain(|(key, _)| *key != draw.key()));
        let shared = RefCell::new((self, pick));
        formula.expression.evaluate(&|variable| {
            let (executor, pick) = &mut *shared.borrow_mut();
            let Variable::Random(draw) = variable else {
                return executor.world(context).read(variable, context, &BucketInputs::default());
            };
            let (least, outcomes) = executor.world(context).range_of(draw, context)?;
            let number = least + Magnitude::from(pick(executor, outcomes));
            executor.work.memory.draws.push((draw.key(), number));
            Ok(number)
        })
    }

    /// For a description: draws the numbers that make the formula least or, if that is asked for, greatest.
    #[cold]
    fn draw_extreme(&mut self, formula: &Formula, context: &Context) -> Result<Magnitude, Fault> {
        let (mut draws, recorder) = (0, &mut self.writer.space.recorder);
        formula.each_draw(|_| draws += 1);
        recorder.has_forecast_draws = true;
        let (is_highest, most_tried) = (recorder.forecasts_highest, if draws > 2 { 2 } else { MAX_TRIED });
        // Each draw's option and its number of options, counted up like the digits of a number.
        let mut path = SmallVec::<[(usize, usize); 8]>::new();
        let mut best = None;
        loop {
            let mut position = 0;
            let value = self.draw_with(formula, context, |_, outcomes| {
                let options = if outcomes > most_tried { 2 } else { outcomes };
                path.extend((position == path.len()).then_some((0, options)));
                position += 1;
                path[position - 1].0 * if options < outcomes { outcomes - 1 } else { 1 }
            })?;
            if best.as_ref().is_none_or(|(best, _)| if is_highest { value > *best } else { value < *best }) {
                best = Some((value, self.work.memory.draws.clone()));
            }
            while path.last().is_some_and(|(option, options)| option + 1 == *options) {
                path.pop();
            }
            let Some((option, _)) = path.last_mut() else { break };
            *option += 1;
        }
        let (value, draws) = best.unwrap_or_default();
        self.work.memory.draws = draws;
        Ok(value)
    }
}
