//! Continuation: what is left of an impact that defeated its target jumps on, with its receipts.

use super::calculate::Worked;
use super::numbers::Resolved;
use super::scene::{Carried, Share};
use super::sequence::{Hop, Proc, Sequence};
use super::{Change, Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::calculation::Quantity;
use crate::error::fail;
use crate::record::{ContinuationRecord, ContinuationStop, EventKind};
use crate::rules::Continuation;
use crate::state::{ActorId, Actors};

/// What the calculation is for, as the trace names it.
#[derive(Debug)]
struct Overflow;

impl<'a, O: Observer> Executor<'a, O> {
    /// Decides whether an impact that has landed goes on to another target, and takes it there.
    #[inline(never)]
    pub(super) fn continue_from(
        &mut self,
        proc: &Proc<'a, '_>,
        scene: &Scene,
        (change, resolved): (Change, &Resolved),
        share: Option<&Share>,
    ) -> Run {
        let effect = proc.sequence.effect;
        let first = || Some(Hop { rule: effect.continuation.as_deref()?, visited: &[] });
        let (Some(Hop { rule, visited }), Some(number)) = (proc.sequence.hop.or_else(first), effect.numbers.first())
        else {
            return Ok(());
        };
        let fed = resolved.input.as_ref().or(share).map(|fed| &fed.quantity);
        let dealt = self.reader().quantity(&number.calculation, resolved.values.amount, fed, scene);
        let from = scene.target.unwrap_or(scene.owner);
        let stop = |executor: &mut Self, overflow, stop_reason| {
            executor.trace_continuation(from, None, overflow, Some(stop_reason));
            Ok(())
        };
        if change.defeats == 0.0 {
            return stop(self, None, ContinuationStop::NoCausalDefeat);
        } else if visited.len() >= rule.maximum_hops {
            return stop(self, None, ContinuationStop::HopLimit);
        }
        let left = self.calculate_overflow(rule, &Scene { parent: Some(&change), ..*scene }, dealt)?;
        let amount = left.quantity.value;
        if amount == 0.0 {
            return stop(self, Some(amount), ContinuationStop::NoOverflow);
        }
        let visited: Actors = visited.iter().copied().chain([from]).collect();
        let Some(next) = self.pick_enemy(rule.aim, scene.owner, &visited)? else {
            return stop(self, Some(amount), ContinuationStop::NoNextTarget);
        };
        self.trace_continuation(from, Some(next), Some(amount), None);
        self.emit(|executor| EventKind::Overflowed { from: executor.name(from), to: executor.name(next), amount });
        let sequence = Sequence { effect: &rule.hop, hop: Some(Hop { rule, visited: &visited }), ..*proc.sequence };
        let carried = Carried { overflow: Some(&left), ..scene.carried.copied().unwrap_or_default() };
        let scene = Scene { target: Some(next), carried: Some(&carried), ..*scene };
        self.nested(|executor| executor.run_impact(&Proc { sequence: &sequence, ..*proc }, &scene, &mut Actors::new()))
    }

    fn calculate_overflow(&mut self, rule: &'a Continuation, scene: &Scene, dealt: Quantity) -> Run<Share> {
        self.spend(1)?;
        let (calculation, reader, dealt) = (&rule.overflow, self.reader(), Share { quantity: dealt, account: None });
        let mut worked = Worked { base: reader.admit(calculation, &dealt, scene)?, ..Worked::default() };
        reader.calculate(calculation, scene, O::TRACE, &mut worked)?;
        if worked.unconverted < 0.0 {
            fail!(CalculationFailed, "the overflow is {}, and it must not be negative", worked.unconverted);
        }
        let quantity = reader.quantity(calculation, worked.unconverted, Some(&dealt.quantity), scene);
        self.trace_calculation(&Overflow, calculation, &worked, Some(&dealt), scene);
        Ok(Share { quantity, account: None })
    }

    fn trace_continuation(
        &mut self,
        from: ActorId,
        to: Option<ActorId>,
        overflow: Option<Magnitude>,
        stop_reason: Option<ContinuationStop>,
    ) {
        if O::TRACE {
            let record =
                ContinuationRecord { from: self.name(from), to: to.map(|to| self.name(to)), overflow, stop_reason };
            self.work.log.trace.continuations.push(record);
        }
    }
}
