//! Hooks: the points in play at which a status, a modifier, a relic or a card has something to do.
//!
//! The state keeps the union of the hooks that are in play, so an event that nothing awaits costs one test.

use std::ops::{BitOr, BitOrAssign};

use crate::definitions::{Boundary, On, OwnerScope, Subject};
use crate::rules::*;
use crate::table::Id;

/// A set of hooks. There can be any number of events and topics, so several may share a bit. The set therefore tells
/// for certain only that a hook is absent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hooks(u64);

/// What an event is about, for a trigger that answers only some events of a kind.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Topic {
    Resource(ResourceId),
    Status(AttachmentId),
    FromZone(ZoneId),
    ToZone(ZoneId),
    Event(EventId),
}

impl Hooks {
    pub(crate) const NONE: Self = Self(0);
    /// Whenever a number that can be changed is read.
    pub(crate) const RULES: Self = Self(1 << 7);
    /// Likewise, for those that decide what the player sees.
    pub(crate) const SIGHT: Self = Self(1 << 13);
    /// Whenever an action is checked.
    pub(crate) const CHECK: Self = Self(1 << 8);
    /// Whenever a cost is worked out.
    pub(crate) const PRICE: Self = Self(1 << 9);
    /// Whenever abilities are listed.
    pub(crate) const ABILITIES: Self = Self(1 << 10);
    /// The end of each command.
    pub(crate) const COMMAND: Self = Self(1 << 11);

    /// Every trigger on `CardMoved` has this one too, which is quicker to test than those of two zones.
    pub(crate) const ANY_MOVE: Self = Self(1 << 12);
    /// Every interceptor that changes an amount has this one too.
    pub(crate) const AMOUNT: Self = Self(1 << 14);
    pub(crate) const IDLE: Self = Self::any(On::Idle);
    pub(crate) const BEFORE_MOVE: Self = Self::any(On::BeforeMove);
    /// Each play tests it, so it shares no bit. No boundary uses this one.
    pub(crate) const BEFORE_PLAY: Self = Self(1);
    pub(crate) const SHUFFLED: Self = Self::any(On::Shuffled);
    /// Those that keep a flow's move from going straight along its route.
    pub(crate) const DETOURS: Self = Self(Self::BEFORE_MOVE.0 | Self::SHUFFLED.0 | Self::RULES.0 | Self::SIGHT.0);

    #[inline(always)]
    pub(crate) const fn boundary(boundary: Boundary) -> Self {
        Self(1 << boundary as u32)
    }

    /// The hook of a trigger that answers `event`, whatever it is about.
    #[inline(always)]
    const fn any(event: On) -> Self {
        use On::*;
        // Only events that are seldom raised share a bit.
        let position = match event {
            CardPlayed | BeforePlay => 0,
            CardMoved => 1,
            ImpactDealt => 2,
            ImpactReceived => 3,
            ResourceChanged => 4,
            StatusApplied => 5,
            StatusRemoved => 6,
            Gained => 7,
            Lost => 8,
            TagGained | TagLost => 9,
            Defeat | BeforeDefeat => 10,
            BeforeApplication | BeforeAmount => 11,
            Shuffled => 12,
            Idle => 13,
            BeforeMove => 14,
            ActionTaken => 15,
            CardGained | CardCreated | Own | Summoned | PileEmpty => 16,
        };
        Self(1 << (15 + position))
    }

    /// The hook of a trigger that answers `event`, whatever it is about or else only for one topic.
    #[inline(always)]
    fn event(event: On, topic: Option<Topic>) -> Self {
        // The offsets keep the first few topics of each kind and event apart.
        let topic = match topic {
            None => return Self::any(event),
            Some(Topic::Resource(resource)) => resource.index(),
            Some(Topic::Status(status)) => status.index() + 8,
            Some(Topic::FromZone(zone)) => zone.index() + 26,
            Some(Topic::ToZone(zone)) => zone.index(),
            Some(Topic::Event(event)) => event.index(),
        };
        Self(1 << (32 + (6 * event as usize + topic) % 32))
    }

    /// The hooks of all triggers that could answer an event about this topic.
    #[inline(always)]
    pub(crate) fn raised_by(event: On, topic: Option<Topic>) -> Self {
        Self::event(event, None) | Self::event(event, topic)
    }

    /// Likewise, for a card that comes from or goes to nowhere if a zone is missing.
    #[inline(always)]
    pub(crate) fn raised_by_move(from: Option<ZoneId>, to: Option<ZoneId>) -> Self {
        Self::raised_by(On::CardMoved, from.map(Topic::FromZone)) | Self::event(On::CardMoved, to.map(Topic::ToZone))
    }

