//! The passing of ticks, and cooldowns that the game changes.

use super::{TagEvent, TagHolder};
use crate::{TagError, TagErrorCode, TagLibrary, TagRuleId};

/// An advance this short is always carried out.
const SHORT_ADVANCE: u32 = 64;

impl TagHolder {
    /// The most pulses and steps of decay that one [`advance`](Self::advance) of more than 64 ticks goes through.
    pub const MAX_STEPS: usize = 16_384;

    /// Lets `ticks` pass. One large step gives the same events and the same state as many small ones.
    #[inline]
    pub fn advance(&mut self, library: &TagLibrary, ticks: u32) -> Result<(), TagError> {
        self.events.clear();
        let pulses = || self.playing.iter().any(|playback| library.track(playback.track).period().is_some());
        let changes = || self.bases.next_decay().is_some() || pulses();
        if ticks <= SHORT_ADVANCE || !changes() {
            return self.pass(library, ticks, usize::MAX);
        }
        let mut trial = self.clone();
        trial.pass(library, ticks, Self::MAX_STEPS).map(|()| *self = trial)
    }

    /// Makes the cooldown of `rule` end in `ticks`; with 0, at once.
    pub fn set_cooldown(&mut self, library: &TagLibrary, rule: TagRuleId, ticks: u32) -> Result<(), TagError> {
        self.events.clear();
        if !library.rules().has_cooldown(rule) {
            let message = format!("the rule `{}` has no `cooldown`", library.rules().name(rule));
            return Err(TagError::new(TagErrorCode::UnknownRule, message));
        }
        self.timers.set_cooldown(rule, ticks);
        Ok(())
    }

    /// The ticks that have passed since it was made. They are not saved.
    pub(crate) fn clock(&self) -> u64 {
        self.clock
    }

    #[inline]
    fn pass(&mut self, library: &TagLibrary, mut ticks: u32, mut steps_left: usize) -> Result<(), TagError> {
        if !self.is_started {
            self.settle(library);
        }
        while ticks > 0 {
            let next_decay = self.bases.next_decay();
            let step = ticks.min(self.next_edge).min(self.next_pulse).min(next_decay.unwrap_or(u32::MAX));
            ticks -= step;
            self.next_edge -= step;
            self.next_pulse -= step;
            self.clock = self.clock.wrapping_add(step.into());
            self.timers.advance(step);
            self.bases.pass(step);
            self.playing.iter_mut().for_each(|playback| playback.elapsed = playback.elapsed.saturating_add(step));
            self.grants.iter_mut().flat_map(|grant| &mut grant.remaining).for_each(|remaining| *remaining -= step);
            let decays = next_decay == Some(step);
            if decays || self.next_edge == 0 || self.next_pulse == 0 {
                let steps = usize::from(decays) + self.conclude_tick(library);
                steps_left = steps_left.checked_sub(steps).ok_or_else(too_many_steps)?;
            }
        }
        Ok(())
    }

    /// Returns how many pulses there were.
    #[inline(never)]
    fn conclude_tick(&mut self, library: &TagLibrary) -> usize {
        let earlier = self.events.len();
        if self.next_edge == 0 {
            self.drop_grants(library, |grant| grant.remaining == Some(0));
            self.reach_track_edges(library, 0);
            self.settle(library);
        } else {
            if self.next_pulse == 0 {
                self.reach_track_edges(library, 0);
                self.next_pulse = self.find_next_pulse(library);
            }
            self.settle_values(library);
        }
        self.events[earlier..].iter().filter(|event| matches!(event, TagEvent::Pulse { .. })).count()
    }

    /// Ticks until a track or a grant next changes what it gives. It is never 0.
    pub(super) fn find_next_edge(&self, library: &TagLibrary) -> u32 {
        let tracks = self.playing.iter().filter_map(|each| each.timeline(library).next_edge(each.elapsed));
        tracks.chain(self.grants.iter().filter_map(|grant| grant.remaining)).min().unwrap_or(u32::MAX)
    }

    /// Ticks until a track next pulses. It is never 0.
    pub(super) fn find_next_pulse(&self, library: &TagLibrary) -> u32 {
        let periodic = self.playing.iter().filter(|each| library.track(each.track).period().is_some());
        periodic.filter_map(|each| each.timeline(library).next_pulse(each.elapsed)).min().unwrap_or(u32::MAX)
    }
}

#[cold]
fn too_many_steps() -> TagError {
    let limit = TagHolder::MAX_STEPS;
    let message = format!("one advance goes through at most {limit} pulses and steps of decay; take smaller steps");
    TagError::new(TagErrorCode::LimitExceeded, message)
}
