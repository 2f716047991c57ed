//! One invocation of an effect: its repeats, their targets, and what happens when one is lost.

use super::{Executor, Observer, Run, Scene};
use crate::definitions::LossPolicy;
use crate::error::fail;
use crate::record::SkipReason;
use crate::rules::*;
use crate::state::{ActorId, Actors};

pub(super) struct Sequence<'a, 's> {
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
pub(super) struct Hop<'a, 's> {
    pub rule: &'a Continuation,
    pub visited: &'s [ActorId],
}

/// One repeat.
pub(super) struct Proc<'a, 's> {
    pub id: u32,
    pub index: u32,
    pub sequence: &'s Sequence<'a, 's>,
    /// It has several targets, and lands on all of them before anything follows.
    pub is_group: bool,
}

impl<'a, 's> Proc<'a, 's> {
    #[inline]
    pub(super) fn new(id: u32, index: u32, sequence: &'s Sequence<'a, 's>) -> Self {
        Self { id, index, sequence, is_group: false }
    }

    /// The proc as its children and the trace know it. All the effects of a recipe share the recipe's.
    pub(super) fn shared_id(&self) -> u32 {
        let recipe = self.sequence.parent.filter(|own| matches!(own.sequence.effect.mutation, Mutation::Condense(_)));
        recipe.map_or(self.id, |recipe| recipe.id)
    }

