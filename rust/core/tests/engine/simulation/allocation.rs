//! Once warm, the silent path allocates nothing. Allocations also show how work grows, without a clock.

use allocation_counter::measure;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Simulation};
use cardwright_core::{Command, Content, EventKind};
use serde_json::json;

use crate::arena::{content, fight};
use crate::support::repository_path;

/// What 300 further fights allocate, after the same 1,000 have grown every buffer.
fn allocations_once_warm(package: &str, run: &str, encounter: &str) -> u64 {
    let content = Content::open(&DiskFiles, &repository_path(package));
    allocations_of(&content, run, encounter)
}

fn allocations_of(content: &Content, run: &str, encounter: &str) -> u64 {
    let simulation = Simulation::new(content, run, encounter, Bot::Random, 1).unwrap();
    let count = |fights| measure(|| drop(simulation.fights(0..fights))).count_total;
    // The content makes the plan of each calculation at its first use.
    count(1300);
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
    assert_eq!(allocations_once_warm("benchmarks/fights", "warden", "three"), 0);
}

#[test]
fn changed_values_rolls_and_histories_allocate_nothing() {
    let effects = json!([{ "damage": "values.hit + values.roll + history.cards_drawn.turn % 2" },
        { "change": "values.hit", "by": 1, "lifetime": "Turn" }]);
    let definitions = json!({ "cards": { "test": { "values": { "hit": 1, "roll": "random(1, 3)" }, "effects": effects } },
        "entities": { "foe": { "resources": { "health": "random(8, 12)" } } } });
    assert_eq!(allocations_of(&content(definitions), "run", "fight"), 0);
}

/// What ending the turn allocates, when the trigger of each enemy hurts the hero and then fails.
fn allocations_with_failing_triggers(enemies: usize) -> u64 {
    let effects =
        json!([{ "type": "DAMAGE", "flatValue": 1 }, { "type": "DAMAGE", "formulaValue": "1 / (round - round)" }]);
    let definitions = json!({ "cards": {},
        "status-effects": { "broken": { "triggers": [{ "boundary": "EndActivation", "effects": effects }] } },
        "entities": { "foe": { "statuses": { "broken": 1 } } },
        "encounters": { "fight": { "enemies": vec!["foe"; enemies] } } });
    let (mut session, mut events) = (fight(&content(definitions), 1), Vec::new());
    let count = measure(|| events = session.submit(&Command::EndTurn).unwrap()).count_total;
    assert_eq!(events.iter().filter(|event| matches!(event.kind, EventKind::RuleFault { .. })).count(), enemies);
    assert_eq!(session.actor("hero").unwrap().resources["health"].current, 100.0);
    count
}

#[test]
fn a_command_does_not_run_again_for_each_action_that_it_skips() {
    let [few, many] = [10, 100].map(allocations_with_failing_triggers);
    assert!(many < few * 15, "{few} allocations, then {many}");
}
