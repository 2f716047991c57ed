//! Condensation: whole instances go, and the recipe's effects run once with what they add up to.

use super::scene::{Carried, Share};
use super::sequence::Proc;
use super::{Change, Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::calculation::Quantity;
use crate::definitions::{EvaluationTiming, SelectionTiming, SkipOrFail, ZeroApplication};
use crate::error::fail;
use crate::record::{EventKind, SkipReason};
use crate::rules::*;
use crate::state::{ActorId, Attachment, Holder};

impl<'a, O: Observer> Executor<'a, O> {
    /// The instances to take, or why the effect is skipped.
    fn select_instances(
        &self,
        recipe: &Recipe,
        scene: &Scene,
        target: ActorId,
    ) -> Run<Result<Vec<Attachment>, SkipReason>> {
        let holder = match recipe.holder {
            RecipeHolder::Any => None,
            RecipeHolder::Source => Some(Holder::Actor(scene.source)),
            RecipeHolder::Fixed(rule) => Some(self.holder(rule, target)?),
        };
        let at_start = scene
            .carried
            .and_then(|carried| carried.action_start)
            .filter(|_| recipe.selection_timing == SelectionTiming::ActionStart);
        let state = at_start.map_or(&*self.state, |index| &self.work.snapshots[index]);
        let is_selected = |own: &&Attachment| {
            recipe.eligible.binary_search(&own.rule).is_ok()
                && holder.is_none_or(|holder| holder == own.holder)
                && recipe.source.is_none_or(|name| own.source.is_some_and(|source| state[source].name == name))
        };
        let (selected, id): (Vec<_>, _) = (state.attachments.iter().filter(is_selected).copied().collect(), &recipe.id);
        let is_unchanged = |then: &Attachment| {
            let now = self.state.attachment_index(then.id).map(|index| &self.state.attachments[index]);
            now.is_some_and(|now| (now.stacks, now.duration) == (then.stacks, then.duration))
                && self
                    .state
                    .lots
                    .iter()
                    .filter(|lot| lot.attachment == then.id)
                    .eq(state.lots.iter().filter(|lot| lot.attachment == then.id))
        };
        match (selected.len(), selected.iter().all(is_unchanged), recipe.on_empty, recipe.on_conflict) {
            (0, _, SkipOrFail::Skip, _) => Ok(Err(SkipReason::EmptySelection)),
            (0, ..) => fail!(CondensationFailed, "recipe `{id}` found nothing to take"),
            (count, ..) if count > recipe.maximum_instances => {
                fail!(
                    CondensationFailed,
                    "recipe `{id}` found {count} instances, and takes at most {}",
                    recipe.maximum_instances
                )
            }
            (_, true, ..) => Ok(Ok(selected)),
            (.., SkipOrFail::Skip) => Ok(Err(SkipReason::SelectionChanged)),
            _ => fail!(CondensationFailed, "what recipe `{id}` would take has changed since the action began"),
        }
    }

    /// Ends the open step.
    pub(super) fn condense(&mut self, recipe: &'a Recipe, proc: &Proc<'a, '_>, scene: &Scene, target: ActorId) -> Run {
        let selected = match self.select_instances(recipe, scene, target)? {
            Ok(selected) => selected,
            Err(reason) => return self.miss(proc, scene, reason),
        };
        let with_lots = |name: PayloadName| selected.iter().map(|own| (*own, self.lots(own, name))).collect::<Vec<_>>();
        let stored: Vec<_> =
            recipe.aggregates.iter().map(|payload| payload.map(|name| (name, with_lots(name)))).collect();
        let world = (recipe.evaluation_timing == EvaluationTiming::BeforeConsumption).then(|| self.take_snapshot());
        let instances: Vec<u32> = selected.iter().map(|own| own.id).collect();
        let stacks = Magnitude::from(selected.iter().map(|own| i64::from(own.stacks)).sum::<i64>());
        self.emit(|executor| EventKind::StacksCondensed {
            recipe: recipe.id.clone(),
            target: executor.name(target),
            instances: instances.clone(),
            stacks,
        });
        let (raised_from, first_record) = (self.work.reactions.len(), self.work.log.events.len());
        self.lessen_each(&instances, None, scene.source);
        // Consumption has no removal hooks.
        self.work.reactions.truncate(raised_from);

        let carried = Carried { world, ..scene.carried.copied().unwrap_or_default() };
        let count = Quantity { value: stacks, unit: Default::default(), revision: 0, receipts: Default::default() };
        let sums = stored.iter().map(|stored| match stored {
            Some((name, instances)) => self.sum_payload(*name, instances, &Scene { carried: Some(&carried), ..*scene }),
            None => Ok(Share { quantity: count.clone(), account: None }),
        });
        let aggregates = sums.collect::<Run<Vec<_>>>()?;
        let (change, effect) =
            (Change { stack_delta: -stacks, applications: Magnitude::ONE, ..Change::default() }, proc.sequence.effect);
        self.trace_records(first_record);
        self.close_step(proc, None);
        self.remember(effect, scene, target, change);

        let (carried, changes) = (Carried { aggregates: &aggregates, ..carried }, self.changes_made);
        self.run_children(&effect.after, proc, &Scene { carried: Some(&carried), ..*scene }, Some(&change))?;
        if self.changes_made == changes && recipe.on_no_change == ZeroApplication::Fail {
            fail!(CondensationFailed, "the effects of recipe `{}` changed nothing", recipe.id);
        }
        world.into_iter().for_each(|snapshot| self.drop_snapshot(snapshot));
        Ok(())
    }
}
