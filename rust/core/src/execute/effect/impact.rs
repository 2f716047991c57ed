//! One effect meeting one target. The effect takes only the [steps](Steps) that lowering has found it to need.

use super::{Landed, Proc, Resolved, Rolls};
use crate::Magnitude;
use crate::definitions::{ChanceScope, On, ResourceOperation};
use crate::execute::halt::ExecResult;
use crate::execute::triggers::Verdict;
use crate::execute::turn::Falls;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context, Occurrence, Output, Share};
use crate::record::{EventKind, SkipReason};
use crate::rules::*;
use crate::state::{ActorId, Actors};
use crate::table::Id;

impl<'a, O: Observer> Executor<'a, O> {
    /// The steps that the effect needs against this target, as things stand.
    #[inline(always)]
    pub(crate) fn steps_for(&self, effect: &Effect, target: ActorId) -> Steps {
        let (state, mut steps) = (self.state(), effect.lowered.steps);
        steps.set(Steps::TAG_RULES, state.is_in_reach(effect.lowered.tag_reach));
        steps.set(Steps::INTERCEPT, state.is_hooked_for(effect.lowered.interceptors, target));
        steps
    }

    /// The performer and the target are there.
    #[inline]
    pub(crate) fn run_any_impact(
        &mut self,
        proc: &Proc<'a, '_>,
        context: &Context,
        dropped: &mut Actors,
    ) -> ExecResult {
        let steps = self.steps_for(proc.sequence.effect, context.target.unwrap_or(context.owner));
        self.run_impact(proc, steps, context, dropped)
    }

    /// The steps are compiled twice and no more, since the code of a fight should fit into the processor's cache.
    #[inline(always)]
    pub(crate) fn run_impact(
        &mut self,
        proc: &Proc<'a, '_>,
        steps: Steps,
        context: &Context,
        dropped: &mut Actors,
    ) -> ExecResult {
        match steps.needs(Steps::OF_SEQUENCE.complement()) {
            true => self.take_some_steps(proc, steps, context, dropped),
            false => self.take_no_optional_step(proc, context, dropped),
        }
    }

    #[inline(never)]
    fn take_some_steps(
        &mut self,
        proc: &Proc<'a, '_>,
        steps: Steps,
        context: &Context,
        dropped: &mut Actors,
    ) -> ExecResult {
        self.take_steps(proc, steps, context, dropped)
    }

