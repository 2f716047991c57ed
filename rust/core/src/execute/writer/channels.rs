//! Starting, advancing and ending channelled actions.

use cardwright_tags::{TagRuleId, TagTimers, TagTrigger};

use super::Writer;
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::record::EventKind;
use crate::state::{ActorId, Channel};

/// The channels that run at one time.
const MAX_CHANNELS: usize = 1024;

impl<O: Observer> Writer<'_, O> {
    /// An actor that has fallen while it paid starts nothing.
    pub(crate) fn start_channel(&mut self, channel: Channel) -> Result<(), Fault> {
        if self.state.channels.len() >= MAX_CHANNELS {
            fail!(LimitExceeded, "at most {MAX_CHANNELS} actions are channelled at a time");
        }
        let (actor, turns, action) = (channel.actor, channel.turns_left, self.rules.action(channel.action));
        if self.state.is_alive(actor) {
            self.state.channels.push(channel);
            self.emit(|writer| EventKind::ChannelStarted {
                actor: writer.name(actor),
                action: action.label.id.clone(),
                turns,
            });
            self.update_tags(actor, actor);
        }
        Ok(())
    }

    /// Marks the actor's channels as due for a step. Effects can interrupt channels, so each is then found afresh.
    pub(crate) fn make_channels_due(&mut self, actor: ActorId) {
        self.state.channels.iter_mut().for_each(|channel| channel.is_due = channel.actor == actor);
    }

    /// The index of the oldest channel that is due, which then is no longer.
    pub(crate) fn next_due_channel(&mut self) -> Option<usize> {
        self.state.channels.iter_mut().position(|channel| std::mem::take(&mut channel.is_due))
    }

    /// Counts a turn of the channel. Returns whether it was the last, which ends it.
    pub(crate) fn step_channel(&mut self, index: usize) -> bool {
        self.state.channels[index].turns_left -= 1;
        let is_finished = self.state.channels[index].turns_left == 0;
        if is_finished {
            self.end_channel(index, None);
        }
        is_finished
    }

    fn end_channel(&mut self, index: usize, interrupted_by: Option<TagRuleId>) {
        let Channel { actor, action, turns_left, .. } = self.state.channels.remove(index);
        let (action, is_finished) = (self.rules.action(action), turns_left == 0);
        self.update_timers(actor, |rules, timers| match is_finished {
            true => rules.action_finished(&action.tags, timers),
            false => rules.action_interrupted(&action.tags, timers),
        });
        self.emit(|writer| EventKind::ChannelEnded {
            actor: writer.name(actor),
            action: action.label.id.clone(),
            finished: is_finished,
            rule: interrupted_by.map(|rule| writer.rules.tag_rules.name(rule).into()),
        });
        self.update_tags(actor, actor);
    }

    /// Ends the actor's channels that a tag rule ends on this occasion.
    #[inline]
    pub(crate) fn interrupt(&mut self, actor: ActorId, trigger: TagTrigger) {
        while let Some((index, rule)) = self.find_interrupted(actor, trigger) {
            if let TagTrigger::Action(action) = trigger {
                let running = &self.rules.action(self.state.channels[index].action).tags;
                self.update_timers(actor, |rules, timers| rules.action_cancelled(running, action.mask(), timers));
            }
            self.end_channel(index, Some(rule));
        }
    }

    #[inline]
    fn find_interrupted(&self, actor: ActorId, trigger: TagTrigger) -> Option<(usize, TagRuleId)> {
        let (rules, state) = (self.rules, &*self.state);
        let mut channels = state.channels.iter().enumerate().filter(|(_, channel)| channel.actor == actor);
        channels.find_map(|(index, channel)| {
            let (running, subject) = (&rules.action(channel.action).tags, &state.as_tag_subject(rules, actor));
            Some((index, rules.tag_rules.interruption(running, subject, trigger)?))
        })
    }

    pub(crate) fn drop_channels(&mut self, actor: ActorId) {
        while let Some(index) = self.state.channels.iter().position(|channel| channel.actor == actor) {
            self.end_channel(index, None);
        }
    }

    /// Ends all channels, cooldowns and combos. No turn starts after an encounter, so they would never end otherwise.
    pub(crate) fn end_tag_timing(&mut self) {
        while !self.state.channels.is_empty() {
            self.end_channel(0, None);
        }
        self.state.timers.iter_mut().for_each(TagTimers::end_groups);
    }
}
