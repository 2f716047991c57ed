//! Works out the numbers that one impact applies with.

use super::calculate::Worked;
use super::scene::Share;
use super::{Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::definitions::{EffectType, Parameter};
use crate::error::{Fault, fail};
use crate::record::Account;
use crate::rules::*;

/// The numbers of one impact.
#[derive(Default)]
pub(super) struct Resolved<'r> {
    pub values: Values,
    /// The last calculation, which for a resource effect is the only one, and the one that settles.
    pub worked: Worked<'r>,
    /// What that calculation took as its input.
    pub input: Option<Share>,
    /// Of the first number; only when events are observed.
    pub account: Option<Account>,
}

impl Effect {
    #[inline]
    fn ensure_not_negative(&self, what: &str, amount: Magnitude) -> Result<(), Fault> {
        if amount < 0.0 && matches!(self.kind, EffectType::Damage | EffectType::Heal) {
            fail!(CalculationFailed, "the {what} of {} is {amount}, and it must not be negative", self.kind.as_str());
        }
        Ok(())
    }

    /// A hit or a heal can start below zero only where its pipeline has a floor to bring it back to.
    #[inline]
    pub(super) fn check_base(&self, calculation: &Calculation, base: Magnitude) -> Result<(), Fault> {
        if base < 0.0 && !calculation.pipeline.math.has_floor() {
            self.ensure_not_negative("base", base)
        } else {
            Ok(())
        }
    }

    /// The number that descriptions and reactions call the effect's amount.
    pub(crate) fn headline(&self, rules: &Rules, values: &Values) -> Option<Magnitude> {
        match self.mutation {
            Mutation::Resource { .. } | Mutation::Stat { .. } => Some(values.amount),
            Mutation::Attach { attachment, .. } => {
                Some(Magnitude::from(values.stacks.unwrap_or(rules.attachments[attachment].default_stacks)))
            }
            Mutation::Detach { .. } | Mutation::Dispel(_) => values.stacks.map(Magnitude::from),
            Mutation::Condense(_) | Mutation::Cue | Mutation::Field(_) => None,
            Mutation::Offer(_) | Mutation::Choose(_) | Mutation::Cards(_) => values.card_count.map(Magnitude::from),
            Mutation::Flow { ref instances, .. } => {
                Some(values.card_count.map_or(Magnitude::from(instances.as_ref().map_or(1, Vec::len)), Magnitude::from))
            }
        }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Calculates the effect's numbers. Returns false if a count that may do so came to nothing.
    #[inline]
    pub(super) fn resolve(
        &mut self,
        effect: &'a Effect,
        scene: &Scene,
        share: Option<&Share>,
        resolved: &mut Resolved<'a>,
    ) -> Run<bool> {
        (resolved.values, resolved.account) = (effect.literals, None);
        if let Some(formula) = &effect.count_formula {
            let count = self.world(scene).evaluate(formula, scene)?.floor();
            if count < 1.0 {
                return Ok(false);
            }
            let is_flow = effect.kind == EffectType::CardZoneFlow;
            bind(&mut resolved.values, if is_flow { Parameter::CardCount } else { Parameter::StatusStacks }, count)?;
        }
        for number in &effect.numbers {
            let share = share.filter(|_| number.budget.is_some());
            resolved.input =
                number.input.filter(|_| share.is_none()).map(|input| self.input(input, scene)).transpose()?;
            // A share always meets the live target, whichever world its budget came from.
            let reader = if share.is_some() { self.reader() } else { self.world(scene) };
            let (calculation, worked, fed) =
                (&number.calculation, &mut resolved.worked, share.or(resolved.input.as_ref()));
            worked.base =
                fed.map_or_else(|| reader.amount(&number.base, scene), |fed| reader.admit(calculation, fed, scene))?;

            effect.check_base(calculation, worked.base)?;
            reader.calculate(calculation, scene, O::EVENTS, worked)?;
            self.trace_calculation(&number.parameter, calculation, worked, fed, scene);
            if O::EVENTS
                && resolved.account.is_none()
                && !matches!(number.parameter, Parameter::StatusDuration | Parameter::ModifierDuration)
            {
                let so_far =
                    share.and_then(|share| share.account.clone()).unwrap_or_else(|| Account::starting_at(worked.base));
                resolved.account = Some(so_far.through(calculation, worked));
            }
            let is_count = number.parameter != Parameter::Amount;
            if is_count
                && (share.is_some() || number.skips_at_zero)
                && calculation.conversion.unwrap_or_default().shape(worked.unconverted) == 0.0
            {
                return Ok(false);
            }
            let value = calculation.convert(worked.unconverted)?;
            effect.ensure_not_negative("result", value)?;
            bind(&mut resolved.values, number.parameter, value)?;
        }
        Ok(true)
    }
}

/// A count has already been made whole. One that does not fit saturates, which is past any limit on stacks.
#[inline]
fn bind(values: &mut Values, parameter: Parameter, value: Magnitude) -> Result<(), Fault> {
    let whole = value.get() as i32;
    match parameter {
        Parameter::Amount => values.amount = value,
        Parameter::StatusStacks | Parameter::ModifierStacks if whole > 0 => values.stacks = Some(whole),
        Parameter::StatusDuration | Parameter::ModifierDuration if whole > 0 || whole == PERMANENT => {
            values.duration = Some(whole)
        }
        Parameter::CardCount if (1..=MAX_CARD_COUNT).contains(&whole) => values.card_count = Some(whole),
        Parameter::StatusStacks | Parameter::ModifierStacks => {
            fail!(ConversionFailed, "{parameter:?} is {value}, and must be above zero")
        }
        Parameter::StatusDuration | Parameter::ModifierDuration => {
            fail!(ConversionFailed, "{parameter:?} is {value}, and must be above zero or -1")
        }
        Parameter::CardCount => fail!(ConversionFailed, "CardCount is {value}, and must be from 1 to {MAX_CARD_COUNT}"),
    }
    Ok(())
}
