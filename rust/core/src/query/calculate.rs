//! Gathers the influences that are in play, and runs a pipeline on them.

use smallvec::SmallVec;

use super::{Context, Reader, Share};
use crate::calculation::{BucketRun, Contribution, Operation, Parties, Quantity};
use crate::definitions::Missing;
use crate::error::{Fault, fail, fault};
use crate::magnitude::PAST_THE_LIMIT;
use crate::rules::*;
use crate::state::{ActorId, Attachment};
use crate::table::Id;
use crate::{ErrorCode, Magnitude};

/// Where a contribution came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contributor<'r> {
    pub influence: &'r Influence,
    pub actor: ActorId,
    rank: u32,
}

type Contributions<'r> = SmallVec<[Contribution<Contributor<'r>>; 16]>;

/// How much of a calculation's working is kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// The contributions.
    Result,
    /// Also each bucket that may have changed the number, for its account.
    Account,
    /// Every bucket, for a trace or for checkpoints.
    Full,
}

/// The working of one calculation, from which settlements, accounts and traces are all derived.
#[derive(Debug)]
pub(crate) struct Working<'r> {
    pub base: Magnitude,
    pub unconverted: Magnitude,
    pub contributions: Contributions<'r>,
    pub runs: SmallVec<[BucketRun; 8]>,
}

impl Working<'_> {
    #[inline(always)]
    pub(crate) fn new(base: Magnitude) -> Self {
        Self { base, unconverted: base, contributions: SmallVec::new(), runs: SmallVec::new() }
    }
}

impl Calculation {
    #[inline]
    pub(crate) fn convert(&self, unconverted: Magnitude) -> Result<Magnitude, Fault> {
        self.conversion.as_ref().map_or(Ok(unconverted), |conversion| conversion.apply(unconverted))
    }
}

