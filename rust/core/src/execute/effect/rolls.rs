//! Chances, random inputs and execution scopes: everything that is decided once for some stretch of an action.

use smallvec::SmallVec;

use super::Proc;
use crate::Magnitude;
use crate::definitions::{ChanceScope, ExecutionScope, RollScope};
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Detail, Memo, Rolled, Thrown, Working};
use crate::rules::*;

/// The stretch that is a whole action. Procs and sequences are numbered from 1.
const WHOLE_ACTION: u32 = 0;

pub(crate) type Rolls = SmallVec<[Rolled; 4]>;

impl<'a, O: Observer> Executor<'a, O> {
    fn recall(&self, slot: Slot, stretch: u32, context: &Context) -> Option<Thrown> {
        let mut memos = self.work.memory.memos[context.first_memo as usize..].iter().rev();
        memos.find(|memo| (memo.slot, memo.stretch) == (slot, stretch)).map(|memo| memo.thrown)
    }

    /// Rolls once for each stretch; with none, every time.
    fn once(
        &mut self,
        slot: Slot,
        stretch: Option<u32>,
        context: &Context,
        throw: impl FnOnce(&mut Self) -> ExecResult<Thrown>,
    ) -> ExecResult<Thrown> {
        let Some(stretch) = stretch else { return throw(self) };
        if let Some(thrown) = self.recall(slot, stretch, context) {
            return Ok(thrown);
        }
        let thrown = throw(self)?;
        self.work.memory.memos.push(Memo { slot, stretch, thrown });
        Ok(thrown)
    }

    /// Takes the effect's one attempt, and says whether it was still there.
    #[inline]
    pub(crate) fn reserve(&mut self, effect: &Effect, parent_proc: Option<u32>, context: &Context) -> bool {
        let stretch = match effect.execution_scope {
            ExecutionScope::EveryInvocation => return true,
            ExecutionScope::OncePerAction => WHOLE_ACTION,
            ExecutionScope::OncePerParentProc => parent_proc.unwrap_or(WHOLE_ACTION),
        };
        let is_free = self.recall(effect.execution_slot, stretch, context).is_none();
        if is_free {
            self.work.memory.memos.push(Memo { slot: effect.execution_slot, stretch, thrown: Thrown::default() });
        }
        is_free
    }

    fn throw(&mut self, probability: Magnitude, details_from: usize) -> Thrown {
        let roll = self.writer.roll(|dice, streams| dice.chance(streams, probability));
        Thrown {
            roll,
            serial: self.frame.next_serial(),
            details_from: details_from as u32,
            details_until: self.work.memory.roll_details.len() as u32,
        }
    }

    /// Whether the effect's chance succeeds for this impact.
    #[inline]
    pub(crate) fn passes_chance(&mut self, proc: &Proc, context: &Context) -> ExecResult<bool> {
        let effect = proc.sequence.effect;
        if effect.chance >= 1.0 {
            return Ok(true);
        }
        let stretch = match effect.chance_scope {
            ChanceScope::PerTarget => None,
            ChanceScope::PerEffect => Some(proc.id),
            ChanceScope::PerSequence => Some(proc.sequence.id),
            ChanceScope::PerAction => Some(WHOLE_ACTION),
            ChanceScope::PerProc => Some(proc.outer_id()),
        };
        let details = self.work.memory.roll_details.len();
        let thrown =
            self.once(effect.chance_slot, stretch, context, |executor| Ok(executor.throw(effect.chance, details)))?;
        self.trace_chance(effect, thrown);
        Ok(thrown.roll.success)
    }

    #[inline(never)]
    pub(crate) fn roll_inputs(&mut self, proc: &Proc<'a, '_>, context: &Context, rolls: &mut Rolls) -> ExecResult {
        let rules = &proc.sequence.effect.rolls;
        // Only a hop of overflow has rolls already, and it keeps those that it does not make again.
        rolls.extend(context.rolls.iter().filter(|kept| rules.iter().all(|rule| rule.name != kept.name)).copied());
        let context = &Context { rolls: &[], ..*context };
        for rule in rules {
            let stretch = match rule.scope {
                RollScope::Action => Some(WHOLE_ACTION),
                RollScope::ParentProc => Some(proc.outer_id()),
                RollScope::Impact => None,
            };
            let thrown = self.once(rule.slot, stretch, context, |executor| {
                let details = executor.work.memory.roll_details.len();
                let probability = executor.probability(rule, context)?;
                Ok(executor.throw(probability, details))
            })?;
            let rolled = Rolled { name: rule.name, scope: rule.scope, thrown };
            self.trace_random_input(rolled);
            rolls.push(rolled);
        }
        let context = &Context { rolls, ..*context };
        proc.sequence.effect.impact_formulas().try_for_each(|formula| self.draw_for(Some(formula), context))?;
        Ok(())
    }

    /// Leaves the captures and checkpoints in memory, for formulas to read.
    fn probability(&mut self, rule: &'a RollRule, context: &Context) -> ExecResult<Magnitude> {
        let (probability, captures, sees_target) = match &rule.odds {
            Odds::Fixed(chance) => return Ok(*chance),
            Odds::Calculated { probability, captures, sees_target } => (probability, captures, *sees_target),
        };
        let context = context.aimed(context.target.filter(|_| sees_target));
        let (mut working, mut values) =
            (Working::new(Magnitude::ZERO), SmallVec::<[(CaptureName, Magnitude); 8]>::new());
        for (name, capture) in captures {
            values.push((*name, self.capture(RollPart::Capture, capture, &context, &mut working)?));
        }
        let value =
            self.capture(RollPart::Probability, probability, &Context { captures: &values, ..context }, &mut working)?;
        if !(0.0..=1.0).contains(&value.get()) {
            fail!(
                CalculationFailed,
                "the probability of `{}` is {value}, outside 0 to 1",
                self.rules.names.rolls[rule.name]
            );
        }
        let checkpoints = probability.calculation.pipeline.math.checkpoints(&working.runs);
        let details = &mut self.work.memory.roll_details;
        details.extend(values.iter().map(|(name, value)| (RollDetail::Capture(*name), *value)));
        details.extend(checkpoints.map(|(stage, value)| (RollDetail::Checkpoint(stage.id), value)));
        Ok(value)
    }

    fn capture(
        &mut self,
        purpose: RollPart,
        number: &'a Number,
        context: &Context,
        working: &mut Working<'a>,
    ) -> ExecResult<Magnitude> {
        self.spend(1)?;
        *working = Working::new(self.reader().amount(&number.base, context)?);
        self.reader().calculate(&number.calculation, context, Detail::Full, working)?;
        self.trace_calculation(&purpose, &number.calculation, working, None, context);
        Ok(number.calculation.convert(working.unconverted)?)
    }
}

/// What a calculation within a random input is for, as the trace names it.
#[derive(Debug)]
enum RollPart {
    Capture,
    Probability,
}