    #[inline(never)]
    fn take_no_optional_step(&mut self, proc: &Proc<'a, '_>, context: &Context, dropped: &mut Actors) -> ExecResult {
        self.take_steps(proc, Steps::empty(), context, dropped)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_steps(&mut self, proc: &Proc<'a, '_>, steps: Steps, context: &Context, dropped: &mut Actors) -> ExecResult {
        self.open_step(proc, context)?;
        if steps.needs(Steps::QUALIFY)
            && let Some(reason) = self.disqualification(proc, context)?
        {
            return self.run_otherwise(proc, context, reason);
        }
        if steps.needs(Steps::TAG_RULES) && self.is_immune(proc.sequence.effect, context) {
            return self.miss(proc, context, SkipReason::Immune);
        }
        match steps.needs(Steps::ROLL.union(Steps::SHARE).union(Steps::BEFORE)) {
            true => self.prepare_and_land(proc, context, dropped),
            false => self.land(proc, steps, context, None, dropped),
        }
    }

    #[inline(never)]
    fn disqualification(&mut self, proc: &Proc<'a, '_>, context: &Context) -> ExecResult<Option<SkipReason>> {
        let effect = proc.sequence.effect;
        let rolls_last = effect.chance_scope == ChanceScope::PerTarget;
        Ok(if !rolls_last && !self.passes_chance(proc, context)? {
            Some(SkipReason::Chance)
        } else if !effect.passes_tag_gate {
            Some(SkipReason::Tags)
        } else if !self.holds_once_rolled(&effect.condition, context)? {
            Some(SkipReason::Condition)
        } else if rolls_last && !self.passes_chance(proc, context)? {
            Some(SkipReason::Chance)
        } else {
            None
        })
    }

    #[inline(never)]
    fn is_immune(&self, effect: &Effect, context: &Context) -> bool {
        let (rules, state, tags) = (&*self.rules.tag_rules, self.state(), &effect.lowered.event_tags);
        let target = context.target.unwrap_or(context.owner);
        // Each member of a group meets the rules by itself.
        let is_impact = !matches!(effect.mutation, Mutation::Group { .. }) && effect.local().is_none();
        state.timers.get(target.index()).filter(|_| is_impact).is_some_and(|timers| {
            let [attacker, defender] = [context.source, target].map(|party| state.as_tag_subject(self.rules, party));
            rules.check_effect(tags, &attacker, &defender).is_err()
                || rules.check_effect_cooldowns(tags, timers).is_err()
        })
    }

    /// Makes the rolls, takes the share and runs the children that come first. A group runs only its members.
    #[inline(never)]
    fn prepare_and_land(&mut self, proc: &Proc<'a, '_>, context: &Context, dropped: &mut Actors) -> ExecResult {
        let (effect, mut rolls) = (proc.sequence.effect, Rolls::new());
        if matches!(effect.mutation, Mutation::Group { .. }) {
            return self.run_members(proc, context);
        }
        self.roll_inputs(proc, context, &mut rolls)?;
        let context = &Context { rolls: &rolls, ..*context };
        if let Some(local) = effect.local() {
            return self.assign_local(proc, local, context);
        }
        let share = self.share(proc, context)?;
        if share.as_ref().is_some_and(|share| share.quantity.value == 0.0 && !effect.kind.changes_resource()) {
            return self.miss(proc, context, SkipReason::ZeroContribution);
        }
        self.run_children(&effect.before, proc, context, None)?;
        self.check_and_land(proc, context, share.as_ref(), dropped)
    }

    #[inline(never)]
    fn check_and_land(
        &mut self,
        proc: &Proc<'a, '_>,
        context: &Context,
        share: Option<&Share>,
        dropped: &mut Actors,
    ) -> ExecResult {
        // Rules may have run since the steps were worked out, so any of those that the state decides may be due.
        let steps = proc.sequence.effect.lowered.steps | Steps::BEFORE | Steps::TAG_RULES | Steps::INTERCEPT;
        self.land(proc, steps, context, share, dropped)
    }

    /// Ends the open step with no change made.
    #[inline(never)]
    pub(crate) fn miss(&mut self, proc: &Proc<'a, '_>, context: &Context, reason: SkipReason) -> ExecResult {
        let effect = proc.sequence.effect;
        if let (SkipReason::Chance | SkipReason::Cancelled | SkipReason::Immune, Some(target)) =
            (reason, context.target)
        {
            self.writer.emit(|writer| EventKind::ImpactMissed {
                effect: effect.kind.as_str(),
                effect_id: effect.id.clone(),
                source: writer.name(context.source),
                target: writer.name(target),
                reason,
            });
        }
        self.close_step(proc, Some(reason));
        Ok(())
    }

    /// `parent` is what the parent's impact did, for the children that come after it.
    #[inline(never)]
    pub(crate) fn run_children(
        &mut self,
        children: &'a [Effect],
        proc: &Proc<'a, '_>,
        context: &Context,
        parent: Option<&Change>,
    ) -> ExecResult {
        let (mut inner, choice) = (Context { parent, rolls: &[], ..*context }, parent.and_then(|parent| parent.choice));
        let picked = choice.map(|actor| ActorId::from_index(actor as usize));
        let selected = match (&proc.sequence.effect.mutation, parent) {
            (Mutation::Choose(_), Some(_)) if choice.is_none() => return Ok(()),
            (Mutation::Choose(rule), Some(_)) if matches!(rule.subject, ChoiceSubject::Target(_)) => picked.as_slice(),
            (Mutation::Field(change), Some(_)) if matches!(**change, FieldChange::Summon(_)) => match picked {
                Some(_) => picked.as_slice(),
                None => return Ok(()),
            },
            _ if proc.sequence.effect.is_once => proc.sequence.selected,
            _ => context.target.as_slice(),
        };
        for child in children.iter().filter(|child| child.option.is_none() || child.option == choice) {
            self.run_effect(child, &mut inner, selected, Some(proc))?;
        }
        Ok(())
    }

    /// The part of an impact after the children that come first. A step is open.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn land(
        &mut self,
        proc: &Proc<'a, '_>,
        steps: Steps,
        context: &Context,
        share: Option<&Share>,
        dropped: &mut Actors,
    ) -> ExecResult {
        let (effect, target) = (proc.sequence.effect, context.target.unwrap_or(context.owner));
        let mut resolved = Resolved::new(effect);
        let mut is_intercepted = false;
        // An interceptor that lets the effect pass may have changed what it rests on, so the checks then run again.
        loop {
            // A hop of overflow comes after the impact before it, which may have felled the performer too.
            let checks = steps.needs(Steps::BEFORE.union(Steps::CONTINUE)) || is_intercepted;
            if checks && self.has_performer_fallen(context) {
                return self.miss(proc, context, SkipReason::RepeatStopped);
            }
            if checks && !self.is_present(effect, target) {
                return self.land_elsewhere(proc, context, share, dropped);
            }
            if steps.needs(Steps::CONDENSE)
                && let Mutation::Condense(recipe) = &effect.mutation
            {
                return self.condense(recipe, proc, context, target);
            }
            if !self.resolve(effect, steps, context, share, &mut resolved)? {
                return self.miss(proc, context, SkipReason::ZeroContribution);
            }
            if is_intercepted || !steps.needs(Steps::INTERCEPT) {
                break;
            }
            is_intercepted = true;
            match self.intercept_impact(effect, [context.source, target], &resolved)? {
                Verdict::Untouched => break,
                Verdict::Passed => resolved.reset(effect),
                Verdict::Cancelled(_) => return self.miss(proc, context, SkipReason::Cancelled),
            }
        }
        if steps.needs(Steps::INTERCEPT)
            && self.state().is_hooked(Hooks::AMOUNT)
            && !self.intercept_amount(effect, context, &mut resolved)?
        {
            return self.miss(proc, context, SkipReason::Cancelled);
        }
        let first_reaction = self.writer.reactions().len();
        let change = self.make_change(proc, steps, context, &mut resolved)?;
        if proc.is_group {
            return Ok(());
        }
        if steps.needs(Steps::AFTER) {
            self.run_children(&effect.after, proc, context, Some(&change))?;
        }
        if !self.frame.is_holding {
            self.react(first_reaction)?;
        }
        if steps.needs(Steps::CONTINUE) {
            self.continue_from(proc, context, (&change, &resolved), share)
        } else {
            Ok(())
        }
    }

