//! The reference duel through `cardwright sim`: in disguise, and on two threads.

use std::thread;

use anyhow::{Result, anyhow, ensure};

use super::disguise;
use super::fights::{Fights, Simulator, Yardstick, compare_times};
use super::verdict::{Target, report_rounds};

const DUEL: Fights = Fights::of("content/duel", "duel", "duel", 200_000);
const YARDSTICK_FIGHTS: u32 = 2_000_000;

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
    let (yardstick, simulator) = (Yardstick::build("yardstick")?, Simulator::build()?);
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
