//! Chances, random inputs and execution scopes: everything that is decided once for some stretch of an action.

use smallvec::SmallVec;

use super::calculate::Worked;
use super::memory::{Memo, Rolled, Thrown};
use super::sequence::Proc;
use super::{Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::definitions::{ChanceScope, ExecutionScope, RollScope};
use crate::error::fail;
use crate::rules::*;

/// The stretch that is a whole action. Procs and sequences are numbered from 1.
const WHOLE_ACTION: u32 = 0;

pub(super) type Rolls = SmallVec<[Rolled; 4]>;

impl<'a, O: Observer> Executor<'a, O> {
    fn recall(&self, slot: Slot, stretch: u32, scene: &Scene) -> Option<Thrown> {
        let mut own = self.work.memory.memos[scene.first_memo as usize..].iter().rev();
        own.find(|memo| (memo.slot, memo.stretch) == (slot, stretch)).map(|memo| memo.thrown)
    }

    /// Rolls once for each stretch; with none, every time.
    fn once(
        &mut self,
        slot: Slot,
        stretch: Option<u32>,
        scene: &Scene,
        throw: impl FnOnce(&mut Self) -> Run<Thrown>,
    ) -> Run<Thrown> {
        let Some(stretch) = stretch else { return throw(self) };
        if let Some(thrown) = self.recall(slot, stretch, scene) {
            return Ok(thrown);
        }
        let thrown = throw(self)?;
        self.work.memory.memos.push(Memo { slot, stretch, thrown });
        Ok(thrown)
    }

    /// Takes the effect's one attempt, and says whether it was still there.
    #[inline]
    pub(super) fn reserve(&mut self, effect: &Effect, parent_proc: Option<u32>, scene: &Scene) -> bool {
        let stretch = match effect.execution_scope {
            ExecutionScope::EveryInvocation => return true,
            ExecutionScope::OncePerAction => WHOLE_ACTION,
            ExecutionScope::OncePerParentProc => parent_proc.unwrap_or(WHOLE_ACTION),
        };
        let is_free = self.recall(effect.execution_slot, stretch, scene).is_none();
        if is_free {
            self.work.memory.memos.push(Memo { slot: effect.execution_slot, stretch, thrown: Thrown::default() });
        }
        is_free
    }

    fn throw(&mut self, probability: Magnitude, details_from: usize) -> Thrown {
        let roll = self.work.dice.chance(&mut self.state.head.streams, probability);
        Thrown {
            roll,
            serial: self.serial(),
            details_from: details_from as u32,
            details_until: self.work.memory.roll_details.len() as u32,
        }
    }

    /// Whether the effect's chance succeeds for this impact.
    #[inline]
    pub(super) fn passes_chance(&mut self, proc: &Proc, scene: &Scene) -> Run<bool> {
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
            self.once(effect.chance_slot, stretch, scene, |executor| Ok(executor.throw(effect.chance, details)))?;
        self.trace_chance(effect, thrown);
        Ok(thrown.roll.success)
    }

    pub(super) fn roll_inputs(&mut self, proc: &Proc<'a, '_>, scene: &Scene, rolls: &mut Rolls) -> Run {
        for rule in &proc.sequence.effect.rolls {
            let stretch = match rule.scope {
                RollScope::Action => Some(WHOLE_ACTION),
                RollScope::ParentProc => Some(proc.outer_id()),
                RollScope::Impact => None,
            };
            let thrown = self.once(rule.slot, stretch, scene, |executor| {
                let details = executor.work.memory.roll_details.len();
                let probability = executor.probability(rule, scene)?;
                Ok(executor.throw(probability, details))
            })?;
            let rolled = Rolled { name: rule.name, scope: rule.scope, thrown };
            self.trace_random_input(rolled);
            rolls.push(rolled);
        }
        Ok(())
    }

    /// Leaves the captures and checkpoints in memory, for formulas to read.
    fn probability(&mut self, rule: &'a RollRule, scene: &Scene) -> Run<Magnitude> {
        let (probability, captures, sees_target) = match &rule.odds {
            Odds::Fixed(chance) => return Ok(*chance),
            Odds::Calculated { probability, captures, sees_target } => (probability, captures, *sees_target),
        };
        let scene = scene.aimed(scene.target.filter(|_| sees_target));
        let (mut worked, mut values) = (Worked::default(), SmallVec::<[(CaptureName, Magnitude); 8]>::new());
        for (name, capture) in captures {
            values.push((*name, self.capture(Purpose::Capture, capture, &scene, &mut worked)?));
        }
        let value =
            self.capture(Purpose::Probability, probability, &Scene { captures: &values, ..scene }, &mut worked)?;
        if !(0.0..=1.0).contains(&value.get()) {
            fail!(
                CalculationFailed,
                "the probability of `{}` is {value}, outside 0 to 1",
                self.rules.names.rolls[rule.name]
            );
        }
        let checkpoints = probability.calculation.pipeline.math.checkpoints(&worked.runs);
        let details = &mut self.work.memory.roll_details;
        details.extend(values.iter().map(|(name, value)| (RollDetail::Capture(*name), *value)));
        details.extend(checkpoints.map(|(stage, value)| (RollDetail::Checkpoint(stage.id), value)));
        Ok(value)
    }

    fn capture(
        &mut self,
        purpose: Purpose,
        number: &'a Number,
        scene: &Scene,
        worked: &mut Worked<'a>,
    ) -> Run<Magnitude> {
        self.spend(1)?;
        worked.base = self.reader().amount(&number.base, scene)?;
        self.reader().calculate(&number.calculation, scene, true, worked)?;
        self.trace_calculation(&purpose, &number.calculation, worked, None, scene);
        Ok(number.calculation.convert(worked.unconverted)?)
    }
}

/// What a calculation within a random input is for, as the trace names it.
#[derive(Debug)]
enum Purpose {
    Capture,
    Probability,
}
