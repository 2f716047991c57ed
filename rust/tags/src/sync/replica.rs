//! An observer's copy of a unit.

use super::packet::{DELTA, FULL, damaged, out_of_sync};
use super::picture::{Body, Key, Picture, VERSION, digest, envelope};
use crate::rules::TimerState;
use crate::values::in_range;
use crate::{
    Magnitude, TagCall, TagError, TagEvent, TagId, TagLibrary, TagReceiver, TagRefusal, TagRuleId, TagSource,
    TagTimers, TagTrackId, TagTrigger, TagView,
};

/// What packets of either version have told of a unit.
#[derive(Clone, Debug, Default)]
pub struct TagReplica {
    view: TagView,
    timers: TagTimers,
    running: Vec<TagTrackId>,
    bitmap: TagReceiver,
    picture: Picture,
}

impl TagReplica {
    /// The tags and values as last received.
    #[inline]
    pub fn view(&self) -> &TagView {
        &self.view
    }

    /// The cooldowns and combos.
    pub fn timers(&self) -> &TagTimers {
        &self.timers
    }

    /// The track of each action that is running.
    pub fn running_actions(&self) -> &[TagTrackId] {
        &self.running
    }

    /// Takes a packet and lists what it changed. After `OutOfSync`, ask for a snapshot.
    pub fn receive(&mut self, library: &TagLibrary, packet: &[u8]) -> Result<Vec<TagEvent>, TagError> {
        let next = match packet.first() {
            Some(head) if head >> 4 == VERSION => self.read_picture(library, packet)?,
            _ => {
                let mut next = Self { bitmap: self.bitmap.clone(), ..Self::default() };
                next.bitmap.receive(library.registry(), packet)?;
                next.bitmap.mask().iter().for_each(|tag| next.view.counts.shift(tag, [1, 1]));
                next
            }
        };
        let events = TagEvent::between(&self.view, &next.view).collect();
        *self = next;
        Ok(events)
    }

    /// Counts the cooldowns down between packets. Only a packet ends one.
    pub fn advance(&mut self, ticks: u32) {
        self.timers.count_down(ticks);
    }

    /// Like [`TagHolder::check_action`](crate::TagHolder::check_action), from what has been received.
    pub fn check_action(
        &self,
        library: &TagLibrary,
        action: TagTrackId,
        target: Option<&dyn TagSource>,
        call: &TagCall,
    ) -> Result<(), TagRefusal> {
        let (rules, track, actor) = (library.rules(), library.track(action), &self.view);
        let carrier = &track.carrier(&call.numbers);
        let mut running = self.running.iter().map(|track| (library.track(*track).carried(), *track == action));
        rules.check_action_beside(carrier, actor, &self.timers, running.clone())?;
        // A replica does not know which tags would go with a cancelled action, so it leaves that case to the sender.
        let cancels =
            running.any(|(carried, _)| rules.interruption(carried, actor, TagTrigger::Action(carrier)).is_some());
        if !cancels && track.timeline(call.pace, 0).end != Some(0) {
            rules.check_lasting(track.carried(), actor)?;
        }
        target.map_or(Ok(()), |target| rules.check_target(carrier, actor, target))
    }

    fn read_picture(&self, library: &TagLibrary, packet: &[u8]) -> Result<Self, TagError> {
        let (kind, body) = envelope(library).open(packet)?;
        let Ok((body, [])) = postcard::take_from_bytes::<Body>(body) else { return Err(damaged("is unreadable")) };
        let earlier = match kind {
            FULL => &[][..],
            DELTA => &self.picture,
            _ => return Err(damaged("is of no known kind")),
        };
        // The sort is stable, so a new fact comes before the one that it replaces.
        let mut picture = [&body.facts[..], earlier].concat();
        picture.sort_by_key(|fact| fact.0);
        picture.dedup_by_key(|fact| fact.0);
        picture.retain(|fact| fact.1 != 0);
        if digest(&picture) != body.digest {
            return Err(if kind == DELTA { out_of_sync() } else { damaged("contradicts itself") });
        }
        let mut next = Self::default();
        let taken = picture.iter().try_for_each(|&(key, number)| next.take(library, key, number, body.clock));
        taken.ok_or_else(|| damaged("has a number out of range"))?;
        let counts = &next.view.counts;
        let exact = counts.iter().filter(|(_, [exact, _])| *exact > 0).map(|(tag, _)| tag);
        if library.registry().carrier_mask(exact) != *counts.mask() {
            return Err(damaged("has tags that do not follow from one another"));
        }
        Ok(Self { picture, ..next })
    }

    /// Nothing if the fact is out of range.
    fn take(&mut self, library: &TagLibrary, key: Key, number: u64, clock: u64) -> Option<()> {
        let tag = |tag: u16| -> Option<TagId> { library.registry().id_at(tag.into()) };
        let rule = |rule: u32| ((rule as usize) < library.rules().names().len()).then_some(TagRuleId(rule));
        let small = u32::try_from(number).ok();
        match key {
            Key::Count(index) => self.view.counts.shift(tag(index)?, [0, small?.into()]),
            Key::ExactCount(index) => {
                let exact = small.filter(|exact| tag(index).is_some_and(|tag| *exact <= self.view.count(tag)))?;
                self.view.counts.shift(tag(index)?, [exact.into(), 0]);
            }
            Key::Value(index) => {
                let value = in_range(Magnitude::new(f64::from_bits(number.swap_bytes()))).ok()?;
                self.view.values.set(tag(index)?, value);
            }
            Key::CooldownEnd(index) => {
                self.timers.set_cooldown(rule(index)?, number.checked_sub(clock)?.try_into().ok()?)
            }
            Key::ComboPerforming(index) => {
                self.timers.set(rule(index)?, TimerState::Performing { step: (number - 1).try_into().ok()? });
            }
            Key::ComboAwaiting(index) => {
                self.timers.set(rule(index)?, TimerState::Awaiting { step: small?, remaining: 1 })
            }
            Key::Running(index) => {
                self.running.push(((index as usize) < library.tracks().len()).then_some(TagTrackId(index))?)
            }
        }
        Some(())
    }
}
