//! One effect meeting one target: eligibility, numbers, the change itself, children and reactions.

use super::group::Landed;
use super::memory::Output;
use super::numbers::Resolved;
use super::occurrence::Occurrence;
use super::reaction::Verdict;
use super::rolls::Rolls;
use super::scene::Share;
use super::sequence::Proc;
use super::{Change, Executor, Observer, Run, Scene};
use crate::Magnitude;
use crate::definitions::{ChanceScope, On, ResourceOperation};
use crate::record::{ChangeReason, EventKind, SkipReason};
use crate::rules::*;
use crate::state::{ActorId, Actors};
use crate::table::Id;

impl<'a, O: Observer> Executor<'a, O> {
    pub(super) fn run_impact(&mut self, proc: &Proc<'a, '_>, scene: &Scene, dropped: &mut Actors) -> Run {
        let effect = proc.sequence.effect;
        self.open_step(proc, scene)?;
        if let Some(reason) = self.ineligibility(proc, scene)? {
            return self.miss(proc, scene, reason);
        }
        // Only a hop of overflow has rolls already, and it keeps those that it does not make again.
        let mut rolls = Rolls::new();
        for kept in scene.rolls.iter().filter(|kept| effect.rolls.iter().all(|own| own.name != kept.name)) {
            rolls.push(*kept);
        }
        if !effect.rolls.is_empty() {
            self.roll_inputs(proc, &Scene { rolls: &[], ..*scene }, &mut rolls)?;
        }
        let scene = &Scene { rolls: &rolls, ..*scene };
        let share = self.share(proc, scene)?;
        if share.as_ref().is_some_and(|share| share.quantity.value == 0.0 && !effect.kind.changes_resource()) {
            return self.miss(proc, scene, SkipReason::ZeroContribution);
        }
        if !effect.before.is_empty() {
            self.run_children(&effect.before, proc, scene, None)?;
        }
        self.land(proc, scene, share.as_ref(), dropped)
    }

    #[inline]
    fn ineligibility(&mut self, proc: &Proc<'a, '_>, scene: &Scene) -> Run<Option<SkipReason>> {
        let effect = proc.sequence.effect;
        let rolls_last = effect.chance_scope == ChanceScope::PerTarget;
        Ok(if !rolls_last && !self.passes_chance(proc, scene)? {
            Some(SkipReason::Chance)
        } else if !effect.passes_tag_gate {
            Some(SkipReason::Tags)
        } else if !self.reader().holds(&effect.condition, scene)? {
            Some(SkipReason::Condition)
        } else if rolls_last && !self.passes_chance(proc, scene)? {
            Some(SkipReason::Chance)
        } else if self.is_immune(effect, scene) {
            Some(SkipReason::Immune)
        } else {
            None
        })
    }

    pub(super) fn miss(&mut self, proc: &Proc<'a, '_>, scene: &Scene, reason: SkipReason) -> Run {
        let effect = proc.sequence.effect;
        if let (SkipReason::Chance | SkipReason::Cancelled | SkipReason::Immune, Some(target)) = (reason, scene.target)
        {
            self.emit(|executor| EventKind::ImpactMissed {
                effect: effect.kind.as_str(),
                effect_id: effect.id.clone(),
                source: executor.name(scene.source),
                target: executor.name(target),
                reason,
            });
        }
        self.close_step(proc, Some(reason));
        Ok(())
    }

    pub(super) fn run_children(
        &mut self,
        children: &'a [Effect],
        proc: &Proc<'a, '_>,
        scene: &Scene,
        parent: Option<&Change>,
    ) -> Run {
        let (inner, choice) = (Scene { parent, rolls: &[], ..*scene }, parent.and_then(|parent| parent.choice));
        let picked = choice.map(|own| ActorId::from_index(own as usize));
        let selected = match (&proc.sequence.effect.mutation, parent) {
            (Mutation::Choose(_), Some(_)) if choice.is_none() => return Ok(()),
            (Mutation::Choose(rule), Some(_)) if matches!(rule.subject, ChoiceSubject::Target(_)) => picked.as_slice(),
            (Mutation::Field(change), Some(_)) if matches!(**change, FieldChange::Summon(_)) => match picked {
                Some(_) => picked.as_slice(),
                None => return Ok(()),
            },
            _ if proc.sequence.effect.is_once => proc.sequence.selected,
            _ => scene.target.as_slice(),
        };
        let mut chosen = children.iter().filter(|child| child.option.is_none() || child.option == choice);
        chosen.try_for_each(|child| self.run_effect(child, &inner, selected, Some(proc)))
    }

