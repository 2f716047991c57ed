//! Condensation: whole instances go, and the recipe's effects run once with what they add up to.

use crate::Magnitude;
use crate::calculation::Quantity;
use crate::definitions::{EvaluationTiming, SelectionTiming, SkipOrFail, ZeroApplication};
use crate::error::fail;
use crate::execute::effect::Proc;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Carried, Change, Context, Share};
use crate::record::{EventKind, SkipReason};
use crate::rules::*;
use crate::state::{ActorId, Attachment, Holder};

impl<'a, O: Observer> Executor<'a, O> {
    /// The instances to take, or why the effect is skipped.
    #[inline(never)]
    fn select_instances(
        &self,
        recipe: &Recipe,
        context: &Context,
        target: ActorId,
    ) -> ExecResult<Result<Vec<Attachment>, SkipReason>> {
        let holder = match recipe.holder {
            RecipeHolder::Any => None,
            RecipeHolder::Source => Some(Holder::Actor(context.source)),
            RecipeHolder::Fixed(rule) => Some(self.holder(rule, target)?),
        };
        let at_start = context.action_start.filter(|_| recipe.selection_timing == SelectionTiming::ActionStart);
        let state = at_start.map_or(self.state(), |index| &self.work.snapshots[index as usize]);
        let is_selected = |held: &&Attachment| {
            recipe.eligible.binary_search(&held.rule).is_ok()
                && holder.is_none_or(|holder| holder == held.holder)
                && recipe.source.is_none_or(|name| held.source.is_some_and(|source| state[source].name == name))
        };
        let (selected, id): (Vec<_>, _) = (state.attachments.iter().filter(is_selected).copied().collect(), &recipe.id);
        let is_unchanged = |then: &Attachment| {
            let now = self.state().attachment_index(then.id).map(|index| &self.state().attachments[index]);
            now.is_some_and(|now| (now.stacks, now.duration) == (then.stacks, then.duration))
                && self
                    .state()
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
    #[inline(never)]
    pub(crate) fn condense(
        &mut self,
        recipe: &'a Recipe,
        proc: &Proc<'a, '_>,
        context: &Context,
        target: ActorId,
    ) -> ExecResult {
        let selected = match self.select_instances(recipe, context, target)? {
            Ok(selected) => selected,
            Err(reason) => return self.miss(proc, context, reason),
        };
        let with_lots =
            |name: PayloadName| selected.iter().map(|held| (*held, self.lots(held, name))).collect::<Vec<_>>();
        let stored: Vec<_> =
            recipe.aggregates.iter().map(|payload| payload.map(|name| (name, with_lots(name)))).collect();
        let world = (recipe.evaluation_timing == EvaluationTiming::BeforeConsumption).then(|| self.take_snapshot());
        let instances: Vec<u32> = selected.iter().map(|held| held.id).collect();
        let stacks = Magnitude::from(selected.iter().map(|held| i64::from(held.stacks)).sum::<i64>());
        self.writer.emit(|writer| EventKind::StacksCondensed {
            recipe: recipe.id.clone(),
            target: writer.name(target),
            instances: instances.clone(),
            stacks,
        });
        let (first_reaction, first_record) =
            (self.writer.reactions().len(), self.writer.space.recorder.length().events);
        self.writer.lessen_each(&instances, None, context.source);
        // Consumption has no removal hooks.
        self.writer.reactions_mut().truncate(first_reaction);

        let carried = Carried { world, ..context.carried.copied().unwrap_or_default() };
        let count = Quantity { value: stacks, unit: Default::default(), revision: 0, receipts: Default::default() };
        let sums = stored.iter().map(|stored| match stored {
            Some((name, instances)) => {
                self.sum_payload(*name, instances, &Context { carried: Some(&carried), ..*context })
            }
            None => Ok(Share { quantity: count.clone(), account: None }),
        });
        let aggregates = sums.collect::<ExecResult<Vec<_>>>()?;
        let (change, effect) =
            (Change { stack_delta: -stacks, applications: Magnitude::ONE, ..Change::default() }, proc.sequence.effect);
        self.trace_records(first_record);
        self.close_step(proc, None);
        self.remember(effect, context, target, change);

        let (carried, changes) = (Carried { aggregates: &aggregates, ..carried }, self.frame.changes_made);
        self.run_children(&effect.after, proc, &Context { carried: Some(&carried), ..*context }, Some(&change))?;
        if self.frame.changes_made == changes && recipe.on_no_change == ZeroApplication::Fail {
            fail!(CondensationFailed, "the effects of recipe `{}` changed nothing", recipe.id);
        }
        self.drop_snapshot(world);
        Ok(())
    }
}
