//! Triggers that answer events. They are found when the event happens, and run once its impact is over.

use std::cmp::Reverse;

use cardwright_tags::TagMask;

use super::{Change, Executor, Observer, Origin, Run, Scene, Stop};
use crate::ErrorCode;
use crate::definitions::{On, Subject};
use crate::error::fault;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, CounterKey};

/// An event, as triggers and their formulas see it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrence {
    pub source: ActorId,
    pub target: ActorId,
    pub amount: f32,
    pub change: Change,
    pub resource: Option<ResourceId>,
    pub status: Option<AttachmentId>,
    pub from_zone: Option<ZoneId>,
    pub to_zone: Option<ZoneId>,
}

impl Occurrence {
    pub(super) fn between(source: ActorId, target: ActorId) -> Self {
        Self { source, target, ..Self::default() }
    }
}

/// One trigger of one instance, on one bearer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub instance: u32,
    pub rule: AttachmentId,
    pub trigger: u32,
    pub bearer: ActorId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reaction {
    link: Link,
    occurrence: Occurrence,
    /// Trigger priority and then attachment priority descending, seat, age, and last the order of raising.
    order: (Reverse<i32>, Reverse<i32>, usize, u32, usize),
    outlives_bearer: bool,
}

/// What interceptors made of something that was about to happen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Untouched,
    Passed,
    Cancelled,
}

impl Trigger {
    fn accepts(&self, occurrence: &Occurrence, tags: &TagMask) -> bool {
        fn matches<T: PartialEq>(wanted: Option<T>, actual: Option<T>) -> bool {
            wanted.is_none() || wanted == actual
        }
        self.filter.passes(tags)
            && matches(self.resource, occurrence.resource)
            && matches(self.status, occurrence.status)
            && matches(self.from_zone, occurrence.from_zone)
            && matches(self.to_zone, occurrence.to_zone)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Whether anything in play listens for the event. When nothing does, an event costs this one test.
    #[inline]
    pub(super) fn is_awaited(&self, event: On) -> bool {
        self.state.head.moments.contains(Moment::Event(event))
    }

    /// Queues the triggers that answer an event about `subject`.
    pub(super) fn raise(&mut self, event: On, subject: ActorId, occurrence: &Occurrence, tags: &TagMask) {
        let (state, moment) = (&*self.state, Moment::Event(event));
        for attachment in &state.attachments {
            let rule = &self.rules.attachments[attachment.rule];
            if !rule.moments.contains(moment) {
                continue;
            }
            for (index, trigger) in rule.triggers.iter().enumerate() {
                if trigger.moment != moment || !trigger.accepts(occurrence, tags) {
                    continue;
                }
                for (seat, &bearer) in
                    state.seats.iter().enumerate().filter(|(_, own)| state.covers(attachment.holder, **own))
                {
                    let is_concerned = match trigger.subject {
                        Subject::Bearer => bearer == subject,
                        Subject::Allies => bearer != subject && !state.are_enemies(bearer, subject),
                        Subject::Enemies => state.are_enemies(bearer, subject),
                        Subject::Anyone => true,
                    };
                    let outlives_bearer = bearer == subject && (event == On::Defeat || trigger.even_if_defeated);
                    if is_concerned && (outlives_bearer || state.is_alive(bearer)) {
                        let link =
                            Link { instance: attachment.id, rule: attachment.rule, trigger: index as u32, bearer };
                        let order = (
                            Reverse(trigger.priority),
                            Reverse(rule.priority),
                            seat,
                            attachment.id,
                            self.work.reactions.len(),
                        );
                        self.work.reactions.push(Reaction { link, occurrence: *occurrence, order, outlives_bearer });
                    }
                }
            }
        }
    }

    /// Runs the reactions that were queued from position `first` on.
    #[inline]
    pub(super) fn react(&mut self, first: usize) -> Run {
        if self.work.reactions.len() > first { self.run_reactions(first).map(drop) } else { Ok(()) }
    }

    /// Runs, at once, the triggers that wait for something to be about to happen. The first to cancel it ends that.
    pub(super) fn intercept(
        &mut self,
        event: On,
        subject: ActorId,
        occurrence: &Occurrence,
        tags: &TagMask,
    ) -> Run<Verdict> {
        let first = self.work.reactions.len();
        self.raise(event, subject, occurrence, tags);
        self.run_reactions(first)
    }

    fn run_reactions(&mut self, first: usize) -> Run<Verdict> {
        self.work.reactions[first..].sort_unstable_by_key(|reaction| reaction.order);
        let mut verdict = Verdict::Untouched;
        for index in first..self.work.reactions.len() {
            let Reaction { link, occurrence, outlives_bearer, .. } = self.work.reactions[index];
            if (outlives_bearer || self.state.is_alive(link.bearer)) && self.fire(link, Some(&occurrence))? {
                verdict = if self.trigger(link).cancels { Verdict::Cancelled } else { Verdict::Passed };
            }
            if verdict == Verdict::Cancelled {
                break;
            }
        }
        self.work.reactions.truncate(first);
        Ok(verdict)
    }

    fn trigger(&self, link: Link) -> &'a Trigger {
        &self.rules.attachments[link.rule].triggers[link.trigger as usize]
    }

