//! Landing an effect under the rules, and suspending one that is held.

use std::cell::Cell;

use super::playback::Role;
use super::{TagCall, TagEnding, TagEvent, TagHandle, TagHolder, TagPlayback, TagPlayed};
use crate::rules::{HeldEffect, Landing};
use crate::{TagCarrier, TagLibrary, TagMask, TagNumbers, TagRefusal, TagSource, TagTrackId, TagTrigger};

/// How often an effect can resume within one change. It ends the rounds of effects that suspend one another.
const MAX_RESUMPTIONS: u8 = 3;

impl TagHolder {
    /// The track as which `effect` would land on this holder, from `attacker` if it has one.
    pub fn check_effect(
        &self,
        library: &TagLibrary,
        effect: TagTrackId,
        attacker: Option<&dyn TagSource>,
        call: &TagCall,
    ) -> Result<TagTrackId, TagRefusal> {
        self.plan(library, effect, attacker, call).map(|(effect, _)| effect)
    }

    /// Lands `effect` or a lesser grade of it, if the rules allow that, after ending what it interrupts, cleanses or
    /// replaces. Where it only renews an effect that is held, it gives that one.
    pub fn apply_effect(
        &mut self,
        library: &TagLibrary,
        effect: TagTrackId,
        attacker: Option<&dyn TagSource>,
        call: impl Into<TagCall>,
    ) -> Result<TagPlayed, TagRefusal> {
        let call = call.into();
        self.begin_call(library);
        let (effect, landing) = self.plan(library, effect, attacker, &call)?;
        let (rules, track, grants) = (library.rules(), library.track(effect), self.grants.len());
        let absorber = landing.absorbed_by.map(|index| match index.checked_sub(grants) {
            Some(index) => self
                .held_tracks()
                .nth(index)
                .map(|playback| TagPlayed { handle: playback.handle, track: playback.track }),
            None => None,
        });
        self.renew(library, &landing);

        let carrier = &track.carrier(&call.numbers);
        let position = Cell::new(0);
        let next_removal = || landing.removal_of(position.replace(position.get() + 1));
        self.drop_grants(library, |_| next_removal().is_some());
        self.end_tracks(library, |actor, held| match held.role {
            Role::Action => held.interruption(library, actor, TagTrigger::Effect(carrier)),
            Role::Effect => next_removal().map(TagEnding::Displaced),
        });
        for &threshold in &landing.cleansed_thresholds {
            self.timers.cleanse_threshold(rules.thresholds()[threshold].rule);
        }
        self.tally.doubt(landing.cleansed_thresholds);
        rules.effect_landed(track.carried(), &mut self.timers);

        let played = match absorber {
            None => self.play(library, effect, Role::Effect, call),
            Some(held) => {
                if track.period().is_none() {
                    self.bases.change(library, track, &call.numbers);
                }
                held.unwrap_or(TagPlayed { handle: TagHandle(0), track: effect })
            }
        };
        self.settle(library);
        Ok(played)
    }

    /// The grade that lands, and what it does to the held effects: first the grants, then the tracks.
    fn plan(
        &self,
        library: &TagLibrary,
        effect: TagTrackId,
        attacker: Option<&dyn TagSource>,
        call: &TagCall,
    ) -> Result<(TagTrackId, Landing), TagRefusal> {
        let (rules, nobody, no_numbers) = (library.rules(), TagMask::new(), TagNumbers::new());
        let (attacker, carrier_of) = (attacker.unwrap_or(&nobody), |track| library.track(track).carrier(&call.numbers));
        let effect = rules.downgraded(effect, carrier_of, attacker, self.view());
        let carrier = carrier_of(effect);
        rules.check_effect(&carrier, attacker, self.view())?;
        rules.check_effect_cooldowns(carrier.mask(), &self.timers)?;
        if !rules.displaces(&carrier) {
            return Ok((effect, Landing::default()));
        }
        let grants = self.grants.iter().map(|grant| HeldEffect {
            carrier: TagCarrier::new(library.registry().closure(grant.tag), &no_numbers),
            source: &grant.source,
            remaining: grant.remaining,
        });
        let tracks = self.held_tracks().map(|playback| HeldEffect {
            carrier: playback.carrier(library),
            source: &playback.source,
            remaining: playback.remaining(library),
        });
        let remaining = library.track(effect).timeline(call.pace, 0).end;
        let (incoming, held) =
            (HeldEffect { carrier, source: &call.source, remaining }, Vec::from_iter(grants.chain(tracks)));
        let is_in_force = |threshold| self.tally.in_force().binary_search(&threshold).is_ok();
        Ok((effect, rules.landing(&incoming, &held, is_in_force)?))
    }

    fn held_tracks(&self) -> impl Iterator<Item = &TagPlayback> {
        self.playing.iter().filter(|playback| !playback.is_action())
    }

    fn renew(&mut self, library: &TagLibrary, landing: &Landing) {
        if landing.renewed.is_empty() {
            return;
        }
        let mut tracks = Vec::from_iter(self.playing.iter_mut().filter(|playback| !playback.is_action()));
        for &(position, remaining) in &landing.renewed {
            match position.checked_sub(self.grants.len()) {
                None => self.grants[position].remaining = remaining,
                Some(position) => tracks[position].lengthen(library, remaining),
            }
        }
    }

    /// Suspends and resumes effects until the rules are content. One track changes at a time, the oldest first, since
    /// what it grants may decide on the others.
    pub(super) fn update_suspensions(&mut self, library: &TagLibrary) {
        loop {
            let is_wrong = |playback: &&TagPlayback| {
                let is_due = library.rules().suspends(library.track(playback.track).carried(), self.view());
                is_due != playback.is_suspended && (is_due || playback.resumptions < MAX_RESUMPTIONS)
            };
            let Some((track, suspends)) =
                self.held_tracks().find(is_wrong).map(|playback| (playback.track, !playback.is_suspended))
            else {
                return;
            };
            for playback in self.playing.iter_mut().filter(|playback| playback.track == track && !playback.is_action())
            {
                playback.is_suspended = suspends;
                playback.resumptions = playback.resumptions.saturating_add(u8::from(!suspends));
            }
            self.recount(library);
        }
    }

    pub(super) fn report_suspensions(&mut self) {
        for playback in &mut self.playing {
            let TagPlayback { handle, track, is_suspended, .. } = *playback;
            playback.resumptions = 0;
            if std::mem::replace(&mut playback.was_suspended, is_suspended) != is_suspended {
                self.events.push(TagEvent::Suspension { handle, track, is_suspended });
            }
        }
    }
}
