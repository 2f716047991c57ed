//! Running reactions, interceptors and the triggers of boundaries.

use cardwright_tags::TagMask;
use smallvec::SmallVec;

use super::chain::Permission;
use super::order;
use crate::Magnitude;
use crate::definitions::{EffectType, On, TriggerLimit};
use crate::execute::halt::ExecResult;
use crate::execute::writer::{Host, Link, Reaction};
use crate::execute::{Executor, Halt, Observer};
use crate::query::{Context, Occurrence};
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Card, CounterKey};

/// What interceptors made of something that was about to happen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Untouched,
    Passed,
    /// With the flow that takes the card instead, if a move is redirected.
    Cancelled(Option<FlowId>),
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs the reactions that were queued from position `first` on, once auras have followed the field.
    #[inline(always)]
    pub(crate) fn react(&mut self, first: usize) -> ExecResult {
        let in_play = &self.state().head.in_play;
        if self.writer.reactions().len() > first || (in_play.has_auras && in_play.are_auras_due) {
            self.update_auras_and_react(first)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn update_auras_and_react(&mut self, first: usize) -> ExecResult {
        self.update_auras()?;
        self.run_reactions(first).map(drop)
    }

    /// Runs, at once, the triggers that wait for something to be about to happen. The first to cancel it ends that.
    pub(crate) fn intercept(
        &mut self,
        event: On,
        subject: ActorId,
        occurrence: &Occurrence,
        tags: &TagMask,
    ) -> ExecResult<Verdict> {
        let first = self.writer.reactions().len();
        self.writer.raise(event, subject, occurrence, tags);
        self.run_reactions(first)
    }

    /// Sorts the reactions from position `first` on, and gives their positions.
    #[inline]
    pub(crate) fn order_reactions(&mut self, first: usize) -> ExecResult<std::ops::Range<usize>> {
        let (rules, end) = (self.rules, self.writer.reactions().len());
        self.spend_of_command(end - first, |executor| {
            Some(&executor.writer.reactions().get(first)?.link.trigger(rules).place)
        })?;
        let (reactions, state) = self.writer.reactions_and_state();
        order::sort(&mut reactions[first..], state);
        Ok(first..end)
    }

    #[inline(never)]
    pub(crate) fn run_reactions(&mut self, first: usize) -> ExecResult<Verdict> {
        let (rules, mut verdict) = (self.rules, Verdict::Untouched);
        for index in self.order_reactions(first)? {
            let reaction = self.writer.reactions()[index];
            let trigger = reaction.link.trigger(rules);
            // One fall takes one revive.
            if trigger.moment == Moment::Event(On::BeforeDefeat) && !self.is_falling(&reaction.occurrence) {
                break;
            }
            if self.is_due_now(&reaction, trigger) && self.fire(reaction.link, Some(&reaction.occurrence))? {
                verdict = if trigger.cancels { Verdict::Cancelled(trigger.redirect) } else { Verdict::Passed };
            }
            if matches!(verdict, Verdict::Cancelled(_)) {
                break;
            }
        }
        self.writer.reactions_mut().truncate(first);
        Ok(verdict)
    }

    /// Runs the deferred reactions from position `first` on, in the order in which they were deferred.
    #[inline(never)]
    pub(crate) fn run_deferred(&mut self, first: usize) -> ExecResult {
        let end = self.work.chain.deferred.len();
        for index in first..end {
            let reaction = self.work.chain.deferred[index];
            if self.can_react(&reaction) {
                self.nested(|executor| executor.fire(reaction.link, Some(&reaction.occurrence)).map(drop))?;
            }
        }
        self.work.chain.deferred.drain(first..end);
        Ok(())
    }

    /// Runs a trigger that has an `amount`, if it may. Gives what that came to.
    pub(crate) fn ask_for_amount(&mut self, link: Link, event: &Occurrence) -> ExecResult<Option<Magnitude>> {
        let is_allowed = matches!(self.work.chain.permission(link, link.trigger(self.rules), event), Permission::Now);
        let has_fired = is_allowed && self.state().is_alive(link.bearer) && self.fire(link, Some(event))?;
        Ok(has_fired.then_some(self.work.last_amount))
    }

    fn can_react(&self, reaction: &Reaction) -> bool {
        reaction.outlives_bearer || self.state().is_alive(reaction.link.bearer)
    }

    /// Drops the reactions from position `first` on, but for those to `event`.
    pub(crate) fn keep_only_reactions(&mut self, first: usize, event: On) {
        let is_other = |reaction: &mut Reaction| reaction.link.trigger(self.rules).moment != Moment::Event(event);
        self.writer.reactions_mut().extract_if(first.., is_other).for_each(drop);
    }

    /// Takes all that is queued, for [`Self::run_each_alone`].
    pub(crate) fn take_reactions(&mut self) -> SmallVec<[Reaction; 8]> {
        self.writer.reactions_mut().drain(..).collect()
    }

    /// Runs each reaction as an action of its own, as a boundary does with its triggers.
    pub(crate) fn run_each_alone(&mut self, mut reactions: SmallVec<[Reaction; 8]>) -> ExecResult {
        order::sort(&mut reactions, self.state());
        for reaction in &reactions {
            if self.state().fight().is_some() && self.can_react(reaction) {
                let Reaction { link, ref occurrence, .. } = *reaction;
                self.guarded(link.origin(self.rules), |executor| executor.fire(link, Some(occurrence)).map(drop))?;
            }
        }
        Ok(())
    }

    /// Whether a trigger that is running or waiting may still bring an actor onto the field.
    pub(crate) fn awaits_summon(&self) -> bool {
        fn summons(effect: &Effect) -> bool {
            effect.kind == EffectType::Summon || effect.before.iter().chain(&effect.after).any(summons)
        }
        let mut waiting = self.writer.reactions().iter().map(|reaction| reaction.link.trigger(self.rules));
        waiting.any(|trigger| trigger.moment == Moment::Event(On::Defeat) && trigger.effects.iter().any(summons))
    }

    /// The card of a trigger, unless it has left the zones that the trigger works in.
    fn listening_card(&self, link: Link, variant: VariantId, event: Option<&Occurrence>) -> Option<Card> {
        let trigger = &self.rules.variant(variant).triggers[link.trigger as usize];
        let Some(zones) = &trigger.zones else { return event?.card };
        let spot = self.state().find_card(self.rules, link.instance)?;
        let has_left_hand =
            self.work.memory.is_being_played(link.instance, spot.pile) && self.rules.zones.are_hands(zones);
        (trigger.listens_from(&self.rules.zones, Some(spot.pile.zone)) && !has_left_hand)
            .then(|| *self.state().card(spot))
    }

    /// Whether the reaction runs at once. One that has to wait is put where it will be found.
    #[inline]
    fn is_due_now(&mut self, reaction: &Reaction, trigger: &Trigger) -> bool {
        match self.work.chain.permission(reaction.link, trigger, &reaction.occurrence) {
            Permission::Afterwards => self.work.chain.postpone(*reaction),
            Permission::Now if trigger.is_deferred && self.frame.performances > 0 => {
                self.work.chain.deferred.push(*reaction)
            }
            Permission::Now => return self.can_react(reaction),
            Permission::Never => {}
        }
        false
    }

    /// Runs a trigger as an action of its own, if it still can. Returns whether it did.
    pub(crate) fn fire(&mut self, link: Link, event: Option<&Occurrence>) -> ExecResult<bool> {
        let trigger = link.trigger(self.rules);
        self.work.chain.enter(link, trigger, event, self.writer.state());
        // An interceptor is no member of the group that it interrupts.
        let was_holding = std::mem::take(&mut self.frame.is_holding);
        let has_fired = self.fire_once(link, trigger, event)?;
        self.fire_postponed(trigger)?;
        self.frame.is_holding = was_holding;
        Ok(has_fired)
    }

    #[inline]
    fn fire_postponed(&mut self, trigger: &Trigger) -> ExecResult {
        while let Some(next) = self.work.chain.next_or_leave(trigger) {
            if self.can_react(&next) {
                self.fire_once(next.link, next.link.trigger(self.rules), Some(&next.occurrence))?;
            }
        }
        Ok(())
    }

    /// Triggers nest, so all that need not stay on the stack meanwhile is done in other functions.
    fn fire_once(&mut self, link: Link, trigger: &'a Trigger, event: Option<&Occurrence>) -> ExecResult<bool> {
        let mut card = None;
        let context = &mut Context::default();
        if !self.prepare_firing((link, trigger), event, &mut card, context)? {
            return Ok(false);
        }
        let (outer, amount) = (self.writer.origin(), self.begin_firing(link, trigger, context)?);
        self.run_effects(&trigger.effects, context, &[link.bearer])?;
        self.writer.set_origin(outer);
        if let Some(amount) = amount {
            self.work.last_amount = amount;
        }
        Ok(true)
    }

    /// Fills in what the trigger's formulas read, and returns whether it may fire. `card` holds the card that it is on.
    #[inline]
    fn prepare_firing<'c>(
        &mut self,
        (link, trigger): (Link, &Trigger),
        event: Option<&'c Occurrence>,
        card: &'c mut Option<Card>,
        context: &mut Context<'c>,
    ) -> ExecResult<bool> {
        let Link { instance, bearer, .. } = link;
        (context.event, context.source, context.owner, context.target) = (event, bearer, bearer, Some(bearer));
        match link.host {
            // The instance has gone, so the event tells what it was.
            Host::Attachment(_) if trigger.moment == Moment::Event(On::Lost) => {
                (context.instance, context.stacks) = (instance, event.map_or(0, |event| event.amount.get() as i32));
            }
            Host::Attachment(_) => {
                let Some(index) = self.state().attachment_index(instance) else { return Ok(false) };
                let held = &self.state().attachments[index];
                (context.source, context.instance) = (held.source.unwrap_or(bearer), held.id);
                (context.stacks, context.duration) = (held.stacks, held.duration);
            }
            Host::Card(variant) => {
                let Some(listening) = self.listening_card(link, variant, event) else { return Ok(false) };
                self.note_trigger(&listening);
                *context = context.on(Some(card.insert(listening)));
            }
        }
        let is_sure = trigger.limit.is_none() && trigger.condition.is_none() && context.this_card.is_none();
        Ok(is_sure || self.admit_firing(link, trigger, context)?)
    }

    /// Announces the firing. Returns the amount that it gives an impact, if it is such an interceptor.
    #[inline]
    fn begin_firing(&mut self, link: Link, trigger: &'a Trigger, context: &Context) -> ExecResult<Option<Magnitude>> {
        let amount = trigger.amount.as_ref().map(|amount| self.reader().amount(amount, context));
        let amount = amount.transpose().map_err(|fault| Halt::from(fault).at(&trigger.place))?;
        self.writer.set_origin(link.origin(self.rules));
        self.writer
            .emit(|writer| EventKind::TriggerFired { actor: writer.name(link.bearer), trigger: trigger.id.clone() });
        Ok(amount)
    }

    /// Tests the trigger's limit and its condition, and counts the firing if both allow it.
    #[inline(never)]
    fn admit_firing(&mut self, link: Link, trigger: &Trigger, context: &Context) -> ExecResult<bool> {
        let counter = trigger.limit.map(|TriggerLimit { count, per }| match link.host {
            Host::Attachment(_) => (CounterKey::Fired { attachment: link.instance, trigger: link.trigger, per }, count),
            Host::Card(_) => (CounterKey::CardFired { card: link.instance, trigger: link.trigger, per }, count),
        });
        if counter.is_some_and(|(key, limit)| self.state().counter(key) >= limit) {
            return Ok(false);
        }
        // A secret card gives itself away by acting.
        if let Some(spot) = context.this_card.and_then(|card| self.state().find_card(self.rules, card.id)) {
            self.reader().may_read(spot.pile);
        }
        if !self.holds_once_rolled(&trigger.condition, context).map_err(|fault| Halt::from(fault).at(&trigger.place))? {
            return Ok(false);
        }
        if let Some((key, _)) = counter {
            self.writer.count(key);
        }
        Ok(true)
    }
}
