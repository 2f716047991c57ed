//! Each fuzz target, on a sample of its seeds and on seeded mutations of them.

use std::panic::catch_unwind;

use cardwright_stress::{Dice, Mutator, targets};

fn damaged(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut bytes, at) = (input.to_vec(), dice.below(input.len()));
    match dice.below(4) {
        0 => bytes[at] = dice.below(256) as u8,
        1 => bytes[at] ^= 1,
        2 => bytes.insert(at, input[dice.below(input.len())]),
        _ => _ = bytes.remove(at),
    }
    bytes
}

fn try_mutations(name: &str, one_seed_in: usize, count: usize) {
    let target = targets::named(name);
    let (seeds, mut dice) = ((target.seeds)(one_seed_in), Dice::new(1));
    let mutator = Mutator::new(&seeds);
    let accepted = seeds.iter().cycle().take(count).filter(|seed| {
        let mutated = mutator.mutate(seed, &mut dice).filter(|_| !dice.one_in(8));
        let input = mutated.unwrap_or_else(|| damaged(seed, &mut dice));
        catch_unwind(|| (target.run)(&input)).unwrap_or_else(|_| panic!("on {}", input.escape_ascii()))
    });
    let accepted = accepted.count();
    assert!((count / 20..count).contains(&accepted), "{accepted} of {count} were accepted, so little was tested");
}

#[test]
fn mutated_content_is_refused_or_plays_soundly() {
    try_mutations("content", 4, 200);
}

#[test]
fn mutated_formulas_are_refused_or_evaluate() {
    try_mutations("formula", 1, 600);
}

#[test]
fn mutated_saves_are_refused_or_play_on() {
    try_mutations("save", 15, 400);
}

#[test]
fn mutated_packets_are_refused_or_leave_sound_tags() {
    try_mutations("packet", 1, 2000);
}

#[test]
fn mutated_packets_of_a_match_are_refused_or_leave_host_and_client_sound() {
    try_mutations("match", 3, 150 * crate::generated::seeds(1).count());
}

#[test]
fn mutated_tag_files_are_refused_or_play_soundly() {
    try_mutations("tag-file", 1, 300);
}

#[test]
fn mutated_loadouts_are_refused_or_start_a_sound_run() {
    try_mutations("loadout", 1, 300);
}

#[test]
fn mutated_shards_are_refused_or_merge_and_report_soundly() {
    try_mutations("shard", 1, 1000);
}

#[test]
fn mutated_sheets_are_refused_or_survive_an_export() {
    try_mutations("sheet", 1, 100);
}

#[test]
fn the_seeds_of_the_dialect_of_loadouts_of_shards_and_of_sheets_are_accepted() {
    for (name, mark) in [("content", "heroscript"), ("loadout", ""), ("shard", ""), ("sheet", "")] {
        let target = targets::named(name);
        let mut seeds = (target.seeds)(4);
        seeds.retain(|seed| String::from_utf8_lossy(seed).contains(mark));
        let refused = seeds.iter().find(|seed| !(target.run)(seed)).map(|seed| seed.escape_ascii().to_string());
        assert!(!seeds.is_empty() && refused.is_none(), "{name}: {refused:?}");
    }
}
