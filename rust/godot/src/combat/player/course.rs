//! What a player does between fights: the course and its offers.

use cardwright_core::Command;
use godot::prelude::*;

use super::{CombatSeat, CombatSession, Player};
use crate::combat::arguments::number;
use crate::combat::result::CombatResult;
use crate::combat::views::{CombatCourse, CombatOffer, all, one};

for_session_and_seat! {
    /// The run's course and what can come next on it; null if it has none.
    #[func(gd_self)]
    fn get_course(this: Gd<Self>) -> Option<Gd<CombatCourse>> {
        Self::show(&this, |session| Ok(session.course()), |view| view.and_then(one))
    }

    /// Goes on along the course, by the position of one of `get_course().options`. It closes the open offers.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, #[opt(default = 0)] option: i64) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Advance { option: number("option", option)? }))
    }

    /// The open rewards and shops, oldest first.
    #[func(gd_self)]
    fn get_offers(this: Gd<Self>) -> Array<Gd<CombatOffer>> {
        Self::show(&this, |session| Ok(session.offers()), all)
    }

    /// Takes the item at this position of an offer, paying its price.
    #[func(gd_self)]
    fn claim(this: Gd<Self>, offer: StringName, item: i64) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Claim { offer: offer.to_string(), item: number("item", item)? }))
    }

    /// Sells the card with this `instance` to an offer. The offer's `sales` list what it buys.
    #[func(gd_self)]
    fn sell_card(this: Gd<Self>, offer: StringName, card: i64) -> Gd<CombatResult> {
        Self::run(&this, || {
            Ok(Command::Sell { offer: offer.to_string(), card: Some(number("card", card)?), relic: None })
        })
    }

    /// Sells one stack of a relic to an offer.
    #[func(gd_self)]
    fn sell_relic(this: Gd<Self>, offer: StringName, relic: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Sell { offer: offer.to_string(), card: None, relic: Some(relic.to_string()) }))
    }

    /// Throws away one stack of a relic that takes a `slot`, such as a potion.
    #[func(gd_self)]
    fn discard_relic(this: Gd<Self>, relic: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::DiscardRelic { relic: relic.to_string() }))
    }

    /// Closes an offer.
    #[func(gd_self)]
    fn dismiss(this: Gd<Self>, offer: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Dismiss { offer: offer.to_string() }))
    }

    /// Between fights, makes this the hero who walks the course, claims rewards and takes run actions.
    #[func(gd_self)]
    fn set_leader(this: Gd<Self>, hero: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::SetLeader { hero: hero.to_string() }))
    }
}
