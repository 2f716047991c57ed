//! Works out the numbers that one impact applies with.

use smallvec::SmallVec;

use crate::Magnitude;
use crate::calculation::Operation;
use crate::definitions::{EffectType, Parameter, ResourceOperation};
use crate::error::{Fault, fail};
use crate::execute::halt::ExecResult;
use crate::execute::writer::PoolEdit;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Share, Working};
use crate::record::Account;
use crate::rules::*;
use crate::state::ActorId;

/// What a binding takes of its resource for its contribution, as block does for the damage that it absorbs.
pub(crate) struct Settling<'r> {
    pub binding: &'r Influence,
    pub actor: ActorId,
    pub edit: PoolEdit,
    /// Its contribution, if that was to a capacity.
    pub absorbed: Magnitude,
}

#[inline]
pub(crate) fn absorbed(settlements: &[Settling]) -> Magnitude {
    settlements.iter().map(|due| due.absorbed).sum()
}

/// The numbers of one impact.
pub(crate) struct Resolved<'r> {
    pub values: Values,
    pub settlements: SmallVec<[Settling<'r>; 2]>,
    /// What its last calculation took as its input.
    pub input: Option<Box<Share>>,
    /// Of the first number; only when events are observed.
    pub account: Option<Account>,
    /// A resource effect's amount before a capacity absorbed any; only for a description.
    pub unabsorbed: Option<Magnitude>,
}

impl Resolved<'_> {
    /// The effect's literal numbers.
    #[inline(always)]
    pub(crate) fn new(effect: &Effect) -> Self {
        Self { values: effect.literals, settlements: SmallVec::new(), input: None, account: None, unabsorbed: None }
    }

    #[cold]
    pub(crate) fn reset(&mut self, effect: &Effect) {
        *self = Self::new(effect);
    }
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
    pub(crate) fn check_base(&self, calculation: &Calculation, base: Magnitude) -> Result<(), Fault> {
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
            Mutation::Value(ref edit) => edit.common_amount().map(|_| values.amount),
            Mutation::Attach { attachment, .. } => {
                Some(Magnitude::from(values.stacks.unwrap_or(rules.attachments[attachment].default_stacks)))
            }
            Mutation::Detach { .. } | Mutation::Dispel(_) => values.stacks.map(Magnitude::from),
            Mutation::Condense(_)
            | Mutation::Cue
            | Mutation::Raise(_)
            | Mutation::Group { .. }
            | Mutation::Field(_) => None,
            Mutation::Offer(_) | Mutation::Choose(_) | Mutation::Cards(_) => values.card_count.map(Magnitude::from),
            Mutation::DrawFromPool(..) => Some(values.card_count.unwrap_or(1).into()),
            Mutation::Flow { ref instances, .. } => {
                Some(values.card_count.map_or(Magnitude::from(instances.as_ref().map_or(1, Vec::len)), Magnitude::from))
            }
        }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Calculates the effect's numbers. Returns false if a count that may do so came to nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resolve(
        &mut self,
        effect: &'a Effect,
        steps: Steps,
        context: &Context,
        share: Option<&Share>,
        resolved: &mut Resolved<'a>,
    ) -> ExecResult<bool> {
        let counts = steps.needs(Steps::COUNT);
        if counts && let Some(formula) = &effect.count_formula {
            let count = self.world(context).evaluate(formula, context)?;
            if count.floor() >= 1.0 {
                let is_of_cards = effect.kind.takes(Parameter::CardCount);
                let parameter = if is_of_cards { Parameter::CardCount } else { Parameter::StatusStacks };
                bind(&mut resolved.values, parameter, count.floor())?;
            } else if effect.stack_sign != StackSign::Positive && count.ceil() <= -1.0 {
                resolved.values.stacks = Some(count.ceil().get() as i32);
            } else {
                return Ok(false);
            }
        }
        if counts
            && let Mutation::Value(edit) = &effect.mutation
            && let Some(amount) = edit.common_amount()
        {
            resolved.values.amount = self.world(context).amount(amount, context)?;
        }
        for number in &effect.numbers {
            let (share, calculation) = (share.filter(|_| number.budget.is_some()), &number.calculation);
            if let Some(input) = number.input.filter(|_| counts && share.is_none()) {
                resolved.input = Some(Box::new(self.input(input, context)?));
            }
            let fed = share.or(resolved.input.as_deref().filter(|_| counts && number.input.is_some()));
            // A share always meets the live target, whichever world its budget came from.
            let reader = if share.is_some() { self.reader() } else { self.world(context) };
            let base = match fed {
                None => reader.amount(&number.base, context)?,
                Some(fed) => reader.admit(calculation, fed, context)?,
            };
            effect.check_base(calculation, base)?;
            let working = &mut Working::new(base);
            reader.calculate(calculation, context, O::DETAIL, working)?;
            self.trace_calculation(&number.parameter, calculation, working, fed, context);
            if O::EVENTS
                && resolved.account.is_none()
                && !matches!(number.parameter, Parameter::StatusDuration | Parameter::ModifierDuration)
            {
                let so_far =
                    share.and_then(|share| share.account.clone()).unwrap_or_else(|| Account::starting_at(working.base));
                resolved.account = Some(so_far.through(calculation, working));
            }
            let is_count = counts && number.parameter != Parameter::Amount;
            if is_count
                && (share.is_some() || number.skips_at_zero)
                && calculation.conversion.unwrap_or_default().shape(working.unconverted) == 0.0
            {
                return Ok(false);
            }
            let value = calculation.convert(working.unconverted)?;
            effect.ensure_not_negative("result", value)?;
            if is_count {
                bind(&mut resolved.values, number.parameter, value)?
            } else {
                resolved.values.amount = value
            }
            if !calculation.capture_only {
                note_settlements(calculation, working, &mut resolved.settlements);
            }
            if self.is_forecasting() && effect.kind.changes_resource() {
                resolved.unabsorbed = self.reader().unabsorbed(calculation, context, working).ok();
            }
        }
        Ok(true)
    }
}

#[inline(always)]
fn note_settlements<'r>(calculation: &Calculation, working: &Working<'r>, due: &mut SmallVec<[Settling<'r>; 2]>) {
    for contribution in &working.contributions {
        let (binding, actor) = (contribution.origin.influence, contribution.origin.actor);
        let Some((resource, settlement)) = binding.settlement() else { continue };
        // A capacity may have used less than was offered.
        let used = if settlement.use_effective_value { contribution.effective } else { contribution.value };
        let (amount, operation) =
            (used * settlement.scale + settlement.offset, settlement.operation.unwrap_or(ResourceOperation::Subtract));
        if amount != 0.0 {
            let is_capacity =
                calculation.pipeline.math.buckets[contribution.bucket].operation == Operation::ConsumeCapacity;
            due.push(Settling {
                binding,
                actor,
                edit: PoolEdit { resource, field: settlement.field, operation, amount },
                absorbed: if is_capacity { contribution.effective } else { Magnitude::ZERO },
            });
        }
    }
}

/// A count has already been made whole. One that does not fit saturates, which is past any limit on stacks.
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
