//! One twin is never saved. The other is restored from its save after every command.

use std::collections::BTreeSet;

use cardwright_core::Session;
use serde_json::{Value, json};

use crate::run_support::*;

/// Gives the kinds of command and event that occurred, or the step at which the twins parted.
fn play_twins(seed: u64, steps: usize, carry: impl Fn(String) -> String) -> Result<BTreeSet<String>, usize> {
    let mut steady = Session::start(&RUN, "run", seed).unwrap();
    let (mut twin, mut bot, mut seen) = (steady.clone(), Wanderer(seed), BTreeSet::new());
    for step in 0..steps {
        let command = bot.decide(&steady);
        let (events, twin_events) = (steady.submit(&command), twin.submit(&command));
        twin = Session::restore_sharing(&carry(twin.save_text()), Some(&RUN)).unwrap();
        let shown = |session: &Session| {
            (session.state_hash(), session.legal_commands(), session.actors(), session.pending_choice())
        };
        if events != twin_events || shown(&steady) != shown(&twin) || steady.journal() != twin.journal() {
            return Err(step);
        }
        let kinds = events.iter().flat_map(|events| events.iter().map(|event| json!(event)).chain([json!(command)]));
        seen.extend(kinds.map(|kind| kind["type"].as_str().unwrap().to_owned()));
    }
    Ok(seen)
}

#[test]
fn a_twin_restored_after_every_command_plays_the_same_runs() {
    let seen: BTreeSet<_> = (1..=3).flat_map(|seed| play_twins(seed, 90, |save| save).unwrap()).collect();
    let wanted = "encounter_ended pick claim apply_loadout retry rolled set_data channel_started card_destroyed \
        zone_reordered status_applied";
    let missing: Vec<_> = wanted.split_whitespace().filter(|kind| !seen.contains(*kind)).collect();
    assert!(missing.is_empty(), "the runs never had {missing:?}");
}

#[test]
fn the_twins_part_when_a_save_forgets_something() {
    for (place, forgotten) in
        [("/state/streams/drawn/0", json!(0)), ("/state/counters", json!([])), ("/state/entryResources", json!({}))]
    {
        let forget = |payload: &mut Value| *payload.pointer_mut(place).unwrap() = forgotten.clone();
        assert!(play_twins(1, 90, |save| tampered(&save, forget)).is_err(), "{place}");
    }
}