    /// The part of an impact after its before-children. A step is open.
    #[inline]
    fn land(&mut self, proc: &Proc<'a, '_>, scene: &Scene, share: Option<&Share>, dropped: &mut Actors) -> Run {
        let effect = proc.sequence.effect;
        let target = scene.target.unwrap_or(scene.owner);
        let mut resolved = Resolved::default();
        let mut is_intercepted = false;
        // An interceptor that lets the effect pass may have changed what it rests on, so the checks then run again.
        loop {
            if self.has_performer_fallen(scene) {
                return self.miss(proc, scene, SkipReason::RepeatStopped);
            }
            if !self.is_present(effect, target) {
                return self.land_elsewhere(proc, scene, share, dropped);
            }
            if let Mutation::Condense(recipe) = &effect.mutation {
                return self.condense(recipe, proc, scene, target);
            }
            if !self.resolve(effect, scene, share, &mut resolved)? {
                return self.miss(proc, scene, SkipReason::ZeroContribution);
            }
            if is_intercepted || !self.is_awaited(On::BeforeApplication) {
                break;
            }
            is_intercepted = true;
            let occurrence = self.occurrence(effect, (scene.source, target), &resolved.values, Change::default());
            match self.intercept(On::BeforeApplication, target, &occurrence, &self.event_tags(effect))? {
                Verdict::Untouched => break,
                Verdict::Passed => {}
                Verdict::Cancelled => return self.miss(proc, scene, SkipReason::Cancelled),
            }
        }
        let (raised_from, first_fall) = (self.work.reactions.len(), self.work.falls.len());
        self.announce(proc, scene, &mut resolved);
        let first_record = self.work.log.events.len();
        if !self.rules.tag_rules.is_empty() {
            self.displace(&self.event_tags(effect), target, scene.source);
        }
        self.holds_falls = proc.is_group && effect.kind.changes_resource();
        let change = Change { applications: Magnitude::ONE, ..self.mutate(effect, scene, target, &resolved)? };
        self.holds_falls = false;
        self.trace_records(first_record);
        self.close_step(proc, None);
        self.remember(effect, scene, target, change);
        self.conclude_impact(effect, (scene.source, target), &resolved.values, &change);
        if proc.is_group {
            let (reactions, falls) = (raised_from..self.work.reactions.len(), first_fall..self.work.falls.len());
            self.work.landed.push(Landed { target, target_index: scene.target_index, change, reactions, falls });
            return Ok(());
        }
        if !effect.after.is_empty() {
            self.run_children(&effect.after, proc, scene, Some(&change))?;
        }
        self.react(raised_from)?;
        match effect.continuation.is_some() || proc.sequence.hop.is_some() {
            true => self.continue_from(proc, scene, (change, &resolved), share),
            false => Ok(()),
        }
    }

    /// A new target takes the impact with its rolls and share; the before-children do not run again.
    #[cold]
    fn land_elsewhere(
        &mut self,
        proc: &Proc<'a, '_>,
        scene: &Scene,
        share: Option<&Share>,
        dropped: &mut Actors,
    ) -> Run {
        let hit = |executor: &mut Self, proc: &Proc<'a, '_>, scene: &Scene, dropped: &mut Actors| {
            executor.open_step(proc, scene)?;
            executor.land(proc, scene, share, dropped)
        };
        self.lose_target(proc, scene, dropped, hit).map(drop)
    }

    #[inline]
    fn announce(&mut self, proc: &Proc<'a, '_>, scene: &Scene, resolved: &mut Resolved) {
        let effect = proc.sequence.effect;
        self.note_forecast(proc, scene, resolved);
        self.emit(|executor| {
            let successes = scene.rolls.iter().filter(|rolled| rolled.thrown.roll.success);
            EventKind::Impact {
                effect: effect.kind.as_str(),
                effect_id: effect.id.clone(),
                source: executor.name(scene.source),
                target: executor.name(scene.target.unwrap_or(scene.owner)),
                hit: proc.index,
                amount: effect.headline(executor.rules, &resolved.values),
                account: resolved.account.take(),
                rolls: successes.map(|rolled| executor.rules.names.rolls[rolled.name].clone()).collect(),
                metadata: effect.metadata.clone(),
            }
        });
    }

