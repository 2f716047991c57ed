//! Changing a resource or a stat.

use super::Writer;
use crate::Magnitude;
use crate::definitions::{
    Comparison, Consequence, On, ResourceField, ResourceOperation, ThresholdDefinition, ThresholdSource,
};
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::magnitude::PAST_THE_LIMIT;
use crate::query::{Change, Occurrence};
use crate::record::{ChangeReason, EventKind};
use crate::rules::*;
use crate::state::ActorId;

#[derive(Clone, Copy)]
pub(crate) struct PoolEdit {
    pub resource: ResourceId,
    pub field: ResourceField,
    pub operation: ResourceOperation,
    pub amount: Magnitude,
}

impl PoolEdit {
    pub(crate) fn current(resource: ResourceId, operation: ResourceOperation, amount: Magnitude) -> Self {
        Self { resource, field: ResourceField::Current, operation, amount }
    }
}

/// What an edit came to. The amounts are signed.
#[derive(Clone, Copy)]
pub(crate) struct PoolChange {
    pub requested: Magnitude,
    pub applied: Magnitude,
    /// Whether any field of the pool differs.
    pub has_changed: bool,
    /// The pool is now at a threshold that defeats its owner.
    pub is_fatal: bool,
}

impl Resource {
    /// Brings `field` as near to `value` as the bounds allow.
    #[inline(always)]
    fn set(&self, pool: &mut Pool, field: ResourceField, value: Magnitude) {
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
    }

    /// Whether the pool is at a threshold that defeats its owner.
    #[inline(always)]
    pub(crate) fn defeats(&self, pool: &Pool) -> bool {
        let is_safe = !self.can_defeat || (self.is_safe_above_minimum && pool.current > pool.minimum);
        !is_safe && self.first_threshold_defeats(pool)
    }

    #[inline(never)]
    fn first_threshold_defeats(&self, pool: &Pool) -> bool {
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

impl<O: Observer> Writer<'_, O> {
    /// Edits the pool as far as its bounds allow. Its caller deals with a defeat, and then has it
    /// [announced](Self::announce_pool_change).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn edit_pool(
        &mut self,
        actor: ActorId,
        edit: PoolEdit,
        reason: ChangeReason,
    ) -> Result<PoolChange, Fault> {
        let PoolEdit { resource: id, field, operation, amount } = edit;
        let resource = &self.rules.resources[id];
        let Some(pool) = self.state.pool_slot(actor, id) else {
            return Err(self.state.lacks(self.rules, actor, "resource", &resource.label.id));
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
        resource.set(pool, field, wanted);
        let (after, is_fatal) = (*pool, resource.defeats(pool));
        let applied = if after.get(field) == wanted { requested } else { after.get(field) - before.get(field) };
        if O::EVENTS {
            self.tell_of_pool(actor, id, [before, after], reason);
        }
        Ok(PoolChange { requested, applied, has_changed: after != before, is_fatal })
    }

    /// Lets tag rules know of an edit, and triggers too if it `has_changed` the pool.
    #[inline(always)]
    pub(crate) fn announce_pool_change(
        &mut self,
        [source, actor]: [ActorId; 2],
        id: ResourceId,
        has_changed: bool,
        change: Change,
    ) {
        if self.is_awaited(On::ResourceChanged, Some(Topic::Resource(id)), actor) && has_changed {
            let (resource, amount) = (Some(id), change.applied.abs());
            let occurrence = Occurrence { resource, amount, change, ..Occurrence::between(source, actor) };
            self.raise(On::ResourceChanged, actor, &occurrence, &self.rules.resources[id].tags);
        }
        self.follow_pool([source, actor], id);
    }

    #[inline(always)]
    fn follow_pool(&mut self, [source, actor]: [ActorId; 2], id: ResourceId) {
        self.follow_value(actor, source, |value| {
matches!(value, ActorValue::Resource(compared, _) | ActorValue::ResourcePercent(compared) if compared == id)
        });
    }

    /// Counts the actor's tags again, if a tag rule compares the value that has changed.
    #[inline(always)]
    fn follow_value(&mut self, actor: ActorId, source: ActorId, has_changed: impl Fn(ActorValue) -> bool) {
        if self.rules.names.tag_values.iter().any(|(_, value)| has_changed(*value) || !are_passes_on()) {
            self.update_tags(actor, source);
        }
    }

    fn tell_of_pool(&mut self, actor: ActorId, resource: ResourceId, pools: [Pool; 2], reason: ChangeReason) {
        for (field, part) in [
            ("minimum", ResourceField::Minimum),
            ("maximum", ResourceField::Maximum),
            ("current", ResourceField::Current),
        ] {
            let [before, after] = pools.map(|pool| pool.get(part));
            if before != after {
                self.emit(|writer| {
                    let (actor, resource) = (writer.name(actor), writer.rules.names.resources[resource].clone());
                    EventKind::ResourceChanged { actor, resource, field, before, after, reason }
                });
            }
        }
    }

    pub(crate) fn set_stat(&mut self, actor: ActorId, stat: StatId, after: Magnitude) {
        self.telling_of_stat(actor, stat, |state| *state.stat_slot(actor, stat) = Some(after));
    }

    /// Runs `write`, which changes the stat, and tells events and tag rules of that.
    pub(super) fn telling_of_stat(
        &mut self,
        actor: ActorId,
        stat: StatId,
        write: impl FnOnce(&mut crate::state::State),
    ) {
        let before = self.state.stat(actor, stat).unwrap_or_default();
        write(self.state);
        self.tell_of_stat(actor, stat, before);
    }

    /// Raises or lowers the maximum of a pool. The pool gains as much, and loses only what would pass it. That defeats
    /// nobody, so a pool that can keeps a point.
    pub(super) fn shift_maximum(&mut self, [source, actor]: [ActorId; 2], id: ResourceId, amount: Magnitude) {
        let (resource, Some(pool)) = (&self.rules.resources[id], self.state.pool_slot(actor, id)) else { return };
        let before = *pool;
        pool.maximum += amount;
        if amount > 0.0 {
            pool.current += amount.min(pool.maximum - pool.current).max(Magnitude::ZERO);
        } else if !pool.is_open {
            pool.current = pool.current.min(pool.maximum.max(pool.minimum + resource.can_defeat.into()));
        }
        let after = *pool;
        if O::EVENTS {
            self.tell_of_pool(actor, id, [before, after], ChangeReason::Effect);
        }
        self.follow_pool([source, actor], id);
    }

    pub(super) fn tell_of_stat(&mut self, actor: ActorId, stat: StatId, before: Magnitude) {
        let (id, after) = (&self.rules.names.stats[stat], self.state.stat(actor, stat).unwrap_or_default());
        self.emit(|writer| EventKind::StatChanged { actor: writer.name(actor), stat: id.clone(), before, after });
        self.follow_value(actor, actor, |value| matches!(value, ActorValue::Stat(compared) if compared == stat));
    }
}
