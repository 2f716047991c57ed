//! What the player is after, where content says so.

use crate::error::Fault;
use crate::query::{Context, Reader};
use crate::rules::{EncounterId, Formula, Rules};
use crate::state::State;

/// The objective in this encounter, or outside any.
#[inline]
pub(super) fn objective_in<'r>(rules: &'r Rules, state: &State, encounter: Option<EncounterId>) -> Option<&'r Formula> {
    let of_encounter = encounter.and_then(|id| rules.encounters[id].objective.as_ref());
    of_encounter.or(rules.runs[state.head.run].objective.as_ref())
}

/// Its value now.
pub(super) fn measure(rules: &Rules, state: &State, objective: &Formula) -> Result<f64, Fault> {
    let value = Reader::new(rules, state).evaluate(objective, &Context::of(state.leader()));
    value.map(|value| value.get()).map_err(|fault| Box::new(fault.at("objective")))
}
