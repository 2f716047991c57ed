//! Timelines: which tags an action or effect grants, and when.

use std::num::NonZeroU32;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::registry::resolve_list;
use crate::{TagError, TagId, TagMask, TagRegistry};

/// An action or effect, as far as tags go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TagTrackDefinition {
    /// The tags that it carries, by which rules know it. Its holder does not get them.
    tags: Vec<String>,
    /// The tags that its holder has from start to end.
    grants: Vec<String>,
    /// How long it lasts, if it has no `phases`. With neither, it lasts until stopped if it has `grants`, and
    /// otherwise until its last window closes, which may be at once.
    ticks: Option<u32>,
    /// Stretches that follow one another and make up its length.
    phases: Vec<TagPhase>,
    /// Stretches anywhere on the timeline. They may overlap.
    windows: Vec<TagWindow>,
}

/// A named stretch, such as wind-up, strike or recovery.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TagPhase {
    /// Reported when the phase begins.
    name: String,
    /// How long it lasts.
    ticks: NonZeroU32,
    /// The tags that the holder has meanwhile.
    #[serde(default)]
    grants: Vec<String>,
}

/// A stretch in which tags are granted.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TagWindow {
    /// Its first tick; the track starts at 0.
    from: u32,
    /// How long it lasts.
    ticks: NonZeroU32,
    /// The tags that the holder has meanwhile.
    grants: Vec<String>,
}

/// A track's number in one [`TagLibrary`](crate::TagLibrary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagTrackId(pub(crate) u32);

/// A compiled timeline.
#[derive(Clone, Debug, Default)]
pub struct TagTrack {
    name: String,
    carried: TagMask,
    duration: Option<u32>,
    throughout: Vec<TagId>,
    /// The first tick and the name of each.
    phases: Vec<(u32, String)>,
    stretches: Vec<(Range<u32>, Vec<TagId>)>,
}

/// Stands in for a number from another library: it carries nothing and is over at once.
pub(crate) static NO_TRACK: TagTrack = TagTrack {
    name: String::new(),
    carried: TagMask::new(),
    duration: Some(0),
    throughout: Vec::new(),
    phases: Vec::new(),
    stretches: Vec::new(),
};

impl TagTrack {
    pub(crate) fn compile(name: &str, written: &TagTrackDefinition, registry: &TagRegistry) -> Result<Self, TagError> {
        let list = |field, names: &[String]| resolve_list(field, names, &mut |name| registry.require(name));
        let stretch = |from: u32, ticks: NonZeroU32, grants: &[String]| -> Result<_, TagError> {
            let too_late = || TagError::invalid(format!("a track ends by tick {}", u32::MAX)).in_field("ticks");
            Ok((from..from.checked_add(ticks.get()).ok_or_else(too_late)?, list("grants", grants)?))
        };
        if written.ticks.is_some() && !written.phases.is_empty() {
            return Err(TagError::invalid("the phases already give this track its length").in_field("ticks"));
        }
        let mut track = Self {
            name: name.to_owned(),
            carried: registry.carrier_mask(list("tags", &written.tags)?),
            duration: written.ticks,
            throughout: list("grants", &written.grants)?,
            ..Self::default()
        };
        if track.duration == Some(0) && !track.throughout.is_empty() {
            return Err(TagError::invalid("a track of no ticks would never hold its `grants`").in_field("ticks"));
        }
        for (position, phase) in written.phases.iter().enumerate() {
            let from = track.duration.unwrap_or(0);
            let stretch = stretch(from, phase.ticks, &phase.grants).map_err(|e| e.in_item("phases", position))?;
            track.duration = Some(stretch.0.end);
            track.phases.push((from, phase.name.clone()));
            track.stretches.push(stretch);
        }
        for (position, window) in written.windows.iter().enumerate() {
            let in_window = |error: TagError| error.in_item("windows", position);
            let stretch = stretch(window.from, window.ticks, &window.grants).map_err(in_window)?;
            if let Some(end) = track.duration.filter(|end| *end < stretch.0.end) {
                let message = format!("this window closes at tick {}, but the track ends at {end}", stretch.0.end);
                return Err(in_window(TagError::invalid(message)));
            }
            track.stretches.push(stretch);
        }
        if track.duration.is_none() && track.throughout.is_empty() {
            track.duration = Some(track.stretches.iter().map(|stretch| stretch.0.end).max().unwrap_or(0));
        }
        Ok(track)
    }

    /// The key that it was defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tags by which rules know it.
    pub fn carried(&self) -> &TagMask {
        &self.carried
    }

    /// Its length in ticks; nothing if it lasts until stopped.
    pub fn duration(&self) -> Option<u32> {
        self.duration
    }

    /// The name of the phase that `tick` lies in.
    pub fn phase_at(&self, tick: u32) -> Option<&str> {
        self.phases.iter().rfind(|phase| phase.0 <= tick && !self.is_over(tick)).map(|phase| phase.1.as_str())
    }

    /// The tags that it grants at `tick`, each as often as it is granted.
    pub fn grants_at(&self, tick: u32) -> impl Iterator<Item = TagId> + '_ {
        let open = self.stretches.iter().filter(move |stretch| stretch.0.contains(&tick));
        self.throughout.iter().filter(move |_| !self.is_over(tick)).chain(open.flat_map(|stretch| &stretch.1)).copied()
    }

    pub(crate) fn is_over(&self, tick: u32) -> bool {
        self.duration.is_some_and(|end| tick >= end)
    }

    pub(crate) fn starts_phase(&self, tick: u32) -> bool {
        self.phases.iter().any(|phase| phase.0 == tick)
    }

    /// Ticks from `tick` until something next opens, closes or ends.
    pub(crate) fn next_change(&self, tick: u32) -> Option<u32> {
        let edges = self.stretches.iter().flat_map(|stretch| [stretch.0.start, stretch.0.end]);
        edges.chain(self.duration).filter(|edge| *edge > tick).min().map(|edge| edge - tick)
    }
}
