//! The reference duel through `cardwright sim`, against the yardstick.

use anyhow::{Result, ensure};

use super::fights::{Played, Simulator, Yardstick, report_ratio};

/// What sts_lightspeed, a hard-coded simulator in C++, takes.
const TARGET: f64 = 13.0;
const FIGHTS: u32 = 200_000;
const YARDSTICK_FIGHTS: u32 = 2_000_000;
/// Each answer with a bound on its standard deviation.
const ANSWERS: [(&str, f64); 4] = [("winRate", 0.42), ("meanTurns", 1.5), ("meanHealth", 25.0), ("meanCommands", 5.0)];

pub(super) fn run() -> Result<()> {
    let (yardstick, simulator) = (Yardstick::build()?, Simulator::build()?);
    report_ratio(TARGET, || {
        let (baseline, ours) = (yardstick.play(YARDSTICK_FIGHTS)?, simulator.play("content/duel", "duel", FIGHTS)?);
        require_same_game(&baseline, &ours)?;
        Ok((baseline, ours))
    })
}

/// A time means nothing if the fights were other fights.
fn require_same_game(baseline: &Played, ours: &Played) -> Result<()> {
    for (key, deviation) in ANSWERS {
        let (expected, actual) = (baseline.figure(key)?, ours.figure(key)?);
        let margin = 5.0 * deviation / f64::from(FIGHTS).sqrt();
        ensure!((actual - expected).abs() <= margin, "`{key}` is {actual}, but the yardstick's is {expected}");
    }
    Ok(())
}
