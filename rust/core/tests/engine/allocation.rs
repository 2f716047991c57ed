//! Once warm, the silent path allocates nothing.

use allocation_counter::measure;
use cardwright_core::Content;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Simulation};

use crate::support::repository_path;

/// What 300 further fights allocate, after the same 1,000 have grown every buffer.
fn allocations_once_warm(package: &str, run: &str, encounter: &str) -> u64 {
    let content = Content::open(&DiskFiles, &repository_path(package));
    let simulation = Simulation::new(&content, run, encounter, Bot::Random, 1).unwrap();
    let count = |fights| measure(|| drop(simulation.fights(0..fights))).count_total;
    let (warming, all) = (count(1000), count(1300));
    assert!(warming > 0, "the counter must see the engine being made");
    all - warming
}

#[test]
fn the_duel_allocates_nothing() {
    assert_eq!(allocations_once_warm("content/duel", "duel", "duel"), 0);
}

#[test]
fn multi_hit_and_reactions_against_three_enemies_allocate_nothing() {
    assert_eq!(allocations_once_warm("godot_project/bench/combat", "mortal", "pack"), 0);
}
