use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Simulation};

use crate::examples::scenarios::run_and_replay;
use crate::seat_support::MATCH;
use crate::support::repository_path;

#[test]
fn its_scenarios_pass() {
    for file in ["attacks", "cards", "turns"] {
        let reports = run_and_replay(&DiskFiles, &repository_path(&format!("content/match/tests/{file}.json")));
        assert!(reports.len() >= 9 && reports.iter().all(|report| report.passed), "{reports:#?}");
    }
}

#[test]
fn the_random_bot_gets_the_reference_answers() {
    const MATCHES: f64 = 400.0;
    let summary =
        Simulation::new(&MATCH, "match", "match", Bot::Random, 1).unwrap().fights(0..MATCHES as u64).summary();
    // The reference value and its standard deviation; that of the turns is an upper bound.
    for (name, actual, expected, deviation) in [
        ("win rate", summary.win_rate, 0.516, 0.5),
        ("turns", summary.mean_turns, 13.18, 4.0),
        ("health", summary.mean_health, 10.86, 12.0),
        ("commands", summary.mean_commands, 79.13, 26.0),
    ] {
        assert!((actual - expected).abs() < 4.0 * deviation / MATCHES.sqrt(), "{name} is {actual}, not {expected}");
    }
    assert_eq!((summary.faulty_fights, summary.unfinished_fights), (0, 0));
}