    /// Whether the two sets may have a hook in common.
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0 || !are_passes_on()
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Hooks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Hooks {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Trigger {
    fn hook(&self) -> Hooks {
        let topic = (self.resource.map(Topic::Resource))
            .or(self.status.map(Topic::Status))
            .or(self.event.map(Topic::Event))
            .or(self.to_zone.map(Topic::ToZone))
            .or(self.from_zone.map(Topic::FromZone));
        match self.moment {
            Moment::Boundary(boundary) => Hooks::boundary(boundary),
            Moment::Event(event @ (On::Shuffled | On::BeforeMove | On::PileEmpty)) => Hooks::any(event),
            Moment::Event(On::BeforePlay) => Hooks::BEFORE_PLAY,
            Moment::Event(On::BeforeAmount) => Hooks::event(On::BeforeApplication, topic) | Hooks::AMOUNT,
            Moment::Event(event) => Hooks::event(event, topic) | Hooks::ANY_MOVE.when(event == On::CardMoved),
        }
    }
}

impl Tick {
    /// Those that an instance has while its duration is running.
    #[inline]
    pub(crate) fn hooks(self) -> Hooks {
        match self {
            Self::Never | Self::Node => Hooks::NONE,
            Self::At(boundary) => Hooks::boundary(boundary),
            Self::AfterBothSides => {
                Hooks::boundary(Boundary::StartActivation) | Hooks::boundary(Boundary::EndActivation)
            }
            Self::Command => Hooks::COMMAND,
        }
    }
}

/// The hooks of a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Listening {
    pub all: Hooks,
    /// Those that concern other actors than its bearer too.
    pub on_others: Hooks,
}

impl Listening {
    fn add(&mut self, trigger: &Trigger, has_any_bearer: bool) {
        self.all |= trigger.hook();
        self.on_others |= trigger.hook().when(has_any_bearer || trigger.subject != Subject::Bearer);
    }

    /// A play and an action are counted once they are over, and not as they are raised.
    pub(crate) fn of_histories(histories: &Histories, dormant: SeriesSet) -> Self {
        let mut listening = Self::default();
        for (id, series) in histories.series.iter() {
            if !series.is_of_actions() && !dormant.covers(SeriesSet::of(id)) {
                listening.add(&series.history.trigger, true);
            }
        }
        listening
    }

    pub(super) fn of_attachment(rule: &AttachmentRule) -> Self {
        let all = rule.decay.map_or(Hooks::NONE, |decay| Hooks::boundary(decay.boundary))
            | Hooks::CHECK.when(!rule.constraints.is_empty())
            | Hooks::RULES.when(rule.rule_changes.iter().any(|change| !change.key.is_about_sight()))
            | Hooks::SIGHT.when(rule.rule_changes.iter().any(|change| change.key.is_about_sight()))
            | Hooks::PRICE.when(!rule.cost_changes.is_empty())
            | Hooks::ABILITIES.when(!rule.abilities.is_empty());
        let mut listening = Self { all, on_others: Hooks::NONE };
        rule.triggers.iter().for_each(|trigger| listening.add(trigger, false));
        listening
    }
}

/// The hooks of one card, or of several together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CardListening {
    /// Those of the triggers and rule changes that work while it lies in some zone. Its bearer is taken to be the run's owner.
    pub lying: Listening,
    /// Those of the triggers that answer its own play or move.
    pub about_itself: Hooks,
    /// A bit for each zone that the first work from. Zones past the 64th share bits.
    zones: u64,
}

impl CardListening {
    pub(super) fn of(card: &CardRule, system: &ZoneSystem) -> Self {
        let mut listening = Self::default();
        for change in &card.rule_changes {
            listening.lying.all |= Hooks::RULES;
            let zones = system.zones.iter().filter(|(id, _)| change.works_from(system, *id));
            zones.for_each(|(id, _)| listening.zones |= 1 << (id.index() % 64));
        }
        for card_trigger in &card.triggers {
            listening.about_itself |= card_trigger.trigger.hook().when(card_trigger.listens_from(system, None));
            for (id, zone) in system.zones.iter().filter(|(id, _)| card_trigger.listens_from(system, Some(*id))) {
                listening.lying.add(&card_trigger.trigger, zone.scope == OwnerScope::Actor);
                listening.zones |= 1 << (id.index() % 64);
            }
        }
        listening
    }

    #[inline]
    pub(crate) fn may_listen_from(&self, zone: ZoneId) -> bool {
        self.zones >> (zone.index() % 64) & 1 == 1 || !are_passes_on()
    }
}

impl BitOrAssign for CardListening {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.lying.all |= other.lying.all;
        self.lying.on_others |= other.lying.on_others;
        self.about_itself |= other.about_itself;
        self.zones |= other.zones;
    }
}
