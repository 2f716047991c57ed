//! Actions and effects: tracks that start, land and end under the rules.

use serde::{Deserialize, Serialize};

use super::{TagEnding, TagEvent, TagHandle, TagHolder};
use crate::{TagCounts, TagLibrary, TagRefusal, TagSource, TagTrackId, TagTrigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Role {
    Action,
    Effect,
}

/// A track that is running on a holder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagPlayback {
    /// Which playing this is.
    pub handle: TagHandle,
    /// What is playing.
    pub track: TagTrackId,
    /// On whose behalf.
    pub source: String,
    /// Ticks since it began.
    pub elapsed: u32,
    pub(super) role: Role,
}

impl TagPlayback {
    /// Whether the holder started it, as against received it.
    pub fn is_action(&self) -> bool {
        self.role == Role::Action
    }

    pub(super) fn interruption(&self, library: &TagLibrary, actor: &TagCounts, by: TagTrigger) -> Option<TagEnding> {
        let carried = self.is_action().then(|| library.track(self.track).carried())?;
        library.rules().interruption(carried, actor, by).map(TagEnding::Interrupted)
    }
}

impl TagHolder {
    /// The running tracks, oldest first.
    pub fn playing(&self) -> &[TagPlayback] {
        &self.playing
    }

    /// May this holder start `action`, against `target` if it has one?
    pub fn check_action(
        &self,
        library: &TagLibrary,
        action: TagTrackId,
        target: Option<&dyn TagSource>,
    ) -> Result<(), TagRefusal> {
        let (rules, carried) = (library.rules(), library.track(action).carried());
        rules.check_action(carried, &self.counts, &self.timers)?;
        target.map_or(Ok(()), |target| rules.check_target(carried, &self.counts, target))
    }

    /// Starts `action` if the rules allow it, after ending the actions that it interrupts.
    pub fn start_action(
        &mut self,
        library: &TagLibrary,
        action: TagTrackId,
        target: Option<&dyn TagSource>,
        source: &str,
    ) -> Result<TagHandle, TagRefusal> {
        self.events.clear();
        self.check_action(library, action, target)?;
        let carried = library.track(action).carried();
        self.end_tracks(library, |actor, running| running.interruption(library, actor, TagTrigger::Action(carried)));
        library.rules().action_started(carried, &mut self.timers);
        Ok(self.play(library, action, Role::Action, source))
    }

    /// Would `effect` land on this holder, from `attacker` if it has one?
    pub fn check_effect(
        &self,
        library: &TagLibrary,
        effect: TagTrackId,
        attacker: Option<&dyn TagSource>,
    ) -> Result<(), TagRefusal> {
        let nobody = TagCounts::default();
        library.rules().check_effect(library.track(effect).carried(), attacker.unwrap_or(&nobody), &self.counts)
    }

    /// Lands `effect` unless this holder is immune, after ending what it interrupts, cleanses or replaces.
    pub fn apply_effect(
        &mut self,
        library: &TagLibrary,
        effect: TagTrackId,
        attacker: Option<&dyn TagSource>,
        source: &str,
    ) -> Result<TagHandle, TagRefusal> {
        self.events.clear();
        self.check_effect(library, effect, attacker)?;
        let (rules, carried) = (library.rules(), library.track(effect).carried());
        self.end_tracks(library, |actor, held| match held.role {
            Role::Action => held.interruption(library, actor, TagTrigger::Effect(carried)),
            Role::Effect => rules.displacement(carried, library.track(held.track).carried()).map(TagEnding::Displaced),
        });
        self.drop_grants(library, |grant| rules.displacement(carried, library.registry().closure(grant.tag)).is_some());
        Ok(self.play(library, effect, Role::Effect, source))
    }

    /// Ends a running track early, and says whether it was running.
    pub fn stop(&mut self, library: &TagLibrary, handle: TagHandle) -> bool {
        self.events.clear();
        let ended = self.end_tracks(library, |_, playback| (playback.handle == handle).then_some(TagEnding::Stopped));
        self.settle(library);
        ended > 0
    }

    fn play(&mut self, library: &TagLibrary, track: TagTrackId, role: Role, source: &str) -> TagHandle {
        self.last_handle += 1;
        let handle = TagHandle(self.last_handle);
        self.playing.push(TagPlayback { handle, track, source: source.to_owned(), elapsed: 0, role });
        self.reach_track_edges(library, self.playing.len() - 1);
        self.settle(library);
        handle
    }

    /// Reports the phases that begin now in the tracks from `first` on, and ends the tracks that are over.
    pub(super) fn reach_track_edges(&mut self, library: &TagLibrary, first: usize) {
        for &TagPlayback { handle, track, elapsed, .. } in &self.playing[first..] {
            if library.track(track).starts_phase(elapsed) {
                self.events.push(TagEvent::Phase { handle, track, tick: elapsed });
            }
        }
        self.end_tracks(library, |_, each| {
            library.track(each.track).is_over(each.elapsed).then_some(TagEnding::Finished)
        });
    }

    /// The one way out for a track. `ending` sees the counts from before the call.
    pub(super) fn end_tracks(
        &mut self,
        library: &TagLibrary,
        ending: impl Fn(&TagCounts, &TagPlayback) -> Option<TagEnding>,
    ) -> usize {
        let before = self.playing.len();
        self.playing.retain(|playback| {
            let Some(ending) = ending(&self.counts, playback) else { return true };
            let carried = library.track(playback.track).carried();
            match (playback.role, ending) {
                (Role::Action, TagEnding::Finished) => library.rules().action_finished(carried, &mut self.timers),
                (Role::Action, _) => library.rules().action_interrupted(carried, &mut self.timers),
                (Role::Effect, _) => {}
            }
            self.events.push(TagEvent::Ended { handle: playback.handle, track: playback.track, ending });
            false
        });
        before - self.playing.len()
    }
}
