//! Forecasts.

use godot::prelude::*;

use super::View;
use crate::combat::fault::Fault;
use crate::convert::to_dictionary;

views! {
    /// What a command would do. It gives away neither the next roll nor the order of hidden cards.
    CombatPreview {
        /// Whether it can succeed.
        ok: bool,
        /// The `code` and `message` of why it is refused, or of one way in which it can fail; otherwise empty.
        error: VarDictionary,
        /// Nothing random or hidden is involved: playing it gives exactly `events`.
        certain: bool,
        /// The figures cover every outcome. Otherwise they are estimated from samples.
        exact: bool,
        /// How many outcomes or samples they come from.
        paths: i64,
        /// It may stop at a choice. The figures then go up to that point.
        asks: bool,
        /// The chance that it fails. The other figures suppose that it does not.
        failure_chance: f64,
        /// The chance that it wins the encounter.
        victory_chance: f64,
        /// The chance that it loses the encounter.
        defeat_chance: f64,
        /// By id: `defeat_chance`, and the `before`, `minimum`, `maximum` and `mean` of `resources` and `statuses`.
        actors: VarDictionary,
        /// Empty unless it is certain.
        events: Array<VarDictionary>,
        /// For a deck edit, the loadout `before` and `after`; otherwise empty.
        deck: VarDictionary,
    }
}

impl CombatPreview {
    /// A call that has gone wrong gives a preview of its failure.
    pub(in crate::combat) fn of_outcome(outcome: Result<Gd<Self>, Fault>) -> Gd<Self> {
        outcome.unwrap_or_else(|fault| {
            let mut fields = to_dictionary(&cardwright_core::view::Preview::default());
            let refusal = vdict! {
                "error" => &to_dictionary(&fault), "certain" => true, "exact" => true, "failure_chance" => 1.0
            };
            fields.extend_dictionary(&refusal, true);
            Self::from_fields(fields)
        })
    }
}
