//! Finding the triggers that an event wakes. They are queued when it happens, and run once its impact is over.

use std::cmp::Reverse;

use cardwright_tags::TagMask;

use super::{Happening, Origin, Writer};
use crate::Magnitude;
use crate::definitions::On;
use crate::execute::Observer;
use crate::execute::observe::EventAudience;
use crate::execute::triggers::{Priority, Rank};
use crate::query::{Change, Occurrence};
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Attachment, Audience, Card, Pile, State};

/// What has a trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Host {
    Attachment(AttachmentId),
    Card(VariantId),
}

/// One trigger of one instance, on one bearer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub instance: u32,
    pub host: Host,
    pub trigger: u32,
    pub bearer: ActorId,
}

impl Link {
    #[inline]
    pub(crate) fn trigger(self, rules: &Rules) -> &Trigger {
        match self.host {
            Host::Attachment(rule) => &rules.attachments[rule].triggers[self.trigger as usize],
            Host::Card(variant) => &rules.variant(variant).triggers[self.trigger as usize].trigger,
        }
    }

    #[inline]
    pub(crate) fn origin(self, rules: &Rules) -> Origin<'_> {
        match self.host {
            Host::Attachment(rule) => Origin::new(&rules.attachments[rule].label, self.bearer),
            Host::Card(variant) => {
                Origin { card: self.instance, ..Origin::new(&rules.variant(variant).action.label, self.bearer) }
            }
        }
    }

    /// A card's trigger is the same one however the card has changed.
    pub(crate) fn is_same_trigger(&self, other: &Self) -> bool {
        let identity = |link: &Self| (std::mem::discriminant(&link.host), link.instance, link.trigger, link.bearer);
        identity(self) == identity(other)
    }
}

/// A trigger that an event has woken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reaction {
    pub link: Link,
    pub occurrence: Occurrence,
    /// With the bearer's position second, and the order of raising last.
    pub order: (Priority, u32, Rank, u32),
    pub outlives_bearer: bool,
}

/// An event that is being raised.
struct Raised<'e> {
    event: On,
    /// Whom it is about.
    subject: ActorId,
    occurrence: &'e Occurrence,
    tags: &'e TagMask,
}

impl Raised<'_> {
    /// Queues a trigger that accepts the event, if the event concerns its bearer.
    #[inline]
    fn wake(
        &self,
        state: &State,
        link: Link,
        (trigger, host_priority, rank): (&Trigger, i32, Rank),
        queue: &mut Vec<Reaction>,
    ) {
        let (bearer, subject) = (link.bearer, self.subject);
        let is_concerned = trigger.subject.includes(state, bearer, subject);
        let outlives_bearer = bearer == subject && (self.event == On::Defeat || trigger.even_if_defeated);
        if is_concerned && (outlives_bearer || state.is_alive(bearer)) {
            let is_card = matches!(link.host, Host::Card(_));
            let position = state.lineup.iter().position(|actor| *actor == bearer);
            let Some(position) = position.or((is_card || state.is_slot(bearer)).then_some(0)) else { return };
            let priority = (Reverse(trigger.priority), Reverse(host_priority));
            // Units answer in the order in which they got their triggers, wherever they stand.
            let position = if state.is_unit(bearer) { u32::MAX } else { position as u32 };
            let order = (priority, position, rank, queue.len() as u32);
            queue.push(Reaction { link, occurrence: *self.occurrence, order, outlives_bearer });
        }
    }

    /// Wakes the triggers of a card that lies in `pile`; with none, those that answer its own events.
    fn wake_card(&self, rules: &Rules, state: &State, (card, pile): (&Card, Option<Pile>), queue: &mut Vec<Reaction>) {
        for (card_trigger, index) in rules.card(card).triggers.iter().zip(0..) {
            if card_trigger.trigger.accepts(self.event, self.occurrence, self.tags)
                && card_trigger.listens_from(&rules.zones, pile.map(|pile| pile.zone))
            {
                let bearer = pile.map_or(self.subject, |pile| pile.owner.unwrap_or(state.leader()));
                let link = Link { instance: card.id, host: Host::Card(card.variant), trigger: index, bearer };
                self.wake(state, link, (&card_trigger.trigger, 0, Rank::of_card(rules, card.id, pile)), queue);
            }
        }
    }
}