impl<'r> Reader<'r, '_> {
    fn parties(&self, context: &Context) -> Parties {
        let number = |actor: ActorId| actor.index() as u32;
        let (actor, target) = (Some(number(context.source)), context.target.map(number));
        Parties { revision: self.rules.short_revision(), actor, target }
    }

    /// The result of `calculation`, with its receipts.
    pub(crate) fn quantity(
        &self,
        calculation: &Calculation,
        value: Magnitude,
        input: Option<&Quantity>,
        context: &Context,
    ) -> Quantity {
        calculation.pipeline.math.quantity(value, input, calculation.stages, self.parties(context))
    }

    /// The input's value, if it may go through the calculation. A count of stacks has passed no stage, and always may.
    pub(crate) fn admit(
        &self,
        calculation: &Calculation,
        input: &Share,
        context: &Context,
    ) -> Result<Magnitude, Fault> {
        if !input.quantity.receipts.is_empty() {
            calculation.pipeline.math.admit(&input.quantity, calculation.stages, self.parties(context))?;
        }
        Ok(input.quantity.value)
    }

    /// Takes a new working through the pipeline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn calculate(
        &self,
        calculation: &'r Calculation,
        context: &Context,
        detail: Detail,
        working: &mut Working<'r>,
    ) -> Result<(), Fault> {
        let (Working { base, unconverted, contributions, runs }, plan) = (working, calculation.plan(self.rules));
        let pass = calculation.pass(plan, detail == Detail::Full);
        self.gather(calculation, plan, context, pass.busy_buckets.is_some(), contributions)?;
        let contributions = &mut contributions[..];
        if !contributions.is_sorted_by_key(|contribution| contribution.origin.rank) {
            // Stable, so that equals stay oldest instance first, and one source's unnamed influences in written order.
            contributions.sort_by_key(|contribution| contribution.origin.rank);
        }
        let evaluate = |formula: &Formula, bucket: &_| self.evaluate_in_bucket(formula, context, bucket);
        let record = |run| {
            if detail != Detail::Result {
                runs.push(run);
            }
        };
        *unconverted = calculation.pipeline.math.run(*base, pass, contributions, evaluate, record)?;
        Ok(())
    }

    /// What a calculation would have come to if no capacity had absorbed anything.
    pub(crate) fn unabsorbed(
        &self,
        calculation: &Calculation,
        context: &Context,
        working: &Working,
    ) -> Result<Magnitude, Fault> {
        let (pipeline, mut kept) = (&calculation.pipeline.math, working.contributions.clone());
        kept.retain(|contribution| pipeline.buckets[contribution.bucket].operation != Operation::ConsumeCapacity);
        let evaluate = |formula: &Formula, bucket: &_| self.evaluate_in_bucket(formula, context, bucket);
        let pass = calculation.pass(calculation.plan(self.rules), false);
        calculation.convert(pipeline.run(working.base, pass, &mut kept, evaluate, drop)?)
    }

    #[inline(always)]
    fn gather(
        &self,
        calculation: &Calculation,
        plan: &'r Plan,
        context: &Context,
        skips_idle: bool,
        found: &mut Contributions<'r>,
    ) -> Result<(), Fault> {
        let party = |planned: &Planned| if planned.is_of_target { context.target } else { Some(context.source) };
        for attachment in &self.state.attachments {
            for planned in plan.influences_of(attachment.rule) {
                if let Some(actor) = party(planned)
                    && self.state.covers(attachment.holder, actor)
                {
                    self.offer(calculation, planned, (actor, Some(attachment)), context, found)?;
                }
            }
        }
        for planned in &plan.fixed {
            let is_zero =
                |actor, (resource, field)| self.state.pool(actor, resource).is_some_and(|pool| pool.get(field) == 0.0);
            match party(planned) {
                Some(actor) if skips_idle && planned.idle_while_zero.is_some_and(|pool| is_zero(actor, pool)) => {}
                Some(actor) => self.offer(calculation, planned, (actor, None), context, found)?,
                None if matches!(planned.influence.value, InfluenceValue::Bound { .. }) => {
                    fail!(CalculationFailed, "binding `{}` needs a target, and there is none", planned.influence.id)
                }
                None => {}
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn influence_formula(
        &self,
        formula: &Formula,
        (actor, attachment): (ActorId, Option<&Attachment>),
        context: &Context,
    ) -> Result<Magnitude, Fault> {
        let owned = Context { owner: actor, ..*context };
        self.evaluate(formula, &attachment.map_or(owned, |held| owned.within(held, actor)))
    }

    #[cold]
    fn lacks_bucket(&self, calculation: &Calculation, influence: &Influence) -> Fault {
        let (source, bucket) = (&influence.source.id, &self.rules.names.buckets[influence.bucket]);
        let pipeline = &calculation.pipeline.math.name;
        let message = format_args!("`{source}` influences bucket `{bucket}`, which pipeline `{pipeline}` lacks");
        fault(ErrorCode::CalculationFailed, message)
    }

    /// Adds what an influence contributes, unless it is bound to something that the actor lacks and then stays out.
    #[inline(always)]
    fn offer(
        &self,
        calculation: &Calculation,
        planned: &'r Planned,
        (actor, attachment): (ActorId, Option<&Attachment>),
        context: &Context,
        found: &mut Contributions<'r>,
    ) -> Result<(), Fault> {
        let (influence, rank) = (&*planned.influence, planned.rank);
        let Some(bucket) = planned.bucket else { return Err(self.lacks_bucket(calculation, influence)) };
        let strength = |value| match attachment {
            Some(held) => self.rule((RuleKey::Influence(held.rule), actor), value, Some(&calculation.tags)),
            None => Ok(value),
        };
        let value = match influence.value {
            InfluenceValue::Literal { value, per_stack } => {
                strength(value)? * attachment.filter(|_| per_stack).map_or(Magnitude::ONE, |held| held.stacks.into())
            }
            InfluenceValue::Formula(ref formula) => {
                strength(self.influence_formula(formula, (actor, attachment), context)?)?
            }
            InfluenceValue::Bound { to, scale, offset, missing, .. } => {
                let (raw, noun) = match to {
                    BoundValue::Resource(id, field) => {
                        (self.state.pool(actor, id).map(|pool| pool.get(field)), "resource")
                    }
                    BoundValue::Stat(stat) => (self.state.stat(actor, stat), "stat"),
                };
                match (raw, missing) {
                    (Some(raw), _) => raw * scale + offset,
                    (None, Missing::Zero) => offset,
                    (None, Missing::Ignore) => return Ok(()),
                    (None, Missing::Error) => {
                        return Err(self.state.lacks(self.rules, actor, noun, &influence.source.id));
                    }
                }
            }
        };
        if !value.is_finite() {
            fail!(CalculationFailed, "the influence of `{}` is {PAST_THE_LIMIT}", influence.source.id);
        }
        found.push(Contribution::new(bucket, influence.priority, value, Contributor { influence, actor, rank }));
        Ok(())
    }
}