    #[inline]
    fn mutate(&mut self, effect: &'a Effect, scene: &Scene, target: ActorId, resolved: &Resolved<'a>) -> Run<Change> {
        let values = &resolved.values;
        let scene = &Scene { has_own_piles: effect.has_own_piles, ..*scene };
        let stack_delta = match effect.mutation {
            Mutation::Resource { resource, field, operation } => {
                if effect.numbers.first().is_some_and(|number| !number.calculation.capture_only) {
                    self.settle(&resolved.worked, scene.source)?;
                }
                let edit = super::resources::Edit { resource, field, operation, amount: values.amount };
                return self.change_resource(target, edit, ChangeReason::Effect, scene.source);
            }
            Mutation::Attach { attachment, holder } => {
                let holder = self.holder(holder, target)?;
                match self.rules.attachments[attachment].payloads.is_empty() {
                    true => self.attach(attachment, holder, scene.source, values.stacks, values.duration)?,
                    false => {
                        self.attach_with_payloads((attachment, holder), &effect.payload_bindings, values, scene)?
                    }
                }
            }
            Mutation::Detach { attachment, holder } => {
                self.detach(attachment, self.holder(holder, target)?, values.stacks, scene.source)
            }
            Mutation::Condense(_) | Mutation::Cue => 0,
            Mutation::Stat { stat, operation, is_for_run } => {
                return self.change_stat((target, stat), operation, values.amount, is_for_run);
            }
            Mutation::Offer(ref rule) => self.make_offer(rule, scene, values.card_count).map(|()| 0)?,
            Mutation::Choose(ref rule) => {
                return self.handling_cards(effect, |executor| executor.ask(rule, scene, values.card_count));
            }
            Mutation::Cards(ref work) => {
                return self.handling_cards(effect, |executor| {
                    executor.work_on_cards(work, scene, values.card_count).map(|()| Change::default())
                });
            }
            Mutation::Field(ref change) => return self.change_field(change, scene, target),
            Mutation::Dispel(ref rule) => self.dispel(rule, target, scene.source),
            Mutation::Flow { flow, card, ref instances } => {
                return self.handling_cards(effect, |executor| {
                    executor
                        .run_effect_flow(flow, scene, values.card_count, (card, instances.as_deref()))
                        .map(|()| Change::default())
                });
            }
        };
        Ok(Change { stack_delta: Magnitude::from(stack_delta), ..Change::default() })
    }

    #[inline]
    pub(super) fn remember(&mut self, effect: &Effect, scene: &Scene, target: ActorId, last: Change) {
        let Some(id) = effect.output else { return };
        let (outputs, first) = (&mut self.work.memory.outputs, scene.first_output as usize);
        let earlier = outputs[first..].iter().position(|own| (own.id, own.target) == (id, target));
        let total = earlier.map_or(last, |position| outputs.remove(first + position).total.plus(last));
        outputs.push(Output { id, target, last, total });
    }

    /// The effect's tags, with those of the status that it applies.
    pub(super) fn event_tags(&self, effect: &'a Effect) -> std::borrow::Cow<'a, cardwright_tags::TagMask> {
        let mut tags = std::borrow::Cow::Borrowed(&effect.tags);
        if let Mutation::Attach { attachment, .. } = effect.mutation {
            tags.to_mut().union_with(&self.rules.attachments[attachment].tags);
        }
        tags
    }

    /// Counts an impact that applied, and queues the reactions to it.
    #[inline(always)]
    pub(super) fn conclude_impact(
        &mut self,
        effect: &'a Effect,
        parties: (ActorId, ActorId),
        values: &Values,
        change: &Change,
    ) {
        self.changes_made +=
            u32::from(change.applied != 0.0 || change.stack_delta != 0.0 || !effect.mutation.is_measured());
        if self.has_fresh_own_status && effect.kind.changes_resource() {
            self.count_use(effect, parties.0);
        }
        if self.is_awaited(On::ImpactDealt) || self.is_awaited(On::ImpactReceived) {
            self.raise_impact(effect, parties, *values, *change);
        }
    }

    #[inline(never)]
    fn raise_impact(&mut self, effect: &'a Effect, parties: (ActorId, ActorId), values: Values, change: Change) {
        let (occurrence, tags) = (self.occurrence(effect, parties, &values, change), self.event_tags(effect));
        for (event, subject) in [(On::ImpactDealt, parties.0), (On::ImpactReceived, parties.1)] {
            if self.is_awaited(event) {
                self.raise(event, subject, &occurrence, &tags);
            }
        }
    }

    fn occurrence(
        &self,
        effect: &Effect,
        (source, target): (ActorId, ActorId),
        values: &Values,
        mut change: Change,
    ) -> Occurrence {
        let mut occurrence = Occurrence::between(source, target);
        match effect.mutation {
            Mutation::Resource { resource, operation, .. } => {
                occurrence.resource = Some(resource);
                if change.applications == 0.0 && operation != ResourceOperation::Set {
                    change.requested = if operation == ResourceOperation::Add { values.amount } else { -values.amount };
                }
            }
            Mutation::Attach { attachment, .. } | Mutation::Detach { attachment, .. } => {
                occurrence.status = Some(attachment)
            }
            _ => {}
        }
        Occurrence { amount: effect.headline(self.rules, values).unwrap_or(Magnitude::ZERO), change, ..occurrence }
    }
}
