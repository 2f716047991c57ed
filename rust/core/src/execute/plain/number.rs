//! Running a calculation from its plan, with no record of how the number came about.

use crate::Magnitude;
use crate::calculation::Operation;
use crate::definitions::{InfluenceScope, Missing};
use crate::execute::resources::Edit;
use crate::execute::{Reader, Scene};
use crate::rules::*;
use crate::state::ActorId;

/// The influences of attachments that the short way has room for.
const MAX_OFFERS: usize = 8;

/// An influence of an attachment, with its place in the order.
#[derive(Clone, Copy, Default)]
struct Offer {
    turn: Turn,
    rank: u32,
    value: Magnitude,
}

/// A number on its way through the buckets.
struct Running {
    value: Magnitude,
    bucket: usize,
    /// The value as that bucket began.
    input: Magnitude,
}

impl Running {
    /// Returns the effective contribution; none where the long way would fail, or would look at the sign.
    #[inline(always)]
    fn apply(&mut self, turn: Turn, operation: Operation, offered: Magnitude) -> Option<Magnitude> {
        if turn.bucket() != self.bucket {
            (self.bucket, self.input) = (turn.bucket(), self.value);
        }
        let effective;
        (self.value, effective) = operation.apply(self.value, self.input, offered)?;
        (self.value.is_finite() && offered.is_finite() && self.value >= 0.0).then_some(effective)
    }
}

impl Reader<'_, '_> {
    /// The unconverted result, and what is to be settled; none where only the long way can tell.
    #[inline(always)]
    pub(super) fn calculate_plainly(
        &self,
        calculation: &Calculation,
        base: Magnitude,
        (source, target): (ActorId, ActorId),
        scene: &Scene,
    ) -> Option<(Magnitude, Option<(ActorId, Edit)>)> {
        let party = |scope| if scope == InfluenceScope::Actor { source } else { target };
        let (pipeline, mut offers, mut count) = (&*calculation.pipeline, [Offer::default(); MAX_OFFERS], 0);
        for attachment in &self.state.attachments {
            for influence in &self.rules.attachments[attachment.rule].influences {
                let actor = party(influence.scope);
                if !self.state.covers(attachment.holder, actor)
                    || influence.channel != pipeline.channel
                    || !influence.filter.passes(&calculation.tags)
                {
                    continue;
                }
                let bucket = pipeline.bucket(influence.bucket)?;
                if !calculation.stages.contains(pipeline.math.buckets[bucket].stage) {
                    continue;
                }
                let value = match &influence.value {
                    &InfluenceValue::Literal { value, per_stack: true } => value * Magnitude::from(attachment.stacks),
                    &InfluenceValue::Literal { value, per_stack: false } => value,
                    InfluenceValue::Formula(formula) => {
                        self.evaluate(formula, &scene.aimed(Some(target)).within(attachment, actor)).ok()?
                    }
                    InfluenceValue::Bound { .. } => return None,
                };
                let (offer, mut place) =
                    (Offer { turn: Turn::of(bucket, influence), rank: influence.rank, value }, count);
                while place > 0 && (offers[place - 1].turn, offers[place - 1].rank) > (offer.turn, offer.rank) {
                    *offers.get_mut(place)? = offers[place - 1];
                    place -= 1;
                }
                (*offers.get_mut(place)?, count) = (offer, count + 1);
            }
        }
        let (mut running, mut settled) = (Running { value: base, bucket: usize::MAX, input: base }, None);
        let (mut offers, mut steps) = (&offers[..count], calculation.plan.as_deref()?.iter());
        loop {
            let step = steps.next();
            while let [offer, later @ ..] = offers
                && step.is_none_or(|(turn, _)| offer.turn < *turn)
            {
                running.apply(offer.turn, pipeline.math.buckets[offer.turn.bucket()].operation, offer.value)?;
                offers = later;
            }
            match step {
                None => return Some((running.value, settled)),
                Some((_, PlanStep::Finish(finish))) => {
                    running.value = Some(finish.shape(running.value)).filter(|value| *value >= 0.0)?
                }
                Some(&(turn, PlanStep::Constant(operation, value))) => drop(running.apply(turn, operation, value)?),
                Some(&(turn, PlanStep::Bound { operation, scope, to, scale, offset, missing, ref settlement })) => {
                    let actor = party(scope);
                    let value = match (self.bound_value(actor, to), missing) {
                        (Some(raw), _) => raw * scale + offset,
                        (None, Missing::Zero) => offset,
                        (None, Missing::Ignore) => continue,
                        (None, Missing::Error) => return None,
                    };
                    let effective = running.apply(turn, operation, value)?;
                    if let (Some(own), BoundValue::Resource(resource, _)) = (settlement, to) {
                        let edit = own.edit(resource, value, effective);
                        settled = (edit.amount != 0.0).then_some((actor, edit));
                    }
                }
            }
        }
    }
}