impl<O: Observer> Writer<'_, O> {
    #[inline(always)]
    pub(crate) fn reactions(&self) -> &[Reaction] {
        &self.space.reactions
    }

    #[inline(always)]
    pub(crate) fn reactions_mut(&mut self) -> &mut Vec<Reaction> {
        &mut self.space.reactions
    }

    #[inline(always)]
    pub(crate) fn reactions_and_state(&mut self) -> (&mut [Reaction], &State) {
        (&mut self.space.reactions, self.state)
    }

    pub(crate) fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
    }

    /// Whether some trigger may answer an event about `subject`. Asking first spares building the event.
    #[inline(always)]
    pub(crate) fn is_awaited(&self, event: On, topic: Option<Topic>, subject: ActorId) -> bool {
        self.state.is_hooked_for(Hooks::raised_by(event, topic), subject)
    }

    /// Likewise, for an event about a card, which that card may answer itself.
    #[inline(always)]
    pub(crate) fn is_awaited_of_card(&self, hooks: Hooks, subject: ActorId, card: &CardRule) -> bool {
        self.state.is_hooked_for(hooks, subject) || card.listening.about_itself.meets(hooks)
    }

    /// Tells of one of content's own events, and queues the triggers that answer it. Its card lies in `pile`.
    pub(crate) fn raise_own(
        &mut self,
        occurrence: &Occurrence,
        (pile, tags): (Option<Pile>, &TagMask),
        values: &[Magnitude],
    ) {
        if let Some(event) = occurrence.event.filter(|_| O::EVENTS) {
            let card = pile.map_or(Audience::EVERYONE, |pile| self.state.contents_audience(self.rules, pile));
            let (names, values) = (&self.rules.events[event].values, &values[occurrence.first_value as usize..]);
            self.emit_to(EventAudience { card, ..EventAudience::EVERYONE }, |writer| EventKind::EventRaised {
                event: writer.rules.names.events[event].clone(),
                actor: writer.name(occurrence.target),
                card: occurrence.card.map(|card| writer.rules.card_ref(&card)),
                values: names.iter().cloned().zip(values.iter().copied()).collect(),
            });
        }
        if !self.rules.histories.is_empty() {
            self.space.history_memory.event_values.clear();
            self.space.history_memory.event_values.extend_from_slice(values);
        }
        self.raise(On::Own, occurrence.target, occurrence, tags);
    }

    /// Queues the triggers with which an attachment answers its own removal.
    #[inline(never)]
    pub(super) fn raise_loss(&mut self, lost: &Attachment, source: ActorId) {
        let (rule, state) = (&self.rules.attachments[lost.rule], &*self.state);
        let bearer = state.bearers(lost.holder).find(|actor| state.is_alive(*actor));
        let Some(bearer) = bearer.filter(|_| !self.is_muted) else { return };
        let (amount, change) = (lost.stacks.into(), Change::of_stacks(-i64::from(lost.stacks)));
        let occurrence = &Occurrence { status: Some(lost.rule), amount, change, ..Occurrence::between(source, bearer) };
        let raised = Raised { event: On::Lost, subject: bearer, occurrence, tags: &rule.tags };
        for (trigger, index) in rule.triggers.iter().zip(0..) {
            if trigger.accepts(On::Lost, occurrence, &rule.tags) {
                let link = Link { instance: lost.id, host: Host::Attachment(lost.rule), trigger: index, bearer };
                raised.wake(
                    state,
                    link,
                    (trigger, rule.priority, Rank::Attachment(lost.id)),
                    &mut self.space.reactions,
                );
            }
        }
    }

    /// Queues the triggers that answer an event about `subject`.
    #[inline(never)]
    pub(crate) fn raise(&mut self, event: On, subject: ActorId, occurrence: &Occurrence, tags: &TagMask) {
        if self.is_muted {
            return;
        }
        let (raised, hooks) = (Raised { event, subject, occurrence, tags }, occurrence.hooks(event));
        // A play and an action are raised as they begin, and counted once they are over.
        if self.state.history_hooks(self.rules).meets(hooks) && !matches!(event, On::CardPlayed | On::ActionTaken) {
            self.count_in_history(&Happening { event, subject, occurrence, tags, action: None });
        }
        let (rules, state, queue) = (self.rules, &*self.state, &mut self.space.reactions);
        for attachment in state.attachments.iter().filter(|attachment| attachment.hooks.meets(hooks)) {
            let (rule, host) = (&rules.attachments[attachment.rule], Host::Attachment(attachment.rule));
            if !rule.listening.on_others.meets(hooks) && !state.covers(attachment.holder, subject) {
                continue;
            }
            for (trigger, index) in rule.triggers.iter().zip(0..) {
                if trigger.accepts(event, occurrence, tags) {
                    for bearer in state.bearers(attachment.holder) {
                        let link = Link { instance: attachment.id, host, trigger: index, bearer };
                        raised.wake(state, link, (trigger, rule.priority, Rank::Attachment(attachment.id)), queue);
                    }
                }
            }
        }
        state.each_hooked_card(rules, hooks, |card, pile| raised.wake_card(rules, state, (card, Some(pile)), queue));
        if let Some(card) = occurrence.card.as_ref().filter(|card| rules.card(card).listening.about_itself.meets(hooks))
        {
            raised.wake_card(rules, state, (card, None), queue);
        }
    }
}
