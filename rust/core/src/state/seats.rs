//! Seats, which give commands and know things, and what each may see of the piles.

use super::{ActorId, Pile, State};
use crate::definitions::{ContentsVisibility, Controller, OrderVisibility};
use crate::rules::{Hooks, RuleKey, Rules};

/// Someone who gives commands and knows things: its position among the run's seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct SeatId(pub u8);

impl SeatId {
    /// It has no hero, and knows only what everyone does.
    pub(crate) const SPECTATOR: Self = Self(15);
}

/// The seats that may know something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Audience(u16);

impl Audience {
    pub(crate) const NOBODY: Self = Self(0);
    pub(crate) const EVERYONE: Self = Self(u16::MAX);

    #[inline]
    pub(crate) fn includes(self, seat: SeatId) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    pub(crate) fn only(seat: Option<SeatId>) -> Self {
        Self(seat.map_or(0, |seat| 1 << seat.0))
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl State {
    /// The actor whose turn it is, or between fights the leader.
    #[inline]
    pub(crate) fn sender(&self) -> ActorId {
        self.fight().map_or(self.leader(), |fight| fight.active)
    }

    /// None for an AI, and for its units.
    #[inline]
    pub(crate) fn seat_of(&self, actor: ActorId) -> Option<SeatId> {
        let actor = &self[if self[actor].controller == Controller::Hero { self.master_of(actor) } else { actor }];
        (actor.controller == Controller::Player).then_some(actor.seat)
    }

    pub(crate) fn heroes_of(&self, seat: SeatId) -> impl Iterator<Item = ActorId> {
        self.heroes().take(self.actors.len()).filter(move |hero| self[*hero].seat == seat)
    }

    /// The viewer's hero: the one who is acting if it is, and otherwise its first.
    pub(crate) fn viewers_hero(&self) -> ActorId {
        let own = || self.heroes_of(self.head.viewer);
        let acting = own().find(|hero| *hero == self.acting_hero());
        acting.or_else(|| own().find(|hero| self.is_alive(*hero))).or_else(|| own().next()).unwrap_or(self.leader())
    }

    /// Shows the game to this seat, unless the state belongs to one.
    #[inline]
    pub(crate) fn turn_viewer(&mut self, seat: SeatId) {
        if !self.head.is_viewer_fixed {
            self.head.viewer = seat;
        }
    }

    /// Who may know which cards the pile holds.
    #[inline]
    pub(crate) fn contents_audience(&self, rules: &Rules, pile: Pile) -> Audience {
        if let Some(is_shown) = self.changed_sight(rules, RuleKey::ShowsContents(pile.zone), pile.owner) {
            return if is_shown { Audience::EVERYONE } else { Audience::NOBODY };
        }
        match (rules.zones.zones[pile.zone].visibility.contents, pile.owner) {
            (ContentsVisibility::All, _) | (ContentsVisibility::Owner, None) => Audience::EVERYONE,

            (ContentsVisibility::Owner, Some(owner)) => Audience::only(self.seat_of(owner)),
            (ContentsVisibility::None | ContentsVisibility::ToolCapability, _) => Audience::NOBODY,
        }
    }

    /// Who may know in what order they lie. A pile that has no order has none to hide.
    #[inline]
    pub(crate) fn order_audience(&self, rules: &Rules, pile: Pile) -> Audience {
        let zone = &rules.zones.zones[pile.zone];
        let changed = self.changed_sight(rules, RuleKey::ShowsOrder(pile.zone), pile.owner);
        match (zone.is_ordered, changed.unwrap_or(zone.visibility.order == OrderVisibility::Visible)) {
            (false, _) => Audience::EVERYONE,
            (true, true) => self.contents_audience(rules, pile),

            (true, false) => Audience::NOBODY,
        }
    }

    /// Whether the pile is sure to be shown, with no need to work out its audience.
    #[inline(always)]
    fn is_plainly_open(&self, rules: &Rules, pile: Pile) -> bool {
        rules.zones.zones[pile.zone].is_open && !self.is_hooked(Hooks::SIGHT) && self.is_viewers(pile.owner)
    }

    /// Whether the viewer commands this owner of a pile, or there is none.
    #[inline(always)]
    pub(crate) fn is_viewers(&self, owner: Option<ActorId>) -> bool {
        (self.head.party.seats == 1 && self.head.viewer == SeatId(0))
            || owner.is_none_or(|owner| self[owner].seat == self.head.viewer)
    }

    /// Whether the viewer may know which cards the pile holds.
    #[inline]
    pub(crate) fn shows_contents(&self, rules: &Rules, pile: Pile) -> bool {
        self.is_plainly_open(rules, pile) || self.contents_audience(rules, pile).includes(self.head.viewer)
    }

    /// As [`Self::hides_order`], for the seat of an actor who is about to be asked.
    pub(crate) fn hides_order_from(&self, rules: &Rules, pile: Pile, chooser: ActorId) -> bool {
        match self.seat_of(chooser).filter(|seat| *seat != self.head.viewer) {
            Some(seat) => !self.order_audience(rules, pile).includes(seat),
            None => self.hides_order(rules, pile),
        }
    }

    /// Whether the pile has an order that the viewer may not know.
    #[inline(always)]
    pub(crate) fn hides_order(&self, rules: &Rules, pile: Pile) -> bool {
        let zone = &rules.zones.zones[pile.zone];
        match self.is_plainly_open(rules, pile) {
            true => zone.is_ordered && zone.visibility.order != OrderVisibility::Visible,
            false => !self.order_audience(rules, pile).includes(self.head.viewer),
        }
    }
}
