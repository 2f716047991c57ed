//! What format 1 did not keep.

use crate::rules::Rules;
use crate::state::State;

/// Works out the cards that a fight was entered with, and which offered items are unique.
pub(in crate::session) fn complete_format_1(rules: &Rules, state: &mut State) {
    if state.head.encounter.is_some() {
        state.assume_entry_cards(rules);
    }
    for item in state.progress_mut().offers.iter_mut().flat_map(|offer| &mut offer.items) {
        let entries = rules.pools.iter().flat_map(|(_, pool)| &pool.entries);
        item.is_unique = entries.filter(|entry| entry.reward == item.reward).all(|entry| entry.is_unique);
    }
}
