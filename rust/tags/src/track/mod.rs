//! Timelines: what an action or effect grants and adds, and when.

mod definition;
mod timeline;

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::LazyLock;

pub use definition::TagTrackDefinition;
pub use timeline::TagPace;
pub(crate) use timeline::Timeline;

use self::definition::Amounts;
use crate::query::{CARRIED, Operand};
use crate::registry::resolve_list;
use crate::values::in_range;
use crate::{Magnitude, TagCarrier, TagError, TagId, TagMask, TagNumberDefinition, TagNumbers, TagRegistry};

/// A track's number in one [`TagLibrary`](crate::TagLibrary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagTrackId(pub(crate) u32);

/// A compiled timeline.
#[derive(Clone, Debug, Default)]
pub struct TagTrack {
    name: String,
    carried: TagMask,
    numbers: TagNumbers,
    duration: Option<u32>,
    period: Option<NonZeroU32>,
    throughout: Gifts,
    changes: Vec<Amount>,
    /// The phases in order, then the windows.
    stretches: Vec<Stretch>,
    metadata: serde_json::Map<String, serde_json::Value>,
}

/// What a holder has for as long as a track, or a part of it, lasts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gifts {
    pub(crate) grants: Vec<TagId>,
    pub(crate) adds: Vec<Amount>,
}

#[derive(Clone, Debug)]
struct Stretch {
    ticks: Range<u32>,
    phase: Option<String>,
    gifts: Gifts,
}

/// What is added to the value on one tag.
#[derive(Clone, Debug)]
pub(crate) struct Amount {
    pub(crate) tag: TagId,
    size: Operand,
    is_negated: bool,
}

/// Stands in for a number from another library: it carries nothing and is over at once.
pub(crate) static NO_TRACK: LazyLock<TagTrack> = LazyLock::new(|| TagTrack { duration: Some(0), ..Default::default() });

impl Amount {
    pub(crate) fn of(&self, carrier: &TagCarrier) -> Magnitude {
        let size = self.size.read(carrier);
        if self.is_negated { -size } else { size }
    }

    fn compile(name: &str, written: &TagNumberDefinition, registry: &TagRegistry) -> Result<Self, TagError> {
        let not_carried = &mut |name: &str| {
            Err(TagError::invalid(format!("an amount is a number or `{CARRIED}<name>`, not `{name:.255}`")))
        };
        let negated = if let TagNumberDefinition::Name(name) = written { name.strip_prefix('-') } else { None };
        let size = match negated {
            Some(name) => Operand::named(name, not_carried)?,
            None => Operand::compile(written, not_carried)?,
        };
        Ok(Self { tag: registry.require(name)?, size, is_negated: negated.is_some() })
    }

    fn compile_each(field: &str, written: &Amounts, registry: &TagRegistry) -> Result<Vec<Self>, TagError> {
        let compile = |(name, size): (&String, _)| {
            Self::compile(name, size, registry).map_err(|error| error.in_field(name).in_field(field))
        };
        written.iter().map(compile).collect()
    }
}

impl Gifts {
    fn compile(grants: &[String], adds: &Amounts, registry: &TagRegistry) -> Result<Self, TagError> {
        let grants = resolve_list("grants", grants, &mut |name| registry.require(name))?;
        Ok(Self { grants, adds: Amount::compile_each("adds", adds, registry)? })
    }

    fn is_empty(&self) -> bool {
        self.grants.is_empty() && self.adds.is_empty()
    }
}

impl TagTrack {
    /// The most numbers that an action or effect carries.
    pub const MAX_NUMBERS: usize = 64;

