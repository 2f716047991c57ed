//! One invocation of an effect: its repeats, their targets, and what happens when one is lost.

use crate::definitions::LossPolicy;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::record::SkipReason;
use crate::rules::*;
use crate::state::{ActorId, Actors};

pub(crate) struct Sequence<'a, 's> {
    pub id: u32,
    pub effect: &'a Effect,
    pub count: u32,
    pub selected: &'s [ActorId],
    /// The snapshot of the state in which it began, if a child needs that.
    pub entry: Option<usize>,
    pub parent: Option<&'s Proc<'a, 's>>,
    /// Set where the effect stands for a hop of overflow.
    pub hop: Option<Hop<'a, 's>>,
}

/// The continuation that an impact is a hop of, and the targets before this one.
#[derive(Clone, Copy)]
pub(crate) struct Hop<'a, 's> {
    pub rule: &'a Continuation,
    pub visited: &'s [ActorId],
}

/// One repeat.
pub(crate) struct Proc<'a, 's> {
    pub id: u32,
    pub index: u32,
    pub sequence: &'s Sequence<'a, 's>,
    /// It has several targets, and lands on all of them before anything follows.
    pub is_group: bool,
}

impl<'a, 's> Proc<'a, 's> {
    #[inline]
    pub(crate) fn new(id: u32, index: u32, sequence: &'s Sequence<'a, 's>) -> Self {
        Self { id, index, sequence, is_group: false }
    }

    /// The proc as its children and the trace know it. All the effects of a recipe share the recipe's.
    pub(crate) fn shared_id(&self) -> u32 {
        let recipe =
            self.sequence.parent.filter(|parent| matches!(parent.sequence.effect.mutation, Mutation::Condense(_)));
        recipe.map_or(self.id, |recipe| recipe.id)
    }

