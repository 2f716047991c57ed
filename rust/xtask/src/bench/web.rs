//! A card play in the browser over one in the same game on Linux. Both are exported with optimised templates.

use std::path::Path;

use anyhow::{Result, ensure};

use super::verdict::{Target, verdict};
use crate::exports::{self, Game};
use crate::godot;
use crate::platform::Platform;

const ROUNDS: usize = 3;
const TARGET: Target = Target::AtMost(3.0);

pub(super) fn run() -> Result<()> {
    let game = Game::assemble(&[Platform::Web], None, Some("bench/exported.gd"))?;
    let (native, page) = (game.export(Platform::Linux, None)?, game.export(Platform::Web, None)?);
    let round = |_| Ok((times(Platform::Linux, &native)?, times(Platform::Web, &page)?));
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
    for (index, (title, _)) in rounds[0].0.iter().enumerate() {
        let pairs: Vec<_> = rounds.iter().map(|(native, web)| (native[index].1, web[index].1)).collect();
        println!("{title}, in microseconds on Linux and in the browser: {pairs:.0?}");
        println!("{}", verdict(pairs.iter().map(|(native, web)| web / native).collect(), TARGET));
    }
    Ok(())
}

/// Each game's title and time.
fn times(platform: Platform, game: &Path) -> Result<Vec<(String, f64)>> {
    let run = exports::play(platform, game, tempfile::tempdir()?.path())?;
    let is_clean = godot::problems(&run).iter().all(|problem| problem.contains(godot::TEMPLATE_FAULT));
    ensure!(is_clean, "the benchmark failed on {}:\n{}", platform.name(), run.output);
    let lines = run.output.lines().filter_map(|line| line.strip_prefix("@@time ")?.split_once(' '));
    lines.map(|(time, title)| Ok((title.to_owned(), time.parse()?))).collect()
}
