use std::hint::black_box;

use allocation_counter::measure;
use cardwright_tags::{TagCounts, TagHolder, TagQuery, TagTimers, TagTrigger};
use serde_json::json;

use crate::support::{action_game, holding, padded, parse};

fn allocations_once_warm(mut work: impl FnMut()) -> u64 {
    (0..2).for_each(|_| work());
    measure(work).count_total
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations_once_warm(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn checks_never_allocate_and_copies_do_not_once_warm() {
    for padding in [0, 4096] {
        let mut registry = padded(padding);
        let counts = holding(&mut registry, &["a.b", "c"]);
        let query = json!({ "all": ["a", { "tag": "c", "atMost": 2 }], "none": ["d"] });
        let query = TagQuery::compile_registering(&parse(query), &mut registry).unwrap();
        let (tag, mut copy) = (registry.require("d").unwrap(), TagCounts::default());
        let checks = measure(|| _ = black_box((counts.has(tag), counts.has_exact(tag), query.matches(&counts))));
        assert_eq!(checks.count_total, 0);
        let copies = allocations_once_warm(|| {
            copy.clone_from(&counts);
            copy.add(&registry, tag).unwrap();
            black_box((copy.changes_since(&counts).count(), copy.mask().flips_since(counts.mask()).count()));
            copy.remove(&registry, tag).unwrap();
        });
        assert_eq!(copies, 0);
    }
}

#[test]
fn rule_questions_do_not_allocate() {
    let library = action_game();
    let (rules, timers) = (library.rules(), TagTimers::default());
    let actor = holding(&mut library.registry().clone(), &["state.stun", "state.shield"]);
    let asked = measure(|| {
        for carried in library.tracks().iter().map(|track| track.carried()) {
            _ = black_box((rules.check_action(carried, &actor, &timers), rules.check_target(carried, &actor, &actor)));
            _ = black_box((rules.check_effect(carried, &actor, &actor), rules.displacement(carried, carried)));
            black_box(rules.interruption(carried, &actor, TagTrigger::Tags));
        }
    });
    assert_eq!(asked.count_total, 0);
}

#[test]
fn a_warm_holder_plays_a_track_without_allocating() {
    let (library, mut holder) = (&action_game(), TagHolder::default());
    let slash = library.track_id("slash").unwrap();
    let played = allocations_once_warm(|| {
        holder.start_action(library, slash, None, "").unwrap();
        (0..120).for_each(|_| holder.advance(library, 1).unwrap());
    });
    assert_eq!(played, 0);
}
