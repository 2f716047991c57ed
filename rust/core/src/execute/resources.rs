//! The one door through which a resource changes.

use smallvec::SmallVec;

use super::calculate::Worked;
use super::defeat::Fall;
use super::occurrence::Occurrence;
use super::{Change, Executor, Observer, Run};
use crate::Magnitude;
use crate::definitions::*;
use crate::error::fail;
use crate::magnitude::PAST_THE_LIMIT;
use crate::record::{ChangeReason, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Life};

#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub resource: ResourceId,
    pub field: ResourceField,
    pub operation: ResourceOperation,
    pub amount: Magnitude,
}

impl Edit {
    pub(super) fn current(resource: ResourceId, operation: ResourceOperation, amount: Magnitude) -> Self {
        Self { resource, field: ResourceField::Current, operation, amount }
    }
}

impl Settlement {
    /// What it takes of its resource for a contribution, of which a capacity may have used less than was offered.
    #[inline(always)]
    pub(super) fn edit(&self, resource: ResourceId, offered: Magnitude, effective: Magnitude) -> Edit {
        let amount = if self.use_effective_value { effective } else { offered } * self.scale + self.offset;
        Edit { resource, field: self.field, operation: self.operation.unwrap_or(ResourceOperation::Subtract), amount }
    }
}

impl Resource {
    /// The pool with `field` as near to `value` as the bounds allow.
    #[inline(always)]
    fn with(&self, mut pool: Pool, field: ResourceField, value: Magnitude) -> Pool {
        match field {
            ResourceField::Current => pool.current = value,
            ResourceField::Minimum => pool.minimum = value.min(pool.maximum),
            ResourceField::Maximum => (pool.maximum, pool.is_open) = (value.max(pool.minimum), false),
        }
        if !self.can_be_negative {
            pool.current = pool.current.max(pool.minimum);
        }
        if !self.can_exceed_max && !pool.is_open {
            pool.current = pool.current.min(pool.maximum);
        }
        pool
    }

    #[inline]
    pub(super) fn defeats(&self, pool: &Pool) -> bool {
        let is_met = |policy: &&ThresholdDefinition| {
            let threshold = match policy.threshold_source {
                ThresholdSource::Minimum => pool.minimum,
                ThresholdSource::Maximum => pool.maximum,
                ThresholdSource::Constant => policy.threshold_value.unwrap_or(Magnitude::ZERO),
            };
            let (is_below, is_equal) = (pool.current < threshold, (pool.current - threshold).abs() <= policy.tolerance);
            match policy.comparison {
                Comparison::LessThan => is_below && !is_equal,
                Comparison::LessThanOrEqual => is_below || is_equal,
                Comparison::Equal => is_equal,
                Comparison::NotEqual => !is_equal,
                Comparison::GreaterThanOrEqual => !is_below || is_equal,
                Comparison::GreaterThan => !is_below && !is_equal,
            }
        };
        self.thresholds.iter().find(is_met).is_some_and(|policy| policy.consequence == Consequence::DefeatOwner)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    // Without optimisation, inlining it would make the frames of a long chain too large.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn change_resource(
        &mut self,
        actor: ActorId,
        edit: Edit,
        reason: ChangeReason,
        source: ActorId,
    ) -> Run<Change> {
        let Edit { resource: id, field, operation, amount } = edit;
        let resource = &self.rules.resources[id];
        let Some(pool) = self.state.pool_slot(actor, id) else {
            return Err(self.reader().lacks(actor, "resource", &resource.label.id).into());
        };
        let before = *pool;
        let (wanted, requested) = match operation {
            ResourceOperation::Add => (before.get(field) + amount, amount),
            ResourceOperation::Subtract => (before.get(field) - amount, -amount),
            ResourceOperation::Set => (amount, amount - before.get(field)),
        };
        if !wanted.is_finite() || !requested.is_finite() {
            fail!(CalculationFailed, "`{}` would overflow, going {PAST_THE_LIMIT}", resource.label.id);
        }
        let after = resource.with(before, field, wanted);
        *pool = after;
        let applied = if after.get(field) == wanted { requested } else { after.get(field) - before.get(field) };
        let mut change = Change { requested, applied, ..Change::default() };
        let is_safe = !resource.can_defeat || (resource.is_safe_above_minimum && after.current > after.minimum);
        if O::EVENTS || !is_safe || self.is_awaited(On::ResourceChanged) {
            change.defeats = Magnitude::from(self.follow_change(
                (actor, id),
                [before, after],
                [requested, applied],
                reason,
                source,
            )?);
        }
        self.follow_value(actor, source);
        Ok(change)
    }

    /// Tells of a change, and returns whether it defeated the owner.
    #[inline(never)]
    fn follow_change(
        &mut self,
        (actor, id): (ActorId, ResourceId),
        [before, after]: [Pool; 2],
        [requested, applied]: [Magnitude; 2],
        reason: ChangeReason,
        source: ActorId,
    ) -> Run<bool> {
        let (resource, mut change) = (&self.rules.resources[id], Change { requested, applied, ..Change::default() });
        if O::EVENTS {
            self.report_pool(actor, id, [before, after], reason);
        }
        if resource.defeats(&after) && self.state[actor].life == Life::Alive {
            change.defeats = self.begin_fall(Fall { actor, resource: id, source, change })?.into();
        }
        if after != before && self.is_awaited(On::ResourceChanged) {
            let occurrence =
                Occurrence { resource: Some(id), amount: applied.abs(), change, ..Occurrence::between(source, actor) };
            self.raise(On::ResourceChanged, actor, &occurrence, &resource.tags);
        }
        Ok(change.defeats > 0.0)
    }

    fn report_pool(&mut self, actor: ActorId, resource: ResourceId, pools: [Pool; 2], reason: ChangeReason) {
        for (field, own) in [
            ("minimum", ResourceField::Minimum),
            ("maximum", ResourceField::Maximum),
            ("current", ResourceField::Current),
        ] {
            let [before, after] = pools.map(|pool| pool.get(own));
            if before != after {
                self.emit(|executor| {
                    let (actor, resource) = (executor.name(actor), executor.rules.names.resources[resource].clone());
                    EventKind::ResourceChanged { actor, resource, field, before, after, reason }
                });
            }
        }
    }

    /// Spends what the bindings of an executed calculation contributed, by priority descending, then binding id.
    #[inline]
    pub(super) fn settle(&mut self, worked: &Worked<'a>, source: ActorId) -> Run {
        let mut due = SmallVec::<[(&Influence, ActorId, Edit); 4]>::new();
        for contribution in &worked.contributions {
            let (influence, actor) = (contribution.origin.influence, contribution.origin.actor);
            let Some((resource, settlement)) = influence.settlement() else { continue };
            let edit @ Edit { amount, .. } = settlement.edit(resource, contribution.value, contribution.effective);
            if amount < 0.0 {
                fail!(CalculationFailed, "binding `{}` would settle a negative amount, {amount}", influence.id);
            } else if amount > 0.0 {
                due.push((influence, actor, edit));
            }
        }
        if due.len() > 1 {
            due.sort_unstable_by_key(|(influence, ..)| influence.order());
        }
        due.iter().try_for_each(|(_, actor, edit)| {
            self.change_resource(*actor, *edit, ChangeReason::Settlement, source).map(drop)
        })
    }
}
