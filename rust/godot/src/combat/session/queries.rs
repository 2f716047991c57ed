//! Live tags, and what only a tool may know of a session.

use godot::prelude::*;

use super::CombatSession;
use crate::combat::fault::READING;
use crate::combat::player::Player;
use crate::combat::views::{CombatZone, all};
use crate::convert::to_dictionary;
use crate::tags::TagSet;

#[godot_api(secondary)]
impl CombatSession {
    /// An actor's tags as a read-only set that follows the session, or null. Its signals come after each command's
    /// events and tell the net change. It is empty while no actor has this id.
    #[func]
    fn get_tags(&self, actor: StringName) -> Option<Gd<TagSet>> {
        READING.attempt(|| Ok(Some(self.state.lock().tag_set(actor.to_string())?)))
    }

    /// As `get_zones()`, for a tool: it also shows others' piles, and what is marked `ToolCapability`.
    #[func(gd_self)]
    fn inspect_zones(this: Gd<Self>) -> Array<Gd<CombatZone>> {
        Self::show(&this, |session| Ok(session.inspect_zones()), all)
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
