//! The packages in `benchmarks` stay fit to be timed.

use cardwright_core::Content;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Simulation};
use serde_json::Value;

use crate::support::repository_path;

const FIGHTS: [(&str, &str); 4] = [("duel", "duel"), ("warden", "deck"), ("warden", "three"), ("warden", "five")];

fn open(package: &str) -> Content {
    let content = Content::open(&DiskFiles, &repository_path(package));
    assert_eq!(content.problems(), [], "{package}");
    content
}

fn summary(content: &Content, (run, encounter): (&str, &str)) -> Value {
    let tally = Simulation::new(content, run, encounter, Bot::Random, 1).unwrap().fights(0..100);
    serde_json::to_value(tally.summary()).unwrap()
}

#[test]
fn unused_rules_change_no_result() {
    for (plain, padded, fights) in
        [("content/duel", "duel-unused", &FIGHTS[..1]), ("benchmarks/fights", "fights-unused", &FIGHTS[1..])]
    {
        let (plain, padded) = (open(plain), open(&format!("benchmarks/{padded}")));
        for &fight in fights {
            assert_eq!(summary(&padded, fight), summary(&plain, fight), "{fight:?}");
        }
    }
}

#[test]
fn the_language_package_plays_without_a_fault() {
    let summary = summary(&open("benchmarks/language"), ("adept", "crabs"));
    assert_eq!((&summary["faultyFights"], &summary["unfinishedFights"]), (&0.into(), &0.into()));
}

#[test]
fn the_large_package_plays_without_a_fault_and_either_side_can_win() {
    let content = open("benchmarks/large");
    let varied = ["knight", "rogue", "mage", "alchemist", "berserker"].map(|run| (run, "coven"));
    for fight in FIGHTS.into_iter().chain(varied) {
        let summary = summary(&content, fight);
        assert_eq!(summary["faultyFights"], 0, "{fight:?}");
        assert!((1..100).contains(&summary["wins"].as_u64().unwrap()), "{fight:?}: {summary}");
    }
}
