//! `TagTrack`: a timeline to look at.

use std::sync::Arc;

use godot::prelude::*;

use super::call::describe_numbers;
use super::library::SharedLibrary;
use super::result::{Fault, or_report, whole};
use crate::convert::to_dictionary;

/// The timeline of an action or effect, from `TagRegistry.get_track()`.
///
/// `TagSet.start_action()` and `TagSet.apply_effect()` play it, by name.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct TagTrack {
    library: Arc<SharedLibrary>,
    track: cardwright_tags::TagTrack,
}

#[godot_api]
impl TagTrack {
    /// Its key in the tag file.
    #[func]
    fn get_name(&self) -> StringName {
        self.track.name().into()
    }

    /// Its length in ticks: 0 if it is instant, -1 if it lasts until stopped.
    #[func]
    fn get_duration(&self) -> i64 {
        self.track.duration().map_or(-1, i64::from)
    }

    /// The ticks between its pulses; 0 if it has none.
    #[func]
    fn get_period(&self) -> i64 {
        self.track.period().map_or(0, |period| period.get().into())
    }

    /// The numbers that it carries unless a call gives others, by name.
    #[func]
    fn get_values(&self) -> VarDictionary {
        describe_numbers(self.track.numbers())
    }

    /// The game's own data, as the tag file has it.
    #[func]
    fn get_metadata(&self) -> VarDictionary {
        to_dictionary(self.track.metadata())
    }

    /// The tags by which rules know it, with their ancestors and types.
    #[func]
    fn get_tags(&self) -> PackedStringArray {
        self.library.names_of(self.track.carried().iter())
    }

    /// The name of the phase that `tick` lies in, or an empty name.
    #[func]
    fn get_phase_at(&self, tick: i64) -> StringName {
        or_report(whole("tick", tick, 0).map(|tick| self.track.phase_at(tick).unwrap_or_default().into()))
    }

    /// The tags that it grants at `tick`, without what they imply.
    #[func]
    fn get_grants_at(&self, tick: i64) -> PackedStringArray {
        or_report(whole("tick", tick, 0).map(|tick| self.library.names_of(self.track.grants_at(tick))))
    }
}

impl TagTrack {
    pub(super) fn find(shared: &Arc<SharedLibrary>, name: &StringName) -> Result<Gd<Self>, Fault> {
        let library = shared.read().clone();
        let track = library.track(library.track_id(&name.to_string())?).clone();
        Ok(Gd::from_object(Self { library: Arc::clone(shared), track }))
    }
}
