//! The stored form of what has been counted of past events.

use serde::{Deserialize, Serialize};

use super::{StoredState, ensure, stored};
use crate::rules::*;
use crate::state::{ActorId, State, Tally};
use crate::{Error, Magnitude, Name};

stored! {
    pub(super) struct StoredTally {
        /// As a formula names it after `history.`.
        series: Name,
        actor: Name,
        numbers: [Magnitude; MAX_LATEST],
    }
}

pub(super) fn store_history(rules: &Rules, state: &State, history: &[Tally]) -> Vec<StoredTally> {
    let store = |&Tally { series, actor, numbers }: &Tally| StoredTally {
        series: rules.names.series[series].clone(),
        actor: state.name_of(rules, actor).clone(),
        numbers,
    };
    history.iter().map(store).collect()
}

pub(super) fn restore_history(
    rules: &Rules,
    stored: &[StoredTally],
    find: impl Fn(&Name) -> Result<ActorId, Error>,
) -> Result<Vec<Tally>, Error> {
    let restore = |StoredTally { series, actor, numbers }: &StoredTally| {
        ensure(numbers.iter().all(|number| number.is_finite()), "a history holds a number that is not finite")?;
        Ok(Tally {
            series: rules.names.series.require("history that a rule reads", series)?,
            actor: find(actor)?,
            numbers: *numbers,
        })
    };
    let mut history = stored.iter().map(restore).collect::<Result<Vec<_>, Error>>()?;
    // Another revision may number the series otherwise.
    history.sort_by_key(|tally| (tally.series, tally.actor));
    ensure(history.is_sorted_by(|a, b| (a.series, a.actor) < (b.series, b.actor)), "a history is there twice")?;
    Ok(history)
}

impl StoredState {
    /// Nothing misses a series that no rule of the new revision reads. One that is new starts from 0.
    pub(super) fn carry_history(&mut self, rules: &Rules, hero: &dyn Fn(&Name) -> Name) {
        self.history.retain(|tally| rules.names.series.id(&tally.series).is_some());
        self.history.iter_mut().for_each(|tally| tally.actor = hero(&tally.actor));
    }
}