    pub(crate) fn compile(name: &str, written: &TagTrackDefinition, registry: &TagRegistry) -> Result<Self, TagError> {
        let stretch = |from: u32, ticks: NonZeroU32, phase, grants, adds| -> Result<_, TagError> {
            let too_late = || TagError::invalid(format!("a track ends by tick {}", u32::MAX)).in_field("ticks");
            let ticks = from..from.checked_add(ticks.get()).ok_or_else(too_late)?;
            Ok(Stretch { ticks, phase, gifts: Gifts::compile(grants, adds, registry)? })
        };
        if written.ticks.is_some() && !written.phases.is_empty() {
            return Err(TagError::invalid("the phases already give this track its length").in_field("ticks"));
        }
        Self::check_numbers(&written.values).map_err(|error| error.in_field("values"))?;
        let mut track = Self {
            name: name.to_owned(),
            carried: registry.carrier_mask(resolve_list("tags", &written.tags, &mut |name| registry.require(name))?),
            numbers: written.values.clone(),
            duration: written.ticks,
            period: written.period,
            throughout: Gifts::compile(&written.grants, &written.adds, registry)?,
            changes: Amount::compile_each("changes", &written.changes, registry)?,
            stretches: Vec::new(),
            metadata: written.metadata.clone(),
        };
        if track.duration == Some(0) && !track.throughout.is_empty() {
            let message = "a track of no ticks would never hold its `grants` or `adds`";
            return Err(TagError::invalid(message).in_field("ticks"));
        }
        for (position, phase) in written.phases.iter().enumerate() {
            let (from, name) = (track.duration.unwrap_or(0), Some(phase.name.clone()));
            let stretch = stretch(from, phase.ticks, name, &phase.grants, &phase.adds)
                .map_err(|error| error.in_item("phases", position))?;
            track.duration = Some(stretch.ticks.end);
            track.stretches.push(stretch);
        }
        for (position, window) in written.windows.iter().enumerate() {
            let in_window = |error: TagError| error.in_item("windows", position);
            let stretch = stretch(window.from, window.ticks, None, &window.grants, &window.adds).map_err(in_window)?;
            if let Some(end) = track.duration.filter(|end| *end < stretch.ticks.end) {
                let message = format!("this window closes at tick {}, but the track ends at {end}", stretch.ticks.end);
                return Err(in_window(TagError::invalid(message)));
            }
            track.stretches.push(stretch);
        }
        if track.duration.is_none() && track.throughout.is_empty() && track.period.is_none() {
            track.duration = Some(track.stretches.iter().map(|stretch| stretch.ticks.end).max().unwrap_or(0));
        }
        if let Some((period, end)) = track.period.zip(track.duration).filter(|(period, end)| period.get() > *end) {
            let message = format!("the first period would end at tick {period}, but the track ends at {end}");
            return Err(TagError::invalid(message).in_field("period"));
        }
        Ok(track)
    }

    /// Whether an action or effect can carry `numbers`.
    pub fn check_numbers(numbers: &TagNumbers) -> Result<(), TagError> {
        if numbers.len() > Self::MAX_NUMBERS {
            let message = format!("an action or effect carries at most {} numbers", Self::MAX_NUMBERS);
            return Err(TagError::new(crate::TagErrorCode::InvalidValue, message));
        }
        numbers.iter().try_for_each(|(name, number)| {
            let checked = crate::registry::check_name(name).and_then(|()| in_range(*number));
            checked.map(drop).map_err(|error| error.in_field(format_args!("{name:.255}")))
        })
    }

    /// The key that it was defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tags by which rules know it.
    pub fn carried(&self) -> &TagMask {
        &self.carried
    }

    /// The numbers that it carries unless a call gives others.
    pub fn numbers(&self) -> &TagNumbers {
        &self.numbers
    }

    /// The game's own data.
    pub fn metadata(&self) -> &serde_json::Map<String, serde_json::Value> {
        &self.metadata
    }

    /// Its length in ticks; nothing if it lasts until stopped.
    pub fn duration(&self) -> Option<u32> {
        self.duration
    }

    /// The ticks between its pulses, if it has any.
    pub fn period(&self) -> Option<NonZeroU32> {
        self.period
    }

    /// The name of the phase that `tick` lies in.
    pub fn phase_at(&self, tick: u32) -> Option<&str> {
        self.timeline(TagPace::default(), 0).phase_at(tick)
    }

    /// The tags that it grants at `tick`, each as often as it is granted.
    pub fn grants_at(&self, tick: u32) -> impl Iterator<Item = TagId> + '_ {
        self.timeline(TagPace::default(), 0).gifts_at(tick).flat_map(|gifts| &gifts.grants).copied()
    }

    pub(crate) fn carrier<'a>(&'a self, given: &'a TagNumbers) -> TagCarrier<'a> {
        TagCarrier::with_defaults(&self.carried, given, &self.numbers)
    }

    pub(crate) fn changes(&self) -> &[Amount] {
        &self.changes
    }

    pub(crate) fn adds_to_values(&self) -> bool {
        !self.throughout.adds.is_empty() || self.stretches.iter().any(|stretch| !stretch.gifts.adds.is_empty())
    }

    /// Whether starting it may change its holder's tags or values at once.
    pub(crate) fn has_effect_at_start(&self) -> bool {
        !(self.throughout.is_empty() && self.changes.is_empty() && self.stretches.is_empty())
    }
}
