//! Gathers the influences that actors offer, and runs a pipeline on them.

use smallvec::SmallVec;

use super::{Reader, Scene};
use crate::Magnitude;
use crate::calculation::{BucketRun, Contexts, Contribution, Operation, Quantity};
use crate::definitions::{InfluenceScope, Missing};
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::rules::*;
use crate::state::ActorId;
use crate::table::Id;

/// Where a contribution came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer<'r> {
    pub influence: &'r Influence,
    pub actor: ActorId,
    /// Breaks the last tie in order: the attachment's instance, or 0.
    pub instance: u32,
}

/// A pipeline's run, from which settlements, accounts and traces are all derived.
#[derive(Debug, Default)]
pub(super) struct Worked<'r> {
    pub base: Magnitude,
    pub unconverted: Magnitude,
    pub contributions: SmallVec<[Contribution<Offer<'r>>; 8]>,
    /// Filled only on request.
    pub runs: SmallVec<[BucketRun; 8]>,
}

impl Calculation {
    #[inline]
    pub(super) fn convert(&self, unconverted: Magnitude) -> Result<Magnitude, Fault> {
        self.conversion.map_or(Ok(unconverted), |conversion| conversion.apply(unconverted))
    }
}

impl<'r> Reader<'r, '_> {
    pub(super) fn contexts(&self, scene: &Scene) -> Contexts {
        let context = |actor: ActorId| actor.index() as u32;
        Contexts {
            revision: self.rules.short_revision(),
            actor: Some(context(scene.source)),
            target: scene.target.map(context),
        }
    }

    /// The result of `calculation`, with its receipts.
    pub(super) fn quantity(
        &self,
        calculation: &Calculation,
        value: Magnitude,
        input: Option<&Quantity>,
        scene: &Scene,
    ) -> Quantity {
        calculation.pipeline.math.quantity(value, input, calculation.stages, self.contexts(scene))
    }

    /// The input's value, if it may go through the calculation. A count of stacks has passed no stage, and always may.
    pub(super) fn admit(
        &self,
        calculation: &Calculation,
        input: &super::scene::Share,
        scene: &Scene,
    ) -> Result<Magnitude, Fault> {
        if !input.quantity.receipts.is_empty() {
            calculation.pipeline.math.admit(&input.quantity, calculation.stages, self.contexts(scene))?;
        }
        Ok(input.quantity.value)
    }

    /// Runs `worked.base` through the pipeline.
    #[inline]
    pub(super) fn calculate(
        &self,
        calculation: &'r Calculation,
        scene: &Scene,
        keeps_runs: bool,
        worked: &mut Worked<'r>,
    ) -> Result<(), Fault> {
        let Worked { base, unconverted, contributions, runs } = worked;
        contributions.clear();
        runs.clear();
        self.gather(calculation, scene, |contribution| contributions.push(contribution))?;
        if contributions.len() > 1 {
            // Stable, so that one source's unnamed influences keep their written order.
            contributions.sort_by(|a, b| {
                let order = |own: &Contribution<Offer<'r>>| {
                    let Offer { influence, instance, .. } = own.origin;
                    (influence.order(), &*influence.source.id, instance)
                };
                a.bucket.cmp(&b.bucket).then_with(|| order(a).cmp(&order(b)))
            });
        }
        let evaluate = |formula: &Formula, bucket: &_| self.evaluate_in_bucket(formula, scene, bucket);
        let record = |run| {
            if keeps_runs {
                runs.push(run);
            }
        };
        *unconverted = calculation.pipeline.math.run(*base, calculation.pass(), contributions, evaluate, record)?;
        Ok(())
    }

    /// What a calculation would have come to if no capacity had absorbed anything.
    pub(super) fn unabsorbed(
        &self,
        calculation: &Calculation,
        scene: &Scene,
        worked: &Worked,
    ) -> Result<Magnitude, Fault> {
        let (pipeline, mut contributions) = (&calculation.pipeline.math, worked.contributions.clone());
        contributions.retain(|own| pipeline.buckets[own.bucket].operation != Operation::ConsumeCapacity);
        let evaluate = |formula: &Formula, bucket: &_| self.evaluate_in_bucket(formula, scene, bucket);
        calculation.convert(pipeline.run(worked.base, calculation.pass(), &mut contributions, evaluate, drop)?)
    }

    #[inline]
    fn gather(
        &self,
        calculation: &'r Calculation,
        scene: &Scene,
        mut add: impl FnMut(Contribution<Offer<'r>>),
    ) -> Result<(), Fault> {
        let pipeline = &*calculation.pipeline;
        let party = |influence: &Influence| match influence.scope {
            InfluenceScope::Actor => Some(scene.source),
            InfluenceScope::Target => scene.target,
        };
        for (bucket, influence) in calculation.fixed.iter() {
            let Some(actor) = party(influence) else {
                if let InfluenceValue::Bound { .. } = influence.value {
                    fail!(CalculationFailed, "binding `{}` needs a target, and there is none", influence.id);
                }
                continue;
            };
            if let Some(value) = self.offered(influence, actor, 1, || Scene { owner: actor, ..*scene })? {
                add(Contribution::new(*bucket, influence.priority, value, Offer { influence, actor, instance: 0 }));
            }
        }
        for attachment in &self.state.attachments {
            for influence in &self.rules.attachments[attachment.rule].influences {
                let Some(actor) = party(influence).filter(|actor| self.state.covers(attachment.holder, *actor)) else {
                    continue;
                };
                if influence.channel != pipeline.channel || !influence.filter.passes(&calculation.tags) {
                    continue;
                }
                let Some(bucket) = pipeline.bucket(influence.bucket) else {
                    let (source, bucket) = (&influence.source.id, &self.rules.names.buckets[influence.bucket]);
                    fail!(
                        CalculationFailed,
                        "`{source}` influences bucket `{bucket}`, which pipeline `{}` lacks",
                        pipeline.math.name
                    );
                };
                if calculation.stages.contains(pipeline.math.buckets[bucket].stage)
                    && let Some(value) =
                        self.offered(influence, actor, attachment.stacks, || scene.within(attachment, actor))?
                {
                    add(Contribution::new(
                        bucket,
                        influence.priority,
                        value,
                        Offer { influence, actor, instance: attachment.id },
                    ));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn bound_value(&self, actor: ActorId, to: BoundValue) -> Option<Magnitude> {
        match to {
            BoundValue::Resource(resource, field) => self.state.pool(actor, resource).map(|pool| pool.get(field)),
            BoundValue::Stat(stat) => self.state.stat(actor, stat),
        }
    }

    #[inline]
    fn offered<'x>(
        &self,
        influence: &Influence,
        actor: ActorId,
        stacks: i32,
        scene: impl FnOnce() -> Scene<'x>,
    ) -> Result<Option<Magnitude>, Fault> {
        let value = match influence.value {
            InfluenceValue::Literal { value, per_stack } => {
                value * if per_stack { Magnitude::from(stacks) } else { Magnitude::ONE }
            }
            InfluenceValue::Formula(ref formula) => self.evaluate(formula, &scene())?,
            InfluenceValue::Bound { to, scale, offset, missing, .. } => {
                let noun = if let BoundValue::Stat(_) = to { "stat" } else { "resource" };
                match (self.bound_value(actor, to), missing) {
                    (Some(raw), _) => raw * scale + offset,
                    (None, Missing::Zero) => offset,
                    (None, Missing::Ignore) => return Ok(None),
                    (None, Missing::Error) => return Err(self.lacks(actor, noun, &influence.source.id)),
                }
            }
        };
        if !value.is_finite() {
            fail!(CalculationFailed, "the influence of `{}` is {PAST_THE_LIMIT}", influence.source.id);
        }
        Ok(Some(value))
    }
}
