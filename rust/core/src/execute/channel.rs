//! Channelled actions, and what tag rules do when an action starts or an effect lands.

use cardwright_tags::{TagDisplacement, TagMask, TagRuleId, TagTimers, TagTrigger};
use smallvec::SmallVec;

use super::Refusal;
use super::perform::Performance;
use super::{Executor, Observer, Origin, Run, Scene};
use crate::error::fail;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Channel, Grantor};
use crate::table::Id;

/// The channels that run at one time.
const MAX_CHANNELS: usize = 1024;

impl<'a, O: Observer> Executor<'a, O> {
    /// Updates the actor's combos and shared cooldowns, if the content has tag rules. Only a fight has ticks.
    #[inline]
    fn with_timers(&mut self, actor: ActorId, update: impl FnOnce(&cardwright_tags::TagRules, &mut TagTimers)) {
        if actor.index() < self.state.timers.len() && self.state.fight().is_some() {
            update(&self.rules.tag_rules, &mut self.state.timers[actor.index()]);
        }
    }

    /// Pays for an action, then runs its effects or starts to channel them.
    #[inline(always)]
    pub(super) fn begin(&mut self, (deed, action): (ActionRef, &'a Action), performance: &Performance) -> Run {
        match action.channel.is_none() && self.state.timers.is_empty() {
            _ if self.work.denial.is_some() => self.deny(performance.actor, &action.label, &performance.price.into()),
            true => self.perform(action, performance),
            false => self.begin_timed(deed, action, performance),
        }
    }

    #[inline(never)]
    fn begin_timed(&mut self, deed: ActionRef, action: &'a Action, performance: &Performance) -> Run {
        let Performance { actor, card, price, is_free, targets } = *performance;
        self.interrupt(actor, TagTrigger::Action(&action.tags));
        self.with_timers(actor, |rules, timers| rules.action_started(&action.tags, timers));
        let Some(channel) = &action.channel else {
            self.perform(action, performance)?;
            self.with_timers(actor, |rules, timers| rules.action_finished(&action.tags, timers));
            return Ok(());
        };
        self.pay(actor, if is_free { &[] } else { price })?;
        if self.state.channels.len() >= MAX_CHANNELS {
            fail!(LimitExceeded, "at most {MAX_CHANNELS} actions are channelled at a time");
        }
        if self.state.is_alive(actor) {
            let turns = channel.turns;
            self.state.channels.push(Channel {
                actor,
                action: deed,
                turns_left: turns,
                targets: targets.into(),
                paid: price.into(),
                alterations: card.map(|card| self.rules.card(card).alterations.clone()).unwrap_or_default(),
                is_due: false,
            });
            self.emit(|executor| EventKind::ChannelStarted {
                actor: executor.name(actor),
                action: action.label.id.clone(),
                turns,
            });
            self.update_tags(actor, actor);
        }
        Ok(())
    }

    /// As the actor's turn starts: a tick for its timers, and a step for each of its channels.
    #[inline]
    pub(super) fn advance_channels(&mut self, actor: ActorId) -> Run {
        self.with_timers(actor, |_, timers| timers.advance(1));
        if self.state.channels.is_empty() { Ok(()) } else { self.step_channels(actor) }
    }

    #[inline(never)]
    fn step_channels(&mut self, actor: ActorId) -> Run {
        // Effects can interrupt channels, so each is found afresh; a mark keeps it from being found twice.
        self.state.channels.iter_mut().for_each(|channel| channel.is_due = channel.actor == actor);
        while let Some(index) = self.state.channels.iter().position(|channel| channel.is_due) {
            self.state.channels[index].is_due = false;
            let Channel { action: deed, turns_left, targets, paid, .. } = self.state.channels[index].clone();
            let (action, turns_left) = (self.rules.action(deed), turns_left - 1);
            self.origin = Origin { label: Some(&action.label), actor: Some(actor) };
            // Like an intent, it waits for a turn in which its actor can act.
            if let Some(refusal) =
                self.reader().check_unhindered(actor, action).err().filter(|own| !matches!(own, Refusal::Failed(_)))
            {
                self.tell_of_denial(actor, action, refusal);
                continue;
            }
            self.state.channels[index].turns_left = turns_left;
            if turns_left == 0 {
                self.end_channel(index, None);
            }
            let takes_effect = (turns_left == 0 || action.channel.as_ref().is_some_and(|own| own.each_turn))
                && self.state.fight().is_some();
            self.guarded(self.origin, |executor| {
                let card = if let ActionRef::Card(_, variant) = deed { Some(variant) } else { None };
                let scene = Scene {
                    is_performed: true,
                    paid: &paid,
                    card,
                    has_found_nobody: action.query.is_some(),
                    ..Scene::of(actor)
                };
                if takes_effect { executor.run_effects(&action.effects, &scene, &targets) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn end_channel(&mut self, index: usize, interrupted_by: Option<TagRuleId>) {
        let Channel { actor, action: deed, turns_left, .. } = self.state.channels.remove(index);
        let (action, is_finished) = (self.rules.action(deed), turns_left == 0);
        self.with_timers(actor, |rules, timers| match is_finished {
            true => rules.action_finished(&action.tags, timers),
            false => rules.action_interrupted(&action.tags, timers),
        });
        self.emit(|executor| EventKind::ChannelEnded {
            actor: executor.name(actor),
            action: action.label.id.clone(),
            finished: is_finished,
            rule: interrupted_by.map(|rule| executor.rules.tag_rules.name(rule).into()),
        });
        self.update_tags(actor, actor);
    }

    /// Ends the actor's channels that a tag rule ends on this occasion.
    #[inline]
    pub(super) fn interrupt(&mut self, actor: ActorId, trigger: TagTrigger) {
        while let Some((index, rule)) =
            self.state.channels.iter().enumerate().filter(|(_, own)| own.actor == actor).find_map(|(index, own)| {
                Some((
                    index,
                    self.rules.tag_rules.interruption(
                        &self.rules.action(own.action).tags,
                        &self.state.as_tag_subject(self.rules, actor),
                        trigger,
                    )?,
                ))
            })
        {
            if let TagTrigger::Action(action) = trigger {
                let running = &self.rules.action(self.state.channels[index].action).tags;
                self.with_timers(actor, |rules, timers| rules.action_cancelled(running, action.mask(), timers));
            }
            self.end_channel(index, Some(rule));
        }
    }

    /// Follows a change of a resource or stat, which thresholds and interrupts may compare.
    #[inline]
    pub(super) fn follow_value(&mut self, actor: ActorId, source: ActorId) {
        if !self.rules.names.tag_values.is_empty() {
            self.update_tags(actor, source);
        }
    }

    pub(super) fn drop_channels(&mut self, actor: ActorId) {
        while let Some(index) = self.state.channels.iter().position(|channel| channel.actor == actor) {
            self.end_channel(index, None);
        }
    }

    /// No turn starts after an encounter, so channels, cooldowns and combos would hold up run actions for good.
    #[inline]
    pub(super) fn end_tag_timing(&mut self) -> Run {
        let raised_from = self.work.reactions.len();
        while !self.state.channels.is_empty() {
            self.end_channel(0, None);
        }
        self.state.timers.iter_mut().for_each(TagTimers::end_groups);
        self.react(raised_from)
    }

    #[inline]
    pub(super) fn is_immune(&self, effect: &'a Effect, scene: &Scene) -> bool {
        let (rules, state) = (&*self.rules.tag_rules, &*self.state);
        let target = scene.target.unwrap_or(scene.owner);
        state.timers.get(target.index()).is_some_and(|timers| {
            let [attacker, defender] = [scene.source, target].map(|own| state.as_tag_subject(self.rules, own));
            let tags = &*self.event_tags(effect);
            rules.check_effect(tags, &attacker, &defender).is_err()
                || rules.check_effect_cooldowns(tags, timers).is_err()
        })
    }

    /// Ends what an effect with these tags interrupts, cleanses or replaces as it lands.
    pub(super) fn displace(&mut self, tags: &TagMask, target: ActorId, source: ActorId) {
        self.interrupt(target, TagTrigger::Effect(tags));
        let displaced = self.state.borne_by(target).filter(|own| {
            let rule = &self.rules.attachments[own.rule];
            let displacement =
                self.rules.tag_rules.displacement(tags, &rule.tags).filter(|_| rule.store != Store::Relic);
            displacement.is_some_and(|how| rule.is_dispellable || !matches!(how, TagDisplacement::Cleansed(_)))
        });
        let instances: SmallVec<[u32; 8]> = displaced.map(|own| own.id).collect();
        self.cleanse_thresholds(tags, target, source);
        self.lessen_each(&instances, None, source);
        self.with_timers(target, |rules, timers| rules.effect_landed(tags, timers));
    }

    fn cleanse_thresholds(&mut self, tags: &TagMask, target: ActorId, source: ActorId) {
        let covered: SmallVec<[TagRuleId; 4]> = self.rules.tag_rules.thresholds_cleansed_by(tags).collect();
        if covered.is_empty() {
            return;
        }
        let mut in_force = SmallVec::<[TagRuleId; 4]>::new();
        self.state.list_grants(self.rules, target, |grantor, _| match grantor {
            Grantor::Threshold(rule) if covered.contains(&rule) => in_force.push(rule),
            _ => {}
        });
        in_force.into_iter().for_each(|rule| self.state.timers[target.index()].cleanse_threshold(rule));
        self.update_tags(target, source);
    }
}
