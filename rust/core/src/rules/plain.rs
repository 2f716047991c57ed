//! What the compiler can tell of a rule that uses none of the optional features, so that the executor can skip their
//! bookkeeping. Each of these follows from a rule's shape alone, and never changes what the rule does.

use super::{
    Action, Aim, BoundValue, Calculation, Cost, Effect, FlowId, Influence, InfluenceValue, Mutation, Repeat,
    ResourceId, TargetChoice, Targeting,
};
use crate::Magnitude;
use crate::calculation::{Conversion, Operation, Rounding};
use crate::definitions::{ExecutionScope, InfluenceScope, InsertionStrategy, Missing, Settlement, TargetSide};

/// One way to pay, at most one literal cost, at most one target, and no condition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlainTerms {
    pub cost: Option<(ResourceId, Magnitude)>,
    pub target: Option<TargetChoice>,
    /// It takes no target, or [`TargetChoice::ONE_ENEMY`].
    pub has_usual_aim: bool,
}

impl TargetChoice {
    pub(crate) const ONE_ENEMY: Self = Self { minimum: 1, maximum: 1, side: TargetSide::Enemies, allows_self: false };
}

impl Action {
    /// To be called once the rest of it is complete.
    pub(crate) fn note_plainness(&mut self) {
        self.plain_terms = self.find_plain_terms();
    }

    fn find_plain_terms(&self) -> Option<PlainTerms> {
        let [option] = &self.cost_options[..] else { return None };
        let cost = match &option.costs[..] {
            [] => None,
            [Cost { resource, amount, is_all: false, allows_overdraft: false }] if amount.formula.is_none() => {
                Some((*resource, amount.flat))
            }
            _ => return None,
        };
        let target = match self.targeting {
            Targeting::Chosen(choice @ TargetChoice { minimum: 1, maximum: 1, .. }) => Some(choice),
            Targeting::Chosen(_) => return None,
            Targeting::None | Targeting::Automatic(_) => None,
        };
        (option.zone_payments.is_empty() && self.conditions.is_empty() && self.query.is_none()).then_some(PlainTerms {
            cost,
            target,
            has_usual_aim: target.is_none_or(|own| own == TargetChoice::ONE_ENEMY),
        })
    }
}

/// How much of an effect's machinery has nothing to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) enum Plainness {
    #[default]
    None,
    /// Each impact surely applies, with no roll, budget, child, output or overflow.
    Impact,
    /// Likewise, and it is one impact on the owner or on the selected target.
    Whole,
}

impl Effect {
    pub(crate) fn find_plainness(&self) -> Plainness {
        let has_plain_change = match (&self.mutation, &self.numbers[..]) {
            (Mutation::Resource { .. }, [number]) => {
                number.input.is_none() && number.budget.is_none() && number.calculation.plan.is_some()
            }
            (Mutation::Attach { .. }, []) => self.count_formula.is_none(),
            _ => false,
        };
        let is_sure = self.chance >= 1.0 && self.passes_tag_gate && self.condition.is_none() && self.rolls.is_empty();
        let is_alone =
            self.before.is_empty() && self.after.is_empty() && self.output.is_none() && self.continuation.is_none();
        let is_single = matches!((self.aim, &self.repeat), (Aim::Owner | Aim::Selected, Repeat::Fixed(1)))
            && self.execution_scope == ExecutionScope::EveryInvocation;
        match (has_plain_change && is_sure && is_alone, is_single) {
            (false, _) => Plainness::None,
            (true, false) => Plainness::Impact,
            (true, true) => Plainness::Whole,
        }
    }
}

/// Where something comes in a calculation: by bucket, then by priority descending, then order key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn(u64);

impl Turn {
    #[inline]
    pub(crate) fn of(bucket: usize, influence: &Influence) -> Self {
        let lateness = i32::MAX.wrapping_sub(influence.priority).cast_unsigned();
        Self((bucket as u64) << 34 | u64::from(lateness) << 1 | u64::from(influence.has_order_key))
    }

    fn after_all(bucket: usize) -> Self {
        Self((bucket as u64) << 34 | 1 << 33)
    }

    #[inline]
    pub(crate) fn bucket(self) -> usize {
        (self.0 >> 34) as usize
    }
}

/// What a calculation does whatever the statuses, in order. Empty buckets are left out.
pub(crate) type Plan = std::sync::Arc<[(Turn, PlanStep)]>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum PlanStep {
    Constant(Operation, Magnitude),
    Bound {
        operation: Operation,
        scope: InfluenceScope,
        to: BoundValue,
        scale: Magnitude,
        offset: Magnitude,
        missing: Missing,
        settlement: Option<Settlement>,
    },
    Finish(Conversion),
}

impl Calculation {
    /// None if it has a formula, a `Set` bucket, an influence of the mode, or several settlements.
    pub(crate) fn find_plan(&self) -> Option<Plan> {
        let buckets = self.pipeline.math.buckets.iter().enumerate().filter(|(_, own)| self.stages.contains(own.stage));
        let mut fixed: smallvec::SmallVec<[_; 8]> = self.fixed.iter().collect();
        fixed.sort_by_key(|(_, own)| (own.order(), &*own.source.id));
        let mut plan = Vec::with_capacity(fixed.len() + 1);
        for (index, bucket) in buckets {
            let operation = Some(bucket.operation).filter(|own| !matches!(own, Operation::Set | Operation::Formula))?;
            for (_, influence) in fixed.iter().filter(|(own, _)| *own == index) {
                let step = match influence.value {
                    _ if !influence.has_order_key => return None,
                    InfluenceValue::Formula(_) => return None,
                    InfluenceValue::Literal { value, .. } => PlanStep::Constant(operation, value),
                    InfluenceValue::Bound {
                        scale: Magnitude::ZERO,
                        offset,
                        missing: Missing::Zero,
                        settlement: None,
                        ..
                    } => PlanStep::Constant(operation, offset),
                    InfluenceValue::Bound { to, scale, offset, missing, settlement } => {
                        PlanStep::Bound { operation, scope: influence.scope, to, scale, offset, missing, settlement }
                    }
                };
                plan.push((Turn::of(index, influence), step));
            }
            let finish =
                if self.rounds { bucket.finish } else { Conversion { rounding: Rounding::None, ..bucket.finish } };
            plan.extend((!bucket.is_inert).then_some((Turn::after_all(index), PlanStep::Finish(finish))));
        }
        (fixed.iter().filter(|(_, own)| own.settlement().is_some()).count() <= 1).then(|| plan.into())
    }
}

/// A move between two of the player's own piles whose contents it can see, with no question, roll or formula per card.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlainMove {
    /// The index of the pile. None looks for an explicit card where cards are played from.
    pub from: Option<usize>,
    pub to: usize,
    pub room: usize,
    pub insertion: InsertionStrategy,
    pub is_source_hidden: bool,
    /// Cards that come in a hidden order give it away here.
    pub shows_arrivals: bool,
    /// It only moves cards, and the step takes what is there first and then tries again.
    pub fallback: Option<FlowId>,
}
