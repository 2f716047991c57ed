//! Applying, removing and dispelling statuses, modifiers and relics.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::definitions::DispelOrder;
use crate::error::Fault;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Application;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::rules::*;
use crate::state::{ActorId, Attachment, Holder};

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    pub(crate) fn holder_of(
        &self,
        (attachment, rule): (AttachmentId, HolderRule),
        context: &Context,
    ) -> Result<Holder, Fault> {
        match (rule, self.rules.attachments[attachment].store) {
            (HolderRule::Run, Store::Relic) => Ok(self.state().relic_holder(context.pile_owner())),
            _ => self.holder(rule, context.target.unwrap_or(context.owner)),
        }
    }

    pub(super) fn holder(&self, rule: HolderRule, target: ActorId) -> Result<Holder, Fault> {
        Ok(match rule {
            HolderRule::Target | HolderRule::ThisInstance => Holder::Actor(target),
            HolderRule::Actor(name) => Holder::Actor(self.reader().named_actor(name)?),
            HolderRule::TargetSide => Holder::Side(self.state()[target].side),
            HolderRule::Side(side) => Holder::Side(side),

            HolderRule::Run => Holder::Run,
            HolderRule::Global => Holder::Global,
        })
    }

    /// Returns the stacks gained.
    #[inline]
    pub(crate) fn attach(&mut self, mut application: Application) -> ExecResult<i64> {
        let rule = &self.rules.attachments[application.rule];
        if let Some(slot) = rule.slot {
            let (held, size) = self
                .reader()
                .slots(slot, self.state().only_bearer(application.holder).unwrap_or(application.source))?;
            let room = i32::try_from(size.saturating_sub(held)).unwrap_or(i32::MAX);
            if room == 0 {
                return Ok(0);
            }
            application.stacks = Some(application.stacks.unwrap_or(rule.default_stacks).min(room));
        }
        let is_open = self.frame.is_turn_open && !self.frame.is_turn_over;
        let acting = self.state().fight().filter(|_| is_open).map(|fight| fight.active);
        let index = self.state().attachments.len();
        let (gained, is_fresh) = self.writer.attach(application, acting)?;
        if !self.rules.attachments[application.rule].value_formulas.is_empty() && index < self.state().attachments.len()
        {
            self.work_out_attachment(index)?;
        }
        self.frame.has_fresh_own_status |= is_fresh && application.holder == Holder::Actor(application.source);
        if let (true, Holder::Actor(actor)) = (rule.lowers_a_pool(gained), application.holder) {
            self.fell_if_spent(application.source, actor)?;
        }
        Ok(gained)
    }

    #[inline(never)]
    pub(super) fn apply_attachment(
        &mut self,
        (rule, holder): (AttachmentId, HolderRule),
        effect: &Effect,
        values: &Values,
        context: &Context,
    ) -> ExecResult<Change> {
        let holder = self.holder_of((rule, holder), context)?;
        let application =
            Application { rule, holder, source: context.source, stacks: values.stacks, duration: values.duration };
        match self.rules.attachments[rule].payloads.is_empty() {
            true => self.attach(application).map(Change::of_stacks),
            false => self.attach_with_payloads(application, &effect.payload_bindings, context).map(Change::of_stacks),
        }
    }

    /// Takes `stacks` from each matching instance, or removes them all.
    #[inline(never)]
    pub(super) fn detach(
        &mut self,
        (rule, holder): (AttachmentId, HolderRule),
        stacks: Option<i32>,
        context: &Context,
    ) -> ExecResult<Change> {
        if holder == HolderRule::ThisInstance {
            return Ok(Change::of_stacks(self.writer.lessen_each(&[context.instance], stacks, context.source)));
        }
        let holder = self.holder_of((rule, holder), context)?;
        let matching =
            self.state().attachments.iter().filter(|held| held.rule == rule && held.holder == holder && !held.is_lent);
        let instances: SmallVec<[u32; 8]> = matching.map(|held| held.id).collect();
        Ok(Change::of_stacks(self.writer.lessen_each(&instances, stacks, context.source)))
    }

    #[inline(never)]
    pub(crate) fn dispel(&mut self, dispel: &DispelRule, target: ActorId, source: ActorId) -> Change {
        let (rules, state) = (self.rules, self.state());
        let is_selected = |held: &&Attachment| {
            let rule = &rules.attachments[held.rule];
            (rule.store == Store::Status
                && rule.is_dispellable
                && !held.is_lent
                && rule.tags_at(held.stacks).contains_all(&dispel.required_tags))
                && (dispel.statuses.is_empty() || dispel.statuses.contains(&held.rule))
                && dispel.source.is_none_or(|name| held.source.is_some_and(|source| state[source].name == name))
        };
        let mut selected: SmallVec<[&Attachment; 16]> = state.borne_by(target).filter(is_selected).collect();
        match dispel.order {
            DispelOrder::InstanceId | DispelOrder::OldestFirst => {}
            DispelOrder::NewestFirst => selected.reverse(),
            DispelOrder::HighestPriorityFirst => {
                selected.sort_unstable_by_key(|held| (Reverse(rules.attachments[held.rule].priority), held.id))
            }
        }
        let instances: SmallVec<[u32; 8]> = selected.into_iter().take(dispel.maximum).map(|held| held.id).collect();
        Change::of_stacks(self.writer.lessen_each(&instances, None, source))
    }
}
