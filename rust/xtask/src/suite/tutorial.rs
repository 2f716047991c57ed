//! The stage that packs the addon from the debug builds, and follows the tutorials with that zip.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::rust;
use super::tally::Tally;
use crate::godot::{self, Flavour};
use crate::platform::Platform;
use crate::verify::tutorial;
use crate::{archive, files, package};

pub(super) fn test(filter: &str, tally: &mut Tally) -> Result<()> {
    let chosen: Vec<_> = tutorial::ALL.iter().filter(|(page, _)| page.contains(filter)).collect();
    if chosen.is_empty() {
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let zip = pack(scratch.path())?;
    for (page, follow) in chosen {
        tally.record(page, follow(page, &zip).err().map(|error| format!("{error:#}")).as_slice());
    }
    Ok(())
}

fn pack(folder: &Path) -> Result<PathBuf> {
    let host = Platform::host()?;
    let tool = rust::build_tool()?;
    for (file, name) in [(godot::build(Flavour::default())?, host.library()), (tool, host.tool())] {
        files::copy(&file, &folder.join(host.path_of(name)))?;
    }
    let zip = folder.join("cardwright.zip");
    package::pack(&folder.join("bin"), &zip, archive::FASTEST)?;
    Ok(zip)
}
