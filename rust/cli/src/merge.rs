//! `cardwright merge`.

use std::path::PathBuf;

use cardwright_core::sim::Shard;

use crate::failure::Failure;
use crate::input;
use crate::reports::{Files, Simulated};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files that `cardwright sim --shard` wrote
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    files: Files,
}

pub(crate) fn run(Arguments { shards, files }: &Arguments) -> Result<Simulated, Failure> {
    let mut whole = input::read(&shards[0], Shard::read)?;
    for path in &shards[1..] {
        whole = whole.merged(&path.display().to_string(), input::read(path, Shard::read)?)?;
    }
    files.check(shards)?;
    files.write(&whole, None)
}
