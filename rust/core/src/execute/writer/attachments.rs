//! Applying, lessening and removing statuses, modifiers and relics.

use super::Writer;
use crate::definitions::{On, Stacking};
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::query::{Change, Occurrence};
use crate::record::{EventKind, StatusChange};
use crate::rules::*;
use crate::state::{ActorId, Attachment, CounterKey, Holder, Lot};

/// The instances that exist at one time.
const MAX_ATTACHMENTS: usize = 16_384;

/// One application of a status, a modifier or a relic. What it leaves out is the definition's default.
#[derive(Clone, Copy)]
pub(crate) struct Application {
    pub rule: AttachmentId,
    pub holder: Holder,
    pub source: ActorId,
    pub stacks: Option<i32>,
    pub duration: Option<i32>,
}

impl<O: Observer> Writer<'_, O> {
    /// Gives the stacks gained, and whether they have yet to work. `acting` is the actor who can still be given
    /// commands in this turn.
    pub(crate) fn attach(&mut self, application: Application, acting: Option<ActorId>) -> Result<(i64, bool), Fault> {
        let Application { rule: id, holder, source, stacks, duration } = application;
        let rule = &self.rules.attachments[id];
        let (stacks, duration) = (stacks.unwrap_or(rule.default_stacks), duration.unwrap_or(rule.default_duration));
        if rule.group.is_some() {
            self.clear_group(&application);
        }
        let held =
            self.state.attachments.iter().position(|held| {
                held.rule == id && held.holder == holder && !held.is_lent && held.takes(stacks, duration)
            });
        let held = held.filter(|_| rule.stacking != Stacking::Independent);
        let index = held.map_or_else(|| self.new_attachment(id, (holder, source)), Ok)?;
        let before = self.state.attachments[index];
        let mut after = rule.applied(&before, stacks, duration);
        if rule.max_stacks.is_none() && !(-MAX_STACKS..=MAX_STACKS).contains(&after.stacks) {
            fail!(LimitExceeded, "`{}` would have more than {MAX_STACKS} stacks", rule.label.id);
        }
        if after.stacks == 0 {
            return Ok((self.lessen(index, i32::MAX, 0, source), false));
        }
        let is_fresh = self.is_fresh(rule, &after, acting);
        if is_fresh {
            after.fresh = rule.freshened([&before, &after], stacks, duration);
        }
        self.write_application(index, [&before, &after], stacks, source);
        Ok((i64::from(after.stacks) - i64::from(before.stacks), is_fresh))
    }

    /// Adds stacks to what auras lend to an actor, whatever the status's own way of stacking.
    pub(crate) fn lend(&mut self, Application { rule, holder, source, stacks, .. }: Application) -> Result<(), Fault> {
        let held =
            self.state.attachments.iter().position(|held| held.is_lent && (held.rule, held.holder) == (rule, holder));
        let index = held.map_or_else(|| self.new_attachment(rule, (holder, source)), Ok)?;
        let before = self.state.attachments[index];
        let after = Attachment {
            stacks: before.stacks + stacks.unwrap_or(1),
            duration: crate::rules::PERMANENT,
            is_lent: true,
            ..before
        };
        self.write_application(index, [&before, &after], after.stacks - before.stacks, source);
        Ok(())
    }

    pub(crate) fn begin_aura_pass(&mut self) {
        self.state.head.in_play.are_auras_due = false;
    }

    /// To be called once nothing has an aura or is lent by one.
    pub(crate) fn forget_auras(&mut self) {
        (self.state.head.in_play.has_auras, self.state.head.in_play.has_conditional_auras) = (false, false);
    }

    /// Adds an instance with no stacks yet, and gives its index.
    #[inline(always)]
    fn new_attachment(&mut self, rule: AttachmentId, parties: (Holder, ActorId)) -> Result<usize, Fault> {
        let (attachments, head) = (&mut self.state.attachments, &mut self.state.head);
        if attachments.len() >= MAX_ATTACHMENTS || head.last_attachment == u32::MAX {
            fail!(LimitExceeded, "there are at most {MAX_ATTACHMENTS} statuses, modifiers and relics at a time");
        }
        head.last_attachment += 1;
        attachments.push(Attachment::new(head.last_attachment, rule, parties, 0, 0));
        Ok(attachments.len() - 1)
    }

    #[inline(always)]
    fn write_application(&mut self, index: usize, [before, after]: [&Attachment; 2], stacks: i32, source: ActorId) {
        let (id, rule) = (after.rule, &self.rules.attachments[after.rule]);
        self.state.attachments[index] = *after;
        self.state.note_attachment(self.rules, index);
        if rule.listening.all.meets(Hooks::SIGHT) {
            self.note_change_of_sight(id);
        }
        self.emit(|writer| EventKind::StatusApplied(writer.status_change(before, after)));
        // Taking the stance that one already has is no change of stance.
        let is_news = rule.group.is_none() || after.stacks != before.stacks;
        self.announce_attachment(is_news.then_some(On::StatusApplied), [before, after], source);
        if is_news && rule.listening.all.meets(Hooks::raised_by(On::Gained, Some(Topic::Status(id)))) {
            self.raise_gain([before, after], stacks, source);
        }
    }

    /// Follows a change in the stacks of a status that has bonuses.
    #[inline(never)]
    fn apply_bonuses(&mut self, [before, after]: [&Attachment; 2], source: ActorId) {
        let Holder::Actor(actor) = after.holder else { return };
        let rules = self.rules;
        for &(number, amount) in &rules.attachments[after.rule].bonuses {
            match number {
                crate::rules::EntityNumber::Stat(stat) => {
                    let earlier = self.state.stat(actor, stat).unwrap_or_default();
                    self.state.recount_bonus(rules, actor, stat);
                    self.tell_of_stat(actor, stat, earlier);
                }
                crate::rules::EntityNumber::Resource(id) => self.shift_maximum(
                    [source, actor],
                    id,
                    amount * (i64::from(after.stacks) - i64::from(before.stacks)).into(),
                ),
            }
        }
    }

    /// Removes what the holder has of the same group.
    #[inline(never)]
    fn clear_group(&mut self, &Application { rule, holder, source, .. }: &Application) {
        let rules = &self.rules.attachments;
        let is_rival = |held: &Attachment| {
            held.holder == holder && held.rule != rule && rules[held.rule].group == rules[rule].group
        };
        while let Some(index) = self.state.attachments.iter().position(is_rival) {
            self.lessen_each(&[self.state.attachments[index].id], None, source);
        }
    }

    #[inline(never)]
    fn raise_gain(&mut self, [before, after]: [&Attachment; 2], stacks: i32, source: ActorId) {
        let rule = &self.rules.attachments[after.rule];
        if rule.triggers.iter().any(|trigger| trigger.moment == Moment::Event(On::Gained)) {
            let bearer = self.state.bearers(after.holder).find(|actor| self.state.is_alive(*actor)).unwrap_or(source);
            let (status, change) =
                (Some(after.rule), Change::of_stacks(i64::from(after.stacks) - i64::from(before.stacks)));
            let occurrence =
                Occurrence { status, amount: stacks.into(), change, ..Occurrence::between(source, bearer) };
            self.raise(On::Gained, bearer, &occurrence, &rule.tags);
        }
    }

    /// Takes stacks and duration from the instance at `index`, which goes when either runs out.
    pub(crate) fn lessen(&mut self, index: usize, stacks: i32, duration: i32, source: ActorId) -> i64 {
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
            self.state.head.in_play.has_stale_hooks |= before.hooks != Hooks::NONE;
            if before.hooks.meets(Hooks::SIGHT) {
                self.note_change_of_sight(before.rule);
            }
            self.emit(|writer| EventKind::StatusRemoved(writer.status_change(&before, &after)));
            self.announce_attachment(Some(On::StatusRemoved), [&before, &after], source);
            if before.hooks.meets(Hooks::raised_by(On::Lost, Some(Topic::Status(before.rule)))) {
                self.raise_loss(&before, source);
            }
        } else if (after.stacks, after.duration) != (before.stacks, before.duration) {
            self.state.attachments[index] = after;
            self.state.note_attachment(self.rules, index);
            self.emit(|writer| EventKind::StatusChanged(writer.status_change(&before, &after)));
            self.announce_attachment(None, [&before, &after], source);
        }
        i64::from(after.stacks - before.stacks)
    }

    /// Takes `stacks` from each of the instances, or removes them all. Returns the change in stacks.
    pub(crate) fn lessen_each(&mut self, instances: &[u32], stacks: Option<i32>, source: ActorId) -> i64 {
        let lessen =
            |id: &u32| Some(self.lessen(self.state.attachment_index(*id)?, stacks.unwrap_or(i32::MAX), 0, source));
        instances.iter().filter_map(lessen).sum()
    }

    /// Updates the bearers' tags, and lets triggers know of a status.
    #[inline]
    fn announce_attachment(&mut self, event: Option<On>, [before, after]: [&Attachment; 2], source: ActorId) {
        let rule = &self.rules.attachments[after.rule];
        if !rule.bonuses.is_empty() && before.stacks != after.stacks {
            self.apply_bonuses([before, after], source);
        }
        self.state.head.in_play.are_auras_due |= !rule.auras.is_empty();
        let hooks = |event| Hooks::raised_by(event, Some(Topic::Status(after.rule)));
        let event = event.filter(|event| rule.store == Store::Status && self.state.is_hooked(hooks(*event)));
        let has_come_or_gone = before.stacks == 0 || after.stacks == 0;
        let changes_tags =
            !rule.granted_tags.is_empty() && (has_come_or_gone || rule.grants_per_stack || !are_passes_on());
        if event.is_none() && !changes_tags {
            return;
        }
        let change = Change::of_stacks(i64::from(after.stacks) - i64::from(before.stacks));
        let tags =
            rule.tags_at(if after.stacks == 0 { before.stacks } else { after.stacks.saturating_sub(before.stacks) });
        for actor in self.state.actor_ids() {
            if !self.state.covers(after.holder, actor) || self.state[actor].life == crate::state::Life::Retired {
                continue;
            }
            if changes_tags {
                self.update_tags(actor, source);
            }
            if let Some(event) = event.filter(|event| self.state.is_hooked_for(hooks(*event), actor)) {
                let (status, amount) = (Some(after.rule), change.stack_delta.abs());
                let occurrence = Occurrence { status, amount, change, ..Occurrence::between(source, actor) };
                self.raise(event, actor, &occurrence, tags);
            }
        }
    }

    pub(crate) fn add_lot(&mut self, lot: Lot) {
        self.state.lots.push(lot);
    }

    pub(crate) fn drop_lots(&mut self, attachment: u32) {
        self.state.lots.retain(|lot| lot.attachment != attachment);
    }

    pub(super) fn status_change(&self, before: &Attachment, after: &Attachment) -> StatusChange {
        let rule = &self.rules.attachments[after.rule];
        StatusChange {
            store: rule.store,
            status: rule.label.id.clone(),
            instance: after.id,
            actor: self.state.only_bearer(after.holder).map(|actor| self.name(actor)),
            side: if let Holder::Side(side) = after.holder { Some(self.rules.names.sides[side].clone()) } else { None },
            source: after.source.map(|source| self.name(source)),
            before: before.stacks,
            after: after.stacks,
            duration_before: before.duration,
            duration: after.duration,
        }
    }
}