    /// Applies the impact, ends its step and queues the reactions to it. Its group, if it has one, runs what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make_change(
        &mut self,
        proc: &Proc<'a, '_>,
        steps: Steps,
        context: &Context,
        resolved: &mut Resolved<'a>,
    ) -> ExecResult<Change> {
        let (effect, target) = (proc.sequence.effect, context.target.unwrap_or(context.owner));
        let (first_reaction, first_fall) = (self.writer.reactions().len(), self.work.falls.len());
        if O::EVENTS {
            self.announce(proc, context, resolved);
        }
        let first_record = self.writer.space.recorder.length().events;
        if steps.needs(Steps::TAG_RULES) {
            self.writer.displace(&effect.lowered.event_tags, target, context.source);
        }
        let falls = if proc.is_group || self.frame.is_holding { Falls::WithGroup } else { Falls::AtOnce };
        let change = Change { applications: Magnitude::ONE, ..self.apply(effect, context, resolved, falls)? };
        self.trace_records(first_record);
        self.close_step(proc, None);
        if steps.needs(Steps::OUTPUT) {
            self.remember(effect, context, target, change);
        }
        self.conclude(effect, [context.source, target], &resolved.values, change);
        if proc.is_group {
            let (reactions, falls) = (first_reaction..self.writer.reactions().len(), first_fall..self.work.falls.len());
            self.work.landed.push(Landed { target, target_index: context.target_index, change, reactions, falls });
        }
        Ok(change)
    }

    /// A new target takes the impact with its rolls and share; the children that come first do not run again.
    #[cold]
    fn land_elsewhere(
        &mut self,
        proc: &Proc<'a, '_>,
        context: &Context,
        share: Option<&Share>,
        dropped: &mut Actors,
    ) -> ExecResult {
        let hit = |executor: &mut Self, proc: &Proc<'a, '_>, context: &Context, dropped: &mut Actors| {
            executor.open_step(proc, context)?;
            executor.check_and_land(proc, context, share, dropped)
        };
        self.lose_target(proc, context, dropped, hit).map(drop)
    }

    #[inline(never)]
    fn announce(&mut self, proc: &Proc<'a, '_>, context: &Context, resolved: &mut Resolved) {
        let (effect, rules) = (proc.sequence.effect, self.rules);
        self.note_forecast(proc, context, resolved);
        let successes = context.rolls.iter().filter(|rolled| rolled.thrown.roll.success);
        self.writer.emit(|writer| EventKind::Impact {
            effect: effect.kind.as_str(),
            effect_id: effect.id.clone(),
            source: writer.name(context.source),
            target: writer.name(context.target.unwrap_or(context.owner)),
            hit: proc.index,
            amount: effect.headline(rules, &resolved.values),
            account: resolved.account.take(),
            rolls: successes.map(|rolled| rules.names.rolls[rolled.name].clone()).collect(),
            metadata: effect.metadata.clone(),
        });
    }

    /// Counts an impact that has applied, and queues the reactions to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn conclude(&mut self, effect: &'a Effect, parties: [ActorId; 2], values: &Values, change: Change) {
        self.frame.changes_made +=
            u32::from(change.applied != 0.0 || change.stack_delta != 0.0 || !effect.mutation.is_measured());
        if self.frame.has_fresh_own_status && effect.kind.changes_resource() {
            self.writer.count_use(effect, parties[0]);
        }
        for (party, event) in [On::ImpactDealt, On::ImpactReceived].into_iter().enumerate() {
            if self.state().is_hooked_for(effect.lowered.listeners[party], parties[party]) {
                let occurrence = self.occurrence(effect, parties, values, Some(&change));
                self.writer.raise(event, parties[party], &occurrence, &effect.lowered.event_tags);
            }
        }
    }

    /// Keeps the change for the formulas that name the effect's `outputId`.
    #[inline(never)]
    pub(crate) fn remember(&mut self, effect: &Effect, context: &Context, target: ActorId, last: Change) {
        let Some(id) = effect.output else { return };
        let (outputs, first) = (&mut self.work.memory.outputs, context.first_output as usize);
        let earlier = outputs[first..].iter().position(|output| (output.id, output.target) == (id, target));
        let total = earlier.map_or(last, |position| outputs.remove(first + position).total.plus(last));
        outputs.push(Output { id, target, last, total });
    }

    /// Without a `change`, the impact is only about to happen.
    #[inline]
    pub(super) fn occurrence(
        &self,
        effect: &Effect,
        [source, target]: [ActorId; 2],
        values: &Values,
        change: Option<&Change>,
    ) -> Occurrence {
        let requested = match effect.mutation {
            Mutation::Resource { operation: ResourceOperation::Add, .. } => values.amount,
            Mutation::Resource { operation: ResourceOperation::Subtract, .. } => -values.amount,
            _ => Magnitude::ZERO,
        };
        let topic = effect.mutation.topic();
        Occurrence {
            amount: effect.headline(self.rules, values).unwrap_or_default(),
            change: change.copied().unwrap_or(Change { requested, ..Change::default() }),
            resource: if let Some(Topic::Resource(resource)) = topic { Some(resource) } else { None },
            status: if let Some(Topic::Status(status)) = topic { Some(status) } else { None },
            ..Occurrence::between(source, target)
        }
    }
}
