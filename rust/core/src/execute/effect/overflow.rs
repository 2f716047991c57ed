//! Continuation: what is left of an impact that defeated its target jumps on, with its receipts.

use super::sequence::Hop;
use super::{Proc, Resolved, Sequence};
use crate::Magnitude;
use crate::calculation::Quantity;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Carried, Change, Context, Share, Working};
use crate::record::{ContinuationRecord, ContinuationStop, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Actors};

/// What the calculation is for, as the trace names it.
#[derive(Debug)]
struct Overflow;

impl<'a, O: Observer> Executor<'a, O> {
    /// Decides whether an impact that has landed goes on to another target, and takes it there.
    #[inline(never)]
    pub(crate) fn continue_from(
        &mut self,
        proc: &Proc<'a, '_>,
        context: &Context,
        (change, resolved): (&Change, &Resolved),
        share: Option<&Share>,
    ) -> ExecResult {
        let effect = proc.sequence.effect;
        let first = || Some(Hop { rule: effect.continuation.as_deref()?, visited: &[] });
        let (Some(Hop { rule, visited }), Some(number)) = (proc.sequence.hop.or_else(first), effect.numbers.first())
        else {
            return Ok(());
        };
        let fed = resolved.input.as_deref().or(share).map(|fed| &fed.quantity);
        let dealt = self.reader().quantity(&number.calculation, resolved.values.amount, fed, context);
        let from = context.target.unwrap_or(context.owner);
        let stop = |executor: &mut Self, overflow, stop_reason| {
            executor.trace_continuation(from, None, overflow, Some(stop_reason));
            Ok(())
        };
        if change.defeats == 0.0 {
            return stop(self, None, ContinuationStop::NoCausalDefeat);
        } else if visited.len() >= rule.maximum_hops {
            return stop(self, None, ContinuationStop::HopLimit);
        }
        let left = self.calculate_overflow(rule, &Context { parent: Some(change), ..*context }, dealt)?;
        let amount = left.quantity.value;
        if amount == 0.0 {
            return stop(self, Some(amount), ContinuationStop::NoOverflow);
        }
        let visited: Actors = visited.iter().copied().chain([from]).collect();
        let Some(next) = self.pick_enemy(rule.aim, context.owner, &visited)? else {
            return stop(self, Some(amount), ContinuationStop::NoNextTarget);
        };
        self.trace_continuation(from, Some(next), Some(amount), None);
        self.writer.emit(|writer| EventKind::Overflowed { from: writer.name(from), to: writer.name(next), amount });
        let sequence = Sequence { effect: &rule.hop, hop: Some(Hop { rule, visited: &visited }), ..*proc.sequence };
        let carried = Carried { overflow: Some(&left), ..context.carried.copied().unwrap_or_default() };
        let context = Context { target: Some(next), carried: Some(&carried), ..*context };
        self.nested(|executor| {
            executor.run_any_impact(&Proc { sequence: &sequence, ..*proc }, &context, &mut Actors::new())
        })
    }

    #[inline(never)]
    fn calculate_overflow(&mut self, rule: &'a Continuation, context: &Context, dealt: Quantity) -> ExecResult<Share> {
        self.spend(1)?;
        let (calculation, reader, dealt) = (&rule.overflow, self.reader(), Share { quantity: dealt, account: None });
        let mut working = Working::new(reader.admit(calculation, &dealt, context)?);
        reader.calculate(calculation, context, O::DETAIL, &mut working)?;
        if working.unconverted < 0.0 {
            fail!(CalculationFailed, "the overflow is {}, and it must not be negative", working.unconverted);
        }
        let quantity = reader.quantity(calculation, working.unconverted, Some(&dealt.quantity), context);
        self.trace_calculation(&Overflow, calculation, &working, Some(&dealt), context);
        Ok(Share { quantity, account: None })
    }

    #[inline(never)]
    fn trace_continuation(
        &mut self,
        from: ActorId,
        to: Option<ActorId>,
        overflow: Option<Magnitude>,
        stop_reason: Option<ContinuationStop>,
    ) {
        if O::TRACE {
            let record = ContinuationRecord {
                from: self.writer.name(from),
                to: to.map(|to| self.writer.name(to)),
                overflow,
                stop_reason,
            };
            self.writer.space.recorder.trace.continuations.push(record);
        }
    }
}
