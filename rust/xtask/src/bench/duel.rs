//! The reference duel through `cardwright sim`: against the yardstick, in disguise, and on two threads.

use std::thread;

use anyhow::{Result, anyhow, ensure};

use super::disguise;
use super::fights::{Fights, Played, Simulator, Yardstick, compare_times};
use super::verdict::{Target, report_rounds};

/// What sts_lightspeed, a hard-coded simulator in C++, takes.
const TARGET: Target = Target::AtMost(13.0);
const DUEL: Fights = Fights::of("content/duel", "duel", "duel", 200_000);
const YARDSTICK_FIGHTS: u32 = 2_000_000;
/// Each answer with a bound on its standard deviation.
const ANSWERS: [(&str, f64); 4] = [("winRate", 0.42), ("meanTurns", 1.5), ("meanHealth", 25.0), ("meanCommands", 5.0)];

pub(super) fn against_the_yardstick() -> Result<()> {
    let (yardstick, simulator) = (Yardstick::build()?, Simulator::build()?);
    report_rounds(TARGET, || {
        let (baseline, ours) = (yardstick.play(YARDSTICK_FIGHTS)?, simulator.play(&DUEL)?);
        require_same_game(&baseline, &ours)?;
        compare_times(&baseline, &ours)
    })
}

/// A time means nothing if the fights were other fights.
fn require_same_game(baseline: &Played, ours: &Played) -> Result<()> {
    for (key, deviation) in ANSWERS {
        let (expected, actual) = (baseline.figure(key)?, ours.figure(key)?);
        let margin = 5.0 * deviation / f64::from(DUEL.count).sqrt();
        ensure!((actual - expected).abs() <= margin, "`{key}` is {actual}, but the yardstick's is {expected}");
    }
    Ok(())
}

pub(super) fn in_disguise() -> Result<()> {
    let (simulator, folder, id) = (Simulator::build()?, disguise::of_the_duel()?, disguise::renamed("duel"));
    let disguised = Fights { package: &folder.path().to_string_lossy(), run: &id, encounter: Some(&id), ..DUEL };
    report_rounds(Target::Within(0.8, 1.2), || {
        let (duel, disguised) = (simulator.play(&DUEL)?, simulator.play(&disguised)?);
        let (ratio, times) = compare_times(&duel, &disguised)?;
        let (theirs, ours) = (duel.figure("meanCommands")?, disguised.figure("meanCommands")?);
        Ok((ratio, format!("{times}; {ours:.1} commands, against {theirs:.1}")))
    })
}

pub(super) fn on_two_threads() -> Result<()> {
    let (yardstick, simulator) = (Yardstick::build()?, Simulator::build()?);
    let both = Fights { count: 2 * DUEL.count, threads: 2, ..DUEL };
    report_rounds(Target::AtLeast(0.9), || {
        let alone = yardstick.play(YARDSTICK_FIGHTS)?.microseconds_per_fight()?;
        let slower = thread::scope(|scope| -> Result<f64> {
            let time = || yardstick.play(YARDSTICK_FIGHTS)?.microseconds_per_fight();
            let other = scope.spawn(time);
            Ok(time()?.max(other.join().map_err(|_| anyhow!("a yardstick's thread panicked"))??))
        })?;
        let (one, two) = (simulator.play(&Fights { threads: 1, ..both })?, simulator.play(&both)?);
        ensure!(one.answers() == two.answers(), "two threads gave other results than one");
        let (theirs, ours) = (2.0 * alone / slower, one.microseconds_per_fight()? / two.microseconds_per_fight()?);
        Ok((ours / theirs, format!("two threads play {ours:.2} times as many, two yardsticks {theirs:.2}")))
    })
}
