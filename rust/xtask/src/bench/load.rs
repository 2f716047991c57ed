//! The loading benchmark, which prints its own ratios.

use anyhow::Result;

use crate::process;

pub(super) fn run() -> Result<()> {
    process::run(process::cargo().args(["bench", "--package", "cardwright-core", "--bench", "load"]))
}