    /// Runs a trigger as an action of its own, if it still can. Returns whether it did.
    pub(super) fn fire(&mut self, link: Link, event: Option<&Occurrence>) -> Run<bool> {
        let trigger = self.trigger(link);
        let Some(attachment) = self.state.attachment_index(link.instance).map(|index| self.state.attachments[index])
        else {
            return Ok(false);
        };
        let counter = trigger.limit.map(|limit| {
            (CounterKey::Fired { attachment: link.instance, trigger: link.trigger, per: limit.per }, limit.count)
        });
        let is_spent = counter.is_some_and(|(key, limit)| self.state.counter(key) >= limit);
        if is_spent || (!trigger.is_reentrant && self.work.chain.contains(&link)) {
            return Ok(false);
        }
        let source = attachment.source.unwrap_or(link.bearer);
        let scene =
            Scene { source, event, target: Some(link.bearer), ..Scene::default() }.within(&attachment, link.bearer);
        if !self.reader().holds(&trigger.condition, &scene).map_err(|fault| Stop::from(fault).at(&trigger.place))? {
            return Ok(false);
        }
        if let Some((key, _)) = counter {
            self.state.set_counter(key, self.state.counter(key) + 1);
        }
        let origin = Origin { label: Some(&self.rules.attachments[link.rule].label), actor: Some(link.bearer) };
        let outer = std::mem::replace(&mut self.origin, origin);
        self.work.chain.push(link);
        self.emit(|executor| EventKind::TriggerFired {
            actor: executor.name(link.bearer),
            trigger: trigger.id.clone(),
        });
        self.run_effects(&trigger.effects, &scene, &[link.bearer])?;
        self.work.chain.pop();
        self.origin = outer;
        Ok(true)
    }

    /// Blames a loop of triggers if there is one.
    #[cold]
    pub(super) fn limit_reached(&self, limit: std::fmt::Arguments) -> Stop {
        let chain = &self.work.chain;
        // By definition, not by instance: a status can loop by applying itself afresh.
        let is_same = |a: &Link, b: &Link| (a.rule, a.trigger, a.bearer) == (b.rule, b.trigger, b.bearer);
        let mut looping: Vec<_> = (chain.iter())
            .filter(|link| chain.iter().filter(|other| is_same(link, other)).count() > 1)
            .map(|link| format!("`{}`", self.trigger(*link).place))
            .collect();
        looping.sort();
        looping.dedup();
        Stop::Failed(match looping.is_empty() {
            true => fault(ErrorCode::LimitExceeded, limit),
            false => fault(
                ErrorCode::TriggerLoop,
                format_args!("{limit}, in a loop of the triggers {}", looping.join(" and ")),
            ),
        })
    }
}
