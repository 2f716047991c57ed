//! Triggers that answer events. They are found when the event happens, and run once its impact is over.

use std::cmp::Reverse;

use smallvec::SmallVec;

use cardwright_tags::TagMask;

use super::chain::Permission;
use super::occurrence::Occurrence;
use super::{Executor, Observer, Origin, Run, Scene, Stop};
use crate::ErrorCode;
use crate::definitions::EffectType;
use crate::definitions::{On, Subject, TriggerLimit};
use crate::error::fault;
use crate::record::EventKind;
use crate::rules::*;
use crate::rules::{Effect, flatten};
use crate::state::{ActorId, Card, CounterKey};

/// What has a trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Host {
    Attachment(AttachmentId),
    Card(VariantId),
}

/// One trigger of one instance, on one bearer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub instance: u32,
    pub host: Host,
    pub trigger: u32,
    pub bearer: ActorId,
}

impl Link {
    /// A card's trigger is the same one however the card has changed.
    pub(super) fn is_same_trigger(&self, other: &Self) -> bool {
        let identity = |own: &Self| (std::mem::discriminant(&own.host), own.instance, own.trigger, own.bearer);
        identity(self) == identity(other)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reaction {
    pub link: Link,
    pub occurrence: Occurrence,
    /// Trigger priority and then attachment priority descending, seat, attachments before cards, age, and last the order of
    /// raising.
    order: (Reverse<i32>, Reverse<i32>, usize, bool, u32, usize),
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
            && matches(self.by_effect, Some(occurrence.by_effect))
    }
}

impl CardTrigger {
    /// No zone stands for being the event's own card.
    pub(super) fn listens_from(&self, rules: &Rules, zone: Option<ZoneId>) -> bool {
        match (&self.zones, zone) {
            (Some(zones), Some(zone)) if zones.is_empty() => rules.zones.zones[zone].allows_card_play,
            (Some(zones), Some(zone)) => zones.contains(&zone),
            (zones, zone) => zones.is_none() && zone.is_none(),
        }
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
        let (rules, state, reactions, moment) =
            (self.rules, &*self.state, &mut self.work.reactions, Moment::Event(event));
        let answers = |trigger: &Trigger| trigger.moment == moment && trigger.accepts(occurrence, tags);
        let mut queue = |link: Link, trigger: &Trigger, priority: i32| {
            let is_concerned = match trigger.subject {
                Subject::Bearer => link.bearer == subject,
                Subject::Allies => link.bearer != subject && !state.are_enemies(link.bearer, subject),
                Subject::Enemies => state.are_enemies(link.bearer, subject),
                Subject::Anyone => true,
            };
            let outlives_bearer = link.bearer == subject && (event == On::Defeat || trigger.even_if_defeated);
            if is_concerned && (outlives_bearer || state.is_alive(link.bearer)) {
                let is_card = matches!(link.host, Host::Card(_));
                let seat = state.lineup.iter().position(|own| *own == link.bearer);
                let Some(seat) = seat.or(is_card.then_some(0)) else { return };
                let order =
                    (Reverse(trigger.priority), Reverse(priority), seat, is_card, link.instance, reactions.len());
                reactions.push(Reaction { link, occurrence: *occurrence, order, outlives_bearer });
            }
        };
        for attachment in &state.attachments {
            let (rule, host) = (&rules.attachments[attachment.rule], Host::Attachment(attachment.rule));
            if !rule.moments.contains(moment) {
                continue;
            }
            for (trigger, index) in rule.triggers.iter().zip(0..).filter(|(trigger, _)| answers(trigger)) {
                for bearer in state.bearers(attachment.holder) {
                    queue(Link { instance: attachment.id, host, trigger: index, bearer }, trigger, rule.priority);
                }
            }
        }
        if rules.card_moments.contains(moment) {
            let lying =
                state.all_piles(rules).flat_map(|pile| state.cards(pile).iter().map(move |card| (card, Some(pile))));
            for (card, pile) in lying.chain(occurrence.card.as_ref().map(|card| (card, None))) {
                for (own, index) in rules.card(card).triggers.iter().zip(0..) {
                    if own.listens_from(rules, pile.map(|pile| pile.zone)) && answers(&own.trigger) {
                        let bearer = pile.map_or(subject, |pile| pile.owner.unwrap_or(ActorId::RUN_OWNER));
                        queue(
                            Link { instance: card.id, host: Host::Card(card.variant), trigger: index, bearer },
                            &own.trigger,
                            0,
                        );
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
        let woken = self.work.reactions.len() - first;
        self.spend_of_command(woken, |own| Some(&own.trigger(own.work.reactions.get(first)?.link).place))?;
        self.work.reactions[first..].sort_unstable_by_key(|reaction| reaction.order);
        let mut verdict = Verdict::Untouched;
        for index in first..self.work.reactions.len() {
            let reaction = self.work.reactions[index];
            let (link, occurrence, trigger) = (reaction.link, &reaction.occurrence, self.trigger(reaction.link));
            // One fall takes one revive.
            if trigger.moment == Moment::Event(On::BeforeDefeat) && !self.is_falling(occurrence) {
                break;
            }
            match self.work.chain.permission(link, trigger, occurrence) {
                Permission::Afterwards => self.work.chain.postpone(reaction),
                Permission::Now if self.can_react(&reaction) && self.fire(link, Some(occurrence))? => {
                    verdict = if trigger.cancels { Verdict::Cancelled } else { Verdict::Passed };
                }
                Permission::Now | Permission::Never => {}
            }
            if verdict == Verdict::Cancelled {
                break;
            }
        }
        self.work.reactions.truncate(first);
        Ok(verdict)
    }

    fn can_react(&self, reaction: &Reaction) -> bool {
        reaction.outlives_bearer || self.state.is_alive(reaction.link.bearer)
    }

    /// Drops the reactions from position `first` on, but for those to `event`.
    pub(super) fn keep_only_reactions(&mut self, first: usize, event: On) {
        let mut reactions = std::mem::take(&mut self.work.reactions);
        reactions.extract_if(first.., |own| self.trigger(own.link).moment != Moment::Event(event)).for_each(drop);
        self.work.reactions = reactions;
    }

    /// Takes all that is queued, for [`Self::run_each_alone`].
    pub(super) fn take_reactions(&mut self) -> SmallVec<[Reaction; 4]> {
        self.work.reactions.drain(..).collect()
    }

    /// Runs each reaction as an action of its own, as a boundary does with its triggers.
    pub(super) fn run_each_alone(&mut self, mut reactions: SmallVec<[Reaction; 4]>) -> Run {
        reactions.sort_unstable_by_key(|reaction| reaction.order);
        for reaction in &reactions {
            if self.state.fight().is_some() && self.can_react(reaction) {
                let Reaction { link, ref occurrence, .. } = *reaction;
                self.guarded(self.origin_of(link), |executor| executor.fire(link, Some(occurrence)).map(drop))?;
            }
        }
        Ok(())
    }

    /// Whether a trigger that is running or waiting may still bring an actor onto the field.
    pub(super) fn awaits_summon(&self) -> bool {
        let summons = |effect: &&Effect| effect.kind == EffectType::Summon;
        let mut waiting = self.work.reactions.iter().map(|own| self.trigger(own.link));
        waiting.any(|own| own.moment == Moment::Event(On::Defeat) && flatten(&own.effects).iter().any(summons))
    }

    pub(super) fn trigger(&self, link: Link) -> &'a Trigger {
        match link.host {
            Host::Attachment(rule) => &self.rules.attachments[rule].triggers[link.trigger as usize],
            Host::Card(variant) => &self.rules.variant(variant).triggers[link.trigger as usize].trigger,
        }
    }

    pub(super) fn origin_of(&self, link: Link) -> Origin<'a> {
        let label = match link.host {
            Host::Attachment(rule) => &self.rules.attachments[rule].label,
            Host::Card(variant) => &self.rules.variant(variant).action.label,
        };
        Origin { label: Some(label), actor: Some(link.bearer) }
    }

    /// The card of a trigger, unless it has left the zones that the trigger works in.
    fn listening_card(&self, link: Link, variant: VariantId, event: Option<&Occurrence>) -> Option<Card> {
        let trigger = &self.rules.variant(variant).triggers[link.trigger as usize];
        let Some(zones) = &trigger.zones else { return event?.card };
        let spot = self.state.find_card(self.rules, link.instance)?;
        let has_left_hand = self.work.memory.is_in_play(link.instance, spot.pile) && self.rules.zones.are_hands(zones);
        (trigger.listens_from(self.rules, Some(spot.pile.zone)) && !has_left_hand).then(|| *self.state.card(spot))
    }

    /// Runs a trigger as an action of its own, if it still can. Returns whether it did.
    pub(super) fn fire(&mut self, link: Link, event: Option<&Occurrence>) -> Run<bool> {
        let trigger = self.trigger(link);
        self.work.chain.enter(link, trigger, event, self.state);
        let has_fired = self.fire_once(link, event)?;
        while let Some(next) = self.work.chain.next_or_leave(trigger) {
            if self.can_react(&next) {
                self.fire_once(next.link, Some(&next.occurrence))?;
            }
        }
        Ok(has_fired)
    }

    fn fire_once(&mut self, link: Link, event: Option<&Occurrence>) -> Run<bool> {
        let trigger = self.trigger(link);
        let (Link { instance, bearer, .. }, card) = (link, &mut None);
        let scene = Scene { event, target: Some(bearer), ..Scene::of(bearer) };
        let scene = match link.host {
            Host::Attachment(_) => self.state.attachment_index(instance).map(|index| {
                let attachment = &self.state.attachments[index];
                Scene { source: attachment.source.unwrap_or(bearer), ..scene }.within(attachment, bearer)
            }),
            Host::Card(variant) => {
                self.listening_card(link, variant, event).map(|own| scene.on(Some(card.insert(own))))
            }
        };
        let counter = trigger.limit.map(|TriggerLimit { count, per }| match link.host {
            Host::Attachment(_) => (CounterKey::Fired { attachment: instance, trigger: link.trigger, per }, count),
            Host::Card(_) => (CounterKey::CardFired { card: instance, trigger: link.trigger, per }, count),
        });
        let is_spent = counter.is_some_and(|(key, limit)| self.state.counter(key) >= limit);
        let Some(scene) = scene.filter(|_| !is_spent) else { return Ok(false) };
        // A secret card gives itself away by acting.
        if let Some(spot) = scene.this_card.and_then(|card| self.state.find_card(self.rules, card.id)) {
            self.reader().may_read(spot.pile);
        }
        if !self.reader().holds(&trigger.condition, &scene).map_err(|fault| Stop::from(fault).at(&trigger.place))? {
            return Ok(false);
        }
        if let Some((key, _)) = counter {
            self.state.set_counter(key, self.state.counter(key) + 1);
        }
        let origin = self.origin_of(link);
        let outer = std::mem::replace(&mut self.origin, origin);

        self.emit(|executor| EventKind::TriggerFired {
            actor: executor.name(link.bearer),
            trigger: trigger.id.clone(),
        });
        self.run_effects(&trigger.effects, &scene, &[link.bearer])?;

        self.origin = outer;
        Ok(true)
    }

    /// Blames a loop of triggers if there is one.
    #[cold]
    pub(super) fn limit_reached(&self, limit: std::fmt::Arguments) -> Stop {
        let chain = self.work.chain.links();
        // By definition, not by instance: a status can loop by applying itself afresh.
        let is_same = |a: &Link, b: &Link| (a.host, a.trigger, a.bearer) == (b.host, b.trigger, b.bearer);
        let mut looping: Vec<_> = (chain.clone())
            .filter(|link| chain.clone().filter(|other| is_same(link, other)).count() > 1)
            .map(|link| format!("`{}`", self.trigger(link).place))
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
