//! What a command would do. It never reads the real random streams or hidden order, so it cannot give them away.

mod explore;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;

use self::explore::explore;
use crate::engine::Engine;
use crate::query::Order;
use crate::record::{Event, Translate};
use crate::{Error, Magnitude, Name};

/// A preview follows every way for chance to go that a rule tells apart, if there are at most this many. Otherwise it
/// takes up to this many samples. It does less of either for a command that takes long.
pub const MAX_PREVIEW_PATHS: u32 = 1024;

/// What a command would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// Whether it can succeed.
    pub ok: bool,
    /// Why it is refused, or one way in which it can fail.
    pub error: Option<Error>,
    /// Nothing random or hidden is involved: playing it gives exactly `events`.
    pub certain: bool,
    /// The figures cover every outcome. Otherwise they are estimated from samples.
    pub exact: bool,
    /// How many outcomes or samples they come from.
    pub paths: u32,
    /// It may stop at a choice. The figures then go up to that point.
    pub asks: bool,
    /// The chance that it fails. The other figures suppose that it does not.
    pub failure_chance: f64,
    /// The chance that it wins the encounter.
    pub victory_chance: f64,
    /// The chance that it loses the encounter.
    pub defeat_chance: f64,
    /// What may become of each actor, by id.
    pub actors: BTreeMap<Name, ActorOutlook>,
    /// Empty unless it is certain.
    pub events: Vec<Event>,
    /// For a deck edit.
    pub deck: Option<DeckChange>,
}

/// What a deck edit would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckChange {
    /// The deck now.
    pub before: crate::deck::Loadout,
    /// The deck afterwards.
    pub after: crate::deck::Loadout,
}

/// What may become of one actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActorOutlook {
    /// The chance that it is defeated afterwards.
    pub defeat_chance: f64,
    /// The current value of each of its resources.
    pub resources: BTreeMap<Name, Spread>,
    /// The stacks of each status that it has or may get.
    pub statuses: BTreeMap<Name, Spread>,
}

/// The values that a number may have afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Its value now.
    pub before: Magnitude,
    /// The least.
    pub minimum: Magnitude,
    /// The most.
    pub maximum: Magnitude,
    /// The average.
    pub mean: f64,
}

impl Preview {
    pub(crate) fn refused(error: Error) -> Self {
        Self { error: Some(error), certain: true, exact: true, failure_chance: 1.0, ..Self::default() }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.events.iter_mut().for_each(|event| event.localize(translate));
        self.error.iter_mut().for_each(|error| error.localize(translate));
    }
}

pub(crate) fn preview(engine: &Engine, order: &Order) -> Preview {
    explore(engine, order, true)
}

/// The same by way of every outcome, for tests to compare with.
#[cfg(test)]
pub(crate) fn preview_without_merging(engine: &Engine, order: &Order) -> Preview {
    explore(engine, order, false)
}
