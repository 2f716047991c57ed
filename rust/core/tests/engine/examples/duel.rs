use cardwright_core::sim::{Bot, Simulation};

use crate::support::duel;

#[test]
fn the_random_bot_gets_the_reference_answers() {
    const FIGHTS: f64 = 5000.0;
    let summary = Simulation::new(&duel(), "duel", "duel", Bot::Random, 1).unwrap().fights(0..FIGHTS as u64).summary();
    // The reference value and its standard deviation; the commands' is an upper bound.
    for (name, actual, expected, deviation) in [
        ("win rate", summary.win_rate, 0.781, f64::sqrt(0.781 * 0.219)),
        ("turns", summary.mean_turns, 6.926, 1.44),
        ("health", summary.mean_health, 33.65, 24.7),
        ("commands", summary.mean_commands, 18.64, 5.0),
    ] {
        assert!((actual - expected).abs() < 4.0 * deviation / FIGHTS.sqrt(), "{name} is {actual}, not {expected}");
    }
    assert_eq!((summary.faulty_fights, summary.unfinished_fights), (0, 0));
}
