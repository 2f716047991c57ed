//! Applying, lessening and removing statuses, modifiers and relics, and the tags that follow from them.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::occurrence::Occurrence;
use super::{Change, Executor, Observer, Run};
use crate::Magnitude;
use crate::definitions::{DispelOrder, On, Stacking};
use crate::error::{Fault, fail};
use crate::record::{EventKind, StatusChange};
use crate::rules::*;
use crate::state::{ActorId, Attachment, CounterKey, Holder};

/// The instances that exist at one time.
pub(crate) const MAX_ATTACHMENTS: usize = 16_384;

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(super) fn holder(&self, rule: HolderRule, target: ActorId) -> Result<Holder, Fault> {
        Ok(match rule {
            HolderRule::Target => Holder::Actor(target),
            HolderRule::Actor(name) => Holder::Actor(self.reader().named_actor(name)?),
            HolderRule::TargetSide => Holder::Side(self.state[target].side),
            HolderRule::Side(side) => Holder::Side(side),
            HolderRule::Run => Holder::Run,
            HolderRule::Global => Holder::Global,
        })
    }

    /// Returns the stacks gained.
    pub(super) fn attach(
        &mut self,
        id: AttachmentId,
        holder: Holder,
        source: ActorId,
        stacks: Option<i32>,
        duration: Option<i32>,
    ) -> Run<i64> {
        let rule = &self.rules.attachments[id];
        let (stacks, duration) = (stacks.unwrap_or(rule.default_stacks), duration.unwrap_or(rule.default_duration));
        let (attachments, head) = (&mut self.state.attachments, &mut self.state.head);
        let held = attachments.iter().position(|own| (own.rule, own.holder) == (id, holder));
        let index = held.filter(|_| rule.stacking != Stacking::Independent).unwrap_or(attachments.len());
        if index == attachments.len() {
            if index >= MAX_ATTACHMENTS || head.last_attachment == u32::MAX {
                fail!(LimitExceeded, "there are at most {MAX_ATTACHMENTS} statuses, modifiers and relics at a time");
            }
            head.last_attachment += 1;
            attachments.push(Attachment::new(head.last_attachment, id, (holder, source), 0, 0));
        }
        let before = attachments[index];
        let mut after = rule.applied(&before, stacks, duration);
        if rule.max_stacks.is_none() && after.stacks > MAX_STACKS {
            fail!(LimitExceeded, "`{}` would have more than {MAX_STACKS} stacks", rule.label.id);
        }
        if self.is_fresh(rule, &after) {
            after.fresh = rule.freshened([&before, &after], stacks, duration);
            self.has_fresh_own_status |= holder == Holder::Actor(source);
        }
        self.state.attachments[index] = after;
        self.emit(|executor| EventKind::StatusApplied(executor.status_change(&before, &after)));
        self.attachment_changed(Some(On::StatusApplied), &before, &after, source);
        if rule.moments.contains(Moment::Event(On::Gained)) {
            let bearer = self.state.living().find(|actor| self.state.covers(holder, *actor)).unwrap_or(source);
            let change = Change { stack_delta: Magnitude::from(after.stacks - before.stacks), ..Default::default() };
            let occurrence = Occurrence {
                status: Some(id),
                amount: Magnitude::from(stacks),
                change,
                ..Occurrence::between(source, bearer)
            };
            self.raise(On::Gained, bearer, &occurrence, &rule.tags);
        }
        Ok(i64::from(after.stacks - before.stacks))
    }

    /// Takes stacks and duration from the instance at `index`, which goes when either runs out.
    pub(super) fn lessen(&mut self, index: usize, stacks: i32, duration: i32, source: ActorId) -> i64 {
        let before = self.state.attachments[index];
        let after = before.lessened(stacks, duration);
        if !self.state.lots.is_empty() {
            self.state.trim_lots(before.id, after.stacks);
        }
        if after.stacks == 0 {
            self.state.attachments.remove(index);
            self.state
                .counters
                .retain(|(key, _)| !matches!(key, CounterKey::Fired { attachment, .. } if *attachment == before.id));
            self.emit(|executor| EventKind::StatusRemoved(executor.status_change(&before, &after)));
            self.attachment_changed(Some(On::StatusRemoved), &before, &after, source);
        } else if (after.stacks, after.duration) != (before.stacks, before.duration) {
            self.state.attachments[index] = after;
            self.emit(|executor| EventKind::StatusChanged(executor.status_change(&before, &after)));
            self.attachment_changed(None, &before, &after, source);
        }
        i64::from(after.stacks - before.stacks)
    }

    pub(super) fn lessen_each(&mut self, instances: &[u32], stacks: Option<i32>, source: ActorId) -> i64 {
        let lessen =
            |id: &u32| Some(self.lessen(self.state.attachment_index(*id)?, stacks.unwrap_or(i32::MAX), 0, source));
        instances.iter().filter_map(lessen).sum()
    }

    /// Takes `stacks` from each matching instance, or removes them all.
    pub(super) fn detach(&mut self, id: AttachmentId, holder: Holder, stacks: Option<i32>, source: ActorId) -> i64 {
        let matching = self.state.attachments.iter().filter(|own| (own.rule, own.holder) == (id, holder));
        let instances: SmallVec<[u32; 8]> = matching.map(|own| own.id).collect();
        self.lessen_each(&instances, stacks, source)
    }

    pub(super) fn dispel(&mut self, dispel: &DispelRule, target: ActorId, source: ActorId) -> i64 {
        let (rules, state) = (self.rules, &*self.state);
        let is_selected = |own: &&Attachment| {
            let rule = &rules.attachments[own.rule];
            (rule.store == Store::Status && rule.is_dispellable && rule.tags.contains_all(&dispel.required_tags))
                && (dispel.statuses.is_empty() || dispel.statuses.contains(&own.rule))
                && dispel.source.is_none_or(|name| own.source.is_some_and(|source| state[source].name == name))
        };
        let mut selected: SmallVec<[&Attachment; 8]> = state.borne_by(target).filter(is_selected).collect();
        match dispel.order {
            DispelOrder::InstanceId | DispelOrder::OldestFirst => {}
            DispelOrder::NewestFirst => selected.reverse(),
            DispelOrder::HighestPriorityFirst => {
                selected.sort_unstable_by_key(|own| (Reverse(rules.attachments[own.rule].priority), own.id))
            }
        }
        let instances: SmallVec<[u32; 8]> = selected.into_iter().take(dispel.maximum).map(|own| own.id).collect();
        self.lessen_each(&instances, None, source)
    }

    #[inline]
    fn attachment_changed(&mut self, event: Option<On>, before: &Attachment, after: &Attachment, source: ActorId) {
        let rule = &self.rules.attachments[after.rule];
        if before.stacks == 0 || after.stacks == 0 || (before.duration == PERMANENT) != (after.duration == PERMANENT) {
            self.state.note_moments(self.rules);
        }
        let event = event.filter(|event| rule.store == Store::Status && self.is_awaited(*event));
        if event.is_none() && rule.granted_tags.is_empty() {
            return;
        }
        let stack_delta = Magnitude::from(after.stacks - before.stacks);
        for actor in self.state.actor_ids() {
            if !self.state.covers(after.holder, actor) {
                continue;
            }
            self.update_tags(actor, source);
            if let Some(event) = event {
                let change = Change { stack_delta, ..Change::default() };
                let occurrence = Occurrence {
                    status: Some(after.rule),
                    amount: stack_delta.abs(),
                    change,
                    ..Occurrence::between(source, actor)
                };
                self.raise(event, actor, &occurrence, &rule.tags);
            }
        }
    }

    /// Counts the actor's tags again, and tells of each that it gained or lost.
    pub(super) fn update_tags(&mut self, actor: ActorId, source: ActorId) {
        let registry = &*self.rules.names.tags;
        let mut counts = std::mem::take(&mut self.work.spare_tags);
        self.state.swap_in_tags(self.rules, actor, &mut counts);
        let now = self.state.tags_of(actor).mask().clone();
        for flip in now.flips_since(counts.mask()) {
            self.emit(|executor| {
                let (actor, tag) = (executor.name(actor), registry.name(flip.tag).into());
                if flip.gained { EventKind::TagGained { actor, tag } } else { EventKind::TagLost { actor, tag } }
            });
        }
        for (event, gained) in [(On::TagGained, true), (On::TagLost, false)] {
            if self.is_awaited(event) {
                // One occurrence for all flips, so that a tag and its ancestors wake a trigger once.
                let mut flipped = cardwright_tags::TagMask::default();
                now.flips_since(counts.mask())
                    .filter(|flip| flip.gained == gained)
                    .for_each(|flip| flipped.insert(flip.tag));
                if !flipped.is_empty() {
                    self.raise(event, actor, &Occurrence::between(source, actor), &flipped);
                }
            }
        }
        self.work.spare_tags = counts;
        self.interrupt(actor, cardwright_tags::TagTrigger::Tags);
    }

    fn status_change(&self, before: &Attachment, after: &Attachment) -> StatusChange {
        let rule = &self.rules.attachments[after.rule];
        StatusChange {
            store: rule.store,
            status: rule.label.id.clone(),
            instance: after.id,
            actor: match after.holder {
                Holder::Actor(actor) => Some(self.name(actor)),
                Holder::Run => Some(self.name(ActorId::RUN_OWNER)),
                Holder::Side(_) | Holder::Global => None,
            },
            side: if let Holder::Side(side) = after.holder { Some(self.rules.names.sides[side].clone()) } else { None },
            source: after.source.map(|source| self.name(source)),
            before: before.stacks,
            after: after.stacks,
            duration_before: before.duration,
            duration: after.duration,
        }
    }
}
