//! Starting an action under the rules.

use super::playback::Role;
use super::{TagCall, TagHolder, TagPlayed};
use crate::{TagLibrary, TagRefusal, TagSource, TagTrackId, TagTrigger};

impl TagHolder {
    /// May this holder start `action`, against `target` if it has one?
    pub fn check_action(
        &self,
        library: &TagLibrary,
        action: TagTrackId,
        target: Option<&dyn TagSource>,
        call: &TagCall,
    ) -> Result<(), TagRefusal> {
        let (rules, track, actor) = (library.rules(), library.track(action), self.view());
        let carrier = &track.carrier(&call.numbers);
        let running = self.running_actions().map(|track| (library.track(track).carried(), track == action));
        rules.check_action_beside(carrier, actor, &self.timers, running.clone())?;
        if rules.may_not_last(track.carried()) && track.timeline(call.pace, 0).end != Some(0) {
            let mut cancelled =
                running.filter_map(|(carried, _)| rules.interruption(carried, actor, TagTrigger::Action(carrier)));
            if track.has_effect_at_start() || cancelled.next().is_some() {
                self.check_lasting(library, action, call)?;
            } else {
                rules.check_lasting(track.carried(), actor)?;
            }
        }
        target.map_or(Ok(()), |target| rules.check_target(carrier, actor, target))
    }

    /// Starts `action` if the rules allow it, after ending the actions that it interrupts.
    pub fn start_action(
        &mut self,
        library: &TagLibrary,
        action: TagTrackId,
        target: Option<&dyn TagSource>,
        call: impl Into<TagCall>,
    ) -> Result<TagPlayed, TagRefusal> {
        let call = call.into();
        self.begin_call(library);
        self.check_action(library, action, target, &call)?;
        let played = self.begin_action(library, action, call);
        self.settle(library);
        Ok(played)
    }

    /// The track of each action that is running, oldest first.
    pub fn running_actions(&self) -> impl Iterator<Item = TagTrackId> + Clone + '_ {
        self.playing.iter().filter(|playback| playback.is_action()).map(|playback| playback.track)
    }

    /// Starts the action on a copy: what it grants and what it ends can each decide whether a rule interrupts it.
    fn check_lasting(&self, library: &TagLibrary, action: TagTrackId, call: &TagCall) -> Result<(), TagRefusal> {
        let mut trial = self.clone();
        trial.begin_action(library, action, call.clone());
        trial.recount(library);
        loop {
            trial.update_suspensions(library);
            library.rules().check_lasting(library.track(action).carried(), trial.view())?;
            if !trial.end_interrupted(library) {
                return Ok(());
            }
        }
    }

    fn begin_action(&mut self, library: &TagLibrary, action: TagTrackId, call: TagCall) -> TagPlayed {
        let (rules, track) = (library.rules(), library.track(action));
        let trigger = TagTrigger::Action(&track.carrier(&call.numbers));
        for running in
            self.playing.iter().filter(|playback| playback.interruption(library, &self.tally.view, trigger).is_some())
        {
            rules.action_cancelled(library.track(running.track).carried(), track.carried(), &mut self.timers);
        }
        self.end_tracks(library, |actor, running| running.interruption(library, actor, trigger));
        rules.action_started(track.carried(), &mut self.timers);
        self.play(library, action, Role::Action, call)
    }
}