    /// The parent's proc; a root effect is its own.
    pub(crate) fn outer_id(&self) -> u32 {
        self.sequence.parent.map_or(self.id, Proc::shared_id)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs the root effects of a card, an action or a trigger. What they remember lasts until they are over.
    #[inline(always)]
    pub(crate) fn run_effects(
        &mut self,
        effects: &'a [Effect],
        context: &mut Context,
        selected: &[ActorId],
    ) -> ExecResult {
        let memory = &self.work.memory;
        let (memos, outputs, cards) = (memory.memos.len(), memory.outputs.len(), memory.cards.len());
        (context.first_memo, context.first_output, context.first_card) = (memos as u32, outputs as u32, cards as u32);
        let details = memory.roll_details.len();
        context.action_start =
            effects.iter().any(|effect| effect.needs_action_start).then(|| self.take_snapshot() as u32);
        for effect in effects {
            self.run_effect(effect, context, selected, None)?;
        }
        self.drop_snapshot(context.action_start.map(|index| index as usize));
        let memory = &mut self.work.memory;
        memory.memos.truncate(memos);
        memory.outputs.truncate(outputs);
        memory.cards.truncate(cards);
        memory.roll_details.truncate(details);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn run_effect(
        &mut self,
        effect: &'a Effect,
        context: &mut Context,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> ExecResult {
        self.nested(|executor| executor.run_invocation(effect, context, selected, parent))
            .map_err(|halt| halt.at(&effect.place))
    }

    /// The steps are compiled twice, so that an effect that needs none of them pays for none.
    fn run_invocation(
        &mut self,
        effect: &'a Effect,
        context: &mut Context,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> ExecResult {
        let target = Self::sole_target(effect, context, selected)
            .filter(|target| self.is_present(effect, *target) && !self.has_performer_fallen(context));
        match target.is_none_or(|target| self.steps_for(effect, target).needs(Steps::all())) {
            true => match &effect.for_each {
                Some(rule) => self.run_loop((effect, rule), context, selected, parent),
                None => self.run_any_sequence(effect, context, selected, parent),
            },
            false => self.run_sequence(effect, Steps::empty(), context, selected, parent),
        }
    }

    #[inline(never)]
    pub(super) fn run_any_sequence(
        &mut self,
        effect: &'a Effect,
        context: &mut Context,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> ExecResult {
        let source = context.source;
        context.source = selected.first().copied().filter(|_| effect.is_from_target).unwrap_or(source);
        self.run_sequence(effect, effect.lowered.steps | Steps::TARGET, context, selected, parent)?;
        context.source = source;
        Ok(())
    }

    /// The one actor that an effect is aimed at, where it takes no search to tell.
    #[inline(always)]
    fn sole_target(effect: &Effect, context: &Context, selected: &[ActorId]) -> Option<ActorId> {
        match (effect.aim, selected) {
            _ if effect.query.is_some() => None,
            _ if effect.is_once => Some(selected.first().copied().unwrap_or(context.owner)),
            (Aim::Owner, _) => Some(context.owner),
            (Aim::Selected, &[only]) => Some(only),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn repeat_count(&mut self, effect: &Effect, context: &Context, selected: &[ActorId]) -> ExecResult<u32> {
        match &effect.repeat {
            Repeat::Fixed(count) => Ok(*count),
            Repeat::Computed(formula) => self.computed_repeats(formula, context, selected),
        }
    }

    #[inline(never)]
    fn computed_repeats(&mut self, formula: &Formula, context: &Context, selected: &[ActorId]) -> ExecResult<u32> {
        let context = &context.aimed(selected.first().copied());
        self.draw_for(Some(formula), context)?;
        let count = self.reader().count(formula, context)?;
        if count > MAX_REPEAT {
            fail!(LimitExceeded, "the effect would repeat {count} times, and the most is {MAX_REPEAT}");
        }
        Ok(count)
    }

    /// It changes the context for each impact, and leaves it as the effect's siblings expect it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_sequence(
        &mut self,
        effect: &'a Effect,
        steps: Steps,
        context: &mut Context,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> ExecResult {
        let mut sequence =
            Sequence { id: self.frame.next_serial(), effect, count: 0, selected, entry: None, parent, hop: None };
        if steps.needs(Steps::RESERVE) && !self.reserve(effect, parent.map(Proc::shared_id), context) {
            let is_recipe = matches!(effect.mutation, Mutation::Condense(_));
            let reason = if is_recipe { SkipReason::AlreadyAttempted } else { SkipReason::ScopeAlreadyAttempted };
            return self.skip_sequence(&sequence, context, reason);
        }
        if steps.needs(Steps::TARGET)
            && selected.is_empty()
            && effect.aim == Aim::Selected
            && !context.has_found_nobody
            && !effect.is_once
        {
            fail!(InvalidTarget, "the effect needs a target, and none was selected");
        }
        sequence.count = if steps.needs(Steps::REPEAT) { self.repeat_count(effect, context, selected)? } else { 1 };
        if sequence.count == 0 {
            return self.skip_sequence(&sequence, context, SkipReason::ZeroContribution);
        }
        let has_budgets = steps.needs(Steps::SHARE.union(Steps::BEFORE).union(Steps::AFTER));
        sequence.entry = (has_budgets && effect.lends_entry_state).then(|| self.take_snapshot());
        let inherited = (context.selected, context.repeat_index, context.target_index);
        (context.selected, context.has_own_piles) = (selected.first().copied(), effect.has_own_piles);
        let mut dropped = Actors::new();
        for index in 0..sequence.count {
            let proc = Proc::new(self.frame.next_serial(), index, &sequence);
            if !self.run_proc(proc, steps, context, &mut dropped)? {
                break;
            }
        }
        (context.selected, context.repeat_index, context.target_index) = inherited;
        self.drop_snapshot(sequence.entry);
        if has_budgets {
            self.work.budgets.retain(|budget| budget.sequence != sequence.id);
        }
        Ok(())
    }

    #[cold]
    fn skip_sequence(&mut self, sequence: &Sequence<'a, '_>, context: &Context, reason: SkipReason) -> ExecResult {
        let context = Context { target: None, repeat_index: 0, target_index: 0, ..*context };
        self.skip_step(&Proc::new(sequence.id, 0, sequence), &context, reason)
    }

    #[inline]
    pub(crate) fn has_performer_fallen(&self, context: &Context) -> bool {
        context.is_performed && !self.state().is_alive(context.owner)
    }

    /// Returns whether the sequence goes on. `dropped` are the lost targets that `StopRepeat` has let go.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_proc(
        &mut self,
        proc: Proc<'a, '_>,
        steps: Steps,
        context: &mut Context,
        dropped: &mut Actors,
    ) -> ExecResult<bool> {
        let Sequence { effect, selected, .. } = *proc.sequence;
        let sole_target = Self::sole_target(effect, context, selected);
        (context.target, context.repeat_index, context.target_index) = (sole_target, proc.index, 0);
        match steps.needs(Steps::TARGET) {
            true => self.run_on_each_target(proc, context, dropped),
            false => self.run_impact(&proc, steps, context, dropped).map(|()| true),
        }
    }

    #[inline]
    fn find_targets(
        &mut self,
        sequence: &Sequence,
        sole_target: Option<ActorId>,
        context: &Context,
    ) -> ExecResult<Actors> {
        match (sole_target, &sequence.effect.query, sequence.effect.aim) {
            (Some(only), ..) => Ok(smallvec::smallvec![only]),
            (None, Some(query), _) => self.query_actors(query, &context.aimed(context.selected)),
            (None, None, Aim::Selected) => Ok(Actors::from_slice(sequence.selected)),
            (None, None, aim) => self.select(aim, context),
        }
    }

    /// The context's target is the sole one, if there is such.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_on_each_target(
        &mut self,
        mut proc: Proc<'a, '_>,
        context: &mut Context,
        dropped: &mut Actors,
    ) -> ExecResult<bool> {
        let (effect, sole_target) = (proc.sequence.effect, context.target.take());
        if self.has_performer_fallen(context) {
            return self.skip_step(&proc, context, SkipReason::RepeatStopped).map(|()| false);
        }
        let targets = self.find_targets(proc.sequence, sole_target, context)?;
        proc.is_group =
            (targets.len() > 1 || effect.retarget.is_some_and(Aim::is_group)) && effect.continuation.is_none();
        let (proc, first_landed) = (&proc, self.work.landed.len());
        let (mut has_hit, mut has_stopped) = (false, false);
        if targets.is_empty() {
            has_hit = self.find_no_target(proc, context, dropped)?;
        }
        for (&target, index) in targets.iter().zip(0..) {
            (context.target, context.target_index) = (Some(target), index);
            if index > 0 && self.has_performer_fallen(context) {
                self.skip_step(proc, context, SkipReason::RepeatStopped)?;
                has_stopped = true;
                break;
            } else if self.is_present(effect, target) {
                has_hit = true;
                self.run_any_impact(proc, context, dropped)?;
            } else if !dropped.contains(&target) {
                has_hit |= self.find_no_target(proc, context, dropped)?;
            }
        }
        if proc.is_group {
            self.finish_group(proc, context, first_landed)?;
        }
        Ok(!has_stopped && (has_hit || effect.on_loss == LossPolicy::Skip))
    }

    /// Takes the step of an impact whose target is missing or has fallen. Returns whether another took its place.
    #[cold]
    fn find_no_target(&mut self, proc: &Proc<'a, '_>, context: &Context, dropped: &mut Actors) -> ExecResult<bool> {
        self.open_step(proc, context)?;
        self.lose_target(proc, context, dropped, Self::run_any_impact)
    }

    #[inline]
    pub(crate) fn is_present(&self, effect: &Effect, target: ActorId) -> bool {
        effect.outlasts_target || self.state().is_alive(target)
    }

    /// Ends the open step by the effect's loss policy. If that finds another target, `hit` takes the same slot there.
    #[cold]
    pub(crate) fn lose_target(
        &mut self,
        proc: &Proc<'a, '_>,
        context: &Context,
        dropped: &mut Actors,
        mut hit: impl FnMut(&mut Self, &Proc<'a, '_>, &Context, &mut Actors) -> ExecResult,
    ) -> ExecResult<bool> {
        let effect = proc.sequence.effect;
        let reason = match (effect.on_loss, context.target) {
            (LossPolicy::Fail, Some(target)) => {
                fail!(TargetLost, "the target `{}` is already defeated", self.writer.name(target))
            }
            (LossPolicy::Fail, None) => fail!(TargetLost, "nobody is left to target"),
            (LossPolicy::StopRepeat, target) => {
                dropped.extend(target);
                SkipReason::RepeatStopped
            }
            (LossPolicy::Skip | LossPolicy::Retarget, _) => SkipReason::TargetDefeated,
        };
        self.close_step(proc, Some(reason));
        let Some(aim) = effect.retarget else { return Ok(false) };
        let others = self.select(aim, context)?;
        for &other in &others {
            if self.state().is_alive(other) && !self.has_performer_fallen(context) {
                self.nested(|executor| hit(executor, proc, &context.aimed(Some(other)), dropped))?;
            }
        }
        Ok(!others.is_empty())
    }
}
