//! A track's ticks as one playing of it has them: faster, slower, or made longer by a rule.

use std::num::NonZeroU32;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Gifts, Stretch, TagTrack};
use crate::{Magnitude, TagError, TagErrorCode};

/// How one playing of a track differs in time from the track as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct TagPace {
    #[serde(skip_serializing_if = "Option::is_none")]
    ticks: Option<NonZeroU32>,
    rate: Magnitude,
}

impl Default for TagPace {
    fn default() -> Self {
        Self { ticks: None, rate: Magnitude::ONE }
    }
}

impl TagPace {
    /// `rate` speeds up everything. `ticks` is the length instead: phases and windows are fitted to it, but not pulses.
    pub fn new(ticks: Option<NonZeroU32>, rate: Magnitude) -> Result<Self, TagError> {
        Self { ticks, rate }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, TagError> {
        if (0.01..=100.0).contains(&self.rate.get()) {
            return Ok(self);
        }
        let message = format!("a rate must be from 0.01 to 100, not {:?}", self.rate);
        Err(TagError::new(TagErrorCode::InvalidValue, message))
    }

    /// The first whole tick by which `written` ticks of the track have passed.
    #[inline]
    fn at_rate(self, written: u64) -> u64 {
        if self.rate == 1.0 { written } else { (Magnitude::new(written as f64) / self.rate).ceil().get() as u64 }
    }
}

/// Every tick here is one of the holder's, counted from the start of the playing.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    track: &'a TagTrack,
    pace: TagPace,
    /// Nothing if it lasts until stopped.
    pub(crate) end: Option<u32>,
}

impl TagTrack {
    /// `extension` is what rules have added to its length; `u32::MAX` takes its end away.
    #[inline]
    pub(crate) fn timeline(&self, pace: TagPace, extension: u32) -> Timeline<'_> {
        let length = pace.ticks.map(NonZeroU32::get).or(self.duration.map(|end| narrow(pace.at_rate(end.into()))));
        let end = length.filter(|_| extension != u32::MAX).map(|length| length.saturating_add(extension));
        Timeline { track: self, pace, end }
    }
}

fn narrow(tick: u64) -> u32 {
    u32::try_from(tick).unwrap_or(u32::MAX)
}

impl<'a> Timeline<'a> {
    fn edge(self, written: u32) -> u32 {
        narrow(match (self.pace.ticks, self.track.duration) {
            (Some(ticks), Some(length @ 1..)) => (u64::from(written) * u64::from(ticks.get())).div_ceil(length.into()),
            _ => self.pace.at_rate(written.into()),
        })
    }

    /// A stretch that would fall between two ticks gets the earlier one, so that no pace skips it. One that reaches the
    /// track's end follows that end when a rule moves it.
    fn span(self, stretch: &Stretch) -> Range<u32> {
        let end = self.edge(stretch.ticks.end);
        let start = self.edge(stretch.ticks.start).min(end.saturating_sub(1));
        start..if Some(stretch.ticks.end) == self.track.duration { self.end.unwrap_or(u32::MAX) } else { end }
    }

    pub(crate) fn is_over(self, tick: u32) -> bool {
        self.end.is_some_and(|end| tick >= end)
    }

    pub(crate) fn gifts_at(self, tick: u32) -> impl Iterator<Item = &'a Gifts> + Clone {
        let open = self.track.stretches.iter().filter(move |stretch| self.span(stretch).contains(&tick));
        let gifts = std::iter::once(&self.track.throughout).chain(open.map(|stretch| &stretch.gifts));
        gifts.filter(move |_| !self.is_over(tick))
    }

    pub(crate) fn phase_at(self, tick: u32) -> Option<&'a str> {
        self.phases().rfind(|phase| self.span(phase).contains(&tick))?.phase.as_deref()
    }

    /// The phases that begin at `tick`, each as its first tick in the track as it is written.
    pub(crate) fn phases_from(self, tick: u32) -> impl Iterator<Item = u32> {
        self.phases().filter(move |phase| self.span(phase).start == tick).map(|phase| phase.ticks.start)
    }

    fn phases(self) -> impl DoubleEndedIterator<Item = &'a Stretch> {
        self.track.stretches.iter().filter(|stretch| stretch.phase.is_some())
    }

    /// How many pulses fall on `tick`. A high rate can put several on one.
    pub(crate) fn pulses_at(self, tick: u32) -> u64 {
        let Some(period) = self.track.period.filter(|_| tick > 0) else { return 0 };
        self.pulses_by(period, tick) - self.pulses_by(period, tick - 1)
    }

    fn pulse_tick(self, period: NonZeroU32, number: u64) -> u64 {
        self.pace.at_rate(number * u64::from(period.get()))
    }

    /// Division can be one out either way, so `pulse_tick` has the last word.
    fn pulses_by(self, period: NonZeroU32, tick: u32) -> u64 {
        if self.pace.rate == 1.0 {
            return (tick / period).into();
        }
        let estimate = (f64::from(tick) * self.pace.rate.get() / f64::from(period.get())) as u64;
        (0..=estimate + 1).rfind(|number| self.pulse_tick(period, *number) <= tick.into()).unwrap_or(0)
    }

    /// Ticks from `tick` until something next opens, closes or ends.
    pub(crate) fn next_edge(self, tick: u32) -> Option<u32> {
        let edges =
            self.track.stretches.iter().map(|stretch| self.span(stretch)).flat_map(|span| [span.start, span.end]);
        edges.chain(self.end).filter(|next| *next > tick).min().map(|next| next - tick)
    }

    /// Ticks from `tick` until the next pulse.
    pub(crate) fn next_pulse(self, tick: u32) -> Option<u32> {
        let period = self.track.period?;
        u32::try_from(self.pulse_tick(period, self.pulses_by(period, tick) + 1)).ok().map(|next| next - tick)
    }
}
