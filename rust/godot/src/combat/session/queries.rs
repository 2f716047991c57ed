//! What a scene may know of a session, and the trace.

use godot::prelude::*;

use super::CombatSession;
use crate::combat::arguments::{number, optional};
use crate::combat::fault::READING;
use crate::combat::views::{
    CombatAction, CombatActor, CombatCard, CombatChoice, CombatEncounter, CombatLayout, CombatRun, CombatZone, all, one,
};
use crate::convert::to_dictionary;
use crate::tags::TagSet;

#[godot_api(secondary)]
impl CombatSession {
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

    /// Everyone on the field, the defeated included, in seat order.
    #[func(gd_self)]
    fn get_actors(this: Gd<Self>) -> Array<Gd<CombatActor>> {
        Self::show(&this, |session| Ok(session.actors()), all)
    }

    /// One actor, or null.
    #[func(gd_self)]
    fn get_actor(this: Gd<Self>, id: StringName) -> Option<Gd<CombatActor>> {
        Self::show(&this, |session| Ok(session.actor(&id.to_string())?), one)
    }

    /// An actor's tags as a read-only set that follows the session, or null. Its signals come after each command's
    /// events and tell the net change. It is empty while no actor has this id.
    #[func]
    fn get_tags(&self, actor: StringName) -> Option<Gd<TagSet>> {
        READING.attempt(|| Ok(Some(self.state.lock().tag_set(actor.to_string())?)))
    }

    /// Every pile of every zone.
    #[func(gd_self)]
    fn get_zones(this: Gd<Self>) -> Array<Gd<CombatZone>> {
        Self::show(&this, |session| Ok(session.zones()), all)
    }

    /// As `get_zones()`, for a tool: it also shows others' piles, and what is marked `ToolCapability`.
    #[func(gd_self)]
    fn inspect_zones(this: Gd<Self>) -> Array<Gd<CombatZone>> {
        Self::show(&this, |session| Ok(session.inspect_zones()), all)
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

    /// Whether later commands record a trace. It slows them, and never changes what they do.
    #[func]
    fn set_tracing(&self, enabled: bool) {
        self.state.lock().is_tracing = enabled;
    }

    /// Whether commands record a trace.
    #[func]
    fn is_tracing(&self) -> bool {
        self.state.lock().is_tracing
    }

    /// Every step and calculation of the last command that succeeded; empty if it was not traced. It shows rolls and
    /// is not translated, so it is for tools.
    #[func]
    fn get_trace(&self) -> VarDictionary {
        READING.attempt(|| Ok(self.state.lock().trace.as_ref().map(to_dictionary).unwrap_or_default()))
    }

    /// `get_trace()` as JSON text; empty if there is none.
    #[func]
    fn get_trace_json(&self) -> GString {
        READING.attempt(|| {
            let json = self.state.lock().trace.as_ref().and_then(|trace| serde_json::to_string(trace).ok());
            Ok(json.unwrap_or_default().as_str().into())
        })
    }
}