    /// The parent's proc; a root effect is its own.
    pub(super) fn outer_id(&self) -> u32 {
        self.sequence.parent.map_or(self.id, Proc::shared_id)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs the root effects of a card, an action or a trigger.
    #[inline(always)]
    pub(super) fn run_effects(&mut self, mut effects: &'a [Effect], scene: &Scene, selected: &[ActorId]) -> Run {
        // Plain effects leave nothing for later ones to read, so the action's memory can begin after them.
        while let [first, later @ ..] = effects
            && later.iter().all(|effect| !effect.needs_action_start)
            && self.run_plain_effect(first, scene, selected)?
        {
            effects = later;
        }
        if effects.is_empty() { Ok(()) } else { self.run_remembering(effects, scene, selected) }
    }

    fn run_remembering(&mut self, effects: &'a [Effect], scene: &Scene, selected: &[ActorId]) -> Run {
        let memory = &self.work.memory;
        let (memos, outputs, details) = (memory.memos.len(), memory.outputs.len(), memory.roll_details.len());
        let cards = memory.cards.len();
        let action_start = effects.iter().any(|effect| effect.needs_action_start).then(|| self.take_snapshot());
        let carried = action_start.map(|_| super::scene::Carried { action_start, ..Default::default() });
        let scene = Scene {
            first_memo: memos as u32,
            first_output: outputs as u32,
            first_card: cards as u32,
            carried: carried.as_ref(),
            ..*scene
        };
        for effect in effects {
            self.run_effect(effect, &scene, selected, None)?;
        }
        action_start.into_iter().for_each(|snapshot| self.drop_snapshot(snapshot));
        let memory = &mut self.work.memory;
        memory.memos.truncate(memos);
        memory.outputs.truncate(outputs);
        memory.cards.truncate(cards);
        memory.roll_details.truncate(details);
        Ok(())
    }

    pub(super) fn run_effect(
        &mut self,
        effect: &'a Effect,
        scene: &Scene,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> Run {
        self.nested(|executor| executor.run_sequence(effect, scene, selected, parent))
            .map_err(|stop| stop.at(&effect.place))
    }

    pub(super) fn repeat_count(&self, effect: &Effect, scene: &Scene, selected: &[ActorId]) -> Run<u32> {
        let count = match &effect.repeat {
            Repeat::Fixed(count) => return Ok(*count),
            Repeat::Computed(formula) => self.reader().count(formula, &scene.aimed(selected.first().copied()))?,
        };
        if count > MAX_REPEAT {
            fail!(LimitExceeded, "the effect would repeat {count} times, and the most is {MAX_REPEAT}");
        }
        Ok(count)
    }

    #[inline]
    fn run_sequence(
        &mut self,
        effect: &'a Effect,
        scene: &Scene,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> Run {
        let mut sequence = Sequence { id: self.serial(), effect, count: 0, selected, entry: None, parent, hop: None };
        let unstarted = |executor: &mut Self, sequence: &Sequence<'a, '_>, reason| {
            let scene = Scene { target: None, repeat_index: 0, target_index: 0, ..*scene };
            executor.skip_step(&Proc::new(sequence.id, 0, sequence), &scene, reason)
        };
        if !self.reserve(effect, parent.map(Proc::shared_id), scene) {
            let is_recipe = matches!(effect.mutation, Mutation::Condense(_));
            return unstarted(
                self,
                &sequence,
                if is_recipe { SkipReason::AlreadyAttempted } else { SkipReason::ScopeAlreadyAttempted },
            );
        }
        if effect.aim == Aim::Selected && selected.is_empty() && !scene.has_found_nobody && !effect.is_once {
            fail!(InvalidTarget, "the effect needs a target, and none was selected");
        }
        sequence.count = self.repeat_count(effect, scene, selected)?;
        if sequence.count == 0 {
            return unstarted(self, &sequence, SkipReason::ZeroContribution);
        }
        sequence.entry = effect.lends_entry_state.then(|| self.take_snapshot());
        let mut dropped = Actors::new();
        for index in 0..sequence.count {
            let proc = Proc::new(self.serial(), index, &sequence);
            if !self.run_proc(&proc, scene, &mut dropped)? {
                break;
            }
        }
        if let Some(entry) = sequence.entry {
            self.drop_snapshot(entry);
        }
        if !self.work.budgets.is_empty() {
            self.work.budgets.retain(|budget| budget.sequence != sequence.id);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn has_performer_fallen(&self, scene: &Scene) -> bool {
        scene.is_performed && !self.state.is_alive(scene.owner)
    }

    /// Returns whether the sequence goes on. `dropped` are the lost targets that `StopRepeat` has let go.
    #[inline]
    fn run_proc(&mut self, proc: &Proc<'a, '_>, scene: &Scene, dropped: &mut Actors) -> Run<bool> {
        let Sequence { effect, selected, .. } = *proc.sequence;
        let mut scene = Scene {
            target: None,
            selected: selected.first().copied(),
            repeat_index: proc.index,
            target_index: 0,
            ..*scene
        };
        if self.has_performer_fallen(&scene) {
            return self.skip_step(proc, &scene, SkipReason::RepeatStopped).map(|()| false);
        }
        let targets = match &effect.query {
            None if effect.is_once => Actors::from_slice(&[selected.first().copied().unwrap_or(scene.owner)]),
            None => self.select(effect.aim, &scene, selected)?,
            Some(query) => self.query_actors(query, &scene.aimed(selected.first().copied()))?,
        };
        let is_group =
            effect.continuation.is_none() && (targets.len() > 1 || effect.retarget.is_some_and(Aim::is_group));
        let (proc, first_landed) = (&Proc { is_group, ..*proc }, self.work.landed.len());
        let (mut has_hit, mut has_stopped) = (false, false);
        if targets.is_empty() {
            self.open_step(proc, &scene)?;
            has_hit = self.lose_target(proc, &scene, dropped, Self::run_impact)?;
        }
        for (index, &target) in targets.iter().enumerate() {
            (scene.target, scene.target_index) = (Some(target), index as u32);
            if index > 0 && self.has_performer_fallen(&scene) {
                self.skip_step(proc, &scene, SkipReason::RepeatStopped)?;
                has_stopped = true;
                break;
            } else if self.is_present(effect, target) {
                has_hit = true;
                if O::EVENTS
                    || is_group
                    || effect.plainness == Plainness::None
                    || !self.run_plain_impact(effect, &scene, target)?
                {
                    self.run_impact(proc, &scene, dropped)?;
                }
            } else if !dropped.contains(&target) {
                self.open_step(proc, &scene)?;
                has_hit |= self.lose_target(proc, &scene, dropped, Self::run_impact)?;
            }
        }
        if is_group {
            self.finish_group(proc, &scene, first_landed)?;
        }
        Ok(!has_stopped && (has_hit || effect.on_loss == LossPolicy::Skip))
    }

    #[inline]
    pub(super) fn is_present(&self, effect: &Effect, target: ActorId) -> bool {
        effect.outlasts_target || self.state.is_alive(target)
    }

    /// Ends the open step by the effect's loss policy. If that finds another target, `hit` takes the same slot there.
    #[cold]
    pub(super) fn lose_target(
        &mut self,
        proc: &Proc<'a, '_>,
        scene: &Scene,
        dropped: &mut Actors,
        mut hit: impl FnMut(&mut Self, &Proc<'a, '_>, &Scene, &mut Actors) -> Run,
    ) -> Run<bool> {
        let effect = proc.sequence.effect;
        let reason = match (effect.on_loss, scene.target) {
            (LossPolicy::Fail, Some(target)) => {
                fail!(TargetLost, "the target `{}` is already defeated", self.name(target))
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
        let others = self.select(aim, scene, &[])?;
        for &other in &others {
            if self.state.is_alive(other) && !self.has_performer_fallen(scene) {
                self.nested(|executor| hit(executor, proc, &scene.aimed(Some(other)), dropped))?;
            }
        }
        Ok(!others.is_empty())
    }
}
