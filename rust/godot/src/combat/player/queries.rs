//! What a scene may know of a game.

use godot::prelude::*;

use super::{CombatSeat, CombatSession, Player};
use crate::combat::arguments::{number, optional};
use crate::combat::fault::READING;
use crate::combat::views::{
    CombatAction, CombatActor, CombatCard, CombatChoice, CombatEncounter, CombatLayout, CombatRun, CombatZone, all, one,
};

for_session_and_seat! {
    /// Whether a fight is in progress.
    #[func]
    fn is_in_encounter(&self) -> bool {
        self.read(|session| Ok(session.is_in_encounter()))
    }

    /// The run.
    #[func(gd_self)]
    fn get_run(this: Gd<Self>) -> Option<Gd<CombatRun>> {
        Self::show(&this, |session| Ok(session.run_view()), one)
    }

    /// What the run's resources, zones and flows are for, so that a screen can lay out any game.
    #[func(gd_self)]
    fn get_layout(this: Gd<Self>) -> Option<Gd<CombatLayout>> {
        Self::show(&this, |session| Ok(session.layout()), one)
    }

    /// The fight in progress, or else the one that has just ended; null before the first.
    #[func(gd_self)]
    fn get_encounter(this: Gd<Self>) -> Option<Gd<CombatEncounter>> {
        Self::show(&this, |session| Ok(session.encounter()), |view| view.and_then(one))
    }

    /// Everyone on the field, in their order there. That includes the defeated, unless they were units.
    #[func(gd_self)]
    fn get_actors(this: Gd<Self>) -> Array<Gd<CombatActor>> {
        Self::show(&this, |session| Ok(session.actors()), all)
    }

    /// One actor, or null.
    #[func(gd_self)]
    fn get_actor(this: Gd<Self>, id: StringName) -> Option<Gd<CombatActor>> {
        Self::show(&this, |session| Ok(session.actor(&id.to_string())?), one)
    }

    /// The slots of the board, empty or not. They can be targeted and bear statuses, as actors do.
    #[func(gd_self)]
    fn get_slots(this: Gd<Self>) -> Array<Gd<CombatActor>> {
        Self::show(&this, |session| Ok(session.slots()), all)
    }

    /// Every pile of every zone.
    #[func(gd_self)]
    fn get_zones(this: Gd<Self>) -> Array<Gd<CombatZone>> {
        Self::show(&this, |session| Ok(session.zones()), all)
    }

    /// One zone, or null. Where each actor has a pile of it, `owner`'s, or else the player's.
    #[func(gd_self)]
    fn get_zone(this: Gd<Self>, id: StringName, #[opt(default = "")] owner: StringName) -> Option<Gd<CombatZone>> {
        Self::show(&this, |session| Ok(session.zone(&id.to_string(), optional(&owner).as_deref())?), one)
    }

    /// A card that the player can see, or null. Its numbers are against `target`, or else an enemy with no status.
    #[func(gd_self)]
    fn get_card(this: Gd<Self>, instance: i64, #[opt(default = "")] target: StringName) -> Option<Gd<CombatCard>> {
        Self::show(&this, |session| Ok(session.card(number("instance", instance)?, optional(&target).as_deref())?), one)
    }

    /// An ability of the active actor or a run action, or null. Its numbers are against `target`, if one is given.
    #[func(gd_self)]
    fn get_action(this: Gd<Self>, id: StringName, #[opt(default = "")] target: StringName) -> Option<Gd<CombatAction>> {
        Self::show(&this, |session| Ok(session.action(&id.to_string(), optional(&target).as_deref())?), one)
    }

    /// The question that a command is waiting on, or null.
    #[func(gd_self)]
    fn get_pending_choice(this: Gd<Self>) -> Option<Gd<CombatChoice>> {
        Self::show(&this, |session| Ok(session.pending_choice()), |view| view.and_then(one))
    }

    /// The seats that the game is waiting for: those that are asked a question, or else the one whose turn it is, or
    /// between fights all that can go on.
    #[func]
    fn get_awaited_seats(&self) -> PackedStringArray {
        READING.attempt(|| Ok(self.awaited().iter().map(|seat| GString::from(&**seat)).collect()))
    }
}
