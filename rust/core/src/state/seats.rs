//! Who plays. "The player" has four meanings, which coincide as long as a run has one seat and one hero:
//!
//! | Meaning | Value |
//! | --- | --- |
//! | Whose cards, relics and resources last through the run | [`ActorId::RUN_OWNER`] |
//! | Who is shown events, views and previews | [`Seat::VIEWER`] |
//! | For whom a command is given | [`State::sender`] |
//! | Whose victory or defeat an outcome tells | [`State::home_side`] |

use super::{ActorId, Pile, State};
use crate::definitions::{ContentsVisibility, Controller, OrderVisibility};
use crate::rules::{Hooks, RuleKey, Rules, SideId};

/// Someone who gives commands and knows things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat(u8);

impl Seat {
    /// It commands every actor that no AI does.
    const FIRST: Self = Self(0);
    pub(crate) const VIEWER: Self = Self::FIRST;
}

/// The seats that may know something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Audience(u8);

impl Audience {
    pub(crate) const NOBODY: Self = Self(0);
    pub(crate) const EVERYONE: Self = Self(u8::MAX);

    #[inline]
    pub(crate) fn includes(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl State {
    /// The actor whose turn it is, or between fights the run's owner.
    #[inline]
    pub(crate) fn sender(&self) -> ActorId {
        self.fight().map_or(ActorId::RUN_OWNER, |fight| fight.active)
    }

    #[inline]
    pub(crate) fn home_side(&self) -> SideId {
        self[ActorId::RUN_OWNER].side
    }

    /// None for an AI.
    #[inline]
    pub(crate) fn seat_of(&self, actor: ActorId) -> Option<Seat> {
        (self[actor].controller == Controller::Player).then_some(Seat::FIRST)
    }

    /// Who may know which cards the pile holds.
    #[inline]
    pub(crate) fn contents_audience(&self, rules: &Rules, pile: Pile) -> Audience {
        if let Some(is_shown) = self.changed_sight(rules, RuleKey::ShowsContents(pile.zone), pile.owner) {
            return if is_shown { Audience::EVERYONE } else { Audience::NOBODY };
        }
        match (rules.zones.zones[pile.zone].visibility.contents, pile.owner) {
            (ContentsVisibility::All, _) | (ContentsVisibility::Owner, None) => Audience::EVERYONE,

            (ContentsVisibility::Owner, Some(owner)) => Audience(self.seat_of(owner).map_or(0, |seat| 1 << seat.0)),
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

    /// Whether the viewer may know which cards the pile holds.
    #[inline]
    pub(crate) fn shows_contents(&self, rules: &Rules, pile: Pile) -> bool {
        (rules.zones.zones[pile.zone].is_open && !self.is_hooked(Hooks::SIGHT))
            || self.contents_audience(rules, pile).includes(Seat::VIEWER)
    }

    /// Whether the pile has an order that the viewer may not know.
    #[inline(always)]
    pub(crate) fn hides_order(&self, rules: &Rules, pile: Pile) -> bool {
        let zone = &rules.zones.zones[pile.zone];
        match zone.is_open && !self.is_hooked(Hooks::SIGHT) {
            true => zone.is_ordered && zone.visibility.order != OrderVisibility::Visible,
            false => !self.order_audience(rules, pile).includes(Seat::VIEWER),
        }
    }
}
