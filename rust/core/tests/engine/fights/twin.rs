//! One twin is never saved. The other is restored from its save after every command.

use std::collections::BTreeSet;

use cardwright_core::{Command, Session, StartOptions};
use cardwright_stress::Dice;
use serde_json::{Value, json};

use crate::run_support::*;
use crate::runs::voyage::VOYAGE;
use crate::seat_support::{INTRIGUE, MATCH, PARTY};

/// Gives the kinds of command and event that occurred, or the step at which the twins parted.
fn play_twins(seed: u64, steps: usize, carry: impl Fn(String) -> String) -> Result<BTreeSet<String>, usize> {
    let mut bot = Wanderer(seed);
    play_twins_of(Session::start(&RUN, "run", seed).unwrap(), steps, |session| bot.decide(session), carry)
}

fn play_twins_of(
    mut steady: Session,
    steps: usize,
    mut decide: impl FnMut(&Session) -> Command,
    carry: impl Fn(String) -> String,
) -> Result<BTreeSet<String>, usize> {
    let (mut twin, mut seen) = (steady.clone(), BTreeSet::new());
    for step in 0..steps {
        let command = decide(&steady);
        let (events, twin_events) = (steady.submit(&command), twin.submit(&command));
        twin = Session::restore_sharing(&carry(twin.save_text()), Some(steady.content())).map_err(|_| step)?;
        let shown = |session: &Session| {
            let between = (session.course(), session.offers(), session.mods().to_vec());
            (session.state_hash(), session.legal_commands(), session.actors(), session.pending_choice(), between)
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

fn play_voyage(seed: u64, carry: impl Fn(String) -> String) -> Result<BTreeSet<String>, usize> {
    let options: StartOptions = serde_json::from_value(json!({ "difficulty": 1 })).unwrap();
    let (session, mut dice) = (Session::start_with(&VOYAGE, "run", seed, &options).unwrap(), Dice::new(seed));
    play_twins_of(session, 70, |session| cardwright_stress::decide(session, &mut dice), carry)
}

#[test]
fn twins_agree_on_maps_stories_shops_potions_and_mods() {
    let seen: BTreeSet<_> = (1..=6).flat_map(|seed| play_voyage(seed, |save| save).unwrap()).collect();
    let wanted = ["course_advanced", "offer_restocked", "offer_sold", "discard_relic", "use_action"];
    assert!(wanted.iter().all(|kind| seen.contains(*kind)), "{seen:?}");
    for place in ["/state/progress/misses", "/state/progress/journey/drawn", "/state/progress/journey/agenda", "/mods"]
    {
        let forget = |payload: &mut Value| _ = payload.pointer_mut(place).map(|list| *list = json!([]));
        assert!(play_voyage(1, |save| tampered(&save, forget)).is_err(), "{place}");
    }
}

#[test]
fn twins_agree_on_matches_and_parties() {
    let mut seen = BTreeSet::new();
    for (content, run, steps) in [(&*MATCH, "match", 25), (&INTRIGUE, "match", 16), (&PARTY, "party", 20)] {
        let (session, mut dice) = (Session::start(content, run, 1).unwrap(), Dice::new(1));
        let decide = |session: &Session| cardwright_stress::decide(session, &mut dice);
        seen.extend(play_twins_of(session, steps, decide, |save| save).unwrap());
    }
    let wanted = ["actor_joined", "actor_defeated", "pick", "encounter_ended"];
    assert!(wanted.iter().all(|kind| seen.contains(*kind)), "{seen:?}");
}
